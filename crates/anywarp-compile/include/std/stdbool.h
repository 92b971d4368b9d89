// <stdbool.h> for run-time compilers. C++ has all of it built in.
