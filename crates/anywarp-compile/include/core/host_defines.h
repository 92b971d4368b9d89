// The device side of <host_defines.h> is all in the prelude.
#include <anywarp/prelude.h>
