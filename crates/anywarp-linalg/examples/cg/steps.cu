// The two updates of a conjugate-gradient iteration. The matrix is symmetric or Hermitian, so every
// factor is real, and a complex vector can be taken as twice as many real numbers.
//
// Once the residual is small enough they change nothing, so the host needs to look only now and
// then.

// Places in `numbers`: r·z before and after this iteration, p·Ap, |r|, and the iterations so far.
enum { BEFORE, AFTER, CURVATURE, RESIDUAL, COUNT };

__global__ void advance(size_t n, double goal, const double* numbers, const double* diagonal,
                        const double* p, const double* ap, double* x, double* r, double* z) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= n || !(numbers[RESIDUAL] > goal && numbers[CURVATURE] > 0)) return;
    double alpha = numbers[BEFORE] / numbers[CURVATURE];
    x[i] += alpha * p[i];
    r[i] -= alpha * ap[i];
    z[i] = r[i] / diagonal[i];
}

__global__ void turn(size_t n, double goal, const double* numbers, const double* z, double* p) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= n || !(numbers[RESIDUAL] > goal && numbers[CURVATURE] > 0)) return;
    p[i] = z[i] + numbers[AFTER] / numbers[BEFORE] * p[i];
}

__global__ void tally(double* numbers) {
    numbers[COUNT] += numbers[AFTER] != numbers[BEFORE];
    numbers[BEFORE] = numbers[AFTER];
}
