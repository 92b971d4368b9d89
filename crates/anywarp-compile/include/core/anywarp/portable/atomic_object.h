// The member functions of the C++ atomic types, for values of 4 or 8 bytes, on CUDA's atomic
// functions. Every order but `relaxed` is taken as sequentially consistent.
#ifndef ANYWARP_PORTABLE_ATOMIC_OBJECT_H
#define ANYWARP_PORTABLE_ATOMIC_OBJECT_H

#include <anywarp/base.h>

namespace __anywarp {

template <unsigned Size> struct atomic_word {
    static_assert(Size == 4, "atomic objects must have 4 or 8 bytes");
    using type = u32;
};
template <> struct atomic_word<8> {
    using type = u64;
};

// `Storage` is T for an atomic object and T& for an atomic reference. `Order` is
// std::memory_order, which starts with `relaxed`.
template <class T, class Storage, class Order> class atomic_object {
    using Word = typename atomic_word<sizeof(T)>::type;
    static constexpr Order strict = Order(5);

    Storage stored;

    template <class Access> ANYWARP_FN T fenced(Order order, Access access) const {
        if (order != Order(0)) __threadfence_system();
        Word old = access(reinterpret_cast<Word*>(const_cast<T*>(&stored)));
        if (order != Order(0)) __threadfence_system();
        return bit_cast<T>(old);
    }
    template <class Change> ANYWARP_FN T update(Order order, Change change) const {
        auto on_bits = [change](Word old) { return bit_cast<Word>(T(change(bit_cast<T>(old)))); };
        return fenced(order, [on_bits](Word* word) { return atomic_update(word, on_bits); });
    }

public:
    using value_type = T;
    static constexpr bool is_always_lock_free = true;

    atomic_object() = default;
    ANYWARP_FN constexpr atomic_object(Storage initial) : stored(initial) {}

    ANYWARP_FN T load(Order order = strict) const {
        return fenced(order, [](Word* word) { return atomicOr(word, Word(0)); });
    }
    ANYWARP_FN T exchange(T x, Order order = strict) const {
        return fenced(order, [x](Word* word) { return atomicExch(word, bit_cast<Word>(x)); });
    }
    ANYWARP_FN void store(T x, Order order = strict) const { exchange(x, order); }
    ANYWARP_FN operator T() const { return load(); }

    ANYWARP_FN bool compare_exchange_strong(T& expected, T x, Order order = strict,
                                            Order = strict) const {
        Word wanted = bit_cast<Word>(expected), bits = bit_cast<Word>(x);
        expected = fenced(order, [=](Word* word) { return atomicCAS(word, wanted, bits); });
        return bit_cast<Word>(expected) == wanted;
    }
    ANYWARP_FN bool compare_exchange_weak(T& expected, T x, Order order = strict,
                                          Order = strict) const {
        return compare_exchange_strong(expected, x, order);
    }

    ANYWARP_FN T fetch_add(T x, Order order = strict) const {
        if constexpr (T(1) / 2 != 0) {
            return update(order, [x](T old) { return old + x; });
        } else {
            return fenced(order, [x](Word* word) { return atomicAdd(word, Word(x)); });
        }
    }
    ANYWARP_FN T fetch_sub(T x, Order order = strict) const { return fetch_add(T(0) - x, order); }
    ANYWARP_FN T operator+=(T x) const { return fetch_add(x) + x; }
    ANYWARP_FN T operator-=(T x) const { return fetch_sub(x) - x; }
    ANYWARP_FN T operator++() const { return *this += 1; }
    ANYWARP_FN T operator--() const { return *this -= 1; }
    ANYWARP_FN T operator++(int) const { return fetch_add(1); }
    ANYWARP_FN T operator--(int) const { return fetch_sub(1); }

#define ANYWARP_FETCH(name, result)                              \
    ANYWARP_FN T fetch_##name(T x, Order order = strict) const { \
        return update(order, [x](T old) { return result; });     \
    }
    ANYWARP_FETCH(and, old & x)
    ANYWARP_FETCH(or, old | x)
    ANYWARP_FETCH(xor, old ^ x)
    ANYWARP_FETCH(min, x < old ? x : old)
    ANYWARP_FETCH(max, old < x ? x : old)
#undef ANYWARP_FETCH

    ANYWARP_FN void wait(T old, Order order = strict) const {
        while (bit_cast<Word>(load(order)) == bit_cast<Word>(old)) {
        }
    }
    // Waiters poll, so there is nobody to wake.
    ANYWARP_FN void notify_one() const {}
    ANYWARP_FN void notify_all() const {}
};

} // namespace __anywarp

#endif
