/* NVRTC. */
#pragma once

#include <anywarp/program/plain.h>

#include <anywarp/generated/nvrtc_types.h>

typedef struct _nvrtcProgram* nvrtcProgram;

#include <anywarp/generated/nvrtc.h>

#ifdef __cplusplus
extern "C"
#endif
const char* nvrtcGetErrorString(nvrtcResult);
