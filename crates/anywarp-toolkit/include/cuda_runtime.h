/* CUDA's runtime, with its C++ forms. `anywarp cc` includes it before every CUDA file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C++" {
#include <anywarp/program/channels.h>
#include <anywarp/program/templates.h>
}
#endif

#ifdef __CUDA__
#include <anywarp/texture/functions.h>
#endif

#endif
