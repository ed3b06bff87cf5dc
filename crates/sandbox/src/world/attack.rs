//! A player's combat modes, and attacks with a blade, fists or a bow.

use glam::Vec3;
use portalspace_base::{Frame, Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    AttackHeight, CombatMode, DamageType, GameEvent, IntProperty, MoveTo, MovementKind, VitalId,
    WeenieError,
};

use super::{
    World,
    announce::Sound,
    approach::{CHASE_FLAGS, MELEE_GAP, move_to},
    death::Blow,
    refusal,
};
use crate::{
    motion,
    world_file::{Behaviour, Range},
};

// Distances are in metres, between edges.
/// From this near, a swing begins at once and sticking closes the gap.
const LUNGE: f32 = 4.0;
/// A charge fails once it has gone this far.
const LONGEST_CHARGE: f32 = 15.0;
pub(super) const LONGEST_SHOT: f32 = 60.0;
const CHARGE_SPEED: f32 = 1.5;
/// At a run rate of 1, in metres a second.
const RUN_SPEED: f32 = 4.0;
/// How long a full power bar takes to fill, in seconds.
const REFILL: f64 = 1.0;
/// How long a charge may be held up by something in the way, in seconds.
const PATIENCE: f64 = 5.0;
const FISTS: Range = [1, 3];

#[derive(Clone, Copy)]
pub(super) struct Attack {
    target: Guid,
    height: AttackHeight,
    /// Power or accuracy, from 0 to 1.
    power: f32,
    phase: Phase,
    /// When the phase ends.
    until: f64,
    cancelled: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Turning to shoot.
    Aiming,
    Charging {
        /// The target is beyond the longest charge.
        falls_short: bool,
    },
    Swinging,
    Refilling,
}

impl World {
    /// A mode that the weapon in hand does not allow gives peace.
    pub(super) fn set_combat_mode(&mut self, who: Guid, asked: CombatMode) -> Option<()> {
        self.end_attack(who);
        let (mode, stance) = Some(self.weapon_style(who))
            .filter(|&(mode, _)| mode == asked)
            .unwrap_or((CombatMode::PEACE, MotionCommand::NON_COMBAT));
        self.players.get_mut(&who)?.mode = mode;
        self.send_int(who, who, IntProperty::COMBAT_MODE, mode.0 as i32);
        self.set_pose(who, stance, MotionCommand::READY)
    }

    /// Changes to the mode of a newly held weapon, unless at peace.
    pub(super) fn follow_weapon(&mut self, who: Guid) -> Option<()> {
        (self.players.get(&who)?.mode != CombatMode::PEACE)
            .then(|| self.set_combat_mode(who, self.weapon_style(who).0))?
    }

    fn weapon(&self, who: Guid) -> Option<Behaviour> {
        let mut worn = self.worn_by(who).map(|(_, kind)| &kind.behaviour);
        worn.find(|worn| !matches!(worn, Behaviour::Garment { .. } | Behaviour::Shield {})).cloned()
    }

    fn weapon_style(&self, who: Guid) -> (CombatMode, MotionCommand) {
        let shield =
            self.worn_by(who).any(|(_, kind)| matches!(kind.behaviour, Behaviour::Shield {}));
        match self.weapon(who) {
            Some(Behaviour::Sword { .. }) if shield => {
                (CombatMode::MELEE, MotionCommand::SWORD_SHIELD_COMBAT)
            }
            Some(Behaviour::Sword { .. }) => (CombatMode::MELEE, MotionCommand::SWORD_COMBAT),
            Some(Behaviour::Bow { .. }) => (CombatMode::MISSILE, MotionCommand::BOW_COMBAT),
            Some(Behaviour::Wand {}) => (CombatMode::MAGIC, MotionCommand::MAGIC),
            _ => (CombatMode::MELEE, MotionCommand::HAND_COMBAT),
        }
    }

    pub(super) fn begin_attack(
        &mut self,
        who: Guid,
        target: Guid,
        height: AttackHeight,
        power: f32,
    ) -> Option<()> {
        let power = if power.is_nan() { 0.0 } else { power.clamp(0.0, 1.0) };
        let (player, until) = (self.players.get_mut(&who)?, self.now);
        if let Some(attack) = &mut player.attack {
            // It takes effect from the next swing.
            *attack = Attack { target, height, power, cancelled: false, ..*attack };
            return Some(());
        }
        let armed = matches!(player.mode, CombatMode::MELEE | CombatMode::MISSILE);
        let phase = Phase::Aiming;
        player.attack = Some(Attack { target, height, power, phase, until, cancelled: false });
        if !armed || self.is_busy(who) {
            return self.end_attack(who);
        }
        self.cancel_walk(who);
        self.close_in(who, target)
    }

    fn close_in(&mut self, who: Guid, target: Guid) -> Option<()> {
        let Some(gap) = self.gap(who, target).filter(|_| self.monsters.contains_key(&target))
        else {
            return self.end_attack(who);
        };
        match self.players.get(&who)?.mode {
            CombatMode::MISSILE if gap > LONGEST_SHOT => {
                self.fail_attack(who, refusal::OUT_OF_RANGE)
            }
            CombatMode::MISSILE => {
                let turn = self.turn_to(who, target)?;
                self.enter_phase(who, Phase::Aiming, turn)
            }
            _ if self.can_strike(who, target, LUNGE) => self.swing_at(who),
            _ => self.charge(who, target, gap),
        }
    }

    /// Orders a charge. If the way is clear, its end does not wait for the client.
    fn charge(&mut self, who: Guid, target: Guid, gap: f32) -> Option<()> {
        let to = MoveTo {
            fail_distance: LONGEST_CHARGE,
            speed: CHARGE_SPEED,
            walk_run_threshold: 1.0,
            run_rate: self.run_rate(who),
            ..move_to(self.position(target)?, CHASE_FLAGS, MELEE_GAP)
        };
        self.order(who, MovementKind::MoveToObject { target, to });
        let way = gap - MELEE_GAP;
        let seconds = way.min(LONGEST_CHARGE) / (RUN_SPEED * to.run_rate * CHARGE_SPEED);
        self.enter_phase(who, Phase::Charging { falls_short: way > LONGEST_CHARGE }, seconds.into())
    }

    /// Whether a creature is within `reach` metres of its target, with nothing between them.
    pub(super) fn can_strike(&self, guid: Guid, target: Guid, reach: f32) -> bool {
        self.gap(guid, target).is_some_and(|gap| gap <= reach) && self.has_clear_line(guid, target)
    }

    /// Whether no wall, fixture or shut door stands between the middles of two creatures.
    fn has_clear_line(&self, guid: Guid, target: Guid) -> bool {
        /// The radius of the line, in metres.
        const THICKNESS: f32 = 0.05;
        let middle = |guid| {
            let thing = self.things.get(&guid)?;
            let feet = thing.position()?;
            let origin = feet.frame.origin + Vec3::Z * thing.height() / 2.0;
            Some(Position { frame: Frame::at(origin), ..feet })
        };
        middle(guid).zip(middle(target)).is_some_and(|(from, to)| {
            let end = from.frame.origin + from.offset_to(&to);
            self.physics.sweep_camera(&from, end, THICKNESS).offset_to(&to).length() < THICKNESS
        })
    }

    fn enter_phase(&mut self, who: Guid, phase: Phase, seconds: f64) -> Option<()> {
        let attack = self.players.get_mut(&who)?.attack.as_mut()?;
        (attack.phase, attack.until) = (phase, self.now + seconds);
        Some(())
    }

    pub(super) fn tick_attack(&mut self, who: Guid) -> Option<()> {
        let attack = self.players.get(&who)?.attack.filter(|attack| self.now >= attack.until)?;
        let repeats = self.characters.get(&who)?.repeats_attacks();
        match attack.phase {
            _ if attack.cancelled || !self.monsters.contains_key(&attack.target) => {
                self.end_attack(who)
            }
            Phase::Aiming => self.swing_at(who),
            Phase::Charging { falls_short: true } => {
                self.fail_attack(who, refusal::CHARGED_TOO_FAR)
            }
            Phase::Charging { .. } if self.has_clear_line(who, attack.target) => self.swing_at(who),
            // The player may yet slide round whatever is in the way.
            Phase::Charging { .. } if self.now < attack.until + PATIENCE => None,
            Phase::Charging { .. } => self.fail_attack(who, refusal::CANNOT_GET_THERE),
            Phase::Swinging if repeats => {
                self.event(who, GameEvent::AttackDone { error: WeenieError::NONE });
                self.enter_phase(who, Phase::Refilling, REFILL * f64::from(attack.power))
            }
            Phase::Swinging => self.end_attack(who),
            Phase::Refilling => {
                self.event(who, GameEvent::CombatCommenceAttack);
                self.close_in(who, attack.target)
            }
        }
    }

    fn swing_at(&mut self, who: Guid) -> Option<()> {
        let Attack { target, height, power, .. } = self.players.get(&who)?.attack?;
        self.change_vital(who, VitalId::STAMINA, -1 - (power * 2.0) as i32);
        let height = height.0.clamp(1, 3) as usize - 1;
        let (swing, damage, kind) = match self.weapon(who) {
            Some(Behaviour::Bow { projectile, damage, speed }) => {
                let blow =
                    Blow { attacker: who, damage: self.roll(damage), kind: DamageType::PIERCE };
                return self.shoot(blow, target, projectile, speed);
            }
            Some(Behaviour::Sword { damage }) => {
                (motion::SLASHES[height], damage, DamageType::SLASH)
            }
            _ => (motion::PUNCHES[height], FISTS, DamageType::BLUDGEON),
        };
        let damage = (self.roll(damage) as f32 * (0.5 + power)).round() as u32;
        let length = self.perform(who, swing, 1.0, Some(target))?;
        let blow = Blow { attacker: who, damage, kind };
        self.after_for(who, length / 2.0, move |world| world.land_blow(blow, target));
        self.enter_phase(who, Phase::Swinging, length)
    }

    fn shoot(&mut self, blow: Blow, target: Guid, projectile: String, speed: f32) -> Option<()> {
        let who = blow.attacker;
        let length = self.perform(who, MotionCommand::AIM_LEVEL, 1.0, None)?;
        self.after_for(who, length, move |world| {
            world.players.get(&who).filter(|player| player.can_act())?;
            world.sound(who, Sound::BowRelease);
            world.launch(blow, target, &projectile, speed);
            world.stand_ready(who)
        });
        // As long again, to nock the next arrow.
        self.enter_phase(who, Phase::Swinging, 2.0 * length)
    }

    /// A swing that has begun is finished first. Moving does not cancel: the client must ask.
    pub(super) fn cancel_attack(&mut self, who: Guid) -> Option<()> {
        let attack = self.players.get_mut(&who)?.attack.as_mut()?;
        attack.cancelled = true;
        (attack.phase != Phase::Swinging).then(|| self.end_attack(who))?
    }

    fn fail_attack(&mut self, who: Guid, error: WeenieError) -> Option<()> {
        self.complain(who, error);
        self.end_attack(who)
    }

    pub(super) fn end_attack(&mut self, who: Guid) -> Option<()> {
        self.players.get_mut(&who)?.attack.take()?;
        self.event(who, GameEvent::AttackDone { error: WeenieError::ACTION_CANCELLED })
    }
}
