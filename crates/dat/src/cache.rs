//! A map with a byte budget, which forgets what was used longest ago.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
};

use portalspace_base::SharedSort;

pub(crate) struct Cache<K, V> {
    slots: HashMap<K, Slot<V>>,
    budget: usize,
    bytes: usize,
    /// The size at which `trim` next does anything: the budget, unless too much had to be kept.
    trim_above: usize,
    /// Counts uses.
    clock: u64,
}

struct Slot<V> {
    value: V,
    bytes: usize,
    last_used: u64,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub(crate) fn new(budget: usize) -> Self {
        Self { slots: HashMap::new(), budget, bytes: 0, trim_above: budget, clock: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn set_budget(&mut self, budget: usize) {
        (self.budget, self.trim_above) = (budget, budget);
    }

    pub(crate) fn get(&mut self, key: &K) -> Option<&V> {
        let slot = self.slots.get_mut(key)?;
        self.clock += 1;
        slot.last_used = self.clock;
        Some(&slot.value)
    }

    pub(crate) fn insert(&mut self, key: K, value: V, bytes: usize) {
        self.remove(&key);
        self.clock += 1;
        self.bytes += bytes;
        self.slots.insert(key, Slot { value, bytes, last_used: self.clock });
    }

    /// When over budget, frees a quarter of it at once, so that the sorting is seldom needed.
    pub(crate) fn trim(&mut self, may_go: impl Fn(&V) -> bool) {
        if self.bytes <= self.trim_above {
            return;
        }
        let spare = self.slots.iter().filter(|(_, slot)| may_go(&slot.value));
        let mut spare: Vec<_> = spare.map(|(&key, slot)| (slot.last_used, key)).collect();
        spare.shared_sort_by_key(|&(last_used, _)| last_used);
        let step = self.budget / 4;
        for (_, key) in spare {
            if self.bytes <= self.budget - step {
                break;
            }
            self.remove(&key);
        }
        self.trim_above = self.budget.max(self.bytes + step);
    }

    pub(crate) fn remove(&mut self, key: &K) {
        self.bytes -= self.slots.remove(key).map_or(0, |slot| slot.bytes);
    }
}

/// A cache is as good as ever after another thread's panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
