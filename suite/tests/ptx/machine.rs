//! Where a kernel in PTX is run.

use anywarp::{Context, Device, Function};
use anywarp_suite::Outcome;
use anywarp_suite::as_amd::AsAmd;

pub enum Machine {
    Device(Device),
    /// As the code for AMD's waves of so many lanes, on the CPU.
    AsAmd(u32),
}

impl Machine {
    /// # Safety
    /// The PTX is valid.
    pub unsafe fn kernel(&self, ptx: &str, name: &str) -> Outcome<(Context, Function)> {
        match *self {
            Self::Device(ref device) => {
                let context = Context::new(device)?;
                // SAFETY: the caller vouches for the PTX.
                let function = unsafe { context.load(ptx.as_bytes()) }?.function(name)?;
                Ok((context, function))
            }
            Self::AsAmd(lanes) => {
                let amd = AsAmd::ptx(ptx, lanes, |it| it == name)?;
                Ok((amd.module().context().clone(), amd.function(name)?))
            }
        }
    }
}
