//! A launch's arguments together: a tuple, or a list built at run time.

use super::KernelArg;
use super::bind::{Exact, Submit, bind};
use crate::{Function, Result};
use smallvec::SmallVec;
use std::fmt;

pub(super) mod sealed {
    use super::{Function, Result, Submit};

    pub trait Sealed {
        /// Checks the arguments against the kernel, and has them submitted.
        fn bind(&self, function: &Function, submit: impl Submit) -> Result<u64>;

        #[cfg(feature = "tune")]
        fn with_each<T>(&self, borrower: impl FnOnce(&[&dyn super::KernelArg]) -> T) -> T;
    }
}

/// The arguments of a launch: a tuple of up to 32 [`KernelArg`]s, an [`ArgList`], or a slice of
/// `&dyn KernelArg`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kernel arguments",
    note = "pass a tuple such as `(n, &x, &mut y)`; one argument is `(x,)`"
)]
pub trait Args: sealed::Sealed {}

/// Arguments whose number or types are known only at run time.
#[derive(Default)]
pub struct ArgList<'a>(Vec<Box<dyn KernelArg + 'a>>);

impl<'a> ArgList<'a> {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next argument.
    pub fn push(&mut self, arg: impl KernelArg + 'a) -> &mut Self {
        self.0.push(Box::new(arg));
        self
    }
}

impl fmt::Debug for ArgList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|arg| arg.describe().type_name)).finish()
    }
}

macro_rules! lists {
    ($this:ident: $($ty:ty => $items:expr;)*) => {$(
        impl Args for $ty {}

        impl sealed::Sealed for $ty {
            fn bind(&$this, function: &Function, submit: impl Submit) -> Result<u64> {
                let args: SmallVec<[&dyn KernelArg; 32]> = $items.iter().map(|arg| &**arg as _).collect();
                bind(function, &args, &submit)
            }

            #[cfg(feature = "tune")]
            fn with_each<T>(&$this, borrower: impl FnOnce(&[&dyn KernelArg]) -> T) -> T {
                borrower(&$items.iter().map(|arg| &**arg as _).collect::<Vec<_>>())
            }
        }
    )*};
}

lists! { self:
    ArgList<'_> => self.0;
    &ArgList<'_> => self.0;
    &mut ArgList<'_> => self.0;
    &[&dyn KernelArg] => self;
}

macro_rules! tuples {
    () => {
        tuples!(@one);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($arg:ident)*) => {
        impl<$($arg: KernelArg),*> Args for ($($arg,)*) {}

        impl<$($arg: KernelArg),*> sealed::Sealed for ($($arg,)*) {
            #[inline(always)]
            #[allow(non_snake_case)]
            fn bind(&self, function: &Function, submit: impl Submit) -> Result<u64> {
                const COUNT: usize = <[&str]>::len(&[$(stringify!($arg)),*]);
                let ($($arg,)*) = self;
                // A module makes up to two claims.
                if let Some(exact) = &mut Exact::<COUNT, { COUNT + 2 }>::new(function) $(&& exact.add($arg).is_some())* {
                    return submit(&exact.finish(&[$($arg),*]));
                }
                bind(function, &[$($arg),*], &submit)
            }

            #[cfg(feature = "tune")]
            #[allow(non_snake_case)]
            fn with_each<Out>(&self, borrower: impl FnOnce(&[&dyn KernelArg]) -> Out) -> Out {
                let ($($arg,)*) = self;
                borrower(&[$($arg),*])
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff);
