// Everything that nvcc gives a .cu file without an include. Every kernel file is compiled after
// this header, so it holds only what a file may use unasked.
#ifndef ANYWARP_PRELUDE_H
#define ANYWARP_PRELUDE_H

#if defined(ANYWARP_CPU)

#include <anywarp/cpu/engine.h>

#include <anywarp/builtin/system.h>

#include <anywarp/builtin/elementary.h>

#include <anywarp/builtin/float_intrinsics.h>
#include <anywarp/builtin/math.h>
#include <anywarp/builtin/special.h>

#elif defined(ANYWARP_PTX)

#include <anywarp/ptx/engine.h>

#include <anywarp/ptx/runtime.h>

#include <anywarp/ptx/math.h>

#include <anywarp/clang/classes.h>

#elif defined(ANYWARP_HIP)

#include <anywarp/amd/engine.h>

#include <anywarp/amd/runtime.h>

#include <anywarp/amd/math.h>

#include <anywarp/clang/classes.h>

#elif defined(ANYWARP_CUDA)

// The toolkit's libcu++ defines INT_MAX and its kin again, with the same values in other words.
#pragma nv_diag_suppress 47

#else
#error "anywarp/prelude.h needs a target: define ANYWARP_CPU, ANYWARP_CUDA or ANYWARP_HIP"
#endif

// The part of the C library that nvcc includes.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// NVRTC has these built in.
#if !defined(ANYWARP_CUDA)
#include <anywarp/builtin/atomics.h>
#include <anywarp/builtin/convert.h>
#include <anywarp/builtin/integer.h>
#include <anywarp/builtin/min_max.h>
#include <anywarp/builtin/runtime_types.h>
#include <anywarp/builtin/vector_types.h>
#include <anywarp/builtin/warp.h>
#include <anywarp/portable/cache_hints.h>
#include <anywarp/portable/directed.h>
#include <anywarp/portable/norms.h>
#include <anywarp/portable/simd.h>
#endif

#include <anywarp/portable/grid_dependency.h>
#include <anywarp/portable/maskless.h>

#endif
