//! How one launch of a corpus kernel is described. Buffers and scalars take their types from the
//! kernel's signature, so one description serves a kernel in every precision.

use anywarp::ElementType;

/// The shape that most cases use. Its size is odd, so vectorised kernels have a tail.
pub const DIMS: [usize; 3] = [3, 7, 11];
pub const COUNT: usize = 3 * 7 * 11;
pub const ROW_MAJOR: [usize; 3] = [77, 11, 1];
pub const COLUMN_MAJOR: [usize; 3] = [1, 3, 21];
/// The number of rows of `DIMS`, and the strides that read one value for each.
pub const ROWS: usize = 3 * 7;
pub const BY_ROW: [usize; 3] = [7, 1, 0];

/// What a buffer starts with.
#[derive(Clone, Copy, Debug)]
pub enum Fill {
    /// Floats within 2 of zero, integers within 100, and either truth value.
    Any,
    /// Uniform between two bounds.
    Between(f64, f64),
    /// A few small whole numbers: comparisons tie, and sums are exact in any order.
    Coarse,
    /// As `Any`, with some NaNs.
    WithNans,
    /// Whole numbers below a bound.
    Index(usize),
    Zero,
}

/// Safe to divide by, and to take the root or logarithm of, as a float or rounded to an integer.
pub const POSITIVE: Fill = Fill::Between(0.6, 6.0);

#[derive(Clone, Debug)]
pub enum Arg {
    Number(f64),
    Buffer(usize, Fill),
    /// A buffer of `size_t`.
    Sizes(Vec<usize>),
    /// A struct whose fields all have the kernel's element type, as many as it has room for.
    Scalars(&'static [f64]),
    /// A struct of 8-byte fields.
    Words(Vec<u64>),
}

pub fn number(value: usize) -> Arg {
    Arg::Number(value as f64)
}

pub fn numbers(values: &[usize]) -> Vec<Arg> {
    values.iter().copied().map(number).collect()
}

pub fn any(length: usize) -> Arg {
    Arg::Buffer(length, Fill::Any)
}

pub fn coarse(length: usize) -> Arg {
    Arg::Buffer(length, Fill::Coarse)
}

pub fn zeros(length: usize) -> Arg {
    Arg::Buffer(length, Fill::Zero)
}

pub fn indices(length: usize, bound: usize) -> Arg {
    Arg::Buffer(length, Fill::Index(bound))
}

pub fn sizes(parts: &[&[usize]]) -> Arg {
    Arg::Sizes(parts.concat())
}

pub fn words(fields: &[usize]) -> Arg {
    Arg::Words(fields.iter().map(|&field| field as u64).collect())
}

/// How closely floating-point outputs must agree. Integers always agree exactly.
#[derive(Clone, Copy, Debug)]
pub enum Agreement {
    Exact,
    /// Within the tolerance of the output's type.
    Close,
    /// The kernel computes in float, even when its output is wider.
    CloseAsFloat,
}

impl Agreement {
    /// The allowed difference, relative to the larger of the value and its buffer's mean
    /// magnitude. It covers fused products, the order of atomic sums and the math functions.
    pub fn tolerance(self, element: ElementType) -> f64 {
        match (self, element) {
            (Self::Exact, _) => 0.0,
            (Self::Close, ElementType::F64) => 16.0 * f64::EPSILON,
            (_, ElementType::F64 | ElementType::F32) => 16.0 * f64::from(f32::EPSILON),
            (_, ElementType::F16) => 4.0 / 1024.0,
            (_, ElementType::Bf16) => 4.0 / 128.0,
            (_, ElementType::F8E4M3) => 1.0 / 8.0,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub args: Vec<Arg>,
    pub blocks: u32,
    pub block: [u32; 2],
    pub shared: usize,
    pub agreement: Agreement,
}

impl Case {
    /// For a kernel with a grid-stride loop: fewer threads than elements, so that it loops.
    pub fn looping(args: impl Into<Vec<Arg>>) -> Self {
        Self::blocks(2, 64, args)
    }

    /// For a kernel that needs a thread for each of `count` elements.
    pub fn covering(count: usize, args: impl Into<Vec<Arg>>) -> Self {
        Self::blocks(count.div_ceil(64), 64, args)
    }

    pub fn blocks(blocks: usize, threads: u32, args: impl Into<Vec<Arg>>) -> Self {
        let (args, blocks) = (args.into(), blocks as u32);
        Self { args, blocks, block: [threads, 1], shared: 0, agreement: Agreement::Close }
    }

    pub fn exact(self) -> Self {
        Self { agreement: Agreement::Exact, ..self }
    }
}

/// Whether `name` starts with one of the space-separated `prefixes`.
pub fn starts_with_any(name: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| name.starts_with(prefix))
}
