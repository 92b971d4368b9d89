// cuBLAS, cuBLASLt and cuRAND. The matrices hold small integers, so every sum is exact.
#include "show.h"

#include <cublasLt.h>
#include <cublas_v2.h>
#include <curand.h>

template <class T> T* numbers(int count, int seed) {
    std::vector<T> values;
    for (int at = 0; at < count; at++) values.push_back(T(float((at * at + 3 * at + 5 * seed) % 7 - 3)));
    return uploaded(values);
}

// A sum in which each element has a weight of its own.
template <class T> void digest(const char* name, const T* from, int count) {
    double total = 0, weight = 1;
    for (T value : fetched(from, count)) total += float(value) * weight++;
    std::printf("%s: %.2f\n", name, total);
}

cublasHandle_t blas;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
const float two = 2, one = 1, zero = 0;

void vectors() {
    float *x = numbers<float>(12, 0), *y = numbers<float>(12, 1), result;
    int place;
    MUST(cublasSaxpy(blas, 4, &two, x, 3, y, 1) || cublasSaxpy(blas, 4, &two, x, -2, y, 2) || cublasSscal(blas, 3, &two, y, 4));
    MUST(cublasScopy(blas, 3, y, 1, x, -1) || cublasSswap(blas, 2, x + 4, 2, y + 9, 1));
    list_device("x", x, 12), list_device("y", y, 12);
    SHOW(cublasSdot(blas, 5, x, 2, y, -1, &result), result);
    SHOW(cublasSdot(blas, 0, x, 1, y, 1, &result), result);
    SHOW(cublasSnrm2(blas, 12, y, 1, &result), result * 1000);
    SHOW(cublasSasum(blas, 6, y, 2, &result), result);
    SHOW(cublasIsamax(blas, 12, y, 1, &place), place);
    SHOW(cublasIsamin(blas, 12, y, 1, &place), place);
    MUST(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE) || cublasSdot(blas, 4, x, 1, x, 1, x + 11));
    MUST(cublasSscal(blas, 2, x + 11, y, 1) || cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
    float host[6] = {};
    MUST(cublasGetVector(3, 4, y, 1, host, 2));
    list("fetched", host, 6);
    cuComplex z;
    SHOW(cublasCdotc(blas, 5, (cuComplex*)x, 1, (cuComplex*)y, 1, &z), 1000 * z.x + z.y);
    SHOW(cublasCdotu(blas, 5, (cuComplex*)x, 1, (cuComplex*)y, 1, &z), 1000 * z.x + z.y);
}

void matrices() {
    float *a = numbers<float>(400, 0), *b = numbers<float>(400, 1), *c = numbers<float>(400, 2);
    for (auto opa : {N, T})
        for (auto opb : {N, T})
            for (int n : {1, 7}) MUST(cublasSgemm(blas, opa, opb, 6, n, 5, &two, a, 8, b, 9, &one, c, 10)), digest("gemm", c, 70);
    MUST(cublasSgemm(blas, N, N, 3, 2, 0, &one, a, 3, b, 1, &two, c, 3)), digest("no terms", c, 70);
    MUST(cublasSgemmStridedBatched(blas, T, N, 4, 3, 5, &one, a, 5, 0, b, 5, 20, &zero, c, 12, 4, 3)), digest("strided", c, 70);
    auto as = uploaded<float*>({a + 9, a}), bs = uploaded<float*>({b, b + 3}), cs = uploaded<float*>({c + 40, c});
    MUST(cublasSgemmBatched(blas, N, T, 4, 3, 2, &one, as, 4, bs, 3, &zero, cs, 4, 2)), digest("listed", c, 70);
    for (auto op : {N, T}) MUST(cublasSgemv(blas, op, 4, 3, &two, a, 5, b, 2, &one, c, -1)), digest("gemv", c, 70);
    MUST(cublasSger(blas, 3, 4, &two, a, 2, b, 1, c, 5)), digest("ger", c, 70);
    MUST(cublasSgeam(blas, T, N, 3, 4, &two, a, 6, &one, c, 5, c, 5)), digest("geam", c, 70);
    for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
        for (auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER})
            for (auto op : {N, T}) {
                float* x = numbers<float>(20, 3);
                MUST(cublasStrsm(blas, side, fill, op, CUBLAS_DIAG_UNIT, 3, 4, &two, a, 5, x, 4)), digest("trsm", x, 20);
            }
    double *d = numbers<double>(200, 4), *e = numbers<double>(200, 5);
    cuDoubleComplex factor = {1, 2}, none = {0, 0};
    MUST(cublasZgemm(blas, C, T, 3, 4, 5, &factor, (cuDoubleComplex*)d, 5, (cuDoubleComplex*)d, 4, &none, (cuDoubleComplex*)e, 3));
    digest("zgemm", e, 24);

    __half *h = numbers<__half>(400, 0), *g = numbers<__half>(400, 2), half_one = 1.0f;
    __nv_bfloat16 *p = numbers<__nv_bfloat16>(400, 0), *q = numbers<__nv_bfloat16>(400, 2);
    MUST(cublasHgemm(blas, T, N, 8, 8, 8, &half_one, h, 8, h + 8, 8, &half_one, g, 8)), digest("hgemm", g, 64);
    MUST(cublasGemmEx(blas, N, N, 8, 1, 8, &two, p, CUDA_R_16BF, 8, p, CUDA_R_16BF, 8, &one, q, CUDA_R_16BF, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    digest("bfloat16", q, 8);
    MUST(cublasGemmEx(blas, T, N, 8, 8, 8, &two, h, CUDA_R_16F, 8, h, CUDA_R_16F, 8, &zero, c, CUDA_R_32F, 8, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
    digest("mixed", c, 64);
    signed char* bytes = numbers<signed char>(256, 1);
    int *sums = numbers<int>(64, 1), three = 3;
    MUST(cublasGemmEx(blas, T, N, 8, 8, 16, &three, bytes, CUDA_R_8I, 16, bytes + 64, CUDA_R_8I, 16, &three, sums, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    digest("integers", sums, 64);

    SHOW(cublasSgemm(nullptr, N, N, 1, 1, 1, &one, a, 1, b, 1, &one, c, 1));
    SHOW(cublasSgemm(blas, N, N, -1, 1, 1, &one, a, 1, b, 1, &one, c, 1));
    SHOW(cublasSgemm(blas, T, N, 2, 2, 3, &one, a, 2, b, 3, &one, c, 2));
    SHOW(cublasSgemm(blas, N, N, 0, 2, 3, &one, nullptr, 1, nullptr, 3, &one, nullptr, 1));
    SHOW(cublasSgemv(blas, N, 2, 2, &one, a, 2, b, 0, &one, c, 1));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    MUST(cudaDeviceSynchronize() || cudaStreamCreate(&stream) || cublasSetStream(blas, stream) || cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    MUST(cublasSgemm(blas, N, N, 8, 8, 8, &one, a, 8, b, 8, &one, c, 8) || cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&ready, graph));
    MUST(cudaGraphLaunch(ready, stream) || cudaGraphLaunch(ready, stream)), digest("replayed", c, 64);
}

// The product of two halves is too large for one, and the sum isn't. The result lies between A's elements.
void rounded_once() {
    cublasHandle_t blas;
    float one = 1;
    std::vector<__half> values(64, __half(200.f));
    values[8] = -60000.f;
    __half* a = uploaded(values);
    MUST(cublasCreate(&blas));
    MUST(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &one, a, CUDA_R_16F, 16, a + 32, CUDA_R_16F, 2, &one, a + 8, CUDA_R_16F, 16,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    std::printf("rounded once: %g\n", float(fetched(a + 8, 1)[0]));
}

void fused(cublasLtEpilogue_t epilogue, cublasLtOrder_t order) {
    cublasLtHandle_t lt;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t left, right, out;
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t way;
    int count;
    float *a = numbers<float>(128, 0), *b = numbers<float>(128, 1), *c = numbers<float>(128, 2), *d = numbers<float>(128, 4), *bias = numbers<float>(8, 3);
    MUST(cublasLtCreate(&lt) || cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F) || cublasLtMatmulPreferenceCreate(&preference));
    MUST(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &T, sizeof T));
    MUST(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    if (epilogue & CUBLASLT_EPILOGUE_BIAS) MUST(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias));
    MUST(cublasLtMatrixLayoutCreate(&left, CUDA_R_32F, 4, 8, 8) || cublasLtMatrixLayoutCreate(&right, CUDA_R_32F, 4, 6, 8));
    MUST(cublasLtMatrixLayoutCreate(&out, CUDA_R_32F, 8, 6, 8));
    for (auto layout : {left, right, out}) MUST(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
    MUST(cublasLtMatmulAlgoGetHeuristic(lt, product, left, right, out, out, preference, 1, &way, &count) || count != 1);
    MUST(cublasLtMatmul(lt, product, &one, a, left, b, right, &two, c, out, d, out, &way.algo, nullptr, 0, 0));
    double total = 0, weight = 1;
    for (float value : fetched(d, 64)) total += value * weight++;
    std::printf("epilogue %d: %.0f\n", epilogue, total);
}

void randoms(curandRngType_t kind) {
    curandGenerator_t generator;
    constexpr int MANY = 300000;
    unsigned* bits = uploaded(std::vector<unsigned>(MANY));
    auto hash = [&](const char* name, int count) {
        unsigned total = 0;
        for (unsigned value : fetched(bits, count)) total = 31 * total + value;
        std::printf("%s: %08x\n", name, total);
    };
    auto rounded = [&](const char* name, auto* values) {
        for (auto value : fetched(values, 6)) std::printf("%.3f ", value);
        std::puts(name);
    };
    auto restart = [&] { MUST(curandSetPseudoRandomGeneratorSeed(generator, 7) || curandSetGeneratorOffset(generator, 0)); };
    MUST(curandCreateGenerator(&generator, kind));
    restart(), MUST(curandGenerate(generator, bits, 1000)), hash("first", 1000);
    MUST(curandGenerate(generator, bits, MANY)), hash("next", MANY);
    MUST(curandSetGeneratorOffset(generator, 5001) || curandGenerate(generator, bits, MANY)), hash("offset", MANY);
    restart(), MUST(curandGenerateUniform(generator, (float*)bits, MANY)), hash("uniform", MANY);
    restart(), MUST(curandGenerateUniformDouble(generator, (double*)bits, MANY / 2)), hash("double", MANY), rounded("double", (double*)bits);
    restart(), MUST(curandGenerateUniformDouble(generator, (double*)bits, 3) || curandGenerateUniform(generator, (float*)bits, 6)), rounded("in turn", (float*)bits);
    restart(), MUST(curandGenerateUniformDouble(generator, (double*)bits, MANY / 2) || curandGenerateUniformDouble(generator, (double*)bits, MANY / 2));
    MUST(curandGenerate(generator, bits, MANY)), hash("after doubles", MANY);
    MUST(curandGenerateUniformDouble(generator, (double*)bits, MANY / 2)), hash("doubles again", MANY);
    restart(), MUST(curandGenerateNormal(generator, (float*)bits, 6, 1, 2)), rounded("normal", (float*)bits);
    MUST(curandGenerateLogNormal(generator, (float*)bits, 6, 0, 0.5)), rounded("log-normal", (float*)bits);
    restart(), MUST(curandGenerateNormalDouble(generator, (double*)bits, 6, 0, 1)), rounded("normal double", (double*)bits);
    if (kind == CURAND_RNG_PSEUDO_DEFAULT) SHOW(curandGenerateNormal(generator, (float*)bits, 5, 0, 1));
    SHOW(curandGenerateLongLong(generator, (unsigned long long*)bits, 2));
    SHOW(curandDestroyGenerator(generator));
    float host[3];
    MUST(curandCreateGeneratorHost(&generator, kind) || curandGenerateUniform(generator, host, 3));
    list("on the host", host, 3);
}

int main() {
    MUST(cublasCreate(&blas));
    vectors();
    matrices();
    SHOW(cublasDestroy(blas));
    fused(CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_ORDER_ROW);
    for (auto epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS}) fused(epilogue, CUBLASLT_ORDER_COL);
    rounded_once();
    randoms(CURAND_RNG_PSEUDO_DEFAULT);
    randoms(CURAND_RNG_PSEUDO_PHILOX4_32_10);
}
