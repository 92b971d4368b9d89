//! NCCL's API, declared once, since RCCL has it too under the same names. This crate is internal
//! and has no stable interface.

use anywarp_loader::{Candidate, Version};

/// The version of an NCCL or an RCCL.
pub fn version(file: &Candidate) -> Result<Version, String> {
    use std::ffi::{c_int, c_void};
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> u32;
    let address = file.symbol("ncclGetVersion").ok_or("it doesn't tell its version")?;
    let mut code = 0;
    // SAFETY: the function has had this type in every version, and needs no device.
    let status = unsafe { std::mem::transmute::<*mut c_void, GetVersion>(address)(&mut code) };
    // Up to 2.8, the minor version had one digit.
    let major = if code < 10_000 { 1000 } else { 10_000 };
    match status {
        0 => Ok(Version(code as u32 / major, code as u32 % major / 100)),
        _ => Err(format!("asking for its version gave status {status}")),
    }
}

/// Declares that API's types and functions, for a library and its vendor's type of stream.
#[macro_export]
macro_rules! declare_nccl {
    ($library:ident, $stream:ident) => {
        use std::ffi::{c_char, c_int, c_uint, c_void};

        /// What an [`ncclComm_t`] points to.
        #[repr(C)]
        #[derive(Debug)]
        pub struct ncclComm([u8; 0]);

        /// One rank's communicator.
        pub type ncclComm_t = *mut ncclComm;

        /// What the ranks of one communicator find each other by.
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub struct ncclUniqueId {
            pub internal: [c_char; 128],
        }

        /// A communicator's options, as in version 2.27. It starts with its size and its version,
        /// so older and newer libraries read it too. Start from [`NCCL_CONFIG_INITIALIZER`].
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub struct ncclConfig_t {
            pub size: usize,
            pub magic: c_uint,
            pub version: c_uint,
            pub blocking: c_int,
            pub cgaClusterSize: c_int,
            pub minCTAs: c_int,
            pub maxCTAs: c_int,
            pub netName: *const c_char,
            pub splitShare: c_int,
            pub trafficClass: c_int,
            pub commName: *const c_char,
            pub collnetEnable: c_int,
            pub CTAPolicy: c_int,
            pub shrinkShare: c_int,
            pub nvlsCTAs: c_int,
        }

        /// Options that are all left to the library.
        pub const NCCL_CONFIG_INITIALIZER: ncclConfig_t = ncclConfig_t {
            size: size_of::<ncclConfig_t>(),
            magic: 0xcafe_beef,
            version: 22700,
            blocking: c_int::MIN,
            cgaClusterSize: c_int::MIN,
            minCTAs: c_int::MIN,
            maxCTAs: c_int::MIN,
            netName: std::ptr::null(),
            splitShare: c_int::MIN,
            trafficClass: c_int::MIN,
            commName: std::ptr::null(),
            collnetEnable: c_int::MIN,
            CTAPolicy: c_int::MIN,
            shrinkShare: c_int::MIN,
            nvlsCTAs: c_int::MIN,
        };

        anywarp_loader::open_enum! {
            ncclResult_t(c_uint) {
                ncclSuccess = 0,
                ncclUnhandledCudaError = 1,
                ncclSystemError = 2,
                ncclInternalError = 3,
                ncclInvalidArgument = 4,
                ncclInvalidUsage = 5,
                ncclRemoteError = 6,
                ncclInProgress = 7,
            }
            ncclRedOp_t(c_uint) {
                ncclSum = 0,
                ncclProd = 1,
                ncclMax = 2,
                ncclMin = 3,
                ncclAvg = 4,
            }
            ncclDataType_t(c_uint) {
                ncclInt8 = 0,
                ncclUint8 = 1,
                ncclInt32 = 2,
                ncclUint32 = 3,
                ncclInt64 = 4,
                ncclUint64 = 5,
                ncclFloat16 = 6,
                ncclFloat32 = 7,
                ncclFloat64 = 8,
                ncclBfloat16 = 9,
            }
        }

        #[doc(hidden)]
        impl anywarp_loader::Status for ncclResult_t {
            const NO_LIBRARY: Self = ncclSystemError;
            const NO_FUNCTION: Self = ncclSystemError;
        }

        anywarp_loader::declare! {
            $library;
            since (2, 3) fn ncclGetVersion(version: *mut c_int) -> ncclResult_t;
            since (2, 0) fn ncclGetErrorString(result: ncclResult_t) -> *const c_char;
            since (2, 13) fn ncclGetLastError(comm: ncclComm_t) -> *const c_char;
            since (2, 0) fn ncclGetUniqueId(id: *mut ncclUniqueId) -> ncclResult_t;
            since (2, 0) fn ncclCommInitRank(
                comm: *mut ncclComm_t, ranks: c_int, id: ncclUniqueId, rank: c_int,
            ) -> ncclResult_t;
            since (2, 14) fn ncclCommInitRankConfig(
                comm: *mut ncclComm_t, ranks: c_int, id: ncclUniqueId, rank: c_int,
                config: *mut ncclConfig_t,
            ) -> ncclResult_t;
            since (2, 0) fn ncclCommDestroy(comm: ncclComm_t) -> ncclResult_t;
            since (2, 4) fn ncclCommAbort(comm: ncclComm_t) -> ncclResult_t;
            since (2, 4) fn ncclCommGetAsyncError(
                comm: ncclComm_t, error: *mut ncclResult_t,
            ) -> ncclResult_t;
            since (2, 0) fn ncclGroupStart() -> ncclResult_t;
            since (2, 0) fn ncclGroupEnd() -> ncclResult_t;
            since (2, 0) fn ncclAllReduce(
                src: *const c_void, dst: *mut c_void, count: usize, element: ncclDataType_t,
                op: ncclRedOp_t, comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 0) fn ncclReduce(
                src: *const c_void, dst: *mut c_void, count: usize, element: ncclDataType_t,
                op: ncclRedOp_t, root: c_int, comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 0) fn ncclReduceScatter(
                src: *const c_void, dst: *mut c_void, count: usize, element: ncclDataType_t,
                op: ncclRedOp_t, comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 2) fn ncclBroadcast(
                src: *const c_void, dst: *mut c_void, count: usize, element: ncclDataType_t,
                root: c_int, comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 0) fn ncclAllGather(
                src: *const c_void, dst: *mut c_void, count: usize, element: ncclDataType_t,
                comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 7) fn ncclSend(
                src: *const c_void, count: usize, element: ncclDataType_t, peer: c_int,
                comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
            since (2, 7) fn ncclRecv(
                dst: *mut c_void, count: usize, element: ncclDataType_t, peer: c_int,
                comm: ncclComm_t, stream: $stream,
            ) -> ncclResult_t;
        }
    };
}
