// What kernels written for CuPy expect of its header: `complex<T>` with no namespace. Its functions
// are found through their arguments.
#pragma once

#include <complex>

using std::complex;
