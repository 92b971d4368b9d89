//! The search itself: each variant is compiled and checked here, and run by a runner.

use super::child::{self, Child};
use super::compare::difference;
use super::inputs::{self, Message, from_numbers, garbled, numbers};
use super::runner::{self, Runner};
use super::{Outcome, Trial, Tuned, Tuner, Variant};
use crate::arg::{self, KernelArg, Plain};
use crate::{Context, Error, ErrorKind, Function, Grid, Result, Stream};
use anywarp_code::{Code, Target, names, tuning};
use anywarp_compile::Program;
use anywarp_hal::{Class, Element};
use std::sync::Arc;
use std::time::Duration;

const MAX_VARIANTS: usize = 10_000;

struct Search<'a, 'b> {
    tuner: Tuner<'b>,
    stream: &'a Stream,
    target: Target,
    args: &'a [&'a dyn KernelArg],
    /// Where variants run. It is replaced after one goes wrong, since that may have overwritten
    /// anything.
    executor: Option<Executor>,
    /// The outputs of the first variant that ran, which the others must match.
    expected: Option<Outputs>,
}

/// What each output is called, its type, and its bytes.
type Outputs = Vec<((String, Element), Vec<u8>)>;

enum Executor {
    InProcess(Runner),
    Subprocess(Child),
}

/// # Safety
/// As for [`Tuner::run`].
pub(super) unsafe fn run(
    tuner: Tuner<'_>,
    stream: &Stream,
    grid: &dyn Fn(&Variant) -> Result<Grid>,
    args: &[&dyn KernelArg],
) -> Result<Tuned> {
    stream.enter("tune")?;
    let variants = variants(&tuner, grid)?;
    let plain = args.iter().map(|arg| arg::plain(*arg)).collect::<Result<Vec<_>>>()?;
    let target = Target::of(&stream.context().device().info)?;
    let mut search = Search { tuner, stream, target, args, executor: None, expected: None };
    let key = search.key(&variants, &plain);
    if let Some((best, time)) = search.recall(&key, &variants) {
        return search.finish(&variants[best], time, Vec::new());
    }

    let (inputs, mut trials) = (Arc::new(inputs::gather(stream, &plain)?), Vec::new());
    for group in variants.chunk_by(|(a, _), (b, _)| a.defines == b.defines) {
        let compiled = search.compile(&group[0].0);
        for (variant, grid) in group {
            let outcome = match &compiled {
                // SAFETY: `code` and `function` were compiled for this variant, which the caller
                // promises is sound to launch with its grid.
                Ok((code, function)) => unsafe { search.attempt(&inputs, code, function, *grid)? },
                Err(error) if is_the_variants(error) => Outcome::NotCompiled(error.to_string()),
                Err(error) => return Err(error.clone()),
            };
            trials.push(Trial { variant: variant.clone(), outcome });
            (search.tuner.progress)(&trials, variants.len());
        }
    }
    let times = trials.iter().enumerate().filter_map(|(at, trial)| match trial.outcome {
        Outcome::Time(time) => Some((time, at)),
        _ => None,
    });
    let Some((time, best)) = times.min() else {
        let (kernel, Trial { variant, outcome }) = (&search.tuner.kernel, &trials[0]);
        return Err(Error::invalid(format!(
            "no variant of `{kernel}` runs; the first, {variant}: {outcome}"
        )));
    };
    let record = [
        from_numbers([best as u64, time.as_nanos() as u64]),
        search.fingerprint(&variants[best].0).into(),
    ];
    tuning::remember(&key, record.concat());
    search.finish(&variants[best], time, trials)
}

/// The name and the type of each output that a runner gives.
fn described(code: &Code, written: &[(usize, Element)]) -> Vec<(String, Element)> {
    let variable = |global: &anywarp_code::Global| match global.element.class {
        Class::Elements(element, _) => (format!("`{}`", global.name), element),
        _ => (format!("`{}`", global.name), Element::U8),
    };
    let arguments = written.iter().map(|&(at, element)| (format!("argument {at}"), element));
    arguments.chain(runner::output_variables(code, written.len()).map(variable)).collect()
}

/// Whether another variant might not have this error.
fn is_the_variants(error: &Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), Compile | NotFound | Unsupported | InvalidArgument | Driver)
}

/// Every combination, with those of the same macros together.
fn variants(
    tuner: &Tuner<'_>,
    grid: &dyn Fn(&Variant) -> Result<Grid>,
) -> Result<Vec<(Variant, Grid)>> {
    let counts = tuner.defines.iter().map(|(_, values)| values.len());
    let count = counts.fold(tuner.blocks.len(), usize::saturating_mul);
    if count == 0 {
        return Err(Error::invalid("the search is empty; give each macro and the block a value"));
    } else if count > MAX_VARIANTS {
        return Err(Error::invalid(format!(
            "the search has more than the limit of {MAX_VARIANTS} variants; try fewer values"
        )));
    } else if tuner.tolerance.is_some_and(|tolerance| !(0.0..f64::INFINITY).contains(&tolerance)) {
        return Err(Error::invalid("the tolerance must be a finite number, and not negative"));
    }
    let variant = |index: usize| {
        let (mut rest, mut defines) = (index / tuner.blocks.len(), Vec::new());
        for (name, values) in tuner.defines.iter().rev() {
            defines.insert(0, (name.clone(), values[rest % values.len()].clone()));
            rest /= values.len();
        }
        let variant = Variant { block: tuner.blocks[index % tuner.blocks.len()], defines };
        grid(&variant).map(|grid| (Variant { block: grid.parts().1, ..variant }, grid))
    };
    (0..count).map(variant).collect()
}

impl Search<'_, '_> {
    fn program(&self, variant: &Variant) -> Program {
        let (mut source, kernel) = (self.tuner.source.0.clone(), &self.tuner.kernel);
        source.defines.retain(|(fixed, _)| variant.defines().all(|(name, _)| name != fixed));
        source.defines.extend(variant.defines.clone());
        source.instances.extend(names::is_instance(kernel).then(|| kernel.clone()));
        Program::new(source)
    }

    fn fingerprint(&self, variant: &Variant) -> String {
        self.program(variant).fingerprint(&self.target)
    }

    fn key(&self, variants: &[(Variant, Grid)], args: &[Plain<'_>]) -> String {
        let (device, Tuner { kernel, tolerance, .. }) =
            (&self.stream.context().device().info, &self.tuner);
        let names = [&device.name, &device.arch, kernel, &self.fingerprint(&variants[0].0)];
        let sizes = [device.multiprocessors, device.warp_size, device.checks_accesses.into()];
        super::key::key(names.map(String::as_str), sizes, *tolerance, variants, args)
    }

    /// The index and the time of the variant that an earlier search chose.
    fn recall(&self, key: &str, variants: &[(Variant, Grid)]) -> Option<(usize, Duration)> {
        let record = self.tuner.recall.then(|| tuning::recall(key))??;
        let (head, fingerprint) = record.split_at_checked(16)?;
        let [best, nanoseconds] = numbers(head).try_into().ok()?;
        // The key has only the first variant's fingerprint, and the best may include other files.
        let is_unchanged =
            self.fingerprint(&variants.get(best as usize)?.0).as_bytes() == fingerprint;
        is_unchanged.then_some((best as usize, Duration::from_nanos(nanoseconds)))
    }

    fn compile(&self, variant: &Variant) -> Result<(Code, Function)> {
        let code = crate::loaded::compile(&self.program(variant), &self.target, &[])?;
        // SAFETY: the compiler has just made it, or the user's own cache held it.
        let module =
            unsafe { crate::Module::load_compiled(self.stream.context(), code.clone(), None)? };
        Ok((code, module.function(&self.tuner.kernel)?))
    }

    fn finish(
        &self,
        (variant, grid): &(Variant, Grid),
        time: Duration,
        trials: Vec<Trial>,
    ) -> Result<Tuned> {
        Ok(Tuned {
            function: self.compile(variant)?.1,
            grid: *grid,
            variant: variant.clone(),
            time,
            trials,
        })
    }

    fn start_executor(&self, inputs: &Arc<Message>) -> Result<Executor> {
        let (context, device) = (self.stream.context(), self.stream.context().device());
        if child::is_possible() {
            return Child::start(device, inputs).map(Executor::Subprocess);
        }
        // On the CPU, a fault loses only its own context.
        let context = if device.is_cpu() { &Context::separate(device)? } else { context };
        Runner::new(context, inputs).map(Executor::InProcess)
    }

    /// Runs one variant. Its own failure is an `Outcome`; an error ends the search.
    ///
    /// # Safety
    /// `code` and `function` are of one variant, which is sound to launch with this grid and the
    /// search's arguments.
    unsafe fn attempt(
        &mut self,
        inputs: &Arc<Message>,
        code: &Code,
        function: &Function,
        grid: Grid,
    ) -> Result<Outcome> {
        let outputs = match (grid.check(function), arg::outputs(function, self.args)) {
            (Err(error), _) | (_, Err(error)) => {
                return Ok(Outcome::NotLaunched(error.to_string()));
            }
            (Ok(false), _) => return Ok(Outcome::NotLaunched("its grid is empty".into())),
            (Ok(true), Ok(outputs)) => outputs,
        };
        let (Tuner { kernel, globals, .. }, places) = (&self.tuner, outputs.iter().map(|it| it.0));
        let request = runner::request(code, kernel, grid, places, globals);
        let mut executor = self.executor.take().map_or_else(|| self.start_executor(inputs), Ok)?;
        let reply = match &mut executor {
            // SAFETY: `arg::outputs` has checked the arguments against the variant, and the caller
            // promises that it is sound to launch.
            Executor::InProcess(runner) => Some(unsafe { runner.run(&request) }),
            Executor::Subprocess(child) => child.ask(Arc::new(request), self.tuner.timeout),
        };
        if let Err(fault) = self.stream.state().enter() {
            let remedy = "a variant faulted the device; to get past that, call `anywarp::tune::serve` first in `main`";
            return Err(fault.0.note(remedy).into());
        }
        let mut reply = match reply {
            None => return Ok(Outcome::TimedOut),
            Some(Err(error)) if error.kind() == ErrorKind::DeviceFault => {
                return Ok(Outcome::Faulted(error.to_string()));
            }
            Some(Err(error)) => return Ok(Outcome::NotLaunched(error.to_string())),
            Some(Ok(reply)) => reply.into_iter(),
        };
        let time = reply.next().and_then(|time| numbers(&time).pop()).ok_or_else(garbled)?;
        let outputs = described(code, &outputs);
        let mut next_run = || Outputs::from_iter(outputs.iter().cloned().zip(&mut reply));
        let first = next_run();
        if code.has_hidden_state
            && let Some(difference) = self.difference(&next_run(), &first)
        {
            return Ok(Outcome::WrongOutput(format!(
                "it changes from run to run, perhaps through a `static` variable, which can't be \
                 restored; declare that outside the function ({difference})"
            )));
        }
        if let Some(difference) = self.judge(first) {
            return Ok(Outcome::WrongOutput(difference));
        }
        self.executor = Some(executor);
        Ok(Outcome::Time(Duration::from_nanos(time)))
    }

    /// What is wrong with a variant's outputs. The first variant's outputs are taken to be right.
    fn judge(&mut self, found: Outputs) -> Option<String> {
        let Some(expected) = &self.expected else {
            self.expected = Some(found);
            return None;
        };
        self.difference(&found, expected)
    }

    fn difference(&self, found: &Outputs, expected: &Outputs) -> Option<String> {
        if !found.iter().map(|(which, _)| which).eq(expected.iter().map(|(which, _)| which)) {
            return Some(
                "it writes other arguments, or other types, than the first variant".into(),
            );
        }
        std::iter::zip(found, expected).find_map(|(((name, element), found), (_, expected))| {
            let difference = difference(found, expected, *element, self.tuner.tolerance)?;
            Some(format!("in {name}, {difference}"))
        })
    }
}
