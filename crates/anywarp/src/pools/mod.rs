//! A context's pools of memory, and what is done when they run out.

mod blocks;

use crate::order::Timeline;
use crate::state::State;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};
use anywarp_hal::{Cause, MemoryKind};
pub use blocks::PoolStats;
pub(crate) use blocks::{Bin, Block, Blocks};
use std::sync::{Arc, Mutex, Weak};

pub(crate) struct Pools {
    state: Arc<State>,
    pub(crate) device: Arc<Blocks>,
    pub(crate) pinned: Arc<Blocks>,
    /// The pools that users have made.
    others: Mutex<Vec<Weak<Blocks>>>,
}

impl Pools {
    pub(crate) fn new(state: &Arc<State>) -> Result<Self> {
        let (device, pinned) =
            (Blocks::on_device(state)?, Blocks::of_kind(state, MemoryKind::Pinned));
        Ok(Self { state: state.clone(), device, pinned, others: Mutex::default() })
    }

    /// Makes another pool of device memory.
    pub(crate) fn add(&self) -> Result<Arc<Blocks>> {
        let blocks = Blocks::on_device(&self.state)?;
        let mut others = lock(&self.others);
        others.retain(|other| other.strong_count() > 0);
        others.push(Arc::downgrade(&blocks));
        Ok(blocks)
    }

    /// A block of at least `bytes` from the pool `from`, for `stream` or else for the host.
    pub(crate) fn take(
        &self,
        from: &Blocks,
        stream: Option<&Arc<Timeline>>,
        bytes: usize,
        is_temporary: bool,
    ) -> Result<Block> {
        from.take(&|bytes, allocate| self.retry(bytes, allocate), stream, bytes, is_temporary)
    }

    fn all(&self) -> Vec<Arc<Blocks>> {
        let others = Vec::from_iter(lock(&self.others).iter().filter_map(Weak::upgrade));
        [vec![self.device.clone(), self.pinned.clone()], others].concat()
    }

    /// Lets anybody have the temporaries of a stream that has been dropped.
    pub(crate) fn share_temporaries(&self, stream: &Timeline) {
        if !crate::process::is_forked() {
            self.all().iter().for_each(|blocks| blocks.share_temporaries(stream));
        }
    }

    /// Allocates; and if memory runs out, trims every pool and tries once more.
    pub(crate) fn retry<T>(&self, bytes: usize, allocate: impl Fn() -> Result<T>) -> Result<T> {
        self.state.reclaim_if_much()?;
        match allocate() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
            result => return result,
        }
        self.state.await_values()?;
        self.all().iter().try_for_each(|blocks| blocks.trim())?;
        allocate().map_err(|Error(error)| match error.cause() {
            Cause::OutOfMemory => error
                .during(format_args!("can't allocate {bytes} bytes on {}", self.state.device.id()))
                .note("all cached memory has been released; drop some buffers, or use smaller ones")
                .into(),
            _ => error.into(),
        })
    }
}
