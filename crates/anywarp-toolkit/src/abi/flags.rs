//! The constants that CUDA's headers have as macros.

macro_rules! flags {
    ($table:ident; $($name:ident = $value:literal),*) => {
        $(pub(crate) const $name: u32 = $value;)*
        pub(crate) const $table: &[(&str, u32)] = &[$((stringify!($name), $value)),*];
    };
}

flags! {
    RUNTIME_FLAGS;
    cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
    cudaHostAllocWriteCombined = 4, cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1,
    cudaHostRegisterMapped = 2, cudaHostRegisterIoMemory = 4, cudaHostRegisterReadOnly = 8,
    cudaPeerAccessDefault = 0, cudaStreamDefault = 0, cudaStreamNonBlocking = 1,
    cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
    cudaEventInterprocess = 4, cudaEventRecordDefault = 0, cudaEventRecordExternal = 1,
    cudaEventWaitDefault = 0, cudaEventWaitExternal = 1, cudaDeviceScheduleAuto = 0,
    cudaDeviceScheduleSpin = 1, cudaDeviceScheduleYield = 2, cudaDeviceScheduleBlockingSync = 4,
    cudaDeviceBlockingSync = 4, cudaDeviceScheduleMask = 7, cudaDeviceMapHost = 8,
    cudaDeviceLmemResizeToMax = 16, cudaDeviceSyncMemops = 128, cudaDeviceMask = 255,
    cudaArrayDefault = 0, cudaArrayLayered = 1, cudaArraySurfaceLoadStore = 2, cudaArrayCubemap = 4,
    cudaArrayTextureGather = 8, cudaIpcMemLazyEnablePeerAccess = 1, cudaMemAttachGlobal = 1,
    cudaMemAttachHost = 2, cudaMemAttachSingle = 4, cudaOccupancyDefault = 0,
    cudaOccupancyDisableCachingOverride = 1
}

flags! {
    DRIVER_FLAGS;
    CU_MEMHOSTALLOC_PORTABLE = 1, CU_MEMHOSTALLOC_DEVICEMAP = 2, CU_MEMHOSTALLOC_WRITECOMBINED = 4,
    CU_MEMHOSTREGISTER_PORTABLE = 1, CU_MEMHOSTREGISTER_DEVICEMAP = 2,
    CU_MEMHOSTREGISTER_READ_ONLY = 8
}
