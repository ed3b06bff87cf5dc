//! Gathers records that may not have arrived yet, and shares what is built from them.

use std::{
    hash::Hash,
    sync::{Arc, Weak},
};

use portalspace_base::RecordId;
use portalspace_dat::{self as dat, Library, Missing, Record};
use rustc_hash::FxHashMap;

use crate::{
    Model,
    animation::Table,
    collision::{
        mesh::Mesh,
        round::Cylinder,
        shape::{Shape, SolidPart},
    },
};

/// Carries on past a pending record, so that one round trip fetches all its siblings.
pub(crate) struct Loader<'a> {
    pub library: &'a Library,
    waiting: bool,
}

/// A model's setup, and its parts' meshes where they could be read.
pub(crate) struct Parts {
    pub setup: Arc<dat::Setup>,
    meshes: Vec<Option<Arc<dat::Mesh>>>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(library: &'a Library) -> Self {
        Self { library, waiting: false }
    }

    pub(crate) fn get<T: Record>(&mut self, id: T::Id) -> Option<Arc<T>> {
        self.take(self.library.get(id))
    }

    pub(crate) fn take<T>(&mut self, answer: Result<T, Missing>) -> Option<T> {
        self.waiting |= matches!(answer, Err(Missing::Pending));
        answer.ok()
    }

    /// `id` is a setup, or a mesh that stands as a model of one part.
    pub(crate) fn parts(&mut self, id: RecordId) -> Option<Parts> {
        let setup = match self.get::<dat::Mesh>(id) {
            Some(_) => Arc::new(dat::Setup { parts: vec![id], ..dat::Setup::default() }),
            None => self.get::<dat::Setup>(id)?,
        };
        Some(Parts { meshes: setup.parts.iter().map(|&part| self.get(part)).collect(), setup })
    }

    /// Fails if anything asked for is still on its way.
    pub(crate) fn finish(&self) -> Result<(), Missing> {
        if self.waiting { Err(Missing::Pending) } else { Ok(()) }
    }
}

/// Each entry lasts as long as a body or a landblock uses it.
#[derive(Default)]
pub(crate) struct Caches {
    pub models: Shared<(RecordId, RecordId), Model>,
    pub tables: Shared<RecordId, Table>,
    /// Those of `tables` that still lack animations.
    unfinished_tables: Vec<Weak<Table>>,
    shapes: Shared<RecordId, Shape>,
    /// By record, and for an environment the number of the shape.
    meshes: Shared<(RecordId, u16), Mesh>,
}

impl Caches {
    pub(crate) fn add_table(
        &mut self,
        id: RecordId,
        record: &dat::MotionTable,
        library: &Library,
    ) -> Arc<Table> {
        let table = self.tables.insert(id, Table::new(record));
        table.fetch(library);
        if !table.is_whole() {
            self.unfinished_tables.push(Arc::downgrade(&table));
        }
        table
    }

    /// Gives whether any table has gained motions.
    pub(crate) fn fetch_animations(&mut self, library: &Library) -> bool {
        let mut gained = false;
        self.unfinished_tables.retain(|table| {
            let Some(table) = table.upgrade() else { return false };
            gained |= table.fetch(library);
            !table.is_whole()
        });
        gained
    }

    pub(crate) fn shape(&mut self, id: RecordId, Parts { setup, meshes }: &Parts) -> Arc<Shape> {
        if let Some(shape) = self.shapes.get(&id) {
            return shape;
        }
        let parts =
            setup.parts.iter().zip(meshes).enumerate().filter_map(|(index, (&id, mesh))| {
                let mesh = mesh.as_ref()?;
                let dat::Shape { polygons, tree } = mesh.physics.as_ref()?;
                let mesh =
                    self.meshes.get_or((id, 0), || Mesh::new(&mesh.vertices, polygons, tree))?;
                // Spheres can only be scaled evenly; the original goes by the height.
                Some(SolidPart { index, scale: setup.scale_of(index).z, mesh })
                    .filter(|part| part.scale > 0.0)
            });
        let usable = |centre: glam::Vec3, radius: f32| {
            centre.is_finite() && radius.is_finite() && radius > 0.0
        };
        let spheres = setup.spheres.iter().filter(|s| usable(s.centre, s.radius));
        let cylinders = setup.cylinders.iter().filter(|c| usable(c.base, c.radius));
        let shape = Shape::new(
            spheres.map(|&sphere| sphere.into()).collect(),
            cylinders
                .map(|&dat::Cylinder { base, radius, height }| Cylinder { base, radius, height })
                .collect(),
            parts.collect(),
            setup.placement(dat::Setup::RESTING).map(|pose| pose.parts.clone()).unwrap_or_default(),
        );
        self.shapes.insert(id, shape)
    }

    pub(crate) fn walls(
        &mut self,
        environment: RecordId,
        number: u16,
        shape: &dat::RoomShape,
    ) -> Option<Arc<Mesh>> {
        self.meshes.get_or((environment, number), || {
            Mesh::new(&shape.vertices, &shape.physics_polygons, &shape.physics_tree)
        })
    }
}

pub(crate) struct Shared<K, V>(FxHashMap<K, Weak<V>>);

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Shared<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.get(key)?.upgrade()
    }

    pub(crate) fn insert(&mut self, key: K, value: V) -> Arc<V> {
        // Sweeping only when the map would otherwise grow keeps this cheap.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, entry| entry.strong_count() > 0);
        }
        let value = Arc::new(value);
        self.0.insert(key, Arc::downgrade(&value));
        value
    }

    pub(crate) fn get_or(&mut self, key: K, build: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        self.get(&key).or_else(|| Some(self.insert(key, build()?)))
    }
}
