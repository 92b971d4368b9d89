/* cuRAND's host API. */
#ifndef CURAND_H_
#define CURAND_H_

#include <cuda_runtime.h>

#include <anywarp/generated/random_types.h>

#define CURAND_VERSION 10400

typedef curandStatus curandStatus_t;
typedef curandRngType curandRngType_t;
typedef curandOrdering curandOrdering_t;
typedef struct curandGenerator_st* curandGenerator_t;

#include <anywarp/generated/random.h>

#endif
