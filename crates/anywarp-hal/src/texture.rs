//! What a device with texture units makes. For the others, the runtime does without the back end.

use crate::{Address, Element, Rows};

/// The type of a texel: 1, 2 or 4 integers of up to 32 bits, halves or floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The type of each channel.
    pub element: Element,
    /// How many there are.
    pub channels: u32,
}

impl Format {
    /// The size of a texel.
    pub fn bytes(self) -> usize {
        self.element.size() * self.channels as usize
    }
}

/// An array: texels in a layout of the device's own.
#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    /// The texels' type.
    pub format: Format,
    /// The width, the height, and the depth or the number of layers or faces. One that is absent is 0.
    pub size: [usize; 3],
    /// Whether it has layers.
    pub is_layered: bool,
    /// Whether it is the faces of cubes.
    pub is_cube: bool,
    /// Whether a surface may be made of it.
    pub is_writable: bool,
}

/// The memory that a texture reads.
#[derive(Clone, Copy, Debug)]
pub enum Texels {
    /// So many from an address on.
    Linear(Address, Format, usize),
    /// A rectangle of this width and height.
    Pitched(Rows, Format, [usize; 2]),
    /// The array with this handle.
    Array(u64),
}

/// What a texture gives outside its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// It repeats.
    Wrap,
    /// The nearest.
    Clamp,
    /// It repeats, and every other copy is reversed.
    Mirror,
    /// Zeros.
    Border,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// For each axis.
    pub addressing: [Addressing; 3],
    /// Whether neighbouring texels are blended.
    pub is_filtered: bool,
    /// Whether coordinates go from 0 to 1.
    pub normalises_coordinates: bool,
    /// Whether integers are read as fractions of their greatest value.
    pub normalises_values: bool,
}

/// Something to be made for the texture units. It is within NVIDIA's limits.
#[derive(Clone, Copy, Debug)]
pub enum Image {
    /// An array, which is uninitialised.
    Array(ArrayLayout),
    /// A texture object.
    Texture(Texels, Sampling),
    /// A surface object, of the array with this handle.
    Surface(u64),
}

/// A copy between a whole array and texels that are packed in rows.
#[derive(Clone, Copy, Debug)]
pub struct ArrayCopy {
    /// The array's handle.
    pub array: u64,
    /// What it was made with.
    pub layout: ArrayLayout,
    /// Where the packed texels are.
    pub packed: Address,
    /// Whether the array is the destination.
    pub is_inward: bool,
}
