// Has the compiler describe each kernel's parameters and each global's type, as bytes that the
// host reads from the code object without running anything. `signature.rs` is the reader.
#pragma once

namespace __anywarp {
namespace signature {

enum : char { by_value, writes, reads, end };
enum : char { unknown, boolean, plain_char, signed_integer, unsigned_integer, real, pointer, other };

template <class T> struct bare { using type = T; static constexpr bool is_const = false; };
template <class T> struct bare<const T> : bare<T> { static constexpr bool is_const = true; };
template <class T> struct bare<volatile T> : bare<T> {};
template <class T> struct bare<const volatile T> : bare<const T> {};

// An array counts as its elements.
template <class T> struct element : bare<T> {};
template <class T> struct element<T[]> : element<T> {};
template <class T, decltype(sizeof 0) N> struct element<T[N]> : element<T> {};

template <class T, bool = __is_enum(T)> struct category { static constexpr char value = other; };
template <class T> struct category<T, true> : category<__underlying_type(T)> {};
template <class T> struct category<T*, false> { static constexpr char value = pointer; };

#define ANYWARP_CATEGORY(type, name)                                                               \
    template <> struct category<type, false> { static constexpr char value = name; };
#define ANYWARP_INTEGER(type)                                                                      \
    ANYWARP_CATEGORY(signed type, signed_integer) ANYWARP_CATEGORY(unsigned type, unsigned_integer)
ANYWARP_CATEGORY(bool, boolean)
ANYWARP_CATEGORY(char, plain_char)
ANYWARP_CATEGORY(char16_t, unsigned_integer)
ANYWARP_CATEGORY(char32_t, unsigned_integer)
ANYWARP_CATEGORY(float, real)
ANYWARP_CATEGORY(double, real)
ANYWARP_INTEGER(char)
ANYWARP_INTEGER(short)
ANYWARP_INTEGER(int)
ANYWARP_INTEGER(long)
ANYWARP_INTEGER(long long)
#undef ANYWARP_INTEGER
#undef ANYWARP_CATEGORY

struct layout { char category; unsigned size, align; };

// Only a complete object type can be an array's element.
template <class T, class = T (*)[1], unsigned Size = sizeof(T)> constexpr layout layout_of(int) {
    return {category<T>::value, Size, alignof(T)};
}
template <class T> constexpr layout layout_of(long) { return {unknown, 0, 0}; }

template <class T> struct passing { using type = T; static constexpr char value = by_value; };
template <class T> struct passing<T*> {
    using type = typename element<T>::type;
    static constexpr char value = element<T>::is_const ? reads : writes;
};
template <class T> struct passing<T* __restrict__> : passing<T*> {};
template <class T> struct passing<T&> : passing<T*> {};

template <unsigned N> struct bytes { char data[N]; };

// Passing, category, size, alignment, and this function's own name, which spells out T.
template <class T> constexpr auto describe() {
    bytes<10 + sizeof(__PRETTY_FUNCTION__)> record{};
    constexpr layout found = layout_of<typename passing<T>::type>(0);
    record.data[0] = passing<T>::value;
    record.data[1] = found.category;
    for (unsigned i = 0; i < 4; ++i) {
        record.data[2 + i] = char(found.size >> 8 * i);
        record.data[6 + i] = char(found.align >> 8 * i);
    }
    for (unsigned i = 0; i < sizeof(__PRETTY_FUNCTION__); ++i) {
        record.data[10 + i] = __PRETTY_FUNCTION__[i];
    }
    return record;
}

template <class T> struct record { static constexpr auto value = describe<T>(); };

template <class... Ts> constexpr auto list() {
    bytes<(1 + ... + sizeof(record<Ts>::value))> all{};
    unsigned at = 0;
    [[maybe_unused]] auto append = [&](auto one) {
        for (char byte : one.data) all.data[at++] = byte;
    };
    (append(record<Ts>::value), ...);
    all.data[at] = end;
    return all;
}

template <class F> struct of_kernel;
template <class F> struct of_kernel<F* const> : of_kernel<F*> {};
template <class... Ps> struct of_kernel<void (*)(Ps...) noexcept> : of_kernel<void (*)(Ps...)> {};
template <class... Ps> struct of_kernel<void (*)(Ps...)> {
    static constexpr auto get() { return list<Ps...>(); }
};

template <class T> struct of_global {
    static constexpr auto get() { return list<T*>(); }
};

} // namespace signature
} // namespace __anywarp

#ifdef ANYWARP_CPU
#define ANYWARP_TABLE __attribute__((visibility("default"), used)) extern constexpr
#else
#define ANYWARP_TABLE __device__
#endif

#define ANYWARP_DESCRIBE(symbol, what, ...)                                                        \
    using symbol##_type = __anywarp::signature::what<decltype(__VA_ARGS__)>;                       \
    extern "C" {                                                                                   \
    ANYWARP_TABLE decltype(symbol##_type::get()) symbol = symbol##_type::get();                    \
    }
