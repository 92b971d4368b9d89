cmake_minimum_required(VERSION 3.20)
project(halves LANGUAGES CXX)

find_package(anywarp 0.1 REQUIRED)

set_source_files_properties(halve.cu PROPERTIES LANGUAGE CXX)
add_executable(halves main.cpp halve.cu)
target_link_libraries(halves PRIVATE anywarp::cpu)
