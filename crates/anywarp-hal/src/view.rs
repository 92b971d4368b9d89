//! What a handle leads to on a device with no texture units. The device header `anywarp/texture/view.h`
//! declares the same fields, and says what each is.

use crate::{Addressing, Element, Format, Rows, Sampling};

/// A texture or a surface, for kernels that sample in software.
#[derive(Debug)]
pub struct View {
    addresses: [u64; 3],
    numbers: Vec<u32>,
}

impl View {
    /// A surface has no `sampling`.
    pub fn new(
        texels: Rows,
        format: Format,
        size: [usize; 3],
        sampling: Option<&Sampling>,
    ) -> Self {
        let pitch = texels.pitch;
        let has = |test: fn(&Sampling) -> bool| sampling.is_some_and(test);
        let address =
            sampling.map_or([Addressing::Clamp; 3], |it| it.addressing).map(|mode| match mode {
                Addressing::Wrap => 0,
                Addressing::Clamp => 1,
                Addressing::Mirror => 2,
                Addressing::Border => 3,
            });
        let precision = match size.into_iter().max() {
            _ if !has(|it| it.normalises_coordinates) => 0,
            Some(..=8192) => 21,
            Some(..=65536) => 22,
            _ => 23,
        };
        let is_signed = matches!(format.element, Element::I8 | Element::I16 | Element::I32);
        let reading = match format.element {
            Element::F16 => 2,
            _ => u32::from(is_signed) + 3 * u32::from(has(|it| it.normalises_values)),
        };
        let rest = [
            precision,
            format.channels,
            format.element.size() as u32,
            reading,
            has(|it| it.is_filtered).into(),
            sampling.is_none().into(),
        ];
        Self {
            addresses: [texels.address, pitch as u64, (pitch * size[1]) as u64],
            numbers: [&size.map(|it| it as u32)[..], &address, &rest].concat(),
        }
    }

    /// What a kernel reads.
    pub fn bytes(&self) -> Vec<u8> {
        let numbers = self.numbers.iter().flat_map(|it| it.to_ne_bytes());
        self.addresses.iter().flat_map(|it| it.to_ne_bytes()).chain(numbers).collect()
    }
}
