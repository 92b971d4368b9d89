// The device side of <device_launch_parameters.h> is all in the prelude.
#include <anywarp/prelude.h>
