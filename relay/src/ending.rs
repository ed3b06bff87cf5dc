//! The reasons for which a player's connection ends or is turned away.

use std::io::ErrorKind;

use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{self, error::ProtocolError, protocol::CloseFrame};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Left,
    Lost,
    Shutdown,
    Full,
    NoSocket,
    UnknownServer,
    PrivateServer,
    TooManyFromAddress,
    ConnectingTooOften,
    TooManyDatagrams,
    TooManyBytes,
    MessageTooLarge,
    Idle,
    Unread,
    Malformed,
}

impl Ending {
    /// The name in logs and metrics.
    pub(crate) fn label(self) -> &'static str {
        self.describe().0
    }

    /// What the player is told.
    pub(crate) fn sentence(self) -> &'static str {
        self.describe().2
    }

    pub(crate) fn close_frame(self) -> CloseFrame {
        CloseFrame { code: self.describe().1, reason: self.sentence().into() }
    }

    #[rustfmt::skip]
    fn describe(self) -> (&'static str, CloseCode, &'static str) {
        use CloseCode::{Again, Away, Normal, Policy, Protocol, Size};
        match self {
            Self::Left => ("left", Normal, "You left."),
            Self::Lost => ("lost", Away, "The connection was lost."),
            Self::Shutdown => ("shutdown", Away, "The relay is shutting down."),
            Self::Full => ("full", Again, "The relay is full. Try again later."),
            Self::NoSocket => ("no_socket", Again, "The relay is overloaded. Try again later."),
            Self::UnknownServer => ("unknown_server", Again, "The server's address was not found. Check its spelling, and that you are online."),
            Self::PrivateServer => ("private_server", Policy, "The list leads this server to a private address. If you trust it, add it yourself by host and port."),
            Self::TooManyFromAddress => ("address_full", Again, "Too many connections from your address."),
            Self::ConnectingTooOften => ("connection_rate", Again, "Connecting too often. Wait a minute."),
            Self::TooManyDatagrams => ("datagram_rate", Policy, "Your client sent too many packets."),
            Self::TooManyBytes => ("byte_rate", Policy, "Your client sent too much data."),
            Self::MessageTooLarge => ("message_size", Size, "Your client sent a message that is too large."),
            Self::Idle => ("idle", Policy, "Your client was silent for too long."),
            Self::Unread => ("unread", Policy, "Your connection is too slow to keep up."),
            Self::Malformed => ("malformed", Protocol, "Your client sent a malformed message."),
        }
    }
}

impl From<tungstenite::Error> for Ending {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::Error;
        match error {
            Error::Io(cause) if cause.kind() == ErrorKind::QuotaExceeded => Self::TooManyBytes,
            Error::Capacity(_) => Self::MessageTooLarge,
            Error::WriteBufferFull(_) => Self::Unread,
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Self::Lost,
            Error::Protocol(_) | Error::Utf8(_) => Self::Malformed,
            _ => Self::Lost,
        }
    }
}
