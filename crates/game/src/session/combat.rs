//! Combat mode, the power bar, and attacks. The server repeats an attack until it is cancelled.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Action, AttackHeight, CharacterOptions, CombatMode, GameEvent, IntProperty, Property,
    PropertyUpdate, ServerMessage, WeenieError,
};

use super::Session;
use crate::Object;

const POWER_STEP: f32 = 0.125;
/// All in seconds.
const FULL_BAR: f64 = 1.0;
/// How long an attack waits for the server to change mode, or to end the attack before it.
const PATIENCE: f64 = 4.0;

pub(super) struct Combat {
    stance: Stance,
    power: f32,
    /// The power of the last attack sent, which the server repeats until it is sent another.
    sent_power: f32,
    height: AttackHeight,
    /// An attack that has been asked for and not yet sent.
    charge: Option<Charge>,
    fight: Fight,
    /// A spell that waits for the server to change mode, and since when.
    pub(super) spell: Option<(super::magic::Casting, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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
            stance: Stance::Peace,
            power: 0.5,
            sent_power: 0.5,
            height: AttackHeight::MEDIUM,
            charge: None,
            fight: Fight::None,
            spell: None,
        }
    }
}

impl Combat {
    pub(super) fn is_attacking(&self) -> bool {
        self.charge.is_some() || self.is_swinging()
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.fight.target().is_some()
    }

    pub(super) fn is_being_cancelled(&self) -> bool {
        matches!(self.fight, Fight::Cancelled { .. })
    }

    pub(super) fn abandon(&mut self) {
        (self.charge, self.fight, self.spell) = (None, Fight::None, None);
    }
}

impl Fight {
    fn target(self) -> Option<Guid> {
        match self {
            Self::Swinging(target) | Self::Refilling { target, .. } => Some(target),
            Self::None | Self::Cancelled { .. } => None,
        }
    }
}

impl Session {
    pub fn combat_bar(&self) -> CombatBar {
        let Combat { stance, power, height, charge, fight, .. } = self.combat;
        let since = match (charge, fight) {
            (Some(Charge { since, .. }), _) | (None, Fight::Refilling { since, .. }) => since,
            _ => self.now,
        };
        CombatBar {
            stance,
            power,
            charge: power.min(((self.now - since) / FULL_BAR) as f32),
            height: self.combat.is_attacking().then(|| (AttackHeight::LOW.0 - height.0) as usize),
            repeat: self.character.repeats_attacks(),
        }
    }

    pub(super) fn toggle_combat(&mut self) {
        self.cancel_attack();
        let mode = match (self.combat.stance, self.armed_for()) {
            (Stance::Peace, Stance::Magic) => CombatMode::MAGIC,
            (Stance::Peace, Stance::Missile) => CombatMode::MISSILE,
            (Stance::Peace, _) => CombatMode::MELEE,
            _ => CombatMode::PEACE,
        };
        self.out.act(Action::ChangeCombatMode { mode });
    }

    pub(super) fn set_power(&mut self, power: f32) {
        if !power.is_nan() {
            self.combat.power = power.clamp(0.0, 1.0);
        }
    }

    /// A step of power, or in the magic stance the next spell bar, as in the original.
    pub(super) fn step_power(&mut self, way: i8) {
        match self.combat.stance {
            Stance::Magic => self.turn_spell_bar(way.into()),
            _ => self.set_power(self.combat.power + POWER_STEP * f32::from(way)),
        }
    }

    pub(super) fn set_repeat(&mut self, on: bool) {
        self.character.set_repeats_attacks(on);
        self.out
            .act(Action::SetSingleCharacterOption { option: CharacterOptions::REPEAT_ATTACKS, on });
    }

    /// Attacks the selection as last time.
    pub(super) fn engage(&mut self) {
        self.strike(self.combat.height, 0);
    }

    /// Attacks at `height`, or with a wand in hand casts the spell in `slot`.
    pub(super) fn strike(&mut self, height: AttackHeight, slot: usize) {
        if self.armed_for() == Stance::Magic {
            return self.cast_from_bar(slot);
        }
        let Some(target) = self.enemy() else { return };
        let fighting = self.combat.fight.target();
        if fighting != Some(target) {
            self.stop();
        }
        if self.combat.stance == Stance::Peace {
            self.toggle_combat();
        }
        self.combat.height = height;
        // In the middle of a fight the server takes the new height and power for the next blow.
        let since = if fighting == Some(target) { self.now - FULL_BAR } else { self.now };
        self.combat.charge = Some(Charge { target, since });
    }

    pub(super) fn cancel_attack(&mut self) {
        (self.combat.charge, self.combat.spell) = (None, None);
        if self.combat.is_swinging() {
            self.combat.fight = Fight::Cancelled { since: self.now };
            self.out.act(Action::CancelAttack);
        }
    }

    pub(super) fn update_combat(&mut self) {
        self.combat.spell.take_if(|(_, since)| self.now - *since > PATIENCE);
        if let Some((spell, _)) = self.combat.spell.take_if(|_| self.combat.stance == Stance::Magic)
        {
            self.begin_cast(spell);
        }
        if matches!(self.combat.fight, Fight::Cancelled { since } if self.now - since > PATIENCE) {
            self.combat.fight = Fight::None;
        }
        let Combat { stance, power, height, charge: Some(Charge { target, since }), fight, .. } =
            self.combat
        else {
            return;
        };
        let (waited, alive) =
            (self.now - since, self.world.get(target).is_some_and(|object| !object.dead));
        let action = match stance {
            _ if !alive || waited > FULL_BAR + PATIENCE => return self.combat.charge = None,
            _ if waited < f64::from(power) * FULL_BAR
                || matches!(fight, Fight::Cancelled { .. }) =>
            {
                return;
            }
            Stance::Melee => Action::TargetedMeleeAttack { target, height, power },
            Stance::Missile => Action::TargetedMissileAttack { target, height, accuracy: power },
            Stance::Peace | Stance::Magic => return,
        };
        self.report_position_if_changed();
        self.out.act(action);
        (self.combat.charge, self.combat.sent_power) = (None, power);
        if fight == Fight::None {
            self.combat.fight = Fight::Swinging(target);
        }
    }

    pub(super) fn hear_combat(&mut self, message: &ServerMessage) {
        let combat = &mut self.combat;
        match (message, combat.fight.target()) {
            (
                ServerMessage::UpdateProperty(PropertyUpdate {
                    object: None,
                    property: Property::Int(IntProperty::COMBAT_MODE, mode),
                    ..
                }),
                _,
            ) => {
                combat.stance = match CombatMode(mode.cast_unsigned()) {
                    CombatMode::MELEE => Stance::Melee,
                    CombatMode::MISSILE => Stance::Missile,
                    CombatMode::MAGIC => Stance::Magic,
                    _ => Stance::Peace,
                };
            }
            (ServerMessage::Event { event, .. }, target) => match (event, target) {
                (GameEvent::AttackDone { error }, _) if *error != WeenieError::NONE => {
                    combat.fight = Fight::None
                }
                (GameEvent::AttackDone { .. }, Some(target)) => {
                    combat.fight = Fight::Refilling { target, since: self.now };
                    // ACE queues every power that it is sent, so a change goes once, between blows.
                    if combat.power != combat.sent_power {
                        combat.charge = Some(Charge { target, since: self.now - FULL_BAR });
                    }
                }
                (GameEvent::CombatCommenceAttack, Some(target)) => {
                    combat.fight = Fight::Swinging(target)
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// The stance that suits what is in the player's hands.
    pub(super) fn armed_for(&self) -> Stance {
        self.equipped().find_map(Object::stance).unwrap_or(Stance::Melee)
    }

    /// The selection if it can be attacked, or else the closest monster, which becomes the selection.
    pub(super) fn enemy(&mut self) -> Option<Guid> {
        let hostile = |session: &Self| {
            let player = session.object(session.player())?;
            session.selection().filter(|it| it.is_fair_game_for(player)).map(Object::guid)
        };
        if hostile(self).is_none() {
            self.select_next_monster();
        }
        hostile(self)
    }
}
