#pragma once

struct Particle {
    float2 position, velocity;
};

struct Step {
    bool has_drag;
    float seconds;
    float2 gravity;
};

// In forces.cu.
__device__ float2 acceleration(Particle particle, Step step);
