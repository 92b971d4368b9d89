// <string.h> for run-time compilers. CUDA allows only memcpy and memset in device code, and
// files define the other functions themselves.
#ifndef ANYWARP_STD_STRING_H
#define ANYWARP_STD_STRING_H

#include <stddef.h>

namespace std {
using ::memcpy;
using ::memset;
} // namespace std

#endif
