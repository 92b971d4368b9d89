//! The installed copies of NVRTC, each with functions of its own. No one version knows every
//! architecture, so a process may need two. This is for `anywarp-compile`, and has no stable
//! interface.
#![allow(missing_docs)]

use crate::find::{NVRTC, NVRTC_BY_MAJOR, nvrtc_remedy};
use crate::machine;
use crate::nvrtc::{nvrtcProgram, nvrtcResult};
use anywarp_loader::Loaded;
use std::ffi::{c_char, c_int, c_void};
use std::path::Path;

macro_rules! compiler {
    ($($name:ident($($param:ty),*);)*) => {
        /// One copy of NVRTC. Its functions are those of [`crate::nvrtc`].
        #[derive(Clone, Copy, Debug)]
        pub struct Compiler {
            pub path: &'static Path,
            pub version: (u32, u32),
            $(pub $name: unsafe extern "C" fn($($param),*) -> nvrtcResult,)*
        }

        impl Compiler {
            fn new(Loaded { file, version }: &'static Loaded) -> Result<Self, String> {
                let path = file.path();
                $(let $name = {
                    type Function = unsafe extern "C" fn($($param),*) -> nvrtcResult;
                    // This holds the type to the declaration that is tested against the header.
                    const _: Function = crate::nvrtc::$name;
                    let lacking = || format!("{} has no {}; install it again", path.display(), stringify!($name));
                    let address = file.symbol(stringify!($name)).ok_or_else(lacking)?;
                    // SAFETY: the symbol has this type in every version that is accepted, and its
                    // library is never closed.
                    unsafe { std::mem::transmute::<*mut c_void, Function>(address) }
                };)*
                Ok(Self { path, version: (version.0, version.1), $($name),* })
            }
        }
    };
}

compiler! {
    nvrtcGetNumSupportedArchs(*mut c_int);
    nvrtcGetSupportedArchs(*mut c_int);
    nvrtcCreateProgram(*mut nvrtcProgram, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
    nvrtcDestroyProgram(*mut nvrtcProgram);
    nvrtcCompileProgram(nvrtcProgram, c_int, *const *const c_char);
    nvrtcGetPTXSize(nvrtcProgram, *mut usize);
    nvrtcGetPTX(nvrtcProgram, *mut c_char);
    nvrtcGetCUBINSize(nvrtcProgram, *mut usize);
    nvrtcGetCUBIN(nvrtcProgram, *mut c_char);
    nvrtcGetProgramLogSize(nvrtcProgram, *mut usize);
    nvrtcGetProgramLog(nvrtcProgram, *mut c_char);
    nvrtcAddNameExpression(nvrtcProgram, *const c_char);
    nvrtcGetLoweredName(nvrtcProgram, *const c_char, *mut *const c_char);
}

impl Compiler {
    /// The one that [`crate::nvrtc`] calls. If there is none, the remedy suits `architecture`.
    pub fn usual(architecture: u32) -> Result<Self, String> {
        let (any, this) = (machine::best_major(&[]), machine::best_major(&[architecture]));
        Self::new(NVRTC.load().map_err(|why| why.replace(&nvrtc_remedy(any), &nvrtc_remedy(this)))?)
    }

    /// One of each major version that is installed, oldest first. Each is loaded only when the
    /// iterator reaches it.
    pub fn by_major() -> impl Iterator<Item = Self> {
        NVRTC_BY_MAJOR.iter().filter_map(|library| Self::new(library.load().ok()?).ok())
    }

    /// How to install the one that suits the driver and `architecture`.
    pub fn remedy(architecture: u32) -> String {
        nvrtc_remedy(machine::best_major(&[architecture]))
    }

    /// The driver's major version of CUDA, if that is too old for this one's code.
    pub fn too_new_for(&self) -> Option<u32> {
        machine::driver_major().filter(|&driver| driver < self.version.0)
    }
}
