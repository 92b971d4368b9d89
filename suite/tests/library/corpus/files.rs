//! The files of the corpus, and a way to work through them on every core.

use crate::case::Case;
use anywarp::{Function, Source};
use anywarp_suite::{Outcome, Stop, corpus};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const CANDLE_FILES: &str = "conv indexing reduce unary binary cast ternary sort fill affine";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    Candle,
    Dfdx,
}

pub struct File {
    pub package: Package,
    pub stem: String,
    pub path: PathBuf,
    pub include_dir: PathBuf,
}

impl Package {
    /// Its kernels with `__CUDA_ARCH__` at 900.
    pub fn kernels(self) -> usize {
        match self {
            Self::Candle => 613,
            Self::Dfdx => 493,
        }
    }

    pub fn files(self) -> Outcome<Vec<File>> {
        let file = |path: PathBuf, include_dir: &Path| {
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            File { package: self, stem, path, include_dir: include_dir.to_owned() }
        };
        if self == Self::Candle {
            let folder = corpus("candle-kernels")?.join("src");
            let paths = CANDLE_FILES.split(' ').map(|stem| folder.join(stem).with_extension("cu"));
            return Ok(paths.map(|path| file(path, &folder)).collect());
        }
        let operations = corpus("dfdx")?.join("src/tensor_ops");
        let mut paths = Vec::new();
        for folder in operations.read_dir()? {
            for entry in folder?.path().read_dir().into_iter().flatten() {
                paths.push(entry?.path());
            }
        }
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "cu"));
        paths.sort();
        Ok(paths.into_iter().map(|path| file(path, &operations.join("utilities"))).collect())
    }
}

impl AsRef<Path> for File {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl File {
    pub fn source(&self) -> Source {
        Source::file(&self.path).include_dir(&self.include_dir)
    }

    pub fn cases(&self, kernel: &Function) -> Vec<Case> {
        let arity = kernel.params().map_or(0, <[_]>::len);
        match self.package {
            Package::Candle => crate::candle::cases(&self.stem, kernel.name()),
            Package::Dfdx => crate::dfdx::cases(&self.stem, kernel.name(), arity),
        }
    }
}

/// The result for each file, in order. If any fail, the error has all of their reasons.
pub fn each<F: AsRef<Path> + Sync, T: Send>(
    files: &[F],
    work: impl Fn(&F) -> Outcome<T> + Sync,
) -> Outcome<Vec<T>> {
    let queue = Mutex::new(files.iter().enumerate());
    let next = || queue.lock().unwrap().next();
    let done = Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((index, file)) = next() {
                    let result = work(file);
                    done.lock().unwrap().push((index, result));
                }
            });
        }
    });
    let mut done = done.into_inner().unwrap();
    done.sort_by_key(|&(index, _)| index);
    let (mut results, mut reasons) = (Vec::new(), Vec::new());
    for (index, result) in done {
        match result {
            Ok(value) => results.push(value),
            Err(Stop::Fail(why) | Stop::Skip(why)) => {
                reasons.push(format!("{}: {why}", files[index].as_ref().display()));
            }
        }
    }
    if reasons.is_empty() { Ok(results) } else { Err(Stop::Fail(reasons.join("\n"))) }
}
