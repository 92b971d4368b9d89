//! Files with a symmetry that list a place in both triangles. The format asks for one triangle, but
//! some programs write the whole matrix under the same banner.

use crate::{Entries, Scalar};
use num_complex::Complex64;

/// An entry off the diagonal, as the file lists it. Its mirror image follows it among the entries.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    /// Its index among the entries.
    pub(super) at: usize,
    pub(super) line: u64,
}

/// Where both triangles list a place, drops what the upper one says of it. If they disagree,
/// returns the line and the problem.
pub(super) fn count_once<T: Scalar>(
    all: &mut Entries<T>,
    mut listed: Vec<Listed>,
) -> Result<(), (u64, String)> {
    let is_upper = |entry: &Listed| all.rows[entry.at] < all.columns[entry.at];
    if listed.iter().all(is_upper) || !listed.iter().any(is_upper) {
        return Ok(());
    }
    // Of the entry and its mirror image, the one below the diagonal.
    let below = |entry: &Listed| entry.at + usize::from(is_upper(entry));
    let place = |entry: &Listed| (all.rows[below(entry)], all.columns[below(entry)]);
    listed.sort_unstable_by_key(|entry| (place(entry), is_upper(entry), entry.line));

    let mut is_kept = vec![true; all.values.len()];
    for same in listed.chunk_by(|a, b| place(a) == place(b)) {
        let (lower, upper) = same.split_at(same.partition_point(|entry| !is_upper(entry)));
        let (Some(&one), Some(&other)) = (lower.first(), upper.first()) else { continue };
        if !agree([lower, upper].map(|side| side.iter().map(|entry| all.values[below(entry)]))) {
            return Err(disagreement(all, one, other));
        }
        upper.iter().for_each(|entry| is_kept[entry.at..][..2].fill(false));
    }
    retain(&mut all.rows, &is_kept);
    retain(&mut all.columns, &is_kept);
    retain(&mut all.values, &is_kept);
    Ok(())
}

/// Whether each side's values have the same sum. Two single values must be equal, and each further
/// one allows for a rounding.
fn agree<T: Scalar>(sides: [impl Iterator<Item = T>; 2]) -> bool {
    let (mut count, mut size) = (0.0, 0.0);
    let [lower, upper]: [Complex64; 2] = sides.map(|side| {
        let values = side.map(T::to_f64_parts).map(|[re, im]| Complex64::new(re, im));
        values.inspect(|value| (count, size) = (count + 1.0, size + value.l1_norm())).sum()
    });
    let epsilon = if size_of::<T::Real>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    let slack = if size.is_finite() { (count - 2.0) * epsilon * size } else { 0.0 };
    let close = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= slack;
    close(lower.re, upper.re) && close(lower.im, upper.im)
}

fn disagreement<T>(all: &Entries<T>, one: Listed, other: Listed) -> (u64, String) {
    let (earlier, later) = if one.line < other.line { (one, other) } else { (other, one) };
    let (row, column) = (all.rows[later.at] + 1, all.columns[later.at] + 1);
    let problem = format!(
        "({row}, {column}) doesn't mirror ({column}, {row}) of line {} as the banner's symmetry \
         demands; correct one of them, or list the whole matrix as `general`",
        earlier.line
    );
    (later.line, problem)
}

fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}
