//! A few values that are slow to make, of which the one unused for longest is given up first.

use crate::lock;
use std::sync::Mutex;

pub(crate) struct Recent<K, V, const MOST: usize>(Mutex<Vec<(K, V)>>);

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
        if let Some(at) = all.iter().position(|(own, _)| *own == key) {
            all[..=at].rotate_right(1);
            return Ok(all[0].1.clone());
        }
        drop(all);
        let value = make()?;
        let mut all = lock(&self.0);
        all.insert(0, (key, value.clone()));
        let _given_up = (all.len() > MOST).then(|| all.pop());
        drop(all);
        Ok(value)
    }
}
