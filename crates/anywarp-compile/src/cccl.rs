//! Finds CCCL, NVIDIA's open library of CUB, Thrust and libcu++, and shows it to a compiler.

use crate::headers::Root;
use crate::process::file_stamp;
use crate::scratch::Scratch;
use anywarp_hal::Result;
use anywarp_loader::{Platform, ThisHost, Vendor, candidates};
use std::path::{Path, PathBuf};

/// Its folders, each with a file that it has from version 2 on.
const PARTS: [(&str, &str); 4] =
    [("cub", "version.cuh"), ("thrust", "version.h"), ("cuda", "std/version"), ("nv", "target")];

/// The packages that have it. The loader lists their folders of libraries, and the headers are beside those.
static PACKAGES: Vendor = Vendor {
    variables: &["CUDA_PATH", "CUDA_HOME"],
    wheels: &["nvidia/cu13", "nvidia/cuda_cccl"],
    roots: &["/usr/local/cuda", "/opt/cuda", "/usr"],
};

pub(crate) const HOW_TO_INSTALL: &str = "install CCCL 2.3 or later, as with `pip install nvidia-cuda-cccl` or \
    `conda install -c conda-forge cccl`, or name its folder with -I";

#[derive(Clone)]
pub(crate) struct Cccl {
    /// In the order of [`PARTS`].
    pub(crate) folders: Vec<PathBuf>,
}

impl Cccl {
    /// One whose parts are in these include folders. Its repository has them in three.
    pub(crate) fn among(include_dirs: &[PathBuf]) -> Option<Self> {
        let part = |(name, landmark): (&str, &str)| {
            let mut all =
                include_dirs.iter().flat_map(|it| [it.join(name), it.join("cccl").join(name)]);
            std::path::absolute(all.find(|folder| folder.join(landmark).is_file())?).ok()
        };
        Some(Self { folders: PARTS.map(part).into_iter().collect::<Option<_>>()? })
    }

    /// The first that a toolkit, pip, conda or the system has installed.
    pub(crate) fn installed() -> Option<Self> {
        let libraries = candidates(&PACKAGES, &["library"], Platform::CURRENT, &ThisHost);
        let roots =
            libraries.iter().filter_map(|it| it.parent()?.parent()).filter(|it| it.is_absolute());
        let for_target = format!("targets/{}-linux/include", std::env::consts::ARCH);
        roots
            .flat_map(|root| [root.join("include"), root.join(&for_target)])
            .find_map(|it| Self::among(&[it]))
    }

    /// What to tell of the kernels that need it, if their file fails with it in this way.
    pub(crate) fn blame(&self, first_error: &str) -> String {
        let folder = self.folders[0].with_file_name("");
        format!("with the CCCL in {}, the file doesn't compile: {first_error}", folder.display())
    }

    /// Text that changes when it does.
    pub(crate) fn identity(&self) -> String {
        self.folders
            .iter()
            .zip(PARTS)
            .map(|(folder, (_, file))| file_stamp(&folder.join(file)))
            .collect()
    }

    /// An include folder with its parts alone. The one that they are in may hold the rest of a toolkit, or
    /// the system's headers.
    pub(crate) fn include_dir(&self, scratch: &Scratch) -> Result<PathBuf> {
        for (folder, (name, _)) in self.folders.iter().zip(PARTS) {
            scratch.link(&Path::new("cccl").join(name), folder)?;
        }
        Ok(scratch.path("cccl"))
    }
}

/// The include folder with what CCCL needs, and run-time compilers lack. It comes before CCCL's own.
pub(crate) fn gaps(scratch: &Scratch) -> PathBuf {
    scratch.include(Root::Core).join("anywarp/cccl")
}
