//! Blows landing, dying, corpses, and a player's return.

use std::sync::Arc;

use portalspace_base::Guid;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    AttackConditions, ChatType, CombatMode, DamageType, GameEvent, IntProperty, ObjectProperty,
    PositionProperty, Property, ServerMessage, VitalId,
};

use super::{
    World,
    announce::{Counter, Script, Sound},
    latch::Latch,
    player::Presence,
    refusal,
};
use crate::{
    motion::USUAL_DURATION,
    world_file::{Behaviour, Kind},
};

const EVADE_CHANCE: f32 = 0.2;
const CRITICAL_CHANCE: f32 = 0.1;
/// The share of each vital that a player comes back with.
const REVIVAL_SHARE: f32 = 0.75;
const CHEST: u32 = 1;
const LAST_WORDS: [&str; 5] = [
    "I have had enough.",
    "The colours are fading.",
    "How quiet it has grown.",
    "Somebody mind my things.",
    "Farewell!",
];

// Durations are in seconds.
/// The pause after each of the last words.
const LAST_BREATH: f64 = 3.0;
/// How long a player lies dead after falling.
const LYING: f64 = 1.0;
/// From a dead player's teleport to the return of their vitals.
const REVIVAL_DELAY: f64 = 3.0;
const CORPSE_LIFE: f64 = 180.0;
const EMPTY_CORPSE_LIFE: f64 = 15.0;
/// From a corpse's vanishing effect to its deletion.
const ROTTING: f64 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub(super) attacker: Guid,
    pub(super) damage: u32,
    pub(super) kind: DamageType,
}

impl Blow {
    pub(super) fn is_magic(self) -> bool {
        self.kind == DamageType::FIRE
    }
}

impl World {
    pub(super) fn land_blow(&mut self, blow: Blow, target: Guid) -> Option<()> {
        let Blow { attacker, kind: damage_type, .. } = blow;
        let alive = self.monsters.contains_key(&target) || self.is_vulnerable(target);
        let (attacker_name, defender) =
            (self.name(attacker)?, self.name(target).filter(|_| alive)?);
        self.provoke(target, attacker);
        if target.is_player() {
            self.send_link(target, target, ObjectProperty::CURRENT_ATTACKER, attacker);
        }
        if !blow.is_magic() && self.rng.f32() < EVADE_CHANCE {
            self.event(attacker, GameEvent::EvasionAttackerNotification { defender });
            return self
                .event(target, GameEvent::EvasionDefenderNotification { attacker: attacker_name });
        }

        let critical = self.rng.f32() < CRITICAL_CHANCE;
        let damage = blow.damage << u32::from(critical);
        self.change_vital(target, VitalId::HEALTH, -(damage as i32));
        let health = self.things.get(&target)?.health;
        if health.current == 0 {
            return self.kill(attacker, target);
        }
        let severity = f64::from(damage) / f64::from(health.max);
        let conditions = AttackConditions::empty();
        if blow.is_magic() {
            let text = format!("You scorch {defender} for {damage} points.");
            return self.log(attacker, ChatType::MAGIC, text);
        }
        let hit = GameEvent::AttackerNotification {
            defender,
            damage_type,
            severity,
            damage,
            critical,
            conditions,
        };
        self.event(attacker, hit);
        let hurt = GameEvent::DefenderNotification {
            attacker: attacker_name,
            damage_type,
            severity,
            damage,
            body_part: CHEST,
            critical,
            conditions,
        };
        self.event(target, hurt);
        self.sound(target, Sound::HitFlesh);
        if !target.is_player() {
            self.sound(target, Sound::Wound);
        }
        self.effect(target, Script::Splatter)
    }

    /// Whether monsters can go for a player: not in portal space, nor until revived.
    pub(super) fn is_vulnerable(&self, who: Guid) -> bool {
        self.players.get(&who).is_some_and(|player| player.can_act())
            && self.things.get(&who).is_some_and(|body| body.health.current > 0)
    }

    fn kill(&mut self, killer: Guid, victim: Guid) -> Option<()> {
        let (killer_name, name) = (self.name(killer)?, self.name(victim)?);
        self.event(
            killer,
            GameEvent::KillerNotification { text: format!("You have slain {name}!") },
        );
        if let Behaviour::Monster(beast) = &self.kind(victim)?.behaviour {
            let fall = self.fall(victim);
            self.earn(killer, beast.experience);
            self.monsters.remove(&victim);
            self.physics.remove(victim);
            return self.after_for(victim, fall, move |world| {
                world.leave_corpse(victim);
                world.vacate(victim);
                world.destroy(victim)
            });
        }
        self.event(
            victim,
            GameEvent::VictimNotification { text: format!("{killer_name} has slain you!") },
        );
        let text = format!("{killer_name} has slain {name}!");
        self.aloud(victim, &ServerMessage::PlayerKilled { text, victim, killer });
        self.die(victim)
    }

    /// Begins the death that a player has asked for. As in ACE, last words come first.
    pub(super) fn begin_suicide(&mut self, who: Guid) -> Option<()> {
        self.players.get_mut(&who).filter(|player| !player.doomed)?.doomed = true;
        self.fade(who, self.characters.get(&who)?.deaths, &LAST_WORDS)
    }

    /// Speaks the next of the last words, or dies if there are none. Any other death ends this.
    fn fade(&mut self, who: Guid, deaths: i32, words: &'static [&'static str]) -> Option<()> {
        let leaving = self.players.get(&who)?.presence == Presence::Leaving;
        if leaving || self.characters.get(&who)?.deaths != deaths {
            return None;
        }
        if let [line, rest @ ..] = words {
            self.say(who, (*line).into(), ChatType::SPEECH);
            return self.after_for(who, LAST_BREATH, move |world| world.fade(who, deaths, rest));
        }
        self.change_vital(who, VitalId::HEALTH, i32::MIN);
        self.complain(who, refusal::KILLED_YOURSELF);
        self.die(who)
    }

    fn die(&mut self, who: Guid) -> Option<()> {
        let fall = self.fall(who);
        let player = self.players.get_mut(&who)?;
        (player.presence, player.doomed) = (Presence::Dying, false);
        self.cancel_walk(who);
        self.end_attack(who);
        let character = self.characters.get_mut(&who)?;
        character.deaths = character.deaths.saturating_add(1);
        let deaths = character.deaths;
        self.send_int(who, who, IntProperty::DEATHS, deaths);
        self.weaken_by_death(who);
        self.after_for(who, fall + LYING, move |world| world.revive(who))
    }

    /// Has a creature fall dead, and gives the length of the fall in seconds.
    fn fall(&mut self, guid: Guid) -> f64 {
        self.set_pose(guid, MotionCommand::NON_COMBAT, MotionCommand::DEAD);
        self.duration(guid, MotionCommand::DEAD).unwrap_or(USUAL_DURATION)
    }

    /// A player drops nothing on dying.
    fn revive(&mut self, who: Guid) -> Option<()> {
        self.players.get_mut(&who).filter(|p| p.presence == Presence::Dying)?.mode =
            CombatMode::PEACE;
        self.record_corpse(who);
        self.notice(who, "You have kept all your items.".into());
        self.send_int(who, who, IntProperty::COMBAT_MODE, CombatMode::PEACE.0 as i32);
        self.leave_corpse(who);
        self.teleport(who, self.characters.get(&who)?.home);
        self.stand_ready(who);
        self.after_for(who, REVIVAL_DELAY, move |world| {
            for id in [VitalId::HEALTH, VitalId::STAMINA, VitalId::MANA] {
                let pool = *world.vital(who, id)?;
                let level = (pool.max as f32 * REVIVAL_SHARE).ceil() as i32;
                world.change_vital(who, id, level - pool.current as i32);
            }
            Some(())
        })
    }

    /// A death indoors leaves the place of the last outdoor corpse as it was.
    fn record_corpse(&mut self, who: Guid) -> Option<()> {
        let place = self.position(who).filter(|place| place.cell.is_outdoors())?;
        self.characters.get_mut(&who)?.last_corpse = Some(place);
        let key = PositionProperty::LAST_OUTDOOR_DEATH;
        self.send_property(who, who, Counter::Position(key.0), Property::Position(key, place))
    }

    fn leave_corpse(&mut self, dead: Guid) -> Option<()> {
        let body = self.things.get(&dead)?;
        let (position, appearance, was) =
            (body.position()?, body.appearance.clone(), body.kind.clone());
        let kind = Kind {
            name: format!("Corpse of {}", body.name),
            setup: was.setup,
            motion_table: was.motion_table,
            sound_table: was.sound_table,
            script_table: was.script_table,
            scale: was.scale,
            icon: self.file.player.corpse_icon,
            behaviour: Behaviour::Corpse,
            ..Kind::default()
        };
        let corpse = self.make(Arc::new(kind), None);
        self.things.get_mut(&corpse)?.appearance = appearance;
        self.latches.insert(corpse, Latch::new(false));
        if let Behaviour::Monster(beast) = &was.behaviour {
            self.fill(corpse, &beast.loot);
        }
        self.spawn(corpse, position);
        self.rot_if_empty(corpse);
        self.rot_after(corpse, CORPSE_LIFE)
    }

    pub(super) fn rot_if_empty(&mut self, corpse: Guid) -> Option<()> {
        let thing = self.things.get(&corpse)?;
        (matches!(thing.kind.behaviour, Behaviour::Corpse) && thing.contents.is_empty())
            .then(|| self.rot_after(corpse, EMPTY_CORPSE_LIFE))?
    }

    fn rot_after(&mut self, corpse: Guid, delay: f64) -> Option<()> {
        self.after_for(corpse, delay, move |world| {
            if let Some(viewer) = world.latches.remove(&corpse)?.opener {
                world.event(viewer, GameEvent::CloseGroundContainer { container: corpse });
            }
            world.effect(corpse, Script::Destroy);
            world.after_for(corpse, ROTTING, move |world| world.destroy(corpse))
        })
    }
}
