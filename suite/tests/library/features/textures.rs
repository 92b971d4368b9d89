//! Each way to read a texture gives what a GPU gave.
//!
//! Floats that are filtered are small whole numbers, so the result is exact and shows the weights to the bit.
//! Other formats are filtered to within a bound of the same texels as floats.

use super::Rig;
use crate::random::Random;
use anywarp::texture::{AddressMode, ArrayShape, Sampler, TexelFormat, Texels};
use anywarp::vector::{Float4, UInt4};
use anywarp::{DeviceBuffer, ElementType, Grid, Texture};
use anywarp_suite::Outcome;

const POINTS: usize = 2048;
const MODES: [AddressMode; 4] =
    [AddressMode::Clamp, AddressMode::Border, AddressMode::Wrap, AddressMode::Mirror];

/// Points in and around a texture whose coordinates go up to `size`. A quarter are at ties.
fn points(size: [usize; 3], is_normalised: bool) -> Vec<Float4> {
    let mut random = Random::seeded("points");
    let odd = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        1e30,
        -1e9,
        -0.0,
        -1e-40,
        -1e-10,
        70000.3,
        -3e6 - 0.25,
    ];
    let mut point = |at: usize| {
        let [x, y, z] = size.map(|size| {
            let (size, steps) = (size as f64, [2.0, 512.0][at % 2]);
            let x = random.between(-1.5, 2.5) * size * [1.0, 0.4, 0.4][at % 3];
            let x = if at < POINTS / 4 { (x * steps).round() / steps } else { x };
            (if is_normalised { x / size } else { x }) as f32
        });
        Float4 { x: odd.get(at).copied().unwrap_or(x), y, z, w: random.between(-2.0, 5.0) as f32 }
    };
    (0..POINTS).map(&mut point).collect()
}

struct Reader<'a> {
    rig: &'a Rig,
    wrong: Vec<String>,
}

impl Reader<'_> {
    fn read(&self, kernel: &str, texture: &Texture, points: &[Float4]) -> Outcome<Vec<u32>> {
        let stream = self.rig.stream();
        let mut out = stream.alloc_zeros::<UInt4>(POINTS)?;
        self.rig.launch(
            kernel,
            Grid::cover(POINTS, 128),
            (texture, &stream.upload(points)?, &mut out),
        )?;
        Ok(stream.download(&*out.into_cast::<u32>()?)?)
    }

    fn record(&mut self, name: String, results: &[u32]) -> Outcome {
        self.wrong
            .extend((!self.rig.is_recorded(&format!("texture {name}"), results)?).then_some(name));
        Ok(())
    }

    fn whole_numbers(&self, count: usize) -> Outcome<DeviceBuffer<f32>> {
        let mut random = Random::seeded("texels");
        Ok(self
            .rig
            .stream()
            .upload(&Vec::from_iter((0..count).map(|_| 1.0 + random.below(999) as f32)))?)
    }

    /// Reads with each address mode and filter, by both kinds of coordinates.
    fn sample(&mut self, name: &str, texels: &Texels<'_>, size: [usize; 3]) -> Outcome {
        let (kernel, mut all) = (name.split(' ').next().unwrap(), Vec::new());
        let modes =
            (0..4).map(|at| ([MODES[at]; 3], true)).chain((0..2).map(|at| ([MODES[at]; 3], false)));
        for (modes, is_normalised) in modes.chain([([MODES[2], MODES[1], MODES[3]], true)]) {
            for filters in [false, true] {
                let sampler = Sampler::new().address_by_axis(modes).filtered(filters);
                let texture = self
                    .rig
                    .stream()
                    .texture(texels.clone(), sampler.normalized_coordinates(is_normalised))?;
                all.extend(self.read(kernel, &texture, &points(size, is_normalised))?);
            }
        }
        self.record(name.into(), &all)
    }

    fn shapes(&mut self) -> Outcome {
        let stream = self.rig.stream();
        for (name, shape, size, layers, channels) in [
            ("line", ArrayShape::line(7), [7, 1, 1], 1, 1),
            ("plane tall", ArrayShape::plane(3, 9001), [3, 9001, 1], 1, 1),
            ("volume long", ArrayShape::volume(3, 2, 9001), [3, 2, 9001], 1, 1),
            ("volume middling", ArrayShape::volume(3001, 3, 2), [3001, 3, 2], 1, 1),
            ("plane", ArrayShape::plane(13, 6), [13, 6, 1], 1, 4),
            ("plane wide", ArrayShape::plane(20_011, 3), [20_011, 3, 1], 1, 1),
            ("level", ArrayShape::plane(5, 8), [5, 8, 1], 1, 1),
            ("gather", ArrayShape::plane(9, 5), [9, 5, 1], 1, 2),
            ("volume", ArrayShape::volume(5, 4, 3), [5, 4, 3], 1, 2),
            ("lines", ArrayShape::line(9).layers(3), [9, 1, 1], 3, 1),
            ("planes", ArrayShape::plane(4, 7).layers(3), [4, 7, 1], 3, 1),
        ] {
            let mut array =
                stream.alloc_texture_array(TexelFormat::new(ElementType::F32, channels)?, shape)?;
            stream.copy_to_array(
                &*self.whole_numbers(size.iter().product::<usize>() * layers * channels)?,
                &mut array,
            )?;
            self.sample(name, &(&array).into(), size)?;
        }
        // A coordinate has more bits in a larger texture.
        for width in [4097, 8191, 8192, 8193, 32767, 32769, 65535, 65536, 65537, 131_071] {
            let texels = stream.download(&*self.whole_numbers(width)?)?;
            let array = stream.upload_texture_array(&texels, ArrayShape::line(width))?;
            self.sample(&format!("line {width}"), &(&array).into(), [width, 1, 1])?;
        }
        let (rows, pairs) = (self.whole_numbers(24 * 6)?, TexelFormat::new(ElementType::F32, 2)?);
        self.sample("plane pitched", &Texels::pitched(&rows, 11, 6, 24).format(pairs), [11, 6, 1])?;
        let linear = stream.texture(Texels::linear(&rows).format(pairs), Sampler::new())?;
        self.record("linear".into(), &self.read("linear", &linear, &points([72, 1, 1], false))?)
    }

    /// The hardware's division is its own, so each direction is one whose quotients are exact.
    fn cubes(&mut self) -> Outcome {
        let (stream, mut random) = (self.rig.stream(), Random::seeded("cubes"));
        let mut direction = |at: usize| {
            let mut all = [(); 3].map(|()| (random.below(129) as f32 - 64.0) / 16.0);
            all[at % 3] = [4.0, -4.0][at / 3 % 2];
            Float4 { x: all[0], y: all[1], z: all[2], w: (at / 6 % 4) as f32 - 1.0 }
        };
        let directions = Vec::from_iter((0..POINTS).map(&mut direction));
        for (kernel, shape, count) in
            [("cube", ArrayShape::cube(5), 150), ("cubes", ArrayShape::cube(5).layers(2), 300)]
        {
            let array = stream
                .upload_texture_array(&stream.download(&*self.whole_numbers(count)?)?, shape)?;
            for filters in [false, true] {
                let texture = stream.texture(&array, Sampler::new().filtered(filters))?;
                self.record(
                    format!("{kernel} {filters}"),
                    &self.read(kernel, &texture, &directions)?,
                )?;
            }
        }
        Ok(())
    }

    fn formats(&mut self) -> Outcome {
        use ElementType::*;
        let (stream, shape, size) = (self.rig.stream(), ArrayShape::plane(32, 16), [32, 16, 1]);
        let (around, plain) = (points(size, false), Sampler::new().address(AddressMode::Border));
        let centres =
            (0..POINTS).map(|at| Float4::from([(at % 32) as f32, (at / 32) as f32, 0.0, 0.0]));
        let centres = Vec::from_iter(centres);
        for (element, channels) in
            [U8, I8, U16, I16, U32, I32, F16].into_iter().flat_map(|it| [1, 2, 4].map(|n| (it, n)))
        {
            let (format, mut random) =
                (TexelFormat::new(element, channels)?, Random::seeded("formats"));
            // No half is infinite or a NaN.
            let byte =
                |at| random.word() as u8 & if element == F16 && at % 2 == 1 { 0xbf } else { 0xff };
            let mut array = stream.alloc_texture_array(format, shape)?;
            let bytes = Vec::from_iter((0..512 * format.size()).map(byte));
            stream.copy_to_array(&*stream.upload(&bytes)?, &mut array)?;
            let mut all = Vec::new();
            for kernel in ["integers", "bytes", "shorts"].into_iter().filter(|_| element != F16) {
                all.extend(self.read(kernel, &stream.texture(&array, plain)?, &around)?);
            }
            if element.size() < 4 {
                let sampler = plain.normalized_values(element != F16);
                let floats = self.read("plane", &stream.texture(&array, sampler)?, &centres)?;
                let mut exact =
                    Vec::from_iter(floats[..4 * 512].iter().copied().map(f32::from_bits));
                for at in (0..bytes.len()).filter(|&at| element == I8 && bytes[at] == 0x80) {
                    exact[at / channels * 4 + at % channels] = -128.0 / 127.0;
                }
                let texels = exact.as_chunks().0.iter().map(|&it| Float4::from(it));
                let wide = stream.upload_texture_array(&Vec::from_iter(texels), shape)?;
                let expected =
                    self.read("plane", &stream.texture(&wide, plain.filtered(true))?, &around)?;
                let found =
                    self.read("plane", &stream.texture(&array, sampler.filtered(true))?, &around)?;
                for (found, expected) in found
                    .into_iter()
                    .map(f32::from_bits)
                    .zip(expected.into_iter().map(f32::from_bits))
                {
                    let expected = if element == F16 { expected } else { expected.max(-1.0) };
                    let bound = if element == F16 { 2f32.powi(-10) } else { 2f32.powi(-14) };
                    assert!(
                        (found - expected).abs() <= bound,
                        "{format}: {found}, and not {expected}"
                    );
                }
                all.extend(floats);
            }
            self.record(format.to_string(), &all)?;
        }
        Ok(())
    }
}

pub(super) fn test(rig: &Rig) -> Outcome {
    let mut reader = Reader { rig, wrong: Vec::new() };
    reader.shapes()?;
    reader.cubes()?;
    reader.formats()?;
    assert!(reader.wrong.is_empty(), "these differ from the record: {:?}", reader.wrong);
    Ok(())
}
