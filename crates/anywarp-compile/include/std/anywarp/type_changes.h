// The part of <type_traits> that makes one type from others.
#ifndef ANYWARP_STD_TYPE_CHANGES_H
#define ANYWARP_STD_TYPE_CHANGES_H

#include <anywarp/type_categories.h>

// Defines `name<T>` and `name_t<T>` as a type made from T, or as T where that type can't exist.
#define ANYWARP_MAKE(name, ...)                                                               \
    template <class T, class = void> struct __##name##_of : __type<T> {};                     \
    template <class T> struct __##name##_of<T, void_t<__VA_ARGS__>> : __type<__VA_ARGS__> {}; \
    template <class T> struct name : __##name##_of<T> {};                                     \
    template <class T> using name##_t = typename name<T>::type;

namespace std {

ANYWARP_MAKE(add_const, const T)
ANYWARP_MAKE(add_volatile, volatile T)
ANYWARP_MAKE(add_cv, const volatile T)
ANYWARP_MAKE(add_lvalue_reference, T&)
ANYWARP_MAKE(add_rvalue_reference, T&&)
ANYWARP_MAKE(add_pointer, remove_reference_t<T>*)
#undef ANYWARP_MAKE

template <class T> add_rvalue_reference_t<T> declval() noexcept;

#if __cplusplus >= 202002L
ANYWARP_CHANGE(type_identity)
template <class T> struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }
#endif

ANYWARP_CHANGE(remove_all_extents)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t N> struct remove_all_extents<T[N]> : remove_all_extents<T> {};

template <class T> struct decay {
    using __bare = remove_reference_t<T>;
    using type = conditional_t<is_array_v<__bare> || is_function_v<__bare>,
                               add_pointer_t<remove_extent_t<__bare>>, remove_cv_t<__bare>>;
};
template <class T> using decay_t = typename decay<T>::type;

template <class T> struct underlying_type : __type<__underlying_type(T)> {};
template <class T> using underlying_type_t = typename underlying_type<T>::type;

// Of five integer types from char to long long, the one that answers to T, with T's const.
template <class T, class Char, class Short, class Int, class Long, class LongLong>
struct __resized {
    using __wide = conditional_t<__one_of<T, long long, unsigned long long>, LongLong, Long>;
    using __narrow = conditional_t<sizeof(T) == 1, Char, conditional_t<sizeof(T) == 2, Short, Int>>;
    using __bare = conditional_t<sizeof(T) == 8, __wide, __narrow>;
    using type = conditional_t<is_const_v<T>, const __bare, __bare>;
};
template <class T> struct make_signed : __resized<T, signed char, short, int, long, long long> {};
template <class T>
struct make_unsigned
    : __resized<T, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long> {};
template <class T> using make_signed_t = typename make_signed<T>::type;
template <class T> using make_unsigned_t = typename make_unsigned<T>::type;

template <class...> struct common_type {};
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class A, class B> using __either = decltype(true ? declval<A>() : declval<B>());
template <class A, class B, class = void> struct __common {};
template <class A, class B>
struct __common<A, B, void_t<__either<A, B>>> : decay<__either<A, B>> {};
template <class T> struct common_type<T> : decay<T> {};
template <class A, class B> struct common_type<A, B> : __common<decay_t<A>, decay_t<B>> {};
template <class A, class B, class C, class... Rest>
struct common_type<A, B, C, Rest...> : common_type<common_type_t<A, B>, C, Rest...> {};

// Pointers to members are not covered.
template <class F, class... Args> using __call = decltype(declval<F>()(declval<Args>()...));
template <class Void, class F, class... Args> struct __callable : false_type {};
template <class F, class... Args>
struct __callable<void_t<__call<F, Args...>>, F, Args...> : true_type {};
template <bool, class F, class... Args> struct __result {};
template <class F, class... Args> struct __result<true, F, Args...> : __type<__call<F, Args...>> {};

template <class F, class... Args>
struct is_invocable : bool_constant<__callable<void, F, Args...>::value> {};
template <class F, class... Args>
inline constexpr bool is_invocable_v = is_invocable<F, Args...>::value;
template <class F, class... Args>
struct invoke_result : __result<is_invocable_v<F, Args...>, F, Args...> {};
template <class F, class... Args> using invoke_result_t = typename invoke_result<F, Args...>::type;
template <class> struct result_of;
template <class F, class... Args> struct result_of<F(Args...)> : invoke_result<F, Args...> {};
template <class Call> using result_of_t = typename result_of<Call>::type;

template <size_t Size, size_t Alignment = 16> struct aligned_storage {
    struct type {
        alignas(Alignment) unsigned char __bytes[Size];
    };
};
template <size_t Size, size_t Alignment = 16>
using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;

} // namespace std

#endif
