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
