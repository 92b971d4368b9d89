// HIP spells cooperative groups as CUDA does.
#include <cooperative_groups.h>
#include <hip/hip_runtime.h>
