//! Random programs on several streams and threads, against a sequential reference. They also run
//! with stretches of their work recorded as graphs, overlapped, or repeated as steps.

use crate::change::Change;
use crate::compile_mix;
use anywarp::{
    ConflictPolicy, Context, Device, DeviceBuffer, ErrorKind, Function, Overlap, Stream,
    StreamOptions,
};
use anywarp_suite::scripted::Scripted;
use anywarp_suite::{Outcome, Stop, Suite, gpu, isolated, tests};
use fastrand::Rng;
use std::sync::Mutex;

pub fn add(suite: &mut Suite) {
    tests!(suite; random_programs_on_scripted, random_programs_on_cpu, random_programs_on_gpu, random_programs_fail_without_leases);
    tests!(suite; random_graphs_on_scripted, random_graphs_on_cpu, random_graphs_on_gpu);
    tests!(suite; random_steps_on_scripted, random_steps_on_cpu, random_steps_on_gpu);
    tests!(suite; random_overlaps_on_gpu, random_independent_overlaps_on_gpu, random_overlaps_fail_without_the_wait);
}

/// What a program is made of.
#[derive(Clone, Copy)]
struct Style {
    /// What a thread does next.
    act: fn(&Program<'_>, &mut Rng) -> Outcome,
    /// How often it does so.
    acts: usize,
    overlap: Overlap,
    /// Whether every other program keeps to one stream. With more, fences come between the launches.
    has_single_streams: bool,
}

const EAGER: Style = Style {
    act: |program, random| program.act(random),
    acts: 40,
    overlap: Overlap::Start,
    has_single_streams: false,
};
const RECORDED: Style = Style {
    act: |program, random| match random.u8(..6) {
        0 => program.graph(random),
        _ => program.act(random),
    },
    ..EAGER
};
const OVERLAPPED: Style = Style {
    act: |program, random| program.rounds(false, random),
    acts: 2,
    has_single_streams: true,
    ..EAGER
};
const INDEPENDENT: Style = Style { overlap: Overlap::Independent, ..OVERLAPPED };
const STEPS: Style =
    Style { act: |program, random| program.rounds(true, random), acts: 1, ..INDEPENDENT };

fn random_steps_on_scripted() -> Outcome {
    on_scripted(100, STEPS)
}

fn random_steps_on_cpu() -> Outcome {
    run(&Context::new(&Device::cpu()?)?, 0..1000, STEPS)
}

fn random_steps_on_gpu() -> Outcome {
    run(&Context::separate(&gpu()?)?, 0..10_000, STEPS)
}

fn random_overlaps_on_gpu() -> Outcome {
    run(&Context::separate(&gpu()?)?, 0..10_000, OVERLAPPED)
}

fn random_independent_overlaps_on_gpu() -> Outcome {
    run(&Context::separate(&gpu()?)?, 0..10_000, INDEPENDENT)
}

fn random_overlaps_fail_without_the_wait() -> Outcome {
    let device = anywarp_suite::overlapping_gpu()?;
    let body = || {
        // SAFETY: the kernels take no address or bound from memory.
        unsafe { anywarp::test_hooks::switch_off_waits() };
        let context = Context::new(&device)?;
        for style in [OVERLAPPED, INDEPENDENT, STEPS] {
            let is_caught = |seed| matches!(run(&context, seed..seed + 1, style), Err(Stop::Fail(why)) if why.contains("mismatch"));
            let caught = (0..40).filter(|&seed| is_caught(2 * seed)).count();
            assert!(caught > 20, "only {caught} of 40 failed");
        }
        Ok(())
    };
    isolated(body).map(drop)
}

fn random_programs_on_scripted() -> Outcome {
    on_scripted(100, EAGER)
}

fn random_graphs_on_scripted() -> Outcome {
    on_scripted(10, RECORDED)
}

fn random_graphs_on_cpu() -> Outcome {
    run(&Context::new(&Device::cpu()?)?, 0..100, RECORDED)
}

fn random_graphs_on_gpu() -> Outcome {
    run(&Context::new(&gpu()?)?, 0..1000, RECORDED)
}

fn on_scripted(count: u64, style: Style) -> Outcome {
    for batch in 0..10 {
        let device = Scripted::default();
        // Half the time, nothing completes until it is waited for.
        if batch % 2 == 0 {
            device.wander(batch);
        }
        run(&device.context()?, batch * count..(batch + 1) * count, style)?;
        assert_eq!(device.breaches(), [""; 0]);
    }
    Ok(())
}

fn random_programs_on_cpu() -> Outcome {
    run(&Context::new(&Device::cpu()?)?, 0..1000, EAGER)
}

fn random_programs_on_gpu() -> Outcome {
    run(&Context::new(&gpu()?)?, 0..10_000, EAGER)
}

fn random_programs_fail_without_leases() -> Outcome {
    let body = || {
        // SAFETY: the scripted device never gives memory back, and runs one command at a time.
        unsafe { anywarp::test_hooks::switch_off_leases() };
        let device = Scripted::default();
        let context = device.context()?;
        let is_caught = |seed| matches!(run(&context, seed..seed + 1, EAGER), Err(Stop::Fail(why)) if why.contains("mismatch"));
        assert!((0..40).filter(|&seed| is_caught(seed)).count() > 30);
        assert!(device.breaches().iter().any(|breach| breach.contains("race")));
        Ok(())
    };
    isolated(body).map(drop)
}

/// A buffer, and what it would hold if everything ran in the order of the calls.
pub struct Tracked {
    pub buffer: DeviceBuffer<u32>,
    pub model: Vec<u32>,
}

impl Tracked {
    fn check(&self, found: &[u32]) -> Outcome {
        if found == self.model {
            Ok(())
        } else {
            Err(Stop::Fail(format!("mismatch: {found:?} != {:?}", self.model)))
        }
    }
}

struct Program<'a> {
    context: &'a Context,
    kernels: &'a [Function; 2],
    options: StreamOptions,
    has_one_stream: bool,
    streams: Mutex<Vec<Stream>>,
    /// A thread takes buffers out while it uses them, as it would hold a `&mut`.
    buffers: Mutex<Vec<Tracked>>,
    /// Read by all threads at once.
    shared: Tracked,
}

fn run(context: &Context, seeds: std::ops::Range<u64>, style: Style) -> Outcome {
    let mix = compile_mix(context)?;
    let kernels = [mix.clone(), mix.module().function("restricted_mix")?];
    for seed in seeds {
        let options = StreamOptions::new().overlap(style.overlap);
        let (mut random, first) = (Rng::with_seed(seed), context.new_stream_with(options.clone())?);
        let shared = allocate(&first, &mut random)?;
        let program = Program {
            context,
            kernels: &kernels,
            options,
            has_one_stream: style.has_single_streams && seed % 2 == 0,
            streams: vec![first].into(),
            buffers: Mutex::default(),
            shared,
        };
        let outcome = std::thread::scope(|scope| {
            let threads = (0..random.usize(1..=3)).map(|_| {
                let (mut random, program) = (random.fork(), &program);
                scope.spawn(move || {
                    (0..style.acts).try_for_each(|_| (style.act)(program, &mut random))
                })
            });
            threads.collect::<Vec<_>>().into_iter().try_for_each(|thread| thread.join().unwrap())
        });
        let (last, buffers) = (context.new_stream()?, program.buffers.lock().unwrap());
        let outcome = outcome.and_then(|()| {
            buffers.iter().try_for_each(|tracked| tracked.check(&last.download(&tracked.buffer)?))
        });
        outcome.map_err(|stop| Stop::Fail(format!("program {seed}: {stop:?}")))?;
        if seed % 8 == 0 {
            context.synchronize()?;
        }
    }
    Ok(())
}

fn allocate(stream: &Stream, random: &mut Rng) -> anywarp::Result<Tracked> {
    let len = random.usize(1..300);
    Ok(match random.u8(..8) {
        0 => Tracked { buffer: stream.alloc_unpooled(len)?, model: vec![0; len] },
        1..4 => Tracked { buffer: stream.alloc_zeros(len)?, model: vec![0; len] },
        _ => {
            let model: Vec<_> = (0..len).map(|_| random.u32(..)).collect();
            Tracked { buffer: stream.upload(&model)?, model }
        }
    })
}

impl Program<'_> {
    fn take(&self, stream: &Stream, random: &mut Rng) -> anywarp::Result<Tracked> {
        let taken = {
            let mut buffers = self.buffers.lock().unwrap();
            let at = random.usize(..=buffers.len().max(3));
            (at < buffers.len()).then(|| buffers.swap_remove(at))
        };
        taken.map_or_else(|| allocate(stream, random), Ok)
    }

    fn stream(&self, random: &mut Rng) -> anywarp::Result<Stream> {
        let mut streams = self.streams.lock().unwrap();
        if random.u8(..8) == 0 && !self.has_one_stream {
            let policy =
                if random.u8(..5) == 0 { ConflictPolicy::Refuse } else { ConflictPolicy::Wait };
            streams.push(self.context.new_stream_with(self.options.clone().on_conflict(policy))?);
            if streams.len() > 4 {
                streams.remove(random.usize(..4));
            }
        }
        Ok(streams[random.usize(..streams.len())].clone())
    }

    fn act(&self, random: &mut Rng) -> Outcome {
        let stream = self.stream(random)?;
        let (other, mut own) = (self.take(&stream, random)?, self.take(&stream, random)?);
        let source = if random.u8(..4) == 0 { &self.shared } else { &other };
        if let Some(Some(found)) =
            unless_refused(self.operate(&stream, source, &mut own, random), &stream)?
        {
            own.check(&found)?;
        }
        [other, own].into_iter().for_each(|tracked| self.put_back(tracked, random));
        Ok(())
    }

    fn put_back(&self, tracked: Tracked, random: &mut Rng) {
        match random.u16(..1000) {
            0 => std::mem::forget(tracked.buffer),
            1..200 => drop(tracked),
            _ => self.buffers.lock().unwrap().push(tracked),
        }
    }

    /// Records some changes, and replays them a few times on any streams, with buffers replaced.
    fn graph(&self, random: &mut Rng) -> Outcome {
        let stream = self.stream(random)?;
        let taken = (0..random.usize(2..6)).map(|_| self.take(&stream, random));
        let mut own = taken.collect::<anywarp::Result<Vec<_>>>()?;
        let (mut graph, steps) = stream.record(|recording| {
            let step = |_| {
                let [from, to] = [0; 2].map(|_| random.usize(..own.len()));
                let (source, target) = self.pair(&mut own, from, to);
                let change = Change::new(source, target, random);
                change.submit(self.kernels, recording, source, target).map(|_| (change, from, to))
            };
            (0..20).map(step).collect::<anywarp::Result<Vec<_>>>()
        })?;
        for _ in 0..random.usize(..4) {
            let stream = self.stream(random)?;
            // SAFETY: each step stays within its buffers, whose replacements are as long.
            if unless_refused(unsafe { stream.replay(&graph) }, &stream)?.is_some() {
                for (change, from, to) in &steps {
                    let (source, target) = self.pair(&mut own, *from, *to);
                    change.apply(source, target);
                }
            }
            let at = random.usize(..own.len());
            let model: Vec<_> = own[at].model.iter().map(|_| random.u32(..)).collect();
            let mut new = Tracked { buffer: stream.upload(&model)?, model };
            let is_used =
                steps.iter().any(|(change, from, to)| *to == at || *from == at && change.reads());
            let is_fixed = steps.iter().any(|(change, _, to)| *to == at && change.is_native());
            let replaced = graph.replace_buffer(&own[at].buffer, &mut new.buffer);
            assert_eq!(replaced.is_ok(), is_used && !is_fixed, "{replaced:?}");
            if replaced.is_ok() {
                self.put_back(std::mem::replace(&mut own[at], new), random);
            }
        }
        own.into_iter().for_each(|tracked| self.put_back(tracked, random));
        Ok(())
    }

    /// Makes a run of changes on one stream, several times over. Now and then one of them varies, a
    /// buffer is replaced, or something comes between.
    fn rounds(&self, are_steps: bool, random: &mut Rng) -> Outcome {
        let stream = self.stream(random)?;
        let taken = (0..random.usize(2..8)).map(|_| self.take(&stream, random));
        let mut own = taken.collect::<anywarp::Result<Vec<_>>>()?;
        let mut changes = Vec::from_iter((0..random.usize(4..24)).map(|_| {
            let [from, to] = [0; 2].map(|_| random.usize(..own.len()));
            let (source, target) = self.pair(&mut own, from, to);
            (Change::mostly_mix(source, target, random), from, to)
        }));
        for _ in 0..if are_steps { random.usize(3..8) } else { 1 } {
            let mut body = || {
                for (change, from, to) in &mut changes {
                    let (source, target) = self.pair(&mut own, *from, *to);
                    if random.u8(..12) == 0 && !change.is_native() {
                        change.vary(source, target, random);
                    }
                    if unless_refused(
                        change.submit(self.kernels, &stream, source, target),
                        &stream,
                    )?
                    .is_some()
                    {
                        change.apply(source, target);
                    }
                    match random.u8(..160) {
                        0 => self.act(random)?,
                        1 => {
                            let reader = self.stream(random)?;
                            let found = unless_refused(reader.download(&target.buffer), &reader)?;
                            found.map_or(Ok(()), |found| target.check(&found))?;
                        }
                        _ => {}
                    }
                }
                Outcome::Ok(())
            };
            if are_steps {
                stream.step(body)?
            } else {
                body()?
            }
            if let Some(replaced) = own.get_mut(random.usize(..24)) {
                let new = Tracked {
                    buffer: stream.upload(&replaced.model)?,
                    model: replaced.model.clone(),
                };
                self.put_back(std::mem::replace(replaced, new), random);
            }
        }
        for tracked in own {
            unless_refused(stream.download(&tracked.buffer), &stream)?
                .map_or(Ok(()), |found| tracked.check(&found))?;
            self.put_back(tracked, random);
        }
        Ok(())
    }

    /// A source and a target. In place of the target itself, the source is the shared buffer.
    fn pair<'a>(
        &'a self,
        own: &'a mut [Tracked],
        from: usize,
        to: usize,
    ) -> (&'a Tracked, &'a mut Tracked) {
        if from == to {
            return (&self.shared, &mut own[to]);
        }
        let [source, target] = own.get_disjoint_mut([from, to]).unwrap();
        (source, target)
    }

    /// Does one thing to `own`, and returns its elements if that was to read them.
    fn operate(
        &self,
        stream: &Stream,
        source: &Tracked,
        own: &mut Tracked,
        random: &mut Rng,
    ) -> anywarp::Result<Option<Vec<u32>>> {
        match random.u8(..20) {
            0 => stream.download(&own.buffer).map(Some),
            1 => {
                let mut pinned = self.context.alloc_pinned(own.model.len())?;
                stream.copy(&own.buffer, &mut pinned)?;
                Ok(Some(pinned.read()?.to_vec()))
            }
            _ => {
                let change = Change::new(source, own, random);
                let token = change.submit(self.kernels, stream, source, own)?;
                change.apply(source, own);
                // That leaks its stream, so it is rare.
                if random.u16(..6000) == 0 {
                    std::mem::forget(token);
                }
                Ok(None)
            }
        }
    }
}

/// `None` if the stream refused a conflict, as it may.
fn unless_refused<T>(result: anywarp::Result<T>, stream: &Stream) -> anywarp::Result<Option<T>> {
    let refuses = stream.conflict_policy() == ConflictPolicy::Refuse;
    match result {
        Err(error) if error.kind() == ErrorKind::NotReady && refuses => Ok(None),
        result => result.map(Some),
    }
}
