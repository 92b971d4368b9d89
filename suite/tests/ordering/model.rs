//! Random programs on several streams and threads, against a sequential reference.

use crate::{compile_mix, launch_mix};
use anywarp::{
    Access, ConflictPolicy, Context, Device, DeviceBuffer, DeviceSlice, ErrorKind, Function,
    Native, Stream, StreamOptions,
};
use anywarp_suite::scripted::Scripted;
use anywarp_suite::{Outcome, Stop, Suite, gpu, isolated, tests};
use fastrand::Rng;
use std::sync::Mutex;

pub fn add(suite: &mut Suite) {
    tests!(suite; random_programs_on_scripted, random_programs_on_cpu, random_programs_on_gpu, random_programs_fail_without_leases);
}

fn random_programs_on_scripted() -> Outcome {
    for batch in 0..10 {
        let device = Scripted::default();
        // Half the time, nothing completes until it is waited for.
        if batch % 2 == 0 {
            device.wander(batch);
        }
        run(&device.context()?, batch * 100..(batch + 1) * 100)?;
        assert_eq!(device.breaches(), [""; 0]);
    }
    Ok(())
}

fn random_programs_on_cpu() -> Outcome {
    run(&Context::new(&Device::cpu()?)?, 0..1000)
}

fn random_programs_on_gpu() -> Outcome {
    run(&Context::new(&gpu()?)?, 0..10_000)
}

fn random_programs_fail_without_leases() -> Outcome {
    let body = || {
        // SAFETY: the scripted device never gives memory back, and runs one command at a time.
        unsafe { anywarp::test_hooks::switch_off_leases() };
        let device = Scripted::default();
        let context = device.context()?;
        let is_caught = |seed| matches!(run(&context, seed..seed + 1), Err(Stop::Fail(why)) if why.contains("mismatch"));
        assert!((0..40).filter(|&seed| is_caught(seed)).count() > 30);
        assert!(device.breaches().iter().any(|breach| breach.contains("race")));
        Ok(())
    };
    isolated(body).map(drop)
}

/// A buffer, and what it would hold if everything ran in the order of the calls.
struct Tracked {
    buffer: DeviceBuffer<u32>,
    model: Vec<u32>,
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
    mix: &'a Function,
    streams: Mutex<Vec<Stream>>,
    /// A thread takes buffers out while it uses them, as it would hold a `&mut`.
    buffers: Mutex<Vec<Tracked>>,
    /// Read by all threads at once.
    shared: Tracked,
}

fn run(context: &Context, seeds: std::ops::Range<u64>) -> Outcome {
    let mix = compile_mix(context)?;
    for seed in seeds {
        let (mut random, first) = (Rng::with_seed(seed), context.new_stream()?);
        let shared = allocate(&first, &mut random)?;
        let program = Program {
            context,
            mix: &mix,
            streams: vec![first].into(),
            buffers: Mutex::default(),
            shared,
        };
        let outcome = std::thread::scope(|scope| {
            let threads = (0..random.usize(1..=3)).map(|_| {
                let (mut random, program) = (random.fork(), &program);
                scope.spawn(move || (0..40).try_for_each(|_| program.step(&mut random)))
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
        if random.u8(..8) == 0 {
            let policy =
                if random.u8(..5) == 0 { ConflictPolicy::Refuse } else { ConflictPolicy::Wait };
            streams.push(self.context.new_stream_with(StreamOptions::new().on_conflict(policy))?);
            if streams.len() > 4 {
                streams.remove(random.usize(..4));
            }
        }
        Ok(streams[random.usize(..streams.len())].clone())
    }

    fn step(&self, random: &mut Rng) -> Outcome {
        let stream = self.stream(random)?;
        let (other, mut own) = (self.take(&stream, random)?, self.take(&stream, random)?);
        let source = if random.u8(..4) == 0 { &self.shared } else { &other };
        match self.operate(&stream, source, &mut own, random) {
            Ok(Some(found)) => own.check(&found)?,
            Err(error)
                if error.kind() == ErrorKind::NotReady
                    && stream.conflict_policy() == ConflictPolicy::Refuse => {}
            result => drop(result?),
        }
        for tracked in [other, own] {
            match random.u16(..1000) {
                0 => std::mem::forget(tracked.buffer),
                1..200 => drop(tracked),
                _ => self.buffers.lock().unwrap().push(tracked),
            }
        }
        Ok(())
    }

    /// Does one thing to `own`, and returns its elements if that was to read them.
    fn operate(
        &self,
        stream: &Stream,
        source: &Tracked,
        own: &mut Tracked,
        random: &mut Rng,
    ) -> anywarp::Result<Option<Vec<u32>>> {
        let len = random.usize(1..=source.model.len().min(own.model.len()));
        let [from, to] = [source.model.len(), own.model.len()]
            .map(|whole| random.usize(..=whole - len))
            .map(|start| start..start + len);
        let (src, mut dst) =
            (source.buffer.slice(from.clone())?, own.buffer.slice_mut(to.clone())?);
        let (given, model, value) = (&source.model[from], &mut own.model[to], random.u32(..));
        match random.u8(..20) {
            0..8 => {
                let token = launch_mix(self.mix, stream, &src, &mut dst, random.u32(..30_000))?;
                for (dst, src) in model.iter_mut().zip(given) {
                    *dst = dst.wrapping_mul(31).wrapping_add(*src).wrapping_add(1);
                }
                // That leaks its stream, so it is rare.
                if random.u16(..3000) == 0 {
                    std::mem::forget(token);
                }
            }
            8..11 => stream.copy(&src, &mut dst).map(|_| model.copy_from_slice(given))?,
            11..13 => stream.fill(&mut dst, value).map(|_| model.fill(value))?,
            13..15 => stream.upload_into(given, &mut dst).map(|_| model.copy_from_slice(given))?,
            15..18 => native_fill(stream, &mut dst, value).map(|()| model.fill(value))?,
            18 => {
                drop(dst);
                return stream.download(&own.buffer).map(Some);
            }
            _ => {
                drop(dst);
                let mut pinned = self.context.alloc_pinned(own.model.len())?;
                stream.copy(&own.buffer, &mut pinned)?;
                return Ok(Some(pinned.read()?.to_vec()));
            }
        }
        Ok(None)
    }
}

/// A fill that another library would enqueue.
fn native_fill(stream: &Stream, dst: &mut DeviceSlice<u32>, value: u32) -> anywarp::Result<()> {
    let (len, is_cuda) = (dst.len(), stream.context().device().id().starts_with("cuda"));
    // SAFETY: the address has `len` elements, and on the other devices is the host's.
    let work = |native: &Native<'_>| unsafe {
        let address = native.address(0);
        if !is_cuda {
            return native.run_on_host(move || {
                std::slice::from_raw_parts_mut(address as *mut u32, len).fill(value)
            });
        }
        assert_eq!(
            anywarp_cuda_sys::driver::cuMemsetD32Async(address, value, len, native.stream().cast())
                .0,
            0
        );
        Ok(())
    };
    // SAFETY: the work writes `dst` alone, on the stream that it is lent.
    unsafe { stream.submit(&[Access::write(dst)], work)? }
}
