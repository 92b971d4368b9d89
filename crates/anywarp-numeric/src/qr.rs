//! QR by Householder's reflections, in blocks, so that most of the work is faer's products. Its own QR
//! drops a column that is nearly dependent on others, which in a tall matrix of `f32` can be by 1%.

use crate::lu::contiguous;
use crate::{BlockStructure, Conj, MatMut, MatRef, Number, substitute, subtract, threads};
use faer::linalg::matmul::matmul;
use faer::reborrow::*;
use faer::traits::math_utils::{abs, from_real, hypot, imag, one, real, recip, zero};
use faer::{Accum, Mat};

/// The most reflections that are applied together.
const BLOCK: usize = 64;

pub(crate) fn factor<T: Number>(a: MatMut<'_, T>, tau: &mut [T]) {
    let (mut rest, size) = (a, tau.len());
    let width = size.div_ceil(2).clamp(1, BLOCK);
    for tau in tau.chunks_mut(width) {
        let (mut panel, mut right) = rest.split_at_col_mut(tau.len());
        match tau {
            [only] => *only = reflection(panel.rb_mut()),
            _ => factor(panel.rb_mut(), tau),
        }
        apply_block(panel.rb(), tau, true, right.rb_mut());
        rest = right.split_at_row_mut(tau.len()).1;
    }
}

/// Makes a column real and zero below its head, keeps the reflection's vector there, and returns its
/// factor.
fn reflection<T: Number>(mut a: MatMut<'_, T>) -> T {
    let (head, tail) = (a[(0, 0)], a.rb().col(0).get(1..).norm_l2());
    if tail == zero() && imag(&head) == zero() {
        return zero();
    }
    let length = hypot(&abs(&head), &tail);
    if length < faer::traits::math_utils::min_positive() {
        // The reciprocals below would overflow.
        let up = crate::enlarger::<T>();
        contiguous(a.rb_mut().col_mut(0)).iter_mut().for_each(|value| *value *= up);
        let tau = reflection(a.rb_mut());
        a[(0, 0)] *= recip(&up);
        return tau;
    }
    let beta: T = from_real(&if real(&head) < zero() { length } else { -length });
    let (column, scale) = (contiguous(a.col_mut(0)), recip(&(head - beta)));
    column[1..].iter_mut().for_each(|value| *value *= scale);
    column[0] = beta;
    (beta - head) * recip(&beta)
}

pub(crate) fn apply<T: Number>(
    a: MatRef<'_, T>,
    tau: &[T],
    is_adjoint: bool,
    mut c: MatMut<'_, T>,
) {
    let block = |(index, tau): (usize, &[T])| {
        let first = index * BLOCK;
        let panel = a.get(first.., first..first + tau.len());
        apply_block(panel, tau, is_adjoint, c.rb_mut().get_mut(first.., ..));
    };
    let blocks = tau.chunks(BLOCK).enumerate();
    if is_adjoint { blocks.for_each(block) } else { blocks.rev().for_each(block) }
}

/// The product of the reflections is `I - V inverse(S) Vᴴ`, where `S` has the upper triangle of `Vᴴ V`,
/// and the factors' reciprocals on its diagonal.
fn apply_block<T: Number>(panel: MatRef<'_, T>, tau: &[T], is_adjoint: bool, c: MatMut<'_, T>) {
    if c.ncols() == 0 {
        return;
    }
    let mut v = panel.to_owned();
    for (at, &tau) in tau.iter().enumerate() {
        let (column, is_identity) = (v.col_as_slice_mut(at), tau == zero());
        let end = if is_identity { column.len() } else { at };
        column[at] = one();
        column[..end].fill(zero());
    }
    let product = |right: MatRef<'_, T>| {
        let (mut to, sizes) =
            (Mat::zeros(v.ncols(), right.ncols()), [v.nrows(), v.ncols(), right.ncols()]);
        matmul(to.as_mut(), Accum::Replace, v.adjoint(), right, one(), threads(sizes));
        to
    };
    let (mut s, mut w) = (product(v.as_ref()), product(c.rb()));
    for (at, tau) in tau.iter().enumerate() {
        s[(at, at)] = if *tau == zero() { one() } else { recip(tau) };
    }
    let s = match is_adjoint {
        true => (s.transpose(), BlockStructure::TriangularLower, Conj::Yes),
        false => (s.as_ref(), BlockStructure::TriangularUpper, Conj::No),
    };
    substitute(s, w.as_mut());
    subtract(c, v.as_ref(), w.as_ref());
}

pub(crate) fn form<T: Number>(mut a: MatMut<'_, T>, tau: &[T]) {
    let reflections = a.rb().get(.., ..tau.len()).to_owned();
    a.fill(zero());
    a.rb_mut().diagonal_mut().fill(one());
    // Columns before a block's first are still those of the identity, which it leaves alone.
    for (index, tau) in tau.chunks(BLOCK).enumerate().rev() {
        let first = index * BLOCK;
        let panel = reflections.get(first.., first..first + tau.len());
        apply_block(panel, tau, false, a.rb_mut().get_mut(first.., first..));
    }
}
