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
    Library { name: "Thrust", namespaces: &["thrust"], prefixes: &[], headers: &["thrust/"] },
    Library {
        name: WMMA,
        namespaces: &["wmma", "nvcuda"],
        prefixes: &["mma_sync", "load_matrix_sync", "store_matrix_sync", "fill_fragment"],
        headers: &[],
    },
    Library { name: "rocWMMA", namespaces: &["rocwmma"], prefixes: &[], headers: &[] },
    Library {
        name: "a part of cuRAND beyond XORWOW, Philox and their uniform and normal numbers",
        namespaces: &[],
        prefixes: &[
            "curandStateMRG",
            "curandStateMtgp",
            "curandStateS",
            "curandStateTest",
            "curandDirection",
            "curandDiscrete",
            "curand_discrete",
            "curand_mtgp",
            "curand_poisson",
            "hiprandStateM",
            "hiprandStateS",
            "hiprand_discrete",
            "hiprand_poisson",
        ],
        headers: &["curand_"],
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

const INLINE_PTX: &str = "inline PTX";
const SPACES: &str = "NVIDIA's address spaces";
const MBARRIER: &str = "an mbarrier";
const WMMA: &str = "WMMA";

/// The features that a target has only by way of PTX.
pub(crate) const NEED_PTX: [&str; 4] = [INLINE_PTX, SPACES, MBARRIER, WMMA];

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
    &["__cvta_", "__isShared", "__isGlobal", "__isConstant", "__isLocal", "__isGridConstant"];

/// How the opcodes start that only NVIDIA's GPUs run, and what they are called.
const NVIDIAS_OWN: [(&str, &str); 6] = [
    ("wgmma.", "Hopper's wgmma"),
    ("mma.sp", "the sparse form of mma"),
    ("tcgen05.", "Blackwell's tcgen05"),
    ("cp.async.bulk cp.reduce. tensormap. mbarrier.expect_tx mbarrier.complete_tx", "Hopper's TMA"),
    (
        "mapa. getctarank. clusterlaunchcontrol. barrier.cluster multimem.",
        "a cluster's instructions",
    ),
    (
        "tex. tld4. txq. suld. sust. sured. suq.",
        "inline PTX for textures, in place of `tex2D` and its kin",
    ),
];

/// What to call the instruction in a string of assembly that only NVIDIA's GPUs run, if it has one.
pub fn nvidias_own(literal: &str) -> Option<&'static str> {
    // The letter of an escape such as `\n` is no part of the word after it.
    let pieces = literal
        .split('\\')
        .enumerate()
        .map(|(at, piece)| if at == 0 { piece } else { piece.get(1..).unwrap_or("") });
    let name = |word: &str| {
        let is_its = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
        NVIDIAS_OWN.into_iter().find(|(starts, _)| is_its(starts)).map(|(_, name)| name)
    };
    pieces.flat_map(|piece| piece.split([' ', '\t', '\n', '"', ';', '{', '('])).find_map(name)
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

    fn has_ptx(&self) -> bool {
        matches!(self.target, Target::Cuda(_)) || self.is_through_ptx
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
        } else if !self.has_ptx() && ADDRESS_SPACES.iter().any(|start| word.starts_with(start)) {
            SPACES
        } else if !self.has_ptx() && word.starts_with("__mbarrier_") {
            MBARRIER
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
            let found = self.vendor_headers.iter().any(|header| library.has(header))
                || library.name == WMMA && self.has_ptx();
            (!found).then_some(library.name)?
        };
        (!is_member && !(self.declares)(word)).then_some(feature)
    }

    /// If the statement that starts at `at` is assembly that the target can't take: where its parentheses
    /// end, and what to call it.
    pub(crate) fn foreign_assembly(
        &self,
        tokens: &Tokens,
        at: usize,
    ) -> Option<(usize, &'static str)> {
        if !matches!(tokens.text(at), "asm" | "__asm__" | "__asm") {
            return None;
        }
        let open = (at + 1..at + 4).find(|&at| tokens.text(at) == "(")?;
        let is_amd = is_amd_instruction(tokens.text(open + 1).trim_start_matches(['"', ' ']));
        let is_empty = tokens.text(open + 1) == "\"\"" && !tokens.text(open + 2).starts_with('"');
        let has_operands =
            tokens.outer(open + 1..tokens.after(open) - 1).any(|at| tokens.text(at) == "(");
        let mut strings =
            (open + 1..).map(|at| tokens.text(at)).take_while(|text| text.starts_with(['"', 'R']));
        let name = match self.target {
            _ if is_amd => (!self.is_native_amd()).then_some("AMD's inline assembly"),
            Target::Cuda(_) => None,
            _ if self.is_through_ptx => strings.find_map(nvidias_own),
            Target::Hip(_) => (!is_empty).then_some(INLINE_PTX),
            Target::Cpu(_) => (!is_empty || has_operands).then_some(INLINE_PTX),
        };
        Some((tokens.after(open), name?))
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

/// Whether a name or a header of Thrust's, without its namespace or folder, is for the host alone.
pub fn is_thrusts_for_the_host(name: &str) -> bool {
    let words = "vector alloc device_delete device_free device_make device_new universal async future \
        event system/ system_error mr/ memory per_device pool";
    words.split(' ').any(|word| name.contains(word))
}

impl Library {
    fn has(&self, header: &str) -> bool {
        self.headers.iter().any(|start| header.starts_with(start))
            && !header.strip_prefix("thrust/").is_some_and(is_thrusts_for_the_host)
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
