#include "physics.cuh"

__global__ void advance(int n, Step step, Particle* particles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particle& own = particles[i];
    float2 change = acceleration(own, step);
    own.velocity.x += step.seconds * change.x;
    own.velocity.y += step.seconds * change.y;
    own.position.x += step.seconds * own.velocity.x;
    own.position.y += step.seconds * own.velocity.y;
}
