// The device side of <math_functions.h> is all in the prelude.
#include <anywarp/prelude.h>
