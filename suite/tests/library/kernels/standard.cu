// What the standard headers must give device code at compile time.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda/std/array>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <functional>
#include <initializer_list>
#include <limits>
#include <math_constants.h>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

namespace checks {

using namespace std;

struct plain {
    char tag;
    double value;
};
struct derived : plain {
    constexpr derived(int) : plain{} {}
};
enum class small : short {};

static_assert(sizeof(int8_t) == 1 && sizeof(uint64_t) == 8 && sizeof(uintptr_t) == sizeof(void*));
static_assert(INT32_MIN == -2147483647 - 1 && UINT64_MAX + 1 == 0 && SIZE_MAX == size_t(-1));
static_assert(is_same_v<decltype(INT64_C(1)), int64_t> && LLONG_MAX > LLONG_MIN);

static_assert(numeric_limits<short>::min() == -32768 && numeric_limits<uint8_t>::max() == 255);
static_assert(numeric_limits<int64_t>::lowest() == INT64_MIN && numeric_limits<bool>::max());
static_assert(numeric_limits<int>::digits == 31 && numeric_limits<uint64_t>::digits10 == 19);
static_assert(numeric_limits<const float>::infinity() > FLT_MAX && INFINITY > DBL_MAX);
static_assert(numeric_limits<double>::max_digits10 == 17 && !numeric_limits<plain>::is_specialized);
static_assert(cuda::std::numeric_limits<unsigned>::max() == UINT_MAX);

static_assert(is_integral_v<const char> && !is_integral_v<small> && is_floating_point_v<double>);
static_assert(is_signed_v<float> && is_unsigned_v<bool> && !is_signed_v<int*>);
static_assert(is_pointer_v<int* const> && is_array_v<int[2]> && is_function_v<int(int)>);
static_assert(is_scalar_v<small> && is_class_v<plain> && is_enum_v<small> && !is_object_v<int&>);
static_assert(is_same_v<decay_t<const int (&)[2]>, const int*>);
static_assert(is_same_v<remove_cv_t<const volatile int>, int>);
static_assert(is_same_v<add_lvalue_reference_t<void>, void>);
static_assert(is_same_v<make_unsigned_t<const long>, const unsigned long>);
static_assert(is_same_v<make_signed_t<unsigned char>, signed char>);
static_assert(is_same_v<underlying_type_t<small>, short>);
static_assert(is_same_v<common_type_t<char, float, long>, float>);
static_assert(is_same_v<invoke_result_t<plus<>, int, double>, double>);
static_assert(is_same_v<conditional_t<false, int, enable_if_t<true, char>>, char>);
static_assert(is_base_of_v<plain, derived> && is_convertible_v<int, derived>);
static_assert(!is_convertible_v<small, int> && !is_default_constructible_v<derived>);
static_assert(is_trivially_copyable_v<plain> && is_copy_assignable_v<plain>);
static_assert(is_nothrow_move_constructible_v<plain> && !is_assignable_v<const int&, int>);
static_assert(conjunction_v<true_type, negation<false_type>> && !disjunction_v<>);
static_assert(rank_v<int[2][3]> == 2 && extent_v<int[2][3], 1> == 3 && alignment_of_v<plain> == 8);
static_assert(cuda::std::is_same<cuda::std::remove_reference<int&&>::type, int>::value);

static_assert(is_same_v<make_index_sequence<5>, index_sequence<0, 1, 2, 3, 4>>);
static_assert(make_integer_sequence<int, 1000>::size() == 1000);
static_assert(tuple_size_v<tuple<int, char>> == 2 && get<1>(make_tuple(1, 'x')) == 'x');
static_assert(is_same_v<tuple_element_t<1, const pair<int, char>>, const char>);
static_assert(sizeof(array<short, 3>) == 6 && array<int, 3>{4, 5, 6}.back() == 6);
static_assert(array<int, 0>{}.empty() && max({1, 3, 2}) == 3);

} // namespace checks
