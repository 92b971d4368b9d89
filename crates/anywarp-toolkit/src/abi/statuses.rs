//! The statuses that the libraries return. The driver's are the runtime's, under other names.

use super::enums;
use crate::status::Status;

enums! {
    RUNTIME_STATUSES: Status = Status::cuda;
    cudaError {
        cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2,
        cudaErrorInitializationError = 3, cudaErrorCudartUnloading = 4,
        cudaErrorProfilerDisabled = 5, cudaErrorProfilerNotInitialized = 6,
        cudaErrorProfilerAlreadyStarted = 7, cudaErrorProfilerAlreadyStopped = 8,
        cudaErrorInvalidConfiguration = 9, cudaErrorInvalidPitchValue = 12,
        cudaErrorInvalidSymbol = 13, cudaErrorInvalidHostPointer = 16,
        cudaErrorInvalidDevicePointer = 17, cudaErrorInvalidTexture = 18,
        cudaErrorInvalidTextureBinding = 19, cudaErrorInvalidChannelDescriptor = 20,
        cudaErrorInvalidMemcpyDirection = 21, cudaErrorAddressOfConstant = 22,
        cudaErrorTextureFetchFailed = 23, cudaErrorTextureNotBound = 24,
        cudaErrorSynchronizationError = 25, cudaErrorInvalidFilterSetting = 26,
        cudaErrorInvalidNormSetting = 27, cudaErrorMixedDeviceExecution = 28,
        cudaErrorNotYetImplemented = 31, cudaErrorMemoryValueTooLarge = 32,
        cudaErrorStubLibrary = 34, cudaErrorInsufficientDriver = 35,
        cudaErrorCallRequiresNewerDriver = 36, cudaErrorInvalidSurface = 37,
        cudaErrorDuplicateVariableName = 43, cudaErrorDuplicateTextureName = 44,
        cudaErrorDuplicateSurfaceName = 45, cudaErrorDevicesUnavailable = 46,
        cudaErrorIncompatibleDriverContext = 49, cudaErrorMissingConfiguration = 52,
        cudaErrorPriorLaunchFailure = 53, cudaErrorLaunchMaxDepthExceeded = 65,
        cudaErrorLaunchFileScopedTex = 66, cudaErrorLaunchFileScopedSurf = 67,
        cudaErrorSyncDepthExceeded = 68, cudaErrorLaunchPendingCountExceeded = 69,
        cudaErrorInvalidDeviceFunction = 98, cudaErrorNoDevice = 100, cudaErrorInvalidDevice = 101,
        cudaErrorDeviceNotLicensed = 102, cudaErrorSoftwareValidityNotEstablished = 103,
        cudaErrorStartupFailure = 127, cudaErrorInvalidKernelImage = 200,
        cudaErrorDeviceUninitialized = 201, cudaErrorMapBufferObjectFailed = 205,
        cudaErrorUnmapBufferObjectFailed = 206, cudaErrorArrayIsMapped = 207,
        cudaErrorAlreadyMapped = 208, cudaErrorNoKernelImageForDevice = 209,
        cudaErrorAlreadyAcquired = 210, cudaErrorNotMapped = 211, cudaErrorNotMappedAsArray = 212,
        cudaErrorNotMappedAsPointer = 213, cudaErrorECCUncorrectable = 214,
        cudaErrorUnsupportedLimit = 215, cudaErrorDeviceAlreadyInUse = 216,
        cudaErrorPeerAccessUnsupported = 217, cudaErrorInvalidPtx = 218,
        cudaErrorInvalidGraphicsContext = 219, cudaErrorNvlinkUncorrectable = 220,
        cudaErrorJitCompilerNotFound = 221, cudaErrorUnsupportedPtxVersion = 222,
        cudaErrorJitCompilationDisabled = 223, cudaErrorUnsupportedExecAffinity = 224,
        cudaErrorUnsupportedDevSideSync = 225, cudaErrorContained = 226,
        cudaErrorInvalidSource = 300, cudaErrorFileNotFound = 301,
        cudaErrorSharedObjectSymbolNotFound = 302, cudaErrorSharedObjectInitFailed = 303,
        cudaErrorOperatingSystem = 304, cudaErrorInvalidResourceHandle = 400,
        cudaErrorIllegalState = 401, cudaErrorLossyQuery = 402, cudaErrorSymbolNotFound = 500,
        cudaErrorNotReady = 600, cudaErrorIllegalAddress = 700, cudaErrorLaunchOutOfResources = 701,
        cudaErrorLaunchTimeout = 702, cudaErrorLaunchIncompatibleTexturing = 703,
        cudaErrorPeerAccessAlreadyEnabled = 704, cudaErrorPeerAccessNotEnabled = 705,
        cudaErrorSetOnActiveProcess = 708, cudaErrorContextIsDestroyed = 709, cudaErrorAssert = 710,
        cudaErrorTooManyPeers = 711, cudaErrorHostMemoryAlreadyRegistered = 712,
        cudaErrorHostMemoryNotRegistered = 713, cudaErrorHardwareStackError = 714,
        cudaErrorIllegalInstruction = 715, cudaErrorMisalignedAddress = 716,
        cudaErrorInvalidAddressSpace = 717, cudaErrorInvalidPc = 718, cudaErrorLaunchFailure = 719,
        cudaErrorCooperativeLaunchTooLarge = 720, cudaErrorTensorMemoryLeak = 721,
        cudaErrorNotPermitted = 800, cudaErrorNotSupported = 801, cudaErrorSystemNotReady = 802,
        cudaErrorSystemDriverMismatch = 803, cudaErrorCompatNotSupportedOnDevice = 804,
        cudaErrorMpsConnectionFailed = 805, cudaErrorMpsRpcFailure = 806,
        cudaErrorMpsServerNotReady = 807, cudaErrorMpsMaxClientsReached = 808,
        cudaErrorMpsMaxConnectionsReached = 809, cudaErrorMpsClientTerminated = 810,
        cudaErrorCdpNotSupported = 811, cudaErrorCdpVersionMismatch = 812,
        cudaErrorStreamCaptureUnsupported = 900, cudaErrorStreamCaptureInvalidated = 901,
        cudaErrorStreamCaptureMerge = 902, cudaErrorStreamCaptureUnmatched = 903,
        cudaErrorStreamCaptureUnjoined = 904, cudaErrorStreamCaptureIsolation = 905,
        cudaErrorStreamCaptureImplicit = 906, cudaErrorCapturedEvent = 907,
        cudaErrorStreamCaptureWrongThread = 908, cudaErrorTimeout = 909,
        cudaErrorGraphExecUpdateFailure = 910, cudaErrorExternalDevice = 911,
        cudaErrorInvalidClusterSize = 912, cudaErrorFunctionNotLoaded = 913,
        cudaErrorInvalidResourceType = 914, cudaErrorInvalidResourceConfiguration = 915,
        cudaErrorUnknown = 999, cudaErrorApiFailureBase = 10000
    }
}

enums! {
    BLAS_STATUSES: Status = Status::own;
    cublasStatus_t {
        CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1,
        CUBLAS_STATUS_ALLOC_FAILED = 3, CUBLAS_STATUS_INVALID_VALUE = 7,
        CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11,
        CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR = 14,
        CUBLAS_STATUS_NOT_SUPPORTED = 15, CUBLAS_STATUS_LICENSE_ERROR = 16
    }
}

enums! {
    RANDOM_STATUSES: Status = Status::own;
    curandStatus {
        CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_VERSION_MISMATCH = 100,
        CURAND_STATUS_NOT_INITIALIZED = 101, CURAND_STATUS_ALLOCATION_FAILED = 102,
        CURAND_STATUS_TYPE_ERROR = 103, CURAND_STATUS_OUT_OF_RANGE = 104,
        CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
        CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE = 202,
        CURAND_STATUS_INITIALIZATION_FAILED = 203, CURAND_STATUS_ARCH_MISMATCH = 204,
        CURAND_STATUS_INTERNAL_ERROR = 999
    }
}

enums! {
    NVRTC_STATUSES: Status = Status::own;
    nvrtcResult {
        NVRTC_SUCCESS = 0, NVRTC_ERROR_OUT_OF_MEMORY = 1, NVRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
        NVRTC_ERROR_INVALID_INPUT = 3, NVRTC_ERROR_INVALID_PROGRAM = 4,
        NVRTC_ERROR_INVALID_OPTION = 5, NVRTC_ERROR_COMPILATION = 6,
        NVRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
        NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
        NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
        NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10, NVRTC_ERROR_INTERNAL_ERROR = 11,
        NVRTC_ERROR_TIME_FILE_WRITE_FAILED = 12, NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED = 13,
        NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED = 14, NVRTC_ERROR_PCH_CREATE = 15,
        NVRTC_ERROR_CANCELLED = 16, NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED = 17
    }
}

enums! {
    SOLVER_STATUSES: Status = Status::own;
    cusolverStatus_t {
        CUSOLVER_STATUS_SUCCESS = 0, CUSOLVER_STATUS_NOT_INITIALIZED = 1,
        CUSOLVER_STATUS_ALLOC_FAILED = 2, CUSOLVER_STATUS_INVALID_VALUE = 3,
        CUSOLVER_STATUS_ARCH_MISMATCH = 4, CUSOLVER_STATUS_MAPPING_ERROR = 5,
        CUSOLVER_STATUS_EXECUTION_FAILED = 6, CUSOLVER_STATUS_INTERNAL_ERROR = 7,
        CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8, CUSOLVER_STATUS_NOT_SUPPORTED = 9,
        CUSOLVER_STATUS_ZERO_PIVOT = 10, CUSOLVER_STATUS_INVALID_LICENSE = 11
    }
}

enums! {
    FOURIER_STATUSES: Status = Status::own;
    cufftResult {
        CUFFT_SUCCESS = 0, CUFFT_INVALID_PLAN = 1, CUFFT_ALLOC_FAILED = 2, CUFFT_INVALID_TYPE = 3,
        CUFFT_INVALID_VALUE = 4, CUFFT_INTERNAL_ERROR = 5, CUFFT_EXEC_FAILED = 6,
        CUFFT_SETUP_FAILED = 7, CUFFT_INVALID_SIZE = 8, CUFFT_UNALIGNED_DATA = 9,
        CUFFT_INCOMPLETE_PARAMETER_LIST = 10, CUFFT_INVALID_DEVICE = 11, CUFFT_PARSE_ERROR = 12,
        CUFFT_NO_WORKSPACE = 13, CUFFT_NOT_IMPLEMENTED = 14, CUFFT_LICENSE_ERROR = 15,
        CUFFT_NOT_SUPPORTED = 16, CUFFT_MISSING_DEPENDENCY = 17, CUFFT_NVRTC_FAILURE = 18,
        CUFFT_NVJITLINK_FAILURE = 19, CUFFT_NVSHMEM_FAILURE = 20
    }
}
