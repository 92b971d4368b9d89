//! Allocation, copies and fills.

use crate::{Rig, on_each_back_end};
use anywarp_hal::*;
use anywarp_suite::{Outcome, Suite, skip};

pub fn add(suite: &mut Suite) {
    on_each_back_end!(suite; every_kind_of_memory_holds_a_copy, pool_allocates_in_stream_order, fills_stay_in_bounds, rows_are_copied_at_their_pitch, peer_copies_what_is_opened_to_it, allocations_have_names_for_other_processes);
}

fn every_kind_of_memory_holds_a_copy(rig: &Rig) -> Outcome {
    let bytes: Vec<u8> = (0..=250).collect();
    let src = rig.pinned(&bytes)?;
    for kind in [MemoryKind::Device, MemoryKind::Pinned, MemoryKind::Managed] {
        let dst = rig.context.alloc(kind, bytes.len())?;
        assert_eq!(dst % 256, 0);
        rig.run(Command::Copy { dst, src, bytes: bytes.len() })?;
        assert_eq!(rig.read(dst + 1, 250)?, bytes[1..]);
        unsafe { rig.context.free(kind, dst)? };
    }
    Ok(())
}

fn pool_allocates_in_stream_order(rig: &Rig) -> Outcome {
    let Some(pool) = rig.context.create_pool()? else { return skip("the back end has no pools") };
    unsafe {
        let dst = rig.context.alloc_ordered(pool, rig.stream, 1000)?;
        assert_eq!(dst % 256, 0);
        rig.run(Command::Fill { dst, pattern: Pattern::U8(9), count: 1000 })?;
        assert_eq!(rig.read(dst, 1000)?, [9; 1000]);
        rig.context.free_ordered(rig.stream, dst)?;
        rig.context.sync_stream(rig.stream)?;
        rig.context.trim_pool(pool)?;
        Ok(rig.context.destroy_pool(pool)?)
    }
}

fn fills_stay_in_bounds(rig: &Rig) -> Outcome {
    let dst = rig.context.alloc(MemoryKind::Device, 20)?;
    rig.run(Command::Fill { dst, pattern: Pattern::U8(7), count: 20 })?;
    rig.run(Command::Fill { dst: dst + 2, pattern: Pattern::U16(0x0201), count: 2 })?;
    rig.run(Command::Fill { dst: dst + 8, pattern: Pattern::U32(0x0605_0403), count: 2 })?;
    assert_eq!(rig.read(dst, 20)?, [7, 7, 1, 2, 1, 2, 7, 7, 3, 4, 5, 6, 3, 4, 5, 6, 7, 7, 7, 7]);
    Ok(())
}

fn rows_are_copied_at_their_pitch(rig: &Rig) -> Outcome {
    let src = Rows { address: rig.pinned(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?, pitch: 3 };
    let dst = Rows { address: rig.context.alloc(MemoryKind::Device, 12)?, pitch: 4 };
    rig.run(Command::Fill { dst: dst.address, pattern: Pattern::U8(0), count: 12 })?;
    rig.run(Command::CopyRows { dst, src, width: 2, height: 3 })?;
    assert_eq!(rig.read(dst.address, 12)?, [1, 2, 0, 0, 4, 5, 0, 0, 7, 8, 0, 0]);
    Ok(())
}

fn peer_copies_what_is_opened_to_it(rig: &Rig) -> Outcome {
    let (peer, pool) =
        (unsafe { rig.device.open(ContextKind::Separate)? }, rig.context.create_pool()?);
    let is_open = unsafe { rig.context.open_to_peer(peer.native(), pool)? };
    assert_eq!(is_open, !rig.device.info().is_host);
    if !is_open {
        return Ok(());
    }
    let (stream, event) = (peer.create_stream(0)?, rig.context.create_event(false)?);
    let dst = rig.pinned(&[0; 4])?;
    unsafe {
        let src = match pool {
            Some(pool) => rig.context.alloc_ordered(pool, rig.stream, 4)?,
            None => rig.context.alloc(MemoryKind::Device, 4)?,
        };
        rig.run(Command::Fill { dst: src, pattern: Pattern::U8(5), count: 4 })?;
        rig.context.record_event(rig.stream, event)?;
        peer.wait_event(stream, event)?;
        peer.execute(stream, Command::Copy { dst, src, bytes: 4 })?;
        peer.sync_stream(stream)?;
    }
    assert_eq!(rig.read(dst, 4)?, [5; 4]);
    Ok(())
}

/// Opening one takes another process, which the runtime's tests have.
fn allocations_have_names_for_other_processes(rig: &Rig) -> Outcome {
    let name = || unsafe { rig.context.ipc_name(rig.context.alloc(MemoryKind::Device, 2 << 20)?) };
    match name() {
        Ok(first) => {
            assert_ne!(first, name()?);
            assert!(unsafe { rig.context.ipc_open(&first) }.is_err());
        }
        Err(error) => assert!(rig.device.info().is_host && error.cause() == Cause::Unsupported),
    }
    Ok(())
}
