//! Loading for both test programs.

use portalspace_base::{Landblock, RecordId};
use portalspace_dat::{Answer, Key, Library, Missing, Record, choose};
use portalspace_fixtures::PACK_FILES;

/// The reference pack, each file read by `read`.
pub(crate) fn pack(read: fn(&str) -> Vec<u8>) -> Library {
    let files = PACK_FILES.map(|name| (name.to_owned(), read(&format!("dat/{name}"))));
    Library::new(choose(files).unwrap().files)
}

/// A landblock and its eight neighbours.
pub(crate) fn around(centre: Landblock) -> impl Iterator<Item = Landblock> {
    (0..9).filter_map(move |index| centre.neighbour(index / 3 - 1, index % 3 - 1))
}

/// Retries `load` as a browser would, answering what it asks for. Also counts the round trips.
pub(crate) fn feeding<T>(
    library: &Library,
    answer: impl Fn(Key) -> Answer,
    mut load: impl FnMut() -> Result<T, Missing>,
) -> (T, usize) {
    for trips in 0..20 {
        match load() {
            Ok(loaded) => return (loaded, trips),
            Err(missing) => assert_eq!(missing, Missing::Pending),
        }
        library.take_wanted().into_iter().for_each(|key| library.supply(key, answer(key)));
    }
    panic!("still pending");
}

pub(crate) fn supply<T: Record>(library: &Library, id: T::Id, record: &T) -> RecordId {
    let key = T::key(id);
    library.supply(key, Answer::Bytes(record.encode(key.id)));
    key.id
}
