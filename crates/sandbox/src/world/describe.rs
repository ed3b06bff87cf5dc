//! What a client is told about a thing when it first sees it.

use std::sync::Arc;

use portalspace_base::Guid;
use portalspace_dat::Setup;
use portalspace_protocol::message::{
    Attachment, EquipSlots, ItemType, ObjectDescription, ObjectFlags, ObjectInfo, PhysicsInfo,
    PhysicsState, RadarBehavior, Usability,
};

use super::{
    World,
    salvage::BAGFUL,
    thing::{Place, Thing},
};
use crate::world_file::{Behaviour, Kind, Slot};

/// How many items a creature, chest or corpse takes.
const CAPACITY: u8 = 102;
const SIDE_PACKS: u8 = 7;
const RADAR_BLUE: u8 = 1;
const RADAR_YELLOW: u8 = 8;
/// The icon effect of magic, which is all that tells a charged mana stone from an empty one.
const MAGICAL: u32 = 1;
/// Creatures, and every type of item that can hold mana.
const TAKES_MANA: ItemType = ItemType::from_bits_retain(0x891F);

/// The physics state that a thing begins with, as in the recordings.
pub(super) fn first_state(behaviour: &Behaviour) -> PhysicsState {
    PhysicsState::from_bits_retain(match behaviour {
        Behaviour::Player => 0x40_4410,
        Behaviour::Door { ignores_collisions: Some(false), .. } => 0x1_0008,
        Behaviour::Door { .. } => 0x1_0018,
        Behaviour::Npc { shop: Some(_), .. } => 0x20_0418,
        Behaviour::Npc { .. } => 0x60_0418,
        Behaviour::Chest { .. } => 0x1_0418,
        Behaviour::Portal { .. } => 0xC0C,
        Behaviour::Monster(_) => 0x408,
        Behaviour::Lifestone {} | Behaviour::Fixture => 0x410,
        _ => 0x414,
    })
}

/// Where on its holder a weapon or shield goes, and its pose there.
pub(super) fn grip(behaviour: &Behaviour) -> Option<(u32, u32)> {
    match behaviour {
        Behaviour::Sword { .. } | Behaviour::Wand {} => Some((1, 1)),
        Behaviour::Bow { .. } => Some((2, 3)),
        Behaviour::Shield {} => Some((3, 6)),
        _ => None,
    }
}

pub(super) fn slots(behaviour: &Behaviour) -> EquipSlots {
    EquipSlots::from_bits_retain(behaviour.worn_at().unwrap_or(0))
}

/// How many items, and how many packs, a thing can hold.
pub(super) fn capacities(behaviour: &Behaviour) -> Option<(u8, u8)> {
    match *behaviour {
        Behaviour::Player => Some((CAPACITY, SIDE_PACKS)),
        Behaviour::Pack { holds } => Some((holds as u8, 0)),
        Behaviour::Chest { .. } | Behaviour::Corpse => Some((CAPACITY, 0)),
        _ => behaviour.is_creature().then_some((CAPACITY, 0)),
    }
}

/// The layers of the body that a garment covers.
pub(super) fn coverage(behaviour: &Behaviour) -> Option<u32> {
    let Behaviour::Garment { slot } = behaviour else { return None };
    Some(match slot {
        Slot::Trousers => 0x6,
        Slot::Shirt => 0x68,
        Slot::Feet => 0x1_0000,
        Slot::Head => 0x4000,
    })
}

impl World {
    pub(super) fn describe(&self, guid: Guid) -> Option<ObjectDescription> {
        let thing = self.things.get(&guid)?;
        let kind = &thing.kind;
        let held = match thing.place {
            Place::WornBy(holder) => grip(&kind.behaviour).map(|grip| (holder, grip)),
            _ => None,
        };
        let attachment = |object| {
            let (location, _) = grip(&self.things.get(&object)?.kind.behaviour)?;
            Some(Attachment { object, location })
        };
        let physics = PhysicsInfo {
            state: thing.state,
            movement: thing.movement.clone(),
            placement: self.placement(guid).filter(|_| thing.movement.is_none()),
            position: thing.position().or_else(|| self.position(held?.0)),
            motion_table: kind.motion_table.some(),
            sound_table: kind.sound_table.some(),
            script_table: kind.script_table.some(),
            setup: kind.setup.some(),
            parent: held.map(|(object, (location, _))| Attachment { object, location }),
            children: self.held_by(guid).into_iter().filter_map(attachment).collect(),
            scale: kind.scale,
            velocity: thing.velocity,
            sequences: thing.sequences,
            ..PhysicsInfo::default()
        };
        let mut info = info(thing);
        info.class = self.class_of(kind);
        if kind.behaviour.is_item() {
            let burden = self.with_contents(guid, Thing::burden);
            info.burden = Some(u16::try_from(burden).unwrap_or(u16::MAX));
            info.value = Some(self.with_contents(guid, Thing::value));
        }
        if self.projectiles.contains_key(&guid) {
            info.flags |= ObjectFlags::UI_HIDDEN;
        }
        Some(ObjectDescription { guid, appearance: thing.appearance.clone(), physics, info })
    }

    /// A thing's value or burden. As in ACE, a pack's includes that of all that is in it.
    pub(super) fn with_contents(&self, guid: Guid, figure: fn(&Thing) -> i32) -> i32 {
        let Some(thing) = self.things.get(&guid) else { return 0 };
        let contents = thing.contents.iter().filter(|_| thing.kind.behaviour.is_item());
        let contents = contents.filter_map(|item| self.things.get(item));
        contents.map(figure).fold(figure(thing), i32::saturating_add)
    }

    pub(super) fn class_of(&self, kind: &Arc<Kind>) -> u32 {
        let rank = self.file.kinds.values().position(|other| Arc::ptr_eq(other, kind));
        kind.class.unwrap_or(rank.map_or(1, |rank| rank as u32 + 2))
    }

    /// The still pose that goes with a thing's position.
    pub(super) fn placement(&self, guid: Guid) -> Option<u32> {
        const IN_FLIGHT: u32 = 52;
        let thing = self.things.get(&guid)?;
        match thing.place {
            _ if guid.is_player() => None,
            _ if self.projectiles.contains_key(&guid) => Some(IN_FLIGHT),
            Place::WornBy(_) => {
                Some(grip(&thing.kind.behaviour).map_or(Setup::RESTING, |grip| grip.1))
            }
            _ => Some(Setup::RESTING),
        }
    }
}

fn info(thing: &Thing) -> ObjectInfo {
    let (kind, behaviour) = (&thing.kind, &thing.kind.behaviour);
    let (item_type, flags, usability) = nature(behaviour);
    let is_item = behaviour.is_item();
    let stacks = is_item && thing.count.max(kind.stack_limit()) > 1;
    let on_radar =
        behaviour.is_creature() || item_type.intersects(ItemType::PORTAL | ItemType::LIFESTONE);
    let wielder = thing.holder().filter(|&holder| thing.place == Place::WornBy(holder));
    ObjectInfo {
        name: thing.name.clone(),
        icon: kind.icon,
        item_type,
        flags,
        usability: Some(usability),
        use_radius: match behaviour {
            Behaviour::Portal { .. } => Some(-0.1),
            Behaviour::Player | Behaviour::Monster(_) => Some(0.5),
            _ if usability.contains(Usability::REMOTE) => Some(kind.use_radius()),
            _ => kind.use_radius,
        },
        target_type: target_type(behaviour),
        icon_effects: Some(thing.icon_effects()).filter(|&effects| effects != 0),
        combat_use: match behaviour {
            Behaviour::Sword { .. } => Some(1),
            Behaviour::Bow { .. } => Some(2),
            Behaviour::Shield {} => Some(4),
            _ => None,
        },
        item_capacity: capacities(behaviour).map(|(items, _)| items),
        container_capacity: capacities(behaviour).map(|(_, packs)| packs),
        icon_underlay: kind.underlay.some(),
        icon_overlay: kind.overlay.some(),
        material: kind.material,
        workmanship: kind.material.map(|_| kind.workmanship),
        uses_left: thing.uses_left,
        max_uses: match *behaviour {
            Behaviour::Salvage { .. } => Some(BAGFUL),
            Behaviour::HealingKit { uses, .. } => Some(uses),
            _ => None,
        },
        stack_size: stacks.then_some(thing.count),
        max_stack_size: stacks.then_some(thing.count.max(kind.stack_limit())),
        container: thing.holder().filter(|_| wielder.is_none()),
        wielder,
        valid_slots: behaviour.worn_at().map(|_| slots(behaviour)),
        wielded_in: wielder.map(|_| slots(behaviour)),
        coverage: coverage(behaviour),
        radar_color: match behaviour {
            Behaviour::Npc { .. } => Some(RADAR_YELLOW),
            Behaviour::Lifestone {} => Some(RADAR_BLUE),
            _ => None,
        },
        radar_behavior: on_radar.then_some(RadarBehavior::ALWAYS),
        ..ObjectInfo::default()
    }
}

/// The types of thing that a tool can be used on.
fn target_type(tool: &Behaviour) -> Option<ItemType> {
    match tool {
        Behaviour::Key { .. } => Some(ItemType::MISC | ItemType::CONTAINER),
        Behaviour::Wand {} | Behaviour::HealingKit { .. } => Some(ItemType::CREATURE),
        Behaviour::Ingredient(_) => Some(ItemType::all() - ItemType::CREATURE),
        Behaviour::ManaStone { .. } => Some(TAKES_MANA),
        _ => None,
    }
}

/// Whether the target is of a type that the tool is described as taking.
pub(super) fn is_meant_for(tool: &Behaviour, target: &Behaviour) -> bool {
    target_type(tool).is_some_and(|types| types.intersects(nature(target).0))
}

/// Nearly everything is flagged as attackable in ACE; only a creature's flag means anything.
fn nature(behaviour: &Behaviour) -> (ItemType, ObjectFlags, Usability) {
    use ObjectFlags as F;
    let (fixed, loose) = (F::STUCK | F::ATTACKABLE, F::ATTACKABLE);
    let (no, remote, gear) = (Usability::NO, Usability::REMOTE, loose | F::INSCRIBABLE);
    let container = |flags| (ItemType::CONTAINER, flags | F::OPENABLE, Usability::VIEWED | remote);
    let used_on = |targets: Usability| {
        Usability::CONTAINED | Usability::from_bits_retain(targets.bits() << 16)
    };
    match behaviour {
        Behaviour::Fixture => (ItemType::MISC, fixed, no),
        Behaviour::Player => (ItemType::CREATURE, fixed | F::PLAYER, no),
        Behaviour::Npc { shop: Some(_), .. } => (ItemType::CREATURE, F::STUCK | F::VENDOR, remote),
        Behaviour::Npc { .. } => (ItemType::CREATURE, F::STUCK, remote),
        Behaviour::Monster(_) => (ItemType::CREATURE, fixed, no),
        Behaviour::Door { .. } => (ItemType::MISC, fixed | F::DOOR, remote),
        Behaviour::Chest { .. } => container(fixed),
        Behaviour::Corpse => container(fixed | F::CORPSE),
        Behaviour::Lifestone {} => (ItemType::LIFESTONE, fixed | F::LIFESTONE, remote),
        Behaviour::Portal { .. } => (ItemType::PORTAL, fixed | F::PORTAL, remote),
        Behaviour::Book { .. } => {
            (ItemType::WRITABLE, loose | F::BOOK, Usability::CONTAINED | remote)
        }
        Behaviour::Sign { .. } => (ItemType::WRITABLE, fixed | F::BOOK, remote),
        Behaviour::Ingredient(_) => (ItemType::MISC, loose, used_on(Usability::CONTAINED)),
        Behaviour::HealingKit { .. } => {
            (ItemType::MISC, gear | F::HEALER, used_on(Usability::ON_USER | remote))
        }
        Behaviour::ManaStone { .. } => {
            (ItemType::MANA_STONE, gear, used_on(Usability::ON_USER | Usability::CONTAINED))
        }
        Behaviour::Item {} => (ItemType::MISC, loose, no),
        Behaviour::Money {} => (ItemType::MONEY, loose, no),
        Behaviour::Pack { .. } => (
            ItemType::CONTAINER,
            loose | F::OPENABLE,
            Usability::CONTAINED | Usability::VIEWED | remote,
        ),
        Behaviour::Salvager { .. } => (ItemType::TINKERING_TOOL, loose, Usability::CONTAINED),
        Behaviour::Salvage { .. } => (ItemType::TINKERING_MATERIAL, loose, no),
        Behaviour::Food { .. } => (ItemType::FOOD, loose | F::FOOD, Usability::CONTAINED),
        Behaviour::Key { .. } => (ItemType::KEY, gear, used_on(remote)),
        Behaviour::Garment { slot: Slot::Feet } | Behaviour::Shield {} => {
            (ItemType::ARMOR, gear, no)
        }
        Behaviour::Garment { .. } => (ItemType::CLOTHING, gear, no),
        Behaviour::Sword { .. } => (ItemType::MELEE_WEAPON, gear, no),
        Behaviour::Bow { .. } => (ItemType::MISSILE_WEAPON, gear, no),
        Behaviour::Wand {} => (ItemType::CASTER, gear, no),
    }
}

impl Thing {
    pub(super) fn icon_effects(&self) -> u32 {
        if self.kind.mana.is_some() || self.mana > 0 { MAGICAL } else { 0 }
    }

    /// Of the whole stack.
    pub(super) fn value(&self) -> i32 {
        i32::from(self.kind.value).saturating_mul(self.count.into())
    }

    /// Of the whole stack.
    pub(super) fn burden(&self) -> i32 {
        i32::from(self.kind.burden).saturating_mul(self.count.into())
    }
}
