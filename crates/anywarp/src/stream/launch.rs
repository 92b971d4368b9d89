//! The path of one launch: check the grid and the arguments, take leases, enqueue.

use crate::arg::{Args, Bound, KernelArg, Unchecked, bind};
use crate::order::Claim;
use crate::{Access, Error, Function, Grid, Result, Stream, Submission};
use anywarp_hal::{Launch, Region};
use std::ffi::c_void;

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
        self.token(args.bind(function, |bound: &Bound<'_>| {
            let launch = Launch { params: bound.slots, regions: bound.regions, ..shape };
            // An empty one is recorded too, since its grid can be changed.
            if let Some(recorder) = recorder {
                return recorder.launch(function, grid, bound.args, false);
            }
            if !has_work {
                return self.nothing().map(|last| last.number);
            }
            // SAFETY: the arguments match the signature, and the claims cover them and the module.
            // The caller promises that the kernel keeps to those, and has no undefined behaviour.
            unsafe { self.enqueue_launch(function, launch, bound.claims, bound.is_tracked) }
        }))
    }

    /// Launches a kernel on a `void**` of arguments, as `cuLaunchKernel` takes them.
    ///
    /// The grid is checked, and the arguments can't be. The buffers in `accesses` are ordered and kept
    /// alive. Nothing else is, not even the module's globals, so a caller that does its own ordering
    /// passes none. In a recording it also keeps its order with other raw launches and with native work,
    /// but not with a copy or a checked launch that conflicts with none of `accesses`.
    ///
    /// # Safety
    /// `params` has a pointer for each of the kernel's parameters, to a value of its type. The kernel
    /// meets the conditions of [`launch`](Self::launch) for `accesses`. Any other memory that it touches
    /// outlives it, and the caller orders it against every conflicting use of that.
    pub unsafe fn launch_raw(
        &self,
        function: &Function,
        grid: Grid,
        params: *const *mut c_void,
        accesses: &[Access<'_>],
    ) -> Result<Submission> {
        let name = function.name();
        self.context().check_same(function.context(), format_args!("the kernel `{name}`"))?;
        let described = function.params().ok_or_else(|| {
            Error::invalid(format!(
                "the code doesn't tell the parameters of `{name}`; use `launch`"
            ))
        })?;
        let params = match described.len() {
            0 => &[],
            _ if params.is_null() => &[std::ptr::null_mut()][..],
            // SAFETY: the caller passes a pointer for each parameter.
            count => unsafe { std::slice::from_raw_parts(params, count) },
        };
        if let Some(index) = params.iter().position(|it| it.is_null()) {
            return Err(Error::invalid(format!(
                "the pointer to argument {index} of `{name}` is null"
            )));
        }
        if let Some(recorder) = self.recorder() {
            // SAFETY: each slot holds its parameter's value during this call.
            let value = |(&slot, param)| unsafe { Unchecked::value(slot, param) };
            let others = accesses.iter().map(|it| Unchecked::also(it.buffer, it.mode));
            let args = Vec::from_iter(params.iter().zip(described).map(value).chain(others));
            let args = Vec::from_iter(args.iter().map(|it| it as &dyn KernelArg));
            grid.check(function)?;
            let record = |bound: &Bound<'_>| recorder.launch(function, grid, bound.args, true);
            return self.token(bind(function, &args, &record));
        }
        let mut claims = self.claims_of(accesses)?;
        if !grid.check(function)? {
            return self.nothing();
        }
        claims.push(function.module().claims().0);
        let checked = accesses.iter().filter(|_| self.context().device().info.checks_accesses);
        let regions = Vec::from_iter(checked.map(|&Access { buffer, mode }| Region {
            address: buffer.address(),
            bytes: buffer.len(),
            mode,
            param: None,
        }));
        let launch = Launch { params, regions: &regions, ..grid.launch_of(function) };
        // SAFETY: the module's claim keeps the code loaded, and the caller vouches for the arguments
        // and for all memory that the other claims don't cover.
        self.token(unsafe { self.enqueue_launch(function, launch, &claims, false) })
    }

    /// `is_tracked` says whether every pointer among the arguments is a buffer's, or null.
    ///
    /// # Safety
    /// The launch is of `function`, is sound to run, and touches only what `claims` cover.
    unsafe fn enqueue_launch(
        &self,
        function: &Function,
        mut launch: Launch<'_>,
        claims: &[Claim],
        is_tracked: bool,
    ) -> Result<u64> {
        let (order, timeline) = (self.state().enter()?, self.timeline());
        let is_stepping = timeline.is_stepping();
        // SAFETY: the launch's parameters can be read, with the sizes that the kernel has for them.
        // The leases keep what it uses until it completes.
        unsafe {
            if is_stepping && let Some(sizes) = function.sizes_to_hold(&launch) {
                launch.is_early = function.can_start_early(&launch, timeline.rules.overlap);
                #[cfg(feature = "_test-hooks")]
                crate::test_hooks::spoil_prologue(launch.is_early, &mut launch);
                let module = function.module().claims().0.key;
                return Ok(order.hold_launch(timeline, claims, &launch, (sizes, module))?);
            }
            let leeway = function.leeway(&launch, timeline.rules.overlap, is_tracked);
            let number = order.launch(timeline, claims, &mut launch, leeway)?;
            if is_stepping {
                function.note_run();
            }
            Ok(number)
        }
    }
}
