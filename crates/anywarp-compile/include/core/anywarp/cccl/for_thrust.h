// Comes before Thrust's headers. In a kernel, its algorithms run in the calling thread under any policy.
// Its plain C++ system does just that, and needs nothing of CUDA's runtime.
#pragma once

#include <anywarp/cccl/host_library.h>

#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define _CCCL_NVTX_RANGE_SCOPE(...)
#define _CCCL_NVTX_RANGE_SCOPE_IF(...)

// NVRTC refuses a function that is for the host alone, and Thrust has some that no kernel calls. The
// source's own have been removed, so the word isn't needed again.
#if defined(ANYWARP_CUDA)
#undef __host__
#define __host__
#endif

#include <thrust/detail/config.h>

// Thrust gives its pointer's traits to the host's library, where libcu++ doesn't look in this mode.
#if THRUST_VERSION >= 200800
#include <cuda/std/iterator>

THRUST_NAMESPACE_BEGIN
template <class, class, class, class> class pointer;
THRUST_NAMESPACE_END

template <class T, class Tag, class Reference, class Derived>
struct cuda::std::iterator_traits<thrust::pointer<T, Tag, Reference, Derived>>
    : ::std::iterator_traits<thrust::pointer<T, Tag, Reference, Derived>> {};
#endif
