// Runs common operations on ggml's CUDA back end and on its CPU's, and prints how far apart the results are.
#include <ggml-alloc.h>
#include <ggml-cpu.h>
#include <ggml-cuda.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <random>
#include <string>
#include <vector>

using Context = ggml_context*;
using Tensor = ggml_tensor*;
using Build = std::function<Tensor(Context)>;

// Integers are indices below this.
constexpr int INDICES = 4;

void fill(Tensor t, std::mt19937& random) {
    std::vector<float> values(ggml_nelements(t));
    std::vector<char> bytes(ggml_nbytes(t));
    for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
    if (t->type == GGML_TYPE_I32) {
        for (size_t at = 0; at < values.size(); at++) ((int*)bytes.data())[at] = (at + at / t->ne[0]) % INDICES;
    } else {
        ggml_quantize_chunk(t->type, values.data(), bytes.data(), 0, ggml_nrows(t), t->ne[0], nullptr);
    }
    ggml_backend_tensor_set(t, bytes.data(), 0, bytes.size());
}

// Empty if the back end doesn't have the operation.
std::vector<float> run(ggml_backend_t backend, const Build& build) {
    Context c = ggml_init({64 * ggml_tensor_overhead() + ggml_graph_overhead(), nullptr, true});
    Tensor result = build(c);
    if (!ggml_backend_supports_op(backend, result)) return {};
    if (result->type != GGML_TYPE_F32) result = ggml_cast(c, result, GGML_TYPE_F32);
    ggml_cgraph* graph = ggml_new_graph(c);
    ggml_build_forward_expand(graph, result);
    ggml_backend_buffer_t buffer = ggml_backend_alloc_ctx_tensors(c, backend);
    std::mt19937 random(1);
    for (Tensor t = ggml_get_first_tensor(c); t; t = ggml_get_next_tensor(c, t)) {
        if (t->op == GGML_OP_NONE) fill(t, random);
    }
    std::vector<float> values(ggml_backend_graph_compute(backend, graph) ? 0 : ggml_nelements(result));
    ggml_backend_tensor_get(result, values.data(), 0, 4 * values.size());
    ggml_backend_buffer_free(buffer);
    ggml_free(c);
    return values;
}

int main() {
    ggml_backend_t cuda = ggml_backend_cuda_init(0), cpu = ggml_backend_cpu_init();
    int count = 0, failures = 0;
    // The measure is the squared error over the squared size, and the limits are those of ggml's own tests.
    auto check = [&](std::string name, Build build, double limit = 1e-7) {
        std::vector<float> ours = run(cuda, build), theirs = run(cpu, build);
        double error = 0, size = 0;
        for (size_t at = 0; at < ours.size(); at++) error += std::pow(ours[at] - theirs[at], 2), size += theirs[at] * theirs[at];
        bool holds = error / size <= limit;
        std::printf("%-28s %.1e %s\n", name.c_str(), error / size, holds ? "ok" : "FAILED");
        std::fflush(stdout);
        count++, failures += !holds;
    };
    auto of = [](Context c, ggml_type type, int x, int y = 1, int z = 1) { return ggml_new_tensor_3d(c, type, x, y, z); };
    auto real = [&](Context c, int x = 200, int y = 7, int z = 3) { return of(c, GGML_TYPE_F32, x, y, z); };
#define CHECK(name, ...) check(#name, [&](Context c) { return ggml_##name(c, __VA_ARGS__); })
    CHECK(add, real(c), real(c, 200, 1, 1));
    CHECK(sub, real(c), real(c));
    CHECK(mul, real(c), real(c, 200, 7, 1));
    CHECK(div, real(c), real(c));
    CHECK(scale, real(c), 1.5f);
    CHECK(sqr, real(c));
    CHECK(sin, real(c));
    CHECK(tanh, real(c));
    CHECK(relu, real(c));
    CHECK(silu, real(c));
    CHECK(sigmoid, real(c));
    CHECK(gelu_erf, real(c));
    CHECK(swiglu, real(c));
    CHECK(clamp, ggml_dup(c, real(c)), -0.5f, 0.25f);
    CHECK(soft_max, real(c, 1000));
    CHECK(norm, real(c), 1e-5f);
    CHECK(rms_norm, real(c, 1024), 1e-5f);
    CHECK(group_norm, real(c, 10, 8, 6), 3, 1e-5f);
    CHECK(sum_rows, real(c));
    CHECK(sum, real(c));
    CHECK(mean, real(c));
    CHECK(cumsum, real(c));
    CHECK(argmax, real(c, 500, 4, 1));
    CHECK(argsort, real(c), GGML_SORT_ORDER_DESC);
    CHECK(concat, real(c), real(c), 1);
    CHECK(repeat, real(c, 200, 1, 1), real(c));
    CHECK(pad, real(c), 3, 1, 0, 0);
    CHECK(cont, ggml_permute(c, real(c), 2, 0, 1, 3));
    CHECK(cast, real(c), GGML_TYPE_F16);
    CHECK(rope, real(c, 64, 4, 5), of(c, GGML_TYPE_I32, 5), 64, GGML_ROPE_TYPE_NEOX);
    CHECK(im2col, of(c, GGML_TYPE_F16, 3, 3, 2), real(c, 12, 10, 2), 1, 1, 1, 1, 1, 1, true, GGML_TYPE_F32);
    CHECK(pool_2d, real(c, 12, 10, 2), GGML_OP_POOL_MAX, 2, 2, 2, 2, 0, 0);
    CHECK(out_prod, real(c, 40, 9, 1), real(c, 24, 9, 1));
    // The CPU reads this one from a table of halves.
    check("gelu", [&](Context c) { return ggml_gelu(c, real(c)); }, 1e-6);
    for (ggml_type type : {GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_BF16, GGML_TYPE_Q4_0, GGML_TYPE_Q8_0, GGML_TYPE_Q4_K, GGML_TYPE_Q6_K}) {
        std::string name = ggml_type_name(type);
        if (ggml_blck_size(type) < 256)
            check("get_rows " + name, [&](Context c) { return ggml_get_rows(c, of(c, type, 256, 8), of(c, GGML_TYPE_I32, 5)); });
        for (int columns : {1, 8, 40})
            check("mul_mat " + name + " by " + std::to_string(columns),
                  [&](Context c) { return ggml_mul_mat(c, of(c, type, 256, 64, 2), real(c, 256, columns, 2)); }, 5e-4);
    }
    check("mul_mat_id q4_0", [&](Context c) {
        return ggml_mul_mat_id(c, of(c, GGML_TYPE_Q4_0, 256, 32, INDICES), real(c, 256, 2, 3), of(c, GGML_TYPE_I32, 2, 3));
    }, 5e-4);
    for (int queries : {1, 16})
        check("flash_attn_ext of " + std::to_string(queries), [&](Context c) {
            return ggml_flash_attn_ext(c, real(c, 64, queries, 2), of(c, GGML_TYPE_F16, 64, 256, 2), of(c, GGML_TYPE_F16, 64, 256, 2),
                                       nullptr, 0.125f, 0, 0);
        }, 5e-4);
    std::printf("%d of %d agree\n", count - failures, count);
    return failures > 0;
}
