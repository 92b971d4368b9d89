//! Puts what a tree uses together with what the target has.

use crate::conditions::Known;
use crate::libraries::{FAMILIES, RUNTIME, family_of_header};
use crate::scan::{self, At, Uses};
use crate::target::{Has, Target};
use crate::{Options, Platform, Tree, equivalents, stubs};
use std::path::{Path, PathBuf};

/// What sort of thing is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Function,
    Type,
    Constant,
    Header,
    Assembly,
    /// Code that takes a warp to have 32 lanes.
    Lanes,
}

/// A line of the tree.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// The file.
    pub file: &'a Path,
    /// Counted from 1.
    pub line: u32,
}

/// One thing, and all its uses.
#[derive(Clone, Debug)]
pub struct Finding<'a> {
    /// As the source spells it.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// What to use instead.
    pub equivalent: Option<String>,
    /// False if the equivalent only follows the naming rule, with nothing installed to confirm it.
    pub is_confirmed: bool,
    /// Anything else that helps.
    pub note: Option<String>,
    /// One for each use, in order.
    pub places: Vec<Place<'a>>,
    pub(crate) family: usize,
}

/// The files that said what one of the target's libraries has.
#[derive(Clone, Debug)]
pub struct Basis {
    /// The library's name.
    pub library: &'static str,
    /// Its main header, if that is installed.
    pub header: Option<PathBuf>,
    /// Its shared object, if that is installed.
    pub file: Option<PathBuf>,
}

/// What a tree uses that a target lacks.
#[derive(Debug, Default)]
pub struct Report<'a> {
    /// What the target certainly lacks under that name.
    pub missing: Vec<Finding<'a>>,
    /// What only files that aren't installed could tell.
    pub unchecked: Vec<Finding<'a>>,
    /// Code that assumes 32 lanes.
    pub lanes: Vec<Finding<'a>>,
    /// What the answers rest on.
    pub bases: Vec<Basis>,
    /// What couldn't be read, and why.
    pub unread: Vec<(PathBuf, String)>,
    /// How many lines were read.
    pub lines: usize,
    /// The text of a header that lets the tree build without the missing functions.
    pub stubs: String,
}

impl<'a> Report<'a> {
    /// Reads the tree, and calls `progress` twice for each of its files.
    pub fn new(tree: &'a Tree, options: &Options, progress: &mut dyn FnMut()) -> Self {
        let known = Known::new(options);
        let scan = scan::scan(tree, &known, progress);
        let headers: Vec<_> = scan
            .headers
            .iter()
            .filter_map(|(name, places)| Some((name, family_of_header(name)?, places)))
            .collect();
        let target =
            Target::new(options, &known, headers.iter().map(|(name, ..)| name.as_str()).collect());
        let finding = |name: &str, kind, family, places: &[At]| {
            let mut places = places.to_vec();
            places.sort_unstable();
            if kind == Kind::Lanes {
                places.dedup();
            }
            let places = places
                .into_iter()
                .map(|(file, line)| Place { file: &tree.files[file], line })
                .collect();
            Finding {
                name: name.into(),
                kind,
                equivalent: None,
                is_confirmed: true,
                note: None,
                places,
                family,
            }
        };
        let mut report = Self { unread: scan.unread.clone(), lines: scan.lines, ..Self::default() };
        for (name, family, places) in headers {
            let mut found = finding(name, Kind::Header, family, places);
            report.add(judge_header(&target, &mut found), found);
        }
        for (name, uses) in &scan.names {
            let mut found = finding(name, kind(name, uses), uses.family, &uses.places);
            report.add(judge_name(&target, &mut found), found);
        }
        for (statement, places) in
            scan.assembly.iter().filter(|(statement, _)| !statement.runs_on(options.to))
        {
            let found = finding(&statement.name(), Kind::Assembly, RUNTIME, places);
            report
                .missing
                .push(Finding { equivalent: statement.equivalent().map(String::from), ..found });
        }
        for (assumption, places) in scan.lanes.iter().filter(|_| options.to != Platform::Cuda) {
            let (name, remedy) = assumption.describe();
            report.lanes.push(Finding {
                equivalent: Some(remedy.into()),
                ..finding(name, Kind::Lanes, RUNTIME, places)
            });
        }
        report.stubs = stubs::header(&report, &target, &scan.declared);
        report.bases = target.bases();
        report
    }

    fn add(&mut self, has: Has, finding: Finding<'a>) {
        match has {
            Has::Yes => {}
            Has::Unknown => self.unchecked.push(finding),
            Has::No | Has::NotExported => self.missing.push(finding),
        }
    }
}

fn kind(name: &str, uses: &Uses) -> Kind {
    const TYPE_ENDINGS: &[&str] = &["_t", "Complex", "Real", "Prop", "Handle", "Result", "_st"];
    let is_capitals = !name.contains(char::is_lowercase);
    let has_type_name = TYPE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    // The runtime and NCCL spell their constants as they do their functions.
    let has_plain_constants = uses.family == RUNTIME
        || name.starts_with("nccl")
        || name.starts_with("miopen")
        || name.starts_with("roc");
    match () {
        _ if name.ends_with("_t") || name.starts_with("CU") && !is_capitals => Kind::Type,
        _ if uses.is_called => Kind::Function,
        _ if is_capitals || equivalents::index(name).is_some() => Kind::Constant,
        _ if uses.is_type
            || has_type_name
            || name.contains("::")
            || name.starts_with("__") && !name.ends_with("__") =>
        {
            Kind::Type
        }
        _ if name.starts_with("tex") || name.starts_with("surf") || !has_plain_constants => {
            Kind::Function
        }
        _ => Kind::Constant,
    }
}

fn judge_header(target: &Target<'_>, finding: &mut Finding<'_>) -> Has {
    let Finding { name, family, .. } = &*finding;
    if target.platform == Platform::Cpu {
        return if Target::supplies(name) { Has::Yes } else { Has::No };
    }
    let Some(library) = FAMILIES[*family].on(target.platform) else { return Has::No };
    match target.has_header(name, *family) {
        has if target.is_own_header(name) => has,
        _ => {
            let installed = target.contents(*family).and_then(|contents| contents.header.as_ref());
            let other = equivalents::header(name, *family, library).map(|other| match installed {
                Some((main, _)) if other.ends_with(&format!("/{main}")) => main.to_string(),
                _ => other,
            });
            let other = other.map(|other| (target.has_header(&other, *family), other));
            if let Some((has @ (Has::Yes | Has::Unknown), other)) = other {
                (finding.equivalent, finding.is_confirmed) = (Some(other), has == Has::Yes);
            }
            Has::No
        }
    }
}

fn judge_name(target: &Target<'_>, finding: &mut Finding<'_>) -> Has {
    let (name, family, to) = (&finding.name.clone(), finding.family, target.platform);
    if name.starts_with("__builtin_amdgcn_") {
        return if to == Platform::Hip { Has::Yes } else { Has::No };
    }
    if to == Platform::Cpu {
        finding.equivalent = equivalents::in_rust(name);
        return if target.is_built_in(name, family) { Has::Yes } else { Has::No };
    }
    let (Some(contents), Some(library)) = (target.contents(family), FAMILIES[family].on(to)) else {
        let titles = FAMILIES[family].libraries().map(|library| library.title);
        finding.note = Some(format!("from {}", titles.collect::<String>()));
        return Has::No;
    };
    let is_function = finding.kind == Kind::Function;
    let is_named_by = |library: &crate::libraries::Library| {
        library.split(name).is_some() || name.starts_with("cu") && library.file == "cudart"
    };
    let is_foreign = !is_named_by(library) && FAMILIES[family].libraries().any(is_named_by);
    let for_kernels = Target::is_for_kernels(name, family);
    if !is_foreign {
        let has = contents.has(name, is_function);
        finding.note = match has {
            Has::Unknown
                if contents.header.is_none() && for_kernels && target.is_built_in(name, family) =>
            {
                return Has::Yes;
            }
            Has::NotExported => {
                Some(format!("declared, but {}'s library doesn't export it", library.title))
            }
            Has::No if for_kernels && target.is_built_in(name, family) => {
                Some("anywarp's device headers supply it".into())
            }
            _ => None,
        };
        return has;
    }
    let (launch, brackets) = equivalents::LAUNCH;
    finding.equivalent = equivalents::index(name).or((name == launch).then(|| brackets.into()));
    if finding.equivalent.is_some() {
        return Has::No;
    }
    let candidates = equivalents::candidates(name, family, library, to);
    // HIP's runtime covers both CUDA's runtime and its driver, so both are searched.
    let driver = target.contents(RUNTIME + 1).filter(|_| family == RUNTIME && to == Platform::Cuda);
    let places = || [contents].into_iter().chain(driver);
    let exact = candidates
        .iter()
        .find(|other| places().any(|place| place.has(other, is_function) == Has::Yes));
    let alike = || {
        candidates.iter().find_map(|other| {
            places().find_map(|place| {
                place.like(other).filter(|other| place.has(other, is_function) == Has::Yes)
            })
        })
    };
    finding.equivalent = exact.map(|other| &**other).or_else(alike).map(String::from);
    if let (None, Some(likeliest)) = (&finding.equivalent, candidates.first()) {
        match contents.has(likeliest, is_function) {
            Has::Unknown => {
                let is_handle = name.starts_with("CU")
                    && likeliest.starts_with("hip")
                    && !likeliest.ends_with("_t");
                let guess = if is_handle { handle(&name[2..]) } else { likeliest.clone() };
                (finding.equivalent, finding.is_confirmed) = (Some(guess), false);
            }
            Has::NotExported => {
                finding.note = Some(format!(
                    "{likeliest} is declared, but {}'s library doesn't export it",
                    library.title
                ))
            }
            _ => {}
        }
    }
    Has::No
}

/// HIP's name for a handle of CUDA's driver, such as `hipStream_t` for the `stream` of `CUstream`.
fn handle(stem: &str) -> String {
    let mut letters = stem.chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("hip{first}{}_t", letters.as_str())
}
