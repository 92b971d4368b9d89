//! What NVIDIA's NVRTC and cuRAND have and ours lack.

use super::lacking;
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
