//! The calls that need a plan first: Fourier transforms, and fused products.

use super::{Gpu, Library, Object, Scratch, destroy_unused_descriptors};
use crate::failure::{Failure, Outcome};
use crate::fourier::{Form, Transform};
use crate::fused::{Addresses, Product};
use crate::{Routine, lock};
use anywarp::{Access, Native, RawDeviceBuffer, Stream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub(crate) struct FourierPlan {
    /// The library's plan, and the stream that it was last set to.
    object: Mutex<(usize, Option<usize>)>,
    /// The workspace that it needs.
    bytes: usize,
    /// A byte that calls claim, whose owner is the plan. So pending work and graphs keep the plan's tables.
    keeper: RawDeviceBuffer,
    /// No other plan has it, or ever will.
    serial: u64,
}

/// The descriptors of a product, which are only on the host, and the kernel that was chosen for it.
pub(crate) struct ProductPlan {
    pub(super) operation: Object,
    pub(super) layouts: [Object; 3],
    /// The library's own struct, or its first part.
    pub(super) algorithm: [u64; 8],
}

impl Gpu {
    pub(crate) fn plan_fourier(
        &self,
        stream: &Stream,
        transform: Transform,
    ) -> Outcome<FourierPlan> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let (context, mut bytes) = (stream.context(), 0);
        // Planning waits for the device in any case.
        destroy_unused_descriptors(context)?;
        // SAFETY: the context is current.
        let plan = || unsafe { self.vendor.plan_fourier(transform, &mut bytes) };
        let object = self.kept_by(context, Arc::new(context.with_no_capture(plan)??))?;
        // Without this wait, a plan's first run can fault under load. cuFFT seems to return with its
        // tables still on their way.
        context.wait_for_null_stream()?;
        let address = object.address;
        // SAFETY: the owner keeps the byte, which nothing ever touches.
        let keeper = unsafe {
            let byte = context.default_stream().alloc_uninit::<u8>(1)?;
            RawDeviceBuffer::from_raw_parts(context, byte.raw().address(), 1, (object, byte))?
        };
        Ok(FourierPlan {
            object: Mutex::new((address, None)),
            bytes,
            keeper,
            serial: SERIALS.fetch_add(1, Relaxed),
        })
    }

    /// # Safety
    /// It is the transform's plan, and the operands suit it.
    pub(crate) unsafe fn run_fourier(
        &self,
        stream: &Stream,
        plan: &FourierPlan,
        transform: Transform,
        [x, y]: [&RawDeviceBuffer; 2],
    ) -> Outcome {
        let may_write = transform.form == Form::ToReal
            || transform.form == Form::FromReal && self.vendor.overwrites_real_input();
        let workspace = (plan.bytes > 0)
            .then(|| self.workspaces.get(stream, Library::Fourier, plan.bytes))
            .transpose()?;
        let scratch = workspace
            .as_ref()
            .map_or_else(Scratch::default, |it| Scratch { at: it.address(), bytes: it.len() });
        let accesses = [
            if may_write { Access::write_raw(x) } else { Access::read_raw(x) },
            Access::write_raw(y),
            Access::read_raw(&plan.keeper),
            Access::write_raw(workspace.as_ref().unwrap_or(y)),
        ];
        // SAFETY: the plan is locked, and its operands and workspace are leased. What it enqueues depends
        // only on those, the plan and the direction.
        unsafe {
            let work = |native: &Native<'_>| {
                let (object, last) = &mut *lock(&plan.object);
                let (own, before) = (native.stream(), last.take());
                self.vendor
                    .run_fourier(
                        *object,
                        (before != Some(own as usize)).then_some(own),
                        scratch,
                        transform,
                        [x.address(), y.address()],
                    )
                    .map(|()| *last = Some(own as usize))
            };
            let used = &accesses[..3 + usize::from(workspace.is_some())];
            stream.submit_reusable(
                "fft",
                &(plan.serial, transform.form, x.address(), y.address()),
                used,
                work,
            )?
        }
    }

    /// It is `Missing` if the library has no kernel for the product.
    ///
    /// # Safety
    /// All that the product names lies within `accesses`, in their modes.
    pub(crate) unsafe fn run_product(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        product: Product,
        addresses: Addresses,
    ) -> Outcome {
        self.check_exports(Routine::GemmFused, product.inputs[0])?;
        self.with_workspace(Library::Fused, stream, accesses, Some(0), |accesses, loan| {
            let (scratch, handle) =
                (loan.scratch.unwrap_or_default(), lock(loan.handle).object.address as *mut _);
            let plan = self.products.get_or_make(product, || {
                // SAFETY: the context is current, and the handle is this library's. Nothing is enqueued.
                let plan = || unsafe { self.vendor.plan_product(handle, &product, addresses) };
                match stream.context().with_no_capture(plan)? {
                    Err(Failure::Missing(_)) => Ok(None),
                    plan => plan.map(|plan| Some(Arc::new(plan))),
                }
            })?;
            let plan = plan.ok_or_else(|| Failure::Missing(String::new()))?;
            // SAFETY: the operands and the workspace are leased, and the handle's lock guards the plan too.
            // What it enqueues depends only on the product and the addresses.
            unsafe {
                let work = |native: &Native<'_>| {
                    let _locked = lock(loan.handle);
                    self.vendor.run_product(
                        handle,
                        native.stream(),
                        scratch,
                        &plan,
                        &product,
                        addresses,
                    )
                };
                stream.submit_reusable(
                    "gemm_fused",
                    &(product, addresses, handle),
                    accesses,
                    work,
                )?
            }
        })
    }
}
