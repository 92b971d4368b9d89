// What the programs of this folder print with. Each one's `.txt` is what nvcc's build prints on an NVIDIA GPU,
// less the lines in which cuBLAS complains of an argument.
#pragma once

#include <cstdio>
#include <vector>

// Prints a call and its status.
#define SHOW(...) std::printf("%d = %s\n", int((__VA_ARGS__)), #__VA_ARGS__)
// Prints them only if it fails.
#define MUST(...) must(int((__VA_ARGS__)), #__VA_ARGS__)
// Prints a condition only if it is false.
#define EXPECT(...) must(!(__VA_ARGS__), #__VA_ARGS__)

inline void must(int status, const char* call) {
    if (status) std::printf("FAILED with %d: %s\n", status, call);
}

template <class T> void list(const char* name, const T* values, size_t count) {
    std::printf("%s:", name);
    for (size_t at = 0; at < count; at++) std::printf(" %.6g", double(values[at]) + 0.0);
    std::printf("\n");
}

template <class T> std::vector<T> fetched(const T* from, size_t count) {
    std::vector<T> values(count);
    MUST(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDefault));
    return values;
}

template <class T> void list_device(const char* name, const T* from, size_t count) {
    list(name, fetched(from, count).data(), count);
}

template <class T> T* uploaded(const std::vector<T>& values) {
    T* memory;
    MUST(cudaMalloc(&memory, values.size() * sizeof(T)));
    MUST(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}
