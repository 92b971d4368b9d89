//! Arrays, textures and surfaces, as the CUDA driver makes them.

use super::driver::Cuda;
use crate::driver::{call, out};
use anywarp_cuda_sys::driver::*;
use anywarp_hal::{Addressing, ArrayCopy, ArrayLayout, Element, Image, Result, Sampling, Texels};

fn format(element: Element) -> CUarray_format {
    match element {
        Element::U8 => CU_AD_FORMAT_UNSIGNED_INT8,
        Element::U16 => CU_AD_FORMAT_UNSIGNED_INT16,
        Element::U32 => CU_AD_FORMAT_UNSIGNED_INT32,
        Element::I8 => CU_AD_FORMAT_SIGNED_INT8,
        Element::I16 => CU_AD_FORMAT_SIGNED_INT16,
        Element::I32 => CU_AD_FORMAT_SIGNED_INT32,
        Element::F16 => CU_AD_FORMAT_HALF,
        _ => CU_AD_FORMAT_FLOAT,
    }
}

fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

fn array(layout: &ArrayLayout) -> CUDA_ARRAY3D_DESCRIPTOR {
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: layout.size[0],
        Height: layout.size[1],
        Depth: layout.size[2],
        Format: format(layout.format.element),
        NumChannels: layout.format.channels,
        Flags: flag(layout.is_layered, CUDA_ARRAY3D_LAYERED)
            | flag(layout.is_cube, CUDA_ARRAY3D_CUBEMAP)
            | flag(layout.is_writable, CUDA_ARRAY3D_SURFACE_LDST),
    }
}

fn resource(texels: Texels) -> CUDA_RESOURCE_DESC {
    let mut res = CUresource { reserved: [0; 32] };
    let kind = match texels {
        Texels::Array(handle) => {
            res.array = handle as _;
            CU_RESOURCE_TYPE_ARRAY
        }
        Texels::Linear(address, of, count) => {
            res.linear = CUlinearResource {
                devPtr: address,
                format: format(of.element),
                numChannels: of.channels,
                sizeInBytes: count * of.bytes(),
            };
            CU_RESOURCE_TYPE_LINEAR
        }
        Texels::Pitched(rows, of, [width, height]) => {
            res.pitch2D = CUpitchedResource {
                devPtr: rows.address,
                format: format(of.element),
                numChannels: of.channels,
                width,
                height,
                pitchInBytes: rows.pitch,
            };
            CU_RESOURCE_TYPE_PITCH2D
        }
    };
    CUDA_RESOURCE_DESC { resType: kind, res, flags: 0 }
}

fn sampler(sampling: &Sampling) -> CUDA_TEXTURE_DESC {
    CUDA_TEXTURE_DESC {
        addressMode: sampling.addressing.map(|mode| match mode {
            Addressing::Wrap => CU_TR_ADDRESS_MODE_WRAP,
            Addressing::Clamp => CU_TR_ADDRESS_MODE_CLAMP,
            Addressing::Mirror => CU_TR_ADDRESS_MODE_MIRROR,
            Addressing::Border => CU_TR_ADDRESS_MODE_BORDER,
        }),
        filterMode: if sampling.is_filtered {
            CU_TR_FILTER_MODE_LINEAR
        } else {
            CU_TR_FILTER_MODE_POINT
        },
        flags: flag(!sampling.normalises_values, CU_TRSF_READ_AS_INTEGER)
            | flag(sampling.normalises_coordinates, CU_TRSF_NORMALIZED_COORDINATES),
        ..Default::default()
    }
}

pub(super) fn copy(copy: &ArrayCopy) -> CUDA_MEMCPY3D {
    let [width, height, depth] = copy.layout.size.map(|it| it.max(1));
    let (row, array) = (width * copy.layout.format.bytes(), copy.array as _);
    let all =
        CUDA_MEMCPY3D { WidthInBytes: row, Height: height, Depth: depth, ..Default::default() };
    match copy.is_inward {
        true => CUDA_MEMCPY3D {
            srcMemoryType: CU_MEMORYTYPE_UNIFIED,
            srcDevice: copy.packed,
            srcPitch: row,
            srcHeight: height,
            dstMemoryType: CU_MEMORYTYPE_ARRAY,
            dstArray: array,
            ..all
        },
        false => CUDA_MEMCPY3D {
            srcMemoryType: CU_MEMORYTYPE_ARRAY,
            srcArray: array,
            dstMemoryType: CU_MEMORYTYPE_UNIFIED,
            dstDevice: copy.packed,
            dstPitch: row,
            dstHeight: height,
            ..all
        },
    }
}

impl Cuda {
    /// # Safety
    /// A context is current, and any array or address in `image` is its.
    pub(super) unsafe fn create(image: &Image) -> Result<u64> {
        // SAFETY: the caller vouches for the handles, and the other pointers are to temporaries.
        unsafe {
            match *image {
                Image::Array(ref layout) => out!(cuArray3DCreate_v2(&array(layout))),
                Image::Texture(texels, ref sampling) => {
                    out!(cuTexObjectCreate(&resource(texels), &sampler(sampling), std::ptr::null()))
                }
                Image::Surface(array) => out!(cuSurfObjectCreate(&resource(Texels::Array(array)))),
            }
        }
    }

    /// # Safety
    /// The handle was made from `image` in the current context, and is not used again.
    pub(super) unsafe fn destroy(image: &Image, handle: u64) -> Result<()> {
        // SAFETY: the caller vouches for the handle, and `image` says what kind it is.
        unsafe {
            match image {
                Image::Array(_) => call!(cuArrayDestroy(handle as _)),
                Image::Texture(..) => call!(cuTexObjectDestroy(handle)),
                Image::Surface(_) => call!(cuSurfObjectDestroy(handle)),
            }
        }
    }
}
