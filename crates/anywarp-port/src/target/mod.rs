//! Says whether the target has a name or a header, from its own files. Where those aren't installed
//! the answer is "unknown", never a guess.

mod index;
mod installed;

use crate::conditions::Known;
use crate::libraries::{FAMILIES, Library, RUNTIME, family_of_header};
use crate::{Basis, Options, Platform};
use anywarp_front::is_thrusts_for_the_host;
use index::{Headers, Index};
use installed::Installed;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Has {
    Yes,
    No,
    /// Its header declares it, but its library doesn't export it.
    NotExported,
    Unknown,
}

/// What is installed of one library.
pub(crate) struct Contents {
    pub(crate) library: &'static Library,
    /// Its main header, as it is included and where it is.
    pub(crate) header: Option<(&'static str, PathBuf)>,
    index: Index,
    /// The header of the math intrinsics is not installed.
    lacks_math: bool,
    file: Option<(PathBuf, HashSet<String>)>,
    /// Its names by their letters alone, since the vendors differ in case and underscores.
    by_letters: OnceCell<HashMap<String, Rc<str>>>,
}

pub(crate) struct Target<'a> {
    pub(crate) platform: Platform,
    known: &'a Known,
    installed: Installed,
    headers: Headers,
    /// The vendors' headers that the tree includes.
    included: Vec<&'a str>,
    /// For each family, read when it is first needed.
    contents: Vec<OnceCell<Contents>>,
    built_in: OnceCell<Index>,
}

impl<'a> Target<'a> {
    pub(crate) fn new(options: &Options, known: &'a Known, included: Vec<&'a str>) -> Self {
        let installed = Installed::find(options);
        Self {
            platform: options.to,
            known,
            headers: Headers::Folders(installed.include_folders(options.to)),
            installed,
            included,
            contents: FAMILIES.iter().map(|_| OnceCell::new()).collect(),
            built_in: OnceCell::new(),
        }
    }

    /// `None` if the target has no such library at all.
    pub(crate) fn contents(&self, family: usize) -> Option<&Contents> {
        let library = FAMILIES[family].on(self.platform)?;
        let same = |other: &crate::libraries::Family| {
            other.on(self.platform).is_some_and(|other| other.title == library.title)
        };
        let family = FAMILIES.iter().position(same)?;
        let library = FAMILIES[family].on(self.platform)?;
        Some(self.contents[family].get_or_init(|| self.read(family, library)))
    }

    fn read(&self, family: usize, library: &'static Library) -> Contents {
        let find = |name: &'static str| {
            // Before ROCm 6, headers were in no folder of their own.
            let short = name
                .rsplit('/')
                .next()
                .filter(|_| self.platform == Platform::Hip && !name.starts_with("thrust"));
            [name].into_iter().chain(short).find_map(|name| Some((name, self.find_header(name)?)))
        };
        let listed: Vec<_> = library.headers.split(' ').filter_map(find).collect();
        let header = listed.iter().find(|(name, _)| !name.starts_with("crt/")).cloned();
        let own = self.included.iter().filter(|name| family_of_header(name) == Some(family));
        let own = own.filter_map(|name| self.find_header(name));
        let needs_math = self.platform == Platform::Hip && family == RUNTIME;
        let math = needs_math.then(|| self.installed.hip_math_header()).flatten();
        let lacks_math = needs_math && math.is_none();
        let mut index = Index::default();
        for path in listed.into_iter().map(|(_, path)| path).chain(own).chain(math) {
            index.add(&self.headers, self.known, &path, 0);
        }
        let file = (!library.file.is_empty()).then(|| {
            self.installed.library(library.file, header.as_ref().map(|(_, path)| &**path))
        });
        let file = file.flatten().and_then(|path| match installed::exports(&path) {
            Some(exports) => Some((path, exports)),
            None => {
                log::warn!(
                    "{} is not a library that can be read, so it is left out",
                    path.display()
                );
                None
            }
        });
        Contents { library, header, index, lacks_math, file, by_letters: OnceCell::new() }
    }

    /// Whether a vendor's header is the target's vendor's, going by its name. Both have a Thrust.
    pub(crate) fn is_own_header(&self, name: &str) -> bool {
        let is_amds = ["hip", "roc", "rccl", "miopen"].iter().any(|start| name.starts_with(start));
        name.starts_with("thrust/") || is_amds == (self.platform == Platform::Hip)
    }

    /// Passes over the other vendor's headers, which may be installed in the same folder.
    fn find_header(&self, name: &str) -> Option<PathBuf> {
        self.headers.find(name, None).filter(|_| self.is_own_header(name))
    }

    /// Whether anywarp's own device headers have a name.
    pub(crate) fn is_built_in(&self, name: &str, family: usize) -> bool {
        let index = self.built_in.get_or_init(|| {
            let options = Options { to: Platform::Cpu, toolkits: Vec::new(), macros: Vec::new() };
            let (mut index, known) = (Index::default(), Known::new(&options));
            let listed = FAMILIES
                .iter()
                .flat_map(|family| family.libraries())
                .flat_map(|library| library.headers.split(' '));
            let names = [
                "anywarp/prelude.h",
                "anywarp/handles.h",
                "anywarp/texture/functions.h",
                "anywarp/portable/nv_atomics.h",
            ]
            .into_iter()
            .chain(listed)
            .chain(self.included.iter().copied());
            for path in names.filter_map(|name| Headers::BuiltIn.find(name, None)) {
                index.add(&Headers::BuiltIn, &known, &path, 0);
            }
            index
        });
        let is_supplied = FAMILIES[family]
            .libraries()
            .any(|library| library.headers.split(' ').any(Self::supplies));
        let is_cccls = is_cccls_for_kernels(name)
            && (self.platform == Platform::Cpu || name.starts_with("cuda::std::"));
        is_cccls || is_supplied && index.words.contains(last_word(name))
    }

    pub(crate) fn supplies(header: &str) -> bool {
        Headers::BuiltIn.find(header, None).is_some()
            || header.starts_with("cuda/")
            || header.starts_with("cub/") && !header.starts_with("cub/device/")
            || header.strip_prefix("thrust/").is_some_and(|it| !is_thrusts_for_the_host(it))
    }

    pub(crate) fn has_header(&self, name: &str, family: usize) -> Has {
        match self.contents(family) {
            _ if self.find_header(name).is_some() => Has::Yes,
            Some(contents) if contents.header.is_none() => Has::Unknown,
            _ => Has::No,
        }
    }

    /// What the answers so far rest on.
    pub(crate) fn bases(&self) -> Vec<Basis> {
        let read = self.contents.iter().filter_map(OnceCell::get).map(|contents| Basis {
            library: contents.library.title,
            header: contents.header.as_ref().map(|(_, path)| path.clone()),
            file: contents.file.as_ref().map(|(path, _)| path.clone()),
        });
        let built_in =
            (self.built_in.get().is_some() || self.platform == Platform::Cpu).then(|| Basis {
                library: "anywarp's device headers",
                header: Some("built in".into()),
                file: None,
            });
        read.chain(built_in).collect()
    }

    /// Whether a name is one that kernels use with no library.
    pub(crate) fn is_for_kernels(name: &str, family: usize) -> bool {
        let is_hosts = FAMILIES[family]
            .libraries()
            .any(|library| library.split(name).is_some_and(|(prefix, _)| prefix == 0));
        name.starts_with("cooperative_groups::") || family == RUNTIME && !is_hosts
    }
}

impl Contents {
    pub(crate) fn has(&self, name: &str, is_function: bool) -> Has {
        let is_exported = |exports: &HashSet<String>| {
            exports.contains(name) || exports.contains(&format!("{name}_v2"))
        };
        let is_its = self.library.split(name).is_some_and(|(prefix, _)| prefix == 0);
        match (&self.header, &self.file) {
            (Some(_), _) if !self.index.words.contains(last_word(name)) => {
                if self.lacks_math && is_math_intrinsic(name) { Has::Unknown } else { Has::No }
            }
            (Some(_), Some((_, exports)))
                if is_its && self.index.needs_library(name) && !is_exported(exports) =>
            {
                Has::NotExported
            }
            (Some(_), _) => Has::Yes,
            (None, Some((_, exports))) if is_exported(exports) => Has::Yes,
            // The runtime's headers define many functions themselves.
            (None, Some(_))
                if is_function && is_its && !matches!(self.library.file, "cudart" | "amdhip64") =>
            {
                Has::No
            }
            (None, _) => Has::Unknown,
        }
    }

    /// Its name that differs from this one only in case, underscores or a final `_t`.
    pub(crate) fn like(&self, name: &str) -> Option<&str> {
        let letters = |name: &str| {
            name.strip_suffix("_t").unwrap_or(name).to_ascii_lowercase().replace('_', "")
        };
        let by_letters = self.by_letters.get_or_init(|| {
            let mut names: Vec<_> =
                self.index.words.iter().filter(|word| self.library.split(word).is_some()).collect();
            // Of `hipError` and `hipError_t`, the second is the documented one.
            names.sort_unstable_by_key(|name| (name.ends_with("_t"), *name));
            names.into_iter().map(|name| (letters(name), name.clone())).collect()
        });
        by_letters.get(&letters(name)).map(|name| &**name)
    }
}

/// Whether a name is of the part of CCCL that runs inside a kernel, which the CPU takes from CCCL itself.
fn is_cccls_for_kernels(name: &str) -> bool {
    match name.split_once("::") {
        Some(("cuda", _)) => true,
        Some(("cub", rest)) => !rest.starts_with("Device") && !rest.starts_with("Caching"),
        Some(("thrust", rest)) => !is_thrusts_for_the_host(rest),
        _ => false,
    }
}

/// Such as `__expf` and `__fadd_rn`.
fn is_math_intrinsic(name: &str) -> bool {
    name.starts_with("__")
        && !name.starts_with("__hip_")
        && ["f", "_rn", "_rz", "_ru", "_rd"].iter().any(|end| name.ends_with(end))
}

fn last_word(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}
