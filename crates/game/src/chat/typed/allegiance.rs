//! What follows `/allegiance`: the original's forms, and a few shorter ones.

use portalspace_protocol::message::{Action, Channel};

use super::{Typed, act, channel, listen, split, text};

pub(super) const USAGE: &str = "hometown | info NAME | name [NAME | clear] | boot [-account] NAME | \
    ban NAME | unban NAME | bans | officer 1-3 NAME | demote NAME | officers | officer clear | \
    title [1-3 TITLE | clear] | chat on/off | chat gag/ungag NAME | chat kick NAME[, REASON] | \
    lock [check] | unlock | lock bypass [NAME | clear] | house [guest/storage open/close] | \
    broadcast TEXT";

pub(super) fn parse(line: &str) -> Option<Typed> {
    let (word, rest) = split(line);
    let (second, last) = split(rest);
    let lock = |action| Action::DoAllegianceLockAction { action };
    let house = |action| Action::DoAllegianceHouseAction { action };
    act(match (&*word, &*second, &*last.to_ascii_lowercase()) {
        ("hometown", ..) => return Some(Typed::Recall(Action::RecallAllegianceHometown)),
        ("broadcast", ..) => return channel(Channel::ALLEGIANCE, rest),
        ("motd", ..) => return motd(rest),
        ("info", ..) => Action::AllegianceInfoRequest { name: text(rest)? },

        ("name", "", _) => Action::QueryAllegianceName,
        ("name", "clear", "") => Action::ClearAllegianceName,
        ("name", "set", _) => Action::SetAllegianceName { name: text(last)? },
        ("name", ..) => Action::SetAllegianceName { name: text(rest)? },

        ("boot", "-account", _) => {
            Action::BreakAllegianceBoot { name: text(last)?, whole_account: true }
        }
        ("boot", ..) => Action::BreakAllegianceBoot { name: text(rest)?, whole_account: false },
        ("bans", ..) | ("ban", "list", "") => Action::ListAllegianceBans,
        ("ban", "add", _) => Action::AddAllegianceBan { name: text(last)? },
        ("ban", "remove", _) => Action::RemoveAllegianceBan { name: text(last)? },
        ("ban", ..) => Action::AddAllegianceBan { name: text(rest)? },
        ("unban", ..) => Action::RemoveAllegianceBan { name: text(rest)? },

        ("officers", ..) | ("officer", "" | "list", "") => Action::ListAllegianceOfficers,
        ("officer", "clear", "") => Action::ClearAllegianceOfficers,
        ("officer", "remove", _) => Action::RemoveAllegianceOfficer { name: text(last)? },
        ("demote", ..) => Action::RemoveAllegianceOfficer { name: text(rest)? },
        ("officer", ..) => {
            let (level, name) = with_level(rest)?;
            Action::SetAllegianceOfficer { name, level }
        }
        ("title", "" | "list", "") => Action::ListAllegianceOfficerTitles,
        ("title", "clear", "") => Action::ClearAllegianceOfficerTitles,
        ("title", ..) => {
            let (level, title) = with_level(rest)?;
            Action::SetAllegianceOfficerTitle { level, title }
        }

        ("chat", "on" | "off", "") => return listen("allegiance", second == "on"),
        ("chat", "gag" | "ungag", _) => {
            Action::AllegianceChatGag { name: text(last)?, on: second == "gag" }
        }
        ("chat", "kick" | "boot", _) => {
            let (name, reason) = last.split_once(',').unwrap_or((last, ""));
            let reason = text(reason).unwrap_or_else(|| "No reason was given.".into());
            Action::AllegianceChatBoot { name: text(name)?, reason }
        }

        ("unlock", "", _) | ("lock", "off", "") => lock(1),
        ("lock", "" | "on", "") => lock(2),
        ("lock", "toggle", "") => lock(3),
        ("lock", "check", "") => lock(4),
        ("lock", "bypass", "") => lock(5),
        ("lock", "bypass", "clear") => lock(Action::CLEAR_APPROVED_VASSALS),
        ("lock", "bypass", _) => Action::SetAllegianceApprovedVassal { name: text(last)? },

        ("house", "", _) => house(1),
        ("house", "guest", "open") => house(2),
        ("house", "guest", "close") => house(3),
        ("house", "storage", "open") => house(4),
        ("house", "storage", "close") => house(5),
        _ => return None,
    })
}

pub(super) fn motd(line: &str) -> Option<Typed> {
    let (word, rest) = split(line);
    act(match &*word {
        "" => Action::QueryMotd,
        "set" => Action::SetMotd { text: text(rest)? },
        "clear" => Action::ClearMotd,
        _ => return None,
    })
}

/// An officer's level and the words after it. The original has `set` or `add` before the level.
fn with_level(line: &str) -> Option<(u32, String)> {
    let (level, words) = match split(line) {
        (word, rest) if word == "set" || word == "add" => split(rest),
        other => other,
    };
    level.parse().ok().filter(|level| (1..=3).contains(level)).zip(text(words))
}
