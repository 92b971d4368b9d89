// The device side of <cuda_runtime.h> is all in the prelude.
#include <anywarp/prelude.h>
