//! cuFFT, over `anywarp-linalg`. A plan here is only a layout, and needs no workspace of the program's.

use crate::abi::*;
use crate::boundary::{Library, functions};
use crate::device::{Session, Work, typed};
use crate::handle::Handle;
use crate::runtime::session;
use crate::status::{Result, Status, ensure, valid};
use anywarp::{RawDeviceBuffer, Stream, TensorView, TensorViewMut};
use anywarp_linalg::num_complex::{Complex32, Complex64};
use anywarp_linalg::{ComplexScalar, Norm, Scalar};
use anywarp_pool::sync::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub(crate) const FOURIER: Library = Library { name: "cuFFT", status: "cufftResult", report };

type cufftHandle = c_int;
type cufftComplex = [f32; 2];
type cufftDoubleComplex = [f64; 2];

fn report(status: Status) -> c_int {
    let own = match status {
        Status::Own(_) => status,
        cudaErrorInvalidValue => CUFFT_INVALID_VALUE,
        cudaErrorMemoryAllocation => CUFFT_ALLOC_FAILED,
        cudaErrorNotSupported => CUFFT_NOT_SUPPORTED,
        cudaErrorNoDevice | cudaErrorInitializationError => CUFFT_SETUP_FAILED,
        _ => CUFFT_EXEC_FAILED,
    };
    own.code()
}

#[derive(Clone)]
struct Layout {
    kind: cufftType,
    /// The batch, and then the lengths of the axes.
    shape: Vec<usize>,
    /// The input's steps and the output's, if the program has given any.
    steps: Option<[Vec<usize>; 2]>,
}

#[derive(Clone)]
struct Plan {
    layout: Option<Layout>,
    stream: cudaStream_t,
}

static PLANS: Mutex<BTreeMap<cufftHandle, Plan>> = Mutex::new(BTreeMap::new());

fn with_plan<R>(plan: cufftHandle, work: impl FnOnce(&mut Plan) -> R) -> Result<R> {
    lock(&PLANS).get_mut(&plan).map(work).ok_or(CUFFT_INVALID_PLAN)
}

fn create(plan: Out<cufftHandle>, layout: Option<Layout>) -> Result {
    static NEXT: AtomicI32 = AtomicI32::new(1);
    plan.make(|| {
        let number = session().map(|_| NEXT.fetch_add(1, Relaxed))?;
        lock(&PLANS).insert(number, Plan { layout, stream: Handle::NULL });
        Ok(number)
    })
}

fn make(plan: cufftHandle, layout: Layout, bytes: Out<usize>) -> Result {
    with_plan(plan, |plan| plan.layout = Some(layout)).map(|()| bytes.offer(0))
}

fn size(number: i64) -> Result<usize> {
    usize::try_from(number).ok().filter(|&it| it > 0).ok_or(CUFFT_INVALID_SIZE)
}

/// The steps of a batch of arrays that are stored with these lengths, from the second on.
fn steps_of(stored: &[usize], step: usize, batch_step: Option<usize>) -> Vec<usize> {
    let from =
        |axis: usize| stored[axis..].iter().fold(step, |step, len| step.saturating_mul(*len));
    [batch_step.unwrap_or(from(0))].into_iter().chain((1..=stored.len()).map(from)).collect()
}

impl Layout {
    fn new(lens: &[impl Copy + Into<i64>], kind: cufftType, batch: impl Into<i64>) -> Result<Self> {
        let sizes = [batch.into()].into_iter().chain(lens.iter().map(|&len| len.into()));
        let shape = sizes.map(size).collect::<Result<_>>()?;
        ensure(FOURIER_ENUMS[0].name_of(kind).is_some(), CUFFT_INVALID_TYPE)?;
        Ok(Self { kind, shape, steps: None })
    }

    /// Each side has its stored lengths, its step, and its batch's step.
    fn many<N: Copy + Into<i64>>(
        rank: c_int,
        lens: Out<N>,
        sides: [(Out<N>, N, N); 2],
        kind: cufftType,
        batch: N,
    ) -> Result<Self> {
        ensure((1..=3).contains(&rank), CUFFT_INVALID_SIZE)?;
        let layout = Self::new(&lens.list(rank as usize)?, kind, batch)?;
        if sides.iter().any(|side| side.0.is_null()) {
            return Ok(layout);
        }
        let [from, to] = sides.map(|(stored, step, batch_step)| {
            // The first axis's stored length counts for nothing.
            let inner = stored.list(rank as usize)?.into_iter().skip(1).map(|len| size(len.into()));
            let stored = [Ok(1)].into_iter().chain(inner).collect::<Result<Vec<_>>>()?;
            Ok::<_, Status>(steps_of(
                &stored,
                size(step.into())?,
                Some(batch_step.into().max(0) as usize),
            ))
        });
        Ok(Self { steps: Some([from?, to?]), ..layout })
    }

    /// The memory, the shape and the steps of the input, or of the output.
    fn array<T: Scalar>(
        &self,
        session: &Session,
        addresses: [usize; 2],
        side: usize,
    ) -> Result<(RawDeviceBuffer, Vec<usize>, Vec<usize>)> {
        let (mut shape, last) = (self.shape.clone(), self.shape.len() - 1);
        let is_real = [[CUFFT_R2C, CUFFT_D2Z], [CUFFT_C2R, CUFFT_Z2D]]
            .map(|kinds| kinds.contains(&self.kind));
        let half = shape[last] / 2 + 1;
        if is_real[1 - side] {
            shape[last] = half;
        }
        let mut stored = shape.clone();
        if is_real[side] && addresses[0] == addresses[1] {
            stored[last] = 2 * half;
        }
        let steps = self
            .steps
            .as_ref()
            .map_or_else(|| steps_of(&stored[1..], 1, None), |both| both[side].clone());
        let len = shape
            .iter()
            .zip(&steps)
            .fold(1usize, |len, (own, step)| len.saturating_add((own - 1).saturating_mul(*step)));
        Ok((session.bytes_at(addresses[side], len.saturating_mul(size_of::<T>()))?, shape, steps))
    }
}

/// Checks a transform, and submits it. Neither direction is scaled.
fn execute<X: Scalar, Y: Scalar>(
    plan: cufftHandle,
    kind: cufftType,
    addresses: [usize; 2],
    transform: impl Fn(
        &Session,
        &Stream,
        usize,
        TensorView<'_, X>,
        TensorViewMut<'_, Y>,
    ) -> anywarp::Result<()>
    + Send
    + Sync
    + 'static,
) -> Result {
    let (Plan { layout, stream }, session) = (with_plan(plan, |plan| plan.clone())?, session()?);
    let layout = layout.ok_or(CUFFT_INVALID_PLAN)?;
    valid(layout.kind == kind)?;
    let (x, y) =
        (layout.array::<X>(&session, addresses, 0)?, layout.array::<Y>(&session, addresses, 1)?);
    let run = move |session: &Session, stream: &Stream| {
        let (from, mut to) = (typed::<X>(&x.0)?, typed::<Y>(&y.0)?);
        let views = (
            TensorView::strided(&from, &x.1, &x.2, 0)?,
            TensorViewMut::strided(&mut to, &y.1, &y.2, 0)?,
        );
        Ok(transform(session, stream, x.1.len() - 1, views.0, views.1)?)
    };
    session.submit(stream, Work::new(cudaGraphNodeTypeKernel, run))
}

fn complex<T: ComplexScalar>(
    plan: cufftHandle,
    kind: cufftType,
    addresses: [usize; 2],
    direction: c_int,
) -> Result {
    valid(matches!(direction, CUFFT_FORWARD | CUFFT_INVERSE))?;
    execute::<T, T>(plan, kind, addresses, move |session, stream, axes, x, y| match direction {
        CUFFT_FORWARD => session.linalg.fft(stream, axes, x, y).map(drop),
        _ => session.linalg.with_norm(Norm::Forward).ifft(stream, axes, x, y).map(drop),
    })
}

fn from_real<T: ComplexScalar>(
    plan: cufftHandle,
    kind: cufftType,
    addresses: [usize; 2],
) -> Result {
    execute::<T::Real, T>(plan, kind, addresses, |session, stream, axes, x, y| {
        session.linalg.rfft(stream, axes, x, y).map(drop)
    })
}

fn to_real<T: ComplexScalar>(plan: cufftHandle, kind: cufftType, addresses: [usize; 2]) -> Result {
    execute::<T, T::Real>(plan, kind, addresses, |session, stream, axes, x, y| {
        session.linalg.with_norm(Norm::Forward).irfft(stream, axes, x, y).map(drop)
    })
}

/// Defines, for each way to give a layout, the functions that make a plan, fill one in, and tell a size.
macro_rules! planners {
    ($($plan:ident $make:ident $estimate:ident $size:ident ($($param:ident: $ty:ty),*) = $layout:expr;)*) => {
        pub(crate) mod planners {
            use super::*;

            functions! {
                FOURIER;
                $(
                    fn $plan(plan: Out<cufftHandle>, $($param: $ty),*) { create(plan, Some($layout?)) }
                    fn $make(plan: cufftHandle, $($param: $ty,)* bytes: Out<usize>) { make(plan, $layout?, bytes) }
                    fn $estimate($($param: $ty,)* bytes: Out<usize>) { $layout.and_then(|_| bytes.set(0)) }
                    fn $size(plan: cufftHandle, $($param: $ty,)* bytes: Out<usize>) { $layout.and_then(|_| cufftGetSize(plan, bytes)) }
                )*
            }
        }
    };
}

planners! {
    cufftPlan1d cufftMakePlan1d cufftEstimate1d cufftGetSize1d (nx: c_int, kind: cufftType, batch: c_int) = Layout::new(&[nx], kind, batch);
    cufftPlan2d cufftMakePlan2d cufftEstimate2d cufftGetSize2d (nx: c_int, ny: c_int, kind: cufftType) = Layout::new(&[nx, ny], kind, 1);
    cufftPlan3d cufftMakePlan3d cufftEstimate3d cufftGetSize3d (nx: c_int, ny: c_int, nz: c_int, kind: cufftType) =
        Layout::new(&[nx, ny, nz], kind, 1);
    cufftPlanMany cufftMakePlanMany cufftEstimateMany cufftGetSizeMany (
        rank: c_int, n: Out<c_int>, inembed: Out<c_int>, istride: c_int, idist: c_int, onembed: Out<c_int>, ostride: c_int,
        odist: c_int, kind: cufftType, batch: c_int
    ) = Layout::many(rank, n, [(inembed, istride, idist), (onembed, ostride, odist)], kind, batch);
}

functions! {
    FOURIER;
    fn cufftCreate(plan: Out<cufftHandle>) { create(plan, None) }
    fn cufftDestroy(plan: cufftHandle) { lock(&PLANS).remove(&plan).map(drop).ok_or(CUFFT_INVALID_PLAN) }
    fn cufftMakePlanMany64(
        plan: cufftHandle, rank: c_int, n: Out<i64>, inembed: Out<i64>, istride: i64, idist: i64, onembed: Out<i64>,
        ostride: i64, odist: i64, kind: cufftType, batch: i64, bytes: Out<usize>,
    ) {
        make(plan, Layout::many(rank, n, [(inembed, istride, idist), (onembed, ostride, odist)], kind, batch)?, bytes)
    }
    fn cufftGetSize(plan: cufftHandle, bytes: Out<usize>) { with_plan(plan, |_| bytes.set(0))? }
    fn cufftSetAutoAllocation(plan: cufftHandle, _allocates: c_int) { with_plan(plan, |_| ()) }
    fn cufftSetWorkArea(plan: cufftHandle, _memory: Pointer) { with_plan(plan, |_| ()) }
    fn cufftSetStream(plan: cufftHandle, stream: cudaStream_t) { with_plan(plan, |plan| plan.stream = stream) }
    fn cufftGetVersion(version: Out<c_int>) { version.set(12_000) }
    fn cufftGetProperty(part: libraryPropertyType, value: Out<c_int>) { value.set(if part == MAJOR_VERSION { 12 } else { 0 }) }

    fn cufftExecC2C(plan: cufftHandle, x: Out<cufftComplex>, y: Out<cufftComplex>, direction: c_int) {
        complex::<Complex32>(plan, CUFFT_C2C, [x.address(), y.address()], direction)
    }
    fn cufftExecZ2Z(plan: cufftHandle, x: Out<cufftDoubleComplex>, y: Out<cufftDoubleComplex>, direction: c_int) {
        complex::<Complex64>(plan, CUFFT_Z2Z, [x.address(), y.address()], direction)
    }
    fn cufftExecR2C(plan: cufftHandle, x: Out<f32>, y: Out<cufftComplex>) { from_real::<Complex32>(plan, CUFFT_R2C, [x.address(), y.address()]) }
    fn cufftExecD2Z(plan: cufftHandle, x: Out<f64>, y: Out<cufftDoubleComplex>) { from_real::<Complex64>(plan, CUFFT_D2Z, [x.address(), y.address()]) }
    fn cufftExecC2R(plan: cufftHandle, x: Out<cufftComplex>, y: Out<f32>) { to_real::<Complex32>(plan, CUFFT_C2R, [x.address(), y.address()]) }
    fn cufftExecZ2D(plan: cufftHandle, x: Out<cufftDoubleComplex>, y: Out<f64>) { to_real::<Complex64>(plan, CUFFT_Z2D, [x.address(), y.address()]) }
}
