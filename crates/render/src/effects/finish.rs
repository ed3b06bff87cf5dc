//! Changes that hooks make to how an object's parts look.

use glam::{FloatExt, Vec2};
use portalspace_dat::Ramp;

/// Overrides for one part's materials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finish {
    /// Takes the place of the surface's own if it is below 1, or if either light is set.
    pub opacity: f32,
    /// Multiplies whichever opacity holds.
    pub fade: f32,
    pub luminosity: Option<f32>,
    pub diffuse: Option<f32>,
    /// Texture repeats a second.
    pub scroll_speed: Vec2,
}

impl Finish {
    pub(crate) const PLAIN: Self =
        Self { opacity: 1.0, fade: 1.0, luminosity: None, diffuse: None, scroll_speed: Vec2::ZERO };
}

#[derive(Clone, Copy)]
pub(super) enum Change {
    Translucency(Ramp),
    Luminosity(Ramp),
    Diffuse(Ramp),
    Scroll(Vec2),
}

/// The changes in force, oldest first: the part (`None` for all), when it began, and what it is.
#[derive(Default)]
pub(crate) struct Finishes(Vec<(Option<u32>, f64, Change)>);

impl Finishes {
    /// Replaces the changes of the same sort to the same parts.
    pub(super) fn set(&mut self, part: Option<u32>, change: Change, now: f64) {
        let same_sort = |old| std::mem::discriminant(&old) == std::mem::discriminant(&change);
        self.0.retain(|&(old_part, _, old)| {
            !(same_sort(old) && (part.is_none() || part == old_part))
        });
        self.0.push((part, now, change));
    }

    /// Once the whole has faded back in, it is as plain as before, and as cheap to draw.
    pub(crate) fn forget_ended(&mut self, now: f64) {
        self.0.retain(|&(part, since, change)| {
            !matches!((part, change), (None, Change::Translucency(ramp))
                if ramp.end == 0.0 && now - since >= ramp.seconds.into())
        });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn apply(&self, plain: Finish, part: usize, now: f64) -> Finish {
        let mut finish = plain;
        for &(_, since, change) in
            self.0.iter().filter(|it| it.0.is_none_or(|it| it as usize == part))
        {
            match change {
                Change::Translucency(ramp) => finish.opacity = 1.0 - value(ramp, now - since),
                Change::Luminosity(ramp) => finish.luminosity = Some(value(ramp, now - since)),
                Change::Diffuse(ramp) => finish.diffuse = Some(value(ramp, now - since)),
                Change::Scroll(speed) => finish.scroll_speed = speed,
            }
        }
        finish
    }
}

pub(super) fn value(ramp: Ramp, elapsed: f64) -> f32 {
    let share = if ramp.seconds > 0.0 { elapsed as f32 / ramp.seconds } else { 1.0 };
    ramp.start.lerp(ramp.end, share.clamp(0.0, 1.0))
}
