//! Examining things, and watching a creature's health.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Appraisal, BoolProperty, CreatureAttributes, CreatureProfile, DamageType, GameEvent,
    IntProperty, StringProperty, WeaponProfile,
};

use super::World;
use crate::world_file::{Behaviour, Range};

impl World {
    /// A guid that is gone gets an empty answer.
    pub(super) fn appraise(&mut self, who: Guid, object: Guid) -> Option<()> {
        let appraisal = Box::new(self.appraisal(object).unwrap_or_default());
        self.event(who, GameEvent::IdentifyObjectResponse { object, appraisal })
    }

    fn appraisal(&self, guid: Guid) -> Option<Appraisal> {
        let thing = self.things.get(&guid)?;
        let behaviour = &thing.kind.behaviour;
        let mut appraisal = Appraisal { success: true, ..Appraisal::default() };
        if let Some(description) = &thing.kind.description {
            appraisal.strings.insert(StringProperty::LONG_DESCRIPTION, description.clone());
        }
        if let Some(latch) = self.latches.get(&guid) {
            appraisal.bools.insert(BoolProperty::OPEN, latch.opener.is_some());
            if behaviour.lock().is_some() {
                appraisal.bools.insert(BoolProperty::LOCKED, latch.locked);
            }
        }
        if behaviour.is_creature() {
            let level = if let Behaviour::Monster(beast) = behaviour { beast.level } else { 1 };
            appraisal.ints.insert(IntProperty::LEVEL, level.into());
            appraisal.creature = Some(CreatureProfile {
                health: thing.health.current,
                max_health: thing.health.max,
                attributes: self.characters.get(&guid).map(|character| CreatureAttributes {
                    primary: character.attributes,
                    stamina: character.stamina.current,
                    mana: character.mana.current,
                    max_stamina: character.stamina.max,
                    max_mana: character.mana.max,
                }),
                highlights: None,
            });
        } else {
            appraisal.ints.insert(IntProperty::VALUE, thing.value());
        }
        if behaviour.is_item() {
            appraisal.ints.insert(IntProperty::BURDEN, thing.burden());
        }
        appraisal.weapon = match *behaviour {
            Behaviour::Sword { damage } => Some(weapon(DamageType::SLASH, damage, 1.0)),
            Behaviour::Bow { damage, speed, .. } => Some(weapon(DamageType::PIERCE, damage, speed)),
            _ => None,
        };
        Some(appraisal)
    }

    /// Anything but a creature ends the watch without an answer.
    pub(super) fn watch_health(&mut self, who: Guid, object: Guid) -> Option<()> {
        let creature = self.things.get(&object).filter(|thing| thing.kind.behaviour.is_creature());
        self.players.get_mut(&who)?.watching = creature.map(|_| object);
        self.event(who, GameEvent::UpdateHealth { object, health: creature?.health.share() })
    }

    pub(super) fn show_health(&mut self, object: Guid) -> Option<()> {
        let health = self.things.get(&object)?.health.share();
        for who in self.audience(object) {
            if self.players.get(&who)?.watching == Some(object) {
                self.event(who, GameEvent::UpdateHealth { object, health });
            }
        }
        Some(())
    }
}

fn weapon(damage_type: DamageType, [least, most]: Range, max_velocity: f32) -> WeaponProfile {
    WeaponProfile {
        damage_type,
        damage: most.into(),
        variance: 1.0 - f64::from(least) / f64::from(most.max(1)),
        damage_factor: 1.0,
        max_velocity: max_velocity.into(),
        offense: 1.0,
        ..WeaponProfile::default()
    }
}
