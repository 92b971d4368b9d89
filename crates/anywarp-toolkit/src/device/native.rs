//! The few things that a program can ask of a GPU's driver, and that the runtime has no use for.

use super::Session;
use crate::abi::*;
use crate::status::{Result, Status, ensure, say_once};
use anywarp::{Device, Function};
use anywarp_cuda_sys::driver as cuda;
use anywarp_rocm_sys::hip;

pub(super) fn is_nvidia(device: &Device) -> bool {
    device.id().starts_with("cuda")
}

/// Both drivers' statuses have the runtime's numbers.
fn check(code: impl TryInto<c_int>) -> Result {
    let code = code.try_into().unwrap_or(cudaErrorUnknown.code());
    ensure(code == 0, Status::Cuda(code))
}

/// What NVIDIA's driver says, if the device is NVIDIA's.
pub(super) fn attribute(device: &Device, attribute: cudaDeviceAttr) -> Option<c_int> {
    let ordinal = device.id().strip_prefix("cuda:")?.parse().ok()?;
    let (mut value, attribute) = (0, cuda::CUdevice_attribute(attribute as _));
    // SAFETY: the pointer is to a local, and the driver refuses an attribute that it doesn't know.
    check(unsafe { cuda::cuDeviceGetAttribute(&mut value, attribute, ordinal) }.0).ok()?;
    Some(value)
}

/// The offsets of a kernel's `count` parameters, which NVIDIA's driver tells from CUDA 12.4 on.
pub(super) fn offsets(function: &Function, count: usize) -> Option<Vec<usize>> {
    let offset = |index| {
        let (mut offset, mut size, raw) = (0, 0, function.as_raw().cast());
        // SAFETY: the function is NVIDIA's and is loaded, and the other pointers are to locals.
        let ask = || unsafe { cuda::cuFuncGetParamInfo(raw, index, &mut offset, &mut size) };
        check(function.context().with_no_capture(ask).ok()?.0).ok().map(|()| offset)
    };
    is_nvidia(function.context().device()).then(|| (0..count).map(offset).collect())?
}

impl Session {
    /// Makes a call of NVIDIA's driver or of AMD's. The CPU needs none.
    fn natively(
        &self,
        nvidia: impl FnOnce() -> cuda::CUresult,
        amd: impl FnOnce() -> hip::hipError_t,
    ) -> Result {
        match self.context.device() {
            device if device.is_cpu() => Ok(()),
            device if is_nvidia(device) => check(self.context.with_no_capture(nvidia)?.0),
            _ => check(self.context.with_no_capture(amd)?.0),
        }
    }

    /// Lets kernels use the host's memory, at the host's addresses.
    pub(super) fn map_host(&self, address: usize, bytes: usize, flags: u32) -> Result {
        let (host, flags) = (address as *mut c_void, flags | cudaHostRegisterMapped);
        let (mut on_nvidia, mut on_amd) = (address as u64, host);
        // SAFETY: the drivers check the range themselves, and the other pointers are to locals.
        unsafe {
            self.natively(
                || cuda::cuMemHostRegister_v2(host, bytes, flags),
                || hip::hipHostRegister(host, bytes, flags),
            )?;
            self.natively(
                || cuda::cuMemHostGetDevicePointer_v2(&mut on_nvidia, host, 0),
                || hip::hipHostGetDevicePointer(&mut on_amd, host, 0),
            )?;
        }
        self.memory.note_mapping(
            address,
            if on_amd == host { on_nvidia as usize } else { on_amd as usize },
        );
        Ok(())
    }

    pub(super) fn unmap_host(&self, address: usize) -> Result {
        let host = address as *mut c_void;
        // SAFETY: the drivers refuse an address that they haven't registered.
        unsafe {
            self.natively(|| cuda::cuMemHostUnregister(host), || hip::hipHostUnregister(host))
        }
    }

    /// The CPU's stacks, heap and output grow as they are needed.
    pub(super) fn apply_limit(&self, limit: cudaLimit, value: usize) -> Result {
        // SAFETY: these take no pointers. The two vendors' limits have the same numbers.
        unsafe {
            self.natively(
                || cuda::cuCtxSetLimit(cuda::CUlimit(limit as _), value),
                || hip::hipDeviceSetLimit(hip::hipLimit_t(limit as _), value),
            )
        }
        .inspect_err(|_| _ = say_once("warning", format_args!("the driver refuses limit {limit}")))
    }
}
