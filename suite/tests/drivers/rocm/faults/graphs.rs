//! Graphs that ROCm would run out of order, or not at all.

use super::on_mock;
use anywarp::{Access, Native};
use anywarp_suite::native::fill;
use anywarp_suite::{Outcome, Suite, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        native_work_waits_for_another_branch, every_successor_waits, native_work_may_enqueue_nothing,
        long_graph_runs_and_is_updated, updates_do_not_use_up_memory, two_threads_build_graphs,
    );
}

fn native_work_waits_for_another_branch() -> Outcome {
    on_mock(|stream| {
        let (mut x, mut y) = (stream.alloc_zeros::<u32>(1)?, stream.alloc_zeros::<u32>(1)?);
        let device = stream.context().device();
        let three = |native: &Native<'_>| unsafe {
            assert_eq!(fill(device, native.stream(), native.address(0), 3, 1), 0)
        };
        let (graph, ()) = stream.record(|r| {
            r.fill(&mut x, 1)?;
            r.fill(&mut y, 2)?;
            unsafe { r.submit(&[Access::write(&mut y)], three) }
        })?;
        unsafe { stream.replay(&graph)? };
        assert_eq!([stream.download(&x)?, stream.download(&y)?], [[1], [3]]);
        Ok(())
    })
}

fn every_successor_waits() -> Outcome {
    on_mock(|stream| {
        let (mut x, mut copies) = (stream.alloc_zeros::<u32>(1)?, stream.alloc_zeros::<u32>(8)?);
        let (graph, ()) = stream.record(|r| {
            r.fill(&mut x, 7)?;
            (0..8).try_for_each(|at| r.copy(&x, &mut copies.slice_mut(at..=at)?).map(drop))
        })?;
        unsafe { stream.replay(&graph)? };
        assert_eq!(stream.download(&copies)?, [7; 8]);
        Ok(())
    })
}

fn native_work_may_enqueue_nothing() -> Outcome {
    on_mock(|stream| {
        let mut x = stream.alloc_zeros::<u32>(1)?;
        let (graph, _) = stream.record(|r| {
            (0..2).try_for_each(|_| unsafe { r.submit(&[Access::write(&mut x)], |_| ()) })?;
            r.fill(&mut x, 4)
        })?;
        unsafe { stream.replay(&graph)? };
        assert_eq!(stream.download(&x)?, [4]);
        Ok(())
    })
}

fn long_graph_runs_and_is_updated() -> Outcome {
    const STEPS: u32 = 17_000;
    on_mock(|stream| {
        let (mut x, mut old, mut new) =
            (stream.upload(&[0])?, stream.upload(&[0])?, stream.upload(&[0u32])?);
        let (mut graph, _) = stream.record(|r| {
            (1..=STEPS).try_for_each(|step| r.fill(&mut x, step).map(drop))?;
            r.copy(&x, &mut old)
        })?;
        graph.replace_buffer(&old, &mut new)?;
        unsafe { stream.replay(&graph)? };
        assert_eq!([stream.download(&old)?, stream.download(&new)?], [[0], [STEPS]]);
        Ok(())
    })
}

fn updates_do_not_use_up_memory() -> Outcome {
    on_mock(|stream| {
        let (mut a, mut b) = (stream.alloc_zeros::<u32>(1)?, stream.alloc_zeros::<u32>(1)?);
        let (mut graph, ()) =
            stream.record(|r| (0..100).try_for_each(|step| r.fill(&mut a, step).map(drop)))?;
        let before = stream.context().free_memory()?;
        // That is 100,000 updates, and the mock takes 512 bytes for each.
        for _ in 0..1000 {
            graph.swap_buffers(&mut a, &mut b)?;
            unsafe { stream.replay(&graph)? };
        }
        stream.context().synchronize()?;
        assert!(before.saturating_sub(stream.context().free_memory()?) < 16 << 20);
        assert_eq!([stream.download(&a)?, stream.download(&b)?], [[99], [99]]);
        Ok(())
    })
}

fn two_threads_build_graphs() -> Outcome {
    on_mock(|stream| {
        let builds = || {
            let mut x = stream.alloc_zeros::<u32>(1)?;
            let (steps, ()) =
                stream.record(|r| (0..2000).try_for_each(|step| r.fill(&mut x, step).map(drop)))?;
            (0..20).try_for_each(|_| stream.record(|r| unsafe { r.replay(&steps) }).map(drop))
        };
        std::thread::scope(|scope| {
            let other = scope.spawn(builds);
            Ok(builds().and(other.join().unwrap())?)
        })
    })
}
