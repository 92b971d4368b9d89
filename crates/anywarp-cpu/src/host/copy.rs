//! Copies and fills. Large ones are shared with the pool, since one core can't saturate memory.

use super::state::ContextState;
use anywarp_hal::{Address, Command, Pattern, UNWRITTEN};
use anywarp_pool::Pool;
use anywarp_pool::sync::lock;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::copy_nonoverlapping;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PIECE_BYTES: usize = 2 << 20;

/// # Safety
/// The command is a copy or a fill of valid memory that nothing else is using.
pub(crate) unsafe fn run(context: &ContextState, command: Command<'_>) {
    let pool = &*context.pool;
    if context.info.checks_accesses {
        note_written(context, command);
    }
    let at = |address: Address, offset: usize| (address as usize + offset) as *mut u8;
    match command {
        Command::Copy { dst, src, bytes } => in_pieces(pool, bytes, 1, |piece| {
            // SAFETY: the piece lies within both sides, which don't overlap.
            unsafe { copy_nonoverlapping(at(src, piece.start), at(dst, piece.start), piece.len()) }
        }),
        Command::CopyRows { dst, src, width, height } => in_pieces(pool, height, width, |rows| {
            for row in rows {
                let (from, to) =
                    (at(src.address, row * src.pitch), at(dst.address, row * dst.pitch));
                // SAFETY: the row lies within both sides, which don't overlap.
                unsafe { copy_nonoverlapping(from, to, width) }
            }
        }),
        // SAFETY: the caller gives this fill sole use of `count` items at `dst`, which the HAL
        // requires to be aligned to the pattern.
        Command::Fill { dst, pattern, count } => unsafe {
            match pattern {
                Pattern::U8(value) => fill(pool, dst, value, count),
                Pattern::U16(value) => fill(pool, dst, value, count),
                Pattern::U32(value) => fill(pool, dst, value, count),
            }
        },
        Command::Launch(_) | Command::Host(_) => unreachable!("not a copy or a fill"),
    }
}

/// Tells the checker which memory a copy or a fill writes, or marks as unwritten.
fn note_written(context: &ContextState, command: Command<'_>) {
    let (unwritten, range) = (&mut lock(&context.memory).unwritten, |start: Address, bytes| {
        start as usize..start as usize + bytes
    });
    match command {
        Command::Fill { dst, pattern: Pattern::U32(UNWRITTEN), count } => {
            unwritten.add(range(dst, 4 * count))
        }
        Command::Copy { dst, bytes, .. } => unwritten.remove(range(dst, bytes)),
        Command::CopyRows { dst, width, height, .. } => {
            (0..height).for_each(|row| {
                unwritten.remove(range(dst.address + (row * dst.pitch) as Address, width))
            });
        }
        // Any other fill replaces the mark.
        _ => {}
    }
}

/// # Safety
/// `dst` is aligned for `T`, and has room for `count` of them that nothing else is using.
unsafe fn fill<T: Copy + Sync>(pool: &Pool, dst: Address, value: T, count: usize) {
    in_pieces(pool, count, size_of::<T>(), |piece| {
        let start = (dst as *mut MaybeUninit<T>).wrapping_add(piece.start);
        // SAFETY: the piece lies within the destination, and no other thread has it.
        let piece = unsafe { std::slice::from_raw_parts_mut(start, piece.len()) };
        // Repeating a prefix runs at the C library's speed even in an unoptimised build.
        piece[0].write(value);
        let mut done = 1;
        while done < piece.len() {
            let more = done.min(piece.len() - done).min(4096);
            piece.copy_within(..more, done);
            done += more;
        }
    });
}

/// Calls `work` on non-empty ranges that together cover `count` items.
fn in_pieces(pool: &Pool, count: usize, item_bytes: usize, work: impl Fn(Range<usize>) + Sync) {
    let step = PIECE_BYTES.div_ceil(item_bytes);
    let next = AtomicUsize::new(0);
    let drain = || {
        loop {
            let start = next.fetch_add(step, Relaxed);
            if start >= count {
                break;
            }
            work(start..count.min(start + step));
        }
    };
    pool.share((count / step).saturating_sub(1), &drain);
}
