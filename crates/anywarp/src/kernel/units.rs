//! A module that was loaded from a bundle of several units. It is the first of them, and hands each
//! look-up to the one that has the name.

use crate::{Error, Module, Result};
use anywarp_code::{Code, names};
use anywarp_hal::Cause;

impl Module {
    pub(super) fn codes(&self) -> impl Iterator<Item = &Code> {
        [&self.loaded].into_iter().chain(&self.loaded.others).map(|unit| &unit.code)
    }

    /// The other unit that has this kernel, or `None` if the first unit should look it up itself.
    pub(super) fn unit_with_kernel(&self, name: &str) -> Result<Option<Self>> {
        if self.loaded.others.is_empty() {
            return Ok(None);
        }
        let base = name.split('<').next().unwrap_or(name).trim();
        let has = |code: &Code| {
            names::find_kernel(code, name).map_or(true, |found| found.is_some())
                || code.templates.iter().any(|template| names::is_called(&template.name, base))
        };
        if !self.codes().any(has) {
            let kernels = self.codes().flat_map(|code| code.kernels.clone()).collect();
            return Err(names::no_kernel(name, &Code { kernels, ..Code::default() }).into());
        }
        self.unit_with(name, &has)
    }

    /// The other unit that has this global, or `None` if the first unit should look it up itself.
    pub(super) fn unit_with_global(&self, name: &str) -> Result<Option<Self>> {
        self.unit_with(name, &|code| {
            code.globals.iter().any(|global| names::is_called(&global.name, name))
        })
    }

    fn unit_with(&self, name: &str, has: &dyn Fn(&Code) -> bool) -> Result<Option<Self>> {
        if self.codes().filter(|code| has(code)).count() > 1 {
            let message = format!(
                "several units of the bundle have `{name}`; choose one with `Context::load_unit`"
            );
            return Err(Error::new(Cause::NotFound, message));
        }
        let other = self.loaded.others.iter().find(|unit| has(&unit.code));
        Ok(other.map(|unit| Self { loaded: unit.clone(), context: self.context.clone() }))
    }
}
