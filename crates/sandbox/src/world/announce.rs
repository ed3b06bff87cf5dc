//! Who knows of what, and the messages that keep them up to date.

use portalspace_base::{Guid, Position};
use portalspace_physics::{Motion, MotionCommand, State};
use portalspace_protocol::message::{
    ChatType, GameEvent, IntProperty, MotionAction, Movement, MovementKind, ObjectProperty,
    PhysicsState, PositionUpdate, Property, PropertyUpdate, ServerMessage, WeenieError,
};

use super::{Parcel, World};
use crate::motion::{USUAL_DURATION, gesture, pose};

/// How long a client is taken to remember a thing that is out of sight, in seconds.
const MEMORY: f64 = 25.0;

/// Something about an object whose updates are counted by themselves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    Int(u32),
    Int64(u32),
    Object(u32),
    Vital(u32),
    Attribute(u32),
    Skill(u32),
    Stack,
}

#[derive(Clone, Copy)]
pub(super) enum Sound {
    Wound = 0x0C,
    BowRelease = 0x2C,
    HitFlesh = 0x30,
    Eat = 0x40,
    Lifestone = 0x51,
    Wield = 0x8C,
    Unwield = 0x8D,
    PickUp = 0x8F,
    Drop = 0x90,
    Unlock = 0x93,
    Locked = 0x94,
}

#[derive(Clone, Copy)]
pub(super) enum Script {
    Launch = 0x04,
    Explode = 0x05,
    Heal = 0x1F,
    Destroy = 0x59,
    Splatter = 0x60,
}

/// Sight.
impl World {
    /// The same landblock or, outside dungeons, one next to it.
    fn in_sight(&self, from: Position, to: Position) -> bool {
        let (here, there) = (from.cell.landblock(), to.cell.landblock());
        let apart = self.physics.is_dungeon(here) || self.physics.is_dungeon(there);
        here.rings_to(there) <= u8::from(!apart)
    }

    /// Introduces whatever has come into sight. What is left behind is forgotten without a word.
    pub(super) fn look_around(&mut self, who: Guid) -> Option<()> {
        let (here, now) = (self.position(who)?, self.now);
        let in_world =
            self.things.iter().filter_map(|(&guid, thing)| Some((guid, thing.position()?)));
        let seen: Vec<_> = in_world.filter(|&(_, there)| self.in_sight(here, there)).collect();
        for (guid, _) in seen {
            self.introduce(who, guid);
        }
        self.players.get_mut(&who)?.known.retain(|_, seen| now - *seen <= MEMORY);
        Some(())
    }

    pub(super) fn introduce_to_all(&mut self, guid: Guid) -> Option<()> {
        let there = self.position(guid)?;
        let sees = |who: &Guid| self.position(*who).is_some_and(|here| self.in_sight(here, there));
        for who in self.players.keys().copied().filter(sees).collect::<Vec<_>>() {
            self.introduce(who, guid);
        }
        Some(())
    }

    fn introduce(&mut self, who: Guid, guid: Guid) -> Option<()> {
        if self.players.get_mut(&who)?.known.insert(guid, self.now).is_none() {
            for object in [guid].into_iter().chain(self.held_by(guid)) {
                self.send_object(who, object);
            }
        }
        Some(())
    }

    pub(super) fn forget(&mut self, guid: Guid) {
        self.physics.remove(guid);
        for player in self.players.values_mut() {
            player.known.remove(&guid);
        }
    }

    /// The players who know of `guid`.
    pub(super) fn audience(&self, guid: Guid) -> Vec<Guid> {
        let knowing = self.players.iter().filter(|(_, player)| player.known.contains_key(&guid));
        knowing.map(|(&who, _)| who).collect()
    }
}

/// Sending.
impl World {
    pub(super) fn send(&mut self, who: Guid, message: &ServerMessage) -> Option<()> {
        let to = self.players.get(&who)?.client?;
        self.outbox.push(Parcel { to, queue: message.queue(), bytes: message.encode() });
        Some(())
    }

    pub(super) fn event(&mut self, player: Guid, event: GameEvent) -> Option<()> {
        let sent = &mut self.players.get_mut(&player)?.events_sent;
        *sent = sent.wrapping_add(1);
        let message = ServerMessage::Event { player, sequence: *sent, event };
        self.send(player, &message)
    }

    /// To everybody who knows of `about`, which a player always does of themselves.
    pub(super) fn broadcast(&mut self, about: Guid, message: &ServerMessage) -> Option<()> {
        self.send(about, message);
        self.broadcast_to_others(about, message)
    }

    pub(super) fn broadcast_to_others(
        &mut self,
        about: Guid,
        message: &ServerMessage,
    ) -> Option<()> {
        for who in self.audience(about).into_iter().filter(|&who| who != about) {
            self.send(who, message);
        }
        Some(())
    }

    pub(super) fn send_object(&mut self, who: Guid, object: Guid) -> Option<()> {
        self.send(who, &ServerMessage::ObjectCreate(Box::new(self.describe(object)?)))
    }

    /// A line in the chat log.
    pub(super) fn log(&mut self, who: Guid, chat_type: ChatType, text: String) -> Option<()> {
        self.send(who, &ServerMessage::SystemChat { text, chat_type })
    }

    /// A line in the chat log, of no special kind.
    pub(super) fn notice(&mut self, who: Guid, text: String) -> Option<()> {
        self.log(who, ChatType::BROADCAST, text)
    }

    /// A line that shows for a moment.
    pub(super) fn hint(&mut self, who: Guid, text: String) -> Option<()> {
        self.event(who, GameEvent::CommunicationTransientString { text })
    }

    /// A line that the client words itself. Not all of them are errors.
    pub(super) fn complain(&mut self, who: Guid, error: WeenieError) -> Option<()> {
        self.event(who, GameEvent::WeenieError { error })
    }

    pub(super) fn complain_of(
        &mut self,
        who: Guid,
        error: WeenieError,
        text: String,
    ) -> Option<()> {
        self.event(who, GameEvent::WeenieErrorWithString { error, text })
    }

    pub(super) fn sound(&mut self, object: Guid, sound: Sound) -> Option<()> {
        self.broadcast(object, &ServerMessage::Sound { object, sound: sound as u32, volume: 1.0 })
    }

    pub(super) fn effect(&mut self, object: Guid, script: Script) -> Option<()> {
        self.play(object, script as u32)
    }

    /// An effect by its number in the script table.
    pub(super) fn play(&mut self, object: Guid, script: u32) -> Option<()> {
        self.broadcast(object, &ServerMessage::PlayEffect { object, script, intensity: 1.0 })
    }

    /// The next number of one of a thing's counters, from 0.
    pub(super) fn count(&mut self, guid: Guid, counter: Counter) -> Option<u8> {
        let count = self.things.get_mut(&guid)?.counters.entry(counter).or_insert(u8::MAX);
        *count = count.wrapping_add(1);
        Some(*count)
    }

    pub(super) fn send_int(
        &mut self,
        who: Guid,
        of: Guid,
        key: IntProperty,
        value: i32,
    ) -> Option<()> {
        self.send_property(who, of, Counter::Int(key.0), Property::Int(key, value))
    }

    pub(super) fn send_link(
        &mut self,
        who: Guid,
        of: Guid,
        key: ObjectProperty,
        to: Guid,
    ) -> Option<()> {
        self.send_property(who, of, Counter::Object(key.0), Property::Object(key, to))
    }

    pub(super) fn send_property(
        &mut self,
        who: Guid,
        of: Guid,
        counter: Counter,
        property: Property,
    ) -> Option<()> {
        let (sequence, object) = (self.count(of, counter)?, Some(of).filter(|&of| of != who));
        self.send(
            who,
            &ServerMessage::UpdateProperty(PropertyUpdate { sequence, object, property }),
        )
    }
}

/// State, position and motion.
impl World {
    pub(super) fn set_state(&mut self, object: Guid, state: PhysicsState) -> Option<()> {
        let thing = self.things.get_mut(&object)?;
        thing.state = state;
        let (instance, sequence) = (thing.sequences.instance, thing.sequences.state.advance());
        self.physics.set_state(object, State::from_bits_retain(state.bits()));
        self.broadcast(object, &ServerMessage::SetState { object, state, instance, sequence })
    }

    pub(super) fn position_update(&mut self, object: Guid) -> Option<ServerMessage> {
        let placement = self.placement(object);
        let thing = self.things.get_mut(&object)?;
        Some(ServerMessage::UpdatePosition(PositionUpdate {
            object,
            position: thing.position()?,
            grounded: thing.velocity.is_none(),
            velocity: thing.velocity,
            placement,
            instance: thing.sequences.instance,
            sequence: thing.sequences.position.advance(),
            teleport: thing.sequences.teleport,
            force_position: thing.sequences.force_position,
        }))
    }

    pub(super) fn broadcast_position(&mut self, object: Guid) -> Option<()> {
        let update = self.position_update(object)?;
        self.broadcast(object, &update)
    }

    pub(super) fn broadcast_movement(&mut self, object: Guid, movement: Movement) -> Option<()> {
        let sequences = &mut self.things.get_mut(&object)?.sequences;
        if !movement.autonomous {
            sequences.server_control.advance();
        }
        let (instance, server_control) = (sequences.instance, sequences.server_control);
        let sequence = sequences.movement.advance();
        let update =
            ServerMessage::UpdateMotion { object, instance, sequence, server_control, movement };
        self.broadcast(object, &update)
    }

    /// An order given in the thing's present stance.
    pub(super) fn order(&mut self, guid: Guid, kind: MovementKind) -> Option<()> {
        let style = self.things.get(&guid)?.stance.to_wire();
        self.broadcast_movement(guid, Movement { style, kind, ..Movement::default() })
    }

    /// Puts a thing in a stance and a lasting motion.
    pub(super) fn set_pose(
        &mut self,
        guid: Guid,
        style: MotionCommand,
        forward: MotionCommand,
    ) -> Option<()> {
        let thing = self.things.get_mut(&guid)?;
        (thing.stance, thing.movement) = (style, Some(pose(style, forward)));
        self.physics.set_motion(guid, &Motion { style, forward, ..Motion::default() });
        self.broadcast_movement(guid, pose(style, forward))
    }

    pub(super) fn stand_ready(&mut self, guid: Guid) -> Option<()> {
        self.set_pose(guid, self.things.get(&guid)?.stance, MotionCommand::READY)
    }

    /// Plays a motion as the forward command, and gives its length in seconds.
    pub(super) fn perform(
        &mut self,
        guid: Guid,
        forward: MotionCommand,
        speed: f32,
        stick_to: Option<Guid>,
    ) -> Option<f64> {
        let style = self.things.get(&guid)?.stance;
        if !guid.is_player() {
            let motion =
                Motion { style, forward, forward_speed: speed, stick_to, ..Motion::default() };
            self.physics.set_motion(guid, &motion);
        }
        self.broadcast_movement(guid, gesture(style, forward, speed, stick_to));
        Some(self.duration(guid, forward).unwrap_or(USUAL_DURATION) / f64::from(speed))
    }

    /// Plays a motion from the list of actions, at peace, and gives its length in seconds.
    pub(super) fn perform_action(&mut self, guid: Guid, command: MotionCommand) -> Option<f64> {
        let thing = self.things.get_mut(&guid)?;
        thing.stance = MotionCommand::NON_COMBAT;
        let mut movement = pose(thing.stance, MotionCommand::READY);
        if let MovementKind::Motion { state, .. } = &mut movement.kind {
            // Any number that has grown since the last action will do.
            let stamp = thing.sequences.movement.0.wrapping_add(2) & 0x7FFF;
            let command = command.to_wire();
            state.actions.push(MotionAction { command, stamp, autonomous: false, speed: 1.0 });
        }
        self.broadcast_movement(guid, movement);
        Some(self.duration(guid, command).unwrap_or(USUAL_DURATION))
    }
}
