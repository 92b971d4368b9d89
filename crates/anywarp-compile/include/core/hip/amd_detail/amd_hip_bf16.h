// Files name this in place of the header that includes it.
#include <hip/hip_bf16.h>
