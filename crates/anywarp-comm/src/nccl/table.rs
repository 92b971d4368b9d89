//! NCCL and RCCL as one table of functions over plain types. Each unsafe function needs its
//! communicator, stream and event to be alive, and a step's memory to be leased to that stream. No
//! two threads may use one communicator at once.

use crate::Reduction;
use crate::engine::{Kind, Step};
use anywarp::ElementType;
use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;

/// An `ncclResult_t`.
pub(super) type Status = u32;
pub(super) const SUCCESS: Status = anywarp_cuda_sys::nccl::ncclSuccess.0;
pub(super) const IN_PROGRESS: Status = anywarp_cuda_sys::nccl::ncclInProgress.0;

/// Communicators, streams and events are their pointers' addresses.
pub(crate) struct Table {
    pub(super) name: &'static str,
    pub(super) load: fn() -> Result<(u32, u32), &'static str>,
    pub(super) new_id: unsafe fn(&mut [u8; 128]) -> Status,
    /// Starts a communicator that doesn't block. It takes the id, the rank and the size.
    pub(super) join: unsafe fn(*mut usize, [u8; 128], c_int, c_int) -> Status,
    /// It takes the communicator and the stream.
    pub(super) enqueue: unsafe fn(usize, usize, &[Step]) -> Status,
    pub(super) status: unsafe fn(usize) -> Status,
    pub(super) abort: unsafe fn(usize),
    pub(super) destroy: unsafe fn(usize),
    pub(super) describe: fn(Status) -> String,
    /// Records an event on a stream, creating it if it is 0. Returns whether that worked.
    pub(super) record: unsafe fn(&mut usize, usize) -> bool,
    /// Whether the event's work is not known to have ended, by completing or by a fault.
    pub(super) is_pending: unsafe fn(usize) -> bool,
    pub(super) destroy_event: unsafe fn(usize),
}

macro_rules! table {
    ($name:literal, $sys:ident::{$library:ident, $driver:ident}, $create:ident($flags:expr), $record:ident,
     $query:ident == $not_ready:ident, $destroy:ident) => {{
        use $sys::$driver::*;
        use $sys::$library::*;

        unsafe fn call(step: &Step, comm: usize, stream: usize) -> ncclResult_t {
            let element = match step.element {
                ElementType::I8 => ncclInt8,
                ElementType::U8 => ncclUint8,
                ElementType::I32 => ncclInt32,
                ElementType::U32 => ncclUint32,
                ElementType::I64 => ncclInt64,
                ElementType::U64 => ncclUint64,
                ElementType::F16 => ncclFloat16,
                ElementType::Bf16 => ncclBfloat16,
                ElementType::F32 => ncclFloat32,
                ElementType::F64 => ncclFloat64,
                _ => return ncclInvalidArgument,
            };
            let op = |reduction| match reduction {
                Reduction::Sum => ncclSum,
                Reduction::Product => ncclProd,
                Reduction::Min => ncclMin,
                Reduction::Max => ncclMax,
            };
            let (src, dst, n, comm, stream) =
                (step.src as _, step.dst as _, step.count, comm as _, stream as _);
            // SAFETY: `enqueue`'s caller promises a live communicator and stream, to which the
            // step's memory is leased. `Group` has checked the step's count and ranks.
            unsafe {
                match step.kind {
                    Kind::AllReduce(by) => {
                        ncclAllReduce(src, dst, n, element, op(by), comm, stream)
                    }
                    Kind::Reduce(by, root) => {
                        ncclReduce(src, dst, n, element, op(by), root, comm, stream)
                    }
                    Kind::ReduceScatter(by) => {
                        ncclReduceScatter(src, dst, n, element, op(by), comm, stream)
                    }
                    Kind::Broadcast(root) => {
                        ncclBroadcast(src, dst, n, element, root, comm, stream)
                    }
                    Kind::AllGather => ncclAllGather(src, dst, n, element, comm, stream),
                    Kind::Send(to) => ncclSend(src, n, element, to, comm, stream),
                    Kind::Receive(from) => ncclRecv(dst, n, element, from, comm, stream),
                }
            }
        }

        // SAFETY: in every block below, the handles are alive, as the module's text asks of
        // callers, and `join`'s caller keeps the place that it passes. Other pointers are to locals
        // or from references, and the library's strings are never null.
        #[allow(clippy::undocumented_unsafe_blocks)]
        Table {
            name: $name,
            load: || $sys::$library::load().map(|(_, version)| version),
            new_id: |bytes| unsafe { ncclGetUniqueId(std::ptr::from_mut(bytes).cast()).0 },
            join: |comm, id, rank, size| unsafe {
                let id = ncclUniqueId { internal: id.map(|byte| c_char::from_ne_bytes([byte])) };
                let mut config = NCCL_CONFIG_INITIALIZER;
                config.blocking = 0;
                ncclCommInitRankConfig(comm.cast(), size, id, rank, &mut config).0
            },
            enqueue: |comm, stream, steps| unsafe {
                if let [step] = steps {
                    return call(step, comm, stream).0;
                }
                let started = ncclGroupStart();
                if started != ncclSuccess {
                    return started.0;
                }
                let mut statuses = steps.iter().map(|step| call(step, comm, stream));
                // The group must be ended even after a refusal, so `unwrap_or` is eager on purpose.
                let refusal =
                    statuses.find(|status| ![ncclSuccess, ncclInProgress].contains(status));
                refusal.unwrap_or(ncclGroupEnd()).0
            },
            status: |comm| unsafe {
                let mut status = ncclSuccess;
                let asked = ncclCommGetAsyncError(comm as _, &mut status);
                if asked == ncclSuccess { status.0 } else { asked.0 }
            },
            abort: |comm| _ = unsafe { ncclCommAbort(comm as _) },
            destroy: |comm| _ = unsafe { ncclCommDestroy(comm as _) },
            describe: |status| unsafe {
                let texts =
                    [ncclGetErrorString(ncclResult_t(status)), ncclGetLastError(null_mut())];
                let [kind, detail] = texts.map(|text| CStr::from_ptr(text).to_string_lossy());
                format!("{kind}\n  {detail}").trim_end().into()
            },
            record: |event, stream| unsafe {
                (*event != 0 || $create(std::ptr::from_mut(event).cast(), $flags).0 == 0)
                    && $record(*event as _, stream as _).0 == 0
            },
            is_pending: |event| unsafe { $query(event as _) == $not_ready },
            destroy_event: |event| _ = unsafe { $destroy(event as _) },
        }
    }};
}

pub(super) static NCCL: Table = table!(
    "NCCL", anywarp_cuda_sys::{nccl, driver}, cuEventCreate(CU_EVENT_DISABLE_TIMING.0), cuEventRecord,
    cuEventQuery == CUDA_ERROR_NOT_READY, cuEventDestroy_v2
);

pub(super) static RCCL: Table = table!(
    "RCCL", anywarp_rocm_sys::{rccl, hip}, hipEventCreateWithFlags(hipEventDisableTiming), hipEventRecord,
    hipEventQuery == hipErrorNotReady, hipEventDestroy
);
