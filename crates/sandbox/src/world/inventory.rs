//! Putting down, wearing and eating.

use glam::Vec3;
use portalspace_base::{Frame, Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    CombatMode, EquipSlots, GameEvent, IntProperty, ObjectProperty, ServerMessage, VitalId,
    WeenieError,
};

use super::{
    World,
    announce::Sound,
    describe::{grip, slots},
    packs::Target,
    refusal,
    society::option,
    thing::Place,
};
use crate::{
    looks,
    world_file::{Behaviour, Kind, Slot},
};

/// How far ahead of a player a dropped item lands, in metres.
const DROP_DISTANCE: f32 = 1.1;
/// How long a dropped item lies, in seconds.
const LITTER_LIFE: f64 = 300.0;

/// Requests.
impl World {
    pub(super) fn get_and_wield(&mut self, who: Guid, item: Guid, asked: EquipSlots) -> Option<()> {
        match self.things.get(&item) {
            Some(thing) if !slots(&thing.kind.behaviour).intersects(asked) => {
                self.item_failed(who, item, refusal::WRONG_SLOT)
            }
            _ => self.transfer(who, item, Target::Body),
        }
    }

    pub(super) fn is_fighting_with(&self, who: Guid, item: Guid) -> bool {
        let held = |(worn, kind): (Guid, &Kind)| {
            worn == item && !matches!(kind.behaviour, Behaviour::Garment { .. })
        };
        self.players.get(&who).is_some_and(|player| player.mode != CombatMode::PEACE)
            && self.worn_by(who).any(held)
    }

    /// With an amount, that many are split off.
    pub(super) fn drop_item(&mut self, who: Guid, item: Guid, amount: Option<i32>) -> Option<()> {
        let part = self.check_parting(who, item, amount.unwrap_or(1))?;
        self.stoop(who, item, move |world| world.let_go(who, item, amount.map(|_| part)))
    }

    pub(super) fn item_failed(&mut self, who: Guid, item: Guid, error: WeenieError) -> Option<()> {
        self.event(who, GameEvent::InventoryServerSaveFailed { item, error })
    }

    /// Bends down and does `task`, which stands up again unless it fails by giving `None`.
    pub(super) fn stoop(
        &mut self,
        who: Guid,
        item: Guid,
        task: impl FnOnce(&mut Self) -> Option<()> + Send + 'static,
    ) -> Option<()> {
        if self.is_busy(who) {
            self.complain(who, WeenieError::TOO_BUSY);
            return self.item_failed(who, item, WeenieError::NONE);
        }
        self.broadcast_position(who);
        let length = self.perform(who, MotionCommand::PICKUP, 1.0, None)?;
        let failed =
            GameEvent::InventoryServerSaveFailed { item, error: WeenieError::ACTION_CANCELLED };
        let interrupted = failed.clone();
        let finish = move |world: &mut Self| {
            task(world).or_else(|| {
                world.event(who, failed);
                world.stand_ready(who)
            })
        };
        self.busy_then(who, length, finish, interrupted)
    }
}

/// Changes.
impl World {
    fn let_go(&mut self, who: Guid, item: Guid, amount: Option<u16>) -> Option<()> {
        let free = self.has_at_hand(who, item);
        let (place, count) =
            self.things.get(&item).filter(|_| free).map(|it| (it.place, it.count))?;
        if let Some(amount) = amount.filter(|&amount| amount < count) {
            let part = self.split_off(who, item, amount)?;
            self.send_load(who);
            return self.lay_down(who, part);
        }
        self.relocate(item, Place::Nowhere);
        if place == Place::WornBy(who) {
            self.take_off(who, item);
        }
        self.send_link(who, item, ObjectProperty::CONTAINER, Guid::NONE);
        self.send_load(who);
        self.send_link(who, item, ObjectProperty::CONTAINER, Guid::NONE);
        self.event(who, GameEvent::InventoryPutObjectIn3D { item });
        self.lay_down(who, item)
    }

    fn lay_down(&mut self, who: Guid, item: Guid) -> Option<()> {
        let (feet, spot) = (self.position(who)?, self.drop_spot(who)?);
        // It is created again under the same guid, at the player's feet, and then moved.
        self.spawn(item, feet);
        let thing = self.things.get_mut(&item)?;
        thing.place = Place::World(spot);
        let drop = thing.sequences.teleport.advance();
        self.broadcast_position(item);
        self.set_state(item, self.things.get(&item)?.state);
        self.broadcast_position(item);
        self.sound(who, Sound::Drop);
        self.stand_ready(who);
        self.after_for(item, LITTER_LIFE, move |world| {
            (world.things.get(&item)?.sequences.teleport == drop).then(|| world.destroy(item))?
        })
    }

    /// A step ahead of the player, unless a wall is in the way.
    fn drop_spot(&mut self, who: Guid) -> Option<Position> {
        const KNEE: Vec3 = Vec3::new(0.0, 0.0, 0.5);
        let feet = self.position(who)?;
        self.load(feet.cell.landblock());
        let moved = |from: Position, by: Vec3| Position {
            frame: Frame { origin: from.frame.origin + by, ..from.frame },
            ..from
        };
        let (knee, ahead) = (moved(feet, KNEE), feet.frame.rotation * Vec3::Y);
        let clear = self.physics.ray(&knee, ahead, DROP_DISTANCE + KNEE.z).is_none();
        let above = self.physics.locate(&moved(knee, ahead * DROP_DISTANCE)).filter(|_| clear);
        let landing =
            |above| Some(moved(above, Vec3::NEG_Z * self.physics.ray(&above, Vec3::NEG_Z, 2.0)?));
        Some(above.and_then(landing).unwrap_or(feet))
    }

    /// Nothing is swapped: an item whose place is taken is refused.
    pub(super) fn wield(&mut self, who: Guid, item: Guid) -> Option<()> {
        let kind = self.kind(item)?;
        if self.clashes(who, &kind.behaviour) {
            return self.item_failed(who, item, WeenieError::NONE);
        }
        self.relocate(item, Place::WornBy(who));
        // Applied in order, these leave it wielded.
        self.clear_wielder(who, item);
        self.event(who, GameEvent::WieldObject { item, slots: slots(&kind.behaviour) });
        if let Some((location, placement)) = grip(&kind.behaviour) {
            let instance = self.things.get(&who)?.sequences.instance;
            let sequence = self.things.get_mut(&item)?.sequences.position.advance();
            let (parent, child) = (who, item);
            let held = ServerMessage::ParentEvent {
                parent,
                child,
                location,
                placement,
                instance,
                sequence,
            };
            self.broadcast(who, &held);
        }
        self.show_clothes(who);
        self.sound(who, Sound::Wield);
        if grip(&kind.behaviour).is_some() {
            // Others learn of the weapon only after its ParentEvent.
            let weapon = ServerMessage::ObjectCreate(Box::new(self.describe(item)?));
            self.broadcast_to_others(who, &weapon);
            self.follow_weapon(who);
        }
        Some(())
    }

    /// Tells everybody that an item which has already been moved is no longer worn.
    pub(super) fn take_off(&mut self, who: Guid, item: Guid) -> Option<()> {
        self.clear_wielder(who, item);
        self.show_clothes(who);
        let pickup = self.pickup_event(item)?;
        self.send(who, &pickup);
        self.sound(who, Sound::Unwield);
        grip(&self.kind(item)?.behaviour)?;
        let instance = self.things.get(&item)?.sequences.instance;
        self.broadcast_to_others(who, &ServerMessage::ObjectDelete { object: item, instance });
        self.follow_weapon(who)
    }

    pub(super) fn eat(&mut self, who: Guid, item: Guid) -> Option<()> {
        let Behaviour::Food { heals } = self.kind(item)?.behaviour else {
            return self.use_done(who, WeenieError::NONE);
        };
        let length = self.perform(who, MotionCommand::EAT, 1.0, None)?;
        let finish = move |world: &mut Self| {
            world.swallow(who, item, heals);
            world.stand_ready(who);
            world.after_for(who, length, move |world| world.use_done(who, WeenieError::NONE))
        };
        self.busy_then(who, length, finish, GameEvent::UseDone { error: WeenieError::NONE })
    }

    fn swallow(&mut self, who: Guid, object: Guid, heals: u16) -> Option<()> {
        let name = self.name(object).filter(|_| self.has(who, object))?;
        let gain = self.change_vital(who, VitalId::HEALTH, heals.into())?;
        self.notice(who, format!("The {name} restores {gain} points of your Health."));
        self.resize(who, object, -1);
        self.send_load(who);
        self.sound(who, Sound::Eat)
    }
}

/// Reports and queries.
impl World {
    fn clear_wielder(&mut self, who: Guid, item: Guid) -> Option<()> {
        self.send_link(who, item, ObjectProperty::WIELDER, Guid::NONE);
        self.send_int(who, item, IntProperty::WIELDED_IN, 0)
    }

    pub(super) fn pickup_event(&mut self, object: Guid) -> Option<ServerMessage> {
        let sequences = &mut self.things.get_mut(&object)?.sequences;
        let (instance, sequence) = (sequences.instance, sequences.position.advance());
        Some(ServerMessage::PickupEvent { object, instance, sequence })
    }

    /// The player's burden, and their money if that has changed.
    pub(super) fn send_load(&mut self, who: Guid) -> Option<()> {
        let (burden, coins) = self.load_of(who);
        self.send_int(who, who, IntProperty::BURDEN, burden);
        let before = std::mem::replace(&mut self.players.get_mut(&who)?.coins_told, coins);
        (before != coins).then(|| self.send_int(who, who, IntProperty::COINS, coins))?
    }

    /// The burden and the money that a character carries.
    pub(super) fn load_of(&self, who: Guid) -> (i32, i32) {
        let items = self.possessions(who).into_iter().filter_map(|item| self.things.get(&item));
        items.fold((0_i32, 0_i32), |(burden, coins), item| {
            let money = item.kind.behaviour.is_money();
            let coins = coins.saturating_add(if money { item.count.into() } else { 0 });
            (burden.saturating_add(item.burden()), coins)
        })
    }

    pub(super) fn worn_by(&self, who: Guid) -> impl Iterator<Item = (Guid, &Kind)> {
        let contents = self.things.get(&who).into_iter().flat_map(|thing| &thing.contents);
        contents.filter_map(move |&item| {
            let thing = self.things.get(&item).filter(|thing| thing.place == Place::WornBy(who))?;
            Some((item, &*thing.kind))
        })
    }

    /// The weapon and shield, which others see as objects of their own.
    pub(super) fn held_by(&self, who: Guid) -> Vec<Guid> {
        let held = self.worn_by(who).filter(|(_, kind)| grip(&kind.behaviour).is_some());
        held.map(|(item, _)| item).collect()
    }

    pub(super) fn clashes(&self, who: Guid, behaviour: &Behaviour) -> bool {
        self.worn_by(who).any(|(_, worn)| worn.behaviour.clashes_with(behaviour))
    }

    /// Works out a character's appearance from what they wear.
    pub(super) fn dress(&mut self, who: Guid) -> Option<()> {
        let shows_helm = self.has_option(who, option::SHOW_HELM);
        let garments = self.worn_by(who).filter_map(|(_, kind)| match kind.behaviour {
            Behaviour::Garment { slot: Slot::Head } if !shows_helm => None,
            Behaviour::Garment { slot } => Some((slot, &kind.clothing)),
            _ => None,
        });
        let mut garments: Vec<_> = garments.collect();
        garments.sort_by_key(|&(slot, _)| slot);
        let (setup, mut appearance) =
            (self.kind(who)?.setup, self.characters.get(&who)?.bare.clone());
        for clothing in garments.into_iter().flat_map(|(_, clothing)| clothing) {
            // A garment that the data lacks is left off.
            let _ = looks::put_on(&self.library, setup, clothing, &mut appearance);
        }
        self.things.get_mut(&who).map(|thing| thing.appearance = appearance)
    }

    pub(super) fn show_clothes(&mut self, who: Guid) -> Option<()> {
        self.dress(who);
        let event = self.appearance_event(who)?;
        self.broadcast(who, &event)
    }

    pub(super) fn appearance_event(&mut self, object: Guid) -> Option<ServerMessage> {
        let thing = self.things.get_mut(&object)?;
        let (instance, sequence) = (thing.sequences.instance, thing.sequences.appearance.advance());
        let appearance = thing.appearance.clone();
        Some(ServerMessage::ObjDescEvent { object, appearance, instance, sequence })
    }
}
