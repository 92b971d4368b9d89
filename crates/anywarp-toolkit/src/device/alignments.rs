//! How kernels' parameters are aligned, which a launch must know to cut up one buffer of arguments.

use std::collections::BTreeMap;

/// For each kernel of some PTX, the alignment of each parameter that states one, as a struct does.
pub(super) fn stated(ptx: &[u8]) -> BTreeMap<String, Vec<Option<usize>>> {
    // An `.align` after the type is that of what a pointer leads to.
    let of_param = |text: &str| {
        let number = text.trim_start().strip_prefix(".align")?.split_whitespace().next()?;
        number.parse().ok().filter(|&it| it > 0)
    };
    let of_kernel = |text: &str| {
        let (name, params) = text.split_once(')')?.0.split_once('(')?;
        Some((name.trim().into(), params.split(".param").skip(1).map(of_param).collect()))
    };
    str::from_utf8(ptx).unwrap_or_default().split(".entry").skip(1).filter_map(of_kernel).collect()
}
