// The device side of <hip/math_functions.h> is all in <hip/hip_runtime.h>.
#include <hip/hip_runtime.h>
