//! Solves Poisson's equation on a periodic square by Fourier transforms, and checks the solution against
//! a Cholesky solve of the same five-point scheme. It runs on the best device, or the one that
//! `ANYWARP_DEVICE` names.

use anywarp::{Context, Device, Grid, Result, Source, Tensor};
use anywarp_linalg::num_complex::Complex64;
use anywarp_linalg::{Generator, Linalg, Triangle};

/// Points along a side.
const N: usize = 24;

/// The operator is the negative Laplacian. It takes constants to zero, so both methods add the mean,
/// which makes it invertible and changes nothing else.
const KERNELS: &str = r#"
__global__ void divide(double2* spectrum, int n) {
    int row = blockIdx.x, column = threadIdx.x;
    double eigenvalue = 4 - 2 * cospi(2.0 * row / n) - 2 * cospi(2.0 * column / n) + (row + column == 0);
    double2& value = spectrum[row * (n / 2 + 1) + column];
    value = {value.x / eigenvalue, value.y / eigenvalue};
}

__global__ void assemble(double* matrix, int n) {
    int i = blockIdx.x, j = threadIdx.x;
    double* row = matrix + (i * n + j) * n * n;
    for (int at = 0; at < n * n; at++) row[at] = 1.0 / (n * n);
    row[i * n + j] += 4;
    for (int step = 1; step < n; step += n - 2) {
        row[(i + step) % n * n + j] -= 1;
        row[i * n + (j + step) % n] -= 1;
    }
}
"#;

/// The distance between the two solutions, relative to their length.
fn disagreement(device: &Device) -> Result<f64> {
    let context = Context::new(device)?;
    let (linalg, stream) = (Linalg::new(&context), context.default_stream());
    let module = context.compile(Source::text("poisson.cu", KERNELS))?;
    let mut charges = stream.alloc_zeros::<f64>(N * N)?;
    linalg.fill_normal(&stream, &mut Generator::new(1), 0.0, 1.0, &mut charges)?;
    let charges = Tensor::from_buffer(charges, &[N, N])?;

    let mut spectrum =
        Tensor::from_buffer(stream.alloc_zeros::<Complex64>(N * (N / 2 + 1))?, &[N, N / 2 + 1])?;
    let mut potential = Tensor::from_buffer(stream.alloc_zeros(N * N)?, &[N, N])?;
    linalg.rfft(&stream, 2, &charges, &mut spectrum)?;
    let arguments = (spectrum.as_buffer_mut()?, N as i32);
    // SAFETY: each thread has one element.
    unsafe { stream.launch(&module.function("divide")?, Grid::new(N, N / 2 + 1), arguments)? };
    linalg.irfft(&stream, 2, &spectrum, &mut potential)?;

    let mut matrix = stream.alloc_zeros::<f64>(N.pow(4))?;
    // SAFETY: each thread has one row.
    unsafe {
        stream.launch(&module.function("assemble")?, Grid::new(N, N), (&mut matrix, N as i32))?
    };
    let factor =
        linalg.cholesky(&stream, Tensor::from_buffer(matrix, &[N * N; 2])?, Triangle::Lower)?;
    let mut difference = factor.solve(&stream, charges.storage())?;
    factor.check(&stream)?;

    linalg.axpy(&stream, -1.0, potential.storage(), &mut difference)?;
    Ok(linalg.nrm2(&stream, &difference)? / linalg.nrm2(&stream, potential.storage())?)
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let found = disagreement(&device)?;
    println!("{N} by {N} points on {}: the two solutions differ by {found:.1e}", device.id());
    assert!(found < 1e-12);
    Ok(())
}

#[test]
fn both_methods_agree() -> Result<()> {
    main()
}
