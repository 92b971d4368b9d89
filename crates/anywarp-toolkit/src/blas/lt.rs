//! cuBLASLt: a product with a bias and an activation.

use super::LT;
use super::descriptors::{Descriptor, Subject};
use super::handles::{cublasCreate_v2, cublasHandle_t};
use super::matrix::{Matrix, ONE, Placed, ZERO};
use super::routines::{Factor, Product, submit};
use super::typed::scale_type;
use crate::abi::*;
use crate::boundary::functions;
use crate::handle::Handle;
use crate::lacking::refuse;
use crate::runtime::session;
use crate::status::{Result, valid};
use anywarp_linalg::Compute;

type cublasLtHandle_t = cublasHandle_t;
type cublasLtMatmulDesc_t = Handle<Descriptor>;
type cublasLtMatrixLayout_t = Handle<Descriptor>;
type cublasLtMatmulPreference_t = Handle<Descriptor>;

impl Descriptor {
    /// What an operation makes of the matrices that this layout describes.
    fn matrix(&self, address: usize, op: i64) -> Result<Matrix> {
        let [ty, order, rows, columns, lead, count, step] =
            [0, 1, 2, 3, 4, 5, 6].map(|it| self.get(it));
        if order > CUBLASLT_ORDER_ROW.into()
            || self.get(CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET) != 0
            || self.get(CUBLASLT_MATRIX_LAYOUT_BATCH_MODE) != 0
        {
            return Err(refuse("cuBLASLt's tiled, planar and listed layouts", true));
        }
        let stored = Matrix::new(address, ty as c_int, order as c_int, [rows, columns], lead)?
            .batch(count as c_int, step)?;
        let is_conjugated =
            op == CUBLAS_OP_C.into() && matches!(stored.ty, CUDA_C_32F | CUDA_C_64F);
        Ok(if op == 0 { stored } else { Matrix { is_conjugated, ..stored.transposed() } })
    }

    /// Fails if this product asks for more than a bias, an activation and a scale for each matrix.
    fn check_supported(&self) -> Result {
        let lacked = [
            CUBLASLT_MATMUL_DESC_TRANSC,
            CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
            CUBLASLT_MATMUL_DESC_A_SCALE_MODE,
            CUBLASLT_MATMUL_DESC_B_SCALE_MODE,
            CUBLASLT_MATMUL_DESC_C_SCALE_MODE,
            CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
        ];
        let known =
            CUBLASLT_EPILOGUE_DEFAULT | CUBLASLT_EPILOGUE_RELU_BIAS | CUBLASLT_EPILOGUE_GELU;
        let is_lacked = lacked.iter().any(|&it| self.get(it) != 0)
            || self.get(CUBLASLT_MATMUL_DESC_EPILOGUE) as c_int & !known != 0
            || self.get(CUBLASLT_MATMUL_DESC_FILL_MODE) != CUBLAS_FILL_MODE_FULL.into()
            || self.get(CUBLASLT_MATMUL_DESC_POINTER_MODE) > CUBLASLT_POINTER_MODE_DEVICE.into();
        if is_lacked {
            Err(refuse(
                "a cuBLASLt product with gradients, a second output, one triangle or vectors of factors",
                true,
            ))
        } else {
            Ok(())
        }
    }
}

/// The type of a bias for which the program has named none. It is the output's, except in 8-bit products.
fn usual_bias_type(types: [cudaDataType; 3]) -> cudaDataType {
    match types {
        [_, _, CUDA_R_8I] => CUDA_R_32F,
        [CUDA_R_8F_E4M3 | CUDA_R_8F_E5M2, CUDA_R_16F, _] => CUDA_R_16F,
        [CUDA_R_8F_E4M3 | CUDA_R_8F_E5M2, _, _] => CUDA_R_16BF,
        [_, _, output] => output,
    }
}

fn multiply(
    it: &Descriptor,
    factors: [In<Void>; 2],
    [a, b, c, d]: [Matrix; 4],
    stream: cudaStream_t,
) -> Result {
    it.check_supported()?;
    let ([rows, columns, count], terms) = (d.size, a.size[1]);
    valid(a.size == [rows, terms, count] && b.size == [terms, columns, count] && c.size == d.size)?;
    if d.is_empty() {
        return Ok(());
    }
    let (session, epilogue) = (session()?, it.get(CUBLASLT_MATMUL_DESC_EPILOGUE) as c_int);
    let is_on_device = it.get(CUBLASLT_MATMUL_DESC_POINTER_MODE) != 0;
    let [alpha, beta] = factors
        .map(|at| Factor::new(at, it.get(CUBLASLT_MATMUL_DESC_SCALE_TYPE) as c_int, is_on_device));
    let (alpha, beta) = (alpha?, beta?);
    let scales = [
        CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
        CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
        CUBLASLT_MATMUL_DESC_C_SCALE_POINTER,
    ];
    let [a_scale, b_scale, c_scale] = scales.map(|attribute| match it.get(attribute) as usize {
        0 => Ok(Factor::Known(ONE)),
        address => Matrix::vector(address, CUDA_R_32F, 1, 1)?.place(&session).map(Factor::OnDevice),
    });
    let scales = [a_scale?, b_scale?, c_scale?];
    let bias = Matrix {
        address: it.get(CUBLASLT_MATMUL_DESC_BIAS_POINTER) as usize,
        ty: Some(it.get(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE) as c_int)
            .filter(|&it| it >= 0)
            .unwrap_or(usual_bias_type([a.ty, c.ty, d.ty])),
        steps: [1, 0, it.get(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE)],
        ..d
    };
    let bias =
        (epilogue & CUBLASLT_EPILOGUE_BIAS != 0).then(|| bias.place(&session)).transpose()?;
    let activation = c_int::from(epilogue & CUBLASLT_EPILOGUE_RELU != 0)
        + 2 * c_int::from(epilogue & CUBLASLT_EPILOGUE_GELU != 0);
    let is_fast = scale_type(it.get(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE) as c_int, d.ty).1;
    let compute = if is_fast { Compute::Tf32 } else { Compute::Full };
    let is_in_place = c.address == d.address && c.steps == d.steps && c.ty == d.ty;
    let c = (!matches!(beta, Factor::Known(ZERO))).then(|| c.place(&session)).transpose()?;
    let (product, d) = (Product::new(&session, &alpha, a, b)?, d.place(&session)?);
    submit(stream, move |on| {
        let (alpha, beta) = (
            alpha.get(on)? * scales[0].get(on)? * scales[1].get(on)?,
            beta.get(on)? * scales[2].get(on)?,
        );
        if bias.is_none() && activation == 0 && (is_in_place || beta == ZERO) {
            return product.run(on, alpha, beta, &d, compute);
        }
        // The sum is rounded once, so a narrow product is kept in floats until then.
        let is_narrow = matches!(
            d.matrix.ty,
            CUDA_R_16F | CUDA_R_16BF | CUDA_R_8I | CUDA_R_8F_E4M3 | CUDA_R_8F_E5M2
        );
        let wide =
            Placed::new(on.1, if is_narrow { CUDA_R_32F } else { d.matrix.ty }, d.matrix.size)?;
        product.run(on, alpha, ZERO, &wide, compute)?;
        let terms = [
            Some((ONE, &wide)),
            c.as_ref().map(|it| (beta, it)),
            bias.as_ref().map(|it| (ONE, it)),
        ];
        d.set(on.0, on.1, &Vec::from_iter(terms.into_iter().flatten()), activation)
    })
}

functions! {
    LT;
    fn cublasLtCreate(handle: Out<cublasLtHandle_t>) { cublasCreate_v2(handle) }
    fn cublasLtDestroy(handle: cublasLtHandle_t) { handle.take().map(drop) }

    fn cublasLtMatmulDescCreate(product: Out<cublasLtMatmulDesc_t>, compute: cublasComputeType_t, scale: cudaDataType) {
        let given = [(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute.into()), (CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale.into())];
        product.make(|| Descriptor::create(Subject::Product, &given))
    }
    fn cublasLtMatmulDescDestroy(product: cublasLtMatmulDesc_t) { product.take().map(drop) }
    fn cublasLtMatmulDescSetAttribute(
        product: cublasLtMatmulDesc_t, attribute: cublasLtMatmulDescAttributes_t, value: In<Void>, bytes: usize,
    ) { product.get()?.set(attribute, value, bytes) }
    fn cublasLtMatmulDescGetAttribute(
        product: cublasLtMatmulDesc_t, attribute: cublasLtMatmulDescAttributes_t, value: Out<Void>, bytes: usize,
        written: Out<usize>,
    ) { product.get()?.tell(attribute, value, bytes, written) }

    fn cublasLtMatrixLayoutCreate(
        layout: Out<cublasLtMatrixLayout_t>, ty: cudaDataType, rows: uint64_t, columns: uint64_t, lead: int64_t,
    ) {
        layout.make(|| Descriptor::create(Subject::Layout, &[
            (CUBLASLT_MATRIX_LAYOUT_TYPE, ty.into()),
            (CUBLASLT_MATRIX_LAYOUT_ROWS, rows as i64),
            (CUBLASLT_MATRIX_LAYOUT_COLS, columns as i64),
            (CUBLASLT_MATRIX_LAYOUT_LD, lead),
        ]))
    }
    fn cublasLtMatrixLayoutDestroy(layout: cublasLtMatrixLayout_t) { layout.take().map(drop) }
    fn cublasLtMatrixLayoutSetAttribute(
        layout: cublasLtMatrixLayout_t, attribute: cublasLtMatrixLayoutAttribute_t, value: In<Void>, bytes: usize,
    ) { layout.get()?.set(attribute, value, bytes) }
    fn cublasLtMatrixLayoutGetAttribute(
        layout: cublasLtMatrixLayout_t, attribute: cublasLtMatrixLayoutAttribute_t, value: Out<Void>, bytes: usize,
        written: Out<usize>,
    ) { layout.get()?.tell(attribute, value, bytes, written) }

    fn cublasLtMatmulPreferenceCreate(preference: Out<cublasLtMatmulPreference_t>) {
        preference.make(|| Descriptor::create(Subject::Preference, &[]))
    }
    fn cublasLtMatmulPreferenceDestroy(preference: cublasLtMatmulPreference_t) { preference.take().map(drop) }
    fn cublasLtMatmulPreferenceSetAttribute(
        preference: cublasLtMatmulPreference_t, attribute: cublasLtMatmulPreferenceAttributes_t, value: In<Void>,
        bytes: usize,
    ) { preference.get()?.set(attribute, value, bytes) }
    fn cublasLtMatmulPreferenceGetAttribute(
        preference: cublasLtMatmulPreference_t, attribute: cublasLtMatmulPreferenceAttributes_t, value: Out<Void>,
        bytes: usize, written: Out<usize>,
    ) { preference.get()?.tell(attribute, value, bytes, written) }

    /// There is one way to multiply, and it needs no workspace.
    fn cublasLtMatmulAlgoGetHeuristic(
        handle: cublasLtHandle_t, product: cublasLtMatmulDesc_t, a: cublasLtMatrixLayout_t, b: cublasLtMatrixLayout_t,
        c: cublasLtMatrixLayout_t, d: cublasLtMatrixLayout_t, _preference: cublasLtMatmulPreference_t, wanted: c_int,
        results: Out<cublasLtMatmulHeuristicResult_t>, count: Out<c_int>,
    ) {
        handle.get().and(valid(wanted > 0)).and(count.set(0))?;
        [a, b, c, d].into_iter().try_for_each(|it| it.get()?.matrix(0, 0).map(drop))?;
        product.get()?.check_supported()?;
        let algo = cublasLtMatmulAlgo_t { data: [0; _] };
        results.set(cublasLtMatmulHeuristicResult_t { algo, workspaceSize: 0, state: 0, wavesCount: 1.0, reserved: [0; _] })?;
        count.set(1)
    }
    fn cublasLtMatmul(
        handle: cublasLtHandle_t, product: cublasLtMatmulDesc_t, alpha: In<Void>, a: ConstPointer,
        a_layout: cublasLtMatrixLayout_t, b: ConstPointer, b_layout: cublasLtMatrixLayout_t, beta: In<Void>,
        c: ConstPointer, c_layout: cublasLtMatrixLayout_t, d: Pointer, d_layout: cublasLtMatrixLayout_t,
        _way: In<cublasLtMatmulAlgo_t>, _workspace: Pointer, _bytes: usize, stream: cudaStream_t,
    ) {
        let it = handle.get().and(product.get())?;
        let all = [
            a_layout.get()?.matrix(a, it.get(CUBLASLT_MATMUL_DESC_TRANSA))?,
            b_layout.get()?.matrix(b, it.get(CUBLASLT_MATMUL_DESC_TRANSB))?,
            c_layout.get()?.matrix(c, 0)?,
            d_layout.get()?.matrix(d, 0)?,
        ];
        multiply(&it, [alpha, beta], all, stream)
    }
}
