// HIP's functions on runs of bits. An offset and a width count modulo the bits in the word.
#ifndef ANYWARP_HIP_BIT_FIELDS_H
#define ANYWARP_HIP_BIT_FIELDS_H

#include <anywarp/base.h>

#define ANYWARP_BIT_FIELDS(bits, Word)                                                        \
    template <class = void>                                                                   \
    ANYWARP_FN Word __bitextract_u##bits(Word word, unsigned offset, unsigned width) {        \
        return word >> offset % bits & ~(~Word(0) << width % bits);                           \
    }                                                                                         \
    template <class = void>                                                                   \
    ANYWARP_FN Word __bitinsert_u##bits(Word word, Word run, unsigned offset, unsigned width) { \
        Word place = ~(~Word(0) << width % bits) << offset % bits;                            \
        return word ^ ((word ^ run << offset % bits) & place);                                \
    }
ANYWARP_BIT_FIELDS(32, __anywarp::u32)
ANYWARP_BIT_FIELDS(64, __anywarp::u64)
#undef ANYWARP_BIT_FIELDS

// The place of the lowest bit that is set, or all ones.
template <class = void> ANYWARP_FN unsigned __lastbit_u32_u64(__anywarp::u64 word) {
    return __ffsll(static_cast<long long>(word)) - 1;
}

#endif
