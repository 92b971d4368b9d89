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
pub fn portable() -> [Case; 8] {
    let stencil = square("stencil", 4096, |n, m, i| {
        let inside = [i % n, i / n].iter().all(|at| (1..n - 1).contains(at));
        if inside { A * (m[i] + m[i - 1] + m[i + 1] + m[i - n] + m[i + n]) } else { 0.0 }
    });
    let reduction = row("reduction", 1 << 22, |_, input, block| {
        input.chunks(256).nth(block).map_or(0.0, |items| A * items.iter().sum::<f32>())
    });
    let scan = row("scan", 1 << 22, |_, input, i| A * input[i / 256 * 256..=i].iter().sum::<f32>());
    [
        saxpy("saxpy_int"),
        stencil,
        matrix_product(),
        reduction,
        softmax(),
        histogram(),
        scan,
        quantised_dot(),
    ]
}

/// The length of a row, to which the kernels give a warp.
const ROW: usize = 1024;

fn by_rows(kernel: &'static str, expected: fn(usize, &[f32], usize) -> f32) -> Case {
    Case { blocks: [(1 << 22) / ROW / 8, 1], ..row(kernel, 1 << 22, expected) }
}

fn softmax() -> Case {
    by_rows("softmax", |_, input, i| {
        A * input[i].exp() / input[i / ROW * ROW..][..ROW].iter().map(|x| x.exp()).sum::<f32>()
    })
}

fn quantised_dot() -> Case {
    by_rows("quantised_dot", |_, input, row| {
        let bytes = |row: &[f32]| {
            Vec::from_iter(row.iter().flat_map(|x| x.to_le_bytes()).map(|it| i32::from(it as i8)))
        };
        let dot =
            |row| bytes(row).iter().zip(bytes(&input[..ROW])).map(|(a, b)| a * b).sum::<i32>();
        input.chunks(ROW).nth(row).map_or(0.0, |row| A * dot(row) as f32)
    })
}

fn histogram() -> Case {
    const SHARE: usize = 16_384;
    let case = row("histogram", 1 << 22, |_, input, i| {
        let count =
            |share: &[f32]| share.iter().filter(|&&x| (x * 256.0) as usize == i % 256).count();
        input.chunks(SHARE).nth(i / 256).map_or(0.0, |share| A * count(share) as f32)
    });
    Case { blocks: [case.n / SHARE, 1], ..case }
}
