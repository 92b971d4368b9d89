//! Finds a vendor's headers and libraries on this machine, and reads what a library exports. No
//! library is loaded, so one whose own dependencies are absent can still be read.

use crate::{Options, Platform};
use anywarp_loader::{Host as _, ThisHost, Vendor};
use object::LittleEndian as LE;
use object::elf::{FileHeader64, SHT_DYNSYM};
use object::read::elf::{FileHeader as _, Sym as _};
use std::collections::HashSet;
use std::fs::File;
use std::io::{Read as _, Seek as _, SeekFrom};
use std::path::{Path, PathBuf};

static NVIDIA: Vendor = Vendor {
    variables: &["CUDA_PATH", "CUDA_HOME"],
    wheels: &[
        "nvidia/cu13",
        "nvidia/cuda_runtime",
        "nvidia/cublas",
        "nvidia/cusparse",
        "nvidia/nccl",
        "nvidia/cudnn",
    ],
    roots: &["/usr/local/cuda", "/opt/cuda"],
};

static AMD: Vendor =
    Vendor { variables: &["ROCM_PATH", "HIP_PATH"], wheels: &[], roots: &["/opt/rocm"] };

/// The roots of the target's installations, best first.
pub(super) struct Installed(Vec<PathBuf>);

impl Installed {
    pub(super) fn find(options: &Options) -> Self {
        let vendor = match options.to {
            Platform::Cpu => return Self(Vec::new()),
            _ if !options.toolkits.is_empty() => return Self(options.toolkits.clone()),
            Platform::Cuda => &NVIDIA,
            Platform::Hip => &AMD,
        };
        let mut roots: Vec<PathBuf> = Vec::new();
        for path in anywarp_loader::candidates(
            vendor,
            &["library"],
            anywarp_loader::Platform::CURRENT,
            &ThisHost,
        ) {
            let root = path
                .ancestors()
                .nth(2)
                .filter(|root| root.is_dir() && !roots.iter().any(|seen| seen == root));
            roots.extend(root.map(Path::to_owned));
        }
        Self(roots)
    }

    fn below(root: &Path, folders: &[&str]) -> Vec<PathBuf> {
        let bases =
            [root.to_owned(), root.join(format!("targets/{}-linux", std::env::consts::ARCH))];
        let all = bases.iter().flat_map(|base| folders.iter().map(|folder| base.join(folder)));
        all.filter(|folder| folder.is_dir()).collect()
    }

    pub(super) fn include_folders(&self, platform: Platform) -> Vec<PathBuf> {
        // The other folders are of NVIDIA's layout, so a Thrust in them is not AMD's.
        let folders = |root: &PathBuf| match platform {
            Platform::Hip => vec![root.join("include")],
            _ => Self::below(root, &["include", "include/cccl"]),
        };
        self.0.iter().flat_map(folders).collect()
    }

    /// HIP's math intrinsics are declared by its compiler, not by its own headers.
    pub(super) fn hip_math_header(&self) -> Option<PathBuf> {
        let clangs = self.0.iter().flat_map(|root| {
            Self::below(root, &["lib/llvm/lib/clang", "llvm/lib/clang", "lib/clang"])
        });
        let mut headers = clangs.filter_map(|clang| {
            let versions = ThisHost.list(&clang).into_iter();
            versions
                .map(|version| clang.join(version).join("include/__clang_hip_math.h"))
                .filter(|path| path.is_file())
                .max()
        });
        headers.next()
    }

    /// The shared object `lib{name}`: of the installation that holds `header`, if one is given.
    pub(super) fn library(&self, name: &str, header: Option<&Path>) -> Option<PathBuf> {
        let (start, multiarch) =
            (format!("lib{name}.so"), format!("lib/{}-linux-gnu", std::env::consts::ARCH));
        let roots =
            self.0.iter().filter(|root| header.is_none_or(|header| header.starts_with(root)));
        roots.flat_map(|root| Self::below(root, &["lib64", "lib", &multiarch])).find_map(|folder| {
            let names = ThisHost.list(&folder).into_iter().filter(|file| file.starts_with(&start));
            names.map(|file| folder.join(file)).filter(|path| path.is_file()).min()
        })
    }
}

/// Reads only the parts asked for: these files run to hundreds of megabytes.
struct Parts(File);

impl object::ReadCacheOps for Parts {
    fn len(&mut self) -> Result<u64, ()> {
        self.0.metadata().map(|found| found.len()).map_err(drop)
    }

    fn seek(&mut self, to: u64) -> Result<u64, ()> {
        self.0.seek(SeekFrom::Start(to)).map_err(drop)
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ()> {
        self.0.read(buffer).map_err(drop)
    }

    fn read_exact(&mut self, buffer: &mut [u8]) -> Result<(), ()> {
        self.0.read_exact(buffer).map_err(drop)
    }
}

pub(super) fn exports(library: &Path) -> Option<HashSet<String>> {
    let file = &object::ReadCache::new(Parts(File::open(library).ok()?));
    let sections = FileHeader64::<LE>::parse(file).ok()?.sections(LE, file).ok()?;
    let symbols = sections.symbols(LE, file, SHT_DYNSYM).ok()?;
    let defined = symbols.iter().filter(|symbol| !symbol.is_undefined(LE));
    let names = defined.filter_map(|symbol| symbols.symbol_name(LE, symbol).ok());
    Some(names.map(|name| String::from_utf8_lossy(name).into_owned()).collect())
}
