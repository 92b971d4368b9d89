// A close view of the Mandelbrot set's edge. Each thread computes one pixel: how long its point
// takes to escape, smoothed, averaged over four samples.

__device__ float escape_time(double cx, double cy) {
    const int limit = 1000;
    double x = 0, y = 0;
    for (int step = 0; step < limit; ++step) {
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        float radius = x * x + y * y;
        if (radius > 256) return step + 1 - log2f(log2f(radius) / 2);
    }
    return 0;
}

__global__ void mandelbrot(float* image, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;

    double pixel = 0.012 / width;
    float sum = 0;
    for (int sample = 0; sample < 4; ++sample) {
        double x = -0.7453 + (column - width / 2 + 0.5 * (sample & 1)) * pixel;
        double y = 0.1127 + (height / 2 - row + 0.25 * (sample & 2)) * pixel;
        sum += logf(fmaxf(escape_time(x, y), 25));
    }
    image[row * width + column] = sum;
}
