//! Sending messages: to one player, or to all who know of a thing.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    ChatType, GameEvent, IntProperty, ObjectProperty, Property, PropertyUpdate, ServerMessage,
    WeenieError,
};

use super::{Parcel, World};

/// Something about an object whose updates are counted by themselves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    Int(u32),
    Int64(u32),
    Object(u32),
    Position(u32),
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
