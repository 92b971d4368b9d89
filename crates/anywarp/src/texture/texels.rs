//! The memory that a texture reads, and its checks.

use super::{TexelFormat, TextureArray};
use crate::{DeviceRepr, DeviceSlice, Error, NoUninit, RawDeviceBuffer, Result};
use anywarp_hal::{self as hal, Format, Rows};

/// What a buffer's start and its rows' pitch must be multiples of, in bytes.
const ALIGNMENT: usize = 512;
const PITCH_ALIGNMENT: usize = 32;
const MAX_LINEAR: usize = 1 << 28;
const MAX_PITCHED: [usize; 2] = [131_072, 65000];
const MAX_PITCH: usize = 2_097_120;

/// The memory of a [`Texture`](super::Texture). `&array` converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Texels<'a> {
    memory: &'a RawDeviceBuffer,
    format: Result<TexelFormat>,
    arrangement: Arrangement<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Arrangement<'a> {
    Linear,
    /// The pitch is in bytes.
    Pitched([usize; 2], usize),
    Array(&'a TextureArray),
}

/// Texels that a device can read.
pub(super) struct Placed {
    /// No more of a buffer than they take.
    pub(super) memory: RawDeviceBuffer,
    pub(super) texels: hal::Texels,
    pub(super) format: Format,
    pub(super) size: [usize; 3],
    /// In bytes.
    pub(super) pitch: usize,
    /// The axes that coordinates have within a layer or a face.
    pub(super) axes: usize,
    pub(super) is_cube: bool,
}

impl Placed {
    pub(super) fn view(&self, sampling: Option<&hal::Sampling>) -> hal::View {
        let rows = Rows { address: self.memory.address(), pitch: self.pitch };
        hal::View::new(rows, self.format, self.size, sampling)
    }
}

impl<'a> From<&'a TextureArray> for Texels<'a> {
    fn from(array: &'a TextureArray) -> Self {
        Self {
            memory: &array.memory,
            format: Ok(array.format()),
            arrangement: Arrangement::Array(array),
        }
    }
}

fn check_size(name: &str, size: usize, limit: usize) -> Result<()> {
    match (1..=limit).contains(&size) {
        true => Ok(()),
        false => Err(Error::invalid(format!("{name} is from 1 to {limit}, and can't be {size}"))),
    }
}

impl<'a> Texels<'a> {
    /// A buffer's elements, for `tex1Dfetch`. It starts a multiple of 512 bytes into its allocation.
    pub fn linear<T: DeviceRepr + NoUninit>(buffer: &'a DeviceSlice<T>) -> Self {
        Self {
            memory: buffer.raw(),
            format: TexelFormat::of::<T>(),
            arrangement: Arrangement::Linear,
        }
    }

    /// Like [`linear`](Self::linear), as rows for `tex2D`. The size is in texels. The pitch is in the
    /// buffer's elements, and comes to a multiple of 32 bytes.
    pub fn pitched<T: DeviceRepr + NoUninit>(
        buffer: &'a DeviceSlice<T>,
        width: usize,
        height: usize,
        pitch: usize,
    ) -> Self {
        let arrangement =
            Arrangement::Pitched([width, height], pitch.saturating_mul(size_of::<T>()));
        Self { arrangement, ..Self::linear(buffer) }
    }

    /// Reads a buffer's bytes as texels of this format, such as floats in fours.
    pub fn format(self, format: TexelFormat) -> Self {
        Self { format: Ok(format), ..self }
    }

    pub(super) fn place(self) -> Result<Placed> {
        let (TexelFormat(format), memory) = (self.format?, self.memory);
        let (address, texel) = (memory.address(), format.bytes());
        let (texels, [width, height], pitch) = match self.arrangement {
            Arrangement::Array(array) if array.layout.format != format => {
                return Err(Error::invalid(format!(
                    "the array's texels are {}, and stay so",
                    array.format()
                )));
            }
            Arrangement::Array(array) => {
                let size = array.layout.size.map(|it| it.max(1));
                return Ok(Placed {
                    memory: memory.clone(),
                    texels: hal::Texels::Array(address),
                    format,
                    size,
                    pitch: size[0] * texel,
                    axes: array.shape().axes(),
                    is_cube: array.layout.is_cube,
                });
            }
            Arrangement::Linear if !memory.len().is_multiple_of(texel) => {
                let len = memory.len();
                return Err(Error::invalid(format!(
                    "{len} bytes aren't whole texels of {texel}; slice the buffer"
                )));
            }
            Arrangement::Linear => {
                let count = memory.len() / texel;
                check_size("the number of texels in a linear texture", count, MAX_LINEAR)?;
                (hal::Texels::Linear(address, format, count), [count, 1], 0)
            }
            Arrangement::Pitched(size @ [width, height], pitch) => {
                check_size("a pitched texture's width", width, MAX_PITCHED[0])?;
                check_size("a pitched texture's height", height, MAX_PITCHED[1])?;
                if !(width * texel..=MAX_PITCH).contains(&pitch) || pitch % PITCH_ALIGNMENT != 0 {
                    return Err(Error::invalid(format!(
                        "a pitch of {pitch} bytes doesn't suit rows of {}; it is a multiple of \
                         {PITCH_ALIGNMENT} that holds one, up to {MAX_PITCH}",
                        width * texel
                    )));
                }
                (hal::Texels::Pitched(Rows { address, pitch }, format, size), size, pitch)
            }
        };
        let bytes = (height - 1) * pitch + width * texel;
        if bytes > memory.len() {
            let len = memory.len();
            return Err(Error::invalid(format!(
                "the texture's rows take {bytes} bytes, and the buffer has {len}"
            )));
        }
        // Only NVIDIA aligns every allocation so, and the others are held to what it would take.
        let has_units = memory.context().device().info.has_texture_units;
        let start = if has_units { address as usize } else { memory.offset() };
        if start % ALIGNMENT != 0 || !address.is_multiple_of(texel as u64) {
            return Err(Error::invalid(format!(
                "a texture is misaligned at byte {} of its allocation; start it at a multiple of {ALIGNMENT}",
                memory.offset()
            )));
        }
        let axes = if matches!(self.arrangement, Arrangement::Linear) { 0 } else { 2 };
        let size = [width, height, 1];
        Ok(Placed {
            memory: memory.part(0..bytes),
            texels,
            format,
            size,
            pitch,
            axes,
            is_cube: false,
        })
    }
}
