//! Random operands in random layouts, and what plain Rust makes of them.

use anywarp::{DeviceBuffer, Stream, TensorView, TensorViewMut};
use anywarp_linalg::Element;
use anywarp_suite::Outcome;
use fastrand::Rng;
use half::{bf16, f16};
use num_complex::{Complex32, Complex64 as Z};

pub trait Number: Element {
    const EPSILON: f64;
    fn of(value: Z) -> Self;
    fn wide(self) -> Z;
}

macro_rules! numbers {
    ($($ty:ty, $epsilon:expr, $of:expr, $wide:expr;)*) => {$(
        impl Number for $ty {
            const EPSILON: f64 = $epsilon;

            fn of(value: Z) -> Self {
                ($of as fn(Z) -> Self)(value)
            }

            fn wide(self) -> Z {
                ($wide as fn(Self) -> Z)(self)
            }
        }
    )*};
}

numbers! {
    f32, 1.2e-7, |z| z.re as f32, |x| Z::from(f64::from(x));
    f64, 2.3e-16, |z| z.re, Z::from;
    f16, 1e-3, |z| f16::from_f64(z.re), |x| Z::from(x.to_f64());
    bf16, 8e-3, |z| bf16::from_f64(z.re), |x| Z::from(x.to_f64());
    Complex32, 1.2e-7, |z| Complex32::new(z.re as f32, z.im as f32), |z| Z::new(z.re.into(), z.im.into());
    Z, 2.3e-16, |z| z, |z| z;
}

pub const NAN: Z = Z::new(f64::NAN, f64::NAN);

pub fn number<T: Number>(random: &mut Rng) -> T {
    T::of(Z::new(random.f64() * 2.0 - 1.0, random.f64() * 2.0 - 1.0))
}

/// Often 0 or 1, which libraries treat specially.
pub fn factor<T: Number>(random: &mut Rng) -> T {
    [T::of(0.0.into()), T::of(1.0.into()), number(random), number(random)][random.usize(..4)]
}

pub fn size(random: &mut Rng) -> usize {
    [0, 1, 1, 2, 3, 7, 16, 33][random.usize(..8)]
}

/// An operand, with NaNs in its padding.
pub struct Placed<T> {
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
    offset: usize,
    host: Vec<T>,
    pub buffer: DeviceBuffer<T>,
}

impl<T: Number> Placed<T> {
    pub fn random(stream: &Stream, random: &mut Rng, shape: &[usize]) -> Outcome<Self> {
        let mut values = random.fork();
        Self::with(stream, random, shape, |_| number(&mut values))
    }

    /// What an output holds before: NaNs, if it must not be read.
    pub fn output(stream: &Stream, random: &mut Rng, shape: &[usize], beta: Z) -> Outcome<Self> {
        if beta == Z::ZERO {
            Self::with(stream, random, shape, |_| T::of(NAN))
        } else {
            Self::random(stream, random, shape)
        }
    }

    pub fn with(
        stream: &Stream,
        random: &mut Rng,
        shape: &[usize],
        mut value: impl FnMut(&[usize]) -> T,
    ) -> Outcome<Self> {
        // The contiguous axis is one of the last two; the others come in any order.
        let mut order = Vec::from_iter((0..shape.len()).rev());
        random.shuffle(&mut order[..shape.len().min(2)]);
        random.shuffle(&mut order[1..]);
        let mut reach = if shape.len() == 1 { [1, 1, 3][random.usize(..3)] } else { 1 };
        let (mut strides, offset) = (vec![0; shape.len()], random.usize(..3));
        for axis in order {
            strides[axis] = reach;
            reach = reach * shape[axis].max(1) + [0, 0, 5][random.usize(..3)];
        }
        let mut host = vec![T::of(NAN); offset + reach];
        for index in indices(shape) {
            host[offset + dot(&index, &strides)] = value(&index);
        }
        Ok(Self { shape: shape.into(), strides, offset, buffer: stream.upload(&host)?, host })
    }

    pub fn at(&self, index: &[usize]) -> Z {
        self.host[self.offset + dot(index, &self.strides)].wide()
    }

    pub fn view(&self) -> TensorView<'_, T> {
        TensorView::strided(&self.buffer, &self.shape, &self.strides, self.offset).unwrap()
    }

    pub fn view_mut(&mut self) -> TensorViewMut<'_, T> {
        TensorViewMut::strided(&mut self.buffer, &self.shape, &self.strides, self.offset).unwrap()
    }

    /// What it holds now, in row-major order. The padding must be intact.
    pub fn now(&self, stream: &Stream) -> Outcome<Vec<Z>> {
        let mut found = stream.download(&self.buffer)?;
        let mut take = |index: &Vec<usize>| {
            std::mem::replace(&mut found[self.offset + dot(index, &self.strides)], T::of(NAN))
                .wide()
        };
        let values = indices(&self.shape).iter().map(&mut take).collect();
        assert!(found.iter().all(|value| value.wide().is_nan()), "the padding was written");
        Ok(values)
    }

    /// Each element is `alpha sum + beta old`, for sums of `terms` terms, and the padding is intact.
    #[track_caller]
    pub fn expect(
        &self,
        stream: &Stream,
        [alpha, beta]: [Z; 2],
        terms: usize,
        sum: impl Fn(&[usize]) -> Z,
    ) -> Outcome {
        let mut found = stream.download(&self.buffer)?;
        let tolerance = T::EPSILON * if size_of::<T>() == 2 { 1.0 } else { 4.0 + terms as f64 };
        for index in indices(&self.shape) {
            let expected =
                alpha * sum(&index) + if beta == Z::ZERO { beta } else { beta * self.at(&index) };
            let got =
                std::mem::replace(&mut found[self.offset + dot(&index, &self.strides)], T::of(NAN))
                    .wide();
            assert!(
                (got - expected).norm() <= tolerance * (1.0 + expected.norm()),
                "{} at {index:?} of {:?} with strides {:?}, {terms} terms, factors {alpha} and {beta}: {got}, not {expected}",
                T::ELEMENT,
                self.shape,
                self.strides
            );
        }
        assert!(found.iter().all(|value| value.wide().is_nan()), "the padding was written");
        Ok(())
    }
}

fn dot(index: &[usize], strides: &[usize]) -> usize {
    index.iter().zip(strides).map(|(at, stride)| at * stride).sum()
}

pub fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |all, &len| {
        all.iter().flat_map(|start| (0..len).map(move |at| [&start[..], &[at]].concat())).collect()
    })
}
