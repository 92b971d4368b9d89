// cuSOLVER, cuFFT and virtual memory. Numbers are rounded, and a vector whose sign is free is made positive.
#include "show.h"

#include <cmath>
#include <cuda.h>
#include <cufft.h>
#include <cusolverDn.h>

template <class T> T* numbers(int count, int seed, int diagonal = 0) {
    std::vector<T> values;
    for (int at = 0; at < count; at++)
        values.push_back(T((at * at * 5 + 3 * at + 7 * seed) % 23 - 11) / 4 + (diagonal && at % diagonal == 0 ? 20 : 0));
    return uploaded(values);
}

template <class T> void rounded(const char* name, const T* from, int count, bool is_sign_free = false) {
    std::printf("%s:", name);
    for (T value : fetched(from, count)) std::printf(" %.3f", std::round((is_sign_free ? std::abs(value) : value) * 1e3 + 0.01) / 1e3 + 0.0);
    std::printf("\n");
}

constexpr auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
cusolverDnHandle_t solver;
cublasHandle_t blas;
int *info, *pivots, len;

template <class T = double> T* workspace() { return uploaded(std::vector<T>(len + 1)); }
cuDoubleComplex* pairs(double* parts) { return reinterpret_cast<cuDoubleComplex*>(parts); }

void lu() {
    double *a = numbers<double>(20, 1), *b = numbers<double>(8, 2);
    MUST(cusolverDnDgetrf_bufferSize(solver, 4, 4, a, 5, &len) || cusolverDnDgetrf(solver, 4, 4, a, 5, workspace(), pivots, info));
    rounded("lu", a, 20), list_device("pivots", pivots, 4), list_device("info", info, 1);
    MUST(cusolverDnDgetrs(solver, CUBLAS_OP_T, 4, 2, a, 5, pivots, b, 4, info));
    rounded("transposed solve", b, 8);
    a = numbers<double>(18, 3), b = numbers<double>(6, 4);
    MUST(cusolverDnZgetrf_bufferSize(solver, 3, 3, pairs(a), 3, &len));
    MUST(cusolverDnZgetrf(solver, 3, 3, pairs(a), 3, workspace<cuDoubleComplex>(), pivots, info));
    MUST(cusolverDnZgetrs(solver, CUBLAS_OP_C, 3, 1, pairs(a), 3, pivots, pairs(b), 3, info));
    rounded("adjoint solve", b, 6);
    float* singular = uploaded<float>({1, 2, 2, 4});
    MUST(cusolverDnSgetrf_bufferSize(solver, 2, 2, singular, 2, &len));
    MUST(cusolverDnSgetrf(solver, 2, 2, singular, 2, workspace<float>(), pivots, info));
    rounded("singular", singular, 4), list_device("info", info, 1);
    a = numbers<double>(9, 2), b = numbers<double>(3, 1);
    MUST(cusolverDnDgetrf_bufferSize(solver, 3, 3, a, 3, &len) || cusolverDnDgetrf(solver, 3, 3, a, 3, workspace(), nullptr, info));
    MUST(cusolverDnDgetrs(solver, CUBLAS_OP_N, 3, 1, a, 3, nullptr, b, 3, info));
    rounded("no pivoting", a, 9), rounded("solve", b, 3);
    a = numbers<double>(18, 5), b = numbers<double>(6, 6);
    double **as = uploaded<double*>({a + 9, a}), **bs = uploaded<double*>({b, b + 3});
    MUST(cublasDgetrfBatched(blas, 3, as, 3, pivots, info, 2) || cublasDgetrsBatched(blas, CUBLAS_OP_N, 3, 1, as, 3, pivots, bs, 3, &len, 2));
    rounded("batched solve", b, 6), list_device("pivots", pivots, 6), list_device("infos", info, 2);
}

void cholesky() {
    for (auto fill : {LOWER, UPPER}) {
        double *a = numbers<double>(9, 1, 4), *b = numbers<double>(6, 2);
        MUST(cusolverDnDpotrf_bufferSize(solver, fill, 3, a, 3, &len) || cusolverDnDpotrf(solver, fill, 3, a, 3, workspace(), len, info));
        MUST(cusolverDnDpotrs(solver, fill, 3, 2, a, 3, b, 3, info));
        rounded("cholesky", a, 9), rounded("solve", b, 6);
    }
    double *good = numbers<double>(9, 3, 4), *b = numbers<double>(3, 4);
    double** both = uploaded<double*>({good, uploaded<double>({1, 2, 0, 2, 1, 0, 0, 0, 1})});
    MUST(cusolverDnDpotrfBatched(solver, LOWER, 3, both, 3, info, 2));
    list_device("infos", info, 2);
    MUST(cusolverDnDpotrsBatched(solver, LOWER, 3, 1, both, 3, uploaded<double*>({b}), 3, info, 1));
    rounded("batched solve", b, 3);
}

void qr() {
    double *a = numbers<double>(12, 1), *c = numbers<double>(8, 2), *tau = numbers<double>(3, 0);
    MUST(cusolverDnDgeqrf_bufferSize(solver, 4, 3, a, 4, &len) || cusolverDnDgeqrf(solver, 4, 3, a, 4, tau, workspace(), len, info));
    rounded("qr", a, 12), rounded("tau", tau, 3);
    MUST(cusolverDnDormqr_bufferSize(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 4, 2, 3, a, 4, tau, c, 4, &len));
    MUST(cusolverDnDormqr(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 4, 2, 3, a, 4, tau, c, 4, workspace(), len, info));
    MUST(cusolverDnDorgqr_bufferSize(solver, 4, 3, 2, a, 4, tau, &len) || cusolverDnDorgqr(solver, 4, 3, 2, a, 4, tau, workspace(), len, info));
    rounded("applied", c, 8), rounded("q", a, 12), list_device("info", info, 1);
}

void spectra() {
    double *a = numbers<double>(9, 1), *values = numbers<double>(3, 0), *u = numbers<double>(16, 0), *vt = numbers<double>(9, 0);
    constexpr auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;
    MUST(cusolverDnDsyevd_bufferSize(solver, VECTORS, UPPER, 3, a, 3, values, &len));
    MUST(cusolverDnDsyevd(solver, VECTORS, UPPER, 3, a, 3, values, workspace(), len, info));
    rounded("eigenvalues", values, 3), rounded("eigenvectors", a, 9, true);
    MUST(cusolverDnDgesvd_bufferSize(solver, 4, 3, &len));
    MUST(cusolverDnDgesvd(solver, 'A', 'S', 4, 3, numbers<double>(12, 2), 4, values, u, 4, vt, 3, workspace(), len, nullptr, info));
    rounded("singular values", values, 3), rounded("u", u, 16, true), rounded("vt", vt, 9, true), list_device("info", info, 1);
}

void transforms() {
    cufftHandle plan, back;
    double *x = numbers<double>(24, 1), *y = numbers<double>(48, 2);
    MUST(cufftPlan1d(&plan, 5, CUFFT_Z2Z, 2) || cufftExecZ2Z(plan, pairs(x), pairs(y), CUFFT_FORWARD));
    rounded("forward", y, 22);
    MUST(cufftExecZ2Z(plan, pairs(y), pairs(y), CUFFT_INVERSE) || cufftDestroy(plan));
    rounded("back, in place", y, 22);
    SHOW(cufftExecZ2Z(plan, pairs(y), pairs(y), CUFFT_INVERSE));
    MUST(cufftPlan2d(&plan, 3, 4, CUFFT_D2Z) || cufftPlan2d(&back, 3, 4, CUFFT_Z2D) || cufftExecD2Z(plan, x, pairs(x)));
    rounded("real, in place", x, 18);
    MUST(cufftExecZ2D(back, pairs(x), y));
    rounded("back", y, 12);
    int lens[] = {2, 2}, wide[] = {2, 3};
    x = numbers<double>(24, 3), y = numbers<double>(24, 4);
    MUST(cufftPlanMany(&plan, 2, lens, wide, 2, 1, lens, 1, 5, CUFFT_Z2Z, 2) || cufftExecZ2Z(plan, pairs(x), pairs(y), CUFFT_FORWARD));
    rounded("interleaved", y, 8), rounded("its second", y + 10, 8);
    size_t bytes;
    cudaStream_t stream;
    float *real = numbers<float>(12, 5), *spectrum = numbers<float>(16, 0);
    MUST(cudaStreamCreate(&stream) || cufftCreate(&plan) || cufftMakePlan3d(plan, 2, 2, 3, CUFFT_R2C, &bytes) || cufftSetStream(plan, stream));
    MUST(cufftExecR2C(plan, real, reinterpret_cast<cufftComplex*>(spectrum)));
    rounded("three axes", spectrum, 16);
    SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
}

__global__ void count(int* to) { to[threadIdx.x] = threadIdx.x; }

void pages() {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED, properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle first, second;
    CUdeviceptr start;
    size_t granule;
    MUST(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    MUST(cuMemAddressReserve(&start, 1ull << 35, 0, 0, 0) || cuMemCreate(&first, granule, &properties, 0) || cuMemCreate(&second, granule, &properties, 0));
    // The first pages are mapped twice, on both sides of the second.
    MUST(cuMemMap(start, granule, 0, first, 0) || cuMemMap(start + granule, granule, 0, second, 0) || cuMemMap(start + 2 * granule, granule, 0, first, 0));
    SHOW(cuMemMap(start, granule, 0, second, 0));
    MUST(cuMemRelease(first) || cuMemSetAccess(start, 3 * granule, &access, 1));
    int* seam = reinterpret_cast<int*>(start + 2 * granule);
    count<<<1, 6>>>(seam - 3);
    list_device("across two mappings", seam - 3, 6), list_device("the same pages", reinterpret_cast<int*>(start), 3);
    MUST(cuMemUnmap(start, 3 * granule) || cuMemMap(start, granule, 0, second, 0) || cuMemSetAccess(start, granule, &access, 1));
    list_device("moved", reinterpret_cast<int*>(start + granule) - 3, 3);
    SHOW(cuMemCreate(&first, 100, &properties, 0));
    MUST(cuMemUnmap(start, granule) || cuMemRelease(second) || cuMemAddressFree(start, 1ull << 35));
}

int main() {
    MUST(cusolverDnCreate(&solver) || cublasCreate(&blas));
    info = uploaded<int>({9, 9}), pivots = uploaded(std::vector<int>(6));
    lu(), cholesky(), qr(), spectra(), transforms(), pages();
    MUST(cusolverDnDestroy(solver) || cublasDestroy(blas));
}
