//! Solves `A x = A·1` for a symmetric or Hermitian positive definite matrix in a Matrix Market
//! file.
//!
//! `cargo run --release -p anywarp-linalg --example cg -- A.mtx [--save x.npy]`

mod solver;

use anywarp::{Context, Device};
use anywarp_linalg::num_complex::Complex64;
use anywarp_linalg::{Entries, Format, Linalg, Scalar, SparseMatrix, matrix_market};
use npyz::WriterBuilder as _;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

const TOLERANCE: f64 = 1e-10;
/// How far an entry may be from its mirror image, relative to the diagonal.
const ASYMMETRY: f64 = 1e-6;
const RESTARTS: usize = 10;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let result = match &arguments[..] {
        [file] if !file.as_encoded_bytes().starts_with(b"-") => run(file.as_ref(), None),
        [file, flag, out] | [flag, out, file] if flag == "--save" => {
            run(file.as_ref(), Some(out.as_ref()))
        }
        _ => {
            eprintln!("usage: cg A.mtx [--save x.npy]");
            return ExitCode::from(2);
        }
    };
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(file: &Path, save: Option<&Path>) -> Outcome {
    let is_input = |out: &Path| {
        file.is_file()
            && out.is_file()
            && same_file::is_same_file(file, out).is_ok_and(|is_same| is_same)
    };
    if save.is_some_and(is_input) {
        return Err("--save names the matrix's own file; choose another output".into());
    }
    let entries = matrix_market::read::<Complex64>(file)?;
    let diagonal = diagonal(&entries)?;
    check_symmetry(&entries, &diagonal)?;
    if entries.values.iter().any(|value| value.im != 0.0) {
        return solve(&entries, &diagonal, save);
    }
    let Entries { shape, rows, columns, values } = entries;
    let values = values.iter().map(|value| value.re).collect();
    solve::<f64>(&Entries { shape, rows, columns, values }, &diagonal, save)
}

fn diagonal(entries: &Entries<Complex64>) -> Outcome<Vec<f64>> {
    let [len, width] = entries.shape;
    if len != width {
        return Err(format!("the matrix is {len} by {width}, and must be square").into());
    }
    if !entries.values.iter().all(|value| value.is_finite()) {
        return Err("the matrix holds an infinity or a NaN".into());
    }
    // A file may claim a huge size. With more rows than entries, one of the first `entries + 1`
    // rows has a zero diagonal, so there is no need to allocate more.
    let mut diagonal = vec![0.0; len.min(entries.values.len() + 1)];
    for ((row, column), value) in entries.rows.iter().zip(&entries.columns).zip(&entries.values) {
        diagonal
            .get_mut(*row as usize)
            .filter(|_| row == column)
            .into_iter()
            .for_each(|sum| *sum += value.re);
    }
    match diagonal.iter().position(|&entry| entry <= 0.0) {
        Some(row) => Err(format!(
            "the matrix is not positive definite: its diagonal is {} in row {}",
            diagonal[row],
            row + 1
        )
        .into()),
        None => Ok(diagonal),
    }
}

/// Without this check, the iteration could wander for hours before it gave up.
fn check_symmetry(entries: &Entries<Complex64>, diagonal: &[f64]) -> Outcome {
    let mut gaps = BTreeMap::<_, Complex64>::new();
    for ((&row, &column), value) in entries.rows.iter().zip(&entries.columns).zip(&entries.values) {
        *gaps.entry([row.max(column) as usize, row.min(column) as usize]).or_default() +=
            match row.cmp(&column) {
                Ordering::Greater => *value,
                Ordering::Less => -value.conj(),
                Ordering::Equal => value - value.conj(),
            };
    }
    let scale = |[row, column]: [usize; 2]| diagonal[row].sqrt() * diagonal[column].sqrt();
    let Some((place, _)) = gaps.iter().find(|(at, gap)| gap.norm() > ASYMMETRY * scale(**at))
    else {
        return Ok(());
    };
    let [row, column] = place.map(|index| index + 1);
    Err(format!(
        "the matrix must be symmetric, or Hermitian if complex, and its entry ({row}, {column}) \
         doesn't mirror ({column}, {row}); a file with only one triangle must say so in its banner"
    )
    .into())
}

fn solve<T: Scalar<Real = f64> + npyz::AutoSerialize>(
    entries: &Entries<T>,
    diagonal: &[f64],
    save: Option<&Path>,
) -> Outcome {
    let context = Context::new(&Device::best()?)?;
    let (linalg, stream, n) = (Linalg::new(&context), context.default_stream(), diagonal.len());
    let a = SparseMatrix::from_entries(&stream, entries, Format::Csr)?;
    let mut b = stream.alloc_zeros::<T>(n)?;
    linalg.spmv(&stream, T::one(), &a, &stream.upload(&vec![T::one(); n])?, T::zero(), &mut b)?;
    let size = linalg.nrm2(&stream, &b)?;
    if size == 0.0 && n > 0 {
        return Err("the matrix is singular: each of its rows sums to zero".into());
    }
    let (goal, most) = (TOLERANCE * size, 1000 + 20 * n);
    let mut solver = solver::Solver::new(&linalg, &stream, &a, diagonal, goal)?;

    let (start, mut iterations) = (Instant::now(), 0);
    let mut residual = solver.restart(&stream, &b)?;
    for _ in 0..RESTARTS {
        if residual <= goal {
            break;
        }
        for _ in 0..most.div_ceil(solver::BATCH) {
            let progress = solver.iterate(&stream)?;
            iterations = progress.iterations;
            if progress.residual <= goal || iterations >= most {
                break;
            } else if !progress.is_descending {
                return Err(format!(
                    "the matrix is not positive definite, as iteration {} shows",
                    iterations + 1
                )
                .into());
            }
        }
        residual = solver.restart(&stream, &b)?;
    }
    let relative = if n == 0 { 0.0 } else { residual / size };
    if relative > TOLERANCE || relative.is_nan() {
        return Err(format!("the relative residual is still {relative:.1e} after {iterations} iterations; the matrix is too ill-conditioned").into());
    }
    let time = start.elapsed();
    println!(
        "{n} unknowns on {}: relative residual {relative:.1e} after {iterations} iterations, in {time:.1?}",
        context.device()
    );

    if let Some(path) = save {
        let mut bytes = Vec::new();
        let mut writer = npyz::WriteOptions::new()
            .default_dtype()
            .shape(&[n as u64])
            .writer(&mut bytes)
            .begin_nd()?;
        writer.extend(stream.download(&solver.x.cast::<T>()?)?)?;
        writer.finish()?;
        std::fs::write(path, bytes)
            .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    }
    Ok(())
}

#[test]
fn solution_is_all_ones_and_bad_matrices_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("a.mtx"), folder.path().join("x.npy"));
    let attempt = |kind: &str, body: &str| {
        std::fs::write(&file, format!("%%MatrixMarket matrix coordinate {kind}\n{body}")).unwrap();
        run(&file, Some(&out))
            .map(|()| std::fs::read(&out).unwrap())
            .map_err(|error| error.to_string())
    };
    let line = String::from_iter((2..=200).map(|i| format!("{i} {i} 2\n{i} {} -1\n", i - 1)));
    let saved = attempt("real symmetric", &format!("200 200 399\n1 1 2\n{line}")).unwrap();
    let x: Vec<f64> = npyz::NpyFile::new(&saved[..]).unwrap().into_vec().unwrap();
    assert!(x.len() == 200 && x.iter().all(|x| (x - 1.0).abs() < 1e-6), "{x:?}");

    let saved = attempt("complex hermitian", "2 2 3\n1 1 3 0\n2 2 2 0\n2 1 0 1\n").unwrap();
    let x: Vec<Complex64> = npyz::NpyFile::new(&saved[..]).unwrap().into_vec().unwrap();
    assert!(x.len() == 2 && x.iter().all(|x| (x - 1.0).norm() < 1e-9), "{x:?}");

    for (body, text) in [
        ("2 2 3\n1 1 1\n2 2 2\n2 1 -5\n", "not positive definite"),
        ("2000000000 2000000000 1\n1 1 1\n", "is 0 in row 2"),
        ("2 2 3\n1 1 1\n2 2 1\n2 1 -1\n", "singular"),
    ] {
        let error = attempt("real symmetric", body).unwrap_err();
        assert!(error.contains(text), "{error}");
    }
    for (kind, body, text) in [
        ("real general", "2 2 3\n1 1 2\n2 2 2\n2 1 1\n", "(2, 1) doesn't mirror (1, 2)"),
        ("complex symmetric", "2 2 3\n1 1 2 0\n2 2 2 0\n2 1 0 1\n", "(2, 1) doesn't mirror"),
        ("complex hermitian", "1 1 1\n1 1 2 1\n", "(1, 1) doesn't mirror"),
    ] {
        let error = attempt(kind, body).unwrap_err();
        assert!(error.contains(text), "{error}");
    }
    attempt("real general", "2 2 5\n1 1 3\n2 2 2\n2 1 1\n1 2 0.25\n1 2 0.75\n").unwrap();
    assert!(run(&file, Some(&file)).unwrap_err().to_string().contains("own file"));
}
