//! Arrays, textures and surfaces. A program's kernels sample in software on every device, so an array is
//! packed rows, and a texture's handle is the address of its description.

use super::{Session, Side};
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::RawDeviceBuffer;
use anywarp_hal::{Addressing, Element, Format, Rows, Sampling, View};

pub(crate) struct Array {
    memory: RawDeviceBuffer,
    format: Format,
    pub(crate) channels: cudaChannelFormatDesc,
    /// As the program gave it: an axis that is absent is 0.
    pub(crate) extent: cudaExtent,
    pub(crate) flags: u32,
}

/// What a texture or a surface keeps alive: its description and its texels.
pub(super) struct Sampled(#[expect(dead_code, reason = "kernels read it")] [RawDeviceBuffer; 2]);

impl Object for Array {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
}

impl Object for Sampled {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

fn format_of(channels: cudaChannelFormatDesc) -> Result<Format> {
    let cudaChannelFormatDesc { x, y, z, w, f } = channels;
    let count = [1, 2, 4]
        .into_iter()
        .find(|&count| [x, y, z, w] == [0, 1, 2, 3].map(|it| x * c_int::from(it < count)));
    let element = match (f, x) {
        (cudaChannelFormatKindSigned, 8) => Element::I8,
        (cudaChannelFormatKindSigned, 16) => Element::I16,
        (cudaChannelFormatKindSigned, 32) => Element::I32,
        (cudaChannelFormatKindUnsigned, 8) => Element::U8,
        (cudaChannelFormatKindUnsigned, 16) => Element::U16,
        (cudaChannelFormatKindUnsigned, 32) => Element::U32,
        (cudaChannelFormatKindFloat, 16) => Element::F16,
        (cudaChannelFormatKindFloat, 32) => Element::F32,
        _ => return Err(cudaErrorInvalidChannelDescriptor),
    };
    Ok(Format { element, channels: count.ok_or(cudaErrorInvalidChannelDescriptor)? })
}

impl Array {
    pub(crate) fn create(
        session: &Session,
        channels: cudaChannelFormatDesc,
        extent: cudaExtent,
        flags: u32,
    ) -> Result<cudaArray_t> {
        let (format, [width, height, depth]) = (format_of(channels)?, extent.sizes());
        let is_cube = flags & cudaArrayCubemap != 0;
        valid(
            flags < 16
                && (1..=128 << 10).contains(&width)
                && height <= 64 << 10
                && depth <= 16 << 10,
        )?;
        valid(height > 0 || depth == 0 || flags & cudaArrayLayered != 0)?;
        valid(!is_cube || width == height && depth > 0 && depth % 6 == 0)?;
        let memory = session
            .aside
            .alloc_zeros::<u8>(format.bytes() * width * height.max(1) * depth.max(1))?;
        session.aside.synchronize()?;
        Ok(Handle::new(Self { memory: memory.into_raw(), format, channels, extent, flags }))
    }

    /// The size of a texel.
    pub(crate) fn item(&self) -> usize {
        self.format.bytes()
    }

    fn size(&self) -> [usize; 3] {
        self.extent.sizes().map(|it| it.max(1))
    }

    /// The box of this size at this place. The first part of each is in bytes.
    pub(crate) fn side(&self, at: [usize; 3], size: [usize; 3]) -> Result<Side> {
        let [width, height, depth] = self.size();
        let whole = [width * self.item(), height, depth];
        valid((0..3).all(|axis| at[axis].saturating_add(size[axis]) <= whole[axis]))?;
        self.from(at)
    }

    /// All that follows this place, in the order of rows.
    pub(crate) fn from(&self, [x, y, z]: [usize; 3]) -> Result<Side> {
        let row = self.size()[0] * self.item();
        let layer = row * self.size()[1];
        let start = x.saturating_add(y.saturating_mul(row)).saturating_add(z.saturating_mul(layer));
        Ok(Side::of(self.memory.slice(start..)?, [row, layer]))
    }
}

fn sampling_of(
    texture: cudaTextureDesc,
    format: Format,
    axes: usize,
    is_cube: bool,
) -> Result<Sampling> {
    let is_float = matches!(format.element, Element::F16 | Element::F32);
    let normalises_values = texture.readMode == cudaReadModeNormalizedFloat && !is_float;
    let is_filtered = texture.filterMode == cudaFilterModeLinear && axes > 0;
    let normalises_coordinates = is_cube || texture.normalizedCoords != 0 && axes > 0;
    ensure(
        texture.readMode == cudaReadModeElementType || format.element.size() < 4,
        cudaErrorInvalidNormSetting,
    )?;
    ensure(!is_filtered || is_float || normalises_values, cudaErrorInvalidFilterSetting)?;
    let addressing = [0, 1, 2].map(|axis| match texture.addressMode[axis] {
        _ if axis >= axes || is_cube => Addressing::Clamp,
        cudaAddressModeWrap if normalises_coordinates => Addressing::Wrap,
        cudaAddressModeMirror if normalises_coordinates => Addressing::Mirror,
        cudaAddressModeBorder => Addressing::Border,
        _ => Addressing::Clamp,
    });
    let has_colour = addressing.contains(&Addressing::Border) && texture.borderColor != [0.0; 4];
    if has_colour || texture.sRGB != 0 || is_cube && texture.seamlessCubemap != 0 {
        return Err(crate::lacking::refuse(
            "a texture with a border's colour, sRGB or seamless faces",
            true,
        ));
    }
    Ok(Sampling { addressing, is_filtered, normalises_coordinates, normalises_values })
}

impl Session {
    /// With no `texture`, it makes a surface.
    pub(crate) fn create_sampled(
        &self,
        resource: cudaResourceDesc,
        texture: Option<cudaTextureDesc>,
    ) -> Result<u64> {
        let cudaResourceDesc { resType, pointer, desc, width, height, pitch } = resource;
        let (memory, format, size, pitch, axes, is_cube) = match resType {
            cudaResourceTypeArray => {
                let array = cudaArray_t::of(pointer).get()?;
                let is_volume = array.extent.depth > 0
                    && array.flags & (cudaArrayLayered | cudaArrayCubemap) == 0;
                let axes = 1 + usize::from(array.extent.height > 0) + usize::from(is_volume);
                let (size, is_cube) = (array.size(), array.flags & cudaArrayCubemap != 0);
                (array.memory.clone(), array.format, size, size[0] * array.item(), axes, is_cube)
            }
            cudaResourceTypeLinear if texture.is_some() => {
                let format = format_of(desc)?;
                valid(width / format.bytes() <= 1 << 28)?;
                (
                    self.bytes_at(pointer, width)?,
                    format,
                    [width / format.bytes(), 1, 1],
                    0,
                    0,
                    false,
                )
            }
            cudaResourceTypePitch2D if texture.is_some() => {
                let format = format_of(desc)?;
                valid((1..=128 << 10).contains(&width) && (1..=65000).contains(&height))?;
                valid((width * format.bytes()..1 << 21).contains(&pitch) && pitch % 32 == 0)?;
                let memory =
                    self.bytes_at(pointer, (height - 1) * pitch + width * format.bytes())?;
                (memory, format, [width, height, 1], pitch, 2, false)
            }
            _ => return Err(cudaErrorInvalidValue),
        };
        valid(memory.address() % format.bytes() as u64 == 0)?;
        let sampling = texture.map(|it| sampling_of(it, format, axes, is_cube)).transpose()?;
        let view =
            View::new(Rows { address: memory.address(), pitch }, format, size, sampling.as_ref());
        let view = self.aside.upload(&view.bytes())?.into_raw();
        self.aside.synchronize()?;
        Ok(Handle::<Sampled>::at(view.address() as usize, Sampled([view, memory])).0 as u64)
    }

    pub(crate) fn destroy_sampled(&self, handle: u64) -> Result {
        if handle == 0 {
            return Ok(());
        }
        self.wait_for_all()?;
        Handle::<Sampled>::of(handle as usize).take().map(drop)
    }
}
