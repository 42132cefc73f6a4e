//! Remembers the last few results of some work.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

pub struct Recent<K, V> {
    capacity: usize,
    /// The latest used first.
    entries: Mutex<VecDeque<(K, V)>>,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    /// No lock is held while checking or making, so that threads do not wait for one another.
    pub fn get_or_make<E>(
        &self,
        key: K,
        is_current: impl Fn(&V) -> bool,
        make: impl FnOnce(&K) -> Result<V, E>,
    ) -> Result<V, E> {
        let entries = || self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone());
        let value = known.filter(is_current).map_or_else(|| make(&key), Ok)?;
        let mut entries = entries();
        entries.retain(|entry| entry.0 != key);
        entries.push_front((key, value.clone()));
        entries.truncate(self.capacity);
        Ok(value)
    }
}
