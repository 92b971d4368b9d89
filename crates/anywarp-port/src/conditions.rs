//! Decides the `#if`s that the target settles. A build's own macros aren't known, so every other
//! branch counts as taken.

use crate::{Options, Platform};
use anywarp_front::condition::evaluate;
use anywarp_front::token::{Kind, Token};
use std::collections::HashMap;

/// Macros that one platform defines and the others don't.
const MARKS: &[(Platform, &str)] = &[
    (Platform::Hip, "__HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ ANYWARP_HIP"),
    (Platform::Cuda, "ANYWARP_CUDA"),
    (Platform::Cpu, "ANYWARP_CPU"),
];

/// Macros that a vendor's compiler sets only in some runs, and that the other vendor's never does.
const AMD_ONLY: &str = "__HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ __AMDGCN__";
const NVIDIA_ONLY: &str = "__HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__";

/// The macros whose state is known: a value, or undefined.
#[derive(Clone, Debug)]
pub(crate) struct Known(HashMap<String, Option<String>>);

impl Known {
    pub(crate) fn new(options: &Options) -> Self {
        let mut known = HashMap::new();
        let mut set = |names: &str, value: Option<&str>| {
            known.extend(names.split(' ').map(|name| (name.into(), value.map(String::from))))
        };
        for (platform, names) in MARKS {
            set(names, (*platform == options.to).then_some("1"));
        }
        match options.to {
            Platform::Hip => {
                set(NVIDIA_ONLY, None);
                set("__HIPCC__ __HIP__", Some("1"));
                // This macro guards arithmetic with a rounding mode, which ROCm's device library
                // lacks.
                set("OCML_BASIC_ROUNDED_OPERATIONS", None);
            }
            Platform::Cuda => set(AMD_ONLY, None),
            Platform::Cpu => set(NVIDIA_ONLY, None),
        }
        known.extend(options.macros.iter().cloned());
        Self(known)
    }

    pub(crate) fn is_defined(&self, name: &Token) -> Option<bool> {
        self.0.get(&*name.text).map(Option::is_some)
    }

    /// Whether a condition holds, if that is certain.
    pub(crate) fn holds(&self, mut condition: &[Token]) -> Option<bool> {
        let mut answered = Vec::new();
        while let [first, rest @ ..] = condition {
            let (name, after) = match rest {
                [open, name, _, after @ ..] if first.is("defined") && open.is("(") => (name, after),
                [name, after @ ..] if first.is("defined") => (name, after),
                _ => (first, rest),
            };
            // `defined(X)` for an unknown `X` becomes plain `X`, whose value is unknown too.
            answered.push(match self.is_defined(name).filter(|_| first.is("defined")) {
                Some(is_defined) => name.replaced(Kind::Number, if is_defined { "1" } else { "0" }),
                None => name.clone(),
            });
            condition = after;
        }
        // A macro that is anything but a decimal number has no known value.
        let number =
            |text: &Option<String>| text.as_ref().map_or(Some(0), |text| text.parse().ok());
        let value = |name: &Token| Ok(self.0.get(&*name.text).and_then(number));
        evaluate(answered.first()?, &answered, &value).ok()?
    }
}
