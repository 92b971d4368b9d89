//! A few values that are slow to make, of which the one unused for longest is given up first.

use crate::lock;
use std::collections::VecDeque;
use std::sync::Mutex;

pub(crate) struct Recent<K, V, const MOST: usize>(Mutex<VecDeque<(K, V)>>);

impl<K, V, const MOST: usize> Default for Recent<K, V, MOST> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone, const MOST: usize> Recent<K, V, MOST> {
    /// No lock is held while a value is made or dropped, so two threads may each make one.
    pub(crate) fn get_or_make<E>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        let mut all = lock(&self.0);
        if let Some(found) =
            all.iter().position(|(own, _)| *own == key).and_then(|at| all.remove(at))
        {
            all.push_front(found);
            return Ok(all[0].1.clone());
        }
        drop(all);
        let value = make()?;
        let mut all = lock(&self.0);
        all.push_front((key, value.clone()));
        let _given_up = (all.len() > MOST).then(|| all.pop_back());
        drop(all);
        Ok(value)
    }
}
