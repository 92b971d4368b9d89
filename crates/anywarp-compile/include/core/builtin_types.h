// The device side of <builtin_types.h> is all in the prelude.
#include <anywarp/prelude.h>
