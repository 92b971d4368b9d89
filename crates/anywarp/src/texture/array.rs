//! Arrays: texels in whatever layout the device reads best. Without texture units, that is packed rows.

use super::TexelFormat;
use crate::{
    Access, AnyBitPattern, DeviceCopy, DeviceRepr, DeviceSlice, Error, NoUninit, RawDeviceBuffer,
    Result, Stream, Submission,
};
use anywarp_hal::{ArrayCopy, ArrayLayout, Command, Image};

pub(super) const MAX_SURFACE_LINE: usize = 32768;
const MAX_LAYERS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Line,
    Plane,
    Volume,
    Cube,
}

/// The size of a [`TextureArray`], in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct ArrayShape {
    kind: Kind,
    size: [usize; 3],
    layers: Option<usize>,
}

impl ArrayShape {
    /// One dimension, for `tex1D`.
    pub fn line(width: usize) -> Self {
        Self { kind: Kind::Line, size: [width, 1, 1], layers: None }
    }

    /// Two, for `tex2D`.
    pub fn plane(width: usize, height: usize) -> Self {
        Self { kind: Kind::Plane, size: [width, height, 1], layers: None }
    }

    /// Three, for `tex3D`.
    pub fn volume(width: usize, height: usize, depth: usize) -> Self {
        Self { kind: Kind::Volume, size: [width, height, depth], layers: None }
    }

    /// Six square faces, for `texCubemap`: those towards +x, -x, +y, -y, +z and -z.
    pub fn cube(side: usize) -> Self {
        Self { kind: Kind::Cube, size: [side, side, 6], layers: None }
    }

    /// So many lines, planes or cubes, for `tex2DLayered` and its kin.
    pub fn layers(self, count: usize) -> Self {
        Self { layers: Some(count), ..self }
    }

    /// The width, the height and the depth of one layer. An axis that it lacks is 1, and a cube's depth
    /// is its six faces.
    pub fn size(self) -> [usize; 3] {
        self.size
    }

    /// How many layers it has, if it is layered.
    pub fn layer_count(self) -> Option<usize> {
        self.layers
    }

    /// How many axes a coordinate has within a layer or a face.
    pub(super) fn axes(self) -> usize {
        match self.kind {
            Kind::Line => 1,
            Kind::Volume => 3,
            Kind::Plane | Kind::Cube => 2,
        }
    }

    fn layout(self, TexelFormat(format): TexelFormat) -> Result<ArrayLayout> {
        let ([width, height, depth], is_layered) = (self.size, self.layers.is_some());
        let size = [width, height, depth.saturating_mul(self.layers.unwrap_or(1))];
        let limits = match (self.kind, is_layered) {
            (Kind::Volume, true) => return Err(Error::invalid("a volume can't have layers")),
            (Kind::Volume, false) => [16384; 3],
            (Kind::Line | Kind::Plane, false) => [131_072, 65536, 1],
            _ => [32768, 32768, MAX_LAYERS],
        };
        let third = if self.kind == Kind::Volume { "depth" } else { "number of layers or faces" };
        for ((name, size), limit) in ["width", "height", third].into_iter().zip(size).zip(limits) {
            if !(1..=limit).contains(&size) {
                return Err(Error::invalid(format!(
                    "the {name} of such an array is from 1 to {limit}, and can't be {size}"
                )));
            }
        }
        let is_present =
            [true, self.kind != Kind::Line, is_layered || self.size[2] > 1 || self.axes() == 3];
        Ok(ArrayLayout {
            format,
            size: [0, 1, 2].map(|axis| if is_present[axis] { size[axis] } else { 0 }),
            is_layered,
            is_cube: self.kind == Kind::Cube,
            is_writable: self.kind != Kind::Line || width <= MAX_SURFACE_LINE,
        })
    }
}

/// Memory that only textures and surfaces can reach: CUDA's `cudaArray_t`.
///
/// It is copied whole, to or from a buffer of its texels, of their channels or of bytes. There x runs
/// fastest, then y, and then z or the layer. Like a buffer, it lives until the device is done with it.
#[derive(Debug)]
pub struct TextureArray {
    /// With texture units, this only stands for the array, and its address is the driver's handle.
    pub(super) memory: RawDeviceBuffer,
    pub(super) layout: ArrayLayout,
    shape: ArrayShape,
}

fn bytes_of(layout: &ArrayLayout) -> usize {
    layout.size.iter().fold(layout.format.bytes(), |bytes, &size| bytes.saturating_mul(size.max(1)))
}

impl TextureArray {
    /// The type of its texels.
    pub fn format(&self) -> TexelFormat {
        TexelFormat(self.layout.format)
    }

    /// Its size.
    pub fn shape(&self) -> ArrayShape {
        self.shape
    }
}

fn check_packed<T: DeviceRepr>(layout: &ArrayLayout, len: usize) -> Result<()> {
    TexelFormat(layout.format).check_holder::<T>()?;
    if len.checked_mul(size_of::<T>()) != Some(bytes_of(layout)) {
        let (wanted, name) = (bytes_of(layout) / size_of::<T>(), std::any::type_name::<T>());
        return Err(Error::invalid(format!("the array takes {wanted} of {name}, and not {len}")));
    }
    Ok(())
}

impl Stream {
    /// Allocates an array of zeros.
    pub fn alloc_texture_array(
        &self,
        format: TexelFormat,
        shape: ArrayShape,
    ) -> Result<TextureArray> {
        let layout = shape.layout(format)?;
        self.array_from(self.alloc_zeros::<u8>(bytes_of(&layout))?.into_raw(), layout, shape)
    }

    /// Allocates an array with these texels.
    pub fn upload_texture_array<T: DeviceRepr + DeviceCopy + NoUninit>(
        &self,
        texels: &[T],
        shape: ArrayShape,
    ) -> Result<TextureArray> {
        let layout = shape.layout(TexelFormat::of::<T>()?)?;
        check_packed::<T>(&layout, texels.len())?;
        self.array_from(self.upload(texels)?.into_raw(), layout, shape)
    }

    /// In a recording, an array gets its first texels at once and at each replay, as a buffer does.
    fn array_from(
        &self,
        packed: RawDeviceBuffer,
        layout: ArrayLayout,
        shape: ArrayShape,
    ) -> Result<TextureArray> {
        if !self.has_texture_units() {
            return Ok(TextureArray { memory: packed, layout, shape });
        }
        // SAFETY: the layout is within the limits, and names no memory.
        let memory =
            unsafe { RawDeviceBuffer::image(self.context(), Image::Array(layout), packed.len())? };
        let array = TextureArray { memory, layout, shape };
        // SAFETY: `packed` has the array's size, and is only read.
        self.initialise(|stream| unsafe { stream.copy_array(&array, &packed, true) })?;
        Ok(array)
    }

    /// Copies a buffer over a whole array.
    pub fn copy_to_array<T: DeviceRepr + NoUninit>(
        &self,
        src: &DeviceSlice<T>,
        dst: &mut TextureArray,
    ) -> Result<Submission> {
        check_packed::<T>(&dst.layout, src.len())?;
        // SAFETY: the sizes are equal, and the buffer is only read.
        unsafe { self.copy_array(dst, src.raw(), true) }
    }

    /// Copies a whole array over a buffer.
    pub fn copy_from_array<T: DeviceRepr + AnyBitPattern>(
        &self,
        src: &TextureArray,
        dst: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        check_packed::<T>(&src.layout, dst.len())?;
        // SAFETY: the sizes are equal, and any bytes are valid in the buffer.
        unsafe { self.copy_array(src, dst.raw(), false) }
    }

    /// Waits for the work that writes an array, and returns its contents.
    pub fn download_texture_array<T: DeviceRepr + DeviceCopy + AnyBitPattern>(
        &self,
        src: &TextureArray,
    ) -> Result<Vec<T>> {
        src.format().check_holder::<T>()?;
        src.memory.check_not_recorded(anywarp_hal::Mode::Read, "download this array")?;
        self.enter("download")?;
        let mut packed = self.alloc_zeros(bytes_of(&src.layout) / size_of::<T>())?;
        self.copy_from_array(src, &mut packed)?;
        self.download(&packed)
    }

    /// # Safety
    /// `packed` has the array's size. Unless the copy `is_inward`, any bytes may be written to it.
    unsafe fn copy_array(
        &self,
        array: &TextureArray,
        packed: &RawDeviceBuffer,
        is_inward: bool,
    ) -> Result<Submission> {
        let (src, dst) = if is_inward { (packed, &array.memory) } else { (&array.memory, packed) };
        let sides = self.copy_sides(src, dst)?;
        if !self.has_texture_units() {
            let copy = Command::Copy { dst: dst.address(), src: src.address(), bytes: src.len() };
            // SAFETY: both sides have that size, and the caller vouches for the values.
            return unsafe { self.execute(sides, [copy]) };
        }
        let copy = ArrayCopy {
            array: array.memory.address(),
            layout: array.layout,
            packed: packed.address(),
            is_inward,
        };
        let (order, accesses) =
            (&self.state().order, [Access::read_raw(src), Access::write_raw(dst)]);
        // SAFETY: the copy is enqueued on the stream that is lent, and touches just those two.
        let enqueued = unsafe {
            self.submit(&accesses, |native| {
                order.backend.copy_array(anywarp_hal::Stream(native.stream() as usize), &copy)
            })?
        };
        order.track_fault(enqueued)?;
        self.nothing()
    }
}
