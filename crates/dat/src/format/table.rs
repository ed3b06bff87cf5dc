//! Keyed tables, and the headers that they are stored with.

use std::{fmt, marker::PhantomData};

use portalspace_base::{
    codec::{Format, Plain, Reader, Result, Writer},
    sorted_indices,
};

use super::Compact;

/// A map that remembers the order of its entries in the file. Build one with `collect` or `from`.
#[derive(Clone)]
pub struct Table<K, V> {
    entries: Vec<(K, V)>,
    /// Indices into `entries`, sorted by key.
    by_key: Vec<u32>,
    /// The size of the original client's hash table, kept only to be written back.
    buckets: u16,
}

/// Valid both as a bucket count and as an index into the original client's list of sizes.
const DEFAULT_BUCKETS: u16 = 1;

impl<K: Ord, V> Table<K, V> {
    fn new(entries: Vec<(K, V)>, buckets: u16) -> Self {
        let by_key = sorted_indices(entries.len(), &|a, b| entries[a].0.cmp(&entries[b].0));
        Self { entries, by_key, buckets }
    }

    /// Of entries with equal keys, the last wins, as in the original client.
    pub fn get(&self, key: &K) -> Option<&V> {
        let end = self.by_key.partition_point(|&i| self.entries[i as usize].0 <= *key);
        let (found, value) = &self.entries[*self.by_key[..end].last()? as usize];
        (found == key).then_some(value)
    }
}

impl<K, V> Table<K, V> {
    /// The entries, in file order.
    pub fn iter(&self) -> std::slice::Iter<'_, (K, V)> {
        self.entries.iter()
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_key: Vec::new(), buckets: DEFAULT_BUCKETS }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::new(entries.into_iter().collect(), DEFAULT_BUCKETS)
    }
}

impl<K: Ord, V, const N: usize> From<[(K, V); N]> for Table<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<'a, K, V> IntoIterator for &'a Table<K, V> {
    type Item = &'a (K, V);
    type IntoIter = std::slice::Iter<'a, (K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for Table<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Table<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value))).finish()
    }
}

/// A table with the header `H`, values in the format `VF` and keys in `KF`.
pub(crate) struct Keyed<H, VF = Plain, KF = Plain>(PhantomData<(H, VF, KF)>);

impl<K: Ord, V, H: Format<Header>, VF: Format<V>, KF: Format<K>> Format<Table<K, V>>
    for Keyed<H, VF, KF>
{
    fn read(r: &mut Reader<'_>) -> Result<Table<K, V>> {
        let Header { count, buckets } = H::read(r)?;
        Ok(Table::new(r.repeat(count, |r| Ok((KF::read(r)?, VF::read(r)?)))?, buckets))
    }

    fn write(table: &Table<K, V>, w: &mut Writer) {
        H::write(&Header { count: table.len(), buckets: table.buckets }, w);
        for (key, value) in table {
            KF::write(key, w);
            VF::write(value, w);
        }
    }
}

pub(crate) struct Header {
    count: usize,
    buckets: u16,
}

impl Format<Header> for u32 {
    fn read(r: &mut Reader<'_>) -> Result<Header> {
        Ok(Header { count: r.get::<u32>()? as usize, buckets: DEFAULT_BUCKETS })
    }

    fn write(header: &Header, w: &mut Writer) {
        w.put(&(header.count as u32));
    }
}

/// A `u16` count, then a `u16` number of buckets.
pub(crate) struct Buckets16;

impl Format<Header> for Buckets16 {
    fn read(r: &mut Reader<'_>) -> Result<Header> {
        Ok(Header { count: r.get::<u16>()?.into(), buckets: r.get()? })
    }

    fn write(header: &Header, w: &mut Writer) {
        <u16 as Format<usize>>::write(&header.count, w);
        w.put(&header.buckets);
    }
}

/// A count of three bytes, then a byte that picks the number of buckets.
pub(crate) struct Buckets24;

impl Format<Header> for Buckets24 {
    fn read(r: &mut Reader<'_>) -> Result<Header> {
        let word: u32 = r.get()?;
        Ok(Header { count: word as usize & 0xFF_FFFF, buckets: (word >> 24) as u16 })
    }

    fn write(header: &Header, w: &mut Writer) {
        w.put(&(u32::from(header.buckets) << 24 | header.count as u32));
    }
}

/// A byte that picks the number of buckets, then a compact count.
pub(crate) struct Buckets8;

impl Format<Header> for Buckets8 {
    fn read(r: &mut Reader<'_>) -> Result<Header> {
        Ok(Header { buckets: r.get::<u8>()?.into(), count: Compact::read(r)? })
    }

    fn write(header: &Header, w: &mut Writer) {
        w.put(&(header.buckets as u8));
        Compact::write(&header.count, w);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_keeps_its_order_and_the_last_duplicate_wins() {
        let table = Table::from([(7, 'a'), (2, 'b'), (7, 'c')]);
        assert_eq!(table.values().collect::<String>(), "abc");
        assert_eq!(
            [1, 2, 5, 7, 9].map(|key| table.get(&key).copied().unwrap_or('-')),
            ['-', 'b', '-', 'c', '-']
        );
    }
}
