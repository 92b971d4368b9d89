//! Which major version of CUDA suits this machine's driver and GPUs.

use crate::find::DRIVER;

/// The major version of CUDA that the driver is for, if there is a driver. It refuses the code of
/// a later one: CUDA 13 needs driver 580.
pub(crate) fn driver_major() -> Option<u32> {
    DRIVER.load().ok().map(|driver| driver.version.0)
}

/// Whether the driver, if there is one, takes the code of this major version of CUDA.
pub(crate) fn driver_runs(cuda: u32) -> bool {
    driver_major().is_none_or(|driver| cuda <= driver)
}

/// Whether this major version of CUDA has code for an architecture such as 70. CUDA 13 dropped all
/// before Turing.
pub(crate) fn has_code_for(cuda: u32, architecture: u32) -> bool {
    cuda < 13 || architecture >= 75
}

/// The major version of CUDA to install for these architectures.
pub(crate) fn best_major(architectures: &[u32]) -> u32 {
    let has_all = architectures.iter().all(|&architecture| has_code_for(13, architecture));
    if driver_runs(13) && has_all { 13 } else { 12 }
}

/// Each GPU's architecture, such as 90; none if the driver can't tell. It starts the driver.
#[cfg(any(feature = "blas", feature = "sparse", feature = "collectives"))]
pub(crate) fn architectures() -> Vec<u32> {
    use crate::driver::*;
    let of = |ordinal| {
        let (mut device, mut major, mut minor) = (0, 0, 0);
        // SAFETY: the pointers are to locals, and the driver refuses a device that it doesn't have.
        let statuses = unsafe {
            [
                cuDeviceGet(&mut device, ordinal),
                cuDeviceGetAttribute(
                    &mut major,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                    device,
                ),
                cuDeviceGetAttribute(
                    &mut minor,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                    device,
                ),
            ]
        };
        (statuses == [CUDA_SUCCESS; 3]).then_some((10 * major + minor) as u32)
    };
    let mut count = 0;
    // SAFETY: the pointer is to a local, and starting the driver again does nothing.
    let works =
        unsafe { cuInit(0) == CUDA_SUCCESS && cuDeviceGetCount(&mut count) == CUDA_SUCCESS };
    (0..if works { count } else { 0 }).filter_map(of).collect()
}
