// WMMA, as PTX's `wmma` instructions. Where there is no PTX, the front end sets its users aside.
#ifndef ANYWARP_MMA_H
#define ANYWARP_MMA_H

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#if defined(ANYWARP_PTX) || defined(ANYWARP_CUDA)

#include <anywarp/fragment.h>

namespace __anywarp::matrix {

// A fragment as eight registers, the most that any has. So every instruction can be given the same
// operands, and names as many as it needs.
template <class Word> struct registers {
    Word at[8] = {};

    registers() = default;
    template <class Fragment> ANYWARP_FN registers(const Fragment& from) { memcpy(at, from.x, sizeof from.x); }
    template <class Fragment> ANYWARP_FN void store(Fragment& to) const {
        memcpy(static_cast<void*>(to.x), at, sizeof to.x);
    }
};

} // namespace __anywarp::matrix

namespace nvcuda::wmma {

ANYWARP_FN float __float_to_tf32(float value) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return __uint_as_float(bits);
}

// `R` is an operand's constraint: r for words of 32 bits, and l for doubles.
#define ANYWARP_WORDS_r __anywarp::matrix::registers<unsigned>
#define ANYWARP_WORDS_l __anywarp::matrix::registers<unsigned long long>
#define ANYWARP_EIGHT(c, of) \
    c(of.at[0]), c(of.at[1]), c(of.at[2]), c(of.at[3]), c(of.at[4]), c(of.at[5]), c(of.at[6]), c(of.at[7])
#define ANYWARP_INOUT_r "+r"
#define ANYWARP_INOUT_l "+l"
#define ANYWARP_D1 "{%0}"
#define ANYWARP_D2 "{%0, %1}"
#define ANYWARP_D4 "{%0, %1, %2, %3}"
#define ANYWARP_D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define ANYWARP_A1 "{%8}"
#define ANYWARP_A2 "{%8, %9}"
#define ANYWARP_A4 "{%8, %9, %10, %11}"
#define ANYWARP_A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define ANYWARP_B1 "{%16}"
#define ANYWARP_B2 "{%16, %17}"
#define ANYWARP_B4 "{%16, %17, %18, %19}"
#define ANYWARP_B8 "{%16, %17, %18, %19, %20, %21, %22, %23}"
#define ANYWARP_SHAPE(m, n, k) ".m" #m "n" #n "k" #k

// The comment is the front end's mark of what AMD has only by way of PTX.
#define ANYWARP_MOVE(R, text)                                                                      \
    asm volatile("/*ptx*/ wmma." text                                                                      \
                 : ANYWARP_EIGHT(ANYWARP_INOUT_##R, words)                                         \
                 : "l"(memory), "r"(stride)                                                        \
                 : "memory")
#define ANYWARP_LOAD(which, layout, m, n, k, type, R, count)                                       \
    ANYWARP_MOVE(R, "load." #which ".sync.aligned." #layout ANYWARP_SHAPE(m, n, k) "." #type " "   \
                    ANYWARP_D##count ", [%8], %9;")
#define ANYWARP_STORE(layout, m, n, k, type, R, count)                                             \
    ANYWARP_MOVE(R, "store.d.sync.aligned." #layout ANYWARP_SHAPE(m, n, k) "." #type " [%8], "     \
                    ANYWARP_D##count ", %9;")

#define ANYWARP_FACTOR(which, layout, m, n, k, T, InMemory, type, R, count)                        \
    ANYWARP_FN void load_matrix_sync(fragment<matrix_##which, m, n, k, T, layout##_major>& to,     \
                                     const InMemory* memory, unsigned stride) {                    \
        ANYWARP_WORDS_##R words;                                                                   \
        ANYWARP_LOAD(which, layout, m, n, k, type, R, count);                                      \
        words.store(to);                                                                           \
    }
#define ANYWARP_FACTORS(m, n, k, T, InMemory, type, R, in_a, in_b)                                 \
    ANYWARP_FACTOR(a, row, m, n, k, T, InMemory, type, R, in_a)                                    \
    ANYWARP_FACTOR(a, col, m, n, k, T, InMemory, type, R, in_a)                                    \
    ANYWARP_FACTOR(b, row, m, n, k, T, InMemory, type, R, in_b)                                    \
    ANYWARP_FACTOR(b, col, m, n, k, T, InMemory, type, R, in_b)

#define ANYWARP_SUMS(m, n, k, T, type, R, count)                                                   \
    ANYWARP_FN void load_matrix_sync(fragment<accumulator, m, n, k, T>& to, const T* memory,       \
                                     unsigned stride, layout_t layout) {                           \
        ANYWARP_WORDS_##R words;                                                                   \
        if (layout == mem_row_major) ANYWARP_LOAD(c, row, m, n, k, type, R, count);                \
        else ANYWARP_LOAD(c, col, m, n, k, type, R, count);                                        \
        words.store(to);                                                                           \
    }                                                                                              \
    ANYWARP_FN void store_matrix_sync(T* memory, const fragment<accumulator, m, n, k, T>& from,    \
                                      unsigned stride, layout_t layout) {                          \
        ANYWARP_WORDS_##R words(from);                                                             \
        if (layout == mem_row_major) ANYWARP_STORE(row, m, n, k, type, R, count);                  \
        else ANYWARP_STORE(col, m, n, k, type, R, count);                                          \
    }

#define ANYWARP_MULTIPLY(R, text)                                                                  \
    asm volatile("/*ptx*/ wmma.mma" text                                                                   \
                 : ANYWARP_EIGHT(ANYWARP_INOUT_##R, sums)                                          \
                 : ANYWARP_EIGHT(#R, left), ANYWARP_EIGHT(#R, right))
#define ANYWARP_OPERANDS(d, a, b, c) " " ANYWARP_D##d ", " ANYWARP_A##a ", " ANYWARP_B##b ", " ANYWARP_D##c ";"
#define ANYWARP_FRAGMENTS(of_a, of_b, m, n, k, T, D, C)                                            \
    fragment<accumulator, m, n, k, D>& d, const fragment<matrix_a, m, n, k, T, of_a##_major>& a,   \
        const fragment<matrix_b, m, n, k, T, of_b##_major>& b, const fragment<accumulator, m, n, k, C>& c

// Only integers can saturate, so each kind has its own last parameter and its own statement.
#define ANYWARP_OF_FLOATS(R, opcode, operands) ANYWARP_MULTIPLY(R, opcode operands)
#define ANYWARP_OF_FLOATS_OPTION
#define ANYWARP_OF_INTEGERS(R, opcode, operands)                                                      \
    if (saturates) ANYWARP_MULTIPLY(R, opcode ".satfinite" operands);                              \
    else ANYWARP_MULTIPLY(R, opcode operands)
#define ANYWARP_OF_INTEGERS_OPTION , bool saturates = false
#define ANYWARP_PRODUCT(of_a, of_b, m, n, k, T, D, C, Kind, types, R, operands)                    \
    ANYWARP_FN void mma_sync(ANYWARP_FRAGMENTS(of_a, of_b, m, n, k, T, D, C) ANYWARP_##Kind##_OPTION) { \
        ANYWARP_WORDS_##R sums(c), left(a), right(b);                                              \
        ANYWARP_##Kind(R, ".sync.aligned." #of_a "." #of_b ANYWARP_SHAPE(m, n, k) types, operands); \
        sums.store(d);                                                                             \
    }
#define ANYWARP_PRODUCTS(...)                                                                      \
    ANYWARP_PRODUCT(row, row, __VA_ARGS__) ANYWARP_PRODUCT(row, col, __VA_ARGS__)                  \
    ANYWARP_PRODUCT(col, row, __VA_ARGS__) ANYWARP_PRODUCT(col, col, __VA_ARGS__)

#define ANYWARP_HALVES(m, n, D, C, types, in_d, in_c)                                              \
    ANYWARP_PRODUCTS(m, n, 16, __half, D, C, OF_FLOATS, types, r, ANYWARP_OPERANDS(in_d, 8, 8, in_c))
#define ANYWARP_BYTES(m, n, T, type, in_a, in_b)                                                   \
    ANYWARP_FACTORS(m, n, 16, T, T, type, r, in_a, in_b)                                           \
    ANYWARP_PRODUCTS(m, n, 16, T, int, int, OF_INTEGERS, ".s32." #type "." #type ".s32", r,   \
                     ANYWARP_OPERANDS(8, in_a, in_b, 8))
// The registers of each factor are given for bytes, and then for bfloat16.
#define ANYWARP_DEPTH_16(m, n, a8, b8, a16, b16)                                                   \
    ANYWARP_SUMS(m, n, 16, __half, f16, r, 4)                                                      \
    ANYWARP_SUMS(m, n, 16, float, f32, r, 8)                                                       \
    ANYWARP_SUMS(m, n, 16, int, s32, r, 8)                                                         \
    ANYWARP_FACTORS(m, n, 16, __half, __half, f16, r, 8, 8)                                        \
    ANYWARP_HALVES(m, n, __half, __half, ".f16.f16", 4, 4)                                         \
    ANYWARP_HALVES(m, n, __half, float, ".f16.f32", 4, 8)                                          \
    ANYWARP_HALVES(m, n, float, __half, ".f32.f16", 8, 4)                                          \
    ANYWARP_HALVES(m, n, float, float, ".f32.f32", 8, 8)                                           \
    ANYWARP_BYTES(m, n, signed char, s8, a8, b8)                                                   \
    ANYWARP_BYTES(m, n, unsigned char, u8, a8, b8)                                                 \
    ANYWARP_FACTORS(m, n, 16, __nv_bfloat16, __nv_bfloat16, bf16, r, a16, b16)                     \
    ANYWARP_PRODUCTS(m, n, 16, __nv_bfloat16, float, float, OF_FLOATS, ".f32.bf16.bf16.f32", r, \
                     ANYWARP_OPERANDS(8, a16, b16, 8))
ANYWARP_DEPTH_16(16, 16, 2, 2, 4, 4)
ANYWARP_DEPTH_16(32, 8, 4, 1, 8, 2)
ANYWARP_DEPTH_16(8, 32, 1, 4, 2, 8)

ANYWARP_SUMS(16, 16, 8, float, f32, r, 8)
ANYWARP_FACTORS(16, 16, 8, precision::tf32, float, tf32, r, 4, 4)
ANYWARP_PRODUCTS(16, 16, 8, precision::tf32, float, float, OF_FLOATS, ".f32.tf32.tf32.f32", r,
                 ANYWARP_OPERANDS(8, 4, 4, 8))

ANYWARP_SUMS(8, 8, 4, double, f64, l, 2)
ANYWARP_FACTORS(8, 8, 4, double, double, f64, l, 1, 1)
ANYWARP_PRODUCTS(8, 8, 4, double, double, double, OF_FLOATS, ".f64.f64.f64.f64", l,
                 ANYWARP_OPERANDS(2, 1, 1, 2))

#define ANYWARP_PACKED(k, type)                                                                    \
    ANYWARP_FACTOR(a, row, 8, 8, k, experimental::precision::type, void, type, r, 1)               \
    ANYWARP_FACTOR(b, col, 8, 8, k, experimental::precision::type, void, type, r, 1)
#define ANYWARP_NIBBLES(type)                                                                      \
    ANYWARP_PACKED(32, type)                                                                       \
    ANYWARP_PRODUCT(row, col, 8, 8, 32, experimental::precision::type, int, int, OF_INTEGERS, \
                    ".s32." #type "." #type ".s32", r, ANYWARP_OPERANDS(2, 1, 1, 2))
ANYWARP_SUMS(8, 8, 32, int, s32, r, 2)
ANYWARP_NIBBLES(s4)
ANYWARP_NIBBLES(u4)

ANYWARP_SUMS(8, 8, 128, int, s32, r, 2)
ANYWARP_PACKED(128, b1)
ANYWARP_FN void bmma_sync(ANYWARP_FRAGMENTS(row, col, 8, 8, 128, experimental::precision::b1, int, int),
                          experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    ANYWARP_WORDS_r sums(c), left(a), right(b);
#define ANYWARP_BITS ".popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32" ANYWARP_OPERANDS(2, 1, 1, 2)
    if (op == experimental::bmmaBitOpXOR) ANYWARP_MULTIPLY(r, ".xor" ANYWARP_BITS);
    else ANYWARP_MULTIPLY(r, ".and" ANYWARP_BITS);
    sums.store(d);
}

} // namespace nvcuda::wmma

#endif
#endif
