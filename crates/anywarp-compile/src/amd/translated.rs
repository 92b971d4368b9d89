//! Kernels that have been translated from PTX, and that hiprtc compiles beside the native ones.

use anywarp_code::{Code, HipArch, Unavailable};
use anywarp_front::Unit;
use anywarp_front::token::Token;
use anywarp_hal::{Error, Kernel, Result};
use anywarp_ptx::Module;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(crate) struct Translated {
    /// Their C++.
    pub(crate) text: String,
    /// Whether they are the whole unit, with its variables.
    pub(crate) is_whole: bool,
    /// What is known of them, with no image. Those that are unavailable couldn't be translated.
    pub(super) code: Code,
    /// What they were compiled from, if they come from source.
    pub(crate) tokens: Option<Vec<Token>>,
    /// The order of the source's kernels on both routes, by name.
    pub(super) ranks: HashMap<String, usize>,
}

impl Translated {
    /// Translates the kernels of `code`, which describes `module`. `symbol` names each in the result.
    pub(crate) fn new(
        module: Module,
        mut code: Code,
        arch: HipArch,
        is_whole: bool,
        has_lines: bool,
        symbol: impl Fn(&Kernel) -> String,
    ) -> Result<Self> {
        let module = module.for_amd(arch.warp_size);
        let max_shared = if arch.number == 0x950 { 160 << 10 } else { 64 << 10 };
        let mut unit = anywarp_ptx::amd::Unit::new(&module, max_shared, is_whole)?;
        unit.has_lines = has_lines;
        for kernel in std::mem::take(&mut code.kernels) {
            let symbol = symbol(&kernel);
            match unit.add(&kernel.symbol, &symbol) {
                Ok(()) => code.kernels.push(Kernel { symbol, ..kernel }),
                Err(error) => code
                    .unavailable
                    .push(Unavailable { name: kernel.name, reason: error.to_string() }),
            }
        }
        Ok(Self {
            text: unit.finish(),
            is_whole,
            code: Code { image: Vec::new(), ..code },
            ..Self::default()
        })
    }

    /// No kernels, and the reason for that added to those of the native unit's that need PTX.
    pub(crate) fn failed(native: &Unit, error: &Error) -> Self {
        let explain = |it: &Unavailable| Unavailable {
            name: it.name.clone(),
            reason: format!("{}, since the route through PTX failed: {error}", it.reason),
        };
        let unavailable =
            native.unavailable.iter().filter(|it| anywarp_front::is_for_want_of_ptx(it));
        let unavailable = Vec::from_iter(unavailable.map(explain));
        let warnings = match unavailable.is_empty() {
            true => format!(
                "warning: a kernel faults if it reaches inline PTX, since the route through PTX failed: {error}"
            ),
            false => String::new(),
        };
        Self { code: Code { unavailable, warnings, ..Code::default() }, ..Self::default() }
    }

    /// What stands for the native unit where there is none.
    pub(crate) fn unit() -> Unit {
        let mut unit = Unit::default();
        unit.preamble = "#include <anywarp/prelude.h>\n".into();
        unit
    }

    /// The description of an image that has these kernels too.
    pub(crate) fn add_to(&self, mut native: Code) -> Code {
        if self.is_whole {
            return Code { image: native.image, ..self.code.clone() };
        }
        let own = HashSet::<_>::from_iter(self.code.kernels.iter().map(|it| &it.name));
        native.kernels.retain(|it| !own.contains(&it.name));
        native.kernels.extend(self.code.kernels.iter().cloned());
        native.kernels.sort_by_key(|it| self.ranks.get(&it.name));
        native.unavailable.retain(|it| !own.contains(&it.name));
        for kernel in &mut native.unavailable {
            let better = self.code.unavailable.iter().find(|it| it.name == kernel.name);
            if let Some(better) = better.filter(|_| anywarp_front::is_for_want_of_ptx(kernel)) {
                kernel.clone_from(better);
            }
        }
        // An instance takes whichever route has what it needs.
        for (template, other) in native.templates.iter_mut().zip(&self.code.templates) {
            if template.name == other.name && template.unavailable.is_some() {
                template.unavailable.clone_from(&other.unavailable);
            }
        }
        native.warnings = [&*native.warnings, &self.code.warnings].join("\n").trim().into();
        native
    }
}
