// The device side of <device_atomic_functions.h> is all in the prelude.
#include <anywarp/prelude.h>
