//! Where a kernel's parameters lie in one buffer of arguments. A struct's size doesn't tell its alignment.

use super::native;
use anywarp::{Function, Param};
use std::collections::BTreeMap;

/// For each kernel, the alignment of each parameter. It is empty unless the code is PTX.
pub(super) fn alignments(code: &[u8]) -> BTreeMap<String, Vec<usize>> {
    // An `.align` before the type is the parameter's, and one after it is that of what a pointer leads to.
    let of_param = |text: &str| {
        let mut words = text.split_whitespace();
        let bytes = match words.next()? {
            ".align" => words.next()?.parse().ok()?,
            ty => ty.get(2..)?.parse::<usize>().ok()? / 8,
        };
        Some(bytes).filter(|&it| it > 0)
    };
    let of_kernel = |text: &str| {
        let (name, params) = text.split_once(')')?.0.split_once('(')?;
        Some((
            name.trim().into(),
            params.split(".param").skip(1).map(of_param).collect::<Option<_>>()?,
        ))
    };
    let ptx = String::from_utf8_lossy(if anywarp_code::vendor::is_ptx(code) { code } else { &[] });
    ptx.split(".entry").skip(1).filter_map(of_kernel).collect()
}

/// Each parameter's offset, if all are certain. `alignments` are those that the kernel's code states.
pub(super) fn of(function: &Function, alignments: Option<&[usize]>) -> Option<Vec<usize>> {
    let params = function.params()?;
    let sizes = params.iter().map(Param::size);
    if let Some(alignments) = alignments.filter(|it| it.len() == params.len()) {
        return laid_out(sizes.zip(alignments.iter().copied().map(Some)));
    }
    // A number or a pointer is aligned to its size. A vector's elements are smaller than it.
    let natural = |it: &Param| {
        let is_number = it.element().is_some_and(|element| element.size() == it.size());
        (it.is_pointer() || is_number).then(|| it.size())
    };
    laid_out(sizes.zip(params.iter().map(natural)))
        .or_else(|| native::offsets(function, params.len()))
}

/// The offsets for these sizes and alignments, unless one depends on an alignment that isn't known.
fn laid_out(params: impl Iterator<Item = (usize, Option<usize>)>) -> Option<Vec<usize>> {
    let mut end = 0usize;
    let place = |(size, alignment): (usize, Option<usize>)| {
        let start = match alignment {
            Some(alignment) => end.next_multiple_of(alignment),
            // An alignment divides the size, so no padding comes here whatever it is.
            None if end.trailing_zeros() >= size.trailing_zeros() => end,
            None => return None,
        };
        end = start + size;
        Some(start)
    };
    params.map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_is_never_guessed() {
        let offsets = |params: &[_]| laid_out(params.iter().copied());
        // After an `int`, a pair of them starts at 4 and a `double` at 8.
        assert_eq!(offsets(&[(4, Some(4)), (8, Some(4))]), Some(vec![0, 4]));
        assert_eq!(offsets(&[(4, Some(4)), (8, Some(8))]), Some(vec![0, 8]));
        assert_eq!(offsets(&[(4, Some(4)), (8, None)]), None);
        assert_eq!(offsets(&[(1, None), (2, None)]), None);
        assert_eq!(
            offsets(&[(8, None), (12, None), (4, None), (8, None)]),
            Some(vec![0, 8, 20, 24])
        );
    }

    #[test]
    fn ptx_aligns_a_parameter_as_it_says_or_else_as_its_type() {
        let ptx = b".version 7.0 // caf\xe9
            .entry k(.param .u32 a[2], .param .align 16 .b8 b[16], .param .u64 .ptr .align 1 c)";
        assert_eq!(alignments(ptx)["k"], [4, 16, 8]);
    }
}
