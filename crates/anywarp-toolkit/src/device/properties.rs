//! What a program is told of the device.

use super::{Registration, Session, device, native};
use crate::abi::*;
use crate::status::{Result, ensure, valid};
use anywarp::Device;
use anywarp_pool::sync::lock;

/// The compute capability of a device that isn't NVIDIA's, unless the program was built for a later one.
const USUAL_CAPABILITY: u32 = 80;

/// The driver has this attribute, and the runtime doesn't.
const VIRTUAL_MEMORY: cudaDeviceAttr = CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED;

/// A device's compute capability, such as 80.
pub fn capability_of(device: &Device) -> u32 {
    let digits =
        device.arch().strip_prefix("sm_").map(|it| it.trim_end_matches(char::is_alphabetic));
    digits
        .and_then(|it| it.parse().ok())
        .unwrap_or(USUAL_CAPABILITY.max(Registration::newest_arch()))
}

/// The attributes that have one value wherever NVIDIA's driver isn't there to be asked. The rest are 0.
fn fixed(attribute: cudaDeviceAttr) -> c_int {
    match attribute {
        cudaDevAttrWarpSize
        | cudaDevAttrTexturePitchAlignment
        | cudaDevAttrMaxBlocksPerMultiprocessor => 32,
        cudaDevAttrTextureAlignment | cudaDevAttrSurfaceAlignment => 512,
        cudaDevAttrMaxSharedMemoryPerBlock => 48 << 10,
        cudaDevAttrTotalConstantMemory
        | cudaDevAttrMaxRegistersPerBlock
        | cudaDevAttrMaxRegistersPerMultiprocessor
        | cudaDevAttrMaxTexture2DHeight
        | cudaDevAttrMaxSurface2DHeight => 64 << 10,
        cudaDevAttrMaxPitch => c_int::MAX,
        // In kilohertz: `clock64` counts nanoseconds on the CPU.
        cudaDevAttrClockRate | cudaDevAttrMemoryClockRate => 1_000_000,
        cudaDevAttrGlobalMemoryBusWidth => 128,
        cudaDevAttrL2CacheSize => 4 << 20,
        cudaDevAttrMaxThreadsPerMultiProcessor
        | cudaDevAttrMaxTexture1DLayeredLayers
        | cudaDevAttrMaxTexture2DLayeredLayers => 2048,
        cudaDevAttrMaxTexture1DWidth
        | cudaDevAttrMaxTexture2DWidth
        | cudaDevAttrMaxTexture2DLinearWidth
        | cudaDevAttrMaxSurface2DWidth => 128 << 10,
        cudaDevAttrMaxTexture3DWidth..=cudaDevAttrMaxTexture3DDepth
        | cudaDevAttrMaxSurface3DWidth..=cudaDevAttrMaxSurface3DDepth => 16 << 10,
        cudaDevAttrMaxTexture1DLayeredWidth
        | cudaDevAttrMaxTexture2DLayeredWidth
        | cudaDevAttrMaxTexture2DLayeredHeight
        | cudaDevAttrMaxTextureCubemapWidth
        | cudaDevAttrMaxSurface1DWidth => 32 << 10,
        cudaDevAttrMaxTexture1DLinearWidth => 1 << 28,
        cudaDevAttrMaxTexture2DLinearHeight => 65000,
        cudaDevAttrMaxTexture2DLinearPitch => 2_097_120,
        cudaDevAttrAsyncEngineCount | cudaDevAttrSingleToDoublePrecisionPerfRatio => 2,
        cudaDevAttrGpuOverlap
        | cudaDevAttrCanMapHostMemory
        | cudaDevAttrConcurrentKernels
        | cudaDevAttrUnifiedAddressing
        | cudaDevAttrStreamPrioritiesSupported
        | cudaDevAttrGlobalL1CacheSupported
        | cudaDevAttrLocalL1CacheSupported
        | cudaDevAttrHostRegisterSupported
        | cudaDevAttrMemoryPoolsSupported => 1,
        _ => 0,
    }
}

fn attribute_of(device: &Device, attribute: cudaDeviceAttr) -> c_int {
    let is_lacking = matches!(
        attribute,
        cudaDevAttrSparseCudaArraySupported
            | cudaDevAttrTimelineSemaphoreInteropSupported
            | cudaDevAttrMemoryPoolSupportedHandleTypes
            | cudaDevAttrIpcEventSupport
    );
    if let Some(value) = native::attribute(device, attribute).filter(|_| !is_lacking) {
        return value;
    }
    let axis = |first| (attribute - first) as usize;
    let value = match attribute {
        cudaDevAttrMaxThreadsPerBlock => device.max_threads_per_block(),
        cudaDevAttrMaxBlockDimX..=cudaDevAttrMaxBlockDimZ => {
            device.max_block()[axis(cudaDevAttrMaxBlockDimX)]
        }
        cudaDevAttrMaxGridDimX..=cudaDevAttrMaxGridDimZ => {
            device.max_grid()[axis(cudaDevAttrMaxGridDimX)]
        }
        // On AMD the functions are there, but a program that asks has another way, which is the tried one.
        VIRTUAL_MEMORY => device.is_cpu().into(),
        cudaDevAttrMultiProcessorCount => device.multiprocessors(),
        cudaDevAttrComputeCapabilityMajor => capability_of(device) / 10,
        cudaDevAttrComputeCapabilityMinor => capability_of(device) % 10,
        cudaDevAttrMaxSharedMemoryPerBlockOptin | cudaDevAttrMaxSharedMemoryPerMultiprocessor => {
            device.max_shared_memory()
        }
        cudaDevAttrManagedMemory | cudaDevAttrConcurrentManagedAccess => {
            device.supports_managed_memory().into()
        }
        cudaDevAttrCooperativeLaunch => device.supports_cooperative_launch().into(),
        cudaDevAttrCanUseHostPointerForRegisteredMem => device.is_cpu().into(),
        other => return fixed(other),
    };
    value.try_into().unwrap_or(c_int::MAX)
}

/// As much of a text as fits, with a final zero.
fn c_text<const N: usize>(text: &str) -> [c_char; N] {
    std::array::from_fn(|at| {
        text.as_bytes().get(at).filter(|_| at + 1 < N).map_or(0, |&it| it as c_char)
    })
}

impl Session {
    /// The device with this number. There is one.
    pub(crate) fn device(ordinal: c_int) -> Result<&'static Device> {
        device().and_then(|device| ensure(ordinal == 0, cudaErrorInvalidDevice).map(|()| device))
    }

    pub(crate) fn attribute(ordinal: c_int, attribute: cudaDeviceAttr) -> Result<c_int> {
        let device = Self::device(ordinal)?;
        valid((1..CU_DEVICE_ATTRIBUTE_MAX).contains(&attribute))?;
        Ok(attribute_of(device, attribute))
    }

    /// It stays the same for one device of one model.
    pub(crate) fn uuid(device: &Device) -> cudaUUID_t {
        let digits = anywarp_code::Key::new(&[device.to_string().as_bytes()]).file_name();
        u128::from_str_radix(&digits[..32], 16).unwrap_or_default().to_be_bytes()
    }

    pub(crate) fn bus_id(ordinal: c_int) -> Result<String> {
        let parts = [cudaDevAttrPciDomainId, cudaDevAttrPciBusId, cudaDevAttrPciDeviceId];
        let [domain, bus, slot] = parts.map(|it| Self::attribute(ordinal, it));
        Ok(format!("{:04X}:{:02X}:{:02X}.0", domain?, bus?, slot?))
    }

    pub(crate) fn properties(ordinal: c_int) -> Result<cudaDeviceProp> {
        let device = Self::device(ordinal)?;
        // SAFETY: it is all integers.
        let mut all: cudaDeviceProp = unsafe { std::mem::zeroed() };
        macro_rules! set {
            ($($field:ident $([$at:literal])? = $attribute:ident,)*) => {
                $(all.$field $([$at])? = attribute_of(device, $attribute) as _;)*
            };
        }
        set! {
            sharedMemPerBlock = cudaDevAttrMaxSharedMemoryPerBlock,
            regsPerBlock = cudaDevAttrMaxRegistersPerBlock,
            warpSize = cudaDevAttrWarpSize,
            memPitch = cudaDevAttrMaxPitch,
            maxThreadsPerBlock = cudaDevAttrMaxThreadsPerBlock,
            totalConstMem = cudaDevAttrTotalConstantMemory,
            major = cudaDevAttrComputeCapabilityMajor,
            minor = cudaDevAttrComputeCapabilityMinor,
            textureAlignment = cudaDevAttrTextureAlignment,
            texturePitchAlignment = cudaDevAttrTexturePitchAlignment,
            multiProcessorCount = cudaDevAttrMultiProcessorCount,
            integrated = cudaDevAttrIntegrated,
            canMapHostMemory = cudaDevAttrCanMapHostMemory,
            maxTexture1D = cudaDevAttrMaxTexture1DWidth,
            maxTexture1DLinear = cudaDevAttrMaxTexture1DLinearWidth,
            maxTextureCubemap = cudaDevAttrMaxTextureCubemapWidth,
            maxSurface1D = cudaDevAttrMaxSurface1DWidth,
            surfaceAlignment = cudaDevAttrSurfaceAlignment,
            concurrentKernels = cudaDevAttrConcurrentKernels,
            ECCEnabled = cudaDevAttrEccEnabled,
            pciBusID = cudaDevAttrPciBusId,
            pciDeviceID = cudaDevAttrPciDeviceId,
            pciDomainID = cudaDevAttrPciDomainId,
            asyncEngineCount = cudaDevAttrAsyncEngineCount,
            unifiedAddressing = cudaDevAttrUnifiedAddressing,
            memoryBusWidth = cudaDevAttrGlobalMemoryBusWidth,
            l2CacheSize = cudaDevAttrL2CacheSize,
            maxThreadsPerMultiProcessor = cudaDevAttrMaxThreadsPerMultiProcessor,
            streamPrioritiesSupported = cudaDevAttrStreamPrioritiesSupported,
            globalL1CacheSupported = cudaDevAttrGlobalL1CacheSupported,
            localL1CacheSupported = cudaDevAttrLocalL1CacheSupported,
            sharedMemPerMultiprocessor = cudaDevAttrMaxSharedMemoryPerMultiprocessor,
            regsPerMultiprocessor = cudaDevAttrMaxRegistersPerMultiprocessor,
            managedMemory = cudaDevAttrManagedMemory,
            concurrentManagedAccess = cudaDevAttrConcurrentManagedAccess,
            canUseHostPointerForRegisteredMem = cudaDevAttrCanUseHostPointerForRegisteredMem,
            cooperativeLaunch = cudaDevAttrCooperativeLaunch,
            sharedMemPerBlockOptin = cudaDevAttrMaxSharedMemoryPerBlockOptin,
            maxBlocksPerMultiProcessor = cudaDevAttrMaxBlocksPerMultiprocessor,
            reservedSharedMemPerBlock = cudaDevAttrReservedSharedMemoryPerBlock,
            hostRegisterSupported = cudaDevAttrHostRegisterSupported,
            memoryPoolsSupported = cudaDevAttrMemoryPoolsSupported,
            clusterLaunch = cudaDevAttrClusterLaunch,
            clockRate = cudaDevAttrClockRate,
            memoryClockRate = cudaDevAttrMemoryClockRate,
            computeMode = cudaDevAttrComputeMode,
            deviceOverlap = cudaDevAttrGpuOverlap,
            kernelExecTimeoutEnabled = cudaDevAttrKernelExecTimeout,
            singleToDoublePrecisionPerfRatio = cudaDevAttrSingleToDoublePrecisionPerfRatio,
        }
        // The attributes of an array's axes follow each other.
        for (sizes, first) in [
            (&mut all.maxThreadsDim[..], cudaDevAttrMaxBlockDimX),
            (&mut all.maxGridSize, cudaDevAttrMaxGridDimX),
            (&mut all.maxTexture2D, cudaDevAttrMaxTexture2DWidth),
            (&mut all.maxTexture3D, cudaDevAttrMaxTexture3DWidth),
            (&mut all.maxTexture2DLinear, cudaDevAttrMaxTexture2DLinearWidth),
            (&mut all.maxTexture1DLayered, cudaDevAttrMaxTexture1DLayeredWidth),
            (&mut all.maxTexture2DLayered, cudaDevAttrMaxTexture2DLayeredWidth),
            (&mut all.maxSurface2D, cudaDevAttrMaxSurface2DWidth),
            (&mut all.maxSurface3D, cudaDevAttrMaxSurface3DWidth),
        ] {
            sizes.iter_mut().zip(first..).for_each(|(size, it)| *size = attribute_of(device, it));
        }
        Ok(cudaDeviceProp {
            name: c_text(device.name()),
            gcnArchName: c_text(device.arch()),
            uuid: Self::uuid(device),
            totalGlobalMem: device.total_memory() as usize,
            ..all
        })
    }

    pub(crate) fn limit(&self, limit: cudaLimit) -> Result<usize> {
        let initial = [1 << 10, 1 << 20, 8 << 20, 2, 2048, 64, 0].get(limit as usize);
        let set = lock(&self.settings).get(&("limit", limit)).copied();
        set.or(initial.copied()).ok_or(cudaErrorInvalidValue)
    }

    pub(crate) fn set_limit(&self, limit: cudaLimit, value: usize) -> Result {
        self.limit(limit)?;
        if matches!(limit, cudaLimitStackSize | cudaLimitPrintfFifoSize | cudaLimitMallocHeapSize) {
            self.apply_limit(limit, value)?;
        }
        lock(&self.settings).insert(("limit", limit), value);
        Ok(())
    }

    /// A hint, which changes nothing here and can be read back.
    pub(crate) fn hint(&self, name: &'static str) -> usize {
        lock(&self.settings).get(&(name, 0)).copied().unwrap_or_default()
    }

    pub(crate) fn set_hint(&self, name: &'static str, value: usize, most: usize) -> Result {
        valid(value <= most).map(|()| _ = lock(&self.settings).insert((name, 0), value))
    }
}
