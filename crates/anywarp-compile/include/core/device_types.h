// The device side of <device_types.h> is all in the prelude.
#include <anywarp/prelude.h>
