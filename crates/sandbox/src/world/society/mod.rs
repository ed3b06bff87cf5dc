//! What ties characters to each other, and the actions on those ties.

mod allegiance;
mod fellowship;
mod friends;
mod question;
mod rooms;

use std::collections::{BTreeMap, BTreeSet};

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, FriendsChange, GameEvent, Squelch, WeenieError};

use self::{fellowship::Fellowship, question::Question};
use super::{World, approach::Errand};

/// The numbers of the character options that the server acts on.
pub(super) mod option {
    pub(crate) const IGNORE_ALLEGIANCE: u32 = 0x01;
    pub(crate) const IGNORE_FELLOWSHIP: u32 = 0x02;
    pub(crate) const IGNORE_TRADE: u32 = 0x03;
    pub(crate) const ACCEPT_GIFTS: u32 = 0x06;
    pub(crate) const ACCEPT_FELLOWSHIP: u32 = 0x12;
    pub(crate) const SHOW_ALLEGIANCE_LOGINS: u32 = 0x18;
    pub(crate) const ASK_BEFORE_CRAFTING: u32 = 0x1A;
    pub(crate) const SHOW_AGE: u32 = 0x1D;
    pub(crate) const SHOW_DEATHS: u32 = 0x20;
    pub(crate) const APPEAR_OFFLINE: u32 = 0x27;
    pub(crate) const SHOW_HELM: u32 = 0x2F;
}

#[derive(Default)]
pub(super) struct Society {
    ties: BTreeMap<Guid, Ties>,
    fellowships: Vec<Fellowship>,
    /// By who is asked and the kind of question.
    questions: BTreeMap<(Guid, u32), Question>,
    questions_asked: u32,
}

#[derive(Default)]
struct Ties {
    patron: Option<Guid>,
    friends: BTreeSet<Guid>,
    squelched: BTreeMap<Guid, Squelch>,
    /// A bit for each kind of line that is squelched from everybody.
    filtered: u32,
    away: bool,
    away_message: Option<String>,
    watches_fellows: bool,
    /// The message of the day of the allegiance that the character is monarch of.
    motd: Option<String>,
}

impl World {
    /// Takes every action that [`handle_action`](Self::handle_action) has no arm for.
    pub(super) fn handle_social_action(&mut self, who: Guid, action: Action) -> Option<()> {
        match action {
            Action::ConfirmationResponse { about, context, accepted } => {
                self.take_answer(who, about, context, accepted)
            }
            Action::ChatChannel { channel, text } => self.say_on_channel(who, channel, text),
            Action::SetAfkMode { on } => self.ties_mut(who).map(|ties| ties.away = on),
            Action::SetAfkMessage { text } => {
                self.ties_mut(who).map(|ties| ties.away_message = Some(text))
            }
            Action::QueryAge { .. } => {
                let age = span(self.characters.get(&who)?.age.into());
                self.event(who, GameEvent::QueryAgeResponse { name: String::new(), age })
            }
            // ACE gives the date, but this server reads no calendar.
            Action::QueryBirth { .. } => {
                let seconds = self.now - self.characters.get(&who)?.born;
                self.notice(who, format!("You were born {} ago.", span(seconds as i64)))
            }

            Action::FellowshipCreate { name, share_experience } => {
                self.found_fellowship(who, name, share_experience)
            }
            Action::FellowshipRecruit { player } => self.recruit(who, player),
            Action::FellowshipQuit { disband } => self.quit_fellowship(who, disband),
            Action::FellowshipDismiss { player } => self.dismiss(who, player),
            Action::FellowshipAssignNewLeader { player } => self.pass_leadership(who, player),
            Action::FellowshipChangeOpenness { open } => self.set_openness(who, open),
            Action::FellowshipUpdateRequest { panel_open } => {
                self.ties_mut(who)?.watches_fellows = panel_open;
                panel_open.then(|| self.send_fellowship(who))?
            }

            Action::SwearAllegiance { player } => {
                self.may_swear(who, player)?;
                self.approach(who, player, Errand::Swear)
            }
            Action::BreakAllegiance { player } => self.break_allegiance(who, player),
            Action::AllegianceUpdateRequest { .. } => self.send_allegiance(who),
            Action::QueryMotd => self.tell_motd(who),
            Action::SetMotd { text } => self.set_motd(who, Some(text)),
            Action::ClearMotd => self.set_motd(who, None),

            Action::AddFriend { name } => self.add_friend(who, &name),
            Action::RemoveFriend { player } => self.remove_friend(who, player),
            Action::ModifyCharacterSquelch { on, player, name, chat_type } => {
                let other = player.some().or_else(|| self.character_named(&name));
                self.squelch(who, other, Some(chat_type), on)
            }
            Action::ModifyAccountSquelch { on, name } => {
                self.squelch(who, self.character_named(&name), None, on)
            }
            Action::ModifyGlobalSquelch { on, chat_type } => self.filter(who, chat_type, on),
            _ => self.decline(who, &action),
        }
    }

    /// Tells a character who has just entered of their ties, and those tied to them of the character.
    pub(super) fn join_society(&mut self, who: Guid) -> Option<()> {
        let friends = self.ties_mut(who)?.friends.clone();
        self.send_friends(who, friends, FriendsChange::WHOLE_LIST);
        self.complain(who, WeenieError::CHAT_ROOMS_ENABLED);
        self.enter_rooms(who);
        let ties = self.ties_mut(who)?;
        if ties.filtered != 0 || !ties.squelched.is_empty() {
            self.send_squelches(who);
        }
        self.announce_login(who, true)
    }

    /// After the character has gone.
    pub(super) fn leave_society(&mut self, who: Guid) -> Option<()> {
        self.quit_fellowship(who, false);
        self.society.questions.retain(|&(asked, _), _| asked != who);
        let ties = self.ties_mut(who)?;
        (ties.away, ties.watches_fellows) = (false, false);
        self.announce_login(who, false)
    }

    pub(super) fn has_option(&self, who: Guid, option: u32) -> bool {
        self.characters.get(&who).is_some_and(|character| character.options.is_on(option))
    }

    pub(super) fn set_option(&mut self, who: Guid, option: u32, on: bool) -> Option<()> {
        let changed = self.has_option(who, option) != on;
        self.characters.get_mut(&who)?.options.set(option, on);
        match option {
            option::APPEAR_OFFLINE => changed.then(|| self.tell_friends(who, !on))?,
            option::SHOW_HELM => changed.then(|| self.show_clothes(who))?,
            _ => self.follow_room_option(who, option, on),
        }
    }

    /// What a tell to a character who is away is answered with.
    pub(super) fn away_message(&self, who: Guid) -> Option<&str> {
        let ties = self.society.ties.get(&who).filter(|ties| ties.away)?;
        Some(ties.away_message.as_deref().unwrap_or("Back soon."))
    }

    /// Present or not.
    pub(super) fn character_named(&self, name: &str) -> Option<Guid> {
        let name = name.trim().to_lowercase();
        let named = |guid: &Guid| self.name(*guid).is_some_and(|own| own.to_lowercase() == name);
        self.characters.keys().copied().find(named)
    }

    fn announce_login(&mut self, player: Guid, online: bool) -> Option<()> {
        for member in self.allegiance_of(player) {
            if member != player && self.has_option(member, option::SHOW_ALLEGIANCE_LOGINS) {
                self.event(member, GameEvent::AllegianceLoginNotification { player, online });
            }
        }
        (!self.has_option(player, option::APPEAR_OFFLINE))
            .then(|| self.tell_friends(player, online))?
    }

    fn ties_mut(&mut self, who: Guid) -> Option<&mut Ties> {
        self.characters.contains_key(&who).then(|| self.society.ties.entry(who).or_default())
    }
}

/// A length of time in words.
fn span(seconds: i64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}m {seconds}s"),
        (hours, minutes, seconds) => format!("{hours}h {minutes}m {seconds}s"),
    }
}
