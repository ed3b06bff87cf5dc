//! The player's ties to others: fellowship, allegiance, friends and squelches, and the options
//! that govern them.

mod allegiance;
mod fellowship;
mod friends;

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, ChatType, GameEvent, Squelches};
use serde::{Deserialize, Serialize};

pub use self::{
    allegiance::{Allegiance, Member},
    fellowship::{Fellow, Fellowship},
    friends::{Friend, Squelched},
};
use super::Session;
use crate::{ChatKind, Panel};

/// Seconds between requests for the allegiance while its panel is open. ACE does not volunteer
/// who is online.
const ALLEGIANCE_REFRESH: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Social {
    /// Starts a fellowship of that name.
    Found(String),
    Recruit(Guid),
    Dismiss(Guid),
    MakeLeader(Guid),
    /// Whether any fellow may recruit, or only the leader.
    SetOpen(bool),
    Leave,
    Disband,
    Swear(Guid),
    /// Parts from the patron or a vassal, once the player has confirmed it.
    Break(Guid),
    AddFriend(String),
    RemoveFriend(Guid),
    Squelch(String),
    Unsquelch(Guid),
    Prefer(Preference, bool),
}

/// An option that the server keeps for a character and acts on, with its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Preference {
    IgnoreAllegiance = 0x01,
    IgnoreFellowship = 0x02,
    IgnoreTrade = 0x03,
    AcceptGifts = 0x06,
    Deceive = 0x09,
    ShareExperience = 0x0F,
    AcceptLooting = 0x10,
    ShareLoot = 0x11,
    AcceptFellowship = 0x12,
    ShowAllegianceLogins = 0x18,
    AskBeforeCrafting = 0x1A,
    HearAllegiance = 0x1B,
    ShowBirth = 0x1C,
    ShowAge = 0x1D,
    ShowDeaths = 0x20,
    HearGeneral = 0x23,
    HearTrade = 0x24,
    HearLfg = 0x25,
    HearRoleplay = 0x26,
    AppearOffline = 0x27,
    AskBeforeUsingRares = 0x2D,
    HearSociety = 0x2E,
    ShowHelm = 0x2F,
    ShowCloak = 0x32,
    HearPkDeaths = 0x34,
}

/// Everybody to whom the player has a tie.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Circle {
    pub fellowship: Option<Fellowship>,
    pub allegiance: Option<Allegiance>,
    /// Those who are online come first.
    pub friends: Vec<Friend>,
    pub squelched: Vec<Squelched>,
}

#[derive(Default)]
pub(super) struct Ties {
    circle: Circle,
    squelches: Squelches,
    /// What the server was last told: it sends fellows' vitals only to an open panel.
    panel_open: bool,
    allegiance_asked: f64,
}

impl Session {
    pub fn circle(&self) -> &Circle {
        &self.ties.circle
    }

    pub fn prefers(&self, preference: Preference) -> bool {
        self.character.prefers(preference)
    }

    pub(super) fn socialise(&mut self, social: Social) {
        let named = |name: &str| match name.trim() {
            "" => Err("Type a name first."),
            name => Ok(name.to_owned()),
        };
        let asked = match social {
            Social::Found(name) => named(&name).and_then(|name| self.found(name)),
            Social::Recruit(player) => self.recruit(player),
            Social::Dismiss(player) => self.as_leader(Action::FellowshipDismiss { player }),
            Social::MakeLeader(player) => {
                self.as_leader(Action::FellowshipAssignNewLeader { player })
            }
            Social::SetOpen(open) => self.as_leader(Action::FellowshipChangeOpenness { open }),
            Social::Leave => self.fellowship().map(|_| Action::FellowshipQuit { disband: false }),
            Social::Disband => self.as_leader(Action::FellowshipQuit { disband: true }),
            Social::Swear(player) => self.swear(player),
            Social::Break(player) => return self.break_with(player),
            Social::AddFriend(name) => named(&name).map(|name| Action::AddFriend { name }),
            Social::RemoveFriend(player) => Ok(Action::RemoveFriend { player }),
            Social::Squelch(name) => named(&name).map(|name| {
                let (player, chat_type) = (Guid::NONE, ChatType::ALL);
                Action::ModifyCharacterSquelch { on: true, player, name, chat_type }
            }),
            Social::Unsquelch(player) => self.unsquelch(player),
            Social::Prefer(preference, on) => return self.prefer(preference, on),
        };
        match asked {
            Ok(action) => self.out.act(action),
            Err(reason) => self.log(ChatKind::Error, reason),
        }
    }

    pub(super) fn hear_social(&mut self, event: &GameEvent) {
        self.hear_fellowship(event);
        self.hear_allegiance(event);
        self.hear_friends(event);
    }

    pub(super) fn tend_social(&mut self) {
        let panel_open = self.is_open(Panel::Social);
        let changed = std::mem::replace(&mut self.ties.panel_open, panel_open) != panel_open;
        if changed {
            self.out.act(Action::FellowshipUpdateRequest { panel_open });
        }
        if panel_open && (changed || self.now - self.ties.allegiance_asked > ALLEGIANCE_REFRESH) {
            self.ask_for_allegiance();
        }
    }

    fn prefer(&mut self, preference: Preference, on: bool) {
        self.character.set_preference(preference, on);
        self.out.act(Action::SetSingleCharacterOption { option: preference as u32, on });
        // Each of these two would undo the other, and ACE leaves it to the client to see to that.
        let rival = match preference {
            Preference::IgnoreFellowship => Preference::AcceptFellowship,
            Preference::AcceptFellowship => Preference::IgnoreFellowship,
            _ => return,
        };
        if on && self.prefers(rival) {
            self.prefer(rival, false);
        }
    }

    fn another_player(&self, guid: Guid) -> Result<Guid, &'static str> {
        let other = guid.is_player() && guid != self.player();
        other.then_some(guid).ok_or("Select another player first.")
    }
}
