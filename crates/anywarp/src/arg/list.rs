//! A launch's arguments together: a tuple, or a list built at run time.

use super::bind::MODULE_CLAIMS;
use super::{Binder, KernelArg};
use crate::Function;
use crate::order::Claim;
use smallvec::SmallVec;
use std::fmt;
use std::ptr::null_mut;

pub(super) mod sealed {
    pub trait Sealed {
        /// Adds every argument to a binder with room for them, and hands that on.
        fn bind<Out>(
            &self,
            function: &crate::Function,
            then: impl FnOnce(&mut super::Binder<'_>) -> Out,
        ) -> Out;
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
            fn bind<Out>(&$this, function: &Function, then: impl FnOnce(&mut Binder<'_>) -> Out) -> Out {
                // With up to 32 arguments, nothing is allocated.
                let mut slots = SmallVec::<[_; 32]>::from_elem(null_mut(), $items.len());
                let mut claims = SmallVec::<[_; 36]>::from_elem(Claim::NONE, $items.len() + MODULE_CLAIMS);
                let mut binder = Binder::new(function, &mut slots, &mut claims);
                $items.iter().for_each(|arg| binder.add(&**arg));
                then(&mut binder)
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
            fn bind<Out>(&self, function: &Function, then: impl FnOnce(&mut Binder<'_>) -> Out) -> Out {
                const COUNT: usize = <[&str]>::len(&[$(stringify!($arg)),*]);
                let (mut slots, mut claims) = ([null_mut(); COUNT], [Claim::NONE; COUNT + MODULE_CLAIMS]);
                let mut binder = Binder::new(function, &mut slots, &mut claims);
                let ($($arg,)*) = self;
                $(binder.add($arg);)*
                then(&mut binder)
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff);
