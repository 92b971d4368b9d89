//! How a texture is read.

use super::TexelFormat;
use super::texels::Placed;
use crate::{Error, Result};
use anywarp_hal::{Addressing, Element, Sampling};

/// What a texture gives outside its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AddressMode {
    /// The nearest one.
    #[default]
    Clamp,
    /// Zeros.
    Border,
    /// It repeats. This takes normalised coordinates.
    Wrap,
    /// It repeats, and every other copy is reversed. This takes normalised coordinates.
    Mirror,
}

/// How a texture is read. By default a coordinate counts texels and is clamped, and the texel that it
/// falls in is returned as it is. Halves are always read as floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sampler {
    address: [AddressMode; 3],
    is_filtered: bool,
    normalises_coordinates: bool,
    normalises_values: bool,
}

impl Sampler {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the address mode of every axis.
    pub fn address(self, mode: AddressMode) -> Self {
        self.address_by_axis([mode; 3])
    }

    /// Sets those of x, y and z.
    pub fn address_by_axis(self, address: [AddressMode; 3]) -> Self {
        Self { address, ..self }
    }

    /// Blends the nearest texels linearly, with weights in 256ths. A texel's centre is at its index plus 0.5.
    pub fn filtered(self, on: bool) -> Self {
        Self { is_filtered: on, ..self }
    }

    /// Has coordinates go from 0 to 1 across the texture.
    pub fn normalized_coordinates(self, on: bool) -> Self {
        Self { normalises_coordinates: on, ..self }
    }

    /// Reads integers of 8 or 16 bits as floats from 0 to 1, or from -1 if they have a sign.
    pub fn normalized_values(self, on: bool) -> Self {
        Self { normalises_values: on, ..self }
    }

    /// Refuses what NVIDIA's driver would refuse, or would ignore.
    pub(super) fn check(self, texels: &Placed) -> Result<Sampling> {
        let Self { address, is_filtered, normalises_coordinates, normalises_values } = self;
        let (element, format) = (texels.format.element, TexelFormat(texels.format));
        let is_float = matches!(element, Element::F16 | Element::F32);
        // The hardware gives a line a second axis, and would blend that one's border in.
        let addressing = [0, 1, 2].map(|axis| match address[axis] {
            _ if axis >= texels.axes => Addressing::Clamp,
            AddressMode::Clamp => Addressing::Clamp,
            AddressMode::Border => Addressing::Border,
            AddressMode::Wrap => Addressing::Wrap,
            AddressMode::Mirror => Addressing::Mirror,
        });
        let repeats = |mode: &AddressMode| matches!(mode, AddressMode::Wrap | AddressMode::Mirror);
        let repeats = address[..texels.axes.max(1)].iter().any(repeats);
        let problem = if normalises_values && (is_float || element.size() > 2) {
            format!("only integers of 8 or 16 bits can be normalised, and the texels are {format}")
        } else if texels.axes == 0 && (is_filtered || normalises_coordinates || repeats) {
            "a linear texture is only indexed; for filtering or coordinates, use an array or pitched rows".into()
        } else if is_filtered && !is_float && !normalises_values {
            format!(
                "texels of {format} can't be filtered as integers; use floats, or normalised values"
            )
        } else if texels.is_cube && addressing != [Addressing::Clamp; 3] {
            "a cube's faces can only be clamped".into()
        } else if repeats && !normalises_coordinates {
            "a texture wraps or mirrors only with normalised coordinates".into()
        } else {
            let normalises_coordinates = normalises_coordinates || texels.is_cube;
            return Ok(Sampling {
                addressing,
                is_filtered,
                normalises_coordinates,
                normalises_values,
            });
        };
        Err(Error::invalid(problem))
    }
}
