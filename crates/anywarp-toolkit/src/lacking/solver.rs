//! What NVIDIA's `cusolverDn` has and ours lacks.

use super::lacking;
use crate::solver::SOLVER;

lacking! {
    NAMES: SOLVER;
    works {
        cusolverDnCCgels cusolverDnCCgesv cusolverDnCEgels cusolverDnCEgesv cusolverDnCKgels
        cusolverDnCKgesv cusolverDnCYgels cusolverDnCYgesv cusolverDnCgebrd
        cusolverDnCgesvdaStridedBatched cusolverDnCgesvdj cusolverDnCgesvdjBatched cusolverDnCheevdx
        cusolverDnCheevj cusolverDnCheevjBatched cusolverDnChegvd cusolverDnChegvdx cusolverDnChegvj
        cusolverDnChetrd cusolverDnClaswp cusolverDnClauum cusolverDnCpotri cusolverDnCsytrf
        cusolverDnCsytri cusolverDnCungbr cusolverDnCungtr cusolverDnCunmtr cusolverDnDBgels
        cusolverDnDBgesv cusolverDnDDgels cusolverDnDDgesv cusolverDnDHgels cusolverDnDHgesv
        cusolverDnDSgels cusolverDnDSgesv cusolverDnDXgels cusolverDnDXgesv cusolverDnDgebrd
        cusolverDnDgesvdaStridedBatched cusolverDnDgesvdj cusolverDnDgesvdjBatched cusolverDnDlaswp
        cusolverDnDlauum cusolverDnDorgbr cusolverDnDorgtr cusolverDnDormtr cusolverDnDpotri
        cusolverDnDsyevdx cusolverDnDsyevj cusolverDnDsyevjBatched cusolverDnDsygvd
        cusolverDnDsygvdx cusolverDnDsygvj cusolverDnDsytrd cusolverDnDsytrf cusolverDnDsytri
        cusolverDnIRSInfosRequestResidual cusolverDnIRSParamsDisableFallback
        cusolverDnIRSParamsEnableFallback cusolverDnIRSXgels cusolverDnIRSXgesv cusolverDnSBgels
        cusolverDnSBgesv cusolverDnSHgels cusolverDnSHgesv cusolverDnSSgels cusolverDnSSgesv
        cusolverDnSXgels cusolverDnSXgesv cusolverDnSgebrd cusolverDnSgesvdaStridedBatched
        cusolverDnSgesvdj cusolverDnSgesvdjBatched cusolverDnSlaswp cusolverDnSlauum
        cusolverDnSorgbr cusolverDnSorgtr cusolverDnSormtr cusolverDnSpotri cusolverDnSsyevdx
        cusolverDnSsyevj cusolverDnSsyevjBatched cusolverDnSsygvd cusolverDnSsygvdx cusolverDnSsygvj
        cusolverDnSsytrd cusolverDnSsytrf cusolverDnSsytri cusolverDnXgeev cusolverDnXgeqrf
        cusolverDnXgesvd cusolverDnXgesvdp cusolverDnXgesvdr cusolverDnXgetrf cusolverDnXgetrs
        cusolverDnXlarft cusolverDnXpotrf cusolverDnXpotrs cusolverDnXsyevBatched cusolverDnXsyevd
        cusolverDnXsyevdx cusolverDnXsytrs cusolverDnXtrtri cusolverDnZCgels cusolverDnZCgesv
        cusolverDnZEgels cusolverDnZEgesv cusolverDnZKgels cusolverDnZKgesv cusolverDnZYgels
        cusolverDnZYgesv cusolverDnZZgels cusolverDnZZgesv cusolverDnZgebrd
        cusolverDnZgesvdaStridedBatched cusolverDnZgesvdj cusolverDnZgesvdjBatched cusolverDnZheevdx
        cusolverDnZheevj cusolverDnZheevjBatched cusolverDnZhegvd cusolverDnZhegvdx cusolverDnZhegvj
        cusolverDnZhetrd cusolverDnZlaswp cusolverDnZlauum cusolverDnZpotri cusolverDnZsytrf
        cusolverDnZsytri cusolverDnZungbr cusolverDnZungtr cusolverDnZunmtr
    }
    others {
        cusolverDnCCgels_bufferSize cusolverDnCCgesv_bufferSize cusolverDnCEgels_bufferSize
        cusolverDnCEgesv_bufferSize cusolverDnCKgels_bufferSize cusolverDnCKgesv_bufferSize
        cusolverDnCYgels_bufferSize cusolverDnCYgesv_bufferSize cusolverDnCgebrd_bufferSize
        cusolverDnCgesvdaStridedBatched_bufferSize cusolverDnCgesvdjBatched_bufferSize
        cusolverDnCgesvdj_bufferSize cusolverDnCheevdx_bufferSize cusolverDnCheevjBatched_bufferSize
        cusolverDnCheevj_bufferSize cusolverDnChegvd_bufferSize cusolverDnChegvdx_bufferSize
        cusolverDnChegvj_bufferSize cusolverDnChetrd_bufferSize cusolverDnClauum_bufferSize
        cusolverDnCpotri_bufferSize cusolverDnCreateGesvdjInfo cusolverDnCreateParams
        cusolverDnCreateSyevjInfo cusolverDnCsytrf_bufferSize cusolverDnCsytri_bufferSize
        cusolverDnCungbr_bufferSize cusolverDnCungtr_bufferSize cusolverDnCunmtr_bufferSize
        cusolverDnDBgels_bufferSize cusolverDnDBgesv_bufferSize cusolverDnDDgels_bufferSize
        cusolverDnDDgesv_bufferSize cusolverDnDHgels_bufferSize cusolverDnDHgesv_bufferSize
        cusolverDnDSgels_bufferSize cusolverDnDSgesv_bufferSize cusolverDnDXgels_bufferSize
        cusolverDnDXgesv_bufferSize cusolverDnDestroyGesvdjInfo cusolverDnDestroyParams
        cusolverDnDestroySyevjInfo cusolverDnDgebrd_bufferSize
        cusolverDnDgesvdaStridedBatched_bufferSize cusolverDnDgesvdjBatched_bufferSize
        cusolverDnDgesvdj_bufferSize cusolverDnDlauum_bufferSize cusolverDnDorgbr_bufferSize
        cusolverDnDorgtr_bufferSize cusolverDnDormtr_bufferSize cusolverDnDpotri_bufferSize
        cusolverDnDsyevdx_bufferSize cusolverDnDsyevjBatched_bufferSize cusolverDnDsyevj_bufferSize
        cusolverDnDsygvd_bufferSize cusolverDnDsygvdx_bufferSize cusolverDnDsygvj_bufferSize
        cusolverDnDsytrd_bufferSize cusolverDnDsytrf_bufferSize cusolverDnDsytri_bufferSize
        cusolverDnGetDeterministicMode cusolverDnGetEmulationStrategy cusolverDnGetMathMode
        cusolverDnIRSInfosCreate cusolverDnIRSInfosDestroy cusolverDnIRSInfosGetMaxIters
        cusolverDnIRSInfosGetNiters cusolverDnIRSInfosGetOuterNiters
        cusolverDnIRSInfosGetResidualHistory cusolverDnIRSParamsCreate cusolverDnIRSParamsDestroy
        cusolverDnIRSParamsGetMaxIters cusolverDnIRSParamsSetMaxIters
        cusolverDnIRSParamsSetMaxItersInner cusolverDnIRSParamsSetRefinementSolver
        cusolverDnIRSParamsSetSolverLowestPrecision cusolverDnIRSParamsSetSolverMainPrecision
        cusolverDnIRSParamsSetSolverPrecisions cusolverDnIRSParamsSetTol
        cusolverDnIRSParamsSetTolInner cusolverDnIRSXgels_bufferSize cusolverDnIRSXgesv_bufferSize
        cusolverDnLoggerForceDisable cusolverDnLoggerOpenFile cusolverDnLoggerSetCallback
        cusolverDnLoggerSetFile cusolverDnLoggerSetLevel cusolverDnLoggerSetMask
        cusolverDnSBgels_bufferSize cusolverDnSBgesv_bufferSize cusolverDnSHgels_bufferSize
        cusolverDnSHgesv_bufferSize cusolverDnSSgels_bufferSize cusolverDnSSgesv_bufferSize
        cusolverDnSXgels_bufferSize cusolverDnSXgesv_bufferSize cusolverDnSetAdvOptions
        cusolverDnSetDeterministicMode cusolverDnSetEmulationStrategy cusolverDnSetMathMode
        cusolverDnSgebrd_bufferSize cusolverDnSgesvdaStridedBatched_bufferSize
        cusolverDnSgesvdjBatched_bufferSize cusolverDnSgesvdj_bufferSize cusolverDnSlauum_bufferSize
        cusolverDnSorgbr_bufferSize cusolverDnSorgtr_bufferSize cusolverDnSormtr_bufferSize
        cusolverDnSpotri_bufferSize cusolverDnSsyevdx_bufferSize cusolverDnSsyevjBatched_bufferSize
        cusolverDnSsyevj_bufferSize cusolverDnSsygvd_bufferSize cusolverDnSsygvdx_bufferSize
        cusolverDnSsygvj_bufferSize cusolverDnSsytrd_bufferSize cusolverDnSsytrf_bufferSize
        cusolverDnSsytri_bufferSize cusolverDnXgeev_bufferSize cusolverDnXgeqrf_bufferSize
        cusolverDnXgesvd_bufferSize cusolverDnXgesvdjGetResidual cusolverDnXgesvdjGetSweeps
        cusolverDnXgesvdjSetMaxSweeps cusolverDnXgesvdjSetSortEig cusolverDnXgesvdjSetTolerance
        cusolverDnXgesvdp_bufferSize cusolverDnXgesvdr_bufferSize cusolverDnXgetrf_bufferSize
        cusolverDnXlarft_bufferSize cusolverDnXpotrf_bufferSize cusolverDnXsyevBatched_bufferSize
        cusolverDnXsyevd_bufferSize cusolverDnXsyevdx_bufferSize cusolverDnXsyevjGetResidual
        cusolverDnXsyevjGetSweeps cusolverDnXsyevjSetMaxSweeps cusolverDnXsyevjSetSortEig
        cusolverDnXsyevjSetTolerance cusolverDnXsytrs_bufferSize cusolverDnXtrtri_bufferSize
        cusolverDnZCgels_bufferSize cusolverDnZCgesv_bufferSize cusolverDnZEgels_bufferSize
        cusolverDnZEgesv_bufferSize cusolverDnZKgels_bufferSize cusolverDnZKgesv_bufferSize
        cusolverDnZYgels_bufferSize cusolverDnZYgesv_bufferSize cusolverDnZZgels_bufferSize
        cusolverDnZZgesv_bufferSize cusolverDnZgebrd_bufferSize
        cusolverDnZgesvdaStridedBatched_bufferSize cusolverDnZgesvdjBatched_bufferSize
        cusolverDnZgesvdj_bufferSize cusolverDnZheevdx_bufferSize cusolverDnZheevjBatched_bufferSize
        cusolverDnZheevj_bufferSize cusolverDnZhegvd_bufferSize cusolverDnZhegvdx_bufferSize
        cusolverDnZhegvj_bufferSize cusolverDnZhetrd_bufferSize cusolverDnZlauum_bufferSize
        cusolverDnZpotri_bufferSize cusolverDnZsytrf_bufferSize cusolverDnZsytri_bufferSize
        cusolverDnZungbr_bufferSize cusolverDnZungtr_bufferSize cusolverDnZunmtr_bufferSize
    }
}
