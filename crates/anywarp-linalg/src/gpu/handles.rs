//! The libraries' handles. Creating one is slow and destroying one waits for the device, so they
//! last as long as the context.
//!
//! Where a handle has memory of its own, its calls must take turns. They do so by all claiming one
//! byte for writing, which only one `Linalg` knows. So no other `Linalg` gets those handles until
//! that one's work is over.

use super::vendor::{Library, Object, Scratch};
use crate::lock;
use anywarp::{Context, RawDeviceBuffer, Result, Stream};
use std::sync::{Arc, Mutex, OnceLock};

/// A library's handle, and what it was last set to.
pub(super) struct Handle {
    pub(super) object: Object,
    pub(super) stream: Option<usize>,
    pub(super) scratch: Scratch,
}

/// A handle for each library that has one.
type Set = [Slot; 4];
pub(super) type Slot = OnceLock<Mutex<Handle>>;

#[derive(Default)]
struct Sets(Mutex<Vec<Arc<Set>>>);

pub(super) struct Handles {
    set: Arc<Set>,
    /// The byte that calls claim in order to take turns, or `None` if they needn't.
    turn: Option<OnceLock<RawDeviceBuffer>>,
}

impl Handles {
    pub(super) fn new(context: &Context, takes_turns: bool) -> Self {
        let mut sets = lock(&context.local::<Sets>().0);
        let free = sets.iter().find(|set| !takes_turns || Arc::strong_count(set) == 1).cloned();
        let set = free.unwrap_or_else(|| {
            let new = Arc::<Set>::default();
            sets.push(new.clone());
            new
        });
        Self { set, turn: takes_turns.then(OnceLock::new) }
    }

    #[inline]
    pub(super) fn slot(&self, library: Library) -> &Slot {
        &self.set[library as usize]
    }

    /// What a call must lease for writing, if it may use a handle's own memory.
    #[inline]
    pub(super) fn turn(&self, stream: &Stream) -> Result<Option<&RawDeviceBuffer>> {
        self.turn.as_ref().map(|turn| self.byte(turn, stream)).transpose()
    }

    fn byte<'a>(
        &self,
        turn: &'a OnceLock<RawDeviceBuffer>,
        stream: &Stream,
    ) -> Result<&'a RawDeviceBuffer> {
        if let Some(byte) = turn.get() {
            return Ok(byte);
        }
        // SAFETY: the owner keeps the byte, which nothing ever touches.
        let byte = unsafe {
            let memory = stream.alloc_uninit::<u8>(1)?;
            // Pending work and graphs keep the owner, and so the set.
            let (address, owner) = (memory.raw().address(), (self.set.clone(), memory));
            RawDeviceBuffer::from_raw_parts(stream.context(), address, 1, owner)?
        };
        Ok(turn.get_or_init(|| byte))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use anywarp::{Access, Device};
    use std::time::{Duration, Instant};

    #[test]
    fn handles_that_take_turns_pass_on_only_when_their_work_is_over() -> Result<()> {
        let context = Context::separate(&Device::cpu()?)?;
        let (stream, first) = (context.default_stream(), Handles::new(&context, true));
        let address = Arc::as_ptr(&first.set);
        let gets_them =
            |takes_turns| Arc::as_ptr(&Handles::new(&context, takes_turns).set) == address;
        assert!(gets_them(false) && !gets_them(true));
        assert!(Handles::new(&context, false).turn(&stream)?.is_none());

        let (graph, ()) = stream.record(|r| {
            let turn = first.turn(r)?.expect("it takes turns");
            // SAFETY: it enqueues nothing.
            unsafe { r.submit(&[Access::write_raw(turn)], |_| ()) }
        })?;
        drop(first);
        context.synchronize()?;
        assert!(!gets_them(true));

        drop(graph);
        let deadline = Instant::now() + Duration::from_secs(20);
        while !gets_them(true) {
            assert!(Instant::now() < deadline);
            context.synchronize()?;
        }
        Ok(())
    }
}
