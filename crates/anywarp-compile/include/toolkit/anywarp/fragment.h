// WMMA's fragments, with the sizes of NVIDIA's.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace nvcuda::wmma

namespace __anywarp::matrix {

// What holds elements of a type, and how many each holds.
template <class T, int Count = 1> struct held_in {
    using type = T;
    static constexpr int count = Count;
};
template <class T> struct storage : held_in<T> {};
template <> struct storage<nvcuda::wmma::precision::tf32> : held_in<float> {};
template <> struct storage<nvcuda::wmma::experimental::precision::u4> : held_in<unsigned, 8> {};
template <> struct storage<nvcuda::wmma::experimental::precision::s4> : held_in<int, 8> {};
template <> struct storage<nvcuda::wmma::experimental::precision::b1> : held_in<unsigned, 32> {};

template <class A, class B> constexpr bool is = false;
template <class A> constexpr bool is<A, A> = true;

// A lane's elements. It always has 16 of a factor of halves, some of them more than once.
template <class Use, int M, int N, int K, class T>
constexpr int share = is<Use, nvcuda::wmma::accumulator> ? M * N / 32
                      : is<T, __half>                    ? 16
                                                         : (is<Use, nvcuda::wmma::matrix_a> ? M : N) * K / 32;

} // namespace __anywarp::matrix

namespace nvcuda::wmma {

template <class Use, int M, int N, int K, class T, class Layout = void> struct alignas(8) fragment {
    using element_type = T;
    using storage_element_type = typename __anywarp::matrix::storage<T>::type;
    enum { num_elements = __anywarp::matrix::share<Use, M, N, K, T> };
    enum { num_storage_elements = num_elements / __anywarp::matrix::storage<T>::count };
    storage_element_type x[num_storage_elements];
};

template <class T, class Use, int M, int N, int K, class Layout>
ANYWARP_FN void fill_fragment(fragment<Use, M, N, K, T, Layout>& to,
                              const typename __anywarp::matrix::storage<T>::type& value) {
    constexpr int count = __anywarp::matrix::storage<T>::count;
    for (auto& element : to.x) {
        if constexpr (count > 1) {
            constexpr unsigned ones = (1u << 32 / count) - 1;
            element = (value & ones) * (~0u / ones);
        } else {
            element = value;
        }
    }
}

} // namespace nvcuda::wmma
