//! Distance tables as the game's own are: every level lists the same surfaces, and the last is empty.

use portalspace_base::RecordId;
use portalspace_dat::{DetailLevel, DetailLevels, Mesh};

use super::{Store, geometry::AS_MODELLED};
use crate::kit::Model;

/// The game's mode for a picture that turns about its upright axis.
const BILLBOARD: u32 = 5;

/// What stands in for a mesh, up to a far edge in metres.
pub(crate) enum Band<'a> {
    Coarser(&'a Model, f32),
    Billboard(&'a Model, f32),
}

impl Store {
    /// A model that is drawn up to `edge`, and then gives way to each of the `farther`.
    pub(crate) fn banded(&mut self, model: &Model, edge: f32, farther: &[Band<'_>]) -> RecordId {
        let nearest = self.build_mesh(model, None);
        self.banded_mesh(nearest, edge, farther)
    }

    pub(crate) fn banded_mesh(
        &mut self,
        nearest: Mesh,
        edge: f32,
        farther: &[Band<'_>],
    ) -> RecordId {
        let mut surfaces = nearest.surfaces.clone();
        let mut meshes = Vec::new();
        for band in farther {
            let (model, mode, edge) = match *band {
                Band::Coarser(model, edge) => (model, AS_MODELLED, edge),
                Band::Billboard(model, edge) => (model, BILLBOARD, edge),
            };
            let mut mesh = self.build_mesh(model, None);
            for polygon in mesh.drawing.iter_mut().flat_map(|shape| &mut shape.polygons) {
                let surface = mesh.surfaces[usize::from(polygon.front_surface)];
                let known = surfaces.iter().position(|&it| it == surface);
                polygon.front_surface = known.unwrap_or(surfaces.len()) as u16;
                surfaces.extend(known.is_none().then_some(surface));
            }
            meshes.push((mesh, mode, edge));
        }
        let mut levels = Vec::new();
        for (mesh, mode, edge) in meshes {
            levels.push(level(self.add(&Mesh { surfaces: surfaces.clone(), ..mesh }), mode, edge));
        }
        // The mesh and its table name each other, so both records are always new.
        levels.insert(0, level(self.next_id::<Mesh>(), AS_MODELLED, edge));
        let detail_levels = Some(self.add(&Self::distance_table(levels)));
        self.add(&Mesh { surfaces, detail_levels, ..nearest })
    }

    /// A table of meshes that are drawn as they stand, each up to its far edge.
    pub(crate) fn plain_table(bands: &[(RecordId, f32)]) -> DetailLevels {
        Self::distance_table(
            bands.iter().map(|&(mesh, edge)| level(mesh, AS_MODELLED, edge)).collect(),
        )
    }

    fn distance_table(mut levels: Vec<DetailLevel>) -> DetailLevels {
        levels.push(level(RecordId::NONE, AS_MODELLED, f32::MAX));
        DetailLevels { levels }
    }
}

/// The published edges are taken for the greatest of a level's three distances.
fn level(mesh: RecordId, mode: u32, edge: f32) -> DetailLevel {
    DetailLevel {
        mesh,
        mode,
        min_distance: edge / 4.0,
        ideal_distance: edge / 2.0,
        max_distance: edge,
    }
}
