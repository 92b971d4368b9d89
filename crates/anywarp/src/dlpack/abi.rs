//! The structs and the numbers of DLPack 1.1.

use crate::ElementType;
use std::ffi::c_void;

pub(super) const VERSION: [u32; 2] = [1, 1];
pub(super) const READ_ONLY: u64 = 1;

pub(super) const CPU: i32 = 1;
pub(super) const CUDA: i32 = 2;
pub(super) const CUDA_HOST: i32 = 3;
pub(super) const ROCM: i32 = 10;
pub(super) const ROCM_HOST: i32 = 11;
pub(super) const CUDA_MANAGED: i32 = 13;

/// `DLDataType`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DataType {
    pub(super) code: u8,
    pub(super) bits: u8,
    pub(super) lanes: u16,
}

/// `DLTensor`.
#[repr(C)]
pub(super) struct Description {
    pub(super) data: *mut c_void,
    pub(super) device_type: i32,
    pub(super) device_id: i32,
    pub(super) ndim: i32,
    pub(super) dtype: DataType,
    pub(super) shape: *mut i64,
    pub(super) strides: *mut i64,
    pub(super) byte_offset: u64,
}

pub(super) type Deleter = Option<unsafe extern "C" fn(*mut c_void)>;

/// `DLManagedTensor`.
#[repr(C)]
pub(super) struct Legacy {
    pub(super) tensor: Description,
    pub(super) manager: *mut c_void,
    pub(super) deleter: Deleter,
}

/// `DLManagedTensorVersioned`. In another major version, only the fields up to `deleter` are sure
/// to be the same.
#[repr(C)]
pub(super) struct Versioned {
    pub(super) version: [u32; 2],
    pub(super) manager: *mut c_void,
    pub(super) deleter: Deleter,
    pub(super) flags: u64,
    pub(super) tensor: Description,
}

impl DataType {
    pub(super) fn of(element: ElementType) -> Self {
        use ElementType::*;
        let code = match element {
            I8 | I16 | I32 | I64 => 0,
            U8 | U16 | U32 | U64 => 1,
            F16 | F32 | F64 => 2,
            Bf16 => 4,
            ComplexF32 | ComplexF64 => 5,
            Bool => 6,
            // NVIDIA's e4m3 has no infinities, which makes it DLPack's `e4m3fn`.
            F8E4M3 => 10,
            F8E5M2 => 12,
        };
        Self { code, bits: 8 * element.size() as u8, lanes: 1 }
    }

    pub(super) fn element(self) -> Option<ElementType> {
        let real = anywarp_hal::Element::ALL.iter().copied().map(ElementType::from_hal);
        let mut all = real.chain([ElementType::ComplexF32, ElementType::ComplexF64]);
        all.find(|&element| Self::of(element) == self)
    }
}
