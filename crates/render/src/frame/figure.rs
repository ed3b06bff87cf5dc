//! Adds one posed model to the batch.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use portalspace_base::Frame;

use super::batch::{Batch, Kind, Layer, Layers, Lighting, Strip};
use crate::{
    assets::{Blend, Facing, Material, Model},
    effects::{Finish, Finishes},
};

/// The original takes this many metres off a distance before it picks a distance model.
const FULL_DETAIL_DISTANCE: f32 = 50.0;

// An entry's flags, and an instance's. `mesh.wgsl` has the same.
const TEXTURED: u32 = 1 << 26;
const WRAPPED: u32 = 1 << 27;
const ADDITIVE: u32 = 1 << 28;
const KEYED: u32 = 1 << 29;
const GROUND: u32 = 4;
const HOVERED: u32 = 8;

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
}

#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub model: &'a Model,
    pub role: Role,
    pub frame: Frame,
    pub scale: f32,
    /// Parts past its end are at rest.
    pub pose: &'a [Frame],
    pub layers: Layers,
    pub space: Space,
    pub lamps: [u32; 2],
    pub lighting: Lighting,
    pub finish: Finish,
    /// What hooks have changed, part by part.
    pub finishes: Option<&'a Finishes>,
}

pub(super) struct Viewer {
    pub eye: Vec3,
    /// See [`Settings::detail`](crate::quality::Settings::detail).
    pub detail: usize,
    pub time: f64,
}

impl<'a> Figure<'a> {
    /// At rest out of doors, and in no layer yet.
    pub(super) fn new(model: &'a Model, role: Role, frame: Frame, scale: f32) -> Self {
        Self {
            model,
            role,
            frame,
            scale,
            pose: &[],
            layers: Layers::NONE,
            space: Space::Outdoors,
            lamps: [0; 2],
            lighting: Lighting::AtPixels,
            finish: Finish::PLAIN,
            finishes: None,
        }
    }

    pub(super) fn part_frame(&self, part: usize) -> Option<Frame> {
        let local = self.pose.get(part).or(self.model.parts.get(part).map(|part| &part.rest))?;
        Some(self.frame.then(&Frame { origin: local.origin * self.scale, ..*local }))
    }

    pub(super) fn add_to(&self, batch: &mut Batch, viewer: &Viewer) {
        let flags = self.space as u32
            | match self.role {
                Role::Hovered => HOVERED,
                Role::Fixture | Role::Structure => GROUND,
                Role::Object | Role::Sky => 0,
            };
        // The sky has no distance: it is drawn in the order in which it is added.
        let distance_to =
            |point: Vec3| if self.role == Role::Sky { 0.0 } else { point.distance(viewer.eye) };
        let remoteness =
            (distance_to(self.frame.origin) / self.scale.max(1.0) - FULL_DETAIL_DISTANCE).max(0.0);
        for (index, part) in self.model.parts.iter().enumerate() {
            let finish =
                self.finishes.map_or(self.finish, |it| it.apply(self.finish, index, viewer.time));
            if let Some(level) =
                part.levels.iter().find(|level| remoteness < level.until[viewer.detail])
                && let Some(mesh) = level.mesh.as_ref().and_then(|link| link.mesh())
                && let Some(Frame { origin, rotation }) = self.part_frame(index)
                && finish.opacity > 0.0
            {
                let rotation = match level.facing {
                    Facing::Fixed => rotation,
                    facing => turned(rotation, facing, origin - viewer.eye),
                };
                let transform = Affine3A::from_scale_rotation_translation(
                    part.scale * self.scale,
                    rotation,
                    origin,
                );
                let scroll = (finish.scroll_speed.as_dvec2() * viewer.time).fract_gl().as_vec2();
                let Some(instance) = batch.instance(transform, self.lamps, scroll, flags) else {
                    return;
                };
                for run in &mesh.runs {
                    let first = mesh.clusters.start;
                    let Some(material) = level.materials.get(usize::from(run.surface)) else {
                        continue;
                    };
                    let wraps = run.wraps || finish.scroll_speed != Vec2::ZERO;
                    let Some(mut strip) = self.strip(material, &finish, instance, wraps) else {
                        continue;
                    };
                    strip.clusters = first + run.clusters.start..first + run.clusters.end;
                    let distance =
                        if strip.kind < Kind::Blended { 0.0 } else { distance_to(origin) };
                    for layer in self.layers.iter() {
                        match layer {
                            Layer::Shadow => cast_shadow(batch, &strip, material),
                            _ => batch.add(layer, &strip, distance),
                        }
                    }
                }
            }
        }
    }

    /// `None` if there is nothing to see, or not yet.
    fn strip(
        &self,
        material: &Material,
        finish: &Finish,
        instance: u32,
        wraps: bool,
    ) -> Option<Strip> {
        let opacity = byte(material.opacity * finish.opacity);
        if opacity == 0 || (self.role == Role::Structure && material.texture.is_none()) {
            return None;
        }
        let flag = |flag, on: bool| if on { flag } else { 0 };
        let [r, g, b] = material.colour;
        let mut entry = [
            flag(WRAPPED, wraps)
                | flag(ADDITIVE, material.blend == Blend::Add)
                | flag(KEYED, material.clip_map),
            instance,
            u32::from_le_bytes([r, g, b, opacity as u8]),
            byte(finish.luminosity.unwrap_or(material.luminosity))
                | byte(finish.diffuse.unwrap_or(material.diffuse)) << 8
                | self.model.palette_row << 16,
        ];
        let mut page = 0;
        if let Some(link) = &material.texture {
            let texture = link.texture()?;
            entry[0] |= TEXTURED | u32::from(texture.layer) << 18;
            entry[1] |= texture.halvings[0] << 24 | texture.halvings[1] << 28;
            page = texture.page;
        }
        let kind = match material.blend {
            _ if self.role == Role::Sky => Kind::Sky,
            Blend::Add => Kind::Additive,
            Blend::Solid if opacity == 255 => Kind::Solid,
            Blend::Cutout if opacity == 255 => Kind::Cutout,
            _ => Kind::Blended,
        };
        Some(Strip { kind, page, lighting: self.lighting, clusters: 0..0, entry })
    }
}

fn cast_shadow(batch: &mut Batch, strip: &Strip, material: &Material) {
    let direct =
        || material.texture.as_ref().and_then(|it| it.texture()).is_some_and(|it| !it.indexed);
    match strip.kind {
        // Solid casters need no texture, so they all share page 0.
        Kind::Solid => batch.add(Layer::Shadow, &Strip { page: 0, ..strip.clone() }, 0.0),
        Kind::Cutout if direct() => batch.add(Layer::Shadow, strip, 0.0),
        _ => {}
    }
}

fn byte(share: f32) -> u32 {
    u32::from((share * 255.0 + 0.5) as u8)
}

/// Turns a billboard along the line of sight. Its face is the side that looks back.
fn turned(rotation: Quat, facing: Facing, sight: Vec3) -> Quat {
    let (own, kept) = match facing {
        Facing::About(axis) => (rotation, usize::from(axis) % 3),
        _ => (Quat::IDENTITY, 2),
    };
    let axis = own * Vec3::AXES[kept];
    let Some(side) = sight.cross(axis).try_normalize() else { return rotation };
    let up = if facing == Facing::Viewer { side.cross(sight).normalize() } else { axis };
    let mut axes = [up; 3];
    (axes[(kept + 1) % 3], axes[(kept + 2) % 3]) = (side, up.cross(side));
    Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn billboards_look_along_the_line_of_sight() {
        let sight = Vec3::new(3.0, 0.0, 4.0);
        let forward = |facing| turned(Quat::IDENTITY, facing, sight) * Vec3::Y;
        assert!(forward(Facing::Viewer).abs_diff_eq(sight / 5.0, 1e-5));
        assert!(forward(Facing::About(2)).abs_diff_eq(Vec3::X, 1e-5));
    }
}
