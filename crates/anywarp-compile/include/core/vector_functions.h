// The device side of <vector_functions.h> is all in the prelude.
#include <anywarp/prelude.h>
