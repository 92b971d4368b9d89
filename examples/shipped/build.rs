//! Compiles the kernels. It needs no GPU.

use anywarp_build::{Build, Unit};

fn main() {
    Build::new()
        .unit(Unit::file("kernels/vector.cu").instantiate("saxpy<float>").instantiate("saxpy<int>"))
        .unit(Unit::file("kernels/particles.cu").link("kernels/forces.cu"))
        .targets(["sm_80", "sm_90", "compute_90", "gfx90a", "gfx942", "gfx1100", "cpu"])
        .run();
}
