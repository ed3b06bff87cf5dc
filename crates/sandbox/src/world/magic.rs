//! Casting a bolt or a heal. Spells need no components and never fizzle.

use portalspace_base::Guid;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    ChatType, CombatMode, DamageType, GameEvent, ServerMessage, VitalId, WeenieError,
};

use super::{World, announce::Script, attack::LONGEST_SHOT, death::Blow, refusal};
use crate::world_file::{Effect, Spell};

const GESTURE_SPEED: f32 = 2.0;
/// From the effect to the end of the cast, in seconds.
const RECOIL: f64 = 1.0;
const DONE: GameEvent = GameEvent::UseDone { error: WeenieError::NONE };

impl World {
    pub(super) fn begin_cast(&mut self, who: Guid, target: Guid, id: u32) -> Option<()> {
        let spell = self.file.spells.iter().find(|spell| u32::from(spell.id) == id).cloned();
        let (mana, gap) = (self.vital(who, VitalId::MANA)?.current, self.gap(who, target));
        let error = match spell {
            _ if self.players.get(&who)?.mode != CombatMode::MAGIC => WeenieError::NONE,
            _ if self.is_busy(who) => WeenieError::TOO_BUSY,
            None => refusal::UNKNOWN_SPELL,
            Some(spell) if mana < spell.mana.into() => refusal::NO_MANA,
            Some(spell @ Spell { effect: Effect::Heal { .. }, .. }) => {
                return self.gesture(who, who, spell);
            }
            Some(_) if !self.monsters.contains_key(&target) => refusal::NO_TARGET,
            Some(_) if gap.is_none_or(|gap| gap > LONGEST_SHOT) => refusal::OUT_OF_RANGE,
            Some(spell) => {
                let turn = self.turn_to(who, target)?;
                return self.busy_then(
                    who,
                    turn,
                    move |world| world.gesture(who, target, spell),
                    DONE,
                );
            }
        };
        self.use_done(who, error)
    }

    fn gesture(&mut self, who: Guid, target: Guid, spell: Spell) -> Option<()> {
        if let Some(words) = spell.words.clone() {
            self.say(who, words, ChatType::SPELLCASTING);
        }
        // A spell with no wind-up gesture has a forward command of 0 in its place.
        self.perform(who, MotionCommand::NONE, GESTURE_SPEED, None);
        let gesture = if target == who {
            MotionCommand::MAGIC_SELF_HEART
        } else {
            MotionCommand::MAGIC_BLAST
        };
        let length = self.perform(who, gesture, GESTURE_SPEED, None)?;
        self.busy_then(who, length, move |world| world.release(who, target, &spell), DONE)
    }

    fn release(&mut self, who: Guid, target: Guid, spell: &Spell) -> Option<()> {
        self.change_vital(who, VitalId::MANA, -i32::from(spell.mana));
        match &spell.effect {
            Effect::Bolt { projectile, damage, speed } => {
                let blow =
                    Blow { attacker: who, damage: self.roll(*damage), kind: DamageType::FIRE };
                self.launch(blow, target, projectile, *speed)
            }
            Effect::Heal { health } => {
                let rolled = self.roll(*health) as i32;
                let gain = self.change_vital(who, VitalId::HEALTH, rolled)?;
                let text = format!("You restore {gain} points of your health.");
                self.send(who, &ServerMessage::SystemChat { text, chat_type: ChatType::MAGIC });
                self.effect(who, Script::Heal)
            }
        };
        self.stand_ready(who);
        self.busy_then(who, RECOIL, move |world| world.event(who, DONE), DONE)
    }
}
