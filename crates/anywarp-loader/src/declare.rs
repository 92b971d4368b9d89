//! The macro through which every vendor function is declared, with the version that introduced it.

use crate::{Library, Version};
use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

/// What a function returns when it can't be called.
pub trait Status {
    /// The library wasn't found.
    const NO_LIBRARY: Self;
    /// The library lacks the function.
    const NO_FUNCTION: Self;
}

impl<T> Status for *const T {
    const NO_LIBRARY: Self = std::ptr::null();
    const NO_FUNCTION: Self = std::ptr::null();
}

/// A declared function, for error messages and for checks against the vendor's headers.
#[derive(Debug)]
pub struct Declaration {
    /// The exported name.
    pub name: &'static str,
    /// The version that introduced it.
    pub since: Version,
    /// Its parameters' Rust types.
    pub params: &'static [&'static str],
    /// Its result's Rust type.
    pub result: &'static str,
}

/// The address of one function, looked up at its first call.
#[derive(Debug, Default)]
pub struct Slot(AtomicPtr<c_void>);

impl Slot {
    /// A slot that has not been looked up.
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// The function's address, or the status to return in place of calling it.
    #[inline]
    pub fn get<S: Status>(
        &self,
        library: &Library,
        name: &str,
        since: Version,
    ) -> Result<*mut c_void, S> {
        let address = self.0.load(Ordering::Acquire);
        if address.is_null() { self.resolve(library, name, since) } else { Ok(address) }
    }

    #[cold]
    fn resolve<S: Status>(
        &self,
        library: &Library,
        name: &str,
        since: Version,
    ) -> Result<*mut c_void, S> {
        let loaded = library.load().map_err(|_| S::NO_LIBRARY)?;
        let address = loaded.file.symbol(name).filter(|_| loaded.version >= since);
        let address = address.ok_or(S::NO_FUNCTION)?;
        self.0.store(address, Ordering::Release);
        Ok(address)
    }
}

/// Declares the functions of the [`Library`] in the static `$library`.
///
/// Each row is `since (major, minor) fn name(parameters) -> result;` and becomes an
/// `unsafe extern "C"` function. The macro also defines `load` and its companions.
#[macro_export]
macro_rules! declare {
    ($library:ident; $(
        since ($major:literal, $minor:literal)
        fn $name:ident($($param:ident: $ty:ty),* $(,)?) -> $result:ty;
    )*) => {
        $(
            #[doc = concat!("The C function of this name, since version ", $major, ".", $minor, ".")]
            ///
            /// # Safety
            /// The vendor's documentation gives the caller's duties.
            #[inline(always)]
            #[allow(clippy::too_many_arguments)]
            pub unsafe extern "C" fn $name($($param: $ty),*) -> $result {
                type Function = unsafe extern "C" fn($($ty),*) -> $result;
                static SLOT: $crate::Slot = $crate::Slot::new();
                match SLOT.get(&$library, stringify!($name), $crate::Version($major, $minor)) {
                    // SAFETY: from that version on the symbol has this type, and its library is
                    // never closed. The caller answers for the arguments.
                    Ok(address) => unsafe {
                        ::core::mem::transmute::<*mut ::core::ffi::c_void, Function>(address)($($param),*)
                    },
                    Err(status) => status,
                }
            }
        )*

        #[doc(hidden)]
        pub static DECLARATIONS: &[$crate::Declaration] = &[$($crate::Declaration {
            name: stringify!($name),
            since: $crate::Version($major, $minor),
            params: &[$(stringify!($ty)),*],
            result: stringify!($result),
        }),*];

        /// The version, as major and minor, that introduced a function of this module.
        pub fn since(function: &str) -> Option<(u32, u32)> {
            let found = DECLARATIONS.iter().find(|declared| declared.name == function)?;
            Some((found.since.0, found.since.1))
        }

        /// Whether the library is installed and has this function of this module.
        pub fn is_available(function: &str) -> bool {
            let (Some((major, minor)), Ok(loaded)) = (since(function), $library.load()) else {
                return false;
            };
            loaded.version >= $crate::Version(major, minor) && loaded.file.symbol(function).is_some()
        }

        /// Whether a file of the library's name was found, even one that [`load`] can't use.
        pub fn is_installed() -> bool {
            $library.is_installed()
        }

        /// Opens the library, if that has not happened yet, and returns its path and its major and
        /// minor version.
        ///
        /// # Errors
        /// A message with every path that was tried, why each failed, and how to install it.
        pub fn load() -> Result<(&'static ::std::path::Path, (u32, u32)), &'static str> {
            $library.load().map(|loaded| (loaded.file.path(), (loaded.version.0, loaded.version.1)))
        }
    };
}

/// Declares a C enum as an open integer with named values, since a later library may add more.
#[macro_export]
macro_rules! open_enum {
    ($($name:ident($repr:ty) { $($value:ident = $number:expr,)* })*) => {
        $(
            #[doc = concat!("The C enum `", stringify!($name), "`. It may hold values that have no name here.")]
            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name(pub $repr);

            $(
                #[doc = concat!("A [`", stringify!($name), "`].")]
                pub const $value: $name = $name($number);
            )*
        )*

        #[doc(hidden)]
        pub static ENUM_VALUES: &[(&str, i64)] = &[$($((stringify!($value), $value.0 as i64),)*)*];
    };
}
