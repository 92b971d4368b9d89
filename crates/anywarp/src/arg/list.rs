//! A launch's arguments together: a tuple, or a list built at run time.

use super::KernelArg;
use std::fmt;

pub(super) mod sealed {
    pub trait Sealed {
        fn each(&self, visit: &mut dyn FnMut(&dyn super::KernelArg));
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
            fn each(&$this, visit: &mut dyn FnMut(&dyn KernelArg)) {
                $items.iter().for_each(|arg| visit(&**arg));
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
        impl Args for () {}

        impl sealed::Sealed for () {
            fn each(&self, _: &mut dyn FnMut(&dyn KernelArg)) {}
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<$first: KernelArg, $($rest: KernelArg),*> Args for ($first, $($rest,)*) {}

        impl<$first: KernelArg, $($rest: KernelArg),*> sealed::Sealed for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn each(&self, visit: &mut dyn FnMut(&dyn KernelArg)) {
                let ($first, $($rest,)*) = self;
                visit($first);
                $(visit($rest);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff);
