//! The chat channels of a server's staff.

use portalspace_protocol::message::Channel;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StaffChannel {
    Abuse,
    Admin,
    Audit,
    Av1,
    Av2,
    Av3,
    Sentinel,
    Help,
}

/// In the order of the variants, by the names that ACE lists.
const ALL: [(StaffChannel, &str, u32); 8] = [
    (StaffChannel::Abuse, "Abuse", 0x1),
    (StaffChannel::Admin, "Admin", 0x2),
    (StaffChannel::Audit, "Audit", 0x4),
    (StaffChannel::Av1, "Av1", 0x8),
    (StaffChannel::Av2, "Av2", 0x10),
    (StaffChannel::Av3, "Av3", 0x20),
    (StaffChannel::Sentinel, "Sentinel", 0x200),
    (StaffChannel::Help, "Help", 0x400),
];

impl StaffChannel {
    pub(crate) fn named(name: &str) -> Option<Self> {
        ALL.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0)
    }

    pub(crate) fn of(channel: Channel) -> Option<Self> {
        ALL.iter().find(|it| it.2 == channel.0).map(|it| it.0)
    }

    pub(crate) fn name(self) -> &'static str {
        ALL[self as usize].1
    }
}

impl From<StaffChannel> for Channel {
    fn from(channel: StaffChannel) -> Self {
        Self(ALL[channel as usize].2)
    }
}
