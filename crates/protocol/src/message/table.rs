//! The small maps that messages carry.

use std::marker::PhantomData;

use portalspace_base::codec::{Codec, Format, Plain, Reader, Result, Writer};

use super::format::Omissible;

/// A map kept as a list: these hold dozens of entries, and a tree for each pair of types would add
/// kilobytes of code. Order does not count when two are compared.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    entries: Vec<(K, V)>,
    /// The size of the sender's hash table, kept only to be written back.
    buckets: u16,
}

impl<K: PartialEq, V> Table<K, V> {
    pub fn get(&self, key: K) -> Option<&V> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// Adds an entry or replaces its value.
    pub fn insert(&mut self, key: K, value: V) {
        match self.entries.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => entry.1 = value,
            None => self.entries.push((key, value)),
        }
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<K, V> FromIterator<(K, V)> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), buckets: 32 }
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for Table<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let within = |a: &Self, b: &Self| a.entries.iter().all(|entry| b.entries.contains(entry));
        within(self, other) && within(other, self)
    }
}

impl<K, V> Omissible for Table<K, V> {
    type Value = Self;

    fn of(value: Self) -> Self {
        value
    }

    fn present(&self) -> Option<&Self> {
        self.entries.present().map(|_| self)
    }
}

impl<K: Codec, V: Codec> Codec for Table<K, V> {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        <Entries<Plain>>::read(r)
    }

    fn write(&self, w: &mut Writer) {
        <Entries<Plain>>::write(self, w);
    }
}

/// A table with its values and keys in the given formats.
pub(super) struct Entries<Values, Keys = Plain>(PhantomData<(Values, Keys)>);

impl<K, V, Values: Format<V>, Keys: Format<K>> Format<Table<K, V>> for Entries<Values, Keys> {
    fn read(r: &mut Reader<'_>) -> Result<Table<K, V>> {
        let (count, buckets): (u16, u16) = r.get()?;
        let entries = r.repeat(count.into(), |r| Ok((Keys::read(r)?, Values::read(r)?)))?;
        Ok(Table { entries, buckets })
    }

    fn write(table: &Table<K, V>, w: &mut Writer) {
        let count = u16::try_from(table.entries.len()).unwrap_or(u16::MAX);
        w.put(&(count, table.buckets));
        for (key, value) in &table.entries[..count.into()] {
            Keys::write(key, w);
            Values::write(value, w);
        }
    }
}
