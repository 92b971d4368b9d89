//! An argument that is a texture or a surface, as in `texture,filter,wrap,unit:image.npy`.

use super::array::Array;
use anyhow::{Result, bail, ensure};
use anywarp::texture::{
    AddressMode, ArrayShape, Sampler, Surface, TexelFormat, Texels, Texture, TextureArray,
};
use anywarp::{DeviceSlice, Stream};

/// What the words before the colon say.
#[derive(Clone, Copy, Default)]
pub struct Image {
    pub is_surface: bool,
    sampler: Sampler,
    has_channels: bool,
    has_layers: bool,
    is_cube: bool,
    /// Whether it is linear memory, and not an array.
    is_flat: bool,
}

/// One that is on the device.
pub enum Made {
    Texture(Texture),
    Surface(Surface, TextureArray),
}

/// The words of an argument that starts with `texture` or `surface`, and the rest of it.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let is_kind = |words: &str| matches!(words.split(',').next(), Some("texture" | "surface"));
    text.split_once(':').filter(|(words, _)| is_kind(words))
}

impl Image {
    pub fn parse(words: &str) -> Result<Self> {
        let mut image = Self { is_surface: words.starts_with("surface"), ..Self::default() };
        for word in words.split(',').skip(1) {
            let sampler = image.sampler;
            match word.trim() {
                "channels" => image.has_channels = true,
                "layers" => image.has_layers = true,
                "cube" => image.is_cube = true,
                word if image.is_surface => {
                    bail!("a surface takes channels, layers and cube, and not `{word}`")
                }
                "flat" => image.is_flat = true,
                "filter" => image.sampler = sampler.filtered(true),
                "unit" => image.sampler = sampler.normalized_coordinates(true),
                "fraction" => image.sampler = sampler.normalized_values(true),
                "clamp" => image.sampler = sampler.address(AddressMode::Clamp),
                "border" => image.sampler = sampler.address(AddressMode::Border),
                "wrap" => image.sampler = sampler.address(AddressMode::Wrap),
                "mirror" => image.sampler = sampler.address(AddressMode::Mirror),
                word => bail!(
                    "`{word}` is not a texture's option; they are filter, clamp, border, wrap, mirror, unit, \
                     fraction, channels, layers, cube and flat"
                ),
            }
        }
        ensure!(
            !image.is_flat || !image.has_layers && !image.is_cube,
            "a flat texture has no layers or faces"
        );
        Ok(image)
    }

    /// `packed` has the bytes of `array`.
    pub fn make(self, stream: &Stream, array: &Array, packed: &DeviceSlice<u8>) -> Result<Made> {
        ensure!(array.record.is_none(), "a texel can't be a record; save the array as numbers");
        let (channels, shape) = match array.shape.split_last() {
            Some((&channels, shape)) if self.has_channels => (channels, shape),
            _ => (1, &array.shape[..]),
        };
        let format = TexelFormat::new(array.element, channels)?;
        if self.is_flat {
            return Ok(Made::Texture(
                stream.texture(Texels::linear(packed).format(format), self.sampler)?,
            ));
        }
        let (layers, each) = shape.split_at(usize::from(self.has_layers).min(shape.len()));
        let each = match (each, self.is_cube) {
            (&[6, height, width], true) if height == width => ArrayShape::cube(width),
            (_, true) => {
                bail!("a cube is six square faces, and the array's shape is {:?}", array.shape)
            }
            (&[width], _) => ArrayShape::line(width),
            (&[height, width], _) => ArrayShape::plane(width, height),
            (&[depth, height, width], _) => ArrayShape::volume(width, height, depth),
            _ => bail!(
                "a texture has one to three axes, and the array's shape is {:?}; `layers` sets the first \
                 aside, and `channels` the last",
                array.shape
            ),
        };
        let mut texels = stream
            .alloc_texture_array(format, layers.iter().fold(each, |it, &count| it.layers(count)))?;
        stream.copy_to_array(packed, &mut texels)?;
        Ok(match self.is_surface {
            true => Made::Surface(stream.surface(&mut texels)?, texels),
            false => Made::Texture(stream.texture(&texels, self.sampler)?),
        })
    }
}
