//! Opens a library once per process, and remembers why each path that failed did.

use crate::search::{Files, Platform, ThisHost};
use crate::{Status, Version};
use std::error::Error as _;
use std::ffi::c_void;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

/// How to find one library and tell whether it is usable.
#[derive(Debug)]
pub struct Spec {
    /// What it is called, and where it may be.
    pub files: &'static Files,
    /// A function that every version has, by which the file is located once it is open.
    pub landmark: &'static str,
    /// Returns why a file of this name must not even be opened, if it mustn't.
    pub screen: fn(&Path) -> Result<(), String>,
    /// Returns the version of a library that opened, or why the search must go on.
    pub accept: fn(&Candidate) -> Result<Version, String>,
    /// Whether an accepted version ends the search. If none does, the first that was accepted is
    /// used.
    pub prefer: fn(Version) -> bool,
    /// How to install it.
    pub remedy: fn() -> String,
}

impl Spec {
    /// A library of which the first file that `accept` takes is used.
    pub const fn new(
        files: &'static Files,
        landmark: &'static str,
        accept: fn(&Candidate) -> Result<Version, String>,
        remedy: fn() -> String,
    ) -> Self {
        Self { files, landmark, screen: |_| Ok(()), accept, prefer: |_| true, remedy }
    }
}

/// An open library.
#[derive(Debug)]
pub struct Candidate {
    handle: libloading::Library,
    path: PathBuf,
}

impl Candidate {
    /// Where it is, as far as the system tells.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The address of a function.
    pub fn symbol(&self, name: &str) -> Option<*mut c_void> {
        // SAFETY: the address is only read as a pointer, which every symbol's is.
        let symbol = unsafe { self.handle.get::<*mut c_void>(name.as_bytes()) };
        symbol.ok().map(|symbol| *symbol).filter(|address| !address.is_null())
    }

    /// Opens another library from the same folder, or else through the system's loader.
    pub fn open_sibling(&self, name: &str) -> Option<Self> {
        let beside = Some(self.path.with_file_name(name)).filter(|path| path.is_absolute());
        let mut paths = beside.into_iter().chain([name.into()]);
        paths.find_map(|path| Some(Self { handle: open(&path).ok()?, path }))
    }

    /// Opens a file in the same folder for good, so that this library finds it by name later.
    pub fn preload_sibling(&self, name: &str) {
        let path = self.path.with_file_name(name);
        if path.is_absolute() {
            std::mem::forget(open(&path));
        }
    }
}

/// A library that was accepted. It is never closed.
#[derive(Debug)]
pub struct Loaded {
    /// The open file.
    pub file: Candidate,
    /// The version that it reported.
    pub version: Version,
}

/// A vendor library, opened on first use.
#[derive(Debug)]
pub struct Library {
    /// How it is found.
    pub spec: Spec,
    state: OnceLock<Result<Loaded, Failure>>,
}

#[derive(Debug)]
struct Failure {
    message: String,
    /// A file of the right name was there.
    is_installed: bool,
}

impl Library {
    /// A library that has not been looked for yet.
    pub const fn new(spec: Spec) -> Self {
        Self { spec, state: OnceLock::new() }
    }

    /// The library, or a message with every path tried and the remedy.
    pub fn load(&self) -> Result<&Loaded, &str> {
        self.state.get_or_init(|| search(&self.spec)).as_ref().map_err(|failure| &*failure.message)
    }

    /// The library, if it has been opened. It is not looked for.
    pub fn get(&self) -> Option<&Loaded> {
        self.state.get()?.as_ref().ok()
    }

    /// Whether a file of its name was found, usable or not.
    pub fn is_installed(&self) -> bool {
        self.load().is_ok()
            || matches!(self.state.get(), Some(Err(failure)) if failure.is_installed)
    }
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

/// Tries the copies that the process has loaded, and then the search path. A second copy of a
/// runtime would know nothing of the first one's streams and memory.
fn search(spec: &Spec) -> Result<Loaded, Failure> {
    let (mut refused, mut is_installed, mut second_best) = (String::new(), false, None);
    let mut empty: Vec<String> = Vec::new();
    let names = spec.files.names(Platform::CURRENT).iter();
    let in_process = names.filter_map(|name| Some((name.into(), Some(open_if_loaded(name)?))));
    let on_disk = spec.files.candidates(Platform::CURRENT, &ThisHost);
    for (path, handle) in in_process.chain(on_disk.into_iter().map(|path| (path, None))) {
        if let Some(folder) = path.parent().filter(|_| path.is_absolute() && !path.exists()) {
            let folder = folder.display().to_string();
            if !empty.contains(&folder) {
                empty.push(folder);
            }
            continue;
        }
        let opened = (spec.screen)(&path).and_then(|()| handle.map_or_else(|| open(&path), Ok));
        if opened.as_ref().is_ok_and(is_our_own) {
            continue;
        }
        is_installed |= path.is_absolute() || opened.is_ok();
        match opened.and_then(|handle| examine(spec, handle, &path)) {
            Ok(loaded) if (spec.prefer)(loaded.version) => return Ok(loaded),
            Ok(loaded) => second_best = second_best.or(Some(loaded)),
            Err(why) => {
                let name = path.display().to_string();
                let why = why.strip_prefix(&format!("{name}: ")).unwrap_or(&why);
                let _ = write!(refused, "\n  {name}: {why}");
            }
        }
    }
    second_best.ok_or_else(|| {
        let (name, remedy, empty) = (spec.files.name, (spec.remedy)(), empty.join(", "));
        let message = format!("no usable {name} was found; {remedy}{refused}\n  not in: {empty}");
        Failure { message, is_installed }
    })
}

/// Whether it is anywarp's toolkit, which goes by the vendors' names and runs on top of theirs.
fn is_our_own(library: &libloading::Library) -> bool {
    // SAFETY: the symbol is only looked for.
    unsafe { library.get::<*mut c_void>(b"anywarp_toolkit") }.is_ok()
}

/// Accepts the library that `path` opened, or says why not.
fn examine(spec: &Spec, handle: libloading::Library, path: &Path) -> Result<Loaded, String> {
    let mut file = Candidate { handle, path: path.to_owned() };
    let landmark = file.symbol(spec.landmark);
    let landmark = landmark.ok_or_else(|| format!("it has no {}", spec.landmark))?;
    if !path.is_absolute() {
        file.path = file_of(landmark).unwrap_or(file.path);
    }
    match (spec.accept)(&file) {
        Ok(version) => Ok(Loaded { file, version }),
        Err(why) if file.path == path => Err(why),
        Err(why) => Err(format!("{}: {why}", file.path.display())),
    }
}

/// The library that the process has loaded under this name, from whichever folder.
fn open_if_loaded(name: &str) -> Option<libloading::Library> {
    // SAFETY: with `RTLD_NOLOAD` nothing is loaded, so no initialiser runs.
    #[cfg(unix)]
    let library = unsafe {
        libloading::os::unix::Library::open(Some(name), libc::RTLD_NOLOAD | libc::RTLD_LAZY)
    };
    #[cfg(windows)]
    let library = libloading::os::windows::Library::open_already_loaded(name);
    library.ok().map(Into::into)
}

fn open(path: &Path) -> Result<libloading::Library, String> {
    // SAFETY: the initialisers of a vendor's library, which the user or the system installed under
    // that name, are sound to run.
    #[cfg(not(windows))]
    let library = unsafe { libloading::Library::new(path) };
    #[cfg(windows)]
    let library = {
        use libloading::os::windows as os;
        // These flags leave the current folder out of the search.
        let mut flags = os::LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
        if path.is_absolute() {
            flags |= os::LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
        }
        let path = path.to_string_lossy().replace('/', "\\");
        // SAFETY: loading runs the initialisers of a vendor's library, which are sound. The flags
        // keep a file in the current folder from being loaded in its place.
        unsafe { os::Library::load_with_flags(path, flags) }.map(Into::into)
    };
    library.map_err(|error| error.source().map_or_else(|| error.to_string(), |e| e.to_string()))
}

/// The file that holds the code at `address`.
#[cfg(unix)]
fn file_of(address: *mut c_void) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` only fills `info`, for which zeroes are valid too.
    let info = unsafe {
        libc::dladdr(address, info.as_mut_ptr());
        info.assume_init()
    };
    // SAFETY: a name that is not null is a C string that lives while the library is open.
    let name =
        (!info.dli_fname.is_null()).then(|| unsafe { std::ffi::CStr::from_ptr(info.dli_fname) })?;
    Some(std::ffi::OsStr::from_bytes(name.to_bytes()).into())
}

#[cfg(not(unix))]
fn file_of(_: *mut c_void) -> Option<PathBuf> {
    None
}
