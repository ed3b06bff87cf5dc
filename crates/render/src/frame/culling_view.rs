//! The cached view that scenery is culled against, a little wider than the camera's. Lists made for
//! it last until the camera has moved or turned out of it.

use glam::{Mat4, Quat, Vec3};
use portalspace_base::Landblock;

use super::{
    Sources,
    batch::BatchMode,
    lamps::Lamps,
    view::{Frustum, Rect},
};
use crate::assets::Lamp;

/// How many metres a wandering lamp may go from where it was.
const LAMP_SLACK: f32 = 10.0;

pub(super) struct CullingView {
    pub eye: Vec3,
    pub slack: Slack,
    /// All that the camera may see before it has strayed too far.
    pub screen: Frustum,
    /// The store's generation at the listing, if some asset had not arrived by then.
    pub incomplete_at: Option<u32>,
    basis: Basis,
    subject: Option<Vec3>,
    rotation: Quat,
    window: Rect,
    /// The place and reach of each wandering lamp.
    pools: Vec<(Vec3, f32)>,
}

/// What must stay exactly the same for a culling view to be used again.
#[derive(PartialEq)]
struct Basis {
    landblock: Landblock,
    world_generation: u32,
    projection: Mat4,
    pixels_a_radian: f32,
    shadows: Option<Vec3>,
    is_dark: bool,
    batch_mode: BatchMode,
}

/// How far the camera may stray.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    pub metres: f32,
    pub radians: f32,
}

impl Slack {
    pub(super) fn loosen(self, frustum: Frustum, eye: Vec3) -> Frustum {
        frustum.moving(self.metres * (1.0 + self.radians)).turning(eye, self.radians)
    }
}

impl CullingView {
    /// Makes the view that the present frame needs. `loaded` is the store's generation.
    pub(super) fn new(
        &Sources { view, settings, world, batch_mode, .. }: &Sources<'_>,
        window: Rect,
        shadows: Option<Vec3>,
        lamps: &Lamps,
        loaded: u32,
    ) -> Self {
        let (metres, degrees) =
            if batch_mode == BatchMode::ByStyle { settings.slack } else { (0.0, 0.0) };
        let slack = Slack { metres, radians: degrees.to_radians() };
        Self {
            eye: view.eye,
            slack,
            screen: slack.loosen(Frustum::new(&view.to_clip, Rect::SCREEN), view.eye),
            incomplete_at: Some(loaded),
            basis: Basis {
                landblock: view.landblock,
                world_generation: world.generation,
                projection: view.projection,
                pixels_a_radian: view.pixels_a_radian,
                shadows,
                is_dark: lamps.is_dark(),
                batch_mode,
            },
            subject: view.subject,
            rotation: view.rotation,
            window,
            pools: Vec::new(),
        }
    }

    /// Settles which lamps the view's lists are made for.
    pub(super) fn adopt(&mut self, from: &Sources<'_>, lamps: &mut Lamps) {
        lamps.choose_street(from.world, from.view, &self.screen, self.slack.metres);
        self.pools.extend(lamps.wandering().map(|lamp| (lamp.place, lamp.reach)));
    }

    pub(super) fn batch_mode(&self) -> BatchMode {
        self.basis.batch_mode
    }

    /// Whether the lists made for this view can be drawn in place of those that `wanted` would
    /// make.
    pub(super) fn serves(&self, wanted: &Self, lamps: &Lamps) -> bool {
        let turn = (self.rotation.conjugate() * wanted.rotation).xyz().length() * 2.0;
        let is_foreseen = |&Lamp { place, reach, .. }: &Lamp| {
            self.pools.iter().any(|pool| pool.0.distance(place) + reach <= pool.1 + LAMP_SLACK)
        };
        self.batch_mode() == BatchMode::ByStyle
            && self.basis == wanted.basis
            && self.eye.distance(wanted.eye) <= self.slack.metres
            && match (self.subject, wanted.subject) {
                (Some(before), Some(now)) => before.distance(now) <= self.slack.metres,
                (before, now) => before == now,
            }
            && turn <= self.slack.radians
            && self.window.union(wanted.window) == self.window
            && lamps.wandering().all(is_foreseen)
            && self.incomplete_at.is_none_or(|loaded| Some(loaded) == wanted.incomplete_at)
    }

    /// Whether a wandering lamp may reach a sphere while this view lasts.
    pub(super) fn may_be_lit(&self, centre: Vec3, radius: f32) -> bool {
        self.pools.iter().any(|&(place, reach)| {
            place.distance_squared(centre) < (reach + LAMP_SLACK + radius).powi(2)
        })
    }
}
