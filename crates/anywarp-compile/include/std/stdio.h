// <stdio.h> for run-time compilers: printf, which they have built in.
#ifndef ANYWARP_STD_STDIO_H
#define ANYWARP_STD_STDIO_H

#include <stddef.h>

namespace std {
using ::printf;
}

#endif
