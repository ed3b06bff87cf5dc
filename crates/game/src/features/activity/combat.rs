//! Combat mode, the power bar, and attacks. The server repeats an attack until it is cancelled.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, AttackHeight, CombatMode, GameEvent, WeenieError};
use serde::Serialize;
use ts_rs::TS;

use super::reports::PositionReports;
use crate::{Object, Preference, context::Context, world::World};

/// All in seconds.
const FULL_BAR: f64 = 1.0;
/// How long an attack waits for the server to change mode, or to end the attack before it.
pub(super) const PATIENCE: f64 = 4.0;

pub(super) struct Combat {
    power: f32,
    /// The power of the last attack sent, which the server repeats until it is sent another.
    sent_power: f32,
    height: AttackHeight,
    /// An attack that has been asked for and not yet sent.
    charge: Option<Charge>,
    fight: Fight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Stance {
    #[default]
    Peace,
    Melee,
    Missile,
    Magic,
}

#[derive(Clone, Copy)]
struct Charge {
    target: Guid,
    since: f64,
}

/// The attack that the server is carrying out.
#[derive(Clone, Copy, PartialEq)]
enum Fight {
    None,
    Swinging(Guid),
    /// Between two blows, while the bar fills again.
    Refilling {
        target: Guid,
        since: f64,
    },
    /// The swing under way still ends first, and until then the server ignores a new attack.
    Cancelled {
        since: f64,
    },
}

/// What the combat panel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CombatBar {
    pub stance: Stance,
    /// The chosen power or accuracy, and how far the bar has filled towards it, from 0 to 1.
    pub power: f32,
    pub charge: f32,
    /// Low, medium or high as 0, 1 or 2, while attacking.
    pub height: Option<usize>,
    pub repeat: bool,
}

impl Default for Combat {
    fn default() -> Self {
        Self {
            power: 0.5,
            sent_power: 0.5,
            height: AttackHeight::MEDIUM,
            charge: None,
            fight: Fight::None,
        }
    }
}

impl Combat {
    pub(super) fn bar(&self, cx: &Context) -> CombatBar {
        let Self { power, height, charge, fight, .. } = *self;
        let since = match (charge, fight) {
            (Some(Charge { since, .. }), _) | (None, Fight::Refilling { since, .. }) => since,
            _ => cx.now,
        };
        CombatBar {
            stance: cx.character.stance(),
            power,
            charge: power.min(((cx.now - since) / FULL_BAR) as f32),
            height: self.is_attacking().then(|| (AttackHeight::LOW.0 - height.0) as usize),
            repeat: cx.character.prefers(Preference::RepeatAttacks),
        }
    }

    /// Whom the server is attacking for the player.
    pub(super) fn opponent(&self) -> Option<Guid> {
        match self.fight {
            Fight::Swinging(target) | Fight::Refilling { target, .. } => Some(target),
            Fight::None | Fight::Cancelled { .. } => None,
        }
    }

    pub(super) fn is_attacking(&self) -> bool {
        self.charge.is_some() || self.is_swinging()
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.opponent().is_some()
    }

    pub(super) fn is_being_cancelled(&self) -> bool {
        matches!(self.fight, Fight::Cancelled { .. })
    }

    pub(super) fn set_power(&mut self, power: f32) {
        if !power.is_nan() {
            self.power = power.clamp(0.0, 1.0);
        }
    }

    pub(super) fn attack(&mut self, target: Guid, height: Option<AttackHeight>, now: f64) {
        self.height = height.unwrap_or(self.height);
        // In the middle of a fight the server takes the new height and power for the next blow.
        let since = if self.opponent() == Some(target) { now - FULL_BAR } else { now };
        self.charge = Some(Charge { target, since });
    }

    pub(super) fn cancel(&mut self, cx: &mut Context) {
        self.charge = None;
        if self.is_swinging() {
            self.fight = Fight::Cancelled { since: cx.now };
            cx.send(Action::CancelAttack);
        }
    }

    /// The server has ended the fight by itself, and will not say so.
    pub(super) fn abandon(&mut self) {
        (self.charge, self.fight) = (None, Fight::None);
    }

    pub(super) fn update(&mut self, reports: &mut PositionReports, cx: &mut Context) {
        if matches!(self.fight, Fight::Cancelled { since } if cx.now - since > PATIENCE) {
            self.fight = Fight::None;
        }
        let Self { power, height, charge: Some(Charge { target, since }), .. } = *self else {
            return;
        };
        let (waited, alive) = (cx.now - since, cx.world.get(target).is_some_and(|it| !it.dead));
        let action = match cx.character.stance() {
            _ if !alive || waited > FULL_BAR + PATIENCE => return self.charge = None,
            _ if waited < f64::from(power) * FULL_BAR || self.is_being_cancelled() => return,
            Stance::Melee => Action::TargetedMeleeAttack { target, height, power },
            Stance::Missile => Action::TargetedMissileAttack { target, height, accuracy: power },
            Stance::Peace | Stance::Magic => return,
        };
        reports.report_if_changed(cx);
        cx.send(action);
        (self.charge, self.sent_power) = (None, power);
        if self.fight == Fight::None {
            self.fight = Fight::Swinging(target);
        }
    }

    pub(super) fn handle_event(&mut self, event: &GameEvent, now: f64) {
        match (event, self.opponent()) {
            (GameEvent::AttackDone { error }, _) if *error != WeenieError::NONE => {
                self.fight = Fight::None
            }
            (GameEvent::AttackDone { .. }, Some(target)) => {
                self.fight = Fight::Refilling { target, since: now };
                // ACE queues every power that it is sent, so a change goes once, between blows.
                if self.power != self.sent_power {
                    self.attack(target, None, now);
                }
            }
            (GameEvent::CombatCommenceAttack, Some(target)) => self.fight = Fight::Swinging(target),
            _ => {}
        }
    }
}

/// Asks to enter the mode that suits the player's weapon, or to leave combat.
pub(super) fn toggle_mode(cx: &mut Context) {
    let mode = match (cx.character.stance(), armed_for(&cx.world)) {
        (Stance::Peace, Stance::Magic) => CombatMode::MAGIC,
        (Stance::Peace, Stance::Missile) => CombatMode::MISSILE,
        (Stance::Peace, _) => CombatMode::MELEE,
        _ => CombatMode::PEACE,
    };
    cx.send(Action::ChangeCombatMode { mode });
}

/// The stance that suits what is in the player's hands.
pub(crate) fn armed_for(world: &World) -> Stance {
    world.equipped().find_map(Object::stance).unwrap_or(Stance::Melee)
}
