// cuBLAS's triangular routines against their definitions, on small integers whose results are exact, and
// cuBLASLt's attributes against its header. It prints what is wrong.
#include "show.h"

#include <complex>
#include <cublasLt.h>
#include <cuda_fp8.h>

using Z = std::complex<double>;

// By columns.
struct Matrix {
    int rows, columns;
    std::vector<Z> values;

    template <class F> Matrix(int rows, int columns, F at) : rows(rows), columns(columns) {
        for (int k = 0; k < rows * columns; k++) values.push_back(at(k % rows, k / rows));
    }
    Z operator()(int i, int j) const { return values[i + j * rows]; }
    cuDoubleComplex* on_device() const { return (cuDoubleComplex*)uploaded(values); }
    bool is_at(cuDoubleComplex* memory) const { return fetched((Z*)memory, values.size()) == values; }
};

Matrix sample(int rows, int columns, int seed) {
    return {rows, columns, [=](int i, int j) { return Z((3 * i + j + seed) % 5 - 2, (i + 2 * j * seed) % 7 - 3); }};
}

Matrix after(int op, const Matrix& a) {
    if (op == CUBLAS_OP_N) return a;
    return {a.columns, a.rows, [&](int i, int j) { return op == CUBLAS_OP_C ? conj(a(j, i)) : a(j, i); }};
}

Matrix product(Z alpha, const Matrix& a, const Matrix& b) {
    return {a.rows, b.columns, [&](int i, int j) {
        Z sum;
        for (int k = 0; k < a.columns; k++) sum += a(i, k) * b(k, j);
        return alpha * sum;
    }};
}

bool is_in(int fill, int i, int j) { return fill == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j; }

cublasHandle_t blas;
const cuDoubleComplex ALPHA = {2, -1}, BETA = {-1, 3}, ZERO = {0, 0};

void trmm(cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal) {
    int size = side == CUBLAS_SIDE_LEFT ? 3 : 2;
    Matrix a = sample(size, size, 1), b = sample(3, 2, 2);
    Matrix used = after(op, {size, size, [&](int i, int j) { return i == j && diagonal ? 1 : is_in(fill, i, j) ? a(i, j) : 0; }});
    Matrix expected = side == CUBLAS_SIDE_LEFT ? product({2, -1}, used, b) : product({2, -1}, b, used);
    auto *input = b.on_device(), *apart = sample(3, 2, 3).on_device();
    for (auto* output : {apart, input}) {
        MUST(cublasZtrmm(blas, side, fill, op, diagonal, 3, 2, &ALPHA, a.on_device(), size, input, 3, output, 3));
        EXPECT(expected.is_at(output));
    }
    MUST(cublasZtrsm(blas, side, fill, op, diagonal, 3, 2, &ZERO, nullptr, size, input, 3));
    EXPECT(product(0, b, sample(2, 2, 1)).is_at(input));
}

void rank_update(bool is_hermitian, cublasFillMode_t fill, bool is_turned, int k) {
    auto turn = is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T, op = is_turned ? turn : CUBLAS_OP_N;
    Matrix a = is_turned ? sample(k, 3, 1) : sample(3, k, 1), c = sample(3, 3, 2);
    Matrix square = product(is_hermitian ? 2 : Z(2, -1), after(op, a), after(turn, after(op, a)));
    Matrix expected(3, 3, [&](int i, int j) {
        Z sum = square(i, j) + (is_hermitian ? -1 : Z(-1, 3)) * c(i, j);
        return !is_in(fill, i, j) ? c(i, j) : is_hermitian && i == j ? sum.real() : sum;
    });
    auto *input = k ? a.on_device() : nullptr, *output = c.on_device();
    int lead = a.rows ? a.rows : 1;
    if (is_hermitian) MUST(cublasZherk(blas, fill, op, 3, k, &ALPHA.x, input, lead, &BETA.x, output, 3));
    else MUST(cublasZsyrk(blas, fill, op, 3, k, &ALPHA, input, lead, &BETA, output, 3));
    EXPECT(expected.is_at(output));
}

void others() {
    Matrix x = sample(3, 1, 1), y = sample(2, 1, 2), a = sample(3, 2, 3), outer = product({2, -1}, x, after(CUBLAS_OP_C, y));
    auto* output = a.on_device();
    MUST(cublasZgerc(blas, 3, 2, &ALPHA, x.on_device(), 1, y.on_device(), 1, output, 3));
    EXPECT(Matrix(3, 2, [&](int i, int j) { return a(i, j) + outer(i, j); }).is_at(output));

    float one = 1, *column = uploaded<float>({2, 3}), *c = uploaded<float>({1, 1, 1, 1});
    MUST(cublasSsyrk(blas, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_C, 2, 1, &one, column, 1, &one, c, 2));
    EXPECT(fetched(c, 4) == std::vector<float>{5, 1, 7, 10});
}

void attributes() {
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulPreference_t preference;
    MUST(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    MUST(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 2, 3, 2) || cublasLtMatmulPreferenceCreate(&preference));
    size_t bytes;
    int value;
    EXPECT(!cublasLtMatmulDescGetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, nullptr, 0, &bytes) && bytes == 8);
    EXPECT(!cublasLtMatmulDescGetAttribute(product, CUBLASLT_MATMUL_DESC_FAST_ACCUM, nullptr, 0, &bytes) && bytes == 1);
    EXPECT(!cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, nullptr, 0, &bytes) && bytes == 4);
    EXPECT(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, nullptr, 0, nullptr) == CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, &value, 4, &bytes) == CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(!cublasLtMatmulDescGetAttribute(product, CUBLASLT_MATMUL_DESC_FILL_MODE, &value, 4, &bytes) && value == CUBLAS_FILL_MODE_FULL);
    EXPECT(!cublasLtMatmulPreferenceGetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &value, 4, &bytes) && value == 256);
}

// The output of 2 * 3 + bias.
template <class In, class Bias, class Out>
Out biased(cublasComputeType_t compute, cudaDataType in, cudaDataType out, Bias bias) {
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t inputs, output;
    MUST(cublasLtMatmulDescCreate(&product, compute, CUDA_R_32F));
    MUST(cublasLtMatrixLayoutCreate(&inputs, in, 1, 1, 1) || cublasLtMatrixLayoutCreate(&output, out, 1, 1, 1));
    auto epilogue = CUBLASLT_EPILOGUE_BIAS;
    Bias* biases = uploaded<Bias>({bias, bias});
    MUST(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4));
    MUST(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &biases, 8));
    float one = 1, zero = 0;
    In *a = uploaded<In>({In(2.f)}), *b = uploaded<In>({In(3.f)});
    Out* d = uploaded<Out>({0});
    MUST(cublasLtMatmul((cublasLtHandle_t)blas, product, &one, a, inputs, b, inputs, &zero, d, output, d, output, nullptr, nullptr, 0, 0));
    return fetched(d, 1)[0];
}

int main() {
    MUST(cublasCreate(&blas));
    for (auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
        for (int k = 0; k < 12; k++) trmm(cublasSideMode_t(k % 2), fill, cublasOperation_t(k / 4), cublasDiagType_t(k / 2 % 2));
        for (int k = 0; k < 8; k++) rank_update(k % 2, fill, k / 2 % 2, k / 4 * 2);
    }
    others();
    attributes();
    EXPECT(biased<signed char, float, signed char>(CUBLAS_COMPUTE_32I, CUDA_R_8I, CUDA_R_8I, 4.f) == 10);
    EXPECT(biased<__nv_fp8_e4m3, __nv_bfloat16, float>(CUBLAS_COMPUTE_32F, CUDA_R_8F_E4M3, CUDA_R_32F, __nv_bfloat16(4.f)) == 10);
}
