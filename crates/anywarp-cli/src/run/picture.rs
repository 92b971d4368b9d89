//! Saves a two-dimensional array as a PNG picture.

use super::array::Array;
use super::number;
use anyhow::{Result, bail, ensure};
use anywarp::ElementType;
use png::ColorType;
use std::path::Path;

/// The colours from the lowest value to the highest, rising in brightness.
const RAMP: [[f64; 3]; 6] = [
    [2., 2., 12.],
    [40., 18., 104.],
    [134., 36., 128.],
    [222., 80., 78.],
    [252., 170., 48.],
    [255., 252., 214.],
];

pub fn is_wanted(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Its height, width and channels, if it can be a picture.
pub fn check(array: &Array) -> Result<(u32, u32, usize)> {
    let (height, width, channels) = match array.shape[..] {
        [height, width] => (height, width, 1),
        [height, width, channels @ (1 | 3 | 4)] => (height, width, channels),
        _ => bail!(
            "its shape is {:?}; a picture needs HxW, as from zeros:HxW, or HxWx3 or HxWx4",
            array.shape
        ),
    };
    ensure!(
        array.record.is_none() && number::part(array.element) == array.element,
        "its elements are not real numbers"
    );
    ensure!(height > 0 && width > 0, "it is empty");
    Ok((height.try_into()?, width.try_into()?, channels))
}

/// Bytes are taken as they are. Other numbers are scaled from the lowest to the highest.
pub fn encode(array: &Array) -> Result<Vec<u8>> {
    let (height, width, channels) = check(array)?;
    let values = || {
        array.bytes.chunks(array.element.size()).map(|bytes| number::to_f64(bytes, array.element))
    };
    let finite = || values().filter(|value| value.is_finite());
    let (low, high) = (finite().fold(f64::MAX, f64::min), finite().fold(f64::MIN, f64::max));
    let scaled = values()
        .map(|value| if value > low { ((value - low) / (high - low)).min(1.0) } else { 0.0 });
    let (pixels, channels): (Vec<u8>, _) = match (array.element, channels) {
        (ElementType::U8, _) => (array.bytes.clone(), channels),
        (_, 1) => (scaled.flat_map(colour).collect(), 3),
        _ => (scaled.map(|value| (value * 255.0).round() as u8).collect(), channels),
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(match channels {
        1 => ColorType::Grayscale,
        3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    });
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

fn colour(value: f64) -> [u8; 3] {
    let place = value * (RAMP.len() - 1) as f64;
    let step = (place as usize).min(RAMP.len() - 2);
    let (from, to, share) = (RAMP[step], RAMP[step + 1], place - step as f64);
    [0, 1, 2].map(|channel| (from[channel] + (to[channel] - from[channel]) * share).round() as u8)
}
