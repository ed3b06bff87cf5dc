//! Talk that carries any distance: the chat rooms, and the channels of fellowships and allegiances.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Channel, ChatRooms, ChatType, GameEvent, RoomKind, RoomMessage, RoomRequest, ServerMessage,
    WeenieError,
};

use super::World;
use crate::world::{chat::shorten, refusal};

const HEAR_ALLEGIANCE: u32 = 0x1B;
/// Each room's kind, its name and the option for hearing it. But for an allegiance's, a room's
/// number is that of its kind.
const ROOMS: [(RoomKind, &str, u32); 5] = [
    (RoomKind::ALLEGIANCE, "Allegiance", HEAR_ALLEGIANCE),
    (RoomKind::GENERAL, "General", 0x23),
    (RoomKind::TRADE, "Trade", 0x24),
    (RoomKind::LOOKING_FOR_GROUP, "LFG", 0x25),
    (RoomKind::ROLEPLAY, "Roleplay", 0x26),
];

impl World {
    pub(super) fn enter_rooms(&mut self, who: Guid) {
        for (.., option) in ROOMS {
            if self.has_option(who, option) {
                self.follow_room_option(who, option, true);
            }
        }
    }

    pub(super) fn enter_allegiance_room(&mut self, who: Guid) -> Option<()> {
        self.has_option(who, HEAR_ALLEGIANCE)
            .then(|| self.follow_room_option(who, HEAR_ALLEGIANCE, true))?
    }

    pub(super) fn follow_room_option(&mut self, who: Guid, option: u32, on: bool) -> Option<()> {
        let (kind, name, _) = ROOMS.into_iter().find(|room| room.2 == option)?;
        if kind == RoomKind::ALLEGIANCE {
            self.allegiance_room(who)?;
        }
        let news = if on { WeenieError::CHANNEL_ENTERED } else { refusal::CHANNEL_LEFT };
        self.complain_of(who, news, name.into());
        self.send_rooms(who)
    }

    /// As in ACE, the numbers do not show which rooms the player has left.
    pub(super) fn send_rooms(&mut self, who: Guid) -> Option<()> {
        let rooms = ChatRooms {
            allegiance: self.allegiance_room(who).unwrap_or(0),
            general: RoomKind::GENERAL.0,
            trade: RoomKind::TRADE.0,
            looking_for_group: RoomKind::LOOKING_FOR_GROUP.0,
            roleplay: RoomKind::ROLEPLAY.0,
            olthoi: RoomKind::OLTHOI.0,
            society: 0,
            all_societies: [7, 8, 9],
        };
        self.event(who, GameEvent::SetTurbineChatChannels(rooms))
    }

    /// The room's number counts, and not the kind that the client names.
    pub(crate) fn say_in_room(&mut self, sender: Guid, request: RoomRequest) -> Option<()> {
        let RoomRequest { context, room, text, .. } = request;
        let (listeners, (kind, _, option), squelched_as) = match room > RoomKind::OLTHOI.0 {
            true => (self.allegiance_of(sender), ROOMS[0], ChatType::ALLEGIANCE),
            false => {
                let open = ROOMS[1..].iter().find(|open| open.0.0 == room)?;
                (self.players.keys().copied().collect(), *open, ChatType::ALL)
            }
        };
        let (sender_name, text) = (self.name(sender)?, shorten(text));
        let said =
            ServerMessage::TurbineChat(RoomMessage::Said { room, sender_name, text, sender, kind });
        for who in listeners {
            if self.has_option(who, option) && !self.squelches(who, sender, squelched_as) {
                self.send(who, &said);
            }
        }
        self.send(sender, &ServerMessage::TurbineChat(RoomMessage::Accepted { context }))
    }

    pub(super) fn say_on_channel(
        &mut self,
        sender: Guid,
        channel: Channel,
        text: String,
    ) -> Option<()> {
        let (patron, monarch) = (self.patron_of(sender), self.monarch_of(sender));
        let (listeners, kind) = match channel {
            Channel::FELLOWSHIP => (self.fellows_of(sender), ChatType::FELLOWSHIP),
            _ if self.allegiance_room(sender).is_none() => {
                return self.complain(sender, refusal::NO_ALLEGIANCE);
            }
            Channel::VASSALS => (self.vassals_of(sender), ChatType::ALLEGIANCE),
            Channel::PATRON => (Vec::from_iter(patron), ChatType::ALLEGIANCE),
            Channel::MONARCH => (Vec::from_iter(patron.map(|_| monarch)), ChatType::ALLEGIANCE),
            Channel::CO_VASSALS => {
                let peers = patron.into_iter().flat_map(|patron| self.vassals_of(patron));
                (peers.chain(patron).collect(), ChatType::ALLEGIANCE)
            }
            Channel::ALLEGIANCE if monarch == sender => {
                (self.allegiance_of(sender), ChatType::ALLEGIANCE)
            }
            _ => (Vec::new(), ChatType::ALLEGIANCE),
        };
        if listeners.is_empty() {
            let alone = channel == Channel::FELLOWSHIP;
            return self.complain(
                sender,
                if alone { refusal::NO_FELLOWSHIP } else { refusal::CHANNEL_CLOSED },
            );
        }
        let (name, text) = (self.name(sender)?, shorten(text));
        let line =
            |sender_name| GameEvent::ChannelBroadcast { channel, sender_name, text: text.clone() };
        for who in listeners {
            if who != sender && !self.squelches(who, sender, kind) {
                self.event(who, line(name.clone()));
            }
        }
        self.event(sender, line(String::new()))
    }
}
