/* cuFFT. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuda_runtime.h>

#include <cuComplex.h>

#include <anywarp/generated/fourier_types.h>

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VERSION 12000

typedef cufftResult cufftResult_t;
typedef cufftType cufftType_t;
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef float2 cufftComplex;
typedef double2 cufftDoubleComplex;

#include <anywarp/generated/fourier.h>

#endif
