//! The two functions whose struct and symbol changed in ROCm 6.0. Both take the newer struct on
//! every version, and an older runtime only ever sees its own.

use super::types::*;
use std::ffi::c_int;

/// What ROCm 5 exports under the plain names.
#[allow(dead_code)]
mod old {
    use super::*;

    anywarp_loader::declare! {
        HIP;
        since (4, 2) fn hipGetDeviceProperties(prop: *mut hipDeviceProp_tR0000, device: c_int) -> hipError_t;
        since (4, 2) fn hipChooseDevice(device: *mut c_int, prop: *const hipDeviceProp_tR0000) -> hipError_t;
    }
}

/// Copies the fields that both structs have.
macro_rules! copy_shared_fields {
    ($from:expr => $to:expr) => {
        copy_shared_fields! { $from => $to;
            name totalGlobalMem sharedMemPerBlock regsPerBlock warpSize maxThreadsPerBlock
            maxThreadsDim maxGridSize clockRate memoryClockRate memoryBusWidth totalConstMem
            major minor multiProcessorCount l2CacheSize maxThreadsPerMultiProcessor computeMode
            clockInstructionRate arch concurrentKernels pciDomainID pciBusID pciDeviceID
            maxSharedMemoryPerMultiProcessor isMultiGpuBoard canMapHostMemory gcnArchName
            integrated cooperativeLaunch cooperativeMultiDeviceLaunch maxTexture1DLinear
            maxTexture1D maxTexture2D maxTexture3D hdpMemFlushCntl hdpRegFlushCntl memPitch
            textureAlignment texturePitchAlignment kernelExecTimeoutEnabled ECCEnabled tccDriver
            cooperativeMultiDeviceUnmatchedFunc cooperativeMultiDeviceUnmatchedGridDim
            cooperativeMultiDeviceUnmatchedBlockDim cooperativeMultiDeviceUnmatchedSharedMem
            isLargeBar asicRevision managedMemory directManagedMemAccessFromHost
            concurrentManagedAccess pageableMemoryAccess pageableMemoryAccessUsesHostPageTables
        }
    };
    ($from:expr => $to:expr; $($field:ident)*) => {
        $($to.$field = $from.$field;)*
    };
}

#[cfg(not(links_rocm_5))]
fn has_new_struct() -> bool {
    !cfg!(feature = "dynamic-loading") || super::is_available("hipGetDevicePropertiesR0600")
}

/// The C function of this name. On ROCm 5, the fields that it doesn't have are zero.
///
/// # Safety
/// `prop` is null, or valid for writing.
pub unsafe extern "C" fn hipGetDeviceProperties(
    prop: *mut hipDeviceProp_t,
    device: c_int,
) -> hipError_t {
    #[cfg(not(links_rocm_5))]
    if has_new_struct() {
        // SAFETY: the caller promises that `prop` is null, which HIP refuses, or valid for writing,
        // and this runtime takes the newer struct.
        return unsafe { super::hipGetDevicePropertiesR0600(prop, device) };
    }
    if prop.is_null() {
        return hipErrorInvalidValue;
    }
    // SAFETY: zeroes are valid for both structs, and `prop` isn't null, so the caller promises that
    // it is valid for writing.
    unsafe {
        let (mut older, mut newer): (hipDeviceProp_tR0000, hipDeviceProp_t) = std::mem::zeroed();
        let status = old::hipGetDeviceProperties(&mut older, device);
        if status == hipSuccess {
            copy_shared_fields!(older => newer);
            prop.write(newer);
        }
        status
    }
}

/// The C function of this name. On ROCm 5, the fields that it doesn't have are ignored.
///
/// # Safety
/// Each pointer is null, or valid: `device` for writing and `prop` for reading.
pub unsafe extern "C" fn hipChooseDevice(
    device: *mut c_int,
    prop: *const hipDeviceProp_t,
) -> hipError_t {
    #[cfg(not(links_rocm_5))]
    if has_new_struct() {
        // SAFETY: the caller promises that each pointer is null, which HIP refuses, or valid, and
        // this runtime takes the newer struct.
        return unsafe { super::hipChooseDeviceR0600(device, prop) };
    }
    // SAFETY: zeroes are valid for the struct, and the caller promises that each pointer is null or
    // valid.
    unsafe {
        let Some(newer) = prop.as_ref() else { return hipErrorInvalidValue };
        let mut older: hipDeviceProp_tR0000 = std::mem::zeroed();
        copy_shared_fields!(newer => older);
        old::hipChooseDevice(device, &older)
    }
}
