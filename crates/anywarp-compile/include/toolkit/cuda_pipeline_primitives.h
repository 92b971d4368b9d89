// The pipeline primitives, which <cuda_pipeline.h> has.
#include <cuda_pipeline.h>
