#include "physics.cuh"

__device__ float2 acceleration(Particle particle, Step step) {
    float drag = step.has_drag ? 0.5f : 0;
    return make_float2(step.gravity.x - drag * particle.velocity.x, step.gravity.y - drag * particle.velocity.y);
}
