//! Factorisations. Each copies its matrices to the layout that LAPACK wants, and keeps on the device a
//! verdict on them, so that nothing waits until the user asks.

mod orthogonal;
mod spectral;
mod triangular;

use crate::lapack::Columns;
use crate::operand::{Operand, check_fit};
use crate::transfer::{Duty, Part, Place, Transfer, flags};
use crate::{Linalg, Routine, Scalar, Triangle, invalid};
use anywarp::{Access, DeviceBuffer, Error, ErrorKind, Result, Stream, Tensor};
pub use orthogonal::Qr;
pub use spectral::{Eigh, Svd, Vectors};
pub use triangular::{Cholesky, Lu};

/// Column-major matrices, one after another.
struct Stack<T> {
    numbers: DeviceBuffer<T>,
    /// Matrices, rows and columns.
    shape: [usize; 3],
}

impl<T: Scalar> Stack<T> {
    /// # Safety
    /// Each element is written before it is read.
    unsafe fn unwritten(
        stream: &Stream,
        shape @ [count, rows, columns]: [usize; 3],
    ) -> Result<Self> {
        if [count, rows, columns, rows.saturating_mul(columns)]
            .iter()
            .any(|&size| size > i32::MAX as usize)
        {
            return Err(invalid(format!(
                "{count} of {rows} by {columns} is past the libraries' 32-bit limit of 2147483647 \
                 elements in a matrix, or matrices in a batch; split it"
            )));
        }
        // SAFETY: the caller writes it first.
        Ok(Self { numbers: unsafe { stream.alloc_uninit(count * rows * columns)? }, shape })
    }

    fn place(&self) -> Place<'_> {
        let [_, rows, columns] = self.shape;
        Place(self.numbers.raw(), [rows * columns, 1, rows])
    }

    fn matrix(&self, index: usize) -> Columns {
        let [_, rows, columns] = self.shape;
        let at = self.numbers.raw().address() + (index * rows * columns * size_of::<T>()) as u64;
        Columns { at, rows: rows as i32, columns: columns as i32, lead: rows as i32 }
    }

    /// The indices of its matrices, unless they are empty.
    fn indices(&self) -> std::ops::Range<usize> {
        0..if self.numbers.is_empty() { 0 } else { self.shape[0] }
    }

    fn read(&self) -> Access<'_> {
        Access::read(&self.numbers)
    }

    fn write(&self) -> Access<'_> {
        Access::write_raw(self.numbers.raw())
    }
}

/// Who factorised a batch, and what was found of it.
struct Verdict {
    linalg: Linalg,
    routine: Routine,
    /// See [`Duty`].
    words: DeviceBuffer<i32>,
    count: usize,
    /// Whether operands and results have a first axis for the batch.
    is_batch: bool,
}

impl Linalg {
    /// Copies the matrices that are to be factorised. With a triangle they are Hermitian, and the copy
    /// has the lower one.
    fn take_in<T: Scalar>(
        &self,
        stream: &Stream,
        routine: Routine,
        mut a: Operand<'_>,
        triangle: Option<Triangle>,
    ) -> Result<(Stack<T>, Verdict)> {
        self.check_can_run::<T>(stream, routine)?;
        let is_batch = a.axes().len() == 3;
        let is_square = matches!(a.axes(), [.., (rows, _), (columns, _)] if rows == columns);
        if a.axes().len() == 1 || triangle.is_some() && !is_square {
            let shape = if triangle.is_some() { "n, n" } else { "m, n" };
            check_fit(
                false,
                &format!("{routine} takes the shape [{shape}] or [count, {shape}]"),
                &[&a],
            )?;
        }
        if triangle == Some(Triangle::Upper) {
            a = a.adjoint()?;
        }
        let (shape, from) = a.as_batch(is_batch);
        let part = if triangle.is_some() { Part::RealLower } else { Part::All };
        let how = Transfer { shape, part, is_conjugated: a.is_conjugated };
        // SAFETY: the copy has the operand's shape, and writes all of the stack and of the verdict.
        unsafe {
            let (stack, len) = (Stack::unwritten(stream, shape)?, shape[0] * (1 + flags(shape)));
            let mut words = if shape.contains(&0) {
                stream.alloc_zeros(len)?
            } else {
                stream.alloc_uninit(len)?
            };
            self.transfer::<T>(stream, how, [from, stack.place()], Duty::Judge(&mut words))?;
            Ok((stack, Verdict { linalg: self.clone(), routine, words, count: shape[0], is_batch }))
        }
    }
}

impl Verdict {
    /// The address of a matrix's `info`.
    fn info(&self, index: usize) -> u64 {
        self.words.raw().address() + 4 * index as u64
    }

    fn write(&self) -> Access<'_> {
        Access::write_raw(self.words.raw())
    }

    /// Waits, and fails for the first matrix that isn't finite, or whose `info` isn't 0.
    fn check(&self, stream: &Stream, explain: impl Fn(i32) -> String) -> Result<()> {
        let words = stream.download(&self.words)?;
        let (infos, flags) = words.split_at(self.count);
        for (index, &info) in infos.iter().enumerate() {
            let each = flags.len() / self.count;
            if flags[index * each..][..each].iter().any(|&flag| flag != 0) {
                return Err(self.error(index, "has a NaN or an infinity; find what wrote it"));
            } else if info != 0 {
                return Err(self.error(index, &explain(info)).with_code(info));
            }
        }
        Ok(())
    }

    fn error(&self, index: usize, problem: &str) -> Error {
        let which = if self.is_batch {
            format!("matrix {index} of the batch")
        } else {
            "the matrix".into()
        };
        Error::custom(ErrorKind::Numerical, format!("{} failed: {which} {problem}", self.routine))
    }

    /// Makes a row-major tensor of a corner of each matrix, or NaNs for one that isn't valid. `shape` is
    /// that of a matrix or a vector. With `is_adjoint` it is taken from their conjugate transposes.
    fn give_out<T: Scalar>(
        &self,
        stream: &Stream,
        stack: &Stack<T>,
        shape: &[usize],
        Taking { part, is_adjoint, heeds_info }: Taking,
    ) -> Result<Tensor<T>> {
        self.linalg.check_stream(stream)?;
        let ([rows, columns], mut from) =
            ([shape[0], shape.get(1).copied().unwrap_or(1)], stack.place());
        let mut held = stack.shape;
        if is_adjoint {
            from.1.swap(1, 2);
            held.swap(1, 2);
        }
        assert!(held[0] == self.count && rows <= held[1] && columns <= held[2]);
        let how = Transfer { shape: [self.count, rows, columns], part, is_conjugated: is_adjoint };
        // SAFETY: the corner is within the stack, and the copy writes all of the result.
        let result = unsafe {
            let result = stream.alloc_uninit(self.count * rows * columns)?;
            let to = Place(result.raw(), [rows * columns, columns, 1]);
            self.linalg.transfer::<T>(
                stream,
                how,
                [from, to],
                Duty::Heed(&self.words, heeds_info),
            )?;
            result
        };
        self.tensor(result, shape)
    }

    fn tensor<T: Scalar>(&self, numbers: DeviceBuffer<T>, shape: &[usize]) -> Result<Tensor<T>> {
        let batch = self.is_batch.then_some(self.count);
        let shape =
            smallvec::SmallVec::<[_; 3]>::from_iter(batch.into_iter().chain(shape.iter().copied()));
        Ok(Tensor::from_buffer(numbers, &shape)?)
    }

    /// Copies right-hand sides that have so many `rows`, lets `solve` work on them in place, and returns
    /// so many `unknowns` of each.
    fn solve<T: Scalar>(
        &self,
        stream: &Stream,
        b: Operand<'_>,
        [rows, unknowns]: [usize; 2],
        solve: impl FnOnce(&Stack<T>) -> Result<()>,
    ) -> Result<Tensor<T>> {
        self.linalg.check_can_run::<T>(stream, self.routine)?;
        let ((shape, from), rank) =
            (b.as_batch(self.is_batch), b.axes().len() - usize::from(self.is_batch));
        if !(1..=2).contains(&rank) || shape[..2] != [self.count, rows] {
            let first =
                if self.is_batch { format!("{}, {rows}", self.count) } else { rows.to_string() };
            check_fit(
                false,
                &format!("this solve takes the shape [{first}] or [{first}, k]"),
                &[&b],
            )?;
        }
        let how = Transfer { shape, part: Part::All, is_conjugated: b.is_conjugated };
        // SAFETY: the copy has the operand's shape, and writes all of the stack.
        let x = unsafe {
            let x = Stack::unwritten(stream, shape)?;
            self.linalg.transfer::<T>(
                stream,
                how,
                [from, x.place()],
                Duty::Heed(&self.words, true),
            )?;
            x
        };
        if !x.numbers.is_empty() && unknowns > 0 {
            solve(&x)?;
        }
        let wanted = &[unknowns, shape[2]][..rank];
        if rows == unknowns && shape[2] == 1 {
            return self.tensor(x.numbers, wanted);
        }
        self.give_out(stream, &x, wanted, Taking::VALID)
    }
}

/// How a result is taken from a stack.
#[derive(Clone, Copy)]
struct Taking {
    part: Part,
    is_adjoint: bool,
    /// Whether it means nothing unless `info` is 0.
    heeds_info: bool,
}

impl Taking {
    const VALID: Self = Self { part: Part::All, is_adjoint: false, heeds_info: true };

    /// A factor that is right even for a singular matrix.
    fn factor(part: Part) -> Self {
        Self { part, is_adjoint: false, heeds_info: false }
    }
}

macro_rules! debug {
    ($($name:ident)*) => {$(
        impl<T: Scalar> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({} of {})", stringify!($name), self.verdict.count, T::ELEMENT)
            }
        }
    )*};
}

debug!(Lu Cholesky Qr Eigh Svd);
