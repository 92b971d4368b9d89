//! Gathers a launch's slots and claims. In a tuple whose arguments have exactly their parameters'
//! types, each costs one comparison of precomputed codes; any other list gets the full check.
//! So does a struct, the first time that its type is given for that parameter.

use super::check::{check, subject};
use super::forms::zero_slot;
use super::{Form, Grant, KernelArg};
use crate::order::Claim;
use crate::types::TypeCode;
use crate::{Error, Function, Result};
use anywarp_hal::{Mode, Region};
use smallvec::SmallVec;
use std::ffi::c_void;

/// Arguments that suit their kernel.
#[allow(missing_debug_implementations)]
pub struct Bound<'a> {
    /// The arguments themselves, which a recording copies.
    pub(crate) args: &'a [&'a dyn KernelArg],
    pub(crate) slots: &'a [*mut c_void],
    /// The claims on the arguments' buffers and on the module's globals.
    pub(crate) claims: &'a [Claim],
    /// The buffers' bounds, if the device checks accesses; otherwise empty.
    pub(crate) regions: &'a [Region],
    /// Whether every pointer among the arguments is a buffer's, or null.
    pub(crate) is_tracked: bool,
}

/// What submits a launch, and returns the submission's number.
pub trait Submit: Fn(&Bound<'_>) -> Result<u64> {}

impl<F: Fn(&Bound<'_>) -> Result<u64>> Submit for F {}

/// The quick check of `N` arguments, with room for `M` claims. Once it is inlined, all but the
/// comparisons happens at compile time.
pub(super) struct Exact<'a, const N: usize, const M: usize> {
    function: &'a Function,
    codes: &'a [TypeCode; N],
    slots: [*mut c_void; N],
    claims: [Claim; M],
    slot_count: usize,
    claim_count: usize,
}

impl<'a, const N: usize, const M: usize> Exact<'a, N, M> {
    #[inline(always)]
    pub(super) fn new(function: &'a Function) -> Option<Self> {
        let (codes, slots) = (function.codes()?.try_into().ok()?, [std::ptr::null_mut(); N]);
        Some(Self {
            function,
            codes,
            slots,
            claims: [Claim::NONE; M],
            slot_count: 0,
            claim_count: 0,
        })
    }

    /// Adds the next argument, if it certainly suits.
    #[inline(always)]
    pub(super) fn add(&mut self, arg: &impl KernelArg) -> Option<()> {
        let (info, TypeCode(code)) = (arg.describe(), self.codes[self.slot_count]);
        let suits = match info.form {
            Form::Value => code == TypeCode::of_type(info.ty)?,
            Form::Null => code & TypeCode::POINTER != 0,
            // A typed buffer is aligned for its elements.
            Form::Buffer { raw, grant, is_loose: false } => {
                let writes = grant == Grant::Exclusive && code & TypeCode::WRITES != 0;
                let allowed = if grant == Grant::Shared { 0 } else { TypeCode::WRITES };
                self.claim(raw.claim(if writes { Mode::Write } else { Mode::Read }));
                code & !allowed == TypeCode::of_type(info.ty)? | TypeCode::POINTER
                    && raw.context() == self.function.context()
                    && !raw.is_empty()
            }
            _ => false,
        };
        // A struct's fields must have passed the full check before. For a type with no fields, this
        // condition folds away at compile time.
        let suits = suits
            && (info.fields.is_empty() || self.function.accepted(self.slot_count).has(info.values));
        self.slots[self.slot_count] = arg.as_kernel_arg_ptr();
        self.slot_count += 1;
        suits.then_some(())
    }

    #[inline(always)]
    fn claim(&mut self, claim: Claim) {
        self.claims[self.claim_count] = claim;
        self.claim_count += 1;
    }

    #[inline(always)]
    pub(super) fn finish<'b>(&'b mut self, args: &'b [&'b dyn KernelArg]) -> Bound<'b> {
        let (constants, variables) = self.function.module().claims();
        self.claim(constants);
        if let Some(variables) = variables {
            self.claim(variables);
        }
        Bound {
            args,
            slots: &self.slots,
            claims: &self.claims[..self.claim_count],
            regions: &[],
            is_tracked: true,
        }
    }
}

/// The full check. With up to 32 arguments, it allocates nothing.
#[inline(never)]
pub(crate) fn bind(
    function: &Function,
    args: &[&dyn KernelArg],
    submit: &dyn Submit,
) -> Result<u64> {
    let given = args.iter().filter(|arg| arg.describe().form.fills_parameter()).count();
    if let Some(expected) = function.params().map(<[_]>::len).filter(|&expected| expected != given)
    {
        let (signature, plural) = (function.signature(), if expected == 1 { "" } else { "s" });
        return Err(Error::invalid(format!(
            "`{signature}` takes {expected} argument{plural}, but was given {given}"
        )));
    }
    let (mut slots, mut claims) = (SmallVec::<[_; 32]>::new(), SmallVec::<[_; 36]>::new());
    let (context, mut regions) = (function.context(), Vec::new());
    let mut is_tracked = true;
    for arg in args {
        let (info, index) = (arg.describe(), slots.len());
        is_tracked &= matches!(info.form, Form::Value | Form::Null | Form::Buffer { .. });
        let (mut own, param) = (None, info.form.fills_parameter().then_some(index));
        if param.is_some() {
            let mode = check(function, index, &info)?;
            // An empty struct takes a byte in C++, and none in Rust.
            let is_empty = matches!(info.form, Form::Value | Form::Bytes) && info.ty.size == 0;
            slots.push(if is_empty { zero_slot() } else { arg.as_kernel_arg_ptr() });
            if let Form::Buffer { raw, .. } = info.form {
                own = Some((raw, mode));
            }
        }
        for (raw, mode) in own.into_iter().chain(info.form.hidden()) {
            if raw.context() != context {
                let what = param.map(|index| subject(function, index));
                context.check_same(
                    raw.context(),
                    what.as_deref().unwrap_or("a buffer that the kernel also uses"),
                )?;
            }
            if !raw.is_empty() {
                claims.push(raw.claim(mode));
            }
            if context.device().info.checks_accesses {
                let param = param.map(|index| index as u32);
                regions.push(Region { address: raw.address(), bytes: raw.len(), mode, param });
            }
        }
    }
    let (constants, variables) = function.module().claims();
    claims.extend([constants].into_iter().chain(variables));
    submit(&Bound { args, slots: &slots, claims: &claims, regions: &regions, is_tracked })
}
