//! One object that the server has described.

use std::sync::Arc;

use portalspace_base::{Guid, Position, RecordId, scene::Look};
use portalspace_physics::Model;
use portalspace_protocol::message::{
    BoolProperty, EquipSlots, IntProperty, ItemType, ObjectDescription, ObjectFlags, ObjectInfo,
    ObjectProperty, PhysicsInfo, PhysicsState, Property, RadarBehavior, RecordProperty,
    StringProperty, Usability,
};

use crate::{Stance, picking::Outline};

/// How near the player must be, edge to edge, to use an object that does not say. In metres.
const DEFAULT_USE_RADIUS: f32 = 0.6;
const SCALES: (f32, f32) = (0.01, 100.0);

pub struct Object {
    pub(crate) guid: Guid,
    pub(crate) info: ObjectInfo,
    /// As the server last told it. Once there is a body, that has the live position and motion.
    pub(crate) physics: PhysicsInfo,
    pub(crate) look: Arc<Look>,
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) outline: Option<Outline>,
    pub(crate) health: Option<f32>,
    pub(crate) dead: bool,
    /// The stamp of the last one-off action played.
    pub(crate) action_stamp: Option<u16>,
    /// Since when the server cannot have been showing it to us.
    pub(crate) unseen_since: Option<f64>,
}

/// What sort of thing an object is, as far as cursors, colours and menus care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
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
            dead,
            action_stamp: None,
            unseen_since: None,
        }
    }

    pub fn guid(&self) -> Guid {
        self.guid
    }

    pub fn name(&self) -> &str {
        &self.info.name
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
            None if kind.contains(ItemType::CREATURE)
                && flags.contains(ObjectFlags::ATTACKABLE) =>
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

    /// How many packs it can hold, or how many other items.
    pub(crate) fn capacity(&self, of_packs: bool) -> usize {
        let info = &self.info;
        let capacity = if of_packs { info.container_capacity } else { info.item_capacity };
        capacity.unwrap_or(0).into()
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
    pub(crate) fn owner(&self) -> Option<Guid> {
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

    /// Keeps the description in step with a property that it repeats.
    pub(crate) fn set(&mut self, property: Property) {
        let info = &mut self.info;
        match property {
            Property::Object(ObjectProperty::CONTAINER, container) => {
                info.container = container.some()
            }
            Property::Object(ObjectProperty::WIELDER, wielder) => info.wielder = wielder.some(),
            Property::Int(IntProperty::WIELDED_IN, slots) => {
                info.wielded_in =
                    (slots != 0).then(|| EquipSlots::from_bits_retain(slots.cast_unsigned()));
            }
            Property::Int(IntProperty::STACK_SIZE, size) => info.stack_size = size.try_into().ok(),
            Property::Int(IntProperty::VALUE, value) => info.value = Some(value),
            Property::Int(IntProperty::USES_LEFT, uses) => info.uses_left = uses.try_into().ok(),
            Property::Int(IntProperty::CONTAINER_CAPACITY, packs) => {
                info.container_capacity = packs.try_into().ok()
            }
            Property::Int(IntProperty::ICON_EFFECTS, bits) => {
                info.icon_effects = Some(bits.cast_unsigned())
            }
            Property::Record(RecordProperty::ICON_OVERLAY, icon) => info.icon_overlay = icon.some(),
            Property::Record(RecordProperty::ICON_UNDERLAY, icon) => {
                info.icon_underlay = icon.some()
            }
            Property::Int(IntProperty::PLAYER_KILLER_STATUS, status) => {
                info.flags.set(ObjectFlags::PLAYER_KILLER, status & 0x4 != 0);
                info.flags.set(ObjectFlags::PK_LITE, status & 0x40 != 0);
            }
            Property::Int(IntProperty::RADAR_COLOR, colour) => {
                info.radar_color = colour.try_into().ok()
            }
            Property::Int(IntProperty::RADAR_BEHAVIOR, when) => {
                info.radar_behavior = when.try_into().ok().map(RadarBehavior)
            }
            Property::Object(ObjectProperty::MONARCH, monarch) => info.monarch = monarch.some(),
            Property::Bool(BoolProperty::UI_HIDDEN, on) => {
                info.flags.set(ObjectFlags::UI_HIDDEN, on)
            }
            Property::Bool(BoolProperty::ATTACKABLE, on) => {
                info.flags.set(ObjectFlags::ATTACKABLE, on)
            }
            Property::String(StringProperty::NAME, name) => info.name = name,
            Property::Record(RecordProperty::ICON, icon) => info.icon = icon,
            _ => {}
        }
    }
}
