// The runtime's handles and C's, for structs that host and device code share. Kernels can't use them.
#pragma once

#ifndef ANYWARP_CUDA
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef enum cudaError { cudaSuccess } cudaError_t;
#endif

typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaError_t hipError_t;
typedef struct _IO_FILE FILE;
