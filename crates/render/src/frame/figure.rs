//! Adds one posed model to the batch.

use glam::{Mat3, Quat, Vec2, Vec3};
use portalspace_base::Frame;

use super::batch::{Batch, Instance, Kind, Layer, Layers, Lighting, Style};
use crate::{
    assets::{Blend, FULL_DETAIL_DISTANCE, Facing, Model, Piece, Strip},
    effects::{Finish, Finishes},
};

// An instance's flags. `mesh.wgsl` has the same.
const GROUND: u32 = 4;
const HOVERED: u32 = 8;
const DETAILED: u32 = 16;
const CUTAWAY: u32 = 32;

/// Which light a thing stands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    Outdoors,
    Room,
    Sealed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Object,
    Hovered,
    /// A static, which the selection ring may lie on.
    Fixture,
    /// A room or the outside of a building. Its untextured polygons are portals, and not drawn.
    Structure,
    Sky,
    /// A part of the sky that is drawn over the land, as rain is.
    Weather,
}

/// Where and how a thing stands, and in what light. None of it needs the thing's model.
#[derive(Clone, Copy)]
pub(super) struct DrawParams<'a> {
    pub role: Role,
    pub frame: Frame,
    pub scale: f32,
    /// Parts past its end are at rest.
    pub pose: &'a [Frame],
    pub layers: Layers,
    pub space: Space,
    pub lamps: [u32; 2],
    pub lighting: Lighting,
    /// Whether it is a static that may stand between the camera and its subject, where the shader
    /// cuts it away.
    pub may_hide_subject: bool,
}

pub(super) struct Figure<'a> {
    pub model: &'a Model,
    pub params: DrawParams<'a>,
    pub finish: Finish,
    /// What hooks have changed, part by part.
    pub finishes: Option<&'a Finishes>,
}

#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub eye: Vec3,
    /// See [`Settings::detail`](crate::quality::Settings::detail).
    pub detail: usize,
    pub time: f64,
}

impl DrawParams<'_> {
    /// A thing at rest out of doors, which is in no layer yet.
    pub(super) fn new(role: Role, frame: Frame, scale: f32) -> Self {
        let (space, lighting) = (Space::Outdoors, Lighting::AtPixels);
        Self {
            role,
            frame,
            scale,
            pose: &[],
            layers: Layers::NONE,
            space,
            lamps: [0; 2],
            lighting,
            may_hide_subject: false,
        }
    }

    /// The distance by which the thing's level of detail is chosen, in metres.
    pub(super) fn lod_distance(&self, viewer: &Viewer) -> f32 {
        let distance = self.distance_to(self.frame.origin, viewer);
        larger(distance / larger(self.scale, 1.0) - FULL_DETAIL_DISTANCE, 0.0)
    }

    /// The sky has no distance: it is drawn in the order in which it is added.
    fn distance_to(&self, point: Vec3, viewer: &Viewer) -> f32 {
        if matches!(self.role, Role::Sky | Role::Weather) {
            0.0
        } else {
            point.distance(viewer.eye)
        }
    }

    /// The instance of one part, which has a scale of its own.
    #[inline]
    pub(super) fn instance(&self, origin: Vec3, axes: Mat3, scale: Vec3, scroll: Vec2) -> Instance {
        let flags = self.space as u32
            | if self.may_hide_subject { CUTAWAY } else { 0 }
            | match self.role {
                Role::Hovered => HOVERED,
                Role::Fixture => GROUND,
                Role::Structure => GROUND | DETAILED,
                Role::Object | Role::Sky | Role::Weather => 0,
            };
        Instance::new(
            origin,
            axes.mul_diagonal_scale(scale * self.scale),
            self.lamps,
            scroll,
            flags,
        )
    }
}

impl<'a> Figure<'a> {
    /// In the model's own materials.
    pub(super) fn new(model: &'a Model, params: DrawParams<'a>) -> Self {
        Self { model, params, finish: Finish::PLAIN, finishes: None }
    }

    /// Where an emitter sits: on a part, or for a negative one on the figure itself.
    pub(super) fn anchor(&self, part: i32) -> Frame {
        usize::try_from(part).ok().and_then(|it| self.part_frame(it)).unwrap_or(self.params.frame)
    }

    /// Relative to the figure, and before scaling.
    #[inline]
    pub(super) fn joint(&self, part: usize) -> Option<&Frame> {
        self.params.pose.get(part).or_else(|| Some(&self.model.parts.get(part)?.rest))
    }

    #[inline]
    fn part_frame(&self, part: usize) -> Option<Frame> {
        let local = self.joint(part)?;
        Some(self.params.frame.then(&Frame { origin: local.origin * self.params.scale, ..*local }))
    }

    /// Whether its materials are the model's own.
    pub(super) fn is_plain(&self) -> bool {
        self.finishes.is_none_or(Finishes::is_empty) && self.finish == Finish::PLAIN
    }

    /// Whether a distance model that it now shows must be turned or sorted in each frame.
    pub(super) fn depends_on_the_eye(&self, viewer: &Viewer) -> bool {
        self.model.packed().is_some_and(|packed| packed.depends_on_the_eye)
            && self.pieces(viewer).any(|piece| piece.depends_on_the_eye)
    }

    /// Each part's distance model, if that has anything to draw.
    #[inline]
    pub(super) fn pieces(&self, viewer: &Viewer) -> impl Iterator<Item = &'a Piece> + use<'a> {
        let (lod_distance, detail, mut next_part) =
            (self.params.lod_distance(viewer), viewer.detail, 0);
        let pieces = self.model.packed().map_or(&[][..], |packed| &packed.pieces);
        pieces.iter().filter(move |piece| {
            let passed_over = piece.part < next_part || lod_distance >= piece.until[detail];
            if !passed_over {
                next_part = piece.part + 1;
            }
            !passed_over && !piece.strips.is_empty()
        })
    }

    pub(super) fn add_to(&self, batch: &mut Batch, viewer: &Viewer) {
        let Some(packed) = self.model.packed() else { return };
        let finishes = self.finishes.filter(|finishes| !finishes.is_empty());
        let plain = self.is_plain();
        for piece in self.pieces(viewer) {
            let finish =
                finishes.map_or(self.finish, |it| it.apply(self.finish, piece.part, viewer.time));
            if let Some(Frame { origin, rotation }) = self.part_frame(piece.part)
                && finish.opacity * finish.fade > 0.0
            {
                let axes = turned(rotation, piece.facing, origin - viewer.eye)
                    .unwrap_or_else(|| Mat3::from_quat(rotation));
                let scroll = match finish.scroll_speed {
                    Vec2::ZERO => Vec2::ZERO,
                    speed => (speed.as_dvec2() * viewer.time).fract_gl().as_vec2(),
                };
                let Some(instance) =
                    batch.instance(self.params.instance(origin, axes, piece.scale, scroll))
                else {
                    return;
                };
                let distance = self.params.distance_to(origin, viewer);
                for strip in &packed.strips[piece.strips.clone()] {
                    let strip = if plain { *strip } else { finished(*strip, &finish) };
                    self.add_strip(batch, &strip, instance, distance);
                }
            }
        }
    }

    #[inline]
    pub(super) fn add_strip(&self, batch: &mut Batch, strip: &Strip, instance: u32, distance: f32) {
        if strip.alpha() == 0 || (self.params.role == Role::Structure && !strip.is_textured()) {
            return;
        }
        let kind = match strip.blend {
            _ if self.params.role == Role::Sky => Kind::Sky,
            _ if self.params.role == Role::Weather => Kind::Weather,
            _ if strip.is_blended() => Kind::Blended,
            Blend::Add => Kind::Additive,
            Blend::Cutout => Kind::Cutout,
            Blend::Solid | Blend::Over => Kind::Solid,
        };
        let [x, y, z, w] = strip.words;
        let Some(span) = batch.strip([x, y | instance, z, w], strip.clusters) else { return };
        let mut add = |layer, kind, page| {
            if self.params.layers.has(layer) {
                batch.add(
                    Style { layer, kind, page, lighting: self.params.lighting },
                    span,
                    distance,
                );
            }
        };
        // The solid pipelines discard no pixel, which keeps them quick.
        let seen =
            if kind == Kind::Solid && self.params.may_hide_subject { Kind::Cutout } else { kind };
        add(Layer::Beyond, seen, strip.page);
        add(Layer::Here, seen, strip.page);
        add(Layer::Outdoors, seen, strip.page);
        match kind {
            // Solid casters need no texture, so they all share page 0.
            Kind::Solid => add(Layer::Shadow, kind, 0),
            Kind::Cutout if strip.direct => add(Layer::Shadow, kind, strip.page),
            _ => {}
        }
    }
}

/// `f32::max` is a call in wasm, whose own instruction treats NaN otherwise.
#[inline]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn finished(mut strip: Strip, finish: &Finish) -> Strip {
    let is_overruled = finish.opacity < 1.0 || finish.luminosity.or(finish.diffuse).is_some();
    strip.fade(is_overruled.then_some(finish.opacity), finish.fade);
    strip.relight(finish.luminosity, finish.diffuse);
    if finish.scroll_speed != Vec2::ZERO {
        strip.wrap();
    }
    strip
}

/// Turns a billboard along the line of sight. Its face is the side that looks back.
#[inline]
fn turned(rotation: Quat, facing: Facing, sight: Vec3) -> Option<Mat3> {
    let (axis, kept) = match facing {
        Facing::Fixed => return None,
        Facing::Viewer => (Vec3::Z, 2),
        Facing::About(axis) => (rotation * Vec3::AXES[usize::from(axis % 3)], axis % 3),
    };
    let side = sight.cross(axis).try_normalize()?;
    let up = if facing == Facing::Viewer { side.cross(sight).normalize() } else { axis };
    let ahead = up.cross(side);
    Some(match kept {
        0 => Mat3::from_cols(up, side, ahead),
        1 => Mat3::from_cols(ahead, up, side),
        _ => Mat3::from_cols(side, ahead, up),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn billboards_look_along_the_line_of_sight() {
        let sight = Vec3::new(3.0, 0.0, 4.0);
        let forward = |facing| turned(Quat::IDENTITY, facing, sight).unwrap() * Vec3::Y;
        assert!(forward(Facing::Viewer).abs_diff_eq(sight / 5.0, 1e-5));
        assert!(forward(Facing::About(2)).abs_diff_eq(Vec3::X, 1e-5));
    }
}
