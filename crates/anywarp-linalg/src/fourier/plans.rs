//! The plans of the transforms that were made most recently.

use super::{Form, Transform};
use crate::element::Kind;
use crate::gpu::FourierPlan;
use crate::recent::Recent;
use crate::{Linalg, Routine, cpu};
use anywarp::{Access, RawDeviceBuffer, Result, Stream};
use anywarp_numeric::{Fourier, Real};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Arc;

pub(crate) type Plans = Recent<Transform, Plan, 64>;

#[derive(Clone)]
pub(crate) enum Plan {
    Single(Arc<dyn Fourier<f32>>),
    Double(Arc<dyn Fourier<f64>>),
    Vendors(Arc<FourierPlan>),
}

impl Linalg {
    pub(super) fn plan(&self, stream: &Stream, transform: Transform) -> Result<Plan> {
        let Transform { kind, form, .. } = transform;
        let (is_real, is_inverse) = (
            matches!(form, Form::FromReal | Form::ToReal),
            matches!(form, Form::Inverse | Form::ToReal),
        );
        // On the CPU one plan serves a batch of any size, and on a GPU both directions.
        let key = match self.gpu() {
            None => Transform { count: 1, ..transform },
            Some(_) => Transform { form: if is_real { form } else { Form::Forward }, ..transform },
        };
        self.plans().get_or_make(key, || match self.gpu() {
            Some(gpu) => {
                let plan = gpu.plan_fourier(stream, key);
                Ok(Plan::Vendors(Arc::new(
                    plan.map_err(|failure| self.report_routine(Routine::Fft, kind, failure))?,
                )))
            }
            None if kind == Kind::C32 => {
                Ok(Plan::Single(f32::plan(key.lens(), is_real, is_inverse).into()))
            }
            None => Ok(Plan::Double(f64::plan(key.lens(), is_real, is_inverse).into())),
        })
    }
}

impl Plan {
    /// Only the CPU scales.
    ///
    /// # Safety
    /// It is the transform's plan. The operands have its sizes and types, are aligned, and are apart. `y`
    /// may be written, and so may `x` if the library overwrites it.
    pub(super) unsafe fn run(
        &self,
        linalg: &Linalg,
        stream: &Stream,
        transform: Transform,
        scale: f64,
        [x, y]: [&RawDeviceBuffer; 2],
    ) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe {
            match (self, linalg.gpu()) {
                (Self::Single(plan), _) => {
                    on_cpu(stream, plan.clone(), transform, (scale as f32, scale), [x, y])
                }
                (Self::Double(plan), _) => {
                    on_cpu(stream, plan.clone(), transform, (scale, scale), [x, y])
                }
                (Self::Vendors(plan), gpu) => {
                    (gpu.expect("it made the plan").run_fourier(stream, plan, transform, [x, y]))
                        .map_err(|failure| {
                            linalg.report_routine(Routine::Fft, transform.kind, failure)
                        })
                }
            }
        }
    }
}

/// # Safety
/// As for [`Plan::run`].
unsafe fn on_cpu<R: Real>(
    stream: &Stream,
    plan: Arc<dyn Fourier<R>>,
    transform: Transform,
    (scale, exact): (R, f64),
    [x, y]: [&RawDeviceBuffer; 2],
) -> Result<()> {
    let (accesses, [x_len, y_len]) =
        ([Access::read_raw(x), Access::write_raw(y)], transform.sizes());
    let (x, y) = (x.address(), y.address());
    // SAFETY: the operands are leased, and each slice has its operand's length and type.
    let work = move || unsafe {
        match transform.form {
            Form::FromReal => plan.real_to_complex(
                scale,
                from_raw_parts(x as _, x_len),
                from_raw_parts_mut(y as _, y_len),
            ),
            Form::ToReal => plan.complex_to_real(
                scale,
                from_raw_parts(x as _, x_len),
                from_raw_parts_mut(y as _, y_len),
            ),
            _ => plan.complex(
                scale,
                from_raw_parts(x as _, x_len),
                from_raw_parts_mut(y as _, y_len),
            ),
        }
    };
    // SAFETY: it keeps to `accesses`, and the key has all else that it depends on.
    unsafe { cpu::submit_closure(stream, "fft", &accesses, &(transform, exact.to_bits()), work) }
}
