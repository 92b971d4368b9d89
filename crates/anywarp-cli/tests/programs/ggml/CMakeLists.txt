# Builds ggml from the folder GGML with its own CMake files, and a program that compares its two back ends.
cmake_minimum_required(VERSION 3.18)
project(compare C CXX)
set(GGML_CUDA ON)
add_subdirectory(${GGML} ggml)
add_executable(compare compare.cpp)
target_link_libraries(compare ggml)
