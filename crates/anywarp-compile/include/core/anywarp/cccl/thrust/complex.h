// NVRTC refuses a function that is for the host alone, and this header has a few that no kernel calls.
// The source's own have been removed, so the word isn't needed again.
#if defined(ANYWARP_CUDA)
#undef __host__
#define __host__
#endif
#include <sstream>
#include_next <thrust/complex.h>
