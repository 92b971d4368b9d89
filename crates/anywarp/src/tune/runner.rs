//! Runs and times variants, in whichever process it is in.

use super::inputs::{Message, VALUE, as_bytes, download, from_numbers, garbled, numbers};
use crate::{Context, DeviceBuffer, Grid, RawDeviceBuffer, Result, Stream};
use anywarp_code::{Code, Global};
use anywarp_hal::{Command, Launch, Mode, Region};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// How often a variant runs after its first run, which isn't timed.
const RUNS: RangeInclusive<usize> = 3..=51;
/// Once this much time has passed, timing stops at the least number of runs.
const BUDGET: Duration = Duration::from_millis(50);

pub(super) struct Runner {
    stream: Stream,
    args: Vec<Argument>,
}

/// What a run may write, each with a copy of what it held at first.
type Written = Vec<(DeviceBuffer<u8>, DeviceBuffer<u8>)>;

enum Argument {
    Value(Vec<u8>),
    Buffer { working: RawDeviceBuffer, original: RawDeviceBuffer },
}

/// A request for a kernel of `code`. `outputs` are the arguments that it may write, and `globals`
/// the names and the values of those that are given one.
pub(super) fn request(
    code: &Code,
    kernel: &str,
    grid: Grid,
    outputs: impl Iterator<Item = usize>,
    globals: &[[Vec<u8>; 2]],
) -> Message {
    let (blocks, threads, cluster, shared, is_cooperative) = grid.parts();
    let shape =
        [blocks, threads, cluster.unwrap_or_default(), [shared as u64, is_cooperative.into(), 0]];
    let outputs = from_numbers(outputs.map(|index| index as u64));
    let head = [from_numbers(shape.into_iter().flatten()), outputs, kernel.into(), code.to_bytes()];
    [&head, globals.as_flattened()].concat()
}

/// The globals that kernels can write.
fn variables(code: &Code) -> impl Iterator<Item = &Global> {
    code.globals.iter().filter(|global| global.device == Mode::Write)
}

/// The variables that count as outputs, after so many arguments that do. With any such argument none
/// does, since a counter's end depends on the grid.
pub(super) fn output_variables(code: &Code, arguments: usize) -> impl Iterator<Item = &Global> {
    variables(code).filter(move |_| arguments == 0)
}

impl Runner {
    pub(super) fn new(context: &Context, inputs: &Message) -> Result<Self> {
        let (stream, mut args) = (context.new_stream()?, Vec::new());
        let mut copies: Vec<Option<[DeviceBuffer<u8>; 2]>> = inputs.iter().map(|_| None).collect();
        for &[part, offset, len] in numbers(inputs.first().ok_or_else(garbled)?).as_chunks().0 {
            let bytes = inputs.get(part as usize).ok_or_else(garbled)?;
            if offset == VALUE {
                args.push(Argument::Value(bytes.clone()));
                continue;
            }
            let [working, original] = match &mut copies[part as usize] {
                Some(copies) => copies,
                none => none.insert([stream.upload(bytes)?, stream.upload(bytes)?]),
            };
            let [working, original] = [working, original]
                .map(|copy| copy.raw().slice(offset as usize..(offset + len) as usize));
            args.push(Argument::Buffer { working: working?, original: original? });
        }
        stream.synchronize().map(|()| Self { stream, args })
    }

    /// Returns the median time in nanoseconds, and then each output of the last run. If the module has
    /// state that can't be restored, those of the first run come before them.
    ///
    /// # Safety
    /// The request is from [`request`], for a variant that suits the arguments and is sound to run.
    pub(super) unsafe fn run(&self, request: &Message) -> Result<Message> {
        let [shape, outputs, kernel, code, globals @ ..] = &request[..] else {
            return Err(garbled());
        };
        let (shape, outputs) = (numbers(shape), numbers(outputs));
        let &[blocks, threads, cluster, [shared, is_cooperative, _]] = shape.as_chunks().0 else {
            return Err(garbled());
        };
        let grid = Grid::new(blocks, threads).shared_memory(shared as usize);
        let grid = if cluster == [0; 3] { grid } else { grid.cluster(cluster) };
        let grid = if is_cooperative == 0 { grid } else { grid.cooperative() };
        let (stream, code) = (&self.stream, Code::from_bytes(code).ok_or_else(garbled)?);
        let compared = outputs.len() + output_variables(&code, outputs.len()).count();
        let variables = Vec::from_iter(variables(&code).map(|it| it.name.clone()));
        let has_hidden_state = code.has_hidden_state;
        // SAFETY: the search compiled it.
        let module = unsafe { crate::Module::load_code(stream.context(), code, None)? };
        let function = module.function(&String::from_utf8_lossy(kernel))?;
        grid.check(&function)?;

        for [name, values] in globals.as_chunks().0 {
            let global = module.writable_global(&String::from_utf8_lossy(name))?;
            stream.upload_into(values, &mut as_bytes(&global))?;
        }
        let (constants, state) = module.claims();
        let mut claims: Vec<_> = [constants].into_iter().chain(state).collect();
        let (mut params, mut regions, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for (index, arg) in self.args.iter().enumerate() {
            let (working, original) = match arg {
                Argument::Buffer { working, original } => (working, original),
                Argument::Value(bytes) => {
                    params.push(bytes.as_ptr().cast_mut().cast());
                    continue;
                }
            };
            let mode = if outputs.contains(&(index as u64)) { Mode::Write } else { Mode::Read };
            params.push(working.slot());
            claims.extend((!working.is_empty()).then(|| working.claim(mode)));
            written.extend((mode == Mode::Write).then(|| (as_bytes(working), as_bytes(original))));
            regions.push(Region {
                address: working.address(),
                bytes: working.len(),
                mode,
                param: Some(index as u32),
            });
        }
        regions.retain(|_| stream.context().device().info.checks_accesses);
        let launch = Launch { params: &params, regions: &regions, ..grid.launch_of(&function) };
        for name in &variables {
            let working = as_bytes(&module.raw_global(name)?);
            let original = stream.duplicate(&working)?;
            written.push((working, original));
        }
        let restore = |written: &mut Written| {
            written
                .iter_mut()
                .try_for_each(|(working, original)| stream.copy(original, working).map(drop))
        };
        let results = |written: &Written| {
            Result::<Message>::from_iter(
                written[..compared].iter().map(|it| download(stream, &it.0)),
            )
        };
        let once = |written: &mut Written| {
            restore(written)?;
            let start = stream.event()?;
            // SAFETY: the claims cover the arguments and the module. The caller promises that the
            // variant suits those arguments and is sound to run.
            stream.enqueue(&claims, |backend, stream| unsafe {
                backend.execute(stream, Command::Launch(&launch))
            })?;
            stream.event()?.elapsed_since(&start)
        };
        once(&mut written)?;
        let first = if has_hidden_state { results(&written)? } else { Vec::new() };
        let (mut times, began) = (Vec::new(), Instant::now());
        while times.len() < *RUNS.start() || times.len() < *RUNS.end() && began.elapsed() < BUDGET {
            times.push(once(&mut written)?);
        }
        times.sort();
        let time = from_numbers([times[times.len() / 2].as_nanos() as u64]);
        let last = results(&written)?;
        // Restore the outputs, since the next variant may only read a buffer that this one wrote.
        restore(&mut written)?;
        Ok([time].into_iter().chain(first).chain(last).collect())
    }
}
