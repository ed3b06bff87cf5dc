//! The commands of a server's staff that are the client's business, by the original's names.

use super::{Entry, Typed, channel};
use crate::{Command, StaffChannel, StaffCommand};

const CHANNELS: &str = "abuse | admin | audit | av1 | av2 | av3 | sentinel | help";

pub(super) const ENTRIES: &[Entry] = &[
    ("admin ad", "TEXT", |rest| channel(StaffChannel::Admin.into(), rest)),
    ("audit au", "TEXT", |rest| channel(StaffChannel::Audit.into(), rest)),
    ("sentinel sent", "TEXT", |rest| channel(StaffChannel::Sentinel.into(), rest)),
    ("av1 advocate advocate1", "TEXT", |rest| channel(StaffChannel::Av1.into(), rest)),
    ("av2 advocate2", "TEXT", |rest| channel(StaffChannel::Av2.into(), rest)),
    ("av3 advocate3", "TEXT", |rest| channel(StaffChannel::Av3.into(), rest)),
    ("abuse", "TEXT", |rest| channel(StaffChannel::Abuse.into(), rest)),
    ("on", CHANNELS, |rest| staff(StaffCommand::Listen(StaffChannel::named(rest)?, true))),
    ("off", CHANNELS, |rest| staff(StaffCommand::Listen(StaffChannel::named(rest)?, false))),
    ("clist", CHANNELS, |rest| staff(StaffCommand::ListListeners(StaffChannel::named(rest)?))),
    ("index", "", |_| staff(StaffCommand::ListChannels)),
    ("version", "", |_| staff(StaffCommand::Version)),
];

fn staff(command: StaffCommand) -> Option<Typed> {
    Some(Typed::Command(Command::Staff(command)))
}
