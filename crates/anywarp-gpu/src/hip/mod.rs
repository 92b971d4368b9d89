//! AMD GPUs, through the HIP runtime.
//!
//! # Where ROCm differs from CUDA
//!
//! These come from reading the sources of ROCm's runtime, `clr`, for 6.3 and 6.4, and of rocBLAS, rocSPARSE
//! and hipSPARSE for 6.4, and of hipSOLVER, rocSOLVER, hipFFT, rocFFT and hipBLASLt as of October 2024. What is said of 7 comes from later copies of their development branches, and from
//! their bug reports.
//!
//! | Subject | ROCm | So anywarp |
//! |---|---|---|
//! | Contexts | A thread has a current device, 0 at first. Every `hipCtx_t` of a device is the same | Sets the device for each call and puts the old one back. `Context::separate` has its own streams and pools, in the one native context |
//! | The null stream | Waits for blocking streams only | Uses non-blocking streams alone, and refuses to borrow `hipStreamPerThread` |
//! | Priorities | 1 is low, 0 usual and -1 high | Counts up from 0 |
//! | Events | One never recorded is complete. A query reads the stream that the event was recorded on, and a wait holds the event's lock | Keeps a stream alive for as long as its events. Waits by polling |
//! | Pools | Reuse any free block that is large enough, whole, so 512 bytes can pin gigabytes | Uses its own cache alone, over `hipMalloc`. `MemoryPool::as_raw` is `None`, and giving memory back waits for the device |
//! | Modules | Load whole, and keep pointing into the image | Keeps the image until it unloads the module |
//! | Shared memory | All of it is there without asking | Asks for nothing |
//! | Grids | Blocks times threads must be below 2³² in each dimension; in 6.3, y and z wrap silently | Refuses such a grid |
//! | Graphs | Some waits between branches are lost: a child graph's, and those of a node's fifth and later successors. A long path overflows the stack, each update keeps device memory, and two threads that build graphs can give two nodes one number. 6.3 miscounts an empty child's streams, and runs a cooperative launch at once instead of capturing it | Runs a graph's steps one after another, as chains of at most 2,048. Builds one graph at a time, and again after 16,384 updates. Leaves out empty children, and refuses to record a cooperative launch. Branches within one library's captured call stay as they are |
//! | Captures | The process has one list, so `hipDeviceSynchronize` or `hipMemset` on any device spoils them all | Keeps its captures apart from its own such calls on every device. `Context::with_no_capture` does that for another library's |
//! | Hardware queues | Streams of one priority share four, or what `GPU_MAX_HW_QUEUES` says | Only ever has a stream wait for earlier work, so that costs only overlap. A callback or a kernel of yours that waits for later work can hang |
//! | The last error | 7 keeps it until it is read | Clears it after a call of its own has failed |
//! | hipBLAS, hipSPARSE | Creating a handle during any capture ends the process. Destroying a sparse matrix's descriptor waits for the device. `hipsparseSpMV`'s analysis can't be captured, and its kernel can keep a NaN when β is zero | Does the first two outside captures, and never in a matrix's destructor. Uses its own kernels for `spmv` in CSR and COO |
//! | rocBLAS's workspace | rocBLAS frees its own when a call needs more, even under a recorded graph | Gives it one, asks what each call needs, and grows it. A call through `with_blas_handle` gets the workspace as it is |
//! | hipSOLVER | `bdsqr` waits for its stream, as rocSOLVER's own `trsm` does on gfx940 and gfx941. A call with no workspace uses the last one's, or allocates. `ormqr` writes its reflections for a while | Refuses to record a factorisation, gives every call a workspace, and leases those reflections for writing |
//! | hipFFT, hipBLASLt | Making a plan or a handle allocates and waits; a call on one only enqueues, but may load a module. A real transform may overwrite its input. The handle has memory that its calls share | Makes them outside captures, copies that input, and has the products take turns |
//! | Clusters | None | Returns `Unsupported` |
//! | Faults | In ROCm 6, a trap, a failed `assert` or a bad address aborts the process. In 7, every later call returns the fault instead. Other errors are not sticky | Reports it under 7 as it does on NVIDIA. `--check` finds such bugs on the CPU |

mod absence;
mod contexts;
mod driver;
mod params;
mod status;

pub use absence::why_none;
use anywarp_hal::{Device, Result};
pub use anywarp_rocm_sys::hip::load;
use std::sync::Arc;

/// AMD's devices: none if there is no ROCm or no GPU, and an error if something that the user can
/// mend is in the way.
pub fn devices() -> Result<Vec<Arc<dyn Device>>> {
    if let Some(error) = absence::too_old() {
        // Other packages bring an old ROCm to machines that have no use for it.
        return if absence::has_driver() { Err(error) } else { Ok(Vec::new()) };
    }
    let devices = crate::generic::devices::<driver::Hip>()?;
    if devices.is_empty() && load().is_ok() {
        absence::check_permission()?;
    }
    Ok(devices)
}
