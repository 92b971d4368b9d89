//! What each library has and lacks.

use crate::boundary::{Library, Prototype};
use crate::{blas, driver, fourier, lacking, nvrtc, random, runtime, solver};

/// A library, with its functions.
pub(crate) struct Contents {
    pub(crate) library: Library,
    /// The name of its generated header.
    pub(crate) header: &'static str,
    pub(crate) functions: &'static [&'static [Prototype]],
    pub(crate) lacking: &'static [&'static str],
}

pub(crate) const ALL: [Contents; 8] = [
    Contents {
        library: runtime::RUNTIME,
        header: "runtime",
        functions: runtime::FUNCTIONS,
        lacking: lacking::runtime::NAMES,
    },
    Contents {
        library: driver::DRIVER,
        header: "driver",
        functions: driver::FUNCTIONS,
        lacking: lacking::driver::NAMES,
    },
    Contents {
        library: nvrtc::NVRTC,
        header: "nvrtc",
        functions: &[nvrtc::FUNCTIONS],
        lacking: lacking::others::NVRTC_NAMES,
    },
    Contents {
        library: blas::BLAS,
        header: "blas",
        functions: blas::FUNCTIONS,
        lacking: lacking::blas::NAMES,
    },
    Contents {
        library: blas::LT,
        header: "lt",
        functions: blas::LT_FUNCTIONS,
        lacking: lacking::blas::LT_NAMES,
    },
    Contents {
        library: random::RANDOM,
        header: "random",
        functions: &[random::FUNCTIONS],
        lacking: lacking::others::RANDOM_NAMES,
    },
    Contents {
        library: solver::SOLVER,
        header: "solver",
        functions: solver::ALL_FUNCTIONS,
        lacking: lacking::solver::NAMES,
    },
    Contents {
        library: fourier::FOURIER,
        header: "fourier",
        functions: &[fourier::FUNCTIONS, fourier::planners::FUNCTIONS],
        lacking: lacking::others::FOURIER_NAMES,
    },
];

impl Contents {
    pub(crate) fn prototypes(&self) -> impl Iterator<Item = &'static Prototype> {
        self.functions.iter().copied().flatten()
    }
}

/// The functions of one of the toolkit's libraries, each list in order.
#[derive(Debug)]
pub struct Coverage {
    /// Its name, such as `cuBLAS`.
    pub library: &'static str,
    /// Those that work.
    pub present: Vec<&'static str>,
    /// Those that link, and return "not supported".
    pub lacking: Vec<&'static str>,
}

/// What each library has and lacks.
pub fn coverage() -> Vec<Coverage> {
    let of = |it: &Contents| {
        let mut present =
            Vec::from_iter(it.prototypes().flat_map(|it| [&[it.name], it.aliases].concat()));
        let mut lacking = it.lacking.to_vec();
        present.sort_unstable();
        lacking.sort_unstable();
        Coverage { library: it.library.name, present, lacking }
    };
    ALL.iter().map(of).collect()
}
