//! What NVIDIA's NVRTC, cuRAND and cuFFT have and ours lack.

use super::lacking;
use crate::fourier::FOURIER;
use crate::nvrtc::NVRTC;
use crate::random::RANDOM;

lacking! {
    NVRTC_NAMES: NVRTC;
    works {}
    others {
        nvrtcGetLTOIR nvrtcGetLTOIRSize nvrtcGetOptiXIR nvrtcGetOptiXIRSize nvrtcGetPCHCreateStatus
        nvrtcGetPCHHeapSize nvrtcGetPCHHeapSizeRequired nvrtcSetFlowCallback nvrtcSetPCHHeapSize
    }
}

lacking! {
    RANDOM_NAMES: RANDOM;
    works {
        curandGenerateBinomial curandGenerateBinomialMethod curandGeneratePoisson
        curandGeneratePoissonMethod curandGetDirectionVectors32 curandGetDirectionVectors64
        curandGetScrambleConstants32 curandGetScrambleConstants64
    }
    others {
        curandCreatePoissonDistribution curandDestroyDistribution curandGetProperty
        curandSetQuasiRandomGeneratorDimensions
    }
}

lacking! {
    FOURIER_NAMES: FOURIER;
    works {
        cufftXtExec cufftXtExecDescriptor cufftXtExecDescriptorC2C cufftXtExecDescriptorC2R
        cufftXtExecDescriptorD2Z cufftXtExecDescriptorR2C cufftXtExecDescriptorZ2D
        cufftXtExecDescriptorZ2Z cufftXtMakePlanMany cufftXtMemcpy cufftXtSetCallback
        cufftXtSetCallbackSharedSize cufftXtSetGPUs cufftXtSetJITCallback
    }
    others {
        cufftGetPlanPropertyInt64 cufftGetSizeMany64 cufftResetPlanProperty
        cufftSetPlanPropertyInt64 cufftXtClearCallback cufftXtFree cufftXtGetSizeMany cufftXtMalloc
        cufftXtQueryPlan cufftXtSetWorkArea cufftXtSetWorkAreaPolicy
    }
}
