//! Recognises, by name, what a target lacks. A miss here is a compile error, never a result.

use crate::declaration::Tokens;
use anywarp_code::{Target, Unavailable};

/// A library that a kernel can use only if its header is found among the vendor's.
pub(crate) struct Library {
    /// What users call it.
    name: &'static str,
    /// Its namespaces.
    namespaces: &'static [&'static str],
    /// How its other names start.
    prefixes: &'static [&'static str],
    /// How its headers' names start.
    headers: &'static [&'static str],
}

const LIBRARIES: &[Library] = &[
    Library { name: "CUB", namespaces: &["cub"], prefixes: &[], headers: &["cub/"] },
    Library { name: "hipCUB", namespaces: &["hipcub", "rocprim"], prefixes: &[], headers: &[] },
    Library {
        name: "Thrust",
        namespaces: &["thrust"],
        prefixes: &[],
        headers: &["thrust/complex.h", "thrust/pair.h", "thrust/tuple.h", "thrust/swap.h"],
    },
    Library {
        name: "WMMA",
        namespaces: &["wmma", "nvcuda", "rocwmma"],
        prefixes: &["mma_sync", "load_matrix_sync", "store_matrix_sync", "fill_fragment"],
        headers: &["mma.h"],
    },
    Library {
        name: "cuRAND",
        namespaces: &[],
        prefixes: &["curand", "hiprand"],
        headers: &["curand_kernel.h"],
    },
    Library {
        name: "PyTorch's headers",
        namespaces: &["at", "c10", "torch"],
        prefixes: &[],
        headers: &[],
    },
];

/// Vendor headers that are for device code and belong to no [`Library`].
const DEVICE_HEADERS: &[&str] = &["cuda/", "cooperative_groups/", "cuda_awbarrier", "nv/"];

const TEXTURES: &[&str] = &[
    "tex1D",
    "tex2D",
    "tex3D",
    "texCubemap",
    "surf1D",
    "surf2D",
    "surf3D",
    "cudaTextureObject_t",
    "cudaSurfaceObject_t",
    "hipTextureObject_t",
    "hipSurfaceObject_t",
];

/// The features that a target has only by way of PTX.
pub(crate) const NEED_PTX: [&str; 2] = ["inline PTX", "NVIDIA's address spaces"];

/// Whether CCCL has this feature, which is a library or a header.
pub(crate) fn is_cccls(feature: &str) -> bool {
    matches!(feature, "CUB" | "Thrust") || feature.starts_with("<cuda/")
}

/// Whether a feature that AMD has by way of PTX is why a kernel can't run.
pub fn is_for_want_of_ptx(kernel: &Unavailable) -> bool {
    let feature =
        kernel.reason.split_once(", which is not").and_then(|it| it.0.rsplit_once(" uses "));
    feature.is_some_and(|(_, feature)| NEED_PTX.contains(&feature) || is_cccls(feature))
}

/// NVIDIA's questions about address spaces, and its conversions between them.
const ADDRESS_SPACES: &[&str] =
    &["__cvta_", "__isShared", "__isGlobal", "__isConstant", "__isLocal"];

/// PTX's instructions for tensor cores, textures, copy engines and clusters.
const NVIDIAS_OWN: &str = "mma wmma wgmma tcgen05 ldmatrix stmatrix movmatrix cp mbarrier multimem tensormap \
    tex tld4 txq suld sust sured suq mapa getctarank clusterlaunchcontrol";

/// The words of a string of assembly that have modifiers, without those.
fn opcodes(literal: &str) -> impl Iterator<Item = &str> {
    // The letter of an escape such as `\n` is no part of the word after it.
    let pieces = literal
        .split('\\')
        .enumerate()
        .map(|(at, piece)| if at == 0 { piece } else { piece.get(1..).unwrap_or("") });
    pieces
        .flat_map(|piece| piece.split([' ', '\t', '\n', '"', ';', '{', '(']))
        .filter_map(|word| Some(word.split_once('.')?.0))
}

/// What the target can compile.
pub(crate) struct Features<'a> {
    pub(crate) target: &'a Target,
    pub(crate) is_through_ptx: bool,
    /// The vendor's headers that the source names.
    pub(crate) vendor_headers: &'a [String],
    /// Whether the source declares this name itself.
    pub(crate) declares: &'a dyn Fn(&str) -> bool,
}

impl Features<'_> {
    fn is_native_amd(&self) -> bool {
        matches!(self.target, Target::Hip(_)) && !self.is_through_ptx
    }

    /// The feature that the token at `at` needs, if the target lacks it.
    pub(crate) fn lacks(&self, tokens: &Tokens, at: usize) -> Option<&'static str> {
        let (word, next) = (tokens.text(at), tokens.text(at + 1));
        if word == "<<" && next == "<" && tokens.before(at) != "operator" {
            return Some("a launch from device code");
        }
        if !tokens.all[at].is_word() {
            return None;
        }
        let is_template = || {
            let close = tokens.after_angles(at + 1, (at + 16).min(tokens.all.len()));
            close
                .and_then(|at| tokens.all.get(at))
                .is_some_and(|name| name.is_word() || name.is("&"))
                && (at + 2..close.unwrap_or(0))
                    .all(|at| !matches!(tokens.text(at), ")" | "&&" | "||"))
        };
        let is_member = matches!(tokens.before(at), "." | "->");
        let feature = if matches!(word, "texture" | "surface") && next == "<" && is_template() {
            "a texture reference, which CUDA 12 removed"
        } else if !matches!(self.target, Target::Cuda(_)) && is_texture(word, next) {
            "textures or surfaces"
        } else if !matches!(self.target, Target::Cuda(_))
            && !self.is_through_ptx
            && ADDRESS_SPACES.iter().any(|start| word.starts_with(start))
        {
            NEED_PTX[1]
        } else if self.is_native_amd() && word.trim_matches('_') == "ifunc" && next == "(" {
            // hiprtc would crash the process.
            "a function that the loader chooses"
        } else if !self.is_native_amd() && word.starts_with("__builtin_amdgcn_") {
            "an AMD built-in function"
        } else if !self.is_native_amd() && matches!(word, "ext_vector_type" | "__ext_vector_type__")
        {
            // Those on aliases have been respelled. Other compilers would ignore this, and make one number.
            "clang's ext_vector_type other than on an alias of one name"
        } else {
            let library = library_of(tokens, at)?;
            let found = self.vendor_headers.iter().any(|header| library.has(header));
            (!found).then_some(library.name)?
        };
        (!is_member && !(self.declares)(word)).then_some(feature)
    }

    /// What to call the assembly that the target can't take.
    pub(crate) fn assembly_name(&self) -> &'static str {
        if self.is_through_ptx { "inline PTX for a GPU's special units" } else { NEED_PTX[0] }
    }

    /// The statement that starts at `at`, as far as its parentheses, if it is assembly that the
    /// target can't take.
    pub(crate) fn foreign_assembly(&self, tokens: &Tokens, at: usize) -> Option<usize> {
        if !matches!(tokens.text(at), "asm" | "__asm__" | "__asm") {
            return None;
        }
        let open = (at + 1..at + 4).find(|&at| tokens.text(at) == "(")?;
        let code = tokens.text(open + 1).trim_start_matches(['"', ' ']);
        let is_amd = is_amd_instruction(code);
        let is_empty = tokens.text(open + 1) == "\"\"" && !tokens.text(open + 2).starts_with('"');
        let has_operands =
            tokens.outer(open + 1..tokens.after(open) - 1).any(|at| tokens.text(at) == "(");
        let is_foreign = match self.target {
            Target::Cuda(_) => is_amd,
            _ if self.is_through_ptx => {
                let strings = (open + 1..)
                    .map(|at| tokens.text(at))
                    .take_while(|text| text.starts_with(['"', 'R']));
                is_amd
                    || strings
                        .flat_map(opcodes)
                        .any(|opcode| NVIDIAS_OWN.split(' ').any(|it| it == opcode))
            }
            Target::Hip(_) => !is_amd && !is_empty,
            Target::Cpu(_) => !is_empty || has_operands,
        };
        is_foreign.then(|| tokens.after(open))
    }
}

/// Whether assembly starts with one of AMD's instructions. None of PTX's starts as they do.
pub fn is_amd_instruction(code: &str) -> bool {
    ["v_", "s_", "ds_", "buffer_", "global_", "flat_", "scratch_", "image_"]
        .iter()
        .any(|start| code.starts_with(start))
}

/// Whether an assembly statement only traps, which every target can do.
pub(crate) fn is_trap(tokens: &Tokens, statement: std::ops::Range<usize>) -> bool {
    statement.len() <= 5 && tokens.text(statement.end - 2).trim_matches(['"', ';', ' ']) == "trap"
}

fn is_texture(word: &str, next: &str) -> bool {
    TEXTURES.iter().any(|name| word.starts_with(name))
        && (word.ends_with("_t") || matches!(next, "(" | "<"))
}

impl Library {
    fn has(&self, header: &str) -> bool {
        self.headers.iter().any(|start| header.starts_with(start))
    }
}

fn library_of(tokens: &Tokens, at: usize) -> Option<&'static Library> {
    let word = tokens.text(at);
    let is_namespace = tokens.text(at + 1) == "::"
        || tokens.before(at) == "namespace"
        || tokens.before(at) == "=" && tokens.text(at.wrapping_sub(3)) == "namespace";
    LIBRARIES.iter().find(|library| {
        is_namespace && library.namespaces.contains(&word)
            || library.prefixes.iter().any(|prefix| word.starts_with(prefix))
    })
}

/// Those of the vendor's `headers` that the tokens at `positions` need. The rest are host code's,
/// and a run-time compiler would reject them.
pub(crate) fn needed_headers<'a>(
    headers: &'a [String],
    tokens: &Tokens,
    positions: impl Iterator<Item = usize>,
) -> Vec<&'a String> {
    let mut used: Vec<&Library> = Vec::new();
    for library in positions.filter_map(|at| library_of(tokens, at)) {
        if !used.iter().any(|seen| seen.name == library.name) {
            used.push(library);
        }
    }
    let needed = |header: &&String| {
        DEVICE_HEADERS.iter().any(|start| header.starts_with(start))
            || used.iter().any(|library| library.has(header))
    };
    headers.iter().filter(needed).collect()
}

/// Whether a word is one of a library whose types are all classes.
pub(crate) fn is_of_a_library(tokens: &Tokens, at: usize) -> bool {
    library_of(tokens, at).is_some()
}
