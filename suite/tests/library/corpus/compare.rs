//! Compares one launch's outputs on two devices.

use crate::case::Agreement;
use crate::launch::Output;
use crate::values::encode;
use anywarp::ElementType;
use anywarp_suite::Outcome;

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

/// Where every kernel agrees, nothing else shows that a difference would be noticed.
pub fn notices_differences() -> Outcome {
    let differs = |element, agreement, ours: f64, theirs: f64| {
        let output = |value| {
            let bytes = [1.0, value].into_iter().flat_map(|x| encode(element, x)).collect();
            Output { param: "out".into(), element, bytes, changed: true }
        };
        difference(&output(ours), &output(theirs), agreement).is_some()
    };
    let next_float = 1.0 + f64::from(f32::EPSILON);
    assert!(differs(ElementType::I64, Agreement::Close, 1e15, 1e15 + 1.0));
    assert!(differs(ElementType::F32, Agreement::Exact, 1.0, next_float));
    assert!(!differs(ElementType::F32, Agreement::Close, 1.0, next_float));
    assert!(differs(ElementType::F32, Agreement::Close, 1.0, 1.00001));
    assert!(differs(ElementType::F64, Agreement::Close, 1.0, next_float));
    assert!(differs(ElementType::F16, Agreement::Close, 1.0, f64::NAN));
    assert!(differs(ElementType::F16, Agreement::Close, 1.0, f64::INFINITY));
    Ok(())
}
