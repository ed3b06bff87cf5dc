//! What follows `/house` and `/hslist`, in the original's words.

use portalspace_protocol::message::Action;

use super::{Typed, split, text};
use crate::{Command, HouseCommand, HouseKind, Panel};

pub(super) const USAGE: &str = "[recall | mansion_recall | open | close | hooks on/off | \
    boot NAME/-all | guest list | guest/storage add/remove NAME | storage add -all | \
    guest/storage add_allegiance/remove_allegiance/remove_all | available KIND | abandon]";
pub(super) const KINDS: &str = "cottage | villa | mansion | apartment";

pub(super) fn parse(line: &str) -> Option<Typed> {
    let (word, rest) = split(line);
    let (second, name) = split(rest);
    let is_all = name.eq_ignore_ascii_case("-all");
    let command = match (&*word, &*second) {
        ("", _) => return Some(Typed::Open(Panel::House)),
        ("recall" | "re", _) => return Some(Typed::Recall(Action::TeleToHouse)),
        ("mansion_recall" | "alleg_recall" | "ma", _) => {
            return Some(Typed::Recall(Action::TeleToMansion));
        }
        ("available", _) => return for_sale(rest),
        ("abandon", "") => HouseCommand::Abandon,
        ("open" | "close", "") => HouseCommand::SetOpen(word == "open"),
        ("hooks", "on" | "off") => HouseCommand::ShowHooks(second == "on"),
        ("boot", "-all") | ("boot_all", "") => HouseCommand::Boot(None),
        ("boot", _) => HouseCommand::Boot(Some(text(rest)?)),
        ("guest" | "storage", "list" | "") => HouseCommand::ListGuests,
        ("guest", "remove_all") => HouseCommand::RemoveAllGuests,
        ("guest", "remove") if is_all => HouseCommand::RemoveAllGuests,
        ("guest", "add" | "remove") => HouseCommand::SetGuest(text(name)?, second == "add"),
        ("guest", "add_allegiance") => HouseCommand::SetAllegianceGuest(true),
        ("guest", "remove_allegiance") => HouseCommand::SetAllegianceGuest(false),
        ("storage", "remove_all") => HouseCommand::SetAllStorage(false),
        ("storage", "add" | "remove") if is_all => HouseCommand::SetAllStorage(second == "add"),
        ("storage", "add" | "remove") => HouseCommand::SetStorage(text(name)?, second == "add"),
        ("storage", "add_allegiance") => HouseCommand::SetAllegianceStorage(true),
        ("storage", "remove_allegiance") => HouseCommand::SetAllegianceStorage(false),
        _ => return None,
    };
    Some(Typed::Command(Command::House(command)))
}

pub(super) fn for_sale(kind: &str) -> Option<Typed> {
    let wanted = kind.to_ascii_lowercase();
    let kind = HouseKind::ALL.into_iter().find(|it| it.name() == wanted.trim_end_matches('s'))?;
    Some(Typed::Command(Command::House(HouseCommand::ListForSale(kind))))
}
