// CCCL opens NVIDIA's driver by its file's name, and looks up one function there. It gets ours.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

template <class... Any> inline void* __anywarp_driver(Any...) { return (void*)&cuGetProcAddress_v2; }

#define dlopen __anywarp_driver
#define dlsym __anywarp_driver
#include_next <cuda/__driver/driver_api.h>
#undef dlopen
#undef dlsym
