// The base of <type_traits>: constants, logic, and what kind of type a type is.
#ifndef ANYWARP_STD_TYPE_CATEGORIES_H
#define ANYWARP_STD_TYPE_CATEGORIES_H

#include <stddef.h>

// Defines `name<T>` and `name_v<T>` from a condition on T.
#define ANYWARP_TRAIT(name, ...)                                      \
    template <class T> struct name : bool_constant<(__VA_ARGS__)> {}; \
    template <class T> inline constexpr bool name##_v = name<T>::value;
// Defines `name<T>` and `name_t<T>`, with T itself as the result until specialised.
#define ANYWARP_CHANGE(name)                       \
    template <class T> struct name : __type<T> {}; \
    template <class T> using name##_t = typename name<T>::type;

namespace std {

template <class T, T Value> struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = Value;
    constexpr operator T() const noexcept { return Value; }
    constexpr T operator()() const noexcept { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class T> struct __type {
    using type = T;
};
template <class...> using void_t = void;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> : __type<T> {};
template <bool If, class T = void> using enable_if_t = typename enable_if<If, T>::type;

template <bool, class Then, class Else> struct conditional : __type<Then> {};
template <class Then, class Else> struct conditional<false, Then, Else> : __type<Else> {};
template <bool If, class Then, class Else>
using conditional_t = typename conditional<If, Then, Else>::type;

template <class...> struct conjunction : true_type {};
template <class B> struct conjunction<B> : B {};
template <class B, class... Rest>
struct conjunction<B, Rest...> : conditional_t<bool(B::value), conjunction<Rest...>, B> {};
template <class... B> inline constexpr bool conjunction_v = conjunction<B...>::value;

template <class...> struct disjunction : false_type {};
template <class B> struct disjunction<B> : B {};
template <class B, class... Rest>
struct disjunction<B, Rest...> : conditional_t<bool(B::value), B, disjunction<Rest...>> {};
template <class... B> inline constexpr bool disjunction_v = disjunction<B...>::value;

ANYWARP_TRAIT(negation, !bool(T::value))

template <class, class> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class A, class B> inline constexpr bool is_same_v = is_same<A, B>::value;

ANYWARP_CHANGE(remove_const)
template <class T> struct remove_const<const T> : __type<T> {};
ANYWARP_CHANGE(remove_volatile)
template <class T> struct remove_volatile<volatile T> : __type<T> {};
template <class T> struct remove_cv : remove_const<remove_volatile_t<T>> {};
template <class T> using remove_cv_t = typename remove_cv<T>::type;
ANYWARP_CHANGE(remove_reference)
template <class T> struct remove_reference<T&> : __type<T> {};
template <class T> struct remove_reference<T&&> : __type<T> {};
ANYWARP_CHANGE(remove_pointer)
template <class T> struct remove_pointer<T*> : __type<T> {};
template <class T> struct remove_pointer<T* const> : __type<T> {};
template <class T> struct remove_pointer<T* volatile> : __type<T> {};
template <class T> struct remove_pointer<T* const volatile> : __type<T> {};
ANYWARP_CHANGE(remove_extent)
template <class T> struct remove_extent<T[]> : __type<T> {};
template <class T, size_t N> struct remove_extent<T[N]> : __type<T> {};

template <class T, class... Choices>
inline constexpr bool __one_of = (is_same_v<remove_cv_t<T>, Choices> || ...);
template <class> struct __member_pointer : false_type {};
template <class T, class Class> struct __member_pointer<T Class::*> : true_type {};

ANYWARP_TRAIT(is_void, __one_of<T, void>)
ANYWARP_TRAIT(is_null_pointer, __one_of<T, nullptr_t>)
ANYWARP_TRAIT(is_integral,
              __one_of<T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t,
                       short, unsigned short, int, unsigned, long, unsigned long, long long,
                       unsigned long long>)
ANYWARP_TRAIT(is_floating_point, __one_of<T, float, double, long double>)
ANYWARP_TRAIT(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
ANYWARP_TRAIT(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
ANYWARP_TRAIT(is_compound, !is_fundamental_v<T>)
ANYWARP_TRAIT(is_const, !is_same_v<T, remove_const_t<T>>)
ANYWARP_TRAIT(is_volatile, !is_same_v<T, remove_volatile_t<T>>)
ANYWARP_TRAIT(is_array, !is_same_v<T, remove_extent_t<T>>)
ANYWARP_TRAIT(is_pointer, !is_same_v<T, remove_pointer_t<T>>)
ANYWARP_TRAIT(is_member_pointer, __member_pointer<remove_cv_t<T>>::value)
ANYWARP_TRAIT(is_reference, !is_same_v<T, remove_reference_t<T>>)
ANYWARP_TRAIT(is_lvalue_reference, false)
template <class T> struct is_lvalue_reference<T&> : true_type {};
ANYWARP_TRAIT(is_rvalue_reference, is_reference_v<T> && !is_lvalue_reference_v<T>)
ANYWARP_TRAIT(is_enum, __is_enum(T))
ANYWARP_TRAIT(is_union, __is_union(T))
ANYWARP_TRAIT(is_class, __is_class(T))
// Only functions and references ignore const.
ANYWARP_TRAIT(is_function, !is_const_v<const T> && !is_reference_v<T>)
ANYWARP_TRAIT(is_object, is_const_v<const T> && !is_void_v<T>)
ANYWARP_TRAIT(is_scalar, is_object_v<T> && !is_array_v<T> && !is_class_v<T> && !is_union_v<T>)

template <class T, bool = is_arithmetic_v<T>> struct __goes_negative : false_type {};
template <class T> struct __goes_negative<T, true> : bool_constant<(T(-1) < T(1))> {};
ANYWARP_TRAIT(is_signed, __goes_negative<T>::value)
ANYWARP_TRAIT(is_unsigned, is_arithmetic_v<T> && !is_signed_v<T>)

} // namespace std

#endif
