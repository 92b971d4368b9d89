//! What NVIDIA's cuBLAS has and ours lacks.

use super::lacking;
use crate::blas::{BLAS, LT};

lacking! {
    NAMES: BLAS;
    works {
        cublasAsumEx cublasAsumEx_64 cublasAxpyEx_64 cublasCaxpy_v2_64 cublasCcopy_v2_64 cublasCdgmm
        cublasCdgmm_64 cublasCdotc_v2_64 cublasCdotu_v2_64 cublasCgbmv_v2 cublasCgbmv_v2_64
        cublasCgeam_64 cublasCgelsBatched cublasCgemm3m cublasCgemm3mBatched cublasCgemm3mBatched_64
        cublasCgemm3mEx cublasCgemm3mEx_64 cublasCgemm3mStridedBatched
        cublasCgemm3mStridedBatched_64 cublasCgemm3m_64 cublasCgemmBatched_64 cublasCgemmEx
        cublasCgemmEx_64 cublasCgemmStridedBatched_64 cublasCgemm_v2_64 cublasCgemvBatched
        cublasCgemvBatched_64 cublasCgemvStridedBatched cublasCgemvStridedBatched_64
        cublasCgemv_v2_64 cublasCgeqrfBatched cublasCgerc_v2_64 cublasCgeru_v2_64
        cublasCgetriBatched cublasChbmv_v2 cublasChbmv_v2_64 cublasChemm_v2 cublasChemm_v2_64
        cublasChemv_v2 cublasChemv_v2_64 cublasCher2_v2 cublasCher2_v2_64 cublasCher2k_v2
        cublasCher2k_v2_64 cublasCher_v2 cublasCher_v2_64 cublasCherk3mEx cublasCherk3mEx_64
        cublasCherkEx cublasCherkEx_64 cublasCherk_v2_64 cublasCherkx cublasCherkx_64 cublasChpmv_v2
        cublasChpmv_v2_64 cublasChpr2_v2 cublasChpr2_v2_64 cublasChpr_v2 cublasChpr_v2_64
        cublasCmatinvBatched cublasCopyEx cublasCopyEx_64 cublasCrot_v2 cublasCrot_v2_64
        cublasCrotg_v2 cublasCscal_v2_64 cublasCsrot_v2 cublasCsrot_v2_64 cublasCsscal_v2_64
        cublasCswap_v2_64 cublasCsymm_v2 cublasCsymm_v2_64 cublasCsymv_v2 cublasCsymv_v2_64
        cublasCsyr2_v2 cublasCsyr2_v2_64 cublasCsyr2k_v2 cublasCsyr2k_v2_64 cublasCsyr_v2
        cublasCsyr_v2_64 cublasCsyrk3mEx cublasCsyrk3mEx_64 cublasCsyrkEx cublasCsyrkEx_64
        cublasCsyrk_v2_64 cublasCsyrkx cublasCsyrkx_64 cublasCtbmv_v2 cublasCtbmv_v2_64
        cublasCtbsv_v2 cublasCtbsv_v2_64 cublasCtpmv_v2 cublasCtpmv_v2_64 cublasCtpsv_v2
        cublasCtpsv_v2_64 cublasCtpttr cublasCtrmm_v2_64 cublasCtrmv_v2 cublasCtrmv_v2_64
        cublasCtrsmBatched_64 cublasCtrsm_v2_64 cublasCtrsv_v2_64 cublasCtrttp cublasDasum_v2_64
        cublasDaxpy_v2_64 cublasDcopy_v2_64 cublasDdgmm cublasDdgmm_64 cublasDdot_v2_64
        cublasDgbmv_v2 cublasDgbmv_v2_64 cublasDgeam_64 cublasDgelsBatched cublasDgemmBatched_64
        cublasDgemmGroupedBatched cublasDgemmGroupedBatched_64 cublasDgemmStridedBatched_64
        cublasDgemm_v2_64 cublasDgemvBatched cublasDgemvBatched_64 cublasDgemvStridedBatched
        cublasDgemvStridedBatched_64 cublasDgemv_v2_64 cublasDgeqrfBatched cublasDger_v2_64
        cublasDgetriBatched cublasDmatinvBatched cublasDnrm2_v2_64 cublasDotEx_64 cublasDotcEx
        cublasDotcEx_64 cublasDrot_v2 cublasDrot_v2_64 cublasDrotg_v2 cublasDrotm_v2
        cublasDrotm_v2_64 cublasDrotmg_v2 cublasDsbmv_v2 cublasDsbmv_v2_64 cublasDscal_v2_64
        cublasDspmv_v2 cublasDspmv_v2_64 cublasDspr2_v2 cublasDspr2_v2_64 cublasDspr_v2
        cublasDspr_v2_64 cublasDswap_v2_64 cublasDsymm_v2 cublasDsymm_v2_64 cublasDsymv_v2
        cublasDsymv_v2_64 cublasDsyr2_v2 cublasDsyr2_v2_64 cublasDsyr2k_v2 cublasDsyr2k_v2_64
        cublasDsyr_v2 cublasDsyr_v2_64 cublasDsyrk_v2_64 cublasDsyrkx cublasDsyrkx_64 cublasDtbmv_v2
        cublasDtbmv_v2_64 cublasDtbsv_v2 cublasDtbsv_v2_64 cublasDtpmv_v2 cublasDtpmv_v2_64
        cublasDtpsv_v2 cublasDtpsv_v2_64 cublasDtpttr cublasDtrmm_v2_64 cublasDtrmv_v2
        cublasDtrmv_v2_64 cublasDtrsmBatched_64 cublasDtrsm_v2_64 cublasDtrsv_v2_64 cublasDtrttp
        cublasDzasum_v2_64 cublasDznrm2_v2_64 cublasGemmBatchedEx_64 cublasGemmEx_64
        cublasGemmGroupedBatchedEx cublasGemmGroupedBatchedEx_64 cublasGemmStridedBatchedEx_64
        cublasGetMatrixAsync_64 cublasGetMatrix_64 cublasGetVectorAsync_64 cublasGetVector_64
        cublasIamaxEx cublasIamaxEx_64 cublasIaminEx cublasIaminEx_64 cublasIcamax_v2_64
        cublasIcamin_v2_64 cublasIdamax_v2_64 cublasIdamin_v2_64 cublasIsamax_v2_64
        cublasIsamin_v2_64 cublasIzamax_v2_64 cublasIzamin_v2_64 cublasNrm2Ex_64 cublasRotEx
        cublasRotEx_64 cublasRotgEx cublasRotmEx cublasRotmEx_64 cublasRotmgEx cublasSasum_v2_64
        cublasSaxpy_v2_64 cublasScalEx_64 cublasScasum_v2_64 cublasScnrm2_v2_64 cublasScopy_v2_64
        cublasSdgmm cublasSdgmm_64 cublasSdot_v2_64 cublasSetMatrixAsync_64 cublasSetMatrix_64
        cublasSetVectorAsync_64 cublasSetVector_64 cublasSgbmv_v2 cublasSgbmv_v2_64 cublasSgeam_64
        cublasSgelsBatched cublasSgemmBatched_64 cublasSgemmEx_64 cublasSgemmGroupedBatched
        cublasSgemmGroupedBatched_64 cublasSgemmStridedBatched_64 cublasSgemm_v2_64
        cublasSgemvBatched cublasSgemvBatched_64 cublasSgemvStridedBatched
        cublasSgemvStridedBatched_64 cublasSgemv_v2_64 cublasSgeqrfBatched cublasSger_v2_64
        cublasSgetriBatched cublasSmatinvBatched cublasSnrm2_v2_64 cublasSrot_v2 cublasSrot_v2_64
        cublasSrotg_v2 cublasSrotm_v2 cublasSrotm_v2_64 cublasSrotmg_v2 cublasSsbmv_v2
        cublasSsbmv_v2_64 cublasSscal_v2_64 cublasSspmv_v2 cublasSspmv_v2_64 cublasSspr2_v2
        cublasSspr2_v2_64 cublasSspr_v2 cublasSspr_v2_64 cublasSswap_v2_64 cublasSsymm_v2
        cublasSsymm_v2_64 cublasSsymv_v2 cublasSsymv_v2_64 cublasSsyr2_v2 cublasSsyr2_v2_64
        cublasSsyr2k_v2 cublasSsyr2k_v2_64 cublasSsyr_v2 cublasSsyr_v2_64 cublasSsyrk_v2_64
        cublasSsyrkx cublasSsyrkx_64 cublasStbmv_v2 cublasStbmv_v2_64 cublasStbsv_v2
        cublasStbsv_v2_64 cublasStpmv_v2 cublasStpmv_v2_64 cublasStpsv_v2 cublasStpsv_v2_64
        cublasStpttr cublasStrmm_v2_64 cublasStrmv_v2 cublasStrmv_v2_64 cublasStrsmBatched_64
        cublasStrsm_v2_64 cublasStrsv_v2_64 cublasStrttp cublasSwapEx cublasSwapEx_64
        cublasUint8gemmBias cublasZaxpy_v2_64 cublasZcopy_v2_64 cublasZdgmm cublasZdgmm_64
        cublasZdotc_v2_64 cublasZdotu_v2_64 cublasZdrot_v2 cublasZdrot_v2_64 cublasZdscal_v2_64
        cublasZgbmv_v2 cublasZgbmv_v2_64 cublasZgeam_64 cublasZgelsBatched cublasZgemm3m
        cublasZgemm3m_64 cublasZgemmBatched_64 cublasZgemmStridedBatched_64 cublasZgemm_v2_64
        cublasZgemvBatched cublasZgemvBatched_64 cublasZgemvStridedBatched
        cublasZgemvStridedBatched_64 cublasZgemv_v2_64 cublasZgeqrfBatched cublasZgerc_v2_64
        cublasZgeru_v2_64 cublasZgetriBatched cublasZhbmv_v2 cublasZhbmv_v2_64 cublasZhemm_v2
        cublasZhemm_v2_64 cublasZhemv_v2 cublasZhemv_v2_64 cublasZher2_v2 cublasZher2_v2_64
        cublasZher2k_v2 cublasZher2k_v2_64 cublasZher_v2 cublasZher_v2_64 cublasZherk_v2_64
        cublasZherkx cublasZherkx_64 cublasZhpmv_v2 cublasZhpmv_v2_64 cublasZhpr2_v2
        cublasZhpr2_v2_64 cublasZhpr_v2 cublasZhpr_v2_64 cublasZmatinvBatched cublasZrot_v2
        cublasZrot_v2_64 cublasZrotg_v2 cublasZscal_v2_64 cublasZswap_v2_64 cublasZsymm_v2
        cublasZsymm_v2_64 cublasZsymv_v2 cublasZsymv_v2_64 cublasZsyr2_v2 cublasZsyr2_v2_64
        cublasZsyr2k_v2 cublasZsyr2k_v2_64 cublasZsyr_v2 cublasZsyr_v2_64 cublasZsyrk_v2_64
        cublasZsyrkx cublasZsyrkx_64 cublasZtbmv_v2 cublasZtbmv_v2_64 cublasZtbsv_v2
        cublasZtbsv_v2_64 cublasZtpmv_v2 cublasZtpmv_v2_64 cublasZtpsv_v2 cublasZtpsv_v2_64
        cublasZtpttr cublasZtrmm_v2_64 cublasZtrmv_v2 cublasZtrmv_v2_64 cublasZtrsmBatched_64
        cublasZtrsm_v2_64 cublasZtrsv_v2_64 cublasZtrttp
    }
    others {
        cublasGetEmulationSpecialValuesSupport cublasGetEmulationStrategy
        cublasGetFixedPointEmulationMantissaBitCountPointer
        cublasGetFixedPointEmulationMantissaBitOffset cublasGetFixedPointEmulationMantissaControl
        cublasGetFixedPointEmulationMaxMantissaBitCount cublasGetLoggerCallback
        cublasGetSmCountTarget cublasLoggerConfigure cublasSetEmulationSpecialValuesSupport
        cublasSetEmulationStrategy cublasSetFixedPointEmulationMantissaBitCountPointer
        cublasSetFixedPointEmulationMantissaBitOffset cublasSetFixedPointEmulationMantissaControl
        cublasSetFixedPointEmulationMaxMantissaBitCount cublasSetLoggerCallback
        cublasSetSmCountTarget
    }
}

lacking! {
    LT_NAMES: LT;
    works {
        cublasLtMatrixTransform
    }
    others {
        cublasLtEmulationDescCreate cublasLtEmulationDescDestroy cublasLtEmulationDescGetAttribute
        cublasLtEmulationDescInit_internal cublasLtEmulationDescSetAttribute cublasLtGetProperty
        cublasLtHeuristicsCacheGetCapacity cublasLtHeuristicsCacheSetCapacity
        cublasLtLoggerForceDisable cublasLtLoggerOpenFile cublasLtLoggerSetCallback
        cublasLtLoggerSetFile cublasLtLoggerSetLevel cublasLtLoggerSetMask
        cublasLtMatmulAlgoCapGetAttribute cublasLtMatmulAlgoCheck
        cublasLtMatmulAlgoConfigGetAttribute cublasLtMatmulAlgoConfigSetAttribute
        cublasLtMatmulAlgoGetIds cublasLtMatmulAlgoInit cublasLtMatmulDescInit_internal
        cublasLtMatmulPreferenceInit_internal cublasLtMatrixLayoutInit_internal
        cublasLtMatrixTransformDescCreate cublasLtMatrixTransformDescDestroy
        cublasLtMatrixTransformDescGetAttribute cublasLtMatrixTransformDescInit_internal
        cublasLtMatrixTransformDescSetAttribute
    }
}
