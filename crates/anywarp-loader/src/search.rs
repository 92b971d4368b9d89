//! Where a vendor library may be. The list is a pure function of the platform, the environment
//! and folder listings, and it never holds a relative path, so the current folder is not searched.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Variables that name a conda or Python environment.
pub(crate) const ENVIRONMENTS: [&str; 2] = ["CONDA_PREFIX", "VIRTUAL_ENV"];

/// The conventions for naming and installing libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Linux and its kin, with the processor's name as in Debian's multiarch folders.
    Unix(&'static str),
    /// Windows.
    Windows,
}

impl Platform {
    /// The one that this program runs on.
    pub const CURRENT: Self =
        if cfg!(windows) { Self::Windows } else { Self::Unix(std::env::consts::ARCH) };

    fn is_absolute(self, path: &Path) -> bool {
        match (self, path.as_os_str().as_encoded_bytes()) {
            (Self::Unix(_), bytes) => bytes.starts_with(b"/"),
            (Self::Windows, [_, b':', b'\\' | b'/', ..] | [b'\\', b'\\', ..]) => true,
            (Self::Windows, _) => false,
        }
    }
}

/// Where a vendor's installers put its libraries.
#[derive(Debug)]
pub struct Vendor {
    /// Variables that name a toolkit's root.
    pub variables: &'static [&'static str],
    /// Folders under `site-packages` that its wheels use.
    pub wheels: &'static [&'static str],
    /// The usual roots on Unix. A root such as `/opt/x` also stands for `/opt/x-1.2`.
    pub roots: &'static [&'static str],
}

/// What the search may ask of the machine.
pub trait Host {
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<OsString>;
    /// The names in a folder; none if it can't be read.
    fn list(&self, folder: &Path) -> Vec<String>;
}

/// The machine that this program runs on.
#[derive(Debug)]
pub struct ThisHost;

impl Host for ThisHost {
    fn variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

/// What a library is called, and whose it is.
#[derive(Debug)]
pub struct Files {
    /// What users call it.
    pub name: &'static str,
    /// Whose it is.
    pub vendor: &'static Vendor,
    /// Its file names on Unix, best first.
    pub unix: &'static [&'static str],
    /// Its file names on Windows, best first.
    pub windows: &'static [&'static str],
}

impl Files {
    /// The paths to try, best first. A bare name is for the system's loader.
    pub fn candidates(&self, platform: Platform, host: &dyn Host) -> Vec<PathBuf> {
        candidates(self.vendor, self.names(platform), platform, host)
    }

    /// Its file names, best first.
    pub fn names(&self, platform: Platform) -> &'static [&'static str] {
        if platform == Platform::Windows { self.windows } else { self.unix }
    }
}

/// The paths to try for a library known by `names`, best first.
pub fn candidates(
    vendor: &Vendor,
    names: &[&str],
    platform: Platform,
    host: &dyn Host,
) -> Vec<PathBuf> {
    let root = |name: &str| {
        host.variable(name).map(PathBuf::from).filter(|path| platform.is_absolute(path))
    };
    let mut chosen = Vec::new();
    for root in vendor.variables.iter().filter_map(|name| root(name)) {
        chosen.extend(library_folders(&root, platform));
    }
    for root in ENVIRONMENTS.into_iter().filter_map(root) {
        chosen.extend(library_folders(&root, platform));
        for site in site_packages(&root, platform, host) {
            for wheel in vendor.wheels {
                chosen.extend(library_folders(&site.join(wheel), platform));
            }
        }
    }
    let system = [PathBuf::new()];
    let usual = usual_folders(vendor, platform, host);
    let mut paths = Vec::new();
    for folder in chosen.iter().chain(&system).chain(&usual) {
        for path in names.iter().map(|name| folder.join(name)) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    paths
}

fn library_folders(root: &Path, platform: Platform) -> Vec<PathBuf> {
    let below: &[&str] = match platform {
        Platform::Unix(_) => &["lib64", "lib"],
        Platform::Windows => &["bin/x64", "bin/x86_64", "bin", "Library/bin"],
    };
    below.iter().map(|folder| root.join(folder)).collect()
}

fn site_packages(root: &Path, platform: Platform, host: &dyn Host) -> Vec<PathBuf> {
    if platform == Platform::Windows {
        return vec![root.join("Lib/site-packages")];
    }
    let pythons = newest_first(&root.join("lib"), "python", host);
    pythons.into_iter().map(|python| python.join("site-packages")).collect()
}

fn usual_folders(vendor: &Vendor, platform: Platform, host: &dyn Host) -> Vec<PathBuf> {
    let Platform::Unix(arch) = platform else { return Vec::new() };
    let mut folders = Vec::new();
    for root in vendor.roots.iter().map(Path::new) {
        folders.extend(library_folders(root, platform));
        if let (Some(parent), Some(name)) = (root.parent(), root.file_name()) {
            for versioned in newest_first(parent, &format!("{}-", name.display()), host) {
                folders.extend(library_folders(&versioned, platform));
            }
        }
    }
    let multiarch = format!("/usr/lib/{arch}-linux-gnu");
    let debian = format!("{multiarch}/nvidia/current");
    let others = ["/usr/lib64", "/usr/lib", "/usr/lib/wsl/lib", "/run/opengl-driver/lib"];
    folders.extend([multiarch, debian].map(PathBuf::from));
    folders.extend(others.map(PathBuf::from));
    folders
}

/// The entries of `folder` that start with `prefix`, by the numbers that follow it.
fn newest_first(folder: &Path, prefix: &str, host: &dyn Host) -> Vec<PathBuf> {
    let mut names = host.list(folder);
    names.retain(|name| name.starts_with(prefix));
    names.sort_by_cached_key(|name| {
        let numbers = name[prefix.len()..].split('.').map(|part| part.parse().unwrap_or(0));
        std::cmp::Reverse(numbers.collect::<Vec<u32>>())
    });
    names.into_iter().map(|name| folder.join(name)).collect()
}
