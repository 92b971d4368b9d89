// The name that this header had before ROCm 5.
#include <hiprand/hiprand_kernel.h>
