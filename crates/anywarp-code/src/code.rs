//! A compiled unit: its code object, and what is known of the things in it.

use anywarp_hal::{Field, Kernel, Mode, Type};

/// A code object for one target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// What a back end loads: a cubin, PTX, a fatbin or a shared object.
    pub image: Vec<u8>,
    /// Its kernels, in the source's order.
    pub kernels: Vec<Kernel>,
    /// Its variables in device memory.
    pub globals: Vec<Global>,
    /// The source's kernel templates.
    pub templates: Vec<Template>,
    /// The source's kernels that the target can't run.
    pub unavailable: Vec<Unavailable>,
    /// Whether kernels may change something that isn't listed, such as a static variable.
    pub has_hidden_state: bool,
    /// Whether it may hold kernels and globals that aren't listed.
    pub is_opaque: bool,
    /// The compiler's warnings.
    pub warnings: String,
}

/// A `__device__` or `__constant__` variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// The name that users know it by.
    pub name: String,
    /// The name that the code object knows it by.
    pub symbol: String,
    /// Its type, or that of its elements.
    pub element: Type,
    /// What the host may do to it.
    pub host: Mode,
    /// What kernels may do to it.
    pub device: Mode,
    /// The C++ type of its address, or empty.
    pub spelling: String,
    /// The fields of `element`, if that is a struct and they are known.
    pub fields: Vec<Field>,
}

/// A kernel template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Its qualified name.
    pub name: String,
    /// Its template parameters, as the source spells them.
    pub template_params: Vec<String>,
    /// Its parameters, as the source spells them.
    pub params: Vec<String>,
    /// Why the target can have no instance of it, if it can't.
    pub unavailable: Option<String>,
}

/// A kernel that uses something that the target lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unavailable {
    /// Its name.
    pub name: String,
    /// The feature, and the line that uses it.
    pub reason: String,
}
