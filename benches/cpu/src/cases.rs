//! The work that is timed. Every kernel takes `(int n, float a, const float* in, float* out)`.

use crate::Result;

/// Every kernel's `a`.
pub const A: f32 = 0.5;

pub struct Case {
    pub kernel: &'static str,
    pub n: usize,
    /// The length of both buffers.
    pub len: usize,
    pub blocks: [usize; 2],
    pub threads: [usize; 2],
    /// An output's value after one run on zeros, given `n`, the input and its index.
    expected: fn(usize, &[f32], usize) -> f32,
}

impl Case {
    pub fn input(&self) -> Vec<f32> {
        (0..self.len).map(|i| (i * 37 % 101) as f32 / 128.0).collect()
    }

    pub fn verify(&self, output: &[f32]) -> Result {
        let input = self.input();
        for (i, &found) in output.iter().enumerate().step_by(97) {
            let expected = (self.expected)(self.n, &input, i);
            if found.is_nan() || (found - expected).abs() > 1e-4 * expected.abs() {
                return Err(
                    format!("{}: output {i} is {found}, not {expected}", self.kernel).into()
                );
            }
        }
        Ok(())
    }
}

fn row(kernel: &'static str, n: usize, expected: fn(usize, &[f32], usize) -> f32) -> Case {
    Case { kernel, n, len: n, blocks: [n / 256, 1], threads: [256, 1], expected }
}

fn square(kernel: &'static str, n: usize, expected: fn(usize, &[f32], usize) -> f32) -> Case {
    Case { kernel, n, len: n * n, blocks: [n / 16; 2], threads: [16; 2], expected }
}

fn saxpy(kernel: &'static str) -> Case {
    row(kernel, 1 << 24, |_, x, i| A * x[i])
}

pub fn saxpies() -> [Case; 4] {
    let strided = Case { blocks: [1024, 1], ..saxpy("saxpy_grid_stride") };
    [saxpy("saxpy_int"), saxpy("saxpy_unsigned"), saxpy("saxpy_size_t"), strided]
}

pub fn matrix_product() -> Case {
    square("matrix_product", 512, |n, m, i| {
        A * (0..n).map(|k| m[i / n * n + k] * m[k * n + i % n]).sum::<f32>()
    })
}

/// The map's fixed point, which 500 steps have long reached.
pub fn logistic() -> Case {
    row("logistic", 1 << 17, |_, input, i| 1.0 - 1.0 / (1.5 + input[i]))
}

/// The cases that `kernels.cl` has too.
pub fn portable() -> [Case; 4] {
    let stencil = square("stencil", 4096, |n, m, i| {
        let inside = [i % n, i / n].iter().all(|at| (1..n - 1).contains(at));
        if inside { A * (m[i] + m[i - 1] + m[i + 1] + m[i - n] + m[i + n]) } else { 0.0 }
    });
    let reduction = row("reduction", 1 << 22, |_, input, block| {
        input.chunks(256).nth(block).map_or(0.0, |items| A * items.iter().sum::<f32>())
    });
    [saxpy("saxpy_int"), stencil, matrix_product(), reduction]
}
