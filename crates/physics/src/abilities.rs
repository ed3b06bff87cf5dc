//! How skill and burden set a character's running and jumping.

/// Metres per second squared, downwards.
pub(crate) const GRAVITY: f32 = 9.8;
/// The height of the feeblest jump, in metres.
const LOWEST_JUMP: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Abilities {
    pub run_skill: u32,
    pub jump_skill: u32,
    /// Carried over capacity: see [`burden`].
    pub burden: f32,
    /// Out of stamina, so that both skills count as 0.
    pub exhausted: bool,
}

impl Abilities {
    /// How many times faster than its own pace the run animation plays.
    pub fn run_rate(&self) -> f32 {
        match self.rested(self.run_skill) {
            // The original singles out this one value, and servers give it to those who must hurry.
            800.0 => 4.5,
            skill => 1.0 + self.load_factor() * 2.75 * skill / (skill + 200.0),
        }
    }

    /// In metres, for a `power` from 0 to 1.
    pub fn jump_height(&self, power: f32) -> f32 {
        (full_jump(self) * power.clamp(0.0, 1.0)).max(LOWEST_JUMP)
    }

    /// The upward speed at take-off, in metres per second.
    pub fn jump_speed(&self, power: f32) -> f32 {
        (2.0 * GRAVITY * self.jump_height(power)).sqrt()
    }

    /// The stamina that a server takes for a jump; more from a player killer who has just fought.
    pub fn jump_cost(&self, power: f32, in_pk_fight: bool) -> u32 {
        if in_pk_fight {
            ((power + 1.0) * 100.0) as u32
        } else {
            ((self.burden + 0.5) * power * 8.0 + 2.0).ceil() as u32
        }
    }

    /// The share of skill left under the load: all of it up to a full load, none at twice that.
    pub fn load_factor(&self) -> f32 {
        if self.burden.is_nan() { 1.0 } else { (2.0 - self.burden).clamp(0.0, 1.0) }
    }

    fn rested(&self, skill: u32) -> f32 {
        if self.exhausted { 0.0 } else { skill as f32 }
    }
}

/// The height of a jump at full power, in metres, if there were no lowest jump.
pub fn full_jump(abilities: &Abilities) -> f32 {
    let skill = abilities.rested(abilities.jump_skill);
    (0.05 + 22.2 * skill / (skill + 1300.0)) * abilities.load_factor()
}

/// The load as a share of what a character can carry: 1 is a full load.
pub fn burden(strength: u32, augmentations: u32, carried: u32) -> f32 {
    match capacity(strength, augmentations) {
        0 => 3.0,
        capacity => carried as f32 / capacity as f32,
    }
}

/// A full load, in burden units.
pub fn capacity(strength: u32, augmentations: u32) -> u32 {
    strength.saturating_mul(150 + 30 * augmentations.min(5))
}
