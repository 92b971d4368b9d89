//! The path of one launch: check the grid and the arguments, take leases, enqueue.

use crate::arg::{Args, Bound};
use crate::order::Claim;
use crate::{Function, Grid, Result, Stream, Submission};
use anywarp_hal::{Command, Launch};

impl Stream {
    /// Launches a kernel.
    ///
    /// `args` is a tuple or an [`ArgList`](crate::ArgList). A `const T*` takes `&buffer`, a `T*`
    /// takes `&mut buffer`, and [`arg`](crate::arg) has the other forms. The arguments are checked
    /// against the kernel's signature, and the grid against its limits; if anything is wrong,
    /// nothing is launched. An empty grid launches nothing either.
    ///
    /// # Safety
    /// With these arguments and this grid, the kernel:
    /// - touches only the buffers that it is given and its module's globals, within their bounds;
    /// - writes only valid values, and none in a buffer that was passed as read-only or that its
    ///   owner lends only for reading, as a [`ReadOnlyBuffer`](crate::ReadOnlyBuffer) does;
    /// - has no data race between its own threads, and no other undefined behaviour.
    ///
    /// What was given as bytes holds valid values of its parameter's type.
    #[inline]
    pub unsafe fn launch(
        &self,
        function: &Function,
        grid: Grid,
        args: impl Args,
    ) -> Result<Submission> {
        if self.context() != function.context() {
            self.context()
                .check_same(function.context(), format_args!("the kernel `{}`", function.name()))?;
        }
        let has_work = grid.check(function)?;
        let (shape, recorder) = (grid.launch_of(function), self.recorder());
        self.token(args.bind(function, recorder.is_some(), |bound: &Bound<'_>| {
            let launch = Launch { params: bound.slots, regions: bound.regions, ..shape };
            if !has_work {
                return self.nothing().map(|last| last.number);
            }
            if let Some(recorder) = recorder {
                return recorder.launch(function, grid, bound.args);
            }
            // SAFETY: the arguments match the signature, and the claims cover them and the module.
            // The caller promises that the kernel keeps to those, and has no undefined behaviour.
            unsafe { self.enqueue_launch(&launch, bound.claims) }
        }))
    }

    /// # Safety
    /// The launch is sound to run, and touches only what `claims` cover.
    unsafe fn enqueue_launch(&self, launch: &Launch<'_>, claims: &[Claim]) -> Result<u64> {
        // SAFETY: the stream is alive, and the leases keep what the launch uses until it completes.
        self.enqueue_numbered(self.conflict_policy(), claims, |backend, stream| unsafe {
            backend.execute(stream, Command::Launch(launch))
        })
    }
}
