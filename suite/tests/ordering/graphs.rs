//! A graph's leases and lifetime, on the scripted back end.

use crate::Rig;
use anywarp::{Access, ConflictPolicy, ErrorKind, StreamOptions};
use anywarp_suite::{Drops, Outcome, Suite, assert_fails, eventually, linger, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        replay_takes_leases_on_just_its_bytes, graph_dropped_during_replay_keeps_all_that_it_uses,
        replaced_buffer_is_leased_and_the_old_one_let_go, recording_leaves_one_stream_without_fences,
    );
}

fn replay_takes_leases_on_just_its_bytes() -> Outcome {
    let rig = Rig::new()?;
    let a = rig.context.new_stream()?;
    let b =
        rig.context.new_stream_with(StreamOptions::new().on_conflict(ConflictPolicy::Refuse))?;
    let (mut x, mut y) = (rig.ones(&a, 4)?, rig.ones(&a, 8)?);
    let (graph, _) = a.record(|r| rig.launch(r, &x, &mut y.slice_mut(..4)?))?;
    assert_eq!(rig.device.pending(&a), 0);
    // SAFETY: the launch stays within its buffers.
    let replay = |stream: &anywarp::Stream| unsafe { stream.replay(&graph) };
    replay(&a)?;
    assert_fails(b.fill(&mut x, 0), ErrorKind::NotReady, &[]);
    assert_fails(b.download(&y), ErrorKind::NotReady, &[]);
    assert_fails(replay(&b), ErrorKind::NotReady, &[]);
    b.copy(&x, &mut *y.slice_mut(4..)?)?;
    replay(&rig.context.new_stream()?)?.wait()?;
    assert_eq!(a.download(&y)?, [1025, 1025, 1025, 1025, 1, 1, 1, 1]);
    Ok(())
}

fn graph_dropped_during_replay_keeps_all_that_it_uses() -> Outcome {
    let (rig, drops) = (Rig::new()?, Drops::default());
    let stream = rig.context.default_stream();
    let mut y = rig.ones(&stream, 4)?;
    let (graph, ()) = stream.record(|r| {
        let (x, mix) = (r.alloc_unpooled::<u32>(4)?, crate::compile_mix(r.context())?);
        crate::launch_mix(&mix, r, &x, &mut y, 0)?;
        r.keep_alive(drops.token());
        let token = drops.token();
        // SAFETY: the job touches nothing.
        unsafe { r.submit(&[Access::read(&x)], |native| native.run_on_host(move || _ = &token))? }
    })?;
    rig.context.synchronize()?;
    // SAFETY: the launch stays within its buffers.
    unsafe { stream.replay(&graph)? };
    drop(graph);
    linger();
    let releases = ["destroy_graph", "destroy_capture", "free", "unload_module"];
    let released = || (drops.count(), releases.map(|method| rig.device.calls(method)));
    assert_eq!(released(), (0, [0; 4]));
    rig.context.synchronize()?;
    assert!(eventually(|| released() == (2, [1; 4])));
    assert_eq!(stream.download(&y)?, [32; 4]);
    Ok(())
}

fn replaced_buffer_is_leased_and_the_old_one_let_go() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let (mut old, mut new) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    let (mut graph, _) = a.record(|r| r.fill(&mut old, 5))?;
    // SAFETY: the graph holds only a fill.
    unsafe { a.replay(&graph)? };
    assert!(old.raw().is_unique());
    graph.replace_buffer(&old, &mut new)?;
    // SAFETY: the graph holds only a fill, and the replacement is writable and of the same type.
    // This replay needs a new native graph, while the first is in use.
    unsafe { a.replay(&graph)? };
    linger();
    assert_eq!((b.download(&new)?, b.download(&old)?), (vec![5; 4], vec![5; 4]));
    assert!(eventually(|| rig.device.calls("destroy_graph") == 1));
    drop((old, new));
    assert_eq!(rig.context.default_pool().stats().used, 512);
    Ok(())
}

fn recording_leaves_one_stream_without_fences() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let mut x = rig.ones(&stream, 4)?;
    let _graph_and_token = stream.record(|r| r.fill(&mut x, 5))?;
    stream.fill(&mut x, 6)?;
    assert_eq!(rig.device.calls("record_event"), 0);
    Ok(())
}
