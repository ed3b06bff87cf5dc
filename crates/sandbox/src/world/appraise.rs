//! Examining things, and watching a creature's health.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Appraisal, ArmorProfile, BoolProperty, CreatureAttributes, CreatureProfile, DamageType,
    FloatProperty, GameEvent, IntProperty, StringProperty, VitalId, WeaponProfile,
};

use super::{World, society::option, thing::Thing};
use crate::world_file::{Behaviour, Range};

// Properties that only a tool's appraisal has.
const VITAL_RESTORED: IntProperty = IntProperty(89);
const EFFICIENCY: FloatProperty = FloatProperty(87);

/// What all armor is said to be like.
const PLATE: ArmorProfile = ArmorProfile {
    slash: 1.3,
    pierce: 1.0,
    bludgeon: 1.0,
    cold: 0.4,
    fire: 0.4,
    acid: 0.6,
    nether: 1.0,
    electric: 0.4,
};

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
            appraisal.ints.insert(IntProperty::LEVEL, self.level_of(guid).cast_signed());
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
            appraisal.ints.insert(IntProperty::VALUE, self.with_contents(guid, Thing::value));
        }
        if let Some(character) = self.characters.get(&guid) {
            if self.has_option(guid, option::SHOW_AGE) {
                appraisal.ints.insert(IntProperty::AGE, character.age);
            }
            if self.has_option(guid, option::SHOW_DEATHS) {
                appraisal.ints.insert(IntProperty::DEATHS, character.deaths);
            }
        }
        if behaviour.is_item() {
            appraisal.ints.insert(IntProperty::BURDEN, self.with_contents(guid, Thing::burden));
        }
        appraisal.weapon = match *behaviour {
            Behaviour::Sword { damage } => Some(weapon(DamageType::SLASH, damage, 1.0)),
            Behaviour::Bow { damage, speed, .. } => Some(weapon(DamageType::PIERCE, damage, speed)),
            _ => None,
        };
        add_charges(thing, &mut appraisal);
        self.add_lore(guid, &mut appraisal);
        Some(appraisal)
    }

    fn add_lore(&self, guid: Guid, appraisal: &mut Appraisal) -> Option<()> {
        let Thing { kind, writing, .. } = self.things.get(&guid)?;
        appraisal.spells.clone_from(&kind.lore.spells);
        if let Some(level) = kind.lore.armor {
            appraisal.ints.insert(IntProperty::ARMOR_LEVEL, level.into());
            appraisal.armor = Some(PLATE);
        }
        if let Some(material) = kind.material {
            appraisal.ints.insert(IntProperty::MATERIAL, material.cast_signed());
            appraisal.ints.insert(IntProperty::WORKMANSHIP, kind.workmanship as i32);
        }
        if let Some(most) = self.max_pages(guid).filter(|_| kind.behaviour.is_item()) {
            appraisal.ints.insert(IntProperty::PAGES, writing.pages.len() as i32);
            appraisal.ints.insert(IntProperty::MAX_PAGES, most as i32);
        }
        let patron = self.patron_of(guid);
        let texts = [
            (StringProperty::INSCRIPTION, writing.inscription.clone()),
            (StringProperty::SCRIBE, writing.scribe.clone()),
            (StringProperty::FELLOWSHIP, self.fellowship_name(guid)),
            (StringProperty::PATRON, patron.and_then(|patron| self.name(patron))),
            (StringProperty::MONARCH, patron.and_then(|patron| self.name(self.monarch_of(patron)))),
        ];
        for (key, text) in texts {
            if let Some(text) = text {
                appraisal.strings.insert(key, text);
            }
        }
        Some(())
    }

    pub(super) fn level_of(&self, guid: Guid) -> u32 {
        match self.things.get(&guid).map(|thing| &thing.kind.behaviour) {
            Some(Behaviour::Monster(beast)) => beast.level.into(),
            _ => self.characters.get(&guid).map_or(1, |it| it.figures.level.cast_unsigned()),
        }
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

/// Adds the uses and the mana that are left in a thing.
fn add_charges(thing: &Thing, appraisal: &mut Appraisal) {
    if let Some(mana) = thing.kind.mana {
        appraisal.ints.insert(IntProperty::MAX_MANA, mana.holds.into());
    }
    if thing.kind.mana.is_some() || thing.mana > 0 {
        appraisal.ints.insert(IntProperty::MANA, thing.mana.into());
    }
    match thing.kind.behaviour {
        Behaviour::HealingKit { uses, .. } => {
            appraisal.ints.insert(VITAL_RESTORED, VitalId::HEALTH.0.cast_signed());
            appraisal.ints.insert(IntProperty::MAX_USES, uses.into());
            appraisal.ints.insert(IntProperty::USES_LEFT, thing.uses_left.unwrap_or(0).into());
        }
        Behaviour::ManaStone { efficiency } => {
            appraisal.floats.insert(EFFICIENCY, f64::from(efficiency) / 100.0);
        }
        _ => {}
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
