//! The player's ties to others: fellowship, allegiance, friends and squelches, and the options
//! that govern them.

mod allegiance;
mod fellowship;
mod friends;

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, ChatType, GameEvent, Squelches};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::{
    allegiance::{Allegiance, Member},
    fellowship::{Fellow, Fellowship},
    friends::{Friend, Squelched},
};
use super::activity::Activity;
use crate::{ChatKind, Panel, context::Context};

/// Seconds between requests for the allegiance while its panel is open. ACE does not volunteer
/// who is online.
const ALLEGIANCE_REFRESH: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Social")]
pub enum SocialCommand {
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
    /// Empties the list of friends, once the player has confirmed it.
    RemoveAllFriends,
    Squelch(String),
    Unsquelch(Guid),
    Prefer(Preference, bool),
}

/// An option that the server keeps for a character and acts on, with its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Preference {
    RepeatAttacks = 0x00,
    IgnoreAllegiance = 0x01,
    IgnoreFellowship = 0x02,
    IgnoreTrade = 0x03,
    AcceptGifts = 0x06,
    Deceive = 0x09,
    /// The server only keeps this one. It is the client that selects attackers.
    AutoTarget = 0x0D,
    ShareExperience = 0x0F,
    AcceptLooting = 0x10,
    ShareLoot = 0x11,
    AcceptFellowship = 0x12,
    ShowAllegianceLogins = 0x18,
    ChargeAttack = 0x19,
    AskBeforeCrafting = 0x1A,
    HearAllegiance = 0x1B,
    ShowBirth = 0x1C,
    ShowAge = 0x1D,
    ShowChessRank = 0x1E,
    ShowFishingSkill = 0x1F,
    ShowDeaths = 0x20,
    HearGeneral = 0x23,
    HearTrade = 0x24,
    HearLfg = 0x25,
    HearRoleplay = 0x26,
    AppearOffline = 0x27,
    ShowTitleCount = 0x28,
    LeadTargets = 0x2A,
    FastMissiles = 0x2B,
    AskBeforeUsingRares = 0x2D,
    HearSociety = 0x2E,
    ShowHelm = 0x2F,
    ShowCloak = 0x32,
    HearPkDeaths = 0x34,
}

/// Everybody to whom the player has a tie.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(rename = "Circle")]
pub struct SocialView {
    pub fellowship: Option<Fellowship>,
    pub allegiance: Option<Allegiance>,
    /// Those who are online come first.
    pub friends: Vec<Friend>,
    pub squelched: Vec<Squelched>,
}

#[derive(Default)]
pub(crate) struct Social {
    view: SocialView,
    squelches: Squelches,
    panel_open: bool,
    /// What the server was last told: it sends fellows' vitals only to those who ask.
    wants_vitals: bool,
    allegiance_asked: f64,
}

impl Social {
    pub(crate) fn view(&self) -> &SocialView {
        &self.view
    }

    pub(crate) fn handle_command(
        &self,
        command: SocialCommand,
        activity: &mut Activity,
        cx: &mut Context,
    ) {
        use SocialCommand as Command;
        let named = |name: &str| match name.trim() {
            "" => Err("Type a name first."),
            name => Ok(name.to_owned()),
        };
        let asked = match command {
            Command::Found(name) => named(&name).and_then(|name| self.found(name, cx)),
            Command::Recruit(player) => self.recruit(player, cx),
            Command::Dismiss(player) => self.as_leader(Action::FellowshipDismiss { player }, cx),
            Command::MakeLeader(player) => {
                self.as_leader(Action::FellowshipAssignNewLeader { player }, cx)
            }
            Command::SetOpen(open) => self.as_leader(Action::FellowshipChangeOpenness { open }, cx),
            Command::Leave => self.fellowship().map(|_| Action::FellowshipQuit { disband: false }),
            Command::Disband => self.as_leader(Action::FellowshipQuit { disband: true }, cx),
            // The server walks the player up to the patron first.
            Command::Swear(player) => another_player(player, cx).map(|player| {
                activity.halt(cx);
                Action::SwearAllegiance { player }
            }),
            Command::Break(player) => return self.break_with(player, cx),
            Command::AddFriend(name) => named(&name).map(|name| Action::AddFriend { name }),
            Command::RemoveFriend(player) => Ok(Action::RemoveFriend { player }),
            Command::RemoveAllFriends => {
                let question = "Take everybody off your list of friends?";
                return cx.confirm(question.into(), Action::RemoveAllFriends);
            }
            Command::Squelch(name) => named(&name).map(|name| {
                let (player, chat_type) = (Guid::NONE, ChatType::ALL);
                Action::ModifyCharacterSquelch { on: true, player, name, chat_type }
            }),
            Command::Unsquelch(player) => self.unsquelch(player),
            Command::Prefer(preference, on) => return prefer(preference, on, cx),
        };
        match asked {
            Ok(action) => cx.send(action),
            Err(reason) => cx.out.log(ChatKind::Error, reason),
        }
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        self.handle_fellowship_event(event, cx);
        self.handle_allegiance_event(event, cx);
        self.handle_friends_event(event);
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        let panel_open = cx.panels.is_open(Panel::Social);
        let changed = std::mem::replace(&mut self.panel_open, panel_open) != panel_open;
        let wanted = self.view.fellowship.is_some();
        if std::mem::replace(&mut self.wants_vitals, wanted) != wanted {
            cx.send(Action::FellowshipUpdateRequest { panel_open: wanted });
        }
        if panel_open && (changed || cx.now - self.allegiance_asked > ALLEGIANCE_REFRESH) {
            self.ask_for_allegiance(cx);
        }
    }
}

pub(crate) fn prefer(preference: Preference, on: bool, cx: &mut Context) {
    cx.character.set_preference(preference, on);
    cx.send(Action::SetSingleCharacterOption { option: preference as u32, on });
    // Each of these two would undo the other, and ACE leaves it to the client to see to that.
    let rival = match preference {
        Preference::IgnoreFellowship => Preference::AcceptFellowship,
        Preference::AcceptFellowship => Preference::IgnoreFellowship,
        _ => return,
    };
    if on && cx.character.prefers(rival) {
        prefer(rival, false, cx);
    }
}

fn another_player(guid: Guid, cx: &Context) -> Result<Guid, &'static str> {
    let other = guid.is_player() && guid != cx.world.player;
    other.then_some(guid).ok_or("Select another player first.")
}
