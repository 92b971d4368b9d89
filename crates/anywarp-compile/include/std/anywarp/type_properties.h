// The part of <type_traits> that asks what a type can do.
#ifndef ANYWARP_STD_TYPE_PROPERTIES_H
#define ANYWARP_STD_TYPE_PROPERTIES_H

#include <anywarp/type_changes.h>

#define ANYWARP_RELATION(name, ...)                                            \
    template <class A, class B> struct name : bool_constant<(__VA_ARGS__)> {}; \
    template <class A, class B> inline constexpr bool name##_v = name<A, B>::value;
// The traits of constructing, copying and moving, in the plain, trivial or nothrow form.
#define ANYWARP_COPY_AND_MOVE(is)                                                              \
    template <class T, class... Args>                                                          \
    struct is##_constructible : bool_constant<__##is##_constructible(T, Args...)> {};          \
    template <class T, class... Args>                                                          \
    inline constexpr bool is##_constructible_v = is##_constructible<T, Args...>::value;        \
    ANYWARP_TRAIT(is##_default_constructible, is##_constructible_v<T>)                         \
    ANYWARP_TRAIT(is##_copy_constructible, is##_constructible_v<T, __from<const T>>)           \
    ANYWARP_TRAIT(is##_move_constructible, is##_constructible_v<T, add_rvalue_reference_t<T>>) \
    ANYWARP_TRAIT(is##_copy_assignable, is##_assignable_v<__from<T>, __from<const T>>)         \
    ANYWARP_TRAIT(is##_move_assignable, is##_assignable_v<__from<T>, add_rvalue_reference_t<T>>)

namespace std {

ANYWARP_TRAIT(is_empty, __is_empty(T))
ANYWARP_TRAIT(is_final, __is_final(T))
ANYWARP_TRAIT(is_abstract, __is_abstract(T))
ANYWARP_TRAIT(is_polymorphic, __is_polymorphic(T))
ANYWARP_TRAIT(is_pod, __is_pod(T))
ANYWARP_TRAIT(is_trivial, __is_trivial(T))
ANYWARP_TRAIT(is_standard_layout, __is_standard_layout(T))
ANYWARP_TRAIT(is_trivially_copyable, __is_trivially_copyable(T))
#if defined(ANYWARP_HIP) || defined(ANYWARP_PTX) && __clang_major__ >= 15
ANYWARP_TRAIT(is_trivially_destructible, __is_trivially_destructible(T))
#else
ANYWARP_TRAIT(is_trivially_destructible, __has_trivial_destructor(T))
#endif

template <class T> using __from = add_lvalue_reference_t<T>;
template <class A, class B, class = void> struct __assigns : false_type {};
template <class A, class B>
struct __assigns<A, B, void_t<decltype(declval<A>() = declval<B>())>> : true_type {};

ANYWARP_RELATION(is_base_of, __is_base_of(A, B))
ANYWARP_RELATION(is_convertible, is_void_v<B> ? is_void_v<A> : __is_convertible_to(A, B))
ANYWARP_RELATION(is_assignable, __assigns<A, B>::value)
ANYWARP_RELATION(is_trivially_assignable, __is_trivially_assignable(A, B))
ANYWARP_RELATION(is_nothrow_assignable, __is_nothrow_assignable(A, B))
ANYWARP_COPY_AND_MOVE(is)
ANYWARP_COPY_AND_MOVE(is_trivially)
ANYWARP_COPY_AND_MOVE(is_nothrow)
#undef ANYWARP_RELATION
#undef ANYWARP_COPY_AND_MOVE

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> inline constexpr size_t alignment_of_v = alignof(T);

template <class T> struct rank : integral_constant<size_t, 0> {};
template <class T> struct rank<T[]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, size_t N> struct rank<T[N]> : rank<T[]> {};
template <class T> inline constexpr size_t rank_v = rank<T>::value;

template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, unsigned Axis>
struct extent<T[], Axis> : integral_constant<size_t, Axis ? extent<T, Axis - 1>::value : 0> {};
template <class T, size_t N, unsigned Axis>
struct extent<T[N], Axis> : integral_constant<size_t, Axis ? extent<T, Axis - 1>::value : N> {};
template <class T, unsigned Axis = 0> inline constexpr size_t extent_v = extent<T, Axis>::value;

} // namespace std

#endif
