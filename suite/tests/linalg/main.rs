//! Linear algebra on each device, against plain Rust in complex double precision.

mod dense;
mod factors;
mod fourier;
mod fused;
mod market;
mod missing;
mod random;
mod reference;
mod refusals;
mod sparse;
mod steps;
mod sums;
mod updates;
mod zero;

use anywarp::{Context, Device, Stream};
use anywarp_linalg::{BackEnd, Linalg, Routine, Support, support};
use anywarp_suite::{Outcome, Suite, skip};

fn main() {
    let mut suite = Suite::default();
    // SAFETY: no test has started, so this is the only thread.
    unsafe { anywarp_suite::for_amd::check_every_test(&mut suite) };
    for add in [
        dense::add,
        factors::add,
        fourier::add,
        fused::add,
        updates::add,
        market::add,
        missing::add,
        random::add,
        refusals::add,
        sparse::add,
        steps::add,
        sums::add,
        zero::add,
    ] {
        add(&mut suite);
    }
    suite.run()
}

/// Goes on only where the vendor's libraries are installed.
fn start(device: &Device) -> Outcome<(Linalg, Stream)> {
    for routine in [Routine::Axpy, Routine::Spsv, Routine::Lu, Routine::Fft] {
        if let Support::Missing(why) =
            support(BackEnd::of(device), routine, anywarp::ElementType::F32)
        {
            return skip(why.lines().next().unwrap_or_default());
        }
    }
    let context = Context::new(device)?;
    Ok((Linalg::new(&context), context.new_stream()?))
}

/// Calls a generic function for each of the four scalar types.
macro_rules! each_scalar {
    ($function:ident $arguments:tt) => {{
        $function::<f32> $arguments?;
        $function::<f64> $arguments?;
        $function::<num_complex::Complex32> $arguments?;
        $function::<num_complex::Complex64> $arguments
    }};
}

use each_scalar;
