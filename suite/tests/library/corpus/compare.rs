//! Compares one launch's outputs on two devices.

use crate::case::Agreement;
use crate::launch::Output;

/// How many differing values a report shows for each buffer.
const SHOWN: usize = 3;

/// The first differing values, or `None` if the two agree.
pub fn difference(cpu: &Output, other: &Output, agreement: Agreement) -> Option<String> {
    let tolerance = agreement.tolerance(cpu.element);
    let finite: Vec<f64> = other.values().map(f64::abs).filter(|size| size.is_finite()).collect();
    let mean = finite.iter().sum::<f64>() / finite.len().max(1) as f64;
    let identical = cpu.items().zip(other.items()).map(|(a, b)| a == b);
    let pairs = cpu.values().zip(other.values()).zip(identical).enumerate();
    let differing: Vec<_> = pairs
        .filter(|&(_, ((a, b), identical))| {
            let close = b.is_finite() && (a - b).abs() < tolerance * b.abs().max(mean);
            !(identical || close)
        })
        .map(|(index, ((a, b), _))| format!("[{index}] {a:?} against {b:?}"))
        .collect();
    (!differing.is_empty()).then(|| {
        let (count, first) = (differing.len(), differing[..differing.len().min(SHOWN)].join(", "));
        format!("{count} of `{}` differ by more than {tolerance:e}: {first}", cpu.param)
    })
}
