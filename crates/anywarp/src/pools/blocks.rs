//! The cache of free blocks behind every pool.
//!
//! A freed block goes into the cache at once, with its leases, and its next owner waits for those.
//! So in steady state neither allocating nor dropping calls the driver.

use crate::order::{Claim, Key, Timeline};
use crate::process;
use crate::state::{Resource, State};
use crate::sync::lock;
use crate::{Error, Result};
use anywarp_hal::{self as hal, Address, Cause, MemoryKind, Mode};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

const SMALLEST: usize = 512;
/// How many of a size's newest blocks are looked at for one that needs no waiting.
const SEARCH: usize = 16;
/// With more than this cached of one size, pinned memory is waited for rather than allocated.
const PINNED_HIGH_WATER: usize = 64 << 20;
/// The most pinned memory that is cached, since the system can't page it out.
const PINNED_LIMIT: usize = 256 << 20;

/// A pool's use of memory, in bytes. A buffer counts as its size rounded up by at most an eighth,
/// and to no less than 512.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// In buffers that are alive.
    pub used: usize,
    /// The most that `used` has been.
    pub peak: usize,
    /// Freed, and ready for reuse.
    pub cached: usize,
    /// The most that `used` may be.
    pub limit: Option<usize>,
}

/// Runs an allocation of so many bytes, perhaps again after making room.
pub(crate) type Retry<'a> = &'a dyn Fn(usize, &dyn Fn() -> Result<Block>) -> Result<Block>;

/// `bytes` rounded up to one of eight sizes per doubling, or to 2 MiB, whichever is nearer.
fn size_class(bytes: usize) -> usize {
    let step = (1 << bytes.ilog2() >> 3).clamp(SMALLEST, 2 << 20);
    bytes.next_multiple_of(step)
}

/// Which blocks can stand in for each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Bin {
    pub(crate) size: usize,
    /// The id of the stream whose steps use the blocks for temporaries, or 0.
    stream: u64,
}

pub(crate) struct Block {
    pub(crate) address: Address,
    pub(crate) bin: Bin,
    pub(crate) key: Key,
}

/// The driver's pool, which is retired after the last of its blocks.
struct NativePool(Arc<State>, hal::Pool);

impl Drop for NativePool {
    fn drop(&mut self) {
        self.0.retire(Vec::new(), Resource::Pool(self.1));
    }
}

pub(crate) struct Blocks {
    state: Arc<State>,
    kind: MemoryKind,
    /// `None` for pinned memory, or if the device has no pools. Blocks are then allocated
    /// synchronously.
    native: Option<Arc<NativePool>>,
    /// With more than this cached of one size, a block of it is reused even if that means waiting.
    high_water: usize,
    /// Never held across a driver call.
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// The last of a bin is taken first. That is the newest, or among temporaries the lowest, so that
    /// a step's addresses don't depend on the order in which the step before dropped its buffers.
    free: FxHashMap<Bin, VecDeque<Block>>,
    /// The streams that have bins of their own, and have not been dropped.
    steppers: FxHashSet<u64>,
    stats: PoolStats,
}

impl Cache {
    fn remove(
        &mut self,
        bin: Bin,
        choose: impl FnOnce(&VecDeque<Block>) -> Option<usize>,
    ) -> Option<Block> {
        let blocks = self.free.get_mut(&bin)?;
        let block = blocks.remove(choose(blocks)?)?;
        self.stats.cached -= bin.size;
        self.stats.used += bin.size;
        self.note_peak();
        Some(block)
    }

    fn note_peak(&mut self) {
        self.stats.peak = self.stats.peak.max(self.stats.used);
    }

    fn has_room(&self, size: usize) -> bool {
        self.stats
            .limit
            .is_none_or(|limit| (self.stats.used + self.stats.cached).saturating_add(size) <= limit)
    }
}

impl Blocks {
    pub(crate) fn of_kind(state: &Arc<State>, kind: MemoryKind) -> Arc<Self> {
        Arc::new(Self {
            state: state.clone(),
            kind,
            native: None,
            high_water: PINNED_HIGH_WATER,
            cache: Mutex::default(),
        })
    }

    pub(crate) fn on_device(state: &Arc<State>) -> Result<Arc<Self>> {
        let native = state
            .call(|backend| backend.create_pool())?
            .map(|pool| Arc::new(NativePool(state.clone(), pool)));
        let high_water = (state.device.total_memory() / 16) as usize;
        Ok(Arc::new(Self {
            state: state.clone(),
            kind: MemoryKind::Device,
            native,
            high_water,
            cache: Mutex::default(),
        }))
    }

    pub(crate) fn native(&self) -> Option<hal::Pool> {
        self.native.as_ref().map(|pool| pool.1)
    }

    pub(crate) fn stats(&self) -> PoolStats {
        if process::is_forked() { PoolStats::default() } else { lock(&self.cache).stats }
    }

    pub(crate) fn set_limit(&self, limit: Option<usize>) {
        if !process::is_forked() {
            lock(&self.cache).stats.limit = limit;
        }
    }

    /// A block of at least `bytes`, for `stream` or else for the host. A step's temporary has a bin apart.
    pub(crate) fn take(
        &self,
        retry: Retry<'_>,
        stream: Option<&Arc<Timeline>>,
        bytes: usize,
        is_temporary: bool,
    ) -> Result<Block> {
        self.state.enter()?;
        let (size, own) =
            (size_class(bytes), stream.filter(|_| is_temporary).map_or(0, |it| it.id));
        let reuse = || match self.reuse(stream, Bin { size, stream: own })? {
            None if own != 0 => self.reuse(stream, Bin { size, stream: 0 }),
            found => Ok(found),
        };
        let mut reused = reuse()?;
        let is_short = || self.state.holds_back_much() || self.is_over_limit(bytes);
        if reused.is_none() && is_short() && self.state.take_back()? {
            reused = reuse()?;
        }
        let mut block = match reused {
            Some(block) => block,
            None => {
                let size = self.reserve(bytes, size)?;
                let block = retry(bytes, &|| self.allocate(stream, size));
                let mut cache = lock(&self.cache);
                block.inspect_err(|_| cache.stats.used -= size).inspect(|_| cache.note_peak())?
            }
        };
        self.state.order.table().hand_over(block.key);
        block.bin.stream = own;
        self.trace(stream, block.bin.size as isize);
        Ok(block)
    }

    pub(crate) fn give_back(&self, mut block: Block) {
        if process::is_forked() {
            return;
        }
        let Bin { size, stream } = block.bin;
        self.trace(None, -(size as isize));
        let mut cache = lock(&self.cache);
        cache.stats.used -= size;
        if self.kind == MemoryKind::Pinned && cache.stats.cached + size > PINNED_LIMIT {
            drop(cache);
            return self.retire(block);
        }
        cache.stats.cached += size;
        if stream != 0 && !cache.steppers.contains(&stream) {
            block.bin.stream = 0;
        }
        let blocks = cache.free.entry(block.bin).or_default();
        match block.bin.stream {
            0 => blocks.push_back(block),
            _ => {
                blocks.insert(blocks.partition_point(|other| other.address > block.address), block)
            }
        }
    }

    /// Lets anybody have the temporaries of a stream that has been dropped.
    pub(crate) fn share_temporaries(&self, stream: &Timeline) {
        let Cache { free, steppers, .. } = &mut *lock(&self.cache);
        steppers.remove(&stream.id);
        for (bin, blocks) in Vec::from_iter(free.extract_if(|bin, _| bin.stream == stream.id)) {
            free.entry(Bin { stream: 0, ..bin }).or_default().extend(blocks);
        }
    }

    fn trace(&self, stream: Option<&Arc<Timeline>>, bytes: isize) {
        if let Some(tracer) = &self.state.tracer {
            tracer.allocation(stream.map(|stream| stream.native), self.kind, bytes);
        }
    }

    /// Whether the limit leaves no room for `bytes` beside the blocks that are in use.
    fn is_over_limit(&self, bytes: usize) -> bool {
        let PoolStats { used, limit, .. } = self.stats();
        limit.is_some_and(|limit| used.saturating_add(bytes) > limit)
    }

    /// Whether so much is cached that a miss should free it.
    fn should_flush(&self, cached: usize) -> bool {
        cached
            > if self.kind == MemoryKind::Pinned {
                PINNED_LIMIT - PINNED_HIGH_WATER
            } else {
                self.high_water
            }
    }

    /// A cached block that makes nobody wait. If the cache is past its high-water mark or the pool
    /// is at its limit, any block of the size will do.
    fn reuse(&self, stream: Option<&Arc<Timeline>>, bin: Bin) -> Result<Option<Block>> {
        let (order, size) = (&self.state.order, bin.size);
        let mut cache = lock(&self.cache);
        if cache.stats.limit.is_some_and(|limit| cache.stats.used.saturating_add(size) > limit) {
            return Ok(None);
        }
        let is_full = !cache.has_room(size);
        if bin.stream != 0 {
            cache.steppers.insert(bin.stream);
        }
        let found = cache.remove(bin, |blocks| {
            let table = order.table();
            let must = is_full || blocks.len() * size > self.high_water;
            let mut newest = (0..blocks.len()).rev().take(SEARCH);
            newest.find(|&at| table.is_free_for(blocks[at].key, stream)).or(must.then_some(0))
        });
        let oldest = cache.free.get(&bin).and_then(VecDeque::front).map(|block| block.key);
        let Some(oldest) = oldest.filter(|_| found.is_none()) else { return Ok(found) };
        let pending = order.table().pending(oldest);
        drop(cache);
        for ticket in pending {
            if !order.poll(&ticket)? {
                return Ok(None);
            }
        }
        Ok(lock(&self.cache).remove(bin, |_| Some(0)))
    }

    /// Counts a new block against the limit, and returns its size.
    fn reserve(&self, bytes: usize, size: usize) -> Result<usize> {
        let (stats, has_room) = {
            let cache = lock(&self.cache);
            (cache.stats, cache.has_room(size))
        };
        let fits = stats.limit.is_none_or(|limit| stats.used.saturating_add(bytes) <= limit);
        if fits && !has_room {
            self.flush();
            self.state.reclaim()?;
        } else if self.should_flush(stats.cached) {
            self.flush();
        }
        let mut cache = lock(&self.cache);
        let PoolStats { used, limit, .. } = cache.stats;
        let limit = limit.unwrap_or(usize::MAX);
        // Rounding up must not be what breaks the limit.
        let size = [size, bytes]
            .into_iter()
            .find(|&size| used.checked_add(size).is_some_and(|total| total <= limit));
        let size = size.ok_or_else(|| {
            let message = format!(
                "can't allocate {bytes} bytes: the pool has {used} in use, and its limit is {limit}; \
                 drop some buffers, or raise the limit"
            );
            Error::new(Cause::OutOfMemory, message)
        })?;
        cache.stats.used += size;
        Ok(size)
    }

    fn allocate(&self, stream: Option<&Arc<Timeline>>, size: usize) -> Result<Block> {
        let bin = Bin { size, stream: 0 };
        let (Some(pool), Some(stream)) = (self.native(), stream) else {
            let address = self.state.call(|backend| backend.alloc(self.kind, size))?;
            return Ok(Block { address, bin, key: self.state.order.table().add() });
        };
        let (key, mut address) = (self.state.order.table().add(), 0);
        // The memory exists only once the stream gets here, so allocating counts as a write.
        let (order, claims) = (&self.state.order, [Claim::whole(key, Mode::Write)]);
        let allocated = order.submit_ahead(stream, &claims, |stream| {
            // SAFETY: the pool and the stream are alive, and of this context.
            unsafe { order.backend.alloc_ordered(pool, stream, size) }.map(|new| address = new)
        });
        allocated
            .map_err(Error::from)
            .map(|_| Block { address, bin, key })
            .inspect_err(|_| self.state.retire_leased(&[key], None))
    }

    /// Retires every cached block.
    fn flush(&self) {
        if process::is_forked() {
            return;
        }
        let free = {
            let mut cache = lock(&self.cache);
            cache.stats.cached = 0;
            std::mem::take(&mut cache.free)
        };
        free.into_values().flatten().for_each(|block| self.retire(block));
    }

    fn retire(&self, Block { address, bin, key }: Block) {
        let resource = match &self.native {
            Some(pool) => Resource::Block(address, Box::new(pool.clone())),
            None => Resource::Memory(self.kind, address, bin.size),
        };
        self.state.retire_leased(&[key], [resource]);
    }

    /// Gives all unused memory back to the system, waiting for the work that last used it.
    pub(crate) fn trim(&self) -> Result<()> {
        self.state.take_back()?;
        self.flush();
        self.state.reclaim()?;
        // SAFETY: the pool is alive while `self` is.
        self.native()
            .map_or(Ok(()), |pool| self.state.call(|backend| unsafe { backend.trim_pool(pool) }))
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        self.flush();
    }
}
