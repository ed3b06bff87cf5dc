//! The part of an allegiance round the player: monarch, patron and vassals.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    self as wire, Action, AllegianceMember, GameEvent, MemberFlags,
};
use serde::Serialize;
use ts_rs::TS;

use super::Social;
use crate::{ChatKind, context::Context};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Allegiance {
    pub name: String,
    /// The size of the whole allegiance.
    pub members: u32,
    /// Those under the player, however far down.
    pub followers: u32,
    pub monarch: Member,
    /// `None` for the monarch.
    pub patron: Option<Member>,
    pub own: Member,
    pub vassals: Vec<Member>,
    #[serde(skip)]
    room: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub guid: Guid,
    pub name: String,
    pub rank: u16,
    pub level: Option<u32>,
    pub online: bool,
    /// The experience that they have made for their patron.
    pub passed_up: u32,
}

impl Allegiance {
    /// `None` if `player` is not in it, or is alone there.
    fn round(player: Guid, whole: &wire::Allegiance) -> Option<Self> {
        let all = Some(&whole.members).filter(|all| all.len() > 1)?;
        let find = |guid| all.iter().find(|(_, member)| member.player == guid);
        let (patron, own) = find(player)?;
        let vassals = all.iter().filter(|(above, _)| *above == player);
        Some(Self {
            name: whole.details.name.clone(),
            members: whole.member_count,
            followers: whole.follower_count,
            monarch: Member::new(&all.first()?.1),
            patron: find(*patron).map(|(_, patron)| Member::new(patron)),
            own: Member::new(own),
            vassals: vassals.map(|(_, vassal)| Member::new(vassal)).collect(),
            room: whole.details.chat_room,
        })
    }
}

impl Member {
    fn new(it: &AllegianceMember) -> Self {
        Self {
            guid: it.player,
            name: it.name.clone(),
            rank: it.rank,
            level: it.level,
            online: it.flags.contains(MemberFlags::ONLINE),
            passed_up: it.experience_passed_up,
        }
    }
}

impl Social {
    pub(crate) fn ask_for_allegiance(&mut self, cx: &mut Context) {
        self.allegiance_asked = cx.now;
        cx.send(Action::AllegianceUpdateRequest { panel_open: self.panel_open });
    }

    pub(crate) fn allegiance_room(&self) -> Option<u32> {
        self.view.allegiance.as_ref().map(|allegiance| allegiance.room)
    }

    pub(super) fn break_with(&self, player: Guid, cx: &mut Context) {
        let ours = self.view.allegiance.iter();
        let mut ties = ours.flat_map(|it| it.patron.iter().chain(&it.vassals));
        match ties.find(|tie| tie.guid == player).map(|tie| tie.name.clone()) {
            Some(name) => {
                let question = format!("Break your tie of allegiance with {name}?");
                cx.confirm(question, Action::BreakAllegiance { player });
            }
            None => cx.out.log(ChatKind::Error, "That is neither your patron nor your vassal."),
        }
    }

    pub(super) fn handle_allegiance_event(&mut self, event: &GameEvent, cx: &mut Context) {
        match *event {
            GameEvent::AllegianceUpdate { ref allegiance, .. } => {
                self.view.allegiance = Allegiance::round(cx.world.player, allegiance);
            }
            GameEvent::AllegianceInfoResponse { player, ref allegiance } => {
                let Some(it) = Allegiance::round(player, allegiance) else { return };
                let mut text = format!("{}, rank {} in {}.", it.own.name, it.own.rank, it.name);
                text.extend(it.patron.map(|patron| format!("\nPatron: {}", patron.name)));
                text.extend(it.vassals.iter().map(|vassal| format!("\nVassal: {}", vassal.name)));
                cx.out.log(ChatKind::System, text);
            }
            // It gives no name, so only those next to the player can be announced.
            GameEvent::AllegianceLoginNotification { player, online } => {
                let Some(it) = &mut self.view.allegiance else { return };
                let all = it.vassals.iter_mut().chain(&mut it.patron).chain([&mut it.monarch]);
                let mut name = None;
                for member in all.filter(|member| member.guid == player) {
                    (member.online, name) = (online, Some(member.name.clone()));
                }
                let Some(name) = name else { return };
                let done = if online { "come online" } else { "gone offline" };
                cx.out.log(ChatKind::Allegiance, format!("{name} of your allegiance has {done}."));
            }
            _ => {}
        }
    }
}
