//! The sparse routines over types, formats, layouts and sizes, by the library and by our kernels.

use crate::reference::{Number, Placed, factor, number, size};
use crate::{each_scalar, start};
use anywarp::{Context, Device, Stream};
use anywarp_linalg::{Diagonal, Entries, Format, Linalg, Scalar, SparseMatrix, Triangle};
use anywarp_suite::{Outcome, Suite, device_tests};
use fastrand::Rng;
use num_complex::Complex64 as Z;
use std::collections::BTreeMap;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        native_products_agree, portable_products_agree, uneven_rows_are_summed_whole,
        conversions_keep_every_value, constructors_sort_and_sum, triangular_solve_agrees,
        sparse_routines_are_recorded_and_replayed,
    );
}

/// In no order, and with some places twice.
fn entries<T: Number>(random: &mut Rng, shape: [usize; 2]) -> Entries<T> {
    let count = shape[0] * shape[1] * [0, 1, 1, 3][random.usize(..4)] / 3;
    let [rows, columns] =
        shape.map(|len| Vec::from_iter((0..count).map(|_| random.u32(..len as u32))));
    Entries { shape, rows, columns, values: (0..count).map(|_| number(random)).collect() }
}

/// Each row's columns and their sums, without the zeros.
fn by_rows<T: Number>(entries: &Entries<T>) -> Vec<BTreeMap<usize, Z>> {
    let mut all = vec![BTreeMap::<_, Z>::new(); entries.shape[0]];
    for ((&row, &column), value) in entries.rows.iter().zip(&entries.columns).zip(&entries.values) {
        *all[row as usize].entry(column as usize).or_default() += value.wide();
    }
    all.iter_mut().for_each(|row| row.retain(|_, value| *value != Z::ZERO));
    all
}

fn format(random: &mut Rng) -> (Format, usize) {
    let block = random.usize(1..5);
    [(Format::Csr, 1), (Format::Coo, 1), (Format::Bsr { block }, block)][random.usize(..3)]
}

fn products<T: Scalar + Number>(
    linalg: &Linalg,
    stream: &Stream,
    random: &mut Rng,
    entries: &Entries<T>,
    format: Format,
) -> Outcome {
    let (a, rows, [m, k]) =
        (SparseMatrix::from_entries(stream, entries, format)?, by_rows(entries), entries.shape);
    let (n, [alpha, beta]) = (size(random).min(5), [factor::<T>(random), factor(random)]);
    let (x, b) =
        (Placed::<T>::random(stream, random, &[k])?, Placed::<T>::random(stream, random, &[k, n])?);
    let (mut y, mut c) = (
        Placed::output(stream, random, &[m], beta.wide())?,
        Placed::output(stream, random, &[m, n], beta.wide())?,
    );
    linalg.spmv(stream, alpha, &a, x.view(), beta, y.view_mut())?;
    linalg.spmm(stream, alpha, &a, b.view(), beta, c.view_mut())?;
    let factors = [alpha.wide(), beta.wide()];
    y.expect(stream, factors, k, |i| {
        rows[i[0]].iter().map(|(&k, value)| value * x.at(&[k])).sum()
    })?;
    c.expect(stream, factors, k, |i| {
        rows[i[0]].iter().map(|(&k, value)| value * b.at(&[k, i[1]])).sum()
    })
}

fn random_products<T: Scalar + Number>(linalg: &Linalg, stream: &Stream) -> Outcome {
    let random = &mut Rng::with_seed(6);
    for _ in 0..150 {
        let (format, block) = format(random);
        let shape = [(); 2].map(|()| size(random).min(40 / block) * block);
        let entries = entries::<T>(random, shape);
        products(linalg, stream, random, &entries, format)?;
    }
    Ok(())
}

fn native_products_agree(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    each_scalar!(random_products(&linalg, &stream))
}

fn portable_products_agree(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    each_scalar!(random_products(&Linalg::new(&context).portable(), &context.new_stream()?))
}

/// The lengths stand on both sides of each of the kernel's limits.
fn uneven_rows_are_summed_whole(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>(linalg: &Linalg, stream: &Stream) -> Outcome {
        let random = &mut Rng::with_seed(7);
        let lengths =
            [&[0; 1100][..], &[1024, 1025, 0, 32, 1, 1023, 35_000, 2048], &[33; 70], &[1; 1500]]
                .concat();
        let rows = Vec::from_iter(
            lengths.iter().zip(0..).flat_map(|(&len, row)| std::iter::repeat_n(row, len)),
        );
        let columns = Vec::from_iter(lengths.iter().flat_map(|&len| 0..len as u32));
        let values = rows.iter().map(|_| number::<T>(random)).collect();
        let entries = Entries { shape: [lengths.len(), 35_000], rows, columns, values };
        [Format::Csr, Format::Coo]
            .into_iter()
            .try_for_each(|format| products(linalg, stream, random, &entries, format))
    }
    let (linalg, stream) = start(device)?;
    check::<f64>(&linalg, &stream)?;
    check::<f64>(&linalg.portable(), &stream)?;
    check::<Z>(&linalg.portable(), &stream)
}

fn conversions_keep_every_value(device: &Device) -> Outcome {
    let (stream, random) = (Context::new(device)?.new_stream()?, &mut Rng::with_seed(8));
    for _ in 0..40 {
        let shape = [12 * random.usize(..3), 12 * random.usize(..3)];
        let mut entries = entries::<Z>(random, shape);
        entries.values.iter_mut().step_by(2).for_each(|value| value.re = 0.0);
        let mut matrix = SparseMatrix::from_entries(&stream, &entries, format(random).0)?;
        for _ in 0..3 {
            let (format, _) = format(random);
            matrix = matrix.convert(&stream, format)?;
            assert_eq!((matrix.format(), matrix.shape()), (format, shape));
            assert_eq!(by_rows(&matrix.to_entries(&stream)?), by_rows(&entries));
        }
    }
    Ok(())
}

fn constructors_sort_and_sum(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let csr = SparseMatrix::from_csr(
        &stream,
        [3, 4],
        &[0, 3, 3, 4],
        &[3, 1, 3, 0],
        &[1.0f32, 2.0, 4.0, 8.0],
    )?;
    let coo = SparseMatrix::from_coo(
        &stream,
        [3, 4],
        &[0u64, 2, 0, 0],
        &[3, 0, 1, 3],
        &[1.0f32, 8.0, 2.0, 4.0],
    )?;
    for matrix in [&csr, &coo] {
        assert_eq!(stream.download(matrix.row_offsets())?, [0, 2, 2, 3]);
        assert_eq!(stream.download(matrix.column_indices())?, [1, 3, 0]);
        assert_eq!(stream.download(matrix.values())?, [2.0, 5.0, 8.0]);
    }
    let blocks = Vec::from_iter((1..=12).map(f64::from));
    let bsr = SparseMatrix::from_bsr(&stream, [2, 4], 2, &[0usize, 3], &[1, 0, 1], &blocks)?;
    assert_eq!(bsr.to_entries(&stream)?.values, [5.0, 6.0, 10.0, 12.0, 7.0, 8.0, 14.0, 16.0]);
    Ok(())
}

fn triangular_solve_agrees(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(9);
        for round in 0..40 {
            let (format, block) = format(random);
            let (n, alpha, is_lower, is_unit) =
                (size(random).min(16) * block, factor::<T>(random), round % 2 == 0, round % 4 < 2);
            let mut all = entries::<T>(random, [n, n]);
            all.values.iter_mut().for_each(|value| *value = T::of(value.wide() / (2 * n) as f64));
            for row in (0..n as u32).filter(|_| !is_unit) {
                all.rows.push(row);
                all.columns.push(row);
                all.values.push(T::of(Z::new(3.0, 1.0)));
            }
            let triangle = if is_lower { Triangle::Lower } else { Triangle::Upper };
            let matrix = SparseMatrix::from_entries(stream, &all, format)?;
            let a = linalg.triangular(
                stream,
                &matrix,
                triangle,
                if is_unit { Diagonal::Unit } else { Diagonal::Stored },
            )?;
            let b = Vec::from_iter((0..n).map(|_| number::<T>(random)));
            let mut x = stream.alloc_filled(T::of(crate::reference::NAN), n)?;
            linalg.spsv(stream, alpha, &a, &stream.upload(&b)?, &mut x)?;
            let x = stream.download(&x)?;
            for (row, entries) in by_rows(&all).iter().enumerate() {
                let others = entries.iter().filter(|&(&k, _)| k != row && (k < row) == is_lower);
                let own = x[row].wide() * if is_unit { Z::ONE } else { entries[&row] };
                let error = own + others.map(|(&k, value)| value * x[k].wide()).sum::<Z>()
                    - alpha.wide() * b[row].wide();
                assert!(
                    error.norm() <= 20.0 * T::EPSILON,
                    "{} in round {round}, row {row}: {error}",
                    T::ELEMENT
                );
            }
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn sparse_routines_are_recorded_and_replayed(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    for format in [Format::Csr, Format::Coo, Format::Bsr { block: 2 }] {
        let mut a =
            SparseMatrix::from_coo(&stream, [2, 2], &[0, 1, 1], &[0, 0, 1], &[2.0f64, 1.0, 4.0])?
                .convert(&stream, format)?;
        let lower = linalg.triangular(&stream, &a, Triangle::Lower, Diagonal::Stored)?;
        let (mut x, mut y, mut z) =
            (stream.upload(&[1.0, 2.0])?, stream.alloc_zeros(2)?, stream.alloc_zeros(2)?);
        let (graph, _) = stream.record(|r| {
            linalg.spmv(r, 1.0, &a, &x, 0.0, &mut y)?;
            linalg.portable().spmv(r, 1.0, &a, &x, 1.0, &mut y)?;
            let (b, c) = (
                anywarp::TensorView::new(&x, &[2, 1])?,
                anywarp::TensorViewMut::new(&mut y, &[2, 1])?,
            );
            linalg.spmm(r, 1.0, &a, b, 1.0, c)?;
            linalg.spsv(r, 1.0, &lower, &y, &mut z)
        })?;
        linalg.scal(&stream, 10.0, a.values_mut())?;
        drop((a, lower));
        for scale in [1.0, -2.0] {
            stream.upload_into(&[scale, 2.0 * scale], &mut x)?;
            // SAFETY: it has no kernel of the test's.
            unsafe { stream.replay(&graph)? };
            assert_eq!(stream.download(&z)?, [30.0 * scale, 60.0 * scale], "{format:?}");
        }
    }
    Ok(())
}
