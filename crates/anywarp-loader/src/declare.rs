//! The macro through which every vendor function is declared, with the version that introduced it.
//!
//! The crate that uses it chooses the mode. With its `dynamic-loading` feature, each function looks
//! itself up in the library that `crate::find` describes. Without, it is linked, and `link.rs` has
//! told the compiler which version.

use crate::Version;
use std::ffi::{c_char, c_int};

/// What a function returns when it can't be called.
pub trait Status {
    /// The library wasn't found.
    const NO_LIBRARY: Self;
    /// The library lacks the function.
    const NO_FUNCTION: Self;
}

/// Never null, since C callers print such strings unchecked.
impl Status for *const c_char {
    const NO_LIBRARY: Self = c"the library is not installed".as_ptr();
    const NO_FUNCTION: Self = c"the library is too old for this function".as_ptr();
}

impl Status for c_int {
    const NO_LIBRARY: Self = -1;
    const NO_FUNCTION: Self = -1;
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

/// The library that a build links, and whether it is recent enough for some function.
#[derive(Debug)]
pub struct Linked<const IS_RECENT_ENOUGH: bool>;

/// Holds if the linked library has the functions of this version.
#[diagnostic::on_unimplemented(
    message = "this function needs version {MAJOR}.{MINOR} of its library, and this build links an older one",
    label = "not in the linked library",
    note = "install a later version, or turn on the `dynamic-loading` feature to decide at run time"
)]
pub trait Since<const MAJOR: u32, const MINOR: u32> {}

#[diagnostic::do_not_recommend]
impl<const MAJOR: u32, const MINOR: u32> Since<MAJOR, MINOR> for Linked<true> {}

/// Declares the functions of one library.
///
/// Each row is `since (major, minor) fn name(parameters) -> result;` and becomes an
/// `unsafe extern "C"` function. The macro also defines `since` and its companions.
#[macro_export]
macro_rules! declare {
    ($library:ident; $(
        since ($major:literal, $minor:literal)
        fn $name:ident($($param:ident: $ty:ty),* $(,)?) -> $result:ty;
    )*) => {
        #[cfg(feature = "dynamic-loading")]
        $crate::declare_loaded! {
            $library; $(($major, $minor) $name($($param: $ty),*) -> $result;)*
        }
        #[cfg(not(feature = "dynamic-loading"))]
        $crate::declare_linked! {
            $library; $(($major, $minor) $name($($param: $ty),*) -> $result;)*
        }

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

    };
}

#[doc(hidden)]
#[macro_export]
#[allow(clippy::crate_in_macro_def)]
macro_rules! declare_loaded {
    ($library:ident; $(
        ($major:literal, $minor:literal) $name:ident($($param:ident: $ty:ty),*) -> $result:ty;
    )*) => {
        use crate::find::$library;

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
                    // never closed. The caller promises arguments that meet the vendor's
                    // conditions.
                    Ok(address) => unsafe {
                        ::core::mem::transmute::<*mut ::core::ffi::c_void, Function>(address)($($param),*)
                    },
                    Err(status) => status,
                }
            }
        )*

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

#[doc(hidden)]
#[macro_export]
macro_rules! declare_linked {
    ($library:ident; $(
        ($major:literal, $minor:literal) $name:ident($($param:ident: $ty:ty),*) -> $result:ty;
    )*) => {
        /// The linked library's version. With none to link it is `LATEST`, so that every use
        /// compiles.
        const LINKED: $crate::Version =
            $crate::Version::or_latest(option_env!(concat!("ANYWARP_LINKED_", stringify!($library))));

        $(
            #[doc = concat!("The C function of this name, since version ", $major, ".", $minor, ".")]
            ///
            /// # Safety
            /// The vendor's documentation gives the caller's duties.
            #[inline(always)]
            #[allow(clippy::too_many_arguments)]
            pub unsafe extern "C" fn $name($($param: $ty),*) -> $result
            where
                // A bound with no generics is checked where it is declared. The unused lifetime
                // puts the check off to each use.
                for<'each_use> $crate::Linked<{ LINKED.is_at_least($major, $minor) }>:
                    $crate::Since<$major, $minor>,
            {
                unsafe extern "C" {
                    fn $name($($param: $ty),*) -> $result;
                }
                // SAFETY: in the linked version the symbol has this type. The caller promises
                // arguments that meet the vendor's conditions.
                unsafe { $name($($param),*) }
            }
        )*

        /// Whether the build machine had the library to link.
        pub fn is_installed() -> bool {
            LINKED != $crate::Version::LATEST
        }

        /// Whether the library is installed and has this function of this module.
        pub fn is_available(function: &str) -> bool {
            is_installed()
                && since(function).is_some_and(|(major, minor)| LINKED.is_at_least(major, minor))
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

/// Declares a C library's opaque structs, each with the pointer types that name it.
#[macro_export]
macro_rules! handles {
    ($($target:ident => $handle:ident $(, $shared:ident)?;)*) => {$(
        #[doc = concat!("What a [`", stringify!($handle), "`] points to.")]
        #[repr(C)]
        #[derive(Debug)]
        pub struct $target([u8; 0]);

        /// An opaque handle.
        pub type $handle = *mut $target;
        $(
            /// An opaque handle, for calls that only read it.
            pub type $shared = *const $target;
        )?
    )*};
}
