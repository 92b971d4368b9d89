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

// An argument, copied from where it may be unaligned.
template <size_t I, class T> struct argument {
    static constexpr unsigned bytes = sizeof(T);
    union {
        T value;
    };

    ANYWARP_ENGINE explicit argument(const unsigned char* from) {
        __builtin_memcpy(static_cast<void*>(this), from, sizeof(T));
    }
    ANYWARP_ENGINE ~argument() {}
    ANYWARP_ENGINE T& get() { return value; }
};

// The host passes a reference as an address.
template <size_t I, class T> struct argument<I, T&> : argument<I, T*> {
    using argument<I, T*>::argument;
    ANYWARP_ENGINE T& get() { return *this->value; }
};

template <class Indices, class... P> struct arguments;
template <size_t... I, class... P> struct arguments<indices<I...>, P...> : argument<I, P>... {
    static constexpr unsigned sizes[] = {sizeof...(P), argument<I, P>::bytes...};

    template <size_t N> static constexpr size_t offset = (0 + ... + (I < N ? sizes[I + 1] : 0));

    ANYWARP_ENGINE explicit arguments([[maybe_unused]] const unsigned char* from)
        : argument<I, P>(from + offset<I>)... {}

    template <auto Kernel> ANYWARP_ENGINE void call() { Kernel(argument<I, P>::get()...); }
};

template <class... P> arguments<make_indices<sizeof...(P)>, P...> arguments_for(void (*)(P...));

template <auto Kernel> using arguments_of = decltype(arguments_for(Kernel));

} // namespace __anywarp
