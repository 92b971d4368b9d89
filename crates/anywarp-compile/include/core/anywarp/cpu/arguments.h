// Calling a kernel with the arguments that the host packed end to end.
#pragma once

namespace __anywarp {

template <size_t... I> struct indices {};

#ifdef __clang__
template <class, size_t... I> using indices_of = indices<I...>;
template <size_t N> using make_indices = __make_integer_seq<indices_of, size_t, N>;
#else
template <size_t N> using make_indices = indices<__integer_pack(N)...>;
#endif

// A launch copies its arguments as bytes, and runs no constructor or destructor. So a T is passed
// as whichever kind of reference it is trivially made from.
template <class T, class From>
constexpr bool is_copied_as_bytes = __has_trivial_destructor(T) && __is_trivially_constructible(T, From);

template <bool First, class A, class B> struct either {
    using type = A;
};
template <class A, class B> struct either<false, A, B> {
    using type = B;
};

template <class T>
using source_of = typename either<
    is_copied_as_bytes<T, const T&>, const T&,
    typename either<is_copied_as_bytes<T, T&>, T&, T&&>::type>::type;

// If T is trivially made from no reference, the C++ ABI passes the address of a copy. So the kernel
// is called as if its parameter were a reference.
template <class T> using passed = typename either<is_copied_as_bytes<T, source_of<T>>, T, source_of<T>>::type;

// An argument, copied from where it may be unaligned.
template <size_t I, class T> struct argument {
    using type = passed<T>;
    static constexpr unsigned bytes = sizeof(T);
    union {
        T value;
    };

    ANYWARP_ENGINE explicit argument(const unsigned char* from) {
        __builtin_memcpy(static_cast<void*>(this), from, sizeof(T));
    }
    ANYWARP_ENGINE ~argument() {}
    ANYWARP_ENGINE source_of<T> get() { return static_cast<source_of<T>>(value); }
};

// The host passes a reference as an address.
template <size_t I, class T> struct argument<I, T&> : argument<I, T*> {
    using type = T&;
    using argument<I, T*>::argument;
    ANYWARP_ENGINE T& get() { return *this->value; }
};

template <class Indices, class... P> struct arguments;
template <size_t... I, class... P> struct arguments<indices<I...>, P...> : argument<I, P>... {
    static constexpr unsigned sizes[] = {sizeof...(P), argument<I, P>::bytes...};

    template <size_t N> static constexpr size_t offset = (0 + ... + (I < N ? sizes[I + 1] : 0));

    static constexpr size_t bytes = offset<sizeof...(P)>;

    ANYWARP_ENGINE explicit arguments([[maybe_unused]] const unsigned char* from)
        : argument<I, P>(from + offset<I>)... {}

    // The kernel may change a copy that it is passed the address of, so each call needs its own.
    template <auto Kernel> ANYWARP_ENGINE void call() {
        reinterpret_cast<void (*)(typename argument<I, P>::type...)>(Kernel)(argument<I, P>::get()...);
    }
};

template <class... P> arguments<make_indices<sizeof...(P)>, P...> arguments_for(void (*)(P...));

template <auto Kernel> using arguments_of = decltype(arguments_for(Kernel));

} // namespace __anywarp
