//! GPU copies that live as long as what they were made from.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// A number that nothing else has had. Unlike an address, it can stand for content in a fingerprint.
pub(super) fn serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Values made from a shared `S` and a `K`. The weak pointer keeps the source's address from being reused.
pub struct Resident<S, K, V>(HashMap<(usize, K), (Weak<S>, V)>);

impl<S, K, V> Default for Resident<S, K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<S, K: Eq + Hash, V: Clone> Resident<S, K, V> {
    pub fn get(&self, source: &Arc<S>, key: K) -> Option<V> {
        self.0.get(&(Arc::as_ptr(source).addr(), key)).map(|(_, value)| value.clone())
    }

    pub fn get_or_make(&mut self, source: &Arc<S>, key: K, make: impl FnOnce() -> V) -> V {
        let entry = self.0.entry((Arc::as_ptr(source).addr(), key));
        entry.or_insert_with(|| (Arc::downgrade(source), make())).1.clone()
    }

    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}
