//! Chooses which of a source's kernels go to AMD by way of PTX: those that can reach inline PTX, or in
//! a unit with CCCL all that can. If the kernels share anything, a variable or a function's address,
//! they all take one route.

use super::Translated;
use crate::clang_text::SYMBOLS;
use crate::signature;
use crate::toolchain::{Job, Object, Tables};
use crate::vector::{Pieces, PtxCompiler, only_tables, read};
use anywarp_code::HipArch;
use anywarp_front::{Entry, PTX_MARK, Unit};
use anywarp_hal::{Cause, Error, Kernel, Result};
use anywarp_ptx::Module;
use std::collections::HashSet;

pub(crate) struct Choice {
    /// The PTX of the chosen kernels, and a description of all. With none chosen, there is neither.
    compiled: Option<(Module, Object)>,
    is_whole: bool,
}

/// Compiles the kernels of a job that need PTX. `native` is the same source's unit for the other route.
pub(crate) fn choose(compiler: &PtxCompiler, job: &Job<'_>, native: &Unit) -> Result<Choice> {
    let (unit, text) = (job.unit, compiler.checked_text(job)?);
    let (pieces, natives) = (Pieces::new(&text), names(&native.kernels));
    let symbols = pieces.symbols();
    let kernels = &symbols[..unit.kernels.len().min(symbols.len())];
    let needs_ptx = |(kernel, symbol): &(&Entry, &String)| {
        job.cccl.is_some() || !natives.contains(&*kernel.name) || pieces.reaches(symbol, PTX_MARK)
    };
    let chosen =
        HashSet::from_iter(unit.kernels.iter().zip(kernels).filter(needs_ptx).map(|it| &**it.1));
    if chosen.is_empty() {
        return Ok(Choice { compiled: None, is_whole: false });
    }
    let has_state = unit.has_hidden_state || unit.globals.iter().any(|global| !global.is_const);
    let leaves_none = job.cccl.is_some() && natives.is_subset(&names(&unit.kernels));
    // A name that LLVM quotes can't be followed through the pieces.
    let is_whole = has_state
        || leaves_none
        || pieces.take_addresses(kernels)
        || kernels.iter().any(String::is_empty);
    let ptx = compiler.ptx(&if is_whole { text.clone() } else { pieces.part(&chosen) }, job)?;
    let (module, tables) = (read(&ptx)?, read(&compiler.ptx(&only_tables(&text), job)?)?);
    let symbols = if is_whole { module.pointees(SYMBOLS) } else { symbols.clone() };
    let object = Object {
        image: Vec::new(),
        tables: Tables::Ptx(tables.into()),
        symbols,
        starts: Vec::new(),
        log: String::new(),
    };
    Ok(Choice { compiled: Some((module, object)), is_whole })
}

fn names(kernels: &[Entry]) -> HashSet<&str> {
    kernels.iter().map(|kernel| &*kernel.name).collect()
}

impl Choice {
    pub(crate) fn translate(
        self,
        unit: Unit,
        native: &Unit,
        arch: HipArch,
        has_lines: bool,
    ) -> Result<Translated> {
        let Some((module, object)) = self.compiled else {
            let mut none = Translated::default();
            (none.code.unavailable, none.code.templates) = (unit.unavailable, unit.templates);
            return Ok(none);
        };
        let (mut code, natives) = (signature::describe(&unit, object)?, names(&native.kernels));
        let compiled = HashSet::<_>::from_iter(module.kernels());
        code.kernels.retain(|kernel| compiled.contains(&*kernel.symbol));
        // The native unit may have the kernel too, with a fault in place of its PTX.
        let symbol = |kernel: &Kernel| match !self.is_whole && natives.contains(&*kernel.name) {
            true => format!("{}.ptx", kernel.symbol),
            false => kernel.symbol.clone(),
        };
        let translated = Translated::new(module, code, arch, self.is_whole, has_lines, symbol)?;
        let lost = translated.code.unavailable.iter().find(|it| natives.contains(&*it.name));
        if let Some(lost) = lost.filter(|_| self.is_whole) {
            let message = format!(
                "the file's kernels share state, and so take one route, and `{}` can't take this one: {}; \
                 move that kernel to another file",
                lost.name, lost.reason
            );
            return Err(Error::new(Cause::Unsupported, message));
        }
        let ranks = unit.kernels.iter().chain(&native.kernels).map(|it| (it.name.clone(), it.rank));
        Ok(Translated { ranks: ranks.collect(), tokens: Some(unit.tokens), ..translated })
    }
}
