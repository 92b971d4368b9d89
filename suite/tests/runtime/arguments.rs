//! Every form of argument, and every way in which one can be wrong.
//!
//! The launches that go through give each kernel buffers as long as it reads and writes.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{one_thread, start};
use anywarp::ErrorKind::InvalidArgument;
use anywarp::vector::{Float3, Float4};
use anywarp::{
    ArgList, Context, Device, DeviceAtomic, DeviceBuffer, DevicePtr, DeviceRepr, ElementType, Grid,
    arg,
};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use half::f16;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        wrong_argument_is_named_and_launches_nothing, values_arrive_intact, explicit_forms_pass_buffers,
        pointers_travel_in_structs_and_tables, list_is_built_at_run_time, vectors_need_their_alignment,
        atomics_take_over_a_buffer, handles_of_another_context_are_refused,
    );
}

fn wrong_argument_is_named_and_launches_nothing(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, grid) = (module.function("saxpy<float>")?, one_thread());
    let (x, mut y, doubles) =
        (stream.upload(&[1.0f32])?, stream.upload(&[5.0f32])?, stream.upload(&[1.0f64])?);
    let signature = "`saxpy<float>(int, float, const float*, float*)`";
    let refused = |result, texts: &[&str]| {
        assert_fails(result, InvalidArgument, &[&[signature], texts].concat())
    };
    unsafe {
        refused(
            stream.launch(&saxpy, grid, (1, 2.0f64, &x, &mut y)),
            &["argument 1 (`a`)", "expected f32, found f64"],
        );
        refused(
            stream.launch(&saxpy, grid, (1u32, 2.0f32, &x, &mut y)),
            &["argument 0 (`n`)", "expected i32, found u32"],
        );
        refused(
            stream.launch(&saxpy, grid, (1i64, 2.0f32, &x, &mut y)),
            &["expected i32, found i64"],
        );
        refused(
            stream.launch(&saxpy, grid, (1, 2.0f32, &doubles, &mut y)),
            &["argument 2", "expected a buffer of f32, found a buffer of f64"],
        );
        refused(
            stream.launch(&saxpy, grid, (1, 2.0f32, x.raw(), &mut y)),
            &["found a buffer of bytes"],
        );
        refused(
            stream.launch(&saxpy, grid, (1, 2.0f32, 0u64, &mut y)),
            &["expected a buffer of f32, found u64"],
        );
        refused(
            stream.launch(&saxpy, grid, (1, &x, &x, &mut y)),
            &["expected f32, found a buffer of f32"],
        );
        refused(
            stream.launch(&saxpy, grid, (arg::Null, 2.0f32, &x, &mut y)),
            &["found a null pointer"],
        );
        refused(stream.launch(&saxpy, grid, (1, 2.0f32, &x, &y)), &["argument 3 (`y`)", "&mut"]);
        refused(
            stream.launch(&saxpy, grid, (1, 2.0f32, &x, &mut y, 0)),
            &["takes 4 arguments, but was given 5"],
        );
        refused(
            stream.launch(&saxpy, grid, (2.0f32, &x, &mut y)),
            &["takes 4 arguments, but was given 3"],
        );
    }
    assert_eq!(stream.download(&y)?, [5.0]);
    Ok(())
}

#[derive(Clone, Copy, DeviceRepr)]
#[repr(C, align(64))]
struct Wide {
    first: i32,
    last: f64,
}

#[derive(Clone, Copy, DeviceRepr)]
#[repr(C)]
struct Nothing;

#[derive(Clone, Copy, DeviceRepr)]
#[repr(i16)]
enum Sign {
    Minus = -1,
}

fn values_arrive_intact(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (kernel, mut out) = (module.function("by_value")?, stream.alloc_zeros::<f64>(3)?);
    let (wide, half, v) =
        (Wide { first: 20, last: 0.25 }, f16::from_f32(1.5), Float3::from([1.0, 2.0, 3.0]));
    unsafe {
        stream.launch(
            &kernel,
            one_thread(),
            (3u8, &wide, Nothing, Sign::Minus, true, half, v, &mut out),
        )?
    };
    assert_eq!(stream.download(&out)?, [23.25, -0.5, 7.0]);
    for (result, found) in [
        (
            unsafe {
                stream.launch(
                    &kernel,
                    one_thread(),
                    (3u8, [0u8; 64], Nothing, Sign::Minus, true, half, v, &mut out),
                )
            },
            "64 bytes, aligned to 1",
        ),
        (
            unsafe {
                stream.launch(
                    &kernel,
                    one_thread(),
                    (3u8, arg::bytes(&[0; 16]), Nothing, -1i16, true, half, v, &mut out),
                )
            },
            "found 16 bytes",
        ),
    ] {
        assert_fails(result, InvalidArgument, &["expected Wide (64 bytes, aligned to 64)", found]);
    }
    Ok(())
}

fn explicit_forms_pass_buffers(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (add, lazy_copy, first_byte) =
        (module.function("add")?, module.function("lazy_copy")?, module.function("first_byte")?);
    let (a, mut b, mut byte) =
        (stream.upload(&[1, 2])?, stream.alloc_zeros::<i32>(2)?, stream.alloc_zeros::<u8>(1)?);
    let grid = Grid::new(1, 2);
    unsafe {
        stream.launch(&add, grid, (&a, None::<&DeviceBuffer<i32>>, &mut b, 2))?;
        assert_eq!(stream.download(&b)?, [101, 102]);
        let (input, output) = arg::twice(&mut b);
        stream.launch(&add, grid, (input, Some(&a), output, 2))?;
        assert_eq!(stream.download(&b)?, [102, 104]);
        stream.launch(
            &lazy_copy,
            one_thread(),
            (arg::read_only(&a), arg::shared_mut(&b.slice(1..)?)),
        )?;
        assert_eq!(stream.download(&b)?, [102, 1]);
        stream.launch(&first_byte, one_thread(), (&mut b, &mut byte))?;
    }
    assert_eq!(stream.download(&byte)?, [102]);
    Ok(())
}

#[derive(Clone, Copy, DeviceRepr)]
#[repr(C)]
struct Pair {
    from: DevicePtr<i32>,
    to: DevicePtr<i32>,
}

fn pointers_travel_in_structs_and_tables(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (from, extra, mut to) =
        (stream.upload(&[30])?, stream.upload(&[12])?, stream.upload(&[0])?);
    let (pair, table) = (
        Pair { from: from.device_ptr(), to: to.device_ptr() },
        stream.upload(&[extra.device_ptr()])?,
    );
    let args =
        (arg::also_reads(&from), pair, &table, arg::also_reads(&extra), arg::also_writes(&mut to));
    unsafe {
        stream.context().new_stream()?.launch(
            &module.function("through_struct")?,
            one_thread(),
            args,
        )?
    };
    assert_eq!(stream.download(&to)?, [42]);
    Ok(())
}

fn list_is_built_at_run_time(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, x, y) =
        (module.function("saxpy<double>")?, stream.upload(&[2.0f64])?, stream.upload(&[1.0f64])?);
    for element in [ElementType::F64, ElementType::I64] {
        let (mut raw, mut list) = (y.raw().clone(), ArgList::new());
        list.push(1)
            .push(3.0f64)
            .push(arg::typed(x.raw(), element))
            .push(arg::typed_mut(&mut raw, ElementType::F64));
        let result = unsafe { stream.launch(&saxpy, one_thread(), &list) };
        if element == ElementType::I64 {
            assert_fails(
                result,
                InvalidArgument,
                &["expected a buffer of f64, found a buffer of i64"],
            );
        }
    }
    assert_eq!(stream.download(&y)?, [7.0]);
    Ok(())
}

fn vectors_need_their_alignment(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (sum4, mut out) = (module.function("sum4")?, stream.alloc_zeros::<f32>(1)?);
    let floats = stream.upload(&[0.0f32, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0])?;
    let mut loosely = |range| unsafe {
        stream.launch(
            &sum4,
            one_thread(),
            (arg::typed(floats.slice(range)?.raw(), ElementType::F32), &mut out),
        )
    };
    assert_fails(loosely(1..5), InvalidArgument, &["misaligned", "16"]);
    assert_fails(loosely(0..3), InvalidArgument, &["whole number of float4"]);
    loosely(0..4)?;
    assert_fails(
        unsafe { stream.launch(&sum4, one_thread(), (&floats, &mut out)) },
        InvalidArgument,
        &["4 × f32"],
    );
    unsafe {
        stream.launch(&sum4, one_thread(), (floats.cast::<Float4>()?.slice(1..)?, &mut out))?
    };
    assert_eq!(stream.download(&out)?, [10.0]);
    Ok(())
}

fn atomics_take_over_a_buffer(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (input, counts) = (stream.upload(&[2u8, 0, 2, 2])?, stream.upload(&[10u32, 20, 30])?);
    let address = counts.raw().address();
    let counts = DeviceBuffer::<DeviceAtomic<u32>>::from_inner(counts);
    for stream in [&stream, &stream.context().new_stream()?] {
        unsafe {
            stream.launch(&module.function("histogram")?, Grid::new(1, 4), (&input, &counts))?
        };
    }
    let counts = counts.into_inner();
    assert_eq!((stream.download(&counts)?, counts.raw().address()), (vec![12, 20, 36], address));
    Ok(())
}

fn handles_of_another_context_are_refused(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (other, kernel) =
        (Context::separate(device)?.default_stream(), module.function("bounded")?);
    let (mut ours, mut theirs) = (stream.upload(&[1])?, other.upload(&[2])?);
    assert_eq!(stream.context(), &Context::new(device)?);
    for result in [
        unsafe { stream.launch(&kernel, one_thread(), (&mut theirs,)) }.map(drop),
        unsafe { other.launch(&kernel, one_thread(), (&mut theirs,)) }.map(drop),
        unsafe { stream.launch(&kernel, one_thread(), (&mut ours, arg::also_reads(&theirs))) }
            .map(drop),
        unsafe { stream.submit(&[anywarp::Access::read(&theirs)], |_| ()) },
        stream.copy(&theirs, &mut ours).map(drop),
        stream.fill(&mut theirs, 0).map(drop),
        stream.upload_into(&[0], &mut theirs).map(drop),
        stream.download(&theirs).map(drop),
        stream.wait_for(&other.event()?).map(drop),
        stream.alloc_zeros_in::<u8>(&other.context().default_pool(), 1).map(drop),
    ] {
        assert_fails(result, InvalidArgument, &["another context", "also on"]);
    }
    assert_eq!([stream.download(&ours)?, other.download(&theirs)?], [[1], [2]]);
    Ok(())
}
