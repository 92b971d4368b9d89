// half and bfloat16 have the same interface, so it is written once and included twice. The includer
// defines these, and this file forgets them:
//
//   ANYWARP_H, ANYWARP_H2          the scalar and pair types
//   ANYWARP_H_RAW, ANYWARP_H2_RAW  their raw forms
//   ANYWARP_H_OTHER                the other family's scalar type
//   ANYWARP_H_FORMAT               the encoding, from formats.h
//   ANYWARP_H_NAME(before, after)  a function's name, with the family's name in the middle
//   ANYWARP_H_CONVERSIONS, ANYWARP_H_OPERATORS, ANYWARP_H2_OPERATORS  if these are wanted

#include <anywarp/narrow/types.h>

#include <anywarp/narrow/convert.h>

#include <anywarp/narrow/arithmetic.h>
#include <anywarp/narrow/compare.h>
#if !defined(ANYWARP_HOST)
#include <anywarp/narrow/memory.h>
#endif
#include <anywarp/narrow/operators.h>

#undef ANYWARP_H
#undef ANYWARP_H2
#undef ANYWARP_H_RAW
#undef ANYWARP_H2_RAW
#undef ANYWARP_H_OTHER
#undef ANYWARP_H_FORMAT
#undef ANYWARP_H_NAME
#undef ANYWARP_H_CONVERSIONS
#undef ANYWARP_H_OPERATORS
#undef ANYWARP_H2_OPERATORS
