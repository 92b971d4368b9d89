// The device side of <cuda.h> is all in the prelude.
#include <anywarp/prelude.h>
