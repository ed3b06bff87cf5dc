//! Applies the server's messages about objects. Each kind of update has a counter, and a stale one is dropped.

use std::{collections::BTreeSet, sync::Arc};

use portalspace_base::{Guid, scene::Look};
use portalspace_physics::{MotionCommand, State};
use portalspace_protocol::message::{
    Attachment, GameEvent, Movement, MovementKind, PhysicsState, PositionUpdate, PropertyUpdate,
    Sequence, ServerMessage,
};

use super::{Fault, World, is_sound, motion};
use crate::{Effect, Event, Trace, event::Outbox};

/// What the server has done to the player's own body.
pub(crate) enum PlayerUpdate {
    /// Set its motion, in this stance.
    Stance(MotionCommand),
    /// Sent it walking.
    Walk,
    Teleported,
}

impl World {
    /// `steering` says that the player holds a movement key, which overrules a move-to: the server
    /// will have dropped that on hearing of the key.
    pub(crate) fn handle_message(
        &mut self,
        now: f64,
        message: ServerMessage,
        steering: bool,
        out: &mut Outbox,
    ) -> Option<PlayerUpdate> {
        if let Some(guid) = subject(&message) {
            self.vouch_for(guid, now);
        }
        // After a recipe ACE puts the item first in its pack, and counts on the client to do so too.
        if let ServerMessage::UpdateObject(description) = &message {
            self.order.move_to_front(description.guid);
        }
        match message {
            ServerMessage::UpdatePosition(update) => return self.reposition(now, &update, out),
            ServerMessage::UpdateMotion {
                object,
                instance,
                sequence,
                server_control,
                movement,
            } => {
                let sequences = &mut self.current(object, instance)?.physics.sequences;
                advance(&mut sequences.movement, sequence)?;
                advance(&mut sequences.server_control, server_control);
                out.trace(Trace::Motion, object, format_args!("{}", describe(&movement)));
                return self.set_movement(object, movement, steering);
            }
            ServerMessage::ObjectCreate(description) | ServerMessage::UpdateObject(description) => {
                let (name, state) = (&description.info.name, description.physics.state.bits());
                out.trace(
                    Trace::State,
                    description.guid,
                    format_args!("created {name:?}, state {state:#x}"),
                );
                let guid = description.guid;
                let before = self.get(guid).map(|old| old.physics.state);
                self.create(*description);
                self.show_state(guid, before.unwrap_or(PhysicsState::empty()), out);
                match self.position(guid).filter(|_| guid == self.player) {
                    Some(position) => self.look_from(position.cell, now),
                    None => self.look_at(guid, now),
                }
            }
            ServerMessage::ObjectDelete { object, instance } => {
                self.stop_asking_for(object);
                self.current(object, instance)?;
                out.trace(Trace::State, object, format_args!("deleted"));
                self.remove(object);
            }
            ServerMessage::InventoryRemoveObject { object } => self.remove(object),
            ServerMessage::SetState { object: guid, state, instance, sequence } => {
                let object = self.current(guid, instance)?;
                advance(&mut object.physics.sequences.state, sequence)?;
                let before = std::mem::replace(&mut object.physics.state, state);
                self.show_state(guid, before, out);
                out.trace(Trace::State, guid, format_args!("state {:#x}", state.bits()));
                self.physics.set_state(guid, State::from_bits_retain(state.bits()));
            }
            ServerMessage::VectorUpdate { object: guid, velocity, spin, instance, sequence } => {
                let object = self.current(guid, instance)?;
                advance(&mut object.physics.sequences.vector, sequence)?;
                (object.physics.velocity, object.physics.spin) = (Some(velocity), Some(spin));
                // Our own is the echo of a jump that is already under way.
                if guid != self.player {
                    self.physics.set_velocity(guid, velocity, spin);
                }
            }
            ServerMessage::ObjDescEvent { object: guid, appearance, instance, sequence } => {
                let object = self.current(guid, instance)?;
                advance(&mut object.physics.sequences.appearance, sequence)?;
                (object.look, object.outline) =
                    (Arc::new(Look { setup: object.look.setup, appearance }), None);
                self.load(guid);
            }
            ServerMessage::ParentEvent { parent, child, .. } if parent == child => {
                self.faults.warn(child, Fault::OwnParent);
            }
            ServerMessage::ParentEvent { parent, child, location, placement, sequence, .. } => {
                let held =
                    &mut self.objects.get_mut(&child).filter(|_| child != self.player)?.physics;
                advance(&mut held.sequences.position, sequence)?;
                self.take_from_world(child);
                let held = &mut self.objects.get_mut(&child)?.physics;
                (held.parent, held.placement) =
                    (Some(Attachment { object: parent, location }), Some(placement));
                self.load(child);
            }
            ServerMessage::PickupEvent { object, instance, sequence } => {
                advance(&mut self.current(object, instance)?.physics.sequences.position, sequence)?;
                self.take_from_world(object);
            }
            ServerMessage::SetStackSize { object, size, value, .. } => {
                self.objects.get_mut(&object)?.resize(size, value);
            }
            ServerMessage::UpdateProperty(PropertyUpdate { object, property, .. }) => {
                let object = self.objects.get_mut(&object.unwrap_or(self.player))?;
                let (guid, shape) = (object.guid, object.shape());
                object.set(property);
                self.physics.set_pk(guid, object.is_player_killer());
                if object.shape() != shape {
                    self.reshape(guid);
                }
            }
            ServerMessage::PlayEffect { object, script, intensity } => {
                let table = self.get(object)?.physics.script_table.unwrap_or_default();
                out.events.push_back(Event::Effect(
                    object,
                    Effect::Script { table, kind: script, intensity },
                ));
            }
            ServerMessage::Event { event, .. } => self.handle_event(&event)?,
            _ => {}
        }
        None
    }

    /// The server leaves it to the client to play what goes with a change of state. Without that, a
    /// player whom a recall has faded out would never be seen again.
    fn show_state(&self, guid: Guid, before: PhysicsState, out: &mut Outbox) {
        const UNHIDE_SCRIPT: u32 = 0x75;
        const HIDDEN_SCRIPT: u32 = 0x76;
        let Some(now) = self.get(guid).map(|object| &object.physics) else { return };
        let mut play = |effect| out.events.push_back(Event::Effect(guid, effect));
        let changed = before ^ now.state;
        if changed.contains(PhysicsState::HIDDEN) {
            let kind =
                if before.contains(PhysicsState::HIDDEN) { UNHIDE_SCRIPT } else { HIDDEN_SCRIPT };
            let table = now.script_table.unwrap_or_default();
            play(Effect::Script { table, kind, intensity: 1.0 });
        }
        if changed.contains(PhysicsState::LIGHTING_ON) {
            let on = now.state.contains(PhysicsState::LIGHTING_ON);
            play(Effect::Hook(portalspace_dat::Action::Lights { on }));
        }
    }

    /// Events often name an item before it is created. Its description then says the same again.
    fn handle_event(&mut self, event: &GameEvent) -> Option<()> {
        let (item, container, wielded) = match *event {
            GameEvent::UpdateHealth { object, health } => {
                self.objects.get_mut(&object)?.health = (health >= 0.0).then(|| health.min(1.0));
                return Some(());
            }
            GameEvent::QueryItemManaResponse { item, mana, success } => {
                let known = success != 0 && mana >= 0.0;
                self.objects.get_mut(&item)?.mana = known.then(|| mana.min(1.0));
                return Some(());
            }
            GameEvent::HouseUpdateRestrictions { house, ref restrictions, .. } => {
                self.objects.get_mut(&house)?.info.house_restrictions = Some(restrictions.clone());
                return Some(());
            }
            // Nothing is said of what others take while we are not looking in.
            GameEvent::ViewContents { container, ref items } if container != self.player => {
                self.order.list(container, items);
                self.position(container)?;
                let listed: BTreeSet<Guid> = items.iter().map(|listed| listed.item).collect();
                self.remove_where(|_, object| {
                    object.info.container == Some(container) && !listed.contains(&object.guid)
                });
                return Some(());
            }
            GameEvent::PlayerDescription(ref sheet) => {
                self.order.list(self.player, &sheet.inventory);
                return Some(());
            }
            GameEvent::InventoryPutObjInContainer { item, container, place, kind } => {
                self.order.insert(item, container, kind, place);
                (item, Some(container), None)
            }
            GameEvent::WieldObject { item, slots } => (item, None, Some(slots)),
            GameEvent::InventoryPutObjectIn3D { item } => (item, None, None),
            _ => return None,
        };
        if container.is_none() {
            self.order.remove(item);
        }
        let info = &mut self.objects.get_mut(&item)?.info;
        (info.container, info.wielder, info.wielded_in) =
            (container, wielded.map(|_| self.player), wielded);
        Some(())
    }

    fn take_from_world(&mut self, guid: Guid) {
        if let Some(object) = self.objects.get_mut(&guid).filter(|_| guid != self.player) {
            (object.physics.position, object.physics.parent) = (None, None);
            self.physics.remove(guid);
        }
    }

    fn reposition(
        &mut self,
        now: f64,
        update: &PositionUpdate,
        out: &mut Outbox,
    ) -> Option<PlayerUpdate> {
        let &PositionUpdate { object: guid, position, .. } = update;
        let is_player = guid == self.player;
        if !is_sound(&position) {
            self.faults.warn(guid, Fault::Nowhere);
            return None;
        }
        let described = &mut self.current(guid, update.instance)?.physics;
        advance(&mut described.sequences.position, update.sequence)?;
        let teleported = advance(&mut described.sequences.teleport, update.teleport).is_some();
        let forced =
            advance(&mut described.sequences.force_position, update.force_position).is_some();
        let is_echo = is_player && !teleported && !forced;
        let changed_cell = described.position.is_none_or(|before| before.cell != position.cell);
        if !is_echo {
            (described.position, described.parent) = (Some(position), None);
            described.placement = update.placement.or(described.placement);
        }
        if is_player {
            self.confirmed = Some(position);
        }
        if is_echo {
            return None;
        }
        if is_player {
            self.look_from(position.cell, now);
        } else if changed_cell {
            self.look_at(guid, now);
        }
        let note = if teleported { " (teleport)" } else { "" };
        out.trace(
            Trace::Position,
            guid,
            format_args!("at {} {:.2}{note}", position.cell, position.frame.origin),
        );

        if self.physics.body(guid).is_none() {
            self.load(guid);
        } else if teleported && guid.is_player() {
            self.physics.teleport(guid, position);
        } else if teleported || forced {
            // ACE advances a monster's teleport counter for a small nudge before its first swing,
            // which must not end the moves of those who are fighting it.
            self.physics.place(guid, position);
        } else {
            self.physics.correct_position(guid, position, update.grounded);
        }
        if let Some(placement) = update.placement {
            self.physics.set_placement(guid, placement);
        }
        (is_player && teleported).then_some(PlayerUpdate::Teleported)
    }

    fn set_movement(
        &mut self,
        guid: Guid,
        movement: Movement,
        steering: bool,
    ) -> Option<PlayerUpdate> {
        let is_player = guid == self.player;
        let is_order = !matches!(movement.kind, MovementKind::Motion { .. });
        if is_player && (movement.autonomous || is_order && steering) {
            return None;
        }
        let object = self.objects.get_mut(&guid)?;
        object.dead = motion::is_death(&movement);
        motion::apply(&mut self.physics, guid, &movement, &mut object.action_stamp);
        let update = match movement.kind {
            MovementKind::Motion { .. } => Some(PlayerUpdate::Stance(motion::style(&movement))),
            MovementKind::MoveToObject { .. } | MovementKind::MoveToPosition(_) => {
                Some(PlayerUpdate::Walk)
            }
            _ => None,
        };
        object.physics.movement = Some(movement);
        update.filter(|_| is_player)
    }
}

/// The object of a message that ACE sends only to those who know that object, or who ask about it.
fn subject(message: &ServerMessage) -> Option<Guid> {
    match *message {
        ServerMessage::UpdatePosition(PositionUpdate { object, .. })
        | ServerMessage::UpdateMotion { object, .. }
        | ServerMessage::SetState { object, .. }
        | ServerMessage::VectorUpdate { object, .. }
        | ServerMessage::ObjDescEvent { object, .. } => Some(object),
        _ => None,
    }
}

/// Moves a counter on to `next`, unless that is stale.
fn advance(counter: &mut Sequence, next: Sequence) -> Option<()> {
    next.is_after(*counter).then(|| *counter = next)
}

fn describe(movement: &Movement) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| match &movement.kind {
        MovementKind::Motion { state, stick_to } => {
            write!(f, "stance {:#x}, forward {:#x}", movement.style, state.forward.unwrap_or(0))?;
            stick_to.map_or(Ok(()), |target| write!(f, ", stuck to {target}"))
        }
        MovementKind::MoveToObject { target, to } => {
            write!(f, "move to {target}, flags {:#x}", to.flags.bits())
        }
        MovementKind::MoveToPosition(to) => write!(f, "move to {} {:.2}", to.cell, to.point),
        MovementKind::TurnToObject { target, .. } => write!(f, "turn to {target}"),
        MovementKind::TurnToHeading(turn) => write!(f, "turn to heading {:.0}", turn.heading),
        MovementKind::Other(kind) => write!(f, "movement of type {kind}"),
    })
}
