//! Kernels of the candle-kernels crate, unmodified, against plain Rust.

use anywarp::{Context, Device, Function, Grid, Source, Stream, arg};
use anywarp_suite::{Outcome, Suite, corpus, device_tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; affine, softmax, rmsnorm, argsort);
}

const ROWS: usize = 37;
const COLUMNS: usize = 1000;

fn load(device: &Device, file: &str, kernel: &str) -> Outcome<(Stream, Function, Vec<f32>)> {
    let path = corpus("candle-kernels")?.join("src").join(file);
    let ctx = Context::new(device)?;
    let mut random = fastrand::Rng::with_seed(7);
    let input = (0..ROWS * COLUMNS).map(|_| random.f32() * 8.0 - 4.0).collect();
    Ok((ctx.default_stream(), ctx.compile(Source::file(path))?.function(kernel)?, input))
}

#[track_caller]
fn assert_close(found: &[f32], expected: impl Iterator<Item = f64>) {
    let expected: Vec<_> = expected.collect();
    assert_eq!(found.len(), expected.len());
    for (at, (&found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (f64::from(found) - expected).abs() <= 1e-5 * expected.abs() + 1e-12,
            "[{at}]: {found} != {expected}"
        );
    }
}

fn affine(device: &Device) -> Outcome {
    let (stream, kernel, input) = load(device, "affine.cu", "affine_f32")?;
    let (x, mut y, n) =
        (stream.upload(&input)?, stream.alloc_zeros::<f32>(input.len())?, input.len());
    // SAFETY: with no strides, the kernel reads x[..n] and writes y[..n].
    unsafe {
        stream.launch(
            &kernel,
            Grid::cover(n, 256),
            (n, 0usize, arg::Null, &x, &mut y, 0.5f32, 3.0f32),
        )?
    };
    assert_close(&stream.download(&y)?, input.iter().map(|&x| f64::from(x) * 0.5 + 3.0));

    // The same elements as a transposed matrix.
    let layout = stream.upload(&[COLUMNS, ROWS, 1, COLUMNS])?;
    // SAFETY: those strides stay within x[..n].
    unsafe {
        stream.launch(
            &kernel,
            Grid::new(7, 96),
            (n, 2usize, &layout, &x, &mut y, 2.0f32, 9.0f32),
        )?
    };
    assert_close(
        &stream.download(&y)?,
        (0..n).map(|i| f64::from(input[i % ROWS * COLUMNS + i / ROWS]) * 2.0 + 9.0),
    );
    Ok(())
}

fn softmax(device: &Device) -> Outcome {
    let (stream, kernel, input) = load(device, "reduce.cu", "softmax_f32")?;
    let (x, mut y) = (stream.upload(&input)?, stream.alloc_zeros::<f32>(input.len())?);
    // SAFETY: each block handles one row.
    unsafe { stream.launch(&kernel, Grid::new(ROWS, (1, 32)), (&x, &mut y, COLUMNS as i32))? };
    let expected = input.chunks(COLUMNS).flat_map(|row| {
        let sum: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        row.iter().map(move |&x| f64::from(x).exp() / sum)
    });
    assert_close(&stream.download(&y)?, expected);
    Ok(())
}

fn rmsnorm(device: &Device) -> Outcome {
    let (stream, kernel, input) = load(device, "reduce.cu", "rmsnorm_f32")?;
    let weights: Vec<_> = (0..COLUMNS).map(|i| 1.0 + i as f32 / 500.0).collect();
    let (x, alpha) = (stream.upload(&input)?, stream.upload(&weights)?);
    for threads in [32, 1024] {
        let mut y = stream.alloc_zeros::<f32>(input.len())?;
        // SAFETY: each block handles one row.
        unsafe {
            stream.launch(
                &kernel,
                Grid::new(ROWS, threads),
                (&x, &mut y, &alpha, COLUMNS as i32, threads, 1e-5f32),
            )?
        };
        let expected = input.chunks(COLUMNS).flat_map(|row| {
            let mean = row.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / COLUMNS as f64;
            row.iter()
                .zip(&weights)
                .map(move |(&x, &w)| f64::from(x) * f64::from(w) / (mean + 1e-5).sqrt())
        });
        assert_close(&stream.download(&y)?, expected);
    }
    Ok(())
}

fn argsort(device: &Device) -> Outcome {
    let (stream, kernel, input) = load(device, "sort.cu", "asort_asc_f32")?;
    let (x, mut order) = (stream.upload(&input)?, stream.alloc_zeros::<u32>(input.len())?);
    let grid = Grid::new(ROWS, 1024).shared_memory(1024 * 4);
    // SAFETY: each block sorts one row, padded to 1024 indices in shared memory.
    unsafe { stream.launch(&kernel, grid, (&x, &mut order, COLUMNS as i32, 1024))? };
    for (row, order) in input.chunks(COLUMNS).zip(stream.download(&order)?.chunks_mut(COLUMNS)) {
        let mut sorted = row.to_vec();
        sorted.sort_by(f32::total_cmp);
        assert_eq!(order.iter().map(|&at| row[at as usize]).collect::<Vec<_>>(), sorted);
        order.sort();
        assert!(order.iter().copied().eq(0..COLUMNS as u32));
    }
    Ok(())
}
