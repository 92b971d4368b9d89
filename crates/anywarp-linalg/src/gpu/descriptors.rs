//! The descriptors of sparse matrices, and the plans of Fourier transforms.
//!
//! Destroying a plan, or one of hipSPARSE's descriptors, waits for the device, and under ROCm 7 spoils
//! every capture, which a destructor must not do. So the context keeps them too, and destroys those that
//! nothing else has when a call may wait anyway, when there are many, or at its own end.

use super::{Gpu, Object};
use crate::failure::Outcome;
use crate::lock;
use anywarp::{Context, Result};
use std::sync::{Arc, Mutex};

/// The unused descriptors are destroyed each time that the context has so many more.
const BATCH: usize = 256;

#[derive(Default)]
struct Kept(Mutex<Vec<Arc<Object>>>);

impl Gpu {
    /// A new descriptor, which `create` makes with the context current.
    pub(crate) fn descriptor(
        &self,
        context: &Context,
        create: impl FnOnce() -> Outcome<Object>,
    ) -> Outcome<Arc<Object>> {
        let descriptor = Arc::new(context.with_no_capture(create)??);
        if self.vendor.destroying_waits() {
            self.kept_by(context, descriptor)
        } else {
            Ok(descriptor)
        }
    }

    /// Leaves it to the context to destroy an object.
    pub(super) fn kept_by(&self, context: &Context, object: Arc<Object>) -> Outcome<Arc<Object>> {
        let mut kept = lock(&context.local::<Kept>().0);
        kept.push(object.clone());
        if kept.len().is_multiple_of(BATCH) {
            drop(kept);
            destroy_unused_descriptors(context)?;
        }
        Ok(object)
    }
}

/// If there are any, this waits for the device.
pub(crate) fn destroy_unused_descriptors(context: &Context) -> Result<()> {
    let kept = &context.local::<Kept>().0;
    let is_unused = |descriptor: &mut Arc<Object>| Arc::strong_count(descriptor) == 1;
    if !lock(kept).iter_mut().any(is_unused) {
        return Ok(());
    }
    context.with_no_capture(|| {
        let _destroyed_with_no_lock = Vec::from_iter(lock(kept).extract_if(.., is_unused));
    })
}
