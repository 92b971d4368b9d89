// The device side of <hip/hip_vector_types.h> is all in <hip/hip_runtime.h>.
#include <hip/hip_runtime.h>
