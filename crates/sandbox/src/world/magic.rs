//! Casting, the components that it takes, and the spellbook and its bars. Spells never fizzle.

use portalspace_base::Guid;
use portalspace_dat::{ComponentTable, IdMap, SpellFlags, SpellTable};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    ChatType, CombatMode, DamageType, GameEvent, LayeredSpell, VitalId, WeenieError,
};

use super::{World, announce::Script, attack::LONGEST_SHOT, death::Blow, refusal};
use crate::world_file::{Effect, Spell};

const GESTURE_SPEED: f32 = 2.0;
/// From the effect to the end of the cast, in seconds.
const RECOIL: f64 = 1.0;
const DONE: GameEvent = GameEvent::UseDone { error: WeenieError::NONE };

impl World {
    /// As on ACE, a class that is no component's is passed over without a word.
    pub(super) fn set_desired(&mut self, who: Guid, class: u32, amount: u32) -> Option<()> {
        let classes = self.library.get::<IdMap>(IdMap::COMPONENT_CLASSES).ok()?;
        classes.ids.values().find(|&&known| known == class)?;
        let all = self.characters.get_mut(&who)?.options.desired_components.get_or_insert_default();
        all.insert(class, amount.try_into().ok()?);
        Some(())
    }

    pub(super) fn begin_cast(&mut self, who: Guid, target: Guid, id: u32) -> Option<()> {
        let known = self.figures(who)?.spells.contains(&id);
        let spell = self.file.spells.iter().find(|spell| known && spell.ids().contains(&id));
        let spell = spell.map(|run| Spell { id: id as u16, ..run.clone() });
        let (mana, gap) = (self.vital(who, VitalId::MANA)?.current, self.gap(who, target));
        let error = match spell {
            _ if self.players.get(&who)?.mode != CombatMode::MAGIC => WeenieError::NONE,
            _ if self.is_busy(who) => WeenieError::TOO_BUSY,
            None => refusal::UNKNOWN_SPELL,
            Some(_) if !self.things.contains_key(&target) => refusal::NO_TARGET,
            Some(_) if !self.has_components(who, id) => WeenieError::NO_COMPONENTS,
            Some(spell) if !self.suits(who, target, &spell) => {
                self.hint(who, format!("That spell cannot be cast on {}.", self.name(target)?));
                WeenieError::NONE
            }
            Some(spell) if mana < spell.mana.into() => refusal::NO_MANA,
            Some(spell) if target == who => return self.gesture(who, who, spell),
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

    /// Neither this nor its undoing is answered.
    pub(super) fn add_to_bar(&mut self, who: Guid, spell: u32, place: u32, bar: u32) -> Option<()> {
        let character =
            self.characters.get_mut(&who).filter(|it| it.figures.spells.contains(&spell))?;
        let bar = character.options.spell_bars.get_mut(bar as usize)?;
        (!bar.contains(&spell)).then(|| bar.insert(bar.len().min(place as usize), spell))
    }

    pub(super) fn take_off_bar(&mut self, who: Guid, spell: u32, bar: u32) -> Option<()> {
        let bars = &mut self.characters.get_mut(&who)?.options.spell_bars;
        bars.get_mut(bar as usize).map(|bar| bar.retain(|&kept| kept != spell))
    }

    pub(super) fn forget_spell(&mut self, who: Guid, spell: u32) -> Option<()> {
        let id = self.figures(who)?.spells.take(&spell)? as u16;
        self.event(who, GameEvent::MagicRemoveSpell(LayeredSpell { id, layer: 0 }))
    }

    pub(super) fn report_cast(&mut self, caster: Guid, target: Guid, spell: &str) -> Option<()> {
        if caster == target {
            return self.murmur(caster, format!("You cast {spell} on yourself."));
        }
        self.murmur(caster, format!("You cast {spell} on {}.", self.name(target)?));
        self.murmur(target, format!("{} casts {spell} on you.", self.name(caster)?))
    }

    /// Bolts are for monsters, and all else for players.
    fn suits(&self, who: Guid, target: Guid, spell: &Spell) -> bool {
        let table = self.library.get::<SpellTable>(()).unwrap_or_default();
        let flags = table.spells.get(&spell.id.into()).map(|it| it.flags).unwrap_or_default();
        match spell.effect {
            Effect::Bolt { .. } => self.monsters.contains_key(&target),
            _ if flags.contains(SpellFlags::SELF_TARGETED) => target == who,
            _ => self.is_vulnerable(target),
        }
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
        self.burn_components(who, spell.id.into());
        match spell.effect {
            Effect::Bolt { ref projectile, damage, speed } => {
                let blow =
                    Blow { attacker: who, damage: self.roll(damage), kind: DamageType::FIRE };
                self.launch(blow, target, projectile, speed)
            }
            // The target may have died or left during the gesture.
            _ if !self.is_vulnerable(target) => None,
            Effect::Heal { health } => {
                let rolled = self.roll(health) as i32;
                let gain = self.change_vital(target, VitalId::HEALTH, rolled)?;
                let whose =
                    if target == who { "your".into() } else { format!("{}'s", self.name(target)?) };
                self.murmur(who, format!("You restore {gain} points of {whose} health."));
                self.effect(target, Script::Heal)
            }
            Effect::Enchant(boost) => self.enchant(who, target, spell.id, boost),
        };
        self.stand_ready(who);
        self.busy_then(who, RECOIL, move |world| world.event(who, DONE), DONE)
    }

    /// The class of each component that a cast takes, and the chance that it is used up.
    fn formula(&self, who: Guid, spell: u32) -> Option<Vec<(u32, f32)>> {
        let account =
            &self.characters.get(&who).filter(|_| self.file.player.needs_components)?.account;
        let spells = self.library.get::<SpellTable>(()).ok()?;
        let components = self.library.get::<ComponentTable>(()).ok()?;
        let (spell, classes) =
            (spells.spells.get(&spell)?, self.library.get::<IdMap>(IdMap::COMPONENT_CLASSES).ok()?);
        let entry = |id| {
            Some((
                *classes.ids.get(&id)?,
                components.components.get(&id)?.burn_rate * spell.component_loss,
            ))
        };
        Some(spell.formula(account).into_iter().filter_map(entry).collect())
    }

    fn has_components(&self, who: Guid, spell: u32) -> bool {
        let formula = self.formula(who, spell).unwrap_or_default();
        formula.iter().all(|&(class, _)| {
            let carried: usize =
                self.stacks_of(who, class).map(|(_, count)| usize::from(count)).sum();
            carried >= formula.iter().filter(|other| other.0 == class).count()
        })
    }

    fn burn_components(&mut self, who: Guid, spell: u32) -> Option<()> {
        for (class, chance) in self.formula(who, spell)? {
            let (stack, _) = self.stacks_of(who, class).next()?;
            if self.rng.f32() < chance {
                self.murmur(who, format!("The spell uses up one {}.", self.name(stack)?));
                self.resize(who, stack, -1);
                self.send_load(who);
            }
        }
        Some(())
    }

    /// In the main pack or a side pack, each with its size.
    fn stacks_of(&self, who: Guid, class: u32) -> impl Iterator<Item = (Guid, u16)> {
        self.possessions(who).into_iter().filter_map(move |item| {
            let thing = self.things.get(&item).filter(|thing| thing.kind.class == Some(class))?;
            Some((item, thing.count))
        })
    }

    fn murmur(&mut self, who: Guid, text: String) -> Option<()> {
        self.log(who, ChatType::MAGIC, text)
    }
}
