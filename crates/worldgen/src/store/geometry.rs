//! Models as meshes and setups.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{
    Colour, DetailLevel, DetailLevels, Light, Mesh, Polygon, Pose, Setup, Shape, Sides, Sphere,
    Vertex,
};

use super::{Store, bsp};
use crate::{
    effects,
    kit::{Corner, Face, Model, Paint, bounds_of, normal_of, panel},
};

/// The vertices and surfaces that the polygons of one mesh or room share.
#[derive(Default)]
pub(super) struct Pool {
    pub vertices: Vec<Vertex>,
    pub surfaces: Vec<RecordId>,
    known: HashMap<[u32; 8], u16>,
}

impl Pool {
    pub(super) fn drawn(&mut self, store: &mut Store, face: &Face) -> Polygon {
        Polygon {
            front_wraps: face.paint.repeat().is_some(),
            sides: if face.two_sided { Sides::Both } else { Sides::Front },
            front_surface: self.surface(store.surface(face.paint)),
            back_surface: u16::MAX,
            vertices: face.corners.iter().map(|corner| self.vertex(corner)).collect(),
            front_uvs: vec![0; face.corners.len()],
            ..Polygon::default()
        }
    }

    pub(super) fn opening(&mut self, store: &mut Store, outline: &[Vec3]) -> Polygon {
        Polygon { front_surface: self.surface(store.opening()), ..self.solid(outline) }
    }

    pub(super) fn solid(&mut self, outline: &[Vec3]) -> Polygon {
        let normal = normal_of(outline);
        let vertices =
            outline.iter().map(|&at| self.vertex(&Corner { at, normal, uv: Vec2::ZERO })).collect();
        Polygon { front_surface: u16::MAX, back_surface: u16::MAX, vertices, ..Polygon::default() }
    }

    pub(super) fn bounds(&self) -> Sphere {
        bsp::sphere_round(self.vertices.iter().map(|vertex| vertex.position))
    }

    fn vertex(&mut self, &Corner { at, normal, uv }: &Corner) -> u16 {
        let key = [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
        *self.known.entry(key).or_insert_with(|| {
            self.vertices.push(Vertex { position: at, normal, uvs: vec![uv] });
            i16::try_from(self.vertices.len() - 1).expect("no model is too large for a mesh") as u16
        })
    }

    fn surface(&mut self, id: RecordId) -> u16 {
        let index = self.surfaces.iter().position(|&known| known == id).unwrap_or_else(|| {
            self.surfaces.push(id);
            self.surfaces.len() - 1
        });
        index as u16
    }
}

/// The game's modes for a level of detail.
pub(super) const AS_MODELLED: u32 = 1;
const FACING_VIEWER: u32 = 2;

impl Store {
    pub(crate) fn mesh(&mut self, model: &Model) -> RecordId {
        let mesh = self.build_mesh(model, None);
        self.add(&mesh)
    }

    /// A mesh that gives way to each next model at a distance, and after the last to nothing.
    pub(crate) fn mesh_by_distance(&mut self, levels: &[(&Model, f32)]) -> RecordId {
        self.mesh_with_levels(levels, AS_MODELLED)
    }

    /// A square picture, `size` metres across, that turns to face the viewer.
    pub(crate) fn sprite(&mut self, paint: Paint, size: f32) -> RecordId {
        let key = (self.surface(paint), size.to_bits());
        if let Some(&id) = self.sprites.get(&key) {
            return id;
        }
        let id =
            self.mesh_with_levels(&[(&panel(size, size, paint).two_sided(), 250.0)], FACING_VIEWER);
        self.sprites.insert(key, id);
        id
    }

    fn mesh_with_levels(&mut self, models: &[(&Model, f32)], mode: u32) -> RecordId {
        /// The game counts distances from this far out, in metres.
        const ALLOWANCE: f32 = 50.0;
        let farther: Vec<_> = models[1..].iter().map(|(model, _)| self.mesh(model)).collect();
        let nearest = self.build_mesh(models[0].0, None);
        // The mesh and its levels name each other, so both records are always new.
        let meshes = [self.next_id::<Mesh>()].into_iter().chain(farther);
        let level = |mesh, distance: f32, spread: f32| DetailLevel {
            mesh,
            mode,
            min_distance: distance / spread,
            ideal_distance: distance,
            max_distance: distance * spread,
        };
        let levels =
            meshes.zip(models).map(|(mesh, (_, distance))| level(mesh, distance - ALLOWANCE, 2.0));
        let levels = levels.chain([level(RecordId::NONE, f32::MAX, 1.0)]).collect();
        let detail_levels = Some(self.add(&DetailLevels { levels }));
        self.add(&Mesh { detail_levels, ..nearest })
    }

    /// `doorway` is a hole in the hull that leads into a building.
    pub(super) fn build_mesh(&mut self, model: &Model, doorway: Option<&[Vec3]>) -> Mesh {
        let mut pool = Pool::default();
        let mut polygons: Vec<_> = model.faces.iter().map(|face| pool.drawn(self, face)).collect();
        polygons.extend(doorway.map(|outline| pool.opening(self, outline)));
        let physics = (!model.hull.is_empty()).then(|| Shape {
            polygons: model.hull.iter().map(|outline| pool.solid(outline)).collect(),
            tree: bsp::physics(&model.hull, doorway.map(<[_]>::to_vec).as_slice()),
        });
        let bounds = pool.bounds();
        let drawing =
            Some(Shape { polygons, tree: bsp::drawing(model.faces.len(), bounds, doorway) });
        let Pool { surfaces, vertices, .. } = pool;
        Mesh {
            surfaces,
            vertices,
            physics,
            sort_centre: bounds.centre,
            drawing,
            detail_levels: None,
        }
    }

    /// A model as a setup of one part.
    pub(crate) fn fixture(&mut self, model: &Model) -> RecordId {
        let setup = self.setup(&[(model, Frame::IDENTITY)]);
        self.add(&setup)
    }

    /// A setup of parts in their resting places, with their lamps and fumes.
    pub(crate) fn setup(&mut self, parts: &[(&Model, Frame)]) -> Setup {
        let whole: Model = parts.iter().map(|&(model, frame)| model.clone().placed(frame)).sum();
        let lights = whole.lamps.iter().zip(0..).map(|(lamp, key)| Light {
            key,
            frame: Frame::at(lamp.at),
            colour: Colour::argb(0xFF00_0000 | lamp.colour),
            // Full brightness out to a third of its reach.
            intensity: (lamp.reach / 3.0).powi(2),
            falloff: lamp.reach,
            cone_angle: 0.0,
        });
        let pose = Pose { parts: parts.iter().map(|part| part.1).collect(), hooks: Vec::new() };
        Setup {
            has_physics_bsp: !whole.hull.is_empty(),
            parts: parts.iter().map(|part| self.mesh(part.0)).collect(),
            placements: [(Setup::DEFAULT_PLACEMENT, pose)].into(),
            lights: lights.collect(),
            default_script: effects::fumes(self, &whole.fumes),
            ..extent(&whole)
        }
    }
}

/// A setup with nothing in it but a model's size.
pub(crate) fn extent(model: &Model) -> Setup {
    let points: Vec<_> = model.points().chain(model.hull.iter().flatten().copied()).collect();
    let (min, max) = bounds_of(points.iter().copied());
    let sphere = bsp::sphere_round(points.into_iter());
    Setup {
        free_heading: true,
        height: max.z,
        radius: max.abs().max(min.abs()).truncate().max_element(),
        sorting_sphere: sphere,
        selection_sphere: sphere,
        ..Setup::default()
    }
}
