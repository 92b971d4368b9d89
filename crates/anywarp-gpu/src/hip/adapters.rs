//! The calls that HIP spells otherwise than CUDA's driver: it takes addresses as pointers, and has
//! a current device where CUDA has a current context. Their callers' duties are those of the calls
//! that they wrap.

use anywarp_hal::Address;
use anywarp_rocm_sys::hip::*;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

/// Defines each function as a call of one of HIP's, and `adapted_name` for the error messages.
macro_rules! adapters {
    ($(fn $name:ident($($param:ident: $ty:ty),*) = $vendor:ident($($argument:expr),*);)*) => {
        $(
            #[inline]
            pub(super) unsafe fn $name($($param: $ty),*) -> hipError_t {
                // SAFETY: the caller's duty.
                unsafe { $vendor($($argument),*) }
            }
        )*

        pub(super) fn adapted_name(name: &str) -> &str {
            match name {
                $(stringify!($name) => stringify!($vendor),)*
                "context_current" => "hipGetDevice",
                "context_set" => "hipSetDevice",
                "module_unload" => "hipModuleUnload",
                "stream_context" => "hipStreamGetDevice",
                other => other,
            }
        }
    };
}

pub(super) fn pointer(address: Address) -> *mut c_void {
    address as *mut c_void
}

/// ROCm has only 64-bit targets, where an address has a pointer's size.
fn slot(address: &mut Address) -> *mut *mut c_void {
    std::ptr::from_mut(address).cast()
}

adapters! {
    fn alloc(at: &mut Address, bytes: usize) = hipMalloc(slot(at), bytes);
    fn alloc_managed(at: &mut Address, bytes: usize, flags: c_uint) = hipMallocManaged(slot(at), bytes, flags);
    fn alloc_ordered(at: &mut Address, bytes: usize, pool: hipMemPool_t, stream: hipStream_t) =
        hipMallocFromPoolAsync(slot(at), bytes, pool, stream);
    fn context_create(context: &mut hipCtx_t, _flags: c_uint, device: c_int) =
        hipDevicePrimaryCtxRetain(context, device);
    fn copy(dst: Address, src: Address, bytes: usize, stream: hipStream_t) =
        hipMemcpyAsync(pointer(dst), pointer(src), bytes, hipMemcpyDefault, stream);
    fn fill8(dst: Address, value: u8, count: usize, stream: hipStream_t) =
        hipMemsetD8Async(pointer(dst), value, count, stream);
    fn fill16(dst: Address, value: u16, count: usize, stream: hipStream_t) =
        hipMemsetD16Async(pointer(dst), value, count, stream);
    fn fill32(dst: Address, value: u32, count: usize, stream: hipStream_t) =
        hipMemsetD32Async(pointer(dst), value as c_int, count, stream);
    fn free(at: Address) = hipFree(pointer(at));
    fn free_ordered(at: Address, stream: hipStream_t) = hipFreeAsync(pointer(at), stream);
    fn address_range(base: &mut Address, bytes: &mut usize, at: Address) =
        hipMemGetAddressRange(slot(base), bytes, pointer(at));
    fn ipc_close(at: Address) = hipIpcCloseMemHandle(pointer(at));
    fn ipc_get(name: &mut hipIpcMemHandle_t, at: Address) = hipIpcGetMemHandle(name, pointer(at));
    fn ipc_open(at: &mut Address, name: hipIpcMemHandle_t, flags: c_uint) =
        hipIpcOpenMemHandle(slot(at), name, flags);
    fn peer_enable(_context: usize, device: c_int) = hipDeviceEnablePeerAccess(device, 0);
    fn module_global(at: &mut Address, bytes: &mut usize, module: hipModule_t, name: *const c_char) =
        hipModuleGetGlobal(slot(at), bytes, module, name);
}

/// Each device's one context, which lasts as long as the process.
fn contexts() -> &'static [usize] {
    static CONTEXTS: OnceLock<Vec<usize>> = OnceLock::new();
    CONTEXTS.get_or_init(|| {
        let mut count = 0;
        // SAFETY: the pointers are to locals, which a call that fails leaves as they are.
        unsafe {
            hipGetDeviceCount(&mut count);
            let context = |device| {
                let mut context = null_mut();
                hipDevicePrimaryCtxRetain(&mut context, device);
                context as usize
            };
            (0..count).map(context).collect()
        }
    })
}

/// The context of the device that `get` stores.
#[inline]
fn context_of(context: &mut hipCtx_t, get: impl FnOnce(&mut c_int) -> hipError_t) -> hipError_t {
    let mut device = 0;
    let status = get(&mut device);
    *context = contexts().get(device as usize).map_or(null_mut(), |&known| known as hipCtx_t);
    status
}

#[inline]
pub(super) unsafe fn context_current(context: &mut hipCtx_t) -> hipError_t {
    // SAFETY: the pointer is to a local.
    context_of(context, |device| unsafe { hipGetDevice(device) })
}

pub(super) unsafe fn stream_context(stream: hipStream_t, context: &mut hipCtx_t) -> hipError_t {
    // SAFETY: the caller's duty.
    context_of(context, |device| unsafe { hipStreamGetDevice(stream, device) })
}

pub(super) unsafe fn context_set(context: hipCtx_t) -> hipError_t {
    match contexts().iter().position(|&known| known == context as usize) {
        // SAFETY: it has no precondition.
        Some(device) => unsafe { hipSetDevice(device as c_int) },
        None => hipErrorInvalidContext,
    }
}

/// `context_create` pushes nothing.
pub(super) unsafe fn context_pop(_: &mut hipCtx_t) {}

/// `context_create` creates nothing.
pub(super) unsafe fn context_destroy(_: hipCtx_t) {}

/// A kernel can have all of the shared memory without asking, and `hipFuncSetAttribute` doesn't
/// take a module's function.
pub(super) unsafe fn function_set(
    _: hipFunction_t,
    _: hipFunction_attribute,
    _: c_int,
) -> hipError_t {
    hipSuccess
}
