//! Which houses keep the player out. ACE believes any position that it is sent, so this is up to us.

use portalspace_base::Guid;
use portalspace_physics::Barrier;
use portalspace_protocol::message::{
    BoolProperty, GameEvent, ObjectFlags, ObjectProperty, Property, PropertyUpdate, ServerMessage,
};

use crate::{Effect, Event, Object, context::Context, world::World};

/// Seconds for which a player who runs along a barrier is not told of it again.
const QUIET: f64 = 3.0;
/// The entry of a script table that shows a barrier, for a house that names no other.
const BLUE_SHIMMER: u32 = 0x98;

#[derive(Default)]
pub(super) struct Barriers {
    /// Something that bears on who may enter has changed since the physics was told.
    is_stale: bool,
    quiet_until: f64,
}

impl Barriers {
    pub(super) fn handle_message(&mut self, message: &ServerMessage, player: Guid) {
        self.is_stale |= match message {
            ServerMessage::ObjectCreate(object) | ServerMessage::UpdateObject(object) => {
                object.guid == player || object.info.house_restrictions.is_some()
            }
            ServerMessage::UpdateProperty(PropertyUpdate { property, .. }) => matches!(
                property,
                Property::Object(ObjectProperty::HOUSE_OWNER | ObjectProperty::MONARCH, _)
                    | Property::Bool(BoolProperty::IGNORES_HOUSE_BARRIERS, _)
            ),
            ServerMessage::Event { event, .. } => {
                matches!(event, GameEvent::HouseUpdateRestrictions { .. })
            }
            _ => false,
        };
    }

    pub(super) fn update(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_stale)
            && let Some(player) = world.get(world.player)
        {
            let closed = world.objects().filter_map(|house| barrier(house, player)).collect();
            world.physics.set_barriers(closed);
        }
    }

    pub(super) fn handle_touch(&mut self, house: Guid, cx: &mut Context) {
        let world = &cx.world;
        let Some((house, player)) = world.get(house).zip(world.get(world.player)) else { return };
        if cx.now >= self.quiet_until && barrier(house, player).is_some() {
            self.quiet_until = cx.now + QUIET;
            let table = player.physics.script_table.unwrap_or_default();
            let kind = house.info.script.map_or(BLUE_SHIMMER, u32::from);
            let shimmer = Effect::Script { table, kind, intensity: 1.0 };
            cx.out.events.push_back(Event::Effect(player.guid, shimmer));
            cx.out.toast("This house is closed to you");
        }
    }
}

/// The barrier of `house`, if it is a house and keeps `player` out. The guest list includes the
/// owner's other characters.
fn barrier(house: &Object, player: &Object) -> Option<Barrier> {
    let rules = house.info.house_restrictions.as_ref()?;
    let owner = house.info.house_owner?.some()?;
    let is_of = |monarch| monarch == player.guid || Some(monarch) == player.info.monarch;
    let is_welcome = rules.open
        || owner == player.guid
        || rules.guests.get(player.guid).is_some()
        || rules.monarch.some().is_some_and(is_of)
        || player.info.flags.contains(ObjectFlags::IGNORES_HOUSE_BARRIERS);
    (!is_welcome).then_some(Barrier { house: house.guid, owner })
}
