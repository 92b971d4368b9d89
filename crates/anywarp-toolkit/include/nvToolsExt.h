/* NVTX's marks and ranges. They are for NVIDIA's profilers, and do nothing where none is attached. */
#pragma once

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;

static inline void nvtxMarkA(const char* name) { (void)name; }
static inline int nvtxRangePushA(const char* name) { return (void)name, -2; }
static inline int nvtxRangePop(void) { return -2; }
static inline nvtxRangeId_t nvtxRangeStartA(const char* name) { return (void)name, 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
static inline void nvtxNameCudaStreamA(void* stream, const char* name) { (void)stream, (void)name; }
static inline void nvtxNameCudaEventA(void* event, const char* name) { (void)event, (void)name; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
