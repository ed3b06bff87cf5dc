//! Finds what can be seen by following portals from the camera, narrowing a rectangle of the screen
//! at each.

use std::ops::Range;

use glam::{FloatExt, Vec3, Vec4, Vec4Swizzles};
use portalspace_base::CellId;
use rustc_hash::FxHashMap;

use super::{
    Layer, Layers, Rect,
    builder::GROWING_DISTANCE,
    view::{Frustum, View, clip_polygon},
};
use crate::{
    assets::{FULL_DETAIL_DISTANCE, Opening, Placed, Room},
    quality::Settings,
    world::{ROOM_MARGIN, Whereabouts, World},
};

/// Portals are clipped this many metres in front of the eye.
pub(super) const NEAREST: f32 = 0.001;
/// However tangled the data, a frame follows no more portals than this.
const MAX_STEPS: usize = 4096;
/// The last share of the room distance, over which a doorway darkens.
const DARKENING: f32 = 0.25;

#[derive(Default)]
pub(crate) struct Sight {
    /// Where on the screen the outdoors may show.
    pub outdoors: Option<Rect>,
    /// Where rooms may show from out of doors.
    pub entrances: Option<Rect>,
    /// Whether the camera is in a room.
    pub indoors: bool,
    /// Where each room may show, as `Beyond` and as `Here`. The rooms next to those seen are listed
    /// too, since what stands in them may reach into view.
    rooms: FxHashMap<CellId, [Rect; 2]>,
    pub(super) doorways: Vec<Doorway>,
    /// The doorways' corners, in clip space.
    pub(super) corners: Vec<Vec4>,
    pending: Vec<(CellId, Rect)>,
}

/// A portal between outdoors and a room that is in view.
pub(super) struct Doorway {
    /// The layer of the room.
    pub layer: Layer,
    pub corners: Range<usize>,
    pub centre: Vec3,
    radius: f32,
    normal: Vec3,
    /// At 1 the room is not drawn.
    pub darkness: f32,
}

impl Sight {
    pub(super) fn look(&mut self, world: &World, view: &View, settings: &Settings) {
        self.rooms.clear();
        self.doorways.clear();
        self.corners.clear();
        self.entrances = None;
        self.outdoors = (world.whereabouts == Whereabouts::Outdoors).then_some(Rect::SCREEN);
        self.indoors = self.outdoors.is_none();
        if let Whereabouts::Room(cell) = world.whereabouts {
            self.pending.push((cell, Rect::SCREEN));
            self.flood(world, view, Layer::Here);
            self.find_exits(world, view);
        }
        if let Some(window) = self.outdoors {
            self.find_entrances(world, view, window, settings);
            self.flood(world, view, Layer::Beyond);
        }
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = CellId> {
        self.rooms.keys().copied()
    }

    /// The layers in which a room is seen.
    pub(super) fn layers_of(&self, cell: CellId) -> Layers {
        let Some(windows) = self.rooms.get(&cell) else { return Layers::NONE };
        let seen = |layer| Layers::only_if(layer, windows[layer as usize] != Rect::EMPTY);
        seen(Layer::Beyond) | seen(Layer::Here)
    }

    /// The layers for a sphere that belongs to a room, given in that room's landblock's coordinates.
    pub(super) fn layers_from_room(
        &self,
        cell: CellId,
        room: &Room,
        centre: Vec3,
        radius: f32,
    ) -> Layers {
        let touched = room.openings.iter().filter(|way| way.touches(centre, radius));
        touched.fold(self.layers_of(cell), |layers, way| match way.leads_to {
            Some(next) => layers | self.layers_of(next),
            None => layers | Layers::only_if(Layer::Outdoors, self.outdoors.is_some()),
        })
    }

    /// The layers of the rooms that a sphere out of doors may reach into.
    pub(super) fn layers_through_doorways(&self, centre: Vec3, radius: f32) -> Layers {
        self.doorways.iter().fold(Layers::NONE, |layers, way| {
            let apart = centre - way.centre;
            let touches = way.darkness < 1.0
                && apart.length_squared() < (radius + way.radius).powi(2)
                && apart.dot(way.normal).abs() < radius;
            layers | Layers::only_if(way.layer, touches)
        })
    }

    fn flood(&mut self, world: &World, view: &View, layer: Layer) {
        for _ in 0..MAX_STEPS {
            let Some((cell, window)) = self.pending.pop() else { break };
            let known = &mut self.rooms.entry(cell).or_insert([Rect::EMPTY; 2])[layer as usize];
            let window = known.union(window);
            if std::mem::replace(known, window) == window {
                continue;
            }
            for way in world.room(cell).iter().flat_map(|room| &room.openings) {
                let Some(next) = way.leads_to else { continue };
                self.rooms.entry(next).or_insert([Rect::EMPTY; 2]);
                let mark = self.corners.len();
                let seen =
                    through(way, view.offset(cell.landblock()), view, window, &mut self.corners);
                self.corners.truncate(mark);
                self.pending.extend(seen.map(|window| (next, window)));
            }
        }
        self.pending.clear();
    }

    fn find_exits(&mut self, world: &World, view: &View) {
        for (&cell, windows) in &self.rooms {
            let (offset, window) = (view.offset(cell.landblock()), windows[Layer::Here as usize]);
            let ways = world.room(cell).into_iter().flat_map(|room| &room.openings);
            for way in ways.filter(|way| way.leads_to.is_none() && window != Rect::EMPTY) {
                let start = self.corners.len();
                let Some(seen) = through(way, offset, view, window, &mut self.corners) else {
                    continue;
                };
                self.outdoors = Some(self.outdoors.unwrap_or(seen).union(seen));
                // A camera on the threshold may be just outside, where the doorway would hide all.
                let end =
                    if way.height_of(view.eye - offset) > 0.0 { self.corners.len() } else { start };
                self.doorways.push(Doorway::new(Layer::Here, way, offset, start..end, 0.0));
            }
        }
    }

    fn find_entrances(&mut self, world: &World, view: &View, window: Rect, settings: &Settings) {
        let frustum = Frustum::new(&view.to_clip, window);
        for (landblock, link) in &world.blocks {
            let offset = view.offset(*landblock);
            let buildings = link.block().into_iter().flat_map(|block| &block.buildings);
            // A shell's coarser distance models have no openings.
            let is_open = |shell: &Placed| {
                let beyond =
                    (shell.frame.origin + offset).distance(view.eye) - FULL_DETAIL_DISTANCE;
                let nearest = shell.model.model().and_then(|it| it.parts.first()?.levels.first());
                nearest.is_none_or(|level| beyond < level.until[settings.detail])
            };
            let open = buildings.filter(|building| is_open(&building.shell));
            for way in open.flat_map(|building| &building.doorways) {
                let (centre, start) = (way.centre + offset, self.corners.len());
                if way.height_of(view.eye - offset) > ROOM_MARGIN
                    && centre.distance(view.eye) < settings.object_distance - GROWING_DISTANCE
                    && frustum.touches(centre, way.radius)
                    && let Some(cell) = way.leads_to
                    && let Some(seen) = through(way, offset, view, window, &mut self.corners)
                {
                    let share = (centre.distance(view.eye) - way.radius) / settings.room_distance;
                    let darkness = match world.room(cell) {
                        Some(_) => share.remap(1.0 - DARKENING, 1.0, 0.0, 1.0).clamp(0.0, 1.0),
                        None => 1.0,
                    };
                    if darkness < 1.0 {
                        self.pending.push((cell, seen));
                        self.entrances = Some(self.entrances.unwrap_or(seen).union(seen));
                    }
                    let corners = start..self.corners.len();
                    self.doorways.push(Doorway::new(Layer::Beyond, way, offset, corners, darkness));
                }
            }
        }
    }
}

impl Doorway {
    fn new(
        layer: Layer,
        way: &Opening,
        offset: Vec3,
        corners: Range<usize>,
        darkness: f32,
    ) -> Self {
        let Opening { radius, normal, .. } = *way;
        Self { layer, corners, centre: way.centre + offset, radius, normal, darkness }
    }
}

/// The part of `window` that looks through an opening, whose corners are added to `corners`.
fn through(
    way: &Opening,
    offset: Vec3,
    view: &View,
    window: Rect,
    corners: &mut Vec<Vec4>,
) -> Option<Rect> {
    let eye = view.eye - offset;
    let on_threshold = way.touches(eye, 2.0 * ROOM_MARGIN);
    if way.height_of(eye) <= 0.0 && !on_threshold {
        return None;
    }
    let start = corners.len();
    corners.extend(way.corners.iter().map(|&corner| view.to_clip * (corner + offset).extend(1.0)));
    if on_threshold {
        // Seen edge on, it covers nothing, yet half the view may lie through it.
        return Some(window);
    }
    let mut bounds = Rect::EMPTY;
    clip_polygon(
        &corners[start..],
        |point| point.w - NEAREST,
        |point| {
            let on_screen = point.xy() / point.w;
            bounds = bounds.union(Rect { min: on_screen, max: on_screen });
        },
    );
    bounds.overlap(window)
}
