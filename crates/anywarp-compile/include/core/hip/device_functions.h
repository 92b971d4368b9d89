// The device side of <hip/device_functions.h> is all in <hip/hip_runtime.h>.
#include <hip/hip_runtime.h>
