//! MPI's types and operations for ours. It has no 16-bit floats, so those get operations of our
//! own.

use anywarp::ElementType;
use anywarp_comm::Reduction;
use half::{bf16, f16};
use mpi_sys::*;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

/// A 16-bit float. Its arithmetic rounds after each step, as a GPU's does.
trait Narrow: Copy + PartialOrd + std::ops::Add<Output = Self> + std::ops::Mul<Output = Self> {}
impl Narrow for f16 {}
impl Narrow for bf16 {}

type Combine = unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_int, *mut MPI_Datatype);

/// `WHICH` is what [`number`] gives.
///
/// # Safety
/// `theirs` and `ours` each point to `*len` elements of `T`, as MPI passes them to an operation.
unsafe extern "C" fn combine<T: Narrow, const WHICH: usize>(
    theirs: *mut c_void,
    ours: *mut c_void,
    len: *mut c_int,
    _: *mut MPI_Datatype,
) {
    // SAFETY: MPI passes two arrays of that many 16-bit elements.
    unsafe {
        for at in 0..*len as usize {
            let (a, to) = (theirs.cast::<T>().add(at).read_unaligned(), ours.cast::<T>().add(at));
            let b = to.read_unaligned();
            to.write_unaligned(match WHICH {
                0 => a + b,
                1 => a * b,
                2 if a < b => a,
                3 if a > b => a,
                _ => b,
            });
        }
    }
}

fn number(reduction: Reduction) -> usize {
    match reduction {
        Reduction::Sum => 0,
        Reduction::Product => 1,
        Reduction::Min => 2,
        Reduction::Max => 3,
        _ => unreachable!("anywarp-comm's version is pinned"),
    }
}

struct Op(MPI_Op);

// SAFETY: MPI's handles may be used from any thread.
unsafe impl Send for Op {}
// SAFETY: the handle never changes, and MPI was started with `MPI_THREAD_MULTIPLE`.
unsafe impl Sync for Op {}

fn functions<T: Narrow>() -> [Combine; 4] {
    [combine::<T, 0>, combine::<T, 1>, combine::<T, 2>, combine::<T, 3>]
}

/// # Safety
/// MPI is running.
pub(crate) unsafe fn operation(reduction: Reduction, element: ElementType) -> MPI_Op {
    static OURS: OnceLock<[[Op; 4]; 2]> = OnceLock::new();
    // SAFETY: the caller promises that MPI is running. If creating an operation fails, MPI ends the
    // job or refuses its use.
    unsafe {
        let create = |function| {
            let mut op = std::mem::zeroed();
            MPI_Op_create(Some(function), 1, &mut op);
            Op(op)
        };
        let ours = || {
            OURS.get_or_init(|| {
                [functions::<f16>(), functions::<bf16>()].map(|all| all.map(create))
            })
        };
        match element {
            ElementType::F16 => ours()[0][number(reduction)].0,
            ElementType::Bf16 => ours()[1][number(reduction)].0,
            _ => [RSMPI_SUM, RSMPI_PROD, RSMPI_MIN, RSMPI_MAX][number(reduction)],
        }
    }
}

pub(crate) fn datatype(element: ElementType) -> MPI_Datatype {
    // SAFETY: they are constants.
    unsafe {
        match element {
            ElementType::I8 => RSMPI_INT8_T,
            ElementType::U8 => RSMPI_UINT8_T,
            ElementType::I32 => RSMPI_INT32_T,
            ElementType::U32 => RSMPI_UINT32_T,
            ElementType::I64 => RSMPI_INT64_T,
            ElementType::U64 => RSMPI_UINT64_T,
            ElementType::F16 | ElementType::Bf16 => RSMPI_UINT16_T,
            ElementType::F32 => RSMPI_FLOAT,
            ElementType::F64 => RSMPI_DOUBLE,
            _ => RSMPI_DATATYPE_NULL,
        }
    }
}
