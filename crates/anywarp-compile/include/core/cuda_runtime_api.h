// The device side of <cuda_runtime_api.h> is all in the prelude.
#include <anywarp/prelude.h>
