//! Buffers, copies, casts and pools.

use crate::start;
use anywarp::ErrorKind::{InvalidArgument, OutOfMemory};
use anywarp::{AnyBitPattern, Context, Device, DeviceCopy, Grid, NoUninit, Pitched};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use num_complex::Complex;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        transfers_of_any_size_round_trip, fill_takes_any_value_at_any_offset, reused_memory_is_zeroed_again,
        bad_lengths_and_ranges_are_errors, casts_check_size_and_alignment, rectangle_is_copied_between_pitches,
        pool_counts_limits_and_trims, kernels_use_pinned_and_managed_memory,
    );
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceCopy, NoUninit, AnyBitPattern)]
#[repr(C)]
struct Odd([u8; 7]);

fn transfers_of_any_size_round_trip(device: &Device) -> Outcome {
    let (stream, mut random) = (Context::new(device)?.new_stream()?, fastrand::Rng::with_seed(3));
    // The last takes five pinned chunks, whose size 7 doesn't divide.
    for len in [0, 1, 1000, 299_593, 299_594, 1_300_000] {
        let values: Vec<_> =
            (0..len).map(|_| Odd(random.u64(..).to_le_bytes()[..7].try_into().unwrap())).collect();
        let copy = stream.duplicate(&stream.upload(&values)?)?;
        let mut found = vec![Odd([0; 7]); len];
        stream.download_into(&copy, &mut found)?;
        assert!(found == values && stream.download(&copy)? == values, "{len}");
        assert!(pollster::block_on(stream.download_async(&copy)?)? == values, "{len}");
    }
    assert_eq!(stream.download(&stream.upload(&[true, false])?)?, [true, false]);
    Ok(())
}

fn fill_takes_any_value_at_any_offset(device: &Device) -> Outcome {
    fn check<T: DeviceCopy + NoUninit + PartialEq>(device: &Device, old: T, new: T) -> Outcome {
        let stream = Context::new(device)?.new_stream()?;
        for len in [3, 10_001] {
            let (mut buffer, mut expected) = (stream.alloc_filled(old, len)?, vec![old; len]);
            stream.fill(&mut buffer.slice_mut(1..len - 1)?, new)?;
            expected[1..len - 1].fill(new);
            assert!(stream.download(&buffer)? == expected, "{}", std::any::type_name::<T>());
        }
        Ok(())
    }
    check(device, true, false)?;
    check(device, half::bf16::ONE, half::bf16::PI)?;
    check(device, float8::F8E4M3::from_f32(1.0), float8::F8E4M3::from_f32(-2.0))?;
    check(device, -1i32, 0x0102_0304)?;
    check(device, 1.5f64, -0.1)?;
    check(device, Complex::new(1.0f32, 1.0), Complex::new(0.0, 2.0))?;
    check(device, [1u8, 2], [3, 4])?;
    check(device, [1u8, 2, 1], [5, 5, 5])?;
    check(device, Odd([1, 2, 3, 4, 5, 6, 7]), Odd([1, 2, 1, 2, 1, 2, 1]))
}

fn reused_memory_is_zeroed_again(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    let (stream, pool) = (context.new_stream()?, context.new_pool()?);
    let mut addresses = Vec::new();
    for _ in 0..2 {
        let mut buffer = stream.alloc_zeros_in::<u32>(&pool, 100)?;
        assert_eq!(stream.download(&buffer)?, [0; 100]);
        stream.fill(&mut buffer, 9)?;
        addresses.push(buffer.raw().address());
    }
    assert_eq!(addresses[0], addresses[1]);
    Ok(())
}

fn bad_lengths_and_ranges_are_errors(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let (x, mut y) = (stream.upload(&[1, 2, 3])?, stream.upload(&[4, 5])?);
    assert_fails(stream.copy(&x, &mut y), InvalidArgument, &["3 elements into 2"]);
    assert_fails(stream.upload_into(&[1], &mut y), InvalidArgument, &["1 elements into 2"]);
    assert_fails(stream.download_into(&x, &mut [0; 4]), InvalidArgument, &["3 elements into 4"]);
    assert_fails(x.slice(2..4), InvalidArgument, &["2..4", "length 3"]);
    assert_fails(x.slice(..=usize::MAX), InvalidArgument, &["length 3"]);
    assert_fails(y.split_at_mut(3), InvalidArgument, &["2 elements at 3"]);
    assert_fails(
        stream.alloc_zeros::<u64>(usize::MAX / 4),
        InvalidArgument,
        &["more than an address can span"],
    );
    assert_fails(
        stream.context().alloc_pinned::<u16>(usize::MAX),
        InvalidArgument,
        &["more than an address can span"],
    );
    assert_eq!(stream.download(&y)?, [4, 5]);
    Ok(())
}

fn casts_check_size_and_alignment(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let mut bytes = stream.upload(&[1u8, 0, 0, 0, 2, 0, 0, 0, 3])?;
    assert_fails(bytes.cast::<u32>(), InvalidArgument, &["9 bytes", "u32"]);
    assert_fails(bytes.slice(1..)?.cast::<u32>(), InvalidArgument, &["aligned to 4", "offset 1"]);
    assert_eq!(stream.download(&bytes.slice(..8)?.cast::<u32>()?)?, [1, 2]);
    stream.fill(&mut bytes.slice_mut(4..8)?.cast_mut::<u16>()?, 0x0605)?;
    let bytes = bytes.into_cast::<u16>().unwrap_err().value;
    assert_eq!(stream.download(&bytes.into_cast::<[u8; 3]>()?)?, [[1, 0, 0], [0, 5, 6], [5, 6, 3]]);
    assert_eq!(stream.download(&stream.upload(&[true, false])?.cast::<u8>()?)?, [1, 0]);
    Ok(())
}

fn rectangle_is_copied_between_pitches(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let (src, mut dst) =
        (stream.upload(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?, stream.alloc_zeros::<i32>(8)?);
    let shape = Pitched { width: 2, height: 2, src_pitch: 3, dst_pitch: 4 };
    stream.copy_2d(&src.slice(4..)?, &mut dst.slice_mut(1..)?, shape)?;
    for (shape, text) in [
        (Pitched { height: 3, ..shape }, "destination's 8"),
        (Pitched { src_pitch: 1, ..shape }, "less than the width"),
        (Pitched { src_pitch: usize::MAX, ..shape }, "source's 9"),
    ] {
        assert_fails(stream.copy_2d(&src, &mut dst, shape), InvalidArgument, &[text]);
    }
    assert_eq!(stream.download(&dst)?, [0, 5, 6, 0, 0, 8, 9, 0]);
    Ok(())
}

fn pool_counts_limits_and_trims(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    let (stream, pool) = (context.new_stream()?, context.new_pool()?);
    assert_eq!(pool.context(), &context);
    pool.set_limit(Some(1_000_000));
    let counts = || (pool.stats().used, pool.stats().cached, pool.stats().peak);
    let half = stream.alloc_zeros_in::<u8>(&pool, 1 << 19)?;
    assert_fails(
        stream.alloc_zeros_in::<u8>(&pool, 1 << 19),
        OutOfMemory,
        &["524288 bytes", "limit is 1000000"],
    );
    drop(half);
    assert_eq!(counts(), (0, 1 << 19, 1 << 19));
    // The cache holds memory that this needs.
    let all = stream.alloc_zeros_in::<u8>(&pool, 1_000_000)?;
    assert_eq!(
        (counts(), stream.download(&all.slice(999_999..)?)?),
        ((1_000_000, 0, 1_000_000), vec![0])
    );
    drop(all);
    pool.trim()?;
    assert_eq!(counts(), (0, 0, 1_000_000));
    Ok(())
}

fn kernels_use_pinned_and_managed_memory(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (mut pinned, mut managed) =
        (stream.context().alloc_pinned::<i32>(3)?, stream.context().alloc_managed::<i32>(3)?);
    assert_eq!([&*pinned.read()?, &*managed.read()?], [[0; 3]; 2]);
    for round in 1..50 {
        pinned.write()?.copy_from_slice(&[round, 2, 3]);
        // SAFETY: each buffer has three elements.
        unsafe {
            stream.launch(
                &module.function("add")?,
                Grid::new(1, 3),
                (&pinned, &pinned, &mut managed, 3),
            )?
        };
        pinned.write()?.fill(-1);
        assert_eq!(*managed.read()?, [2 * round, 4, 6]);
    }
    Ok(())
}
