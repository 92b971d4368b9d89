// The device side of <hip/hip_common.h> is all in <hip/hip_runtime.h>.
#include <hip/hip_runtime.h>
