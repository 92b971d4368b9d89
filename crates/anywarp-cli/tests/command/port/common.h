#pragma once
#define WARP_SIZE 32
#define FULL 0xffffffff
#define ALLOCATE cudaMalloc
#define JOIN(a, b) a##b
#define SPARSE(type, name) JOIN(cusparse##type, name)
inline void cudaCheck(int status) {}
#define READ(name) "mov.u32 %0, %%" name ";"
