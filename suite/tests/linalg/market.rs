//! Matrix Market files as people write and save them.

use anywarp::ErrorKind::{InvalidArgument, Io};
use anywarp_linalg::matrix_market::{read, read_from};
use anywarp_suite::{Outcome, Suite, assert_fails, tests};
use num_complex::Complex64 as Z;

pub fn add(suite: &mut Suite) {
    tests!(suite; every_kind_of_file_gives_its_matrix, way_of_saving_changes_nothing, bad_file_is_refused_with_its_line,
        entry_listed_in_both_triangles_counts_once, triangles_that_disagree_are_refused, damage_never_panics);
}

/// By rows.
fn dense(bytes: &[u8]) -> Outcome<Vec<Z>> {
    let entries = read_from::<Z>(bytes)?;
    let mut all = vec![Z::ZERO; entries.shape[0] * entries.shape[1]];
    for ((&row, &column), value) in entries.rows.iter().zip(&entries.columns).zip(&entries.values) {
        all[row as usize * entries.shape[1] + column as usize] += value;
    }
    Ok(all)
}

fn file(kind: &str, body: &str) -> Vec<u8> {
    format!("%%MatrixMarket matrix {kind}\n{}\n", body.replace(", ", "\n")).into_bytes()
}

fn every_kind_of_file_gives_its_matrix() -> Outcome {
    for (kind, body, expected) in [
        ("coordinate real general", "2 3 3, 2 1 1.5D+02, 1 3 +1.5, 1 3 .5e1", "0 0 6.5 150 0 0"),
        ("coordinate real general", "1 2 2, 1 1 2.5-100, 1 2 -1d0", "2.5e-100 -1"),
        ("coordinate integer symmetric", "2 2 2, 2 1 -3, 2 2 +4", "0 -3 -3 4"),
        ("coordinate real symmetric", "2 2 1, 1 2 5", "0 5 5 0"),
        ("coordinate real skew-symmetric", "2 2 1, 2 1 3", "0 -3 3 0"),
        ("coordinate complex hermitian", "2 2 2, 1 1 2 0, 2 1 0 1", "2 -i i 0"),
        ("coordinate complex symmetric", "2 2 1, 2 1 0 1", "0 i i 0"),
        ("coordinate pattern symmetric", "2 2 2, 1 1, 2 1", "1 1 1 0"),
        ("coordinate real general", "0 0 0", ""),
        ("array real general", "2 3, 1, 2, 3, 0, 5, 6", "1 3 5 2 0 6"),
        ("array integer symmetric", "3 3, 1, 2, 3, 4, 5, 6", "1 2 3 2 4 5 3 5 6"),
        ("array real skew-symmetric", "3 3, 1, 2, 3", "0 -1 -2 1 0 -3 2 3 0"),
        ("array complex hermitian", "2 2, 1 0, 0 2, 3 0", "1 -2i 2i 3"),
    ] {
        let expected: Vec<Z> =
            expected.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        assert_eq!(dense(&file(kind, body))?, expected, "{kind}: {body}");
    }
    Ok(())
}

fn entry_listed_in_both_triangles_counts_once() -> Outcome {
    for (kind, body, expected) in [
        ("real symmetric", "2 2 4, 1 1 4, 1 2 -1, 2 1 -1.0e0, 2 2 3", "4 -1 -1 3"),
        ("real skew-symmetric", "2 2 2, 2 1 3, 1 2 -3", "0 -3 3 0"),
        ("complex hermitian", "2 2 2, 1 2 1 -2, 2 1 1 2", "0 1-2i 1+2i 0"),
        ("complex symmetric", "2 2 2, 1 2 1 2, 2 1 1 2", "0 1+2i 1+2i 0"),
        ("pattern symmetric", "2 2 3, 2 1, 1 1, 1 2", "1 1 1 0"),
        ("real symmetric", "2 2 2, 2 1 inf, 1 2 inf", "0 inf inf 0"),
        // Only some places are listed twice, and the rest are on either side.
        ("integer symmetric", "3 3 4, 2 1 5, 1 3 6, 3 2 7, 1 2 5", "0 5 6 5 0 7 6 7 0"),
        // Entries at one place are parts of a sum, and it is the sums that must agree.
        ("real symmetric", "2 2 2, 2 1 1, 2 1 1", "0 2 2 0"),
        ("real symmetric", "2 2 4, 2 1 1, 1 2 2, 2 1 2, 1 2 1", "0 3 3 0"),
        ("real symmetric", "2 2 3, 2 1 0.3, 1 2 0.1, 1 2 0.2", "0 0.3 0.3 0"),
    ] {
        let expected: Vec<Z> =
            expected.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        let bytes = file(&format!("coordinate {kind}"), body);
        assert_eq!(dense(&bytes)?, expected, "{kind}: {body}");
        assert_eq!(dense(bytes.trim_ascii_end())?, expected, "with no last line end: {body}");
    }
    let unknown = file("coordinate real symmetric", "2 2 2, 2 1 nan, 1 2 nan");
    assert_eq!(read_from::<f64>(&unknown[..])?.values.len(), 2);
    Ok(())
}

fn triangles_that_disagree_are_refused() -> Outcome {
    for (kind, body) in [
        ("real symmetric", "2 2 3, 2 1 1, 1 1 4, 1 2 1.0000001"),
        ("real symmetric", "2 2 3, 2 1 1, 1 1 4, 1 2 nan"),
        ("real symmetric", "2 2 3, 2 1 1, 2 1 1, 1 2 1"),
        ("real symmetric", "2 2 3, 2 1 inf, 2 1 1, 1 2 1"),
        ("real skew-symmetric", "2 2 2, 2 1 3, % a comment, 1 2 3"),
        ("complex hermitian", "2 2 3, 2 1 1 2, 1 1 4 0, 1 2 1 2"),
    ] {
        assert_fails(
            read_from::<Z>(&file(&format!("coordinate {kind}"), body)[..]),
            InvalidArgument,
            &["line 5: (1, 2) doesn't mirror (2, 1) of line 3", "general"],
        );
    }
    Ok(())
}

fn way_of_saving_changes_nothing() -> Outcome {
    let clean = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1e0\n2 1 2\n";
    for bytes in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', " \n\n% a comment\n").into_bytes(),
        clean.replace(' ', " \t").into_bytes(),
        clean.trim_end().into(),
        clean.to_uppercase().into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        format!("\n  {}", clean.replace('\n', "\n   ")).into_bytes(),
        [clean.as_bytes(), b"% caf\xe9\n"].concat(),
    ] {
        assert_eq!(dense(&bytes)?, [1.0, 2.0, 2.0, 0.0].map(Z::from), "{}", bytes.escape_ascii());
    }
    Ok(())
}

fn bad_file_is_refused_with_its_line() -> Outcome {
    let real = |body| file("coordinate real general", body);
    for (bytes, text) in [
        (real("2 2 3, 1 1 1, 2 2 1"), "line 4: the file is cut short: it has 2 of its 3"),
        (real("2 2 2, 1 1 1, 2 2"), "line 4: the entry has too few"),
        (real("2 2 2000000000, 1 1 1"), "line 3: the file is cut short"),
        (real("2 2 99999999999"), "line 2: \"99999999999\" is not a size"),
        (real("-2 2 0"), "line 2: \"-2\""),
        (real("2 2 1, 0 1 1"), "line 3: \"0\" is not a row from 1 to 2"),
        (real("2 2 1, 1 3 1"), "not a column"),
        (real("2 2 1, 1 1 1,5"), "\"1,5\" is not a number"),
        (real("2 2 1, 1 1 1e999"), "too large for f64"),
        (real("2 2 1, 1 1 1e99"), "too large for f32"),
        (real("2 2 1, 1 1 1 2"), "more numbers"),
        (real("2 2 1, 1 1 1, 2 2 1"), "line 4: there are more entries"),
        (
            file("coordinate integer general", "1 1 1, 1 1 99999999999999999999"),
            "line 3: \"99999999999999999999\"",
        ),
        (file("coordinate complex general", "1 1 1, 1 1 0 1"), "is complex"),
        (file("coordinate real symmetric", "2 3 0"), "can't have a symmetry"),
        (file("coordinate real skew-symmetric", "1 1 1, 1 1 1"), "zeros on its diagonal"),
        (
            file("array real general", "2000000000 2000000000"),
            "line 2: 4000000000000000000 entries",
        ),
        (file("coordinate quaternion general", ""), "line 1: the banner has \"quaternion\""),
        (b"1 1 1\n".into(), "expected a banner"),
        (b"\x1f\x8b\x08".into(), "compressed"),
        (b"\xff\xfe%\0".into(), "UTF-16"),
        (Vec::new(), "empty"),
    ] {
        assert_fails(read_from::<f32>(&bytes[..]), InvalidArgument, &[text]);
    }
    assert_fails(
        read_from::<f32>(std::io::repeat(b'%')),
        InvalidArgument,
        &["line 1", "longer than the limit"],
    );
    assert_fails(read::<f32>("no such.mtx"), Io, &["no such.mtx"]);
    Ok(())
}

fn damage_never_panics() -> Outcome {
    let mut random = fastrand::Rng::with_seed(10);
    let files = [
        file("array real skew-symmetric", "3 3, 1.5-100, 2D1, 3"),
        file("coordinate complex hermitian", "2 2 2, 1 1 2 0, 2 1 0 1"),
    ];
    let mut accepted = 0;
    for round in 0..20_000 {
        let mut bytes = files[round % 2].clone();
        let at = random.usize(40..bytes.len());
        bytes.splice(at..at + random.usize(..2), [*random.choice(b"0129-+.dD \n%\xe9").unwrap()]);
        if let Ok(entries) = read_from::<Z>(&bytes[..]) {
            accepted += 1;
            assert!(entries.rows.iter().all(|&row| (row as usize) < entries.shape[0]));
            assert!(entries.columns.iter().all(|&column| (column as usize) < entries.shape[1]));
        }
    }
    assert!(accepted > 0);
    Ok(())
}
