//! What a stream remembers from one step to the next, within a bound.
//!
//! Preparing something for reuse costs more than doing it once, so that happens only when it comes
//! up again soon. Nothing in recent use is evicted for it. With more than fits, the rest simply runs
//! as usual, where a least-recently-used cache would prepare everything every time.

use rustc_hash::FxHashMap;

/// How many steps count as recent.
const RECENT: u64 = 32;
/// The most keys, those that have only been seen included.
const MAX_KEYS: usize = 16_384;

pub(crate) enum Found<V> {
    /// It is new, or there is no room for it.
    Nothing,
    /// It has come up before, and there is room.
    WorthKeeping,
    Kept(V),
}

struct Entry<V> {
    last_step: u64,
    /// With its weight.
    value: Option<(V, usize)>,
}

/// Values that weigh no more than `LIMIT` together.
pub(super) struct Recent<V, const LIMIT: usize> {
    entries: FxHashMap<Box<[u8]>, Entry<V>>,
    weight: usize,
    step: u64,
    /// Whether something has been turned away since the last sweep.
    is_short: bool,
}

impl<V, const LIMIT: usize> Default for Recent<V, LIMIT> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), weight: 0, step: 0, is_short: false }
    }
}

impl<V, const LIMIT: usize> Recent<V, LIMIT> {
    /// Notes that `key`, whose value would have this weight, has come up, and lends any value.
    pub(super) fn find<R>(
        &mut self,
        key: &[u8],
        weight: usize,
        borrower: impl FnOnce(&mut V) -> R,
    ) -> Found<R> {
        let Some(entry) = self.entries.get_mut(key) else {
            if self.entries.len() < MAX_KEYS {
                self.entries.insert(key.into(), Entry { last_step: self.step, value: None });
            }
            return Found::Nothing;
        };
        let before = std::mem::replace(&mut entry.last_step, self.step);
        match &mut entry.value {
            Some((value, _)) => Found::Kept(borrower(value)),
            None if self.step - before > RECENT => Found::Nothing,
            None if self.weight + weight <= LIMIT => Found::WorthKeeping,
            None => {
                self.is_short = true;
                Found::Nothing
            }
        }
    }

    /// Gives a value to a key that has none.
    pub(super) fn keep(&mut self, key: &[u8], value: V, weight: usize) {
        self.weight += weight;
        self.entries
            .insert(key.into(), Entry { last_step: self.step, value: Some((value, weight)) });
    }

    pub(super) fn forget(&mut self, key: &[u8]) -> Option<V> {
        let (value, weight) = self.entries.remove(key)?.value?;
        self.weight -= weight;
        Some(value)
    }

    /// Ends a step, and returns what is evicted.
    pub(super) fn end_step(&mut self) -> Vec<V> {
        self.step += 1;
        if !self.step.is_multiple_of(RECENT) {
            return Vec::new();
        }
        let (now, is_short) = (self.step, std::mem::take(&mut self.is_short));
        self.evict(|entry| now - entry.last_step > RECENT && (is_short || entry.value.is_none()))
    }

    pub(super) fn clear(&mut self) -> Vec<V> {
        self.evict(|_| true)
    }

    fn evict(&mut self, goes: impl Fn(&Entry<V>) -> bool) -> Vec<V> {
        let values = self.entries.extract_if(|_, entry| goes(entry)).filter_map(|(_, it)| it.value);
        values.inspect(|(_, weight)| self.weight -= weight).map(|(value, _)| value).collect()
    }
}
