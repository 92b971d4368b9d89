//! Instructions whose results are defined to the bit, against a record of an NVIDIA GPU's.
//!
//! `recorded.bin` has a 4-byte digest of each form's results, in order. On a GPU,
//! `ANYWARP_TEST_RECORD=FOLDER` writes it anew there, beside `results.bin`, which has every result. With
//! `ANYWARP_TEST_RESULTS` naming that file, a failure shows the operands.

use crate::form::{Form, evaluate};
use crate::machine::Machine;
use crate::operands::{CASES, Kind, mix};
use anywarp_suite::as_amd::WAVES;
use anywarp_suite::{Outcome, Suite, nvidia_gpu, skip};
use std::path::PathBuf;

const RECORDED: &[u8] = include_bytes!("recorded.bin");
/// So many forms share a kernel.
const BATCH: usize = 24;

fn forms() -> Vec<Form> {
    let rows =
        include_str!("forms.txt").lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
    rows.flat_map(Form::of_row).collect()
}

pub fn add(suite: &mut Suite) {
    for (number, batch) in forms().chunks(BATCH).enumerate() {
        let name =
            format!("exact::{number}_{}", batch[0].text.split(' ').next().unwrap_or_default());
        let (first, on_cpu, on_gpu) = (number * BATCH, batch.to_vec(), batch.to_vec());
        suite.test(&format!("{name}::cpu"), move || {
            agrees(&Machine::Device(crate::vector_cpu()?), first, &on_cpu)
        });
        suite.test(&format!("{name}::gpu"), move || {
            agrees(&Machine::Device(crate::hopper()?), first, &on_gpu)
        });
        for lanes in WAVES {
            let batch = batch.to_vec();
            suite.long(&format!("{name}::as_amd_{lanes}"), move || {
                agrees(&Machine::AsAmd(lanes), first, &batch)
            });
        }
    }
    suite.test("exact::record", record);
}

/// Which NaN a `double` operation gives depends on the order in which a compiler puts its operands,
/// so all count alike.
fn results(machine: &Machine, forms: &[Form]) -> Outcome<Vec<Vec<u64>>> {
    let mut all = evaluate(machine, forms, &forms.iter().map(Form::inputs).collect::<Vec<_>>())?;
    for (_, results) in
        forms.iter().zip(&mut all).filter(|(form, _)| form.operands[0].0 == Kind::Float(11, 52))
    {
        results
            .iter_mut()
            .filter(|bits| f64::from_bits(**bits).is_nan())
            .for_each(|bits| *bits = u64::MAX);
    }
    Ok(all)
}

fn digest(results: &[u64]) -> [u8; 4] {
    (results.iter().fold(1, |digest, &bits| mix(digest ^ bits)) as u32).to_le_bytes()
}

fn agrees(machine: &Machine, first: usize, forms: &[Form]) -> Outcome {
    let mut wrong = String::new();
    for ((form, results), number) in forms.iter().zip(results(machine, forms)?).zip(first..) {
        if RECORDED.get(4 * number..4 * number + 4) != Some(&digest(&results)) {
            wrong += &format!("\n{}{}", form.text, differences(form, number, &results)?);
        }
    }
    assert!(wrong.is_empty(), "these differ from the record:{wrong}");
    Ok(())
}

fn differences(form: &Form, number: usize, results: &[u64]) -> Outcome<String> {
    let Some(path) = std::env::var_os("ANYWARP_TEST_RESULTS") else { return Ok(String::new()) };
    let (all, inputs) = (std::fs::read(path)?, form.inputs());
    let theirs =
        all[8 * CASES * number..].as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
    let different = theirs.zip(results).enumerate().filter(|(_, (theirs, ours))| theirs != *ours);
    let describe = |(case, (theirs, ours)): (usize, (u64, &u64))| {
        let operands: Vec<_> = inputs.iter().map(|input| input[case]).collect();
        format!("\n    {operands:x?} gives {ours:x}, not {theirs:x}")
    };
    let all: Vec<_> = different.map(describe).collect();
    Ok(format!(
        " ({}){}",
        all.len(),
        all.iter().step_by(all.len().div_ceil(3).max(1)).cloned().collect::<String>()
    ))
}

fn record() -> Outcome {
    let Some(folder) = std::env::var_os("ANYWARP_TEST_RECORD").map(PathBuf::from) else {
        return skip("it takes ANYWARP_TEST_RECORD=FOLDER");
    };
    let (machine, mut all) = (Machine::Device(nvidia_gpu()?), Vec::new());
    for batch in forms().chunks(BATCH) {
        all.extend(results(&machine, batch)?);
    }
    std::fs::write(
        folder.join("recorded.bin"),
        Vec::from_iter(all.iter().flat_map(|results| digest(results))),
    )?;
    let bytes = all.iter().flatten().flat_map(|bits| bits.to_le_bytes());
    Ok(std::fs::write(folder.join("results.bin"), Vec::from_iter(bytes))?)
}
