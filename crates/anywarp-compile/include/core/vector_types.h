// The device side of <vector_types.h> is all in the prelude.
#include <anywarp/prelude.h>
