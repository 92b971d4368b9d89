//! Changing a graph's scalars and buffers between replays.
//!
//! Every kernel here stays within the buffers that it is given.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{one_thread, start};
use anywarp::ErrorKind::{InvalidArgument, NotFound};
use anywarp::{Access, Context, Device, Grid, Pitched, arg};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        each_replay_has_the_scalars_of_its_time, wrong_scalars_are_refused, parts_follow_a_replaced_buffer,
        replacement_may_be_another_kind_of_memory, swapping_iterates, wrong_replacements_change_nothing,
        replacement_has_the_same_valid_values,
    );
}

fn each_replay_has_the_scalars_of_its_time(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, x, mut y) =
        (module.function("saxpy<int>")?, stream.upload(&[1])?, stream.upload(&[0])?);
    let mut step = |stream: &anywarp::Stream| unsafe {
        stream.launch(&saxpy, one_thread(), (1, arg::variable("a", 1000), &x, &mut y))
    };
    step(&stream)?;
    let (mut graph, last) = stream.record(|r| step(r).and(step(r)))?;
    for a in 1..=100 {
        graph.set_variable("a", a)?;
        unsafe { stream.replay(&graph)? };
    }
    graph.set_scalar(&last, 0, 0)?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&y)?, [1000 + 2 * 5050 + 100]);
    Ok(())
}

fn wrong_scalars_are_refused(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, x, mut y) =
        (module.function("saxpy<float>")?, stream.upload(&[1f32])?, stream.upload(&[0f32])?);
    let (mut graph, (launch, fill)) = stream.record(|r| unsafe {
        let fill = r.fill(&mut y, 1.0)?;
        let args = (arg::variable("both", 1), arg::variable("both", 2f32), &x, &mut y);
        Ok((r.launch(&saxpy, one_thread(), args)?, fill))
    })?;
    assert_fails(graph.set_variable("bath", 0), NotFound, &["`bath`", "both"]);
    assert_fails(
        graph.set_variable("both", 0),
        InvalidArgument,
        &["`a`", "expected f32, found i32"],
    );
    assert_fails(graph.set_scalar(&launch, 1, 2f64), InvalidArgument, &["expected f32, found f64"]);
    assert_fails(graph.set_scalar(&launch, 2, 0u64), InvalidArgument, &["`x`", "replace_buffer"]);
    assert_fails(graph.set_scalar(&launch, 4, 0), InvalidArgument, &["no such parameter"]);
    for token in [fill, stream.fill(&mut y, 0.0)?] {
        assert_fails(graph.set_scalar(&token, 0, 0), InvalidArgument, &["not of a launch"]);
    }
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&y)?, [3.0]);
    Ok(())
}

fn parts_follow_a_replaced_buffer(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (add, x, mut old) =
        (module.function("add")?, stream.upload(&[1, 2, 3])?, stream.upload(&[0; 6])?);
    let (mut graph, _) = stream.record(|r| unsafe {
        r.fill(&mut *old.slice_mut(..1)?, 0x1020304)?;
        r.copy(&*x.slice(2..)?, &mut *old.slice_mut(1..2)?)?;
        r.copy_2d(
            &x,
            &mut *old.slice_mut(2..4)?,
            Pitched { width: 1, height: 2, src_pitch: 2, dst_pitch: 1 },
        )?;
        r.launch(&add, Grid::new(1, 2), (&x, &x, old.slice_mut(4..)?, 2))
    })?;
    let mut longer = stream.upload(&[-1; 8])?;
    graph.replace_buffer(&old, longer.slice_mut(1..)?)?;
    graph.replace_buffer(&x, &stream.upload(&[10, 20, 30])?)?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&longer)?, [-1, 0x1020304, 30, 10, 30, 20, 40, -1]);
    assert_eq!(stream.download(&old)?, [0; 6]);
    Ok(())
}

fn replacement_may_be_another_kind_of_memory(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let [mut first, mut second, mut out] = [(); 3].map(|()| stream.upload(&[0; 4]).unwrap());
    let (mut graph, _) = stream.record(|r| r.fill(&mut first, 7).and(r.copy(&first, &mut out)))?;
    let mut pinned = stream.context().alloc_pinned::<i32>(4)?;
    let mut check = |graph: &anywarp::Graph, middle: &anywarp::DeviceSlice<i32>| -> Outcome {
        stream.fill(&mut out, 0)?;
        unsafe { stream.replay(graph)? };
        assert_eq!([stream.download(middle)?, stream.download(&out)?], [[7; 4]; 2]);
        Ok(())
    };
    graph.replace_buffer(&first, &mut second)?;
    check(&graph, &second)?;
    graph.replace_buffer(&second, &mut pinned)?;
    check(&graph, &pinned)?;
    graph.replace_buffer(&pinned, &mut first)?;
    check(&graph, &first)
}

fn swapping_iterates(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (add, mut a, mut b) = (module.function("add")?, stream.upload(&[1])?, stream.upload(&[0])?);
    let (mut graph, _) =
        stream.record(|r| unsafe { r.launch(&add, one_thread(), (&a, &a, &mut b, 1)) })?;
    for _ in 0..10 {
        unsafe { stream.replay(&graph)? };
        graph.swap_buffers(&mut a, &mut b)?;
    }
    assert_eq!((stream.download(&a)?, stream.download(&b)?), (vec![1024], vec![512]));
    let (one, same) = arg::twice(&mut a);
    assert_fails(graph.swap_buffers(one, same), InvalidArgument, &["overlap"]);
    Ok(())
}

fn wrong_replacements_change_nothing(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let [x, mut y, mut free, lent, hidden] =
        [1f32; 5].map(|value| stream.alloc_filled(value, 8).unwrap());
    let (mut graph, _) = stream.record(|r| unsafe {
        let quads = x.cast::<anywarp::vector::Float4>()?;
        r.launch(
            &module.function("sum4")?,
            one_thread(),
            (&quads, &mut y, arg::also_reads(&hidden)),
        )?;
        r.submit(&[Access::read(&lent)], |_| ())
    })?;
    let elsewhere = Context::separate(&Device::cpu()?)?.default_stream().upload(&[0f32; 8])?;
    let (doubles, longer) = (stream.upload(&[0f64; 8])?, stream.upload(&[0f32; 9])?);
    for (result, cause) in [
        (graph.replace_buffer(&x, &doubles), "expected a buffer of f32, found a buffer of f64"),
        (graph.replace_buffer(&x, free.slice(1..)?), "shorter: it has 7 elements, and needs 8"),
        (
            graph.replace_buffer(&x, &y),
            "node 0 (sum4) already uses the replacement, so the buffers would alias",
        ),
        (graph.replace_buffer(x.slice(..4)?, &free), "both in and outside it"),
        (graph.replace_buffer(&x, longer.slice(1..)?), "misaligned"),
        (graph.replace_buffer(&y, &free), "pass `&mut`"),
        (graph.replace_buffer(&lent, &mut free), "node 1 (native work) has its address"),
        (graph.replace_buffer(&hidden, &mut free), "has its address"),
        (graph.replace_buffer(&free, &longer), "doesn't use it"),
        (graph.replace_buffer(&x, &elsewhere), "another context"),
        (graph.replace_buffer(&x, 1f32), "only a buffer"),
    ] {
        assert_fails(result, InvalidArgument, &[cause]);
    }
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&y)?[..2], [4.0, 1.0]);
    Ok(())
}

fn replacement_has_the_same_valid_values(device: &Device) -> Outcome {
    #[derive(Clone, Copy, anywarp::DeviceCopy, anywarp::DeviceRepr)]
    #[repr(u32)]
    enum Only {
        One,
    }

    let stream = Context::new(device)?.default_stream();
    let (mut numbers, mut choices) = (stream.upload(&[0u32])?, stream.upload(&[Only::One])?);
    let (mut graph, _) = stream.record(|r| r.fill(&mut numbers, 7))?;
    assert_fails(graph.replace_buffer(&numbers, &mut choices), InvalidArgument, &["u32", "Only"]);
    let mut atomics =
        anywarp::DeviceBuffer::<anywarp::DeviceAtomic<u32>>::from_inner(stream.upload(&[0])?);
    graph.replace_buffer(&numbers, &mut atomics)?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&atomics.into_inner())?, [7]);
    Ok(())
}
