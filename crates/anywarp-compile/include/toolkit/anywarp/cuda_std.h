// Makes `cuda::std` another name for `std`, which every target can use in device code.
#ifndef ANYWARP_CUDA_STD_H
#define ANYWARP_CUDA_STD_H

#include <cstddef>

namespace cuda {
namespace std = ::std;
}

#endif
