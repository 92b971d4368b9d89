// HIP spells half precision as CUDA does.
#include <cuda_fp16.h>
#include <hip/hip_runtime.h>
