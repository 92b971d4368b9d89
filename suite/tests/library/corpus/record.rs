//! Carries a GPU's results to another machine, for when its own has no clang. They are kept in the folder
//! that `ANYWARP_TEST_RECORD` names, as the bytes of every output in turn.

use crate::Results;
use crate::files::Package;
use crate::launch::Output;
use anywarp_suite::{Outcome, skip};
use std::path::PathBuf;

pub fn path(package: Package) -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("ANYWARP_TEST_RECORD")?);
    Some(folder.join(format!("corpus-{}.bin", package as usize)))
}

fn outputs(results: &mut [Results]) -> impl Iterator<Item = &mut Output> {
    results.iter_mut().flat_map(Results::values_mut).flatten().flat_map(|(_, outputs)| outputs)
}

pub fn write(package: Package, results: &mut [Results]) -> Outcome {
    let Some(path) = path(package) else { return Ok(()) };
    Ok(std::fs::write(path, Vec::from_iter(outputs(results).flat_map(|it| it.bytes.clone())))?)
}

/// The recorded results, in the form of the CPU's.
pub fn read(package: Package) -> Outcome<Vec<Results>> {
    let Some(path) = path(package).filter(|path| path.exists()) else {
        return skip(
            "it takes the folder in which a GPU's run left its results, in ANYWARP_TEST_RECORD",
        );
    };
    let (all, mut results) = (std::fs::read(path)?, crate::on_the_cpu(package)?.1.to_vec());
    let mut rest = &all[..];
    for output in outputs(&mut results) {
        output.bytes = rest.split_off(..output.bytes.len()).expect("the record is whole").to_vec();
    }
    assert!(rest.is_empty(), "the record is of other cases");
    Ok(results)
}
