//! The two lists that the server keeps for a character: friends, and those who are not to be heard.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, ChatType, FriendsChange, GameEvent, Squelch};
use serde::Serialize;

use super::Session;
use crate::{ChatKind, chat::typed::SQUELCHABLE};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Friend {
    pub guid: Guid,
    pub name: String,
    pub online: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Squelched {
    pub guid: Guid,
    pub name: String,
    /// In words: "everything", "whole account", or the kinds of line.
    pub extent: String,
}

impl Session {
    pub(crate) fn squelches(&self, sender: Guid, chat_type: ChatType) -> bool {
        let all = &self.ties.squelches;
        let mut applying = all.characters.get(sender).into_iter().chain([&all.everybody]);
        sender != self.player() && applying.any(|squelch| covers(squelch, chat_type))
    }

    pub(super) fn unsquelch(&self, player: Guid) -> Result<Action, &'static str> {
        let squelch =
            self.ties.squelches.characters.get(player).ok_or("They are not squelched.")?;
        let (on, name) = (false, squelch.name.clone());
        Ok(match squelch.whole_account {
            true => Action::ModifyAccountSquelch { on, name },
            false => Action::ModifyCharacterSquelch { on, player, name, chat_type: ChatType::ALL },
        })
    }

    pub(in crate::session) fn unfriend(&mut self, name: &str) {
        let mut friends = self.ties.circle.friends.iter();
        match friends.find(|friend| friend.name.to_lowercase() == name.to_lowercase()) {
            Some(friend) => self.out.act(Action::RemoveFriend { player: friend.guid }),
            None => self.log(ChatKind::Error, format!("{name} is not among your friends.")),
        }
    }

    pub(in crate::session) fn list_friends(&mut self) {
        let friends = self.ties.circle.friends.iter();
        let lines =
            friends.map(|it| format!("{}{}", it.name, if it.online { " (online)" } else { "" }));
        self.log(ChatKind::System, listed("Friends", lines));
    }

    pub(in crate::session) fn list_squelches(&mut self) {
        let people =
            self.ties.circle.squelched.iter().map(|it| format!("{} ({})", it.name, it.extent));
        let filtered =
            Some(extent(&self.ties.squelches.everybody)).filter(|kinds| !kinds.is_empty());
        let lines = people.chain(filtered.map(|kinds| format!("everybody ({kinds})")));
        self.log(ChatKind::System, listed("Squelched", lines));
    }

    pub(super) fn hear_friends(&mut self, event: &GameEvent) {
        match event {
            GameEvent::FriendsListUpdate { friends, change } => {
                let ours = &mut self.ties.circle.friends;
                let unmentioned = |old: &Friend| friends.iter().all(|new| new.player != old.guid);
                ours.retain(|old| *change != FriendsChange::WHOLE_LIST && unmentioned(old));
                let kept = friends.iter().filter(|_| *change != FriendsChange::REMOVED);
                ours.extend(kept.map(|it| Friend {
                    guid: it.player,
                    name: it.name.clone(),
                    online: it.online,
                }));
                ours.sort_unstable_by(|a, b| (!a.online, &a.name).cmp(&(!b.online, &b.name)));
            }
            GameEvent::SetSquelches(squelches) => {
                let entries = squelches.characters.entries().iter();
                self.ties.circle.squelched = entries
                    .map(|(guid, it)| Squelched {
                        guid: *guid,
                        name: it.name.clone(),
                        extent: extent(it),
                    })
                    .collect();
                self.ties.squelches = (**squelches).clone();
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
