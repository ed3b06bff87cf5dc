//! A character's friends, and whom they do not want to hear.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    ChatType, Friend, FriendsChange, GameEvent, Squelch, Squelches,
};

use super::{World, option};

impl World {
    pub(super) fn add_friend(&mut self, who: Guid, name: &str) -> Option<()> {
        let Some(friend) = self.character_named(name).filter(|&friend| friend != who) else {
            return self.notice(who, format!("There is no other character named {name}."));
        };
        if self.ties_mut(who)?.friends.insert(friend) {
            self.send_friends(who, [friend], FriendsChange::ADDED);
        }
        self.notice(who, format!("{} is among your friends.", self.name(friend)?))
    }

    pub(super) fn remove_friend(&mut self, who: Guid, friend: Guid) -> Option<()> {
        self.ties_mut(who)?.friends.take(&friend)?;
        self.send_friends(who, [friend], FriendsChange::REMOVED);
        self.notice(who, format!("{} is no longer among your friends.", self.name(friend)?))
    }

    /// Tells those who count `player` as a friend.
    pub(super) fn tell_friends(&mut self, player: Guid, online: bool) -> Option<()> {
        let line =
            format!("{} is {}.", self.name(player)?, if online { "online" } else { "offline" });
        let fond = self.society.ties.iter().filter(|(_, ties)| ties.friends.contains(&player));
        for who in fond.map(|(&who, _)| who).collect::<Vec<_>>() {
            self.send_friends(who, [player], FriendsChange::STATUS);
            self.notice(who, line.clone());
        }
        Some(())
    }

    pub(super) fn send_friends(
        &mut self,
        who: Guid,
        friends: impl IntoIterator<Item = Guid>,
        change: FriendsChange,
    ) -> Option<()> {
        let describe = |player| Friend {
            player,
            online: self.is_present(player) && !self.has_option(player, option::APPEAR_OFFLINE),
            name: self.name(player).unwrap_or_default(),
            ..Friend::default()
        };
        let friends = friends.into_iter().map(describe).collect();
        self.event(who, GameEvent::FriendsListUpdate { friends, change })
    }

    /// With no kind of line, this silences every character of the other's account.
    pub(super) fn squelch(
        &mut self,
        who: Guid,
        other: Option<Guid>,
        kind: Option<ChatType>,
        on: bool,
    ) -> Option<()> {
        let Some(other) =
            other.filter(|&other| other != who && self.characters.contains_key(&other))
        else {
            return self.notice(who, "There is no other character of that name.".into());
        };
        let (name, squelched) = (self.name(other)?, &mut self.ties_mut(who)?.squelched);
        let before = squelched.remove(&other).map_or(0, |squelch| squelch.filters[0]);
        let bits = switched(before, kind.unwrap_or(ChatType::ALL), on);
        if bits != 0 {
            let (filters, name, whole_account) = (vec![bits; 4], name.clone(), kind.is_none());
            squelched.insert(other, Squelch { filters, name, whole_account });
        }
        self.notice(who, format!("{name} is {} squelched.", if on { "now" } else { "no longer" }));
        self.send_squelches(who)
    }

    pub(super) fn filter(&mut self, who: Guid, kind: ChatType, on: bool) -> Option<()> {
        let ties = self.ties_mut(who)?;
        ties.filtered = switched(ties.filtered, kind, on);
        self.notice(
            who,
            format!("Such lines are {} filtered.", if on { "now" } else { "no longer" }),
        );
        self.send_squelches(who)
    }

    pub(in crate::world) fn squelches(&self, who: Guid, sender: Guid, kind: ChatType) -> bool {
        let Some(ties) = self.society.ties.get(&who).filter(|_| who != sender) else {
            return false;
        };
        let account = |guid| self.characters.get(&guid).map(|character| &character.account);
        let applying = ties.squelched.iter().filter(|&(&named, squelch)| {
            named == sender
                || squelch.whole_account
                    && account(named).is_some_and(|it| Some(it) == account(sender))
        });
        let mut filters = applying.map(|(_, squelch)| squelch.filters[0]).chain([ties.filtered]);
        filters.any(|bits| switched(bits, kind, true) == bits)
    }

    pub(super) fn send_squelches(&mut self, who: Guid) -> Option<()> {
        let ties = self.ties_mut(who)?;
        let filters = Some(ties.filtered).into_iter().filter(|&bits| bits != 0).collect();
        let squelches = Squelches {
            characters: ties.squelched.clone().into_iter().collect(),
            everybody: Squelch { filters, ..Squelch::default() },
            ..Squelches::default()
        };
        self.event(who, GameEvent::SetSquelches(Box::new(squelches)))
    }
}

fn switched(bits: u32, kind: ChatType, on: bool) -> u32 {
    let mask =
        if kind == ChatType::ALL { u32::MAX } else { 1_u32.checked_shl(kind.0).unwrap_or(0) };
    if on { bits | mask } else { bits & !mask }
}
