//! Surfaces, and what the runtime promises of arrays and textures: order, lifetime and checks.

use super::Rig;
use anywarp::texture::{AddressMode, ArrayShape, Sampler, TexelFormat, Texels};
use anywarp::vector::Float3;
use anywarp::{Context, ElementType, ErrorKind, Grid, arg};
use anywarp_suite::{Outcome, assert_fails};

pub(super) fn test(rig: &Rig) -> Outcome {
    [surfaces, edges, leases, graphs, replays_renew_new_arrays, refusals]
        .into_iter()
        .try_for_each(|test| test(rig))
}

fn surfaces(rig: &Rig) -> Outcome {
    let stream = rig.stream();
    for (name, shape, [x, y, z]) in [
        ("1D", ArrayShape::line(5), [5, 1, 1]),
        ("2D", ArrayShape::plane(5, 3), [5, 3, 1]),
        ("3D", ArrayShape::volume(5, 3, 2), [5, 3, 2]),
        ("3D", ArrayShape::volume(5, 3, 1), [5, 3, 1]),
        ("1DLayered", ArrayShape::line(5).layers(4), [5, 1, 4]),
        ("2DLayered", ArrayShape::plane(5, 3).layers(1), [5, 3, 1]),
        ("Cubemap", ArrayShape::cube(3), [3, 3, 6]),
    ] {
        let mut array = stream.upload_texture_array(&Vec::from_iter(0..x * y * z), shape)?;
        rig.launch(
            &format!("update{name}"),
            Grid::new(1, (x as u32, y as u32, z as u32)),
            (&stream.surface(&mut array)?,),
        )?;
        let expected =
            (0..x * y * z).map(|at: i32| 2 * at + at % x + at / x % y * 10 + at / (x * y) * 100);
        assert_eq!(
            stream.download_texture_array::<i32>(&array)?,
            Vec::from_iter(expected),
            "{name}"
        );
    }
    let zeros = stream
        .alloc_texture_array(TexelFormat::new(ElementType::U16, 4)?, ArrayShape::plane(9, 9))?;
    assert_eq!(stream.download_texture_array::<u16>(&zeros)?, [0; 324]);
    Ok(())
}

fn edges(rig: &Rig) -> Outcome {
    let stream = rig.stream();
    let mut array =
        stream.upload_texture_array(&Vec::from_iter(1..=12), ArrayShape::plane(4, 3))?;
    let mut out = stream.alloc_zeros::<i32>(5)?;
    rig.launch("edges", Grid::new(1, 1), (&stream.surface(&mut array)?, &mut out))?;
    assert_eq!(stream.download(&out)?, [5, 12, 0, 2, 8]);
    assert_eq!(
        stream.download_texture_array::<i32>(&array)?,
        [1, 2, 3, 77, 5, 6, 7, 8, 9, 10, 11, 12]
    );
    Ok(())
}

/// Another stream's write waits for a launch that reads the texture, and a texture keeps its memory.
fn leases(rig: &Rig) -> Outcome {
    let (stream, other) = (rig.stream(), rig.module.context().new_stream()?);
    let (mut texels, mut out) = (stream.upload(&[1, 2, 3])?, stream.alloc_zeros::<i32>(1)?);
    let texture = other.texture(Texels::linear(&texels), Sampler::new())?;
    rig.launch("slowly", Grid::new(1, 1), (&texture, &mut out))?;
    other.fill(&mut texels, 7)?;
    assert_eq!(stream.download(&out)?, [2]);
    drop(texels);
    let others =
        (0..40).map(|len| other.upload(&vec![9; len + 1])).collect::<Result<Vec<_>, _>>()?;
    rig.launch(
        "stored",
        Grid::new(1, 1),
        (arg::bytes(&texture.handle().to_ne_bytes()), texture.also(), &mut out),
    )?;
    assert_eq!(stream.download(&out)?, [7]);
    // Every allocation is aligned for a texture, and one may be dropped with its launch under way.
    for buffer in &others {
        rig.launch(
            "slowly",
            Grid::new(1, 1),
            (&stream.texture(Texels::linear(buffer), Sampler::new())?, &mut out),
        )?;
    }
    assert_eq!(stream.download(&out)?, [9]);
    Ok(())
}

fn graphs(rig: &Rig) -> Outcome {
    let (stream, step) = (rig.stream(), rig.module.function("step")?);
    let mut packed = stream.upload(&[10, 20, 30, 40])?;
    let (graph, ()) = stream.record(|stream| {
        let array = || stream.alloc_texture_array(TexelFormat::of::<i32>()?, ArrayShape::line(4));
        let (mut a, mut b) = (array()?, array()?);
        stream.copy_to_array(&packed, &mut a)?;
        let args = (&stream.texture(&a, Sampler::new())?, &stream.surface(&mut b)?);
        // SAFETY: each thread writes one texel of the surface.
        unsafe { stream.launch(&step, Grid::new(1, 4), args)? };
        stream.copy_from_array(&b, &mut packed).map(drop)
    })?;
    for _ in 0..2 {
        // SAFETY: the kernel is sound whatever the texels are.
        unsafe { stream.replay(&graph)? };
    }
    assert_eq!(stream.download(&packed)?, [12, 12, 12, 22]);
    Ok(())
}

fn replays_renew_new_arrays(rig: &Rig) -> Outcome {
    let stream = rig.stream();
    let (graph, mut array) =
        stream.record(|r| r.upload_texture_array(&[1, 2, 3], ArrayShape::line(3)))?;
    assert_eq!(stream.download_texture_array::<i32>(&array)?, [1, 2, 3]);
    stream.copy_to_array(&stream.upload(&[0; 3])?, &mut array)?;
    // SAFETY: it has only copies.
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download_texture_array::<i32>(&array)?, [1, 2, 3]);
    Ok(())
}

fn refusals(rig: &Rig) -> Outcome {
    let (stream, plain, invalid) = (rig.stream(), Sampler::new(), ErrorKind::InvalidArgument);
    let (floats, words) = (stream.alloc_zeros::<f32>(256)?, TexelFormat::of::<i32>()?);
    let mut array = stream.alloc_texture_array(words, ArrayShape::line(4))?;
    let refuses = |texels: Texels<'_>, sampler, words: &str| {
        assert_fails(stream.texture(texels, sampler), invalid, &[words])
    };
    refuses(Texels::linear(&*stream.alloc_zeros::<f64>(4)?), plain, "a texel can't be f64");
    refuses(Texels::linear(&*stream.alloc_zeros::<Float3>(4)?), plain, "1, 2 or 4 channels");
    refuses(Texels::linear(&floats.slice(64..)?), plain, "misaligned at byte 256");
    refuses(Texels::linear(&floats.slice(..0)?), plain, "can't be 0");
    refuses(Texels::linear(&floats), plain.filtered(true), "only indexed");
    refuses(Texels::pitched(&floats, 4, 4, 4), plain, "a pitch of 16 bytes");
    refuses(Texels::pitched(&floats, 9, 4, 8), plain, "rows of 36");
    refuses(Texels::pitched(&floats, 4, 4, usize::MAX), plain, "pitch");
    refuses(Texels::pitched(&floats, 8, 33, 8), plain, "take 1056 bytes, and the buffer has 1024");
    refuses(Texels::pitched(&floats, 8, 8, 8), plain.normalized_values(true), "8 or 16 bits");
    refuses((&array).into(), plain.filtered(true), "can't be filtered");
    refuses((&array).into(), plain.address(AddressMode::Wrap), "only with normalised coordinates");
    stream.texture(Texels::linear(&floats.slice(128..)?), plain)?;
    for (shape, text) in [
        (ArrayShape::plane(0, 4), "width"),
        (ArrayShape::volume(2, 2, 16385), "from 1 to 16384"),
        (ArrayShape::volume(2, 2, 2).layers(2), "can't have layers"),
        (ArrayShape::cube(2).layers(usize::MAX), "layers or faces"),
    ] {
        assert_fails(stream.alloc_texture_array(words, shape), invalid, &[text]);
    }
    assert_fails(
        stream.surface(&mut stream.alloc_texture_array(words, ArrayShape::line(32769))?),
        invalid,
        &["32768"],
    );
    assert_fails(
        stream.upload_texture_array(&[1, 2, 3], ArrayShape::plane(2, 2)),
        invalid,
        &["takes 4 of i32, and not 3"],
    );
    assert_fails(
        stream.copy_to_array(&floats.slice(..4)?, &mut array),
        invalid,
        &["the texels are i32"],
    );

    let (texture, surface, one) =
        (stream.texture(&array, plain)?, stream.surface(&mut array)?, Grid::new(1, 1));
    assert_fails(
        rig.launch("step", one, (&surface, &surface)),
        invalid,
        &["expected a texture, found a surface"],
    );
    assert_fails(
        rig.launch("step", one, (&texture, &floats)),
        invalid,
        &["expected a surface, found a buffer"],
    );
    assert_fails(rig.launch("takes_int", one, (&texture,)), invalid, &["found a texture"]);
    let elsewhere = Context::separate(rig.module.context().device());
    if let Some(elsewhere) = elsewhere.ok().filter(|it| it != rig.module.context()) {
        assert_fails(elsewhere.default_stream().texture(&array, plain), invalid, &["the texels"]);
    }
    Ok(())
}
