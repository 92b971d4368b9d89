//! cuBLASLt's descriptors, which are tables of attributes.

use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, valid};
use anywarp_pool::sync::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// What a descriptor describes. The attributes of each are numbered from 0.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Product,
    Layout,
    Preference,
}

impl Subject {
    /// The bytes that an attribute has.
    fn size_of(self, attribute: c_int) -> usize {
        match (self, attribute) {
            (Self::Product, CUBLASLT_MATMUL_DESC_FAST_ACCUM) => 1,
            (
                Self::Product,
                CUBLASLT_MATMUL_DESC_BIAS_POINTER..=CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE
                | CUBLASLT_MATMUL_DESC_A_SCALE_POINTER..=CUBLASLT_MATMUL_DESC_AMAX_D_POINTER
                | CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER
                | CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER
                | CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER
                | CUBLASLT_MATMUL_DESC_EMULATION_DESCRIPTOR,
            )
            | (
                Self::Layout,
                CUBLASLT_MATRIX_LAYOUT_ROWS..=CUBLASLT_MATRIX_LAYOUT_LD
                | CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
                | CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET,
            )
            | (
                Self::Preference,
                CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES | CUBLASLT_MATMUL_PREF_IMPL_MASK,
            ) => 8,
            _ => 4,
        }
    }

    /// The attributes that don't start as 0.
    fn defaults(self) -> &'static [(c_int, i64)] {
        match self {
            Self::Product => &[
                (CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLAS_FILL_MODE_FULL as i64),
                (CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT as i64),
                (CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, -1),
                (CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, -1),
            ],
            Self::Layout => &[(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1)],
            Self::Preference => &[
                (CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, 7),
                (CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 256),
                (CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 256),
                (CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 256),
                (CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 256),
                (CUBLASLT_MATMUL_PREF_IMPL_MASK, -1),
            ],
        }
    }
}

/// Every attribute is a number or an address.
pub(crate) struct Descriptor {
    subject: Subject,
    values: Mutex<BTreeMap<c_int, i64>>,
}

impl Object for Descriptor {
    const UNKNOWN: Status = CUBLAS_STATUS_INVALID_VALUE;
    const IS_THE_DEVICES: bool = false;
}

impl Descriptor {
    pub(super) fn create(subject: Subject, given: &[(c_int, i64)]) -> Result<Handle<Self>> {
        let values = Mutex::new(subject.defaults().iter().chain(given).copied().collect());
        Ok(Handle::new(Self { subject, values }))
    }

    pub(super) fn get(&self, attribute: c_int) -> i64 {
        lock(&self.values).get(&attribute).copied().unwrap_or(0)
    }

    pub(super) fn set(&self, attribute: c_int, value: In<Void>, bytes: usize) -> Result {
        let value = match bytes {
            1 => value.cast::<i8>().get()?.into(),
            4 => value.cast::<i32>().get()?.into(),
            8 => value.cast::<i64>().get()?,
            _ => return Err(cudaErrorInvalidValue),
        };
        lock(&self.values).insert(attribute, value);
        Ok(())
    }

    /// Writes an attribute for the program. With no room, it only tells how much is needed.
    pub(super) fn tell(
        &self,
        attribute: c_int,
        value: Out<Void>,
        room: usize,
        written: Out<usize>,
    ) -> Result {
        let bytes = self.subject.size_of(attribute);
        if room == 0 {
            return written.set(bytes);
        }
        valid(room >= bytes)?;
        value
            .cast()
            .set_all(&self.get(attribute).to_le_bytes()[..bytes])
            .map(|()| written.offer(bytes))
    }
}
