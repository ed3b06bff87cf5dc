//! One object that the server has described.

use std::sync::Arc;

use portalspace_base::{Guid, Position, RecordId, scene::Look};
use portalspace_physics::Model;
use portalspace_protocol::message::{
    BoolProperty, EquipSlots, FloatProperty, IntProperty, ItemType, ObjectDescription, ObjectFlags,
    ObjectInfo, ObjectProperty, PhysicsInfo, PhysicsState, Property, RadarBehavior, RecordProperty,
    StringProperty, Usability,
};
use serde::Serialize;
use ts_rs::TS;

use super::visibility::Sight;
use crate::{Stance, names, picking::Outline};

/// How near the player must be, edge to edge, to use an object that does not say. In metres.
const DEFAULT_USE_RADIUS: f32 = 0.6;
const SCALES: (f32, f32) = (0.01, 100.0);
/// The icon effect by which ACE tells a charged mana stone from an empty one.
const MAGICAL: u32 = 0x1;
/// What the game's rares have under their icons. ACE does not flag them.
const RARE_UNDERLAY: RecordId = RecordId(0x0600_5B0C);
/// The database's -1, which things that hold nothing have for a capacity.
const NO_CAPACITY: u8 = u8::MAX;

pub struct Object {
    pub(crate) guid: Guid,
    pub(crate) info: ObjectInfo,
    /// As the server last told it. Once there is a body, that has the live position and motion.
    pub(crate) physics: PhysicsInfo,
    pub(crate) look: Arc<Look>,
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) outline: Option<Outline>,
    pub(crate) health: Option<f32>,
    /// The share of its mana that an item had when it was last selected.
    pub(crate) mana: Option<f32>,
    pub(crate) dead: bool,
    /// The stamp of the last one-off action played.
    pub(crate) action_stamp: Option<u16>,
    pub(super) sight: Sight,
}

/// What sort of thing an object is, as far as cursors, colours and menus care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Kind")]
pub enum Class {
    Player,
    Monster,
    Npc,
    Door,
    Portal,
    Lifestone,
    Corpse,
    Container,
    /// Can be picked up.
    Item,
    Fixture,
}

impl Object {
    pub(crate) fn new(description: ObjectDescription) -> Self {
        let ObjectDescription { guid, appearance, physics, info } = description;
        let look = Arc::new(Look { setup: physics.setup.unwrap_or_default(), appearance });
        let dead = physics.movement.as_ref().is_some_and(super::motion::is_death);
        Self {
            guid,
            info,
            physics,
            look,
            model: None,
            outline: None,
            health: None,
            mana: None,
            dead,
            action_stamp: None,
            sight: Sight::InView,
        }
    }

    pub fn guid(&self) -> Guid {
        self.guid
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// With its material, as in "Iron Sword".
    pub fn full_name(&self) -> String {
        let name = &self.info.name;
        match self
            .info
            .material
            .and_then(names::material)
            .filter(|it| !crate::search::contains(name, it))
        {
            Some(material) => [material, " ", name].concat(),
            None => name.clone(),
        }
    }

    /// As it goes into a sentence: "the Iron Sword", but "Bram the Innkeeper".
    pub(crate) fn the_name(&self) -> String {
        let plural = self.info.plural_name.clone().filter(|_| self.stack_size() > 1);
        let name = plural.unwrap_or_else(|| self.full_name());
        let has_article = ["The ", "A ", "An "].iter().any(|article| name.starts_with(article));
        if self.is_creature() || has_article { name } else { format!("the {name}") }
    }

    /// The share of its mana that a selected item has left, if it holds any.
    pub fn mana(&self) -> Option<f32> {
        self.mana
    }

    pub fn icon(&self) -> RecordId {
        self.info.icon
    }

    pub(crate) fn stack_size(&self) -> u16 {
        self.info.stack_size.unwrap_or(1)
    }

    /// The state word, as the server last sent it.
    pub fn physics_state(&self) -> u32 {
        self.physics.state.bits()
    }

    /// A creature's, from 0 to 1, once the server has said.
    pub fn health(&self) -> Option<f32> {
        self.dead.then_some(0.0).or(self.health).filter(|_| self.is_creature())
    }

    pub fn class(&self) -> Class {
        let (flags, kind) = (self.info.flags, self.info.item_type);
        let flagged = [
            (ObjectFlags::PLAYER, Class::Player),
            (ObjectFlags::DOOR, Class::Door),
            (ObjectFlags::PORTAL, Class::Portal),
            (ObjectFlags::LIFESTONE, Class::Lifestone),
            (ObjectFlags::CORPSE, Class::Corpse),
        ];
        match flagged.into_iter().find(|&(flag, _)| flags.contains(flag)) {
            Some((_, class)) => class,
            // A pet is marked as attackable, but only monsters may attack it.
            None if kind.contains(ItemType::CREATURE)
                && flags.contains(ObjectFlags::ATTACKABLE)
                && self.info.pet_owner.and_then(Guid::some).is_none() =>
            {
                Class::Monster
            }
            None if kind.contains(ItemType::CREATURE) => Class::Npc,
            None if !flags.contains(ObjectFlags::STUCK) => Class::Item,
            None if kind.contains(ItemType::CONTAINER) => Class::Container,
            None => Class::Fixture,
        }
    }

    /// The stance that goes with wielding it, if it is a weapon.
    pub fn stance(&self) -> Option<Stance> {
        let slots = self.info.valid_slots?;
        let stances = [
            (EquipSlots::HELD, Stance::Magic),
            (EquipSlots::MISSILE_WEAPON, Stance::Missile),
            (EquipSlots::MELEE_WEAPON | EquipSlots::TWO_HANDED, Stance::Melee),
        ];
        stances.into_iter().find(|&(hands, _)| slots.intersects(hands)).map(|(_, stance)| stance)
    }

    pub fn is_key(&self) -> bool {
        self.info.item_type.contains(ItemType::KEY)
    }

    pub(crate) fn is_creature(&self) -> bool {
        matches!(self.class(), Class::Player | Class::Monster | Class::Npc)
    }

    pub(crate) fn is_pack(&self) -> bool {
        self.class() == Class::Item && self.capacity(false) > 0
    }

    /// Foci do as well as packs.
    pub(crate) fn takes_pack_slot(&self) -> bool {
        self.is_pack() || self.info.flags.contains(ObjectFlags::REQUIRES_PACK_SLOT)
    }

    pub(crate) fn is_salvage_tool(&self) -> bool {
        self.info.item_type.contains(ItemType::TINKERING_TOOL)
    }

    pub(crate) fn is_empty_mana_stone(&self) -> bool {
        self.info.item_type.contains(ItemType::MANA_STONE)
            && self.info.icon_effects.unwrap_or(0) & MAGICAL == 0
    }

    /// A rare that is spent by using it.
    pub(crate) fn is_rare_gem(&self) -> bool {
        self.info.flags.contains(ObjectFlags::VOLATILE_RARE)
            || self.info.item_type == ItemType::GEM
                && self.info.icon_underlay == Some(RARE_UNDERLAY)
    }

    /// Whether this is a tool that the player can use on themselves.
    pub(crate) fn works_on_user(&self) -> bool {
        self.usability().target().contains(Usability::ON_USER)
    }

    /// The spell that is built into a wand, orb or staff.
    pub(crate) fn own_spell(&self) -> Option<u32> {
        let casts = self.stance() == Some(Stance::Magic) && !self.usability().target().is_empty();
        self.info.spell.filter(|&spell| casts && spell != 0).map(u32::from)
    }

    /// Whether `attacker` may fight it. Between players, ACE says why not if their kinds differ.
    pub(crate) fn is_fair_game_for(&self, attacker: &Self) -> bool {
        let is_free = |it: &Self| it.info.flags.contains(ObjectFlags::FREE_PK);
        match self.class() {
            Class::Player if self.guid == attacker.guid => false,
            Class::Player => self.is_player_killer() || is_free(self) || is_free(attacker),
            _ => self.is_living_monster(),
        }
    }

    /// How many packs it can hold, or how many other items.
    pub(crate) fn capacity(&self, of_packs: bool) -> usize {
        let info = &self.info;
        let capacity = if of_packs { info.container_capacity } else { info.item_capacity };
        capacity.filter(|&capacity| capacity != NO_CAPACITY).unwrap_or(0).into()
    }

    /// How many of another stack could be added to this one.
    pub(crate) fn room_for(&self, other: &Self) -> u16 {
        let alike = self.info.class == other.info.class && self.guid != other.guid;
        self.info.max_stack_size.filter(|_| alike).unwrap_or(0).saturating_sub(self.stack_size())
    }

    /// Of the whole stack.
    pub(crate) fn value(&self) -> u32 {
        self.info.value.unwrap_or(0).max(0).cast_unsigned()
    }

    pub(crate) fn value_of_one(&self) -> u32 {
        self.value() / u32::from(self.stack_size().max(1))
    }

    /// The server does not say what the stack now weighs.
    pub(crate) fn resize(&mut self, size: u32, value: u32) {
        let (before, info) = (u32::from(self.stack_size().max(1)), &mut self.info);
        let scaled = |burden| u32::from(burden).saturating_mul(size) / before;
        info.burden = info.burden.map(|burden| scaled(burden).try_into().unwrap_or(u16::MAX));
        (info.stack_size, info.value) = (size.try_into().ok(), value.try_into().ok());
    }

    pub(crate) fn is_living_monster(&self) -> bool {
        self.class() == Class::Monster && self.health() != Some(0.0)
    }

    pub(crate) fn is_player_killer(&self) -> bool {
        self.info.flags.intersects(ObjectFlags::PLAYER_KILLER | ObjectFlags::PK_LITE)
    }

    pub(crate) fn is_drawn(&self) -> bool {
        !self
            .physics
            .state
            .intersects(PhysicsState::HIDDEN | PhysicsState::NO_DRAW | PhysicsState::CLOAKED)
    }

    /// Neither hidden nor a projectile.
    pub fn is_selectable(&self) -> bool {
        self.is_drawn()
            && !self.info.flags.intersects(ObjectFlags::UI_HIDDEN | ObjectFlags::HIDDEN_ADMIN)
            && !self.physics.state.contains(PhysicsState::MISSILE)
    }

    /// Where the server last put it, if it stands in the world by itself.
    pub(crate) fn reported_position(&self) -> Option<Position> {
        self.physics.position.filter(|_| self.physics.parent.is_none())
    }

    /// The container or creature that has it.
    pub fn owner(&self) -> Option<Guid> {
        self.info.wielder.or(self.info.container)
    }

    pub(crate) fn usability(&self) -> Usability {
        self.info.usability.unwrap_or_default()
    }

    pub(crate) fn use_radius(&self) -> f32 {
        self.info.use_radius.unwrap_or(DEFAULT_USE_RADIUS)
    }

    pub(crate) fn scale(&self) -> f32 {
        self.physics
            .scale
            .filter(|scale| scale.is_finite())
            .map_or(1.0, |scale| scale.clamp(SCALES.0, SCALES.1))
    }

    /// What its body is built from.
    pub(super) fn shape(&self) -> impl PartialEq + use<> {
        (self.physics.setup, self.physics.motion_table, self.physics.scale)
    }

    /// Keeps the description in step with a property that it repeats.
    pub(crate) fn set(&mut self, property: Property) {
        let (info, physics) = (&mut self.info, &mut self.physics);
        match property {
            Property::Int(key, value) => set_int(info, key, value),
            Property::Bool(key, on) => set_flag(info, key, on),
            Property::Float(FloatProperty::SCALE, scale) => physics.scale = Some(scale as f32),
            Property::Float(FloatProperty::TRANSLUCENCY, share) => {
                physics.translucency = Some(share as f32)
            }
            Property::String(StringProperty::NAME, name) => info.name = name,
            Property::String(StringProperty::PLURAL_NAME, name) => info.plural_name = Some(name),
            Property::Record(RecordProperty::SETUP, setup) => {
                physics.setup = Some(setup);
                self.look = Arc::new(Look { setup, appearance: self.look.appearance.clone() });
            }
            Property::Record(key, id) => match key {
                RecordProperty::MOTION_TABLE => physics.motion_table = id.some(),
                RecordProperty::SOUND_TABLE => physics.sound_table = id.some(),
                RecordProperty::ICON => info.icon = id,
                RecordProperty::ICON_OVERLAY => info.icon_overlay = id.some(),
                RecordProperty::ICON_UNDERLAY => info.icon_underlay = id.some(),
                RecordProperty::SPELL => info.spell = id.0.try_into().ok(),
                _ => {}
            },
            Property::Object(key, guid) => match key {
                ObjectProperty::CONTAINER => info.container = guid.some(),
                ObjectProperty::WIELDER => info.wielder = guid.some(),
                ObjectProperty::MONARCH => info.monarch = guid.some(),
                ObjectProperty::HOUSE_OWNER => info.house_owner = guid.some(),
                ObjectProperty::PET_OWNER => info.pet_owner = guid.some(),
                _ => {}
            },
            _ => {}
        }
    }
}

fn set_int(info: &mut ObjectInfo, key: IntProperty, value: i32) {
    let bits = value.cast_unsigned();
    let slots = (bits != 0).then(|| EquipSlots::from_bits_retain(bits));
    match key {
        IntProperty::ITEM_TYPE => info.item_type = ItemType::from_bits_retain(bits),
        IntProperty::COVERAGE => info.coverage = Some(bits),
        IntProperty::BURDEN => info.burden = Some(value.max(0).try_into().unwrap_or(u16::MAX)),
        IntProperty::ITEM_CAPACITY => info.item_capacity = value.try_into().ok(),
        IntProperty::CONTAINER_CAPACITY => info.container_capacity = value.try_into().ok(),
        IntProperty::VALID_SLOTS => info.valid_slots = slots,
        IntProperty::WIELDED_IN => info.wielded_in = slots,
        IntProperty::MAX_STACK_SIZE => info.max_stack_size = value.try_into().ok(),
        IntProperty::STACK_SIZE => info.stack_size = value.try_into().ok(),
        IntProperty::USABILITY => info.usability = Some(Usability::from_bits_retain(bits)),
        IntProperty::ICON_EFFECTS => info.icon_effects = Some(bits),
        IntProperty::VALUE => info.value = Some(value),
        IntProperty::AMMO_TYPE => info.ammo_type = value.try_into().ok(),
        IntProperty::MAX_USES => info.max_uses = value.try_into().ok(),
        IntProperty::USES_LEFT => info.uses_left = value.try_into().ok(),
        IntProperty::TARGET_TYPE => info.target_type = Some(ItemType::from_bits_retain(bits)),
        IntProperty::RADAR_COLOR => info.radar_color = value.try_into().ok(),
        IntProperty::MATERIAL => info.material = Some(bits),
        IntProperty::RADAR_BEHAVIOR => {
            info.radar_behavior = value.try_into().ok().map(RadarBehavior)
        }
        IntProperty::PLAYER_KILLER_STATUS => {
            info.flags.set(ObjectFlags::PLAYER_KILLER, bits & 0x4 != 0);
            info.flags.set(ObjectFlags::FREE_PK, bits & 0x20 != 0);
            info.flags.set(ObjectFlags::PK_LITE, bits & 0x40 != 0);
        }
        _ => {}
    }
}

fn set_flag(info: &mut ObjectInfo, key: BoolProperty, on: bool) {
    let (flag, on) = match key {
        BoolProperty::STUCK => (ObjectFlags::STUCK, on),
        BoolProperty::LOCKED => (ObjectFlags::OPENABLE, !on),
        BoolProperty::ATTACKABLE => (ObjectFlags::ATTACKABLE, on),
        BoolProperty::INSCRIBABLE => (ObjectFlags::INSCRIBABLE, on),
        BoolProperty::UI_HIDDEN => (ObjectFlags::UI_HIDDEN, on),
        BoolProperty::IGNORES_HOUSE_BARRIERS => (ObjectFlags::IGNORES_HOUSE_BARRIERS, on),
        BoolProperty::HIDDEN_ADMIN => (ObjectFlags::HIDDEN_ADMIN, on),
        BoolProperty::RETAINED => (ObjectFlags::RETAINED, on),
        _ => return,
    };
    info.flags.set(flag, on);
}
