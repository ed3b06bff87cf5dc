//! What bodies of one kind share: a setup's shape and poses, and a motion table's animations.

use std::sync::Arc;

use portalspace_base::{Frame, RecordId};
use portalspace_dat::{self as dat, Missing};

use crate::{
    animation::{Clip, Table, first_animations},
    collision::shape::Shape,
    loader::{Caches, Loader},
};

/// A setup's own animation plays at this many frames a second.
const IDLE_FRAME_RATE: f32 = 30.0;

/// The default has no shape and no parts.
#[derive(Default)]
pub struct Model {
    pub(crate) setup: Arc<dat::Setup>,
    pub(crate) shape: Arc<Shape>,
    pub(crate) table: Option<Arc<Table>>,
    /// Loops when there is no motion table, as a portal swirls.
    pub(crate) idle: Option<Clip>,
}

impl Model {
    /// For distances between bodies, in metres before scaling.
    pub fn radius(&self) -> f32 {
        self.setup.radius
    }

    pub fn height(&self) -> f32 {
        self.setup.height
    }

    pub fn part_count(&self) -> usize {
        self.setup.parts.len()
    }

    /// Appends the parts' frames in a still pose, such as that of a sword in the hand.
    pub fn pose(&self, placement: u32, parts: &mut Vec<Frame>) {
        let pose = self.placed(placement);
        parts.extend(
            (0..self.part_count()).map(|part| pose.get(part).copied().unwrap_or(Frame::IDENTITY)),
        );
    }

    pub(crate) fn placed(&self, placement: u32) -> &[Frame] {
        self.setup.placement(placement).map_or(&[], |pose| &pose.parts)
    }

    /// An absent or broken setup gives a model with no shape, and such a motion table one that
    /// stands still.
    pub(crate) fn load(
        mut loader: Loader<'_>,
        caches: &mut Caches,
        setup_id: RecordId,
        table_id: RecordId,
    ) -> Result<Self, Missing> {
        let parts = loader.parts(setup_id);
        let setup = parts.as_ref().map(|parts| parts.setup.clone()).unwrap_or_default();
        let table_id = if table_id.0 == 0 { setup.default_motion_table } else { table_id };
        let idle = loader.get::<dat::Animation>(setup.default_animation);
        let known = caches.tables.get(&table_id);
        let table = if known.is_none() { loader.get::<dat::MotionTable>(table_id) } else { None };
        // They are held here so that the library keeps them until the table has taken them.
        let _animations: Vec<_> = (table.iter().flat_map(|table| first_animations(table)))
            .map(|id| loader.get::<dat::Animation>(id))
            .collect();
        loader.finish()?;

        let whole =
            dat::Clip { high_frame: -1, frame_rate: IDLE_FRAME_RATE, ..dat::Clip::default() };
        Ok(Self {
            shape: parts.map(|parts| caches.shape(setup_id, &parts)).unwrap_or_default(),
            table: known.or_else(|| Some(caches.add_table(table_id, &*table?, loader.library))),
            idle: idle.and_then(|animation| Clip::new(animation, &whole)),
            setup,
        })
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("parts", &self.part_count()).finish_non_exhaustive()
    }
}
