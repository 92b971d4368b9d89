// Calls a kernel as a function, one thread at a time.
#include <iostream>
#include <vector>

__global__ void halve(int n, const float* x, float* y, float* sum);

int main() {
    std::vector<float> x = {2049, 2051, 4097}, y(x.size());
    float sum = 0;
    blockDim.x = 2;
    for (blockIdx.x = 0; blockIdx.x < 2; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < 2; threadIdx.x++) halve(3, x.data(), y.data(), &sum);
    }
    std::cout << y[0] << " + " << y[1] << " + " << y[2] << " = " << sum << "\n";
}
