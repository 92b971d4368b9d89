//! What is done before and after a plain product, on the CPU or by the kernels of `steps.cu`.

use super::{Activation, Fused, FusedInput, FusedOutput};
use crate::call::Matrix;
use crate::element::Kind;
use crate::linalg::Kernels;
use crate::operand::Operand;
use crate::transfer::MAX_GRID_ROWS;
use crate::{Linalg, cpu};
use anywarp::{Access, DeviceBuffer, DeviceSlice, Grid, Result, Stream, arg};
use rayon::prelude::*;

const THREADS: usize = 256;
/// On the CPU a thread takes at least so many elements.
const SHARE: usize = 1 << 14;

fn grid(lines: i32, len: i32) -> Grid {
    Grid::new(((len as usize).div_ceil(THREADS), (lines as usize).min(MAX_GRID_ROWS)), THREADS)
}

fn each_line(lines: i32, len: i32, work: impl Fn(usize, usize) + Sync) {
    let lines = (0..lines as usize).into_par_iter().with_min_len(SHARE.div_ceil(len as usize));
    lines.for_each(|line| (0..len as usize).for_each(|at| work(line, at)));
}

/// What `finish` does on the CPU.
#[derive(Clone, Copy, Hash)]
struct Finishing {
    sums: u64,
    /// Each one's address and step.
    scales: Option<[(u64, usize); 2]>,
    bias: Option<u64>,
    activation: Activation,
    c: Matrix,
}

impl Linalg {
    /// The numbers of `a` in `f32`, and their layout.
    pub(super) fn widen<I: FusedInput>(
        &self,
        stream: &Stream,
        input: &Operand<'_>,
        a: Matrix,
    ) -> Result<(DeviceBuffer<f32>, Matrix)> {
        let (lines, len) = if a.is_row_major { (a.rows, a.columns) } else { (a.columns, a.rows) };
        // SAFETY: an `f32` is only read, through a handle that claims it as the input's own does. Both
        // copies touch only the matrix's elements, and write all of the result.
        unsafe {
            if I::KIND == Kind::F32 {
                return Ok((DeviceBuffer::from_raw(input.span.clone().into_owned())?, a));
            }
            let mut wide = stream.alloc_uninit::<f32>(lines as usize * len as usize)?;
            if self.gpu().is_some() && !a.is_empty() {
                let arguments =
                    (arg::typed(&input.span, I::ELEMENT), &mut wide, lines, len, a.lead);
                stream.launch(
                    &self.kernel::<I>(Kernels::Fused, "widen")?,
                    grid(lines, len),
                    arguments,
                )?;
            } else if !a.is_empty() {
                let key = (a.at, wide.raw().address(), [lines, len, a.lead]);
                cpu::submit(
                    stream,
                    "widen",
                    &[input.read(), Access::write(&mut wide)],
                    key,
                    widen::<I>,
                )?;
            }
            Ok((wide, Matrix { lead: len.max(1), ..a }))
        }
    }

    /// Writes `c` from its row-major sums, which may be `i32`.
    ///
    /// # Safety
    /// The scales and the bias fit `c`, which is the matrix of `output` and isn't empty.
    pub(super) unsafe fn finish<T: FusedOutput>(
        &self,
        stream: &Stream,
        sums: &DeviceSlice<f32>,
        are_integers: bool,
        fused: Fused<'_, T>,
        output: &Operand<'_>,
        c: Matrix,
    ) -> Result<()> {
        let Fused { scales, bias, activation } = fused;
        if self.gpu().is_none() {
            let mut accesses = vec![Access::read(sums), output.write()];
            accesses.extend(
                scales.into_iter().flatten().map(Access::read).chain(bias.map(Access::read)),
            );
            let scales =
                scales.map(|both| both.map(|it| (it.raw().address(), usize::from(it.len() > 1))));
            let work = Finishing {
                sums: sums.raw().address(),
                scales,
                bias: bias.map(|it| it.raw().address()),
                activation,
                c,
            };
            // SAFETY: it keeps to `accesses`.
            return unsafe { cpu::submit(stream, "finish", &accesses, work, finish::<T>) };
        }
        // What is absent is passed as empty.
        let (no_scale, no_bias) = (sums.slice(..0)?, sums.raw().slice(..0)?);
        let ([a, b], bias) =
            (scales.unwrap_or([&no_scale; 2]), bias.map_or(&no_bias, |it| it.raw()));
        let (mut span, [row_step, column_step]) =
            (output.span.clone().into_owned(), c.steps().map(|step| step as i64));
        let arguments = (
            sums,
            are_integers,
            a,
            a.len() as i32,
            b,
            b.len() as i32,
            arg::typed(bias, T::ELEMENT),
            !bias.is_empty(),
            activation as i32,
            arg::typed_mut(&mut span, T::ELEMENT),
            c.rows,
            c.columns,
            row_step,
            column_step,
        );
        // SAFETY: each element of `c` has one thread, and the rest is read within its length.
        unsafe {
            stream
                .launch(
                    &self.kernel::<T>(Kernels::Fused, "finish")?,
                    grid(c.rows, c.columns),
                    arguments,
                )
                .map(drop)
        }
    }
}

/// # Safety
/// There are so many lines of `I` at `from`, `lead` apart, and room for them at `to`. Both are leased.
unsafe fn widen<I: FusedInput>(&(from, to, [lines, len, lead]): &(u64, u64, [i32; 3])) {
    // SAFETY: the element is in both, and one thread has its line.
    each_line(lines, len, |line, at| unsafe {
        let value = (from as *const I).add(line * lead as usize + at).read();
        (to as *mut f32).add(line * len as usize + at).write(value.to_f64_parts()[0] as f32);
    });
}

/// # Safety
/// As for [`Linalg::finish`], and all the memory is leased.
unsafe fn finish<T: FusedOutput>(&Finishing { sums, scales, bias, activation, c }: &Finishing) {
    // SAFETY: each index is within its operand, and one thread has each row of `c`.
    each_line(c.rows, c.columns, |row, column| unsafe {
        let mut x = (sums as *const f32).add(row * c.columns as usize + column).read();
        for ((at, step), index) in scales.into_iter().flatten().zip([row, column]) {
            x *= (at as *const f32).add(step * index).read();
        }
        x += bias.map_or(-0.0, |at| (at as *const T).add(column).read().to_f64_parts()[0] as f32);
        let y = match activation {
            Activation::Relu if x < 0.0 => 0.0,
            // This is `x (1 + tanh(u)) / 2`.
            Activation::Gelu => x / (1.0 + (-1.595_769 * x * (1.0 + 0.044_715 * x * x)).exp()),
            _ => x,
        };
        let place = row as isize * c.steps()[0] + column as isize * c.steps()[1];
        (c.at as *mut T).offset(place).write(T::from_f64_parts([y.into(), 0.0]));
    });
}
