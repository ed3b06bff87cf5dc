//! The two lists that the server keeps for a character: friends, and those who are not to be heard.

use portalspace_base::{Guid, SharedSort};
use portalspace_protocol::message::{Action, ChatType, FriendsChange, GameEvent, Squelch};
use serde::Serialize;
use ts_rs::TS;

use super::Social;
use crate::{ChatKind, chat::typed::SQUELCHABLE, context::Context};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Friend {
    pub guid: Guid,
    pub name: String,
    pub online: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Squelched {
    pub guid: Guid,
    pub name: String,
    /// In words: "everything", "whole account", or the kinds of line.
    pub extent: String,
}

impl Social {
    pub(crate) fn squelches(&self, sender: Guid, chat_type: ChatType) -> bool {
        let all = &self.squelches;
        let mut applying = all.characters.get(sender).into_iter().chain([&all.everybody]);
        applying.any(|squelch| covers(squelch, chat_type))
    }

    pub(super) fn unsquelch(&self, player: Guid) -> Result<Action, &'static str> {
        let squelch = self.squelches.characters.get(player).ok_or("They are not squelched.")?;
        let (on, name) = (false, squelch.name.clone());
        Ok(match squelch.whole_account {
            true => Action::ModifyAccountSquelch { on, name },
            false => Action::ModifyCharacterSquelch { on, player, name, chat_type: ChatType::ALL },
        })
    }

    pub(crate) fn unfriend(&self, name: &str, cx: &mut Context) {
        let mut friends = self.view.friends.iter();
        match friends.find(|friend| friend.name.to_lowercase() == name.to_lowercase()) {
            Some(friend) => cx.send(Action::RemoveFriend { player: friend.guid }),
            None => cx.out.log(ChatKind::Error, format!("{name} is not among your friends.")),
        }
    }

    /// ACE sends no new list in answer.
    pub(crate) fn remove_all_friends(&mut self, cx: &mut Context) {
        self.view.friends.clear();
        cx.send_confirmed(Action::RemoveAllFriends);
        self.list_friends(cx);
    }

    pub(crate) fn list_friends(&self, cx: &mut Context) {
        let friends = self.view.friends.iter();
        let lines =
            friends.map(|it| format!("{}{}", it.name, if it.online { " (online)" } else { "" }));
        cx.out.log(ChatKind::System, listed("Friends", lines));
    }

    pub(crate) fn list_squelches(&self, cx: &mut Context) {
        let people = self.view.squelched.iter().map(|it| format!("{} ({})", it.name, it.extent));
        let filtered = Some(extent(&self.squelches.everybody)).filter(|kinds| !kinds.is_empty());
        let lines = people.chain(filtered.map(|kinds| format!("everybody ({kinds})")));
        cx.out.log(ChatKind::System, listed("Squelched", lines));
    }

    pub(super) fn handle_friends_event(&mut self, event: &GameEvent) {
        match event {
            GameEvent::FriendsListUpdate { friends, change } => {
                let ours = &mut self.view.friends;
                let unmentioned = |old: &Friend| friends.iter().all(|new| new.player != old.guid);
                ours.retain(|old| *change != FriendsChange::WHOLE_LIST && unmentioned(old));
                let kept = friends.iter().filter(|_| *change != FriendsChange::REMOVED);
                ours.extend(kept.map(|it| Friend {
                    guid: it.player,
                    name: it.name.clone(),
                    online: it.online,
                }));
                ours.shared_sort_by(|a, b| (!a.online, &a.name).cmp(&(!b.online, &b.name)));
            }
            GameEvent::SetSquelches(squelches) => {
                let entries = squelches.characters.entries().iter();
                self.view.squelched = entries
                    .map(|(guid, it)| Squelched {
                        guid: *guid,
                        name: it.name.clone(),
                        extent: extent(it),
                    })
                    .collect();
                self.squelches = (**squelches).clone();
            }
            _ => {}
        }
    }
}

fn covers(squelch: &Squelch, chat_type: ChatType) -> bool {
    squelch.whole_account
        || squelch.filters.first().is_some_and(|bits| bits >> chat_type.0 & 1 != 0)
}

fn extent(squelch: &Squelch) -> String {
    let kinds = SQUELCHABLE.iter().filter(|(_, kind)| covers(squelch, *kind));
    match kinds.map(|(name, _)| *name).collect::<Vec<_>>() {
        _ if squelch.whole_account => "whole account".into(),
        kinds if kinds.len() == SQUELCHABLE.len() => "everything".into(),
        kinds => kinds.join(", "),
    }
}

fn listed(heading: &str, entries: impl Iterator<Item = String>) -> String {
    let entries = entries.collect::<Vec<_>>().join(", ");
    format!("{heading}: {}.", if entries.is_empty() { "nobody" } else { &entries })
}
