//! The type of a texel.

use crate::{DeviceRepr, ElementType, Error, Result};
use anywarp_hal::{Class, Element, Format, Type};
use std::fmt;

/// The type of a texel: 1, 2 or 4 channels, each an integer of up to 32 bits, an `f16` or an `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexelFormat(pub(super) Format);

impl TexelFormat {
    /// So many channels of one type.
    pub fn new(channel: ElementType, channels: usize) -> Result<Self> {
        Self::of_type(channel.ty(), channels, &format!("{channels} of {channel}"))
    }

    /// That of a number, or of a [vector](crate::vector) such as `UChar4`.
    pub fn of<T: DeviceRepr>() -> Result<Self> {
        Self::of_type(T::INFO.ty, 1, std::any::type_name::<T>())
    }

    fn of_type(ty: Type, count: usize, name: &str) -> Result<Self> {
        use Element::*;
        if let Class::Elements(element @ (I8 | U8 | I16 | U16 | I32 | U32 | F16 | F32), lanes) =
            ty.class
            && let channels @ (1 | 2 | 4) = count.saturating_mul(lanes.into())
        {
            return Ok(Self(Format { element, channels: channels as u32 }));
        }
        Err(Error::invalid(format!(
            "a texel can't be {name}; it is a number or a vector such as UChar4, with 1, 2 or 4 channels, each \
             an integer of up to 32 bits, an f16 or an f32"
        )))
    }

    /// The type of each channel.
    pub fn channel(self) -> ElementType {
        ElementType::from_hal(self.0.element)
    }

    /// How many channels a texel has.
    pub fn channels(self) -> usize {
        self.0.channels as usize
    }

    /// The size of a texel, in bytes.
    pub fn size(self) -> usize {
        self.0.bytes()
    }

    /// Fails unless a `T` is some of these channels, or a byte.
    pub(super) fn check_holder<T: DeviceRepr>(self) -> Result<()> {
        match T::INFO.ty.class {
            Class::Elements(Element::U8, 1) => Ok(()),
            Class::Elements(element, _) if element == self.0.element => Ok(()),
            _ => Err(Error::invalid(format!(
                "the texels are {self}, and the buffer holds {}; give texels, their channels or bytes",
                std::any::type_name::<T>()
            ))),
        }
    }
}

/// As in `f32` or `4 of u8`.
impl fmt::Display for TexelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.channels() {
            1 => write!(f, "{}", self.channel()),
            channels => write!(f, "{channels} of {}", self.channel()),
        }
    }
}
