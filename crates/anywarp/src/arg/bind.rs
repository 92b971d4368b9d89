//! Gathers a launch's slots and claims. An argument that has exactly its parameter's type costs one
//! comparison of precomputed codes; any other goes through the full check.

use super::check::{check, subject};
use super::forms::zero_slot;
use super::{ArgInfo, Form, Grant, KernelArg};
use crate::order::Claim;
use crate::{Error, Function, RawDeviceBuffer, Result};
use anywarp_hal::{Class, Mode, Passing, Region, Type};
use std::ffi::c_void;

/// How many claims a launch makes on its module.
pub(super) const MODULE_CLAIMS: usize = 2;

/// A parameter or an argument as one number, which is the same if the argument certainly suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code(u64);

impl Code {
    /// What no argument has.
    const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of(passing: Passing) -> Self {
        let (how, Type { class, size, align }) = match passing {
            Passing::Value(ty) => (1, ty),
            Passing::Pointer { to, mode: Mode::Read } => (2, to),
            Passing::Pointer { to, mode: Mode::Write } => (3, to),
        };
        let class = match class {
            Class::Elements(element, lanes) => (element as u64) << 8 | u64::from(lanes),
            Class::Struct if size > 0 => 1,
            _ => return Self::NONE,
        };
        Self(u64::from(size) << 32 | u64::from(align.trailing_zeros()) << 24 | class << 8 | how)
    }
}

/// A launch's arguments so far, in storage that the caller has on its stack.
pub struct Binder<'a> {
    function: &'a Function,
    codes: &'a [Code],
    slots: &'a mut [*mut c_void],
    claims: &'a mut [Claim],
    slot_count: usize,
    claim_count: usize,
    /// Only for a device that checks accesses.
    regions: Vec<Region>,
    error: Option<Error>,
}

impl<'a> Binder<'a> {
    /// There is room for one slot per argument, and one claim per argument and the module's.
    #[inline(always)]
    pub(super) fn new(
        function: &'a Function,
        slots: &'a mut [*mut c_void],
        claims: &'a mut [Claim],
    ) -> Self {
        let codes = function.codes();
        Self {
            function,
            codes,
            slots,
            claims,
            slot_count: 0,
            claim_count: 0,
            regions: Vec::new(),
            error: None,
        }
    }

    #[inline(always)]
    pub(super) fn add<A: KernelArg + ?Sized>(&mut self, arg: &A) {
        let (info, slot) = (arg.describe(), arg.as_kernel_arg_ptr());
        let expected = self.codes.get(self.slot_count).filter(|&&code| code != Code::NONE);
        match info.form {
            Form::Value if expected == Some(&Code::of(Passing::Value(info.ty))) => {
                self.push_slot(slot)
            }
            // A typed buffer is aligned for its elements.
            Form::Buffer { raw, grant, is_loose: false } if grant != Grant::ReadOnly => {
                let mode = if grant == Grant::Shared { Mode::Read } else { Mode::Write };
                let is_exact = expected == Some(&Code::of(Passing::Pointer { to: info.ty, mode }));
                if is_exact && raw.context() == self.function.context() && !raw.is_empty() {
                    self.push_claim(raw.claim(mode));
                    self.push_slot(slot);
                } else {
                    self.add_checked(&info, slot);
                }
            }
            _ => self.add_checked(&info, slot),
        }
    }

    #[inline(always)]
    fn push_slot(&mut self, slot: *mut c_void) {
        self.slots[self.slot_count] = slot;
        self.slot_count += 1;
    }

    #[inline(always)]
    fn push_claim(&mut self, claim: Claim) {
        self.claims[self.claim_count] = claim;
        self.claim_count += 1;
    }

    #[inline(never)]
    fn add_checked(&mut self, info: &ArgInfo<'_>, slot: *mut c_void) {
        let (function, index) = (self.function, self.slot_count);
        let result = match info.form {
            Form::Also(raw, mode) => self.claim(raw, mode, None),
            form => {
                // An empty struct takes a byte in C++, and none in Rust.
                let is_empty = matches!(form, Form::Value | Form::Bytes) && info.ty.size == 0;
                self.push_slot(if is_empty { zero_slot() } else { slot });
                check(function, index, info).and_then(|mode| match form {
                    Form::Buffer { raw, .. } => self.claim(raw, mode, Some(index)),
                    _ => Ok(()),
                })
            }
        };
        self.error = self.error.take().or(result.err());
    }

    fn claim(&mut self, raw: &RawDeviceBuffer, mode: Mode, param: Option<usize>) -> Result<()> {
        let context = self.function.context();
        if raw.context() != context {
            let what = param.map(|index| subject(self.function, index));
            context.check_same(
                raw.context(),
                what.as_deref().unwrap_or("a buffer that the kernel also uses"),
            )?;
        }
        if !raw.is_empty() {
            self.push_claim(raw.claim(mode));
        }
        if context.device().info.checks_accesses {
            let param = param.map(|index| index as u32);
            self.regions.push(Region { address: raw.address(), bytes: raw.len(), mode, param });
        }
        Ok(())
    }

    /// The slots, the claims and the regions, if every argument suited.
    #[inline]
    pub(crate) fn finish(&mut self) -> Result<(&[*mut c_void], &[Claim], &[Region])> {
        if self.error.is_some()
            || self.function.params().is_some_and(|params| params.len() != self.slot_count)
        {
            return Err(self.refusal());
        }
        let (constants, variables) = self.function.module().claims();
        self.push_claim(constants);
        variables.into_iter().for_each(|claim| self.push_claim(claim));
        Ok((&self.slots[..self.slot_count], &self.claims[..self.claim_count], &self.regions))
    }

    /// A wrong count comes first, since it makes the other arguments look wrong.
    #[cold]
    fn refusal(&mut self) -> Error {
        let given = self.slot_count;
        let expected = self.function.params().map_or(given, <[_]>::len);
        self.error.take().filter(|_| expected == given).unwrap_or_else(|| {
            let (signature, plural) =
                (self.function.signature(), if expected == 1 { "" } else { "s" });
            Error::invalid(format!(
                "`{signature}` takes {expected} argument{plural}, but was given {given}"
            ))
        })
    }
}

impl std::fmt::Debug for Binder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Binder").finish_non_exhaustive()
    }
}
