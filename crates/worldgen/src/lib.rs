//! Makes the practice world: its art as the game's own data files, and its inhabitants as a world
//! file for the practice server. Everything is drawn, modelled and animated by the code here.
//!
//! | Module | Holds |
//! |---|---|
//! | `kit`, `motion` | shapes, paints and noise; skeletons, poses and clips |
//! | `art`, `props` | textures; trees, furniture and houses |
//! | `land`, `places` | terrain, scenery and sky; the village, inn, camp and dungeon |
//! | `people`, `monsters`, `things` | what the server puts in the world |
//! | `effects`, `sounds`, `magic`, `tables` | particles, waves, spells and the rules' tables |
//! | `veteran` | the thousands of spells that only the ready veteran knows |
//! | `store` | turns all of those into records |
//! | `real_size` | gives the world the size and the shape of the game's own files |

mod art;
mod effects;
mod kit;
mod land;
mod magic;
mod monsters;
mod motion;
mod names;
mod people;
mod places;
mod props;
mod real_size;
mod sounds;
mod store;
mod tables;
mod things;
mod veteran;

use portalspace_dat::{Container, ContainerWriter, Error, Iterations};

use crate::{names::RecordNames, store::Store};
pub use crate::{
    real_size::{write_real_size, write_town},
    veteran::Scale,
};

/// The practice world.
pub struct World {
    /// The name and bytes of the portal, cell and language files.
    pub files: [(&'static str, Vec<u8>); 3],
    /// Who stands where, in the practice server's TOML format.
    pub world_file: String,
}

impl World {
    /// With the portal file's records compressed to about a third, for serving. ACE cannot read that.
    pub fn compressed(mut self) -> Result<Self, Error> {
        let (_, bytes) = &mut self.files[0];
        let plain = Container::open(std::mem::take(bytes))?;
        let mut writer = ContainerWriter::compact(plain.kind(), plain.iterations()?.count());
        let mut entries = plain.entries().collect::<Result<Vec<_>, _>>()?;
        // Records that were written together are mostly read together.
        entries.sort_by_key(|entry| entry.offset);
        for entry in entries.iter().filter(|entry| entry.id != Iterations::ID) {
            writer.add_compressed(entry.id, &plain.read_entry(entry)?);
        }
        *bytes = writer.into_bytes()?;
        Ok(self)
    }
}

/// Makes the practice world, the same each time.
pub fn generate() -> World {
    generate_at(Scale::USUAL)
}

/// The practice world, with a veteran and a quartermaster of another size.
pub fn generate_at(scale: Scale) -> World {
    let (store, world_file) = make(scale);
    World { files: store.into_files(), world_file }
}

/// The practice world's records, to which more can be added, and its world file.
fn make(scale: Scale) -> (Store, String) {
    let (mut store, mut names) = (Store::new(), RecordNames::default());
    sounds::write_table(&mut store);
    effects::write_script_table(&mut store);
    land::write(&mut store);
    places::write(&mut store);
    people::write(&mut store, &mut names);
    monsters::write(&mut store, &mut names);
    things::write(&mut store, &mut names);
    let more_spells = magic::write(&mut store, &mut names, scale.spells);
    tables::write(&mut store);

    names.number("veteran_items", scale.items);
    names.number("veteran_pack_holds", if scale.items > Scale::USUAL.items { 120 } else { 24 });
    names.number("assorted_goods", scale.goods);
    (store, names.world_file() + &more_spells)
}
