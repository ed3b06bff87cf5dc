//! The ways in which a connection ends, in words.

use portalspace_protocol::{message::CharacterError, transport::CloseReason};

use super::DataIterations;
use crate::PatchFault;

/// Why a connection is over. It displays as a sentence for the player.
#[derive(Debug, thiserror::Error)]
pub enum Ending {
    #[error("You have disconnected.")]
    Left,
    /// The name or the password cannot be sent.
    #[error("{0}")]
    BadAccount(String),
    #[error("That is not the password of this account.")]
    WrongPassword,
    #[error("This account has been logged in somewhere else, which ends its stay here.")]
    TakenOver,
    /// The server's words continue the sentence.
    #[error("The server closed the connection{}.", .0.trim_end_matches(['.', '!']))]
    Booted(String),
    #[error("This account is banned for another {} minutes{reason}", seconds.div_ceil(60))]
    Banned { seconds: u32, reason: String },
    #[error("{0}")]
    Refused(CharacterError),
    #[error(
        "The server's data files are not the same version as yours (portal {}, cell {}, language {}).{said}",
        ours.portal, ours.cell, ours.language
    )]
    DataMismatch { ours: DataIterations, said: String },
    #[error("The server's patch was not taken: {0}. Your data is as it was before.")]
    Patch(PatchFault),
    #[error("{}.", crate::names::capitalised(.0.to_string()))]
    Connection(CloseReason),
}

/// What logging in again, unasked, could do about an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// The network or the server has failed, and may recover.
    Passing,
    /// The account was in use, perhaps by the connection that was lost.
    AlreadyOnline,
    /// Somebody has decided this, or it would happen again.
    Final,
}

impl Ending {
    pub fn outlook(&self) -> Outlook {
        use CloseReason::{HandshakeUnanswered, PacketsLost, ServerSilent, Stalled, TimedOut};
        match self {
            Self::Connection(
                ServerSilent | HandshakeUnanswered | TimedOut | PacketsLost | Stalled,
            )
            | Self::Refused(
                CharacterError::SERVER_DISCONNECTED
                | CharacterError::SERVER_STOPPING
                | CharacterError::SERVER_FULL,
            ) => Outlook::Passing,
            Self::Refused(CharacterError::ALREADY_ONLINE) => Outlook::AlreadyOnline,
            _ => Outlook::Final,
        }
    }

    /// Whether nothing came for too long, which need not be the server's fault.
    pub fn is_silence(&self) -> bool {
        matches!(self, Self::Connection(CloseReason::TimedOut))
    }
}
