//! Things built from files, kept until one of those files changes.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::files::{Files, Inputs};

struct Entry<V> {
    value: Arc<V>,
    inputs: Inputs,
    last_used: u64,
}

pub(super) struct Cache<K, V> {
    entries: HashMap<K, Entry<V>>,
    uses: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), uses: 0 }
    }
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    /// The value for `key`, built anew only if its files changed. Either way `files` records them, on failure too.
    pub fn get<E>(&mut self, key: &K, files: &Files, build: impl FnOnce(&Files) -> Result<V, E>) -> Result<Arc<V>, E> {
        if let Some(value) = self.unchanged(key, files) {
            return Ok(value);
        }
        let own = files.fresh();
        let built = build(&own);
        self.store(key, built, own.inputs(), files)
    }

    pub fn unchanged(&mut self, key: &K, files: &Files) -> Option<Arc<V>> {
        let entry = self.entries.get_mut(key).filter(|entry| files.unchanged(&entry.inputs))?;
        self.uses += 1;
        entry.last_used = self.uses;
        files.depend_on(&entry.inputs);
        Some(entry.value.clone())
    }

    pub fn store<E>(&mut self, key: &K, built: Result<V, E>, inputs: Inputs, files: &Files) -> Result<Arc<V>, E> {
        files.depend_on(&inputs);
        let value = Arc::new(built?);
        self.uses += 1;
        self.entries.insert(key.clone(), Entry { value: value.clone(), inputs, last_used: self.uses });
        Ok(value)
    }

    /// Keeps what is in use, and the most recent of the rest up to `budget` in all.
    pub fn trim(&mut self, budget: usize, weight: impl Fn(&V) -> usize) {
        let idle = self.entries.values().filter(|entry| Arc::strong_count(&entry.value) == 1);
        let mut idle: Vec<_> = idle.map(|entry| (entry.last_used, weight(&entry.value))).collect();
        idle.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0;
        let first_dropped = idle.into_iter().find(|(_, weight)| {
            total += weight;
            total > budget
        });
        if let Some((cutoff, _)) = first_dropped {
            self.entries.retain(|_, entry| entry.last_used > cutoff || Arc::strong_count(&entry.value) > 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_what_is_in_use_and_the_most_recent() {
        let (mut cache, files) = (Cache::default(), Files::default());
        let in_use = cache.get(&0, &files, |_| Ok::<_, ()>(0)).unwrap();
        for key in 1..6 {
            cache.get(&key, &files, |_| Ok::<_, ()>(key)).unwrap();
        }
        cache.trim(2, |_| 1);
        let kept: Vec<_> = (0..6).filter(|key| cache.unchanged(key, &files).is_some()).collect();
        assert_eq!(kept, [*in_use, 4, 5]);
    }
}
