//! Finding room for a body that appears somewhere instead of walking there.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::{
    LANDING_Z,
    sweep::{Probe, Sweep, Swept, TRIES, Verdict},
};

/// How far from its spot, in metres, a body may be put to make it fit.
const SEARCH_RADIUS: f32 = 4.0;
/// The least distance between the places tried, in metres.
const SEARCH_SPACING: f32 = 0.48;

impl Sweep<'_> {
    /// Makes the sweep blind to creatures, for a position that the server has already judged.
    pub(crate) fn ignoring_creatures(mut self) -> Self {
        self.meets_creatures = false;
        self
    }

    /// The nearest spot where the body fits, lowered onto the ground if that is `grounded` and
    /// within a step. `None` if there is no room nearby.
    pub(crate) fn place(mut self, grounded: bool) -> Option<Swept> {
        if self.ask(Probe::PushOut, TRIES) == Verdict::Clear {
            self.from = self.spot;
        }
        let spacing = self.feet().radius.max(SEARCH_SPACING);
        rings(spacing).find(|&offset| {
            self.spot = self.from;
            self.nudge(offset);
            self.contact = None;
            self.ask(Probe::Fit, TRIES) == Verdict::Clear
        })?;

        self.from = self.spot;
        if grounded && self.descend(self.body.model.setup.step_down * self.body.scale, LANDING_Z) {
            self.from = self.spot;
        } else {
            self.contact = None;
        }
        Some(self.result())
    }
}

/// No offset, then level rings of offsets, each wider than the last and starting from north.
fn rings(spacing: f32) -> impl Iterator<Item = Vec3> {
    let count = (SEARCH_RADIUS / spacing).ceil();
    let around = (1..=count as u32).flat_map(move |ring| {
        let radius = ring as f32 * SEARCH_RADIUS / count;
        let points = 2.0 * (PI * radius / spacing).ceil();
        (0..points as u32).map(move |point| {
            let (east, north) = (TAU * point as f32 / points).sin_cos();
            Vec3::new(east, north, 0.0) * radius
        })
    });
    [Vec3::ZERO].into_iter().chain(around)
}
