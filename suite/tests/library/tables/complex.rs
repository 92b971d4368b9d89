//! Complex numbers in CUDA's spelling and the standard library's, against `num-complex`.

use crate::inputs::{between, pairs};
use crate::table::Table;
use crate::word::Float;
use num_complex::Complex64;

const W: Complex64 = Complex64::new(0.75, -1.25);

pub fn fill(table: &mut Table) {
    table.include("cuComplex.h");
    table.include("complex");
    precision::<f32>(table, "cuFloatComplex", "f");
    precision::<f64>(table, "cuDoubleComplex", "");
    // The squares of these overflow.
    let huge = "cuComplex z = make_cuComplex(3 * a, 4 * a); cuCabsf(z) / a + cuCdivf(z, z).x";
    table.near::<f32, f32>(huge, &[1e30, 1e-30], 4.0, |_| 6.0);
}

fn precision<F: Float>(table: &mut Table, ty: &str, f: &str) {
    let parts = between::<F>(-1.25, 1.25);
    let inputs = pairs(&parts, &parts);
    let error = |x: f64| 64.0 * F::spacing(x.abs().max(1.0));
    // One row checks both parts of a result, with different weights.
    let mut add = |code: String, reference: fn(Complex64) -> Complex64| {
        table.within::<_, F>(code, &inputs, error, |(a, b): (F, F)| {
            let result = reference(Complex64::new(a.wide(), b.wide()));
            result.re + 0.5 * result.im
        });
    };

    let mut cuda = |call: &str, reference| {
        let call = call.replace('#', f);
        let values = format!("{ty} z = make_{ty}(a, b), w = make_{ty}(0.75, -1.25); (void)w");
        add(format!("{values}; z = {call}; cuCreal{f}(z) + cuCimag{f}(z) / 2"), reference);
    };
    cuda("cuCadd#(z, w)", |z| z + W);
    cuda("cuCsub#(z, w)", |z| z - W);
    cuda("cuCmul#(z, w)", |z| z * W);
    cuda("cuCdiv#(z, w)", |z| z / W);
    cuda("cuCfma#(z, w, cuConj#(z))", |z| z * W + z.conj());

    let mut standard = |call: &str, reference| {
        let values = format!("using T = {}; std::complex<T> z(a, b), w(0.75, -1.25)", F::NAME);
        add(format!("{values}; (void)w; z = {call}; z.real() + z.imag() / 2"), reference);
    };
    standard("(z + w) * z - T(2) * std::conj(z)", |z| (z + W) * z - 2.0 * z.conj());
    standard("z / w + T(1) / (z + T(3))", |z| z / W + 1.0 / (z + 3.0));
    standard("std::polar(std::abs(z), std::arg(z)) + std::norm(z)", |z| z + z.norm_sqr());
    standard("std::exp(z)", Complex64::exp);
    standard("std::log(z)", Complex64::ln);
    standard("std::sqrt(z)", Complex64::sqrt);
    standard("std::pow(w, z)", |z| W.powc(z));
    standard("std::pow(z, T(1.5))", |z| z.powf(1.5));
    standard("std::sin(z) - std::cosh(z)", |z| z.sin() - z.cosh());
    standard("std::cos(z) - std::sinh(z)", |z| z.cos() - z.sinh());
    standard("std::tan(z) - std::tanh(z / T(2))", |z| z.tan() - (z / 2.0).tanh());
}
