// Whether NVIDIA's libcu++ is beside these headers. It declares some of the same things, in its own way.
// For NVIDIA it may come with any of the toolkit's headers, unless ANYWARP_NO_LIBCUDACXX promises not.
#pragma once

#if defined(ANYWARP_CCCL) || \
    defined(ANYWARP_CUDA) && __has_include(<cuda/std/detail/__config>) && !defined(ANYWARP_NO_LIBCUDACXX)
#define ANYWARP_HAS_LIBCUDACXX 1
#else
#define ANYWARP_HAS_LIBCUDACXX 0
#endif
