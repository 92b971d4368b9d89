//! Reads matrices in the Matrix Market format.
//!
//! Files may be `coordinate` or `array`; `real`, `integer`, `complex` or `pattern`; and `general`,
//! `symmetric`, `skew-symmetric` or `hermitian`, in any case. The half that a file leaves out is
//! filled in; a place that it lists in both halves counts once, and the two must agree. Comments
//! and blank lines may stand anywhere, and numbers may have Fortran's exponents.
//!
//! The last line needs no line end, so a file that was cut inside its last number can't be told
//! from a whole one.
//!
//! ```
//! let text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1.5D+02\n";
//! let entries = anywarp_linalg::matrix_market::read_from::<f64>(text.as_bytes())?;
//! assert_eq!((entries.rows, entries.columns), (vec![1, 0], vec![0, 1]));
//! assert_eq!(entries.values, [150.0, 150.0]);
//! # Ok::<(), anywarp::Error>(())
//! ```

mod lines;
mod mirror;

use crate::{Entries, Scalar};
use anywarp::{Error, ErrorKind, Result};
use lines::{Lines, integer, real};
use mirror::Listed;
use std::io::{BufReader, Read};
use std::path::Path;

const LIMIT: usize = i32::MAX as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Real,
    Integer,
    Complex,
    Pattern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

struct Banner {
    is_dense: bool,
    field: Field,
    symmetry: Symmetry,
}

/// Reads a file. A dense one's zeros are left out, and a pattern's values are 1.
///
/// # Errors
/// The message gives the line. A value that `T` can't hold is refused: one that is too large, or
/// for a real `T`, one with an imaginary part.
pub fn read<T: Scalar>(path: impl AsRef<Path>) -> Result<Entries<T>> {
    let name = path.as_ref().display();
    let file = std::fs::File::open(&path)
        .map_err(|error| Error::custom(ErrorKind::Io, format!("can't read {name}: {error}")))?;
    read_from(file).map_err(|error| Error::custom(error.kind(), format!("{name}: {error}")))
}

/// Like [`read`], from any reader, such as one that decompresses.
pub fn read_from<T: Scalar>(reader: impl Read) -> Result<Entries<T>> {
    let mut lines = Lines::new(BufReader::new(reader));
    let (mut all, listed) =
        parse(&mut lines).map_err(|problem| lines.error(lines.number(), &problem))?;
    mirror::count_once(&mut all, listed).map_err(|(line, problem)| lines.error(line, &problem))?;
    Ok(all)
}

fn banner(line: &str) -> Result<Banner, String> {
    let line = line.to_ascii_lowercase();
    let words: Vec<_> = line.trim_start().trim_start_matches('%').split_whitespace().collect();
    let ["matrixmarket", "matrix", layout, field, symmetry] = words[..] else {
        return Err(
            "expected a banner such as `%%MatrixMarket matrix coordinate real general`".into()
        );
    };
    let unknown =
        |word: &str, known: &str| Err(format!("the banner has {word:?}, where {known} belongs"));
    let is_dense = match layout {
        "coordinate" => false,
        "array" => true,
        _ => return unknown(layout, "coordinate or array"),
    };
    let field = match field {
        "real" | "double" => Field::Real,
        "integer" | "unsigned-integer" => Field::Integer,
        "complex" => Field::Complex,
        "pattern" if !is_dense => Field::Pattern,
        _ => return unknown(field, "real, integer, complex or a coordinate file's pattern"),
    };
    let symmetry = match symmetry {
        "general" => Symmetry::General,
        "symmetric" => Symmetry::Symmetric,
        "skew-symmetric" => Symmetry::Skew,
        "hermitian" => Symmetry::Hermitian,
        _ => return unknown(symmetry, "general, symmetric, skew-symmetric or hermitian"),
    };
    Ok(Banner { is_dense, field, symmetry })
}

/// The shape, and the number of entries that the file lists.
fn size(line: &str, banner: &Banner) -> Result<([usize; 2], usize), String> {
    let number = |word: &str| {
        word.parse()
            .ok()
            .filter(|&number| number <= LIMIT)
            .ok_or_else(|| format!("{word:?} is not a size from 0 to the limit of {LIMIT}"))
    };
    let numbers: Vec<usize> = line.split_whitespace().map(number).collect::<Result<_, _>>()?;
    let (rows, columns, count) = match (&numbers[..], banner.is_dense, banner.symmetry) {
        (&[rows, columns, count], false, _) => (rows, columns, count),
        (&[rows, columns], true, Symmetry::General) => {
            (rows, columns, rows.saturating_mul(columns))
        }
        (&[rows, columns], true, Symmetry::Skew) => {
            (rows, columns, rows.saturating_mul(rows.saturating_sub(1)) / 2)
        }
        (&[rows, columns], true, _) => (rows, columns, rows.saturating_mul(rows + 1) / 2),
        (_, true, _) => return Err("expected the numbers of rows and columns".into()),
        _ => return Err("expected the numbers of rows, columns and entries".into()),
    };
    if banner.symmetry != Symmetry::General && rows != columns {
        return Err(format!("a matrix of {rows} by {columns} can't have a symmetry"));
    }
    if count > LIMIT {
        return Err(format!("{count} entries are past the limit of {LIMIT}"));
    }
    Ok(([rows, columns], count))
}

/// All the entries, and those of them that were given a mirror image.
fn parse<T: Scalar>(
    lines: &mut Lines<impl std::io::BufRead>,
) -> Result<(Entries<T>, Vec<Listed>), String> {
    let banner = banner(lines.first()?)?;
    let (shape, count) = size(lines.next()?.ok_or("the file ends before its size")?, &banner)?;
    // No room is reserved for `count` entries, since a damaged file may claim any number.
    let mut all = Entries { shape, rows: Vec::new(), columns: Vec::new(), values: Vec::new() };
    let top = |column: usize| match banner.symmetry {
        Symmetry::General => 0,
        Symmetry::Skew => column + 1,
        _ => column,
    };
    let (mut next_place, mut listed) = ([top(0), 0], Vec::new());
    for done in 0..count {
        let line = lines.next()?.ok_or_else(|| {
            format!("the file is cut short: it has {done} of its {count} entries")
        })?;
        let mut words = line.split_whitespace();
        let mut word = || words.next().ok_or("the entry has too few numbers");
        let [row, column] = if banner.is_dense {
            let [row, column] = next_place;
            next_place =
                if row + 1 < shape[0] { [row + 1, column] } else { [top(column + 1), column + 1] };
            [row, column]
        } else {
            [index(word()?, "row", shape[0])?, index(word()?, "column", shape[1])?]
        };
        let [re, im] = match banner.field {
            Field::Real => [real(word()?)?, 0.0],
            Field::Integer => [integer(word()?)?, 0.0],
            Field::Complex => [real(word()?)?, real(word()?)?],
            Field::Pattern => [1.0, 0.0],
        };
        if let Some(extra) = words.next() {
            return Err(format!("the entry has more numbers than the banner says: {extra:?}"));
        }
        if banner.is_dense && [re, im] == [0.0; 2] {
            continue;
        }
        if banner.symmetry != Symmetry::General && row != column {
            listed.push(Listed { at: all.values.len(), line: lines.number() });
        }
        push(&mut all, [row, column], [re, im])?;
        match (banner.symmetry, row == column) {
            (Symmetry::Skew, true) if [re, im] != [0.0; 2] => {
                return Err("a skew-symmetric matrix has zeros on its diagonal".into());
            }
            (Symmetry::General, _) | (_, true) => {}
            (Symmetry::Symmetric, _) => push(&mut all, [column, row], [re, im])?,
            (Symmetry::Skew, _) => push(&mut all, [column, row], [-re, -im])?,
            (Symmetry::Hermitian, _) => push(&mut all, [column, row], [re, -im])?,
        }
    }
    match lines.next()? {
        Some(_) => Err(format!("there are more entries than the {count} that the size promises")),
        None => Ok((all, listed)),
    }
}

fn index(word: &str, what: &str, len: usize) -> Result<usize, String> {
    let index = word.parse::<usize>().ok().filter(|index| (1..=len).contains(index));
    index.map(|index| index - 1).ok_or_else(|| format!("{word:?} is not a {what} from 1 to {len}"))
}

fn push<T: Scalar>(
    all: &mut Entries<T>,
    [row, column]: [usize; 2],
    parts: [f64; 2],
) -> Result<(), String> {
    let value = T::from_f64_parts(parts);
    if parts[1] != 0.0 && !T::KIND.is_complex() {
        return Err(format!("the value is complex, and is being read as {}", T::ELEMENT));
    }
    if value
        .to_f64_parts()
        .iter()
        .zip(parts)
        .any(|(kept, part)| kept.is_infinite() && part.is_finite())
    {
        return Err(format!("the value is too large for {}", T::ELEMENT));
    }
    all.rows.push(row as u32);
    all.columns.push(column as u32);
    all.values.push(value);
    Ok(())
}
