//! Records made ready to draw. Each file holds one kind of asset and the code that builds it, which
//! runs in a [`Job`](crate::Job).

mod image;
mod mesh;
mod model;
mod packed;
mod place;
mod region;
mod terrain;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

pub(crate) use image::{MIN_SIDE, Texture, Usage};
pub(crate) use mesh::{CLUSTER_BYTES, CLUSTER_QUADS, CLUSTER_VERTICES, LONGEST_RUN, Mesh};
pub(crate) use model::{Blend, Facing, Lamp, Material, Model};
pub(crate) use packed::{FULL_DETAIL_DISTANCE, Piece, Strip};
pub(crate) use place::{Block, Opening, Placed, Room};
use portalspace_base::{CellId, Landblock, RecordId, SharedSort, scene::Look};
use portalspace_dat::{self as dat, Action, Library, Missing, Record};
pub(crate) use region::{DETAIL_SIDE, MASK_SIDE, MAX_GROUNDS, Region};
use serde::{Deserialize, Serialize};
pub(crate) use terrain::Terrain;

/// Names an asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Key {
    Region,
    /// A layer of the terrain's textures or masks.
    Ground {
        texture: RecordId,
        mask: bool,
        layer: u8,
        side: u32,
    },
    /// The grain of buildings (0) or of rooms (1).
    Detail(RecordId, u8),
    Terrain(Landblock),
    Block(Landblock),
    Room(CellId),
    /// A setup or a single mesh, unchanged.
    Model(RecordId),
    Look(Arc<Look>),
    Mesh(RecordId),
    /// One of an environment's room shapes.
    Shape(RecordId, u16),
    /// A box, shown in place of a mesh that cannot be read.
    Placeholder,
    /// A surface texture.
    Texture(RecordId, Usage),
    Script(RecordId),
    ScriptTable(RecordId),
    Emitter(RecordId),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Look(look) => write!(f, "a look of {}", look.setup),
            other => write!(f, "{other:?}"),
        }
    }
}

macro_rules! assets {
    ($($name:ident $getter:ident,)*) => {
        #[derive(Serialize, Deserialize)]
        pub(crate) enum Asset {
            /// There is no such thing, or nothing of it to keep.
            Nothing,
            $($name(Box<$name>),)*
        }

        impl Link {
            $(pub(crate) fn $getter(&self) -> Option<&$name> {
                match self.asset()? {
                    Asset::$name(asset) => Some(asset),
                    _ => None,
                }
            })*
        }

        $(impl From<$name> for Asset {
            fn from(asset: $name) -> Self {
                Self::$name(Box::new(asset))
            }
        })*
    };
}

assets! {
    Region region,
    Terrain terrain,
    Block block,
    Room room,
    Model model,
    Mesh mesh,
    Texture texture,
    Script script,
    ScriptTable script_table,
    Emitter emitter,
}

/// A hold on an asset that may not have arrived. Assets never link in a circle: scripts, which
/// could, are named by id.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Link {
    pub key: Key,
    /// Set by the store.
    #[serde(skip)]
    pub slot: Option<Arc<OnceLock<Asset>>>,
}

impl Link {
    pub(crate) fn to(key: Key) -> Self {
        Self { key, slot: None }
    }

    fn asset(&self) -> Option<&Asset> {
        self.slot.as_ref()?.get()
    }

    pub(crate) fn has_arrived(&self) -> bool {
        self.asset().is_some()
    }
}

impl Asset {
    /// A landblock's are left to [`Block::for_each_model`].
    pub(crate) fn for_each_link(&mut self, visit: &mut dyn FnMut(&mut Link)) {
        match self {
            // The store asks for each ground's image when terrain that shows it arrives.
            Self::Region(region) => {
                region.masks.iter_mut().chain(&mut region.details).for_each(visit)
            }
            Self::Room(room) => {
                room.walls.for_each_link(visit);
                room.fixtures.iter_mut().for_each(|placed| visit(&mut placed.model));
            }
            Self::Model(model) => model.for_each_link(visit),
            Self::Script(script) => script.emitters.iter_mut().for_each(visit),
            Self::Emitter(emitter) => visit(&mut emitter.model),
            _ => {}
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    /// With its steps in order.
    pub record: Coded<dat::Script>,
    /// Held so that they are there when their moments come.
    emitters: Vec<Link>,
}

pub(crate) type ScriptTable = Coded<dat::ScriptTable>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Emitter {
    pub record: Coded<dat::ParticleEmitter>,
    pub model: Link,
}

/// A record that travels in its stored form.
pub(crate) struct Coded<T>(pub T);

impl<T: portalspace_base::codec::Codec> Serialize for Coded<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.to_bytes())
    }
}

impl<'de, T: portalspace_base::codec::Codec> Deserialize<'de> for Coded<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        T::from_bytes(bytes).map(Self).map_err(serde::de::Error::custom)
    }
}

/// Builds one asset, and gathers its bulk and warnings.
pub(crate) struct Builder<'a> {
    pub library: &'a Library,
    pub warnings: Vec<String>,
    pub bulk: Vec<u8>,
    /// A record has been sent for, so the asset will be built again. A search for the first record
    /// that will do must end then, or it would send for them all.
    pub is_waiting: bool,
}

impl Builder<'_> {
    pub(crate) fn build(&mut self, key: &Key) -> Asset {
        let asset = match *key {
            Key::Region => self.region().map(Asset::from),
            Key::Ground { texture, side, .. } => {
                self.ground_layer(texture, side);
                None
            }
            Key::Detail(texture, _) => {
                self.detail_layer(texture);
                None
            }
            Key::Terrain(landblock) => self.terrain(landblock).map(Asset::from),
            Key::Block(landblock) => Some(self.block(landblock).into()),
            Key::Room(cell) => self.room(cell).map(Asset::from),
            Key::Model(id) => Some(self.model(id, &Default::default()).into()),
            Key::Look(ref look) => Some(self.model(look.setup, &look.appearance).into()),
            Key::Mesh(id) => self.mesh(id).map(Asset::from),
            Key::Shape(environment, shape) => self.shape(environment, shape).map(Asset::from),
            Key::Placeholder => Some(self.placeholder().into()),
            Key::Texture(id, usage) => Some(self.texture(id, usage).into()),
            Key::Script(id) => self.script(id).map(Asset::from),
            Key::ScriptTable(id) => {
                self.need::<dat::ScriptTable>(id).map(|table| Coded((*table).clone()).into())
            }
            Key::Emitter(id) => self.need::<dat::ParticleEmitter>(id).and_then(|record| {
                let model = Link::to(Key::Model(record.mesh.some()?));
                Some(Emitter { record: Coded((*record).clone()), model }.into())
            }),
        };
        asset.unwrap_or(Asset::Nothing)
    }

    fn script(&mut self, id: RecordId) -> Option<Script> {
        let mut record = (*self.need::<dat::Script>(id)?).clone();
        record.steps.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
        let emitters = record.steps.iter().filter_map(|(_, hook)| match hook.action {
            Action::StartParticles { emitter, .. } | Action::StartParticlesOnce { emitter, .. } => {
                Some(Link::to(Key::Emitter(emitter)))
            }
            _ => None,
        });
        Some(Script { emitters: emitters.collect(), record: Coded(record) })
    }

    /// A record that ought to be there.
    fn need<T: Record>(&mut self, id: T::Id) -> Option<Arc<T>> {
        let record = self.library.get::<T>(id);
        self.is_waiting |= matches!(record, Err(Missing::Pending));
        record.map_err(|why| self.warn(format!("{} {}: {why}", T::NAME, T::key(id).id))).ok()
    }

    /// A record that may well be absent.
    fn seek<T: Record>(&mut self, id: T::Id) -> Option<Arc<T>> {
        match self.library.get::<T>(id) {
            Err(Missing::Absent) => None,
            _ => self.need::<T>(id),
        }
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
