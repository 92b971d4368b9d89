// A kernel can't throw. Where Thrust would, for want of memory, it traps.
#include <thrust/system/detail/bad_alloc.h>

#define throw if (__trap(), false)
#include_next <thrust/detail/allocator/temporary_allocator.inl>
#undef throw
