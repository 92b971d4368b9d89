//! Graphs and captures.

use crate::{Rig, on_each_back_end};
use anywarp_hal::*;
use anywarp_suite::{Outcome, Suite};
use std::ffi::c_void;

pub fn add(suite: &mut Suite) {
    on_each_back_end!(suite; graph_runs_its_nodes_in_order_and_can_be_updated);
}

fn graph_runs_its_nodes_in_order_and_can_be_updated(rig: &Rig) -> Outcome {
    unsafe extern "C" fn count(byte: *mut c_void) {
        unsafe { *byte.cast::<u8>() += 1 };
    }
    let (context, counter) = (&rig.context, rig.pinned(&[0])?);
    let (halves, out) =
        (context.alloc(MemoryKind::Device, 2)?, context.alloc(MemoryKind::Device, 4)?);
    rig.run(Command::Fill { dst: out, pattern: Pattern::U8(0), count: 4 })?;
    unsafe {
        let (private, job) =
            (context.create_stream(0)?, HostFn { call: count, data: counter as _ });
        let capture = context
            .capture(private, &mut || context.execute(private, Command::Host(job)).unwrap())?;
        context.destroy_stream(private)?;
        let both = |dst| Command::Copy { dst, src: halves, bytes: 2 };
        let nodes: [(_, &[u32]); 5] = [
            (Work::Captured(capture), &[]),
            (Work::Command(Command::Fill { dst: halves, pattern: Pattern::U8(9), count: 1 }), &[]),
            (Work::Command(Command::Copy { dst: halves + 1, src: counter, bytes: 1 }), &[0]),
            (Work::Join, &[1, 2]),
            (Work::Command(both(out)), &[3]),
        ];
        let graph = context.create_graph(&nodes.map(|(work, after)| Node { work, after }))?;
        context.run_graph(rig.stream, graph)?;
        assert!(context.update_graph(graph, 4, both(out + 2))?);
        context.run_graph(rig.stream, graph)?;
        assert_eq!(rig.read(out, 4)?, [9, 1, 9, 2]);
        context.destroy_graph(graph)?;
        Ok(context.destroy_capture(capture)?)
    }
}
