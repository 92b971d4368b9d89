//! Recording and replaying on real devices.
//!
//! Every kernel here stays within the buffers that it is given.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{compile, one_thread, start};
use anywarp::ErrorKind::{DeviceFault, InvalidArgument};
use anywarp::{Access, Context, CpuOptions, Device, Graph, Grid, Native, Pitched, Source, Tensor};
use anywarp_suite::native::{self as driver, is_hip};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, eventually, gpu, isolated, tests};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        only_needed_edges_are_drawn, every_kind_of_copy_and_fill_is_recorded, uploads_are_snapshots_and_new_buffers_outlive_the_graph,
        waiting_is_refused_and_the_recording_goes_on, lent_stream_ends_with_the_recording, native_work_runs_on_each_replay_in_order,
        globals_order_their_modules_launches, replay_can_be_recorded, grouped_launches_are_recorded, many_readers_are_joined,
        independent_kernels_overlap, fault_in_a_replay_is_reported, grids_can_be_changed, temporaries_share_memory,
        temporary_that_another_graph_reads_is_not_shared, buffer_that_outlives_the_recording_keeps_its_contents,
    );
    tests!(suite; checker_sees_replays, native_wait_spoils_only_its_own_capture);
}

fn edges(graph: &Graph) -> Vec<String> {
    let dot = graph.to_dot();
    dot.lines()
        .filter(|line| line.contains("->"))
        .map(|line| line.replace([' ', ';'], ""))
        .collect()
}

fn only_needed_edges_are_drawn(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let add = module.function("add")?;
    let [mut a, mut b, mut c, mut d] = [(); 4].map(|()| stream.alloc_zeros::<i32>(1).unwrap());
    let (graph, _) = stream.record(|r| unsafe {
        r.fill(&mut a, 1)?;
        r.launch(&add, one_thread(), (&a, &a, &mut b, 1))?;
        r.copy(&a, &mut c)?;
        r.launch(&add, one_thread(), (&b, &c, &mut d, 1))?;
        r.launch(&add, one_thread(), (&d, &b, &mut a, 1))
    })?;
    assert_eq!(edges(&graph), ["0->1", "0->2", "1->3", "2->3", "3->4"]);
    assert!(graph.to_dot().contains(r#"1 [label="1: add\n[1, 1, 1] blocks of [1, 1, 1]"];"#));
    assert_eq!(stream.download(&a)?, [0]);
    std::thread::scope(|scope| scope.spawn(|| unsafe { stream.replay(&graph) }).join().unwrap())?;
    assert_eq!(stream.download(&a)?, [5]);
    let (empty, ()) = stream.record(|_| Ok(()))?;
    unsafe { stream.replay(&empty)?.wait()? };
    let other = Context::separate(&Device::cpu()?)?.default_stream();
    assert_fails(unsafe { other.replay(&graph) }, InvalidArgument, &["another context"]);
    Ok(())
}

fn every_kind_of_copy_and_fill_is_recorded(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let (mut bytes, mut shorts) = (stream.alloc_zeros::<u8>(3)?, stream.alloc_zeros::<u16>(3)?);
    let (mut wide, mut corner) = (stream.alloc_zeros::<u64>(5000)?, stream.alloc_zeros::<i32>(4)?);
    let (mut src, mut dst) = (stream.context().alloc_pinned(6)?, stream.context().alloc_pinned(6)?);
    let mut tensor = Tensor::from_buffer(stream.alloc_zeros::<i32>(6)?, &[2, 3])?;
    let (graph, turned) = stream.record(|r| {
        r.fill(&mut *bytes.slice_mut(1..)?, 7)?;
        r.fill(&mut shorts, 0x102)?;
        r.fill(&mut wide, 1 << 40 | 3)?;
        r.copy_2d(&src, &mut corner, Pitched { width: 2, height: 2, src_pitch: 3, dst_pitch: 2 })?;
        r.copy(&src, &mut *tensor.as_buffer_mut()?)?;
        r.copy(&src, &mut dst)?;
        tensor.view().transpose(0, 1)?.to_contiguous(r)
    })?;
    src.write()?.copy_from_slice(&[1, 2, 3, 4, 5, 6]);
    unsafe { stream.replay(&graph)? };
    assert_eq!(*dst.read()?, [1, 2, 3, 4, 5, 6]);
    assert_eq!(
        (stream.download(&bytes)?, stream.download(&shorts)?),
        (vec![0, 7, 7], vec![0x102; 3])
    );
    assert_eq!(stream.download(&wide)?, [1 << 40 | 3; 5000]);
    assert_eq!(stream.download(&corner)?, [1, 2, 4, 5]);
    assert_eq!(stream.download(&*turned.as_buffer()?)?, [1, 4, 2, 5, 3, 6]);
    Ok(())
}

fn uploads_are_snapshots_and_new_buffers_outlive_the_graph(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, mut values) = (module.function("saxpy<int>")?, vec![1, 2]);
    drop(stream.upload(&[0xffu8; 8])?);
    let (graph, (y, flags)) = stream.record(|r| unsafe {
        let (x, mut y) = (r.alloc_filled(10, 2)?, r.upload(&values)?);
        values.fill(0);
        r.launch(&saxpy, Grid::new(1, 2), (2, 3, &x, &mut y))?;
        let mut flags = r.alloc_uninit::<bool>(8)?;
        r.fill(&mut flags, true).map(|_| (y, flags))
    })?;
    drop((saxpy, module));
    assert_eq!(
        (stream.download(&y)?, stream.download(&*flags.cast::<u8>()?)?),
        (vec![1, 2], vec![0; 8])
    );
    // If the graph had let go of `x`, this would get its memory.
    let other = stream.alloc_filled(-1, 2)?;
    unsafe { stream.replay(&graph).and(stream.replay(&graph))? };
    drop(graph);
    assert_eq!((stream.download(&y)?, stream.download(&other)?), (vec![31, 32], vec![-1; 2]));
    assert_eq!(stream.download(&flags)?, [true; 8]);
    Ok(())
}

fn waiting_is_refused_and_the_recording_goes_on(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let (mut x, untouched, event) = (stream.upload(&[1])?, stream.upload(&[2])?, stream.event()?);
    let mut pinned = stream.context().alloc_pinned::<i32>(1)?;
    let (graph, _) = stream.record(|r| {
        let token = r.fill(&mut x, 3)?;
        r.copy(&x, &mut pinned)?;
        for (call, result) in [
            ("synchronize", r.synchronize()),
            ("synchronize", r.context().synchronize()),
            ("download", r.download(&untouched).map(drop)),
            ("download", r.download_into(&x, &mut [0])),
            ("download", r.download_async(&x).map(drop)),
            ("download", stream.download(&x).map(drop)),
            ("read", pinned.read().map(drop)),
            ("write", pinned.write().map(drop)),
            ("event", r.event().map(drop)),
            ("event", r.wait_for(&event).map(drop)),
            ("callback", r.callback(|| ()).map(drop)),
            ("completed", token.is_complete().map(drop)),
            ("wait", token.wait()),
            ("wait", pollster::block_on(token)),
        ] {
            assert_fails(result, InvalidArgument, &[call, "while recording"]);
        }
        assert!(r.is_recording() && !stream.is_recording());
        assert_eq!(stream.download(&untouched)?, [2]);
        r.copy(&untouched, &mut x)
    })?;
    unsafe { stream.replay(&graph)? };
    assert_eq!((pinned.read()?[0], stream.download(&x)?), (3, vec![2]));
    Ok(())
}

fn lent_stream_ends_with_the_recording(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let mut x = stream.upload(&[1])?;
    let (_, kept) = stream.record(|r| Ok(r.clone()))?;
    assert_fails(kept.fill(&mut x, 2), InvalidArgument, &["has returned"]);
    assert_fails(kept.alloc_zeros::<u8>(1), InvalidArgument, &["has returned"]);
    assert_fails(stream.record(|r| r.fill(&mut x, 3).and(r.synchronize())), InvalidArgument, &[]);
    let panicking = |r: &anywarp::Stream| unsafe {
        r.submit(&[Access::write(&mut x)], |_| std::panic::resume_unwind(Box::new(())))
    };
    assert!(catch_unwind(AssertUnwindSafe(|| stream.record::<()>(panicking))).is_err());
    stream.context().synchronize()?;
    assert_eq!(stream.download(&x)?, [1]);
    Ok(())
}

fn native_work_runs_on_each_replay_in_order(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let (mut pinned, count) =
        (stream.context().alloc_pinned::<usize>(1)?, Arc::new(AtomicUsize::new(0)));
    let (counted, mut out) = (count.clone(), stream.alloc_zeros(1)?);
    let (graph, _) = stream.record(|r| unsafe {
        r.submit(&[], |native| native.run_on_host(move || _ = counted.fetch_add(1, SeqCst)))??;
        r.submit(&[], |_| ())?;
        r.submit(&[Access::write(&mut pinned)], |native| {
            let (address, count) = (native.address(0), count.clone());
            native.run_on_host(move || *(address as *mut usize) += count.load(SeqCst))
        })??;
        r.copy(&pinned, &mut out)
    })?;
    assert_eq!(edges(&graph), ["0->1", "1->2", "2->3"]);
    assert_eq!(count.load(SeqCst), 0);
    (0..3).try_for_each(|_| unsafe { stream.replay(&graph).map(drop) })?;
    drop(graph);
    assert_eq!(stream.download(&out)?, [1 + 2 + 3]);
    assert!(eventually(|| Arc::strong_count(&count) == 1));
    Ok(())
}

fn native_wait_spoils_only_its_own_capture() -> Outcome {
    let device = gpu()?;
    let (stream, _) = start(&device)?;
    let mut x = stream.upload(&[1u32])?;
    let (graph, ()) = stream.record(|r| unsafe {
        let waiting = r.submit(&[], |native| driver::synchronize(&device, native.stream()));
        assert_fails(waiting, InvalidArgument, &["can't wait for the device"]);
        std::thread::scope(|scope| {
            let fill = |native: &Native<'_>| {
                // Left to itself, the driver would fail both this and the capture.
                scope.spawn(|| stream.context().synchronize().unwrap());
                anywarp_suite::linger();
                assert_eq!(driver::fill(&device, native.stream(), native.address(0), 9, 1), 0);
            };
            r.submit(&[Access::write(&mut x)], fill)
        })
    })?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&x)?, [9]);
    Ok(())
}

fn globals_order_their_modules_launches(device: &Device) -> Outcome {
    let text = "__device__ int total; __global__ void take(int* out) { *out = total++; }";
    let (stream, module) = compile(device, text)?;
    let (take, mut total) = (module.function("take")?, module.global::<i32>("total")?);
    let mut out = stream.alloc_zeros::<i32>(3)?;
    let (mut graph, _) = stream.record(|r| unsafe {
        r.fill(&mut total, 10)?;
        r.launch(&take, one_thread(), (out.slice_mut(..1)?,))?;
        r.launch(&take, one_thread(), (out.slice_mut(1..2)?,))?;
        r.copy(&total, &mut *out.slice_mut(2..)?)
    })?;
    assert_eq!(edges(&graph), ["0->1", "1->2", "2->3"]);
    assert_fails(
        graph.replace_buffer(&total, &mut stream.upload(&[0])?),
        InvalidArgument,
        &["global"],
    );
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&out)?, [10, 11, 12]);
    Ok(())
}

fn replay_can_be_recorded(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (saxpy, x, mut y) =
        (module.function("saxpy<int>")?, stream.upload(&[1])?, stream.upload(&[0])?);
    let (twice, _) = stream.record(|outer| unsafe {
        let (once, _) = outer.record(|r| r.launch(&saxpy, one_thread(), (1, 5, &x, &mut y)))?;
        outer.replay(&once).and(outer.replay(&once))
    })?;
    unsafe { stream.replay(&twice)? };
    assert_eq!((stream.download(&y)?, edges(&twice)), (vec![10], vec!["0->1".to_owned()]));
    Ok(())
}

fn grouped_launches_are_recorded(device: &Device) -> Outcome {
    let text = "#include <cooperative_groups.h>
        __global__ void cross(int* out, int base) {
            out[blockIdx.x] = base + blockIdx.x;
            cooperative_groups::this_grid().sync();
            out[2 + blockIdx.x] = out[1 - blockIdx.x];
        }
        __global__ void big(int* out) { extern __shared__ int room[]; room[16000] = 4; *out = room[16000]; }";
    let (stream, module) = compile(device, text)?;
    let (mut out, grid) = (stream.alloc_zeros::<i32>(5)?, Grid::new(2, 1));
    let recorded = stream.record(|r| unsafe {
        let big = if device.supports_clusters() { grid.cluster(2) } else { one_thread() };
        r.launch(&module.function("big")?, big.shared_memory(1 << 16), (out.slice_mut(4..)?,))?;
        r.launch(&module.function("cross")?, grid.cooperative(), (&mut out, 10))
    });
    if is_hip(device) {
        assert_fails(recorded, anywarp::ErrorKind::Unsupported, &["record a cooperative launch"]);
        return Ok(());
    }
    let (mut graph, cross) = recorded?;
    graph.set_scalar(&cross, 1, 20)?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&out)?, [20, 21, 21, 20, 4]);
    Ok(())
}

fn many_readers_are_joined(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let mut x = stream.alloc_zeros::<usize>(100)?;
    let (graph, copies) = stream.record(|r| {
        (0..100).try_for_each(|at| r.upload_into(&[at], &mut *x.slice_mut(at..=at)?).map(drop))?;
        (0..100).map(|_| r.duplicate(&x)).collect::<anywarp::Result<Vec<_>>>()
    })?;
    assert_eq!(edges(&graph).len(), 200);
    unsafe { stream.replay(&graph)? };
    for copy in copies {
        assert_eq!(stream.download(&copy)?, Vec::from_iter(0..100));
    }
    Ok(())
}

/// Each kernel waits a while to meet the other, through memory that the runtime doesn't know of.
fn independent_kernels_overlap(device: &Device) -> Outcome {
    if is_hip(device) {
        return anywarp_suite::skip("under ROCm a graph's steps run one after another");
    }
    let text = "__global__ void meet(int* arrived, int* met) {
        atomicAdd(arrived, 1);
        for (long long start = clock64(); atomicAdd(arrived, 0) < 2 && clock64() - start < 8000000000;) {}
        *met = atomicAdd(arrived, 0);
    }";
    let device = if device.is_cpu() {
        Device::cpu_with(CpuOptions::new().threads(2))?
    } else {
        device.clone()
    };
    let (stream, module) = compile(&device, text)?;
    let (meet, arrived, mut met) =
        (module.function("meet")?, stream.upload(&[0])?, stream.upload(&[0, 0])?);
    let (graph, ()) = stream.record(|r| {
        (0..2).try_for_each(|at| unsafe {
            r.launch(&meet, one_thread(), (arrived.device_ptr(), met.slice_mut(at..=at)?)).map(drop)
        })
    })?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&met)?, [2, 2]);
    Ok(())
}

fn fault_in_a_replay_is_reported(device: &Device) -> Outcome {
    anywarp_suite::need_reported_faults(device.arch())?;
    let body = || {
        let (stream, module) = start(device)?;
        let (graph, _) =
            stream.record(|r| unsafe { r.launch(&module.function("trap")?, one_thread(), ()) })?;
        assert_fails(
            unsafe { stream.replay(&graph) }.and_then(|token| token.wait()),
            DeviceFault,
            &[],
        );
        assert_fails(unsafe { stream.replay(&graph) }, DeviceFault, &[]);
        assert_fails(stream.record(|_| Ok(())), DeviceFault, &[]);
        Ok(())
    };
    isolated(body).map(drop)
}

fn checker_sees_replays() -> Outcome {
    let context = Context::new(&Device::cpu_with(CpuOptions::new().check(true))?)?;
    let source = Source::text("poke.cu", "__global__ void poke(int at, int* out) { out[at] = 1; }");
    let (stream, poke) = (context.default_stream(), context.compile(source)?.function("poke")?);
    let (mut old, mut new) = (stream.alloc_zeros::<i32>(4)?, stream.alloc_zeros::<i32>(4)?);
    let (mut graph, launch) =
        stream.record(|r| unsafe { r.launch(&poke, one_thread(), (3, &mut old)) })?;
    graph.replace_buffer(&old, &mut new)?;
    unsafe { stream.replay(&graph)?.wait()? };
    graph.set_scalar(&launch, 0, 4)?;
    assert_fails(unsafe { stream.replay(&graph)?.wait() }, DeviceFault, &["`out`"]);
    Ok(())
}

fn grids_can_be_changed(device: &Device) -> Outcome {
    let text = "__global__ void count(int* total) { atomicAdd(total, 1); }";
    let (stream, module) = compile(device, text)?;
    let (count, mut total) = (module.function("count")?, stream.alloc_zeros::<i32>(1)?);
    let (mut graph, tokens) = stream.record(|r| {
        let filled = r.fill(&mut total, 0)?;
        let mut launch = |blocks| unsafe { r.launch(&count, Grid::new(blocks, 1), (&mut total,)) };
        Ok([filled, launch(1)?, launch(0)?, launch(1)?])
    })?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&total)?, [2]);
    let mut grids = vec![
        (Grid::new(3, 5), 15),
        (Grid::new((2, 2), (3, 1, 2)).shared_memory(1000), 24),
        (Grid::new(0, 5), 0),
        (Grid::new(7, 1).shared_memory(3), 7),
        (Grid::new(4, 2), 8),
    ];
    // ROCm can't record a cooperative launch.
    if device.supports_cooperative_launch() && !device.id().starts_with("hip") {
        grids.extend([(Grid::new(1, 9).cooperative(), 9), (Grid::new(2, 2), 4)]);
    }
    for (grid, threads) in grids {
        graph.set_grid(&tokens[2], grid)?;
        assert_fails(graph.set_grid(&tokens[2], Grid::new(1, 5000)), InvalidArgument, &["5000"]);
        unsafe { stream.replay(&graph)? };
        assert_eq!(stream.download(&total)?, [2 + threads], "{grid:?}");
    }
    assert_fails(graph.set_grid(&tokens[0], one_thread()), InvalidArgument, &["not of a launch"]);
    Ok(())
}

fn temporaries_share_memory(device: &Device) -> Outcome {
    let context = Context::separate(device)?;
    let stream = context.default_stream();
    let add = context.compile(Source::text("kernels.cu", crate::KERNELS))?.function("add")?;
    for (len, most) in [(1 << 18, 4), (128, 12)] {
        let mut x = stream.alloc_filled(1, len)?;
        let (graph, last) = stream.record(|r| {
            (0..100).try_fold(r.duplicate(&x)?, |sum, _| unsafe {
                let mut next = r.alloc_uninit::<i32>(len)?;
                r.launch(&add, Grid::cover(len, 128), (&sum, &x, &mut next, len as i32))
                    .map(|_| next)
            })
        })?;
        let used = context.default_pool().stats().used;
        assert!(used <= most * 4 * len, "{used} bytes for {len}");
        assert_eq!(stream.download(&last)?, vec![0; len]);
        for value in 1..3 {
            stream.fill(&mut x, value)?;
            unsafe { stream.replay(&graph)? };
            assert_eq!(stream.download(&last)?, vec![101 * value; len]);
        }
    }
    Ok(())
}

fn temporary_that_another_graph_reads_is_not_shared(device: &Device) -> Outcome {
    const LEN: usize = 1 << 18;
    let (stream, _) = start(device)?;
    let (first, (second, copy)) = stream.record(|r| {
        let made = r.alloc_filled(7, LEN)?;
        let second = stream.record(|inner| inner.duplicate(&made))?;
        drop(made);
        r.alloc_filled(8, LEN).map(|_| second)
    })?;
    unsafe { stream.replay(&first).and(stream.replay(&second))? };
    assert_eq!(stream.download(&copy)?, vec![7; LEN]);
    Ok(())
}

fn buffer_that_outlives_the_recording_keeps_its_contents(device: &Device) -> Outcome {
    const LEN: usize = 1 << 16;
    let text = "__global__ void add(int* x, int by) { x[blockIdx.x * 256 + threadIdx.x] += by; }";
    let (stream, module) = compile(device, text)?;
    let add = module.function("add")?;
    let (mut graph, (mut total, unused, token)) = stream.record(|r| unsafe {
        let dropped =
            [r.alloc_filled(7, LEN)?, r.alloc_filled(8, LEN)?].map(|it| it.raw().address());
        let mut total = r.alloc_uninit::<i32>(LEN)?;
        let token = r.launch(&add, Grid::cover(LEN, 256), (&mut total, 1))?;
        let unused = r.alloc_uninit::<i32>(LEN)?;
        assert_eq!([total.raw().address(), unused.raw().address()], dropped);
        Ok((total, unused, token))
    })?;
    unsafe { stream.replay(&graph).and(stream.replay(&graph))? };
    assert_eq!([stream.download(&total)?, stream.download(&unused)?], [vec![2; LEN], vec![0; LEN]]);
    stream.fill(&mut total, 100)?;
    graph.set_scalar(&token, 1, 5)?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&total)?, vec![105; LEN]);
    Ok(())
}
