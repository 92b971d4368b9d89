//! A whole file: kernels, and the host code that launches them.

use crate::expression::INPUTS;
use crate::kernel::Kernel;

const KERNELS: usize = 40;

const HEAD: &str = "#include <limits.h>
#include <stdint.h>
#include <sys/types.h>
#include <cstdio>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

struct Buffer {
    std::string name;
    unsigned* data;
    size_t count;
    Buffer(const char* name, size_t count) : name(name), count(count) {
        cudaMallocManaged(&data, 4 * count);
        for (size_t i = 0; i < count; i++) data[i] = 0;
    }
    ~Buffer() { cudaFree(data); }
};

std::ostream& operator<<(std::ostream& out, const Buffer& buffer) {
    for (size_t i = 0; i < buffer.count; i++) out << buffer.data[i] << ' ';
    return out;
}
";

pub struct Program {
    pub text: String,
    pub input: Vec<u32>,
    pub kernels: Vec<Kernel>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let input: Vec<_> = (0..INPUTS).map(|_| random.u32(..) >> random.u32(..32)).collect();
        // One kernel that needs its lanes in step changes how the CPU compiles the whole file.
        let in_step = seed % 2 == 1;
        let kernel = |number| Kernel::new(number, random.fork(), in_step, &input);
        let kernels: Vec<_> = (0..KERNELS).map(kernel).collect();

        let mut text = HEAD.to_owned();
        text.extend(kernels.iter().map(|kernel| &*kernel.text));
        text += &format!(
            "int main() {{\n    std::vector<unsigned> values = {{{}}};\n    Buffer in(\"in\", {INPUTS});\n    \
             for (size_t i = 0; i < in.count; i++) in.data[i] = values[i];\n",
            input.iter().map(|value| format!("{value}u, ")).collect::<String>()
        );
        for Kernel { name, shape, expected, .. } in &kernels {
            text += &format!(
                "    {{\n        Buffer out(\"out\", {});\n        \
                 {name}<<<{}, dim3({}, {}), {}>>>(in.data, out.data, {});\n        \
                 if (cudaDeviceSynchronize() != cudaSuccess) return 1;\n        \
                 std::cout << out << std::endl;\n    }}\n",
                expected.len(),
                shape.blocks,
                shape.width,
                shape.height,
                4 * shape.threads(),
                shape.items,
            );
        }
        Self { text: text + "}\n", input, kernels }
    }
}
