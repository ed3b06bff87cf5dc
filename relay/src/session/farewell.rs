//! Tells a player why their connection ends, and waits a little for them to hang up.

use std::io::Read;
use std::time::{Duration, Instant};

use super::{Next, Socket, pause, unless_blocked};
use crate::ending::Ending;

/// How long a player has to take the close frame.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
const MAX_LINGER_BYTES: usize = 1 << 20;

pub(super) struct Farewell {
    /// Until it has been sent.
    ending: Option<Ending>,
    began: Instant,
    discarded_bytes: usize,
}

impl Farewell {
    pub(super) fn new(ending: Ending, began: Instant) -> Self {
        Self { ending: Some(ending), began, discarded_bytes: 0 }
    }

    pub(super) fn has_lingered(&self, now: Instant) -> bool {
        now - self.began >= LINGER
    }

    pub(super) fn say(&mut self, socket: &mut Socket) -> Next {
        match unless_blocked(self.say_all(socket)) {
            Ok(None) => pause(socket),
            _ => Next::Done,
        }
    }

    fn say_all(&mut self, socket: &mut Socket) -> tungstenite::Result<()> {
        if let Some(ending) = self.ending {
            // This makes room for the close frame, or answers the player's own.
            socket.flush()?;
            socket.close(Some(ending.close_frame()))?;
            socket.get_mut().finish()?;
            self.ending = None;
        }
        // Closing with input unread resets the connection, which can destroy the reason.
        while self.discarded_bytes < MAX_LINGER_BYTES
            && let length @ 1.. = socket.get_mut().tcp.read(&mut [0; 4096])?
        {
            self.discarded_bytes += length;
        }
        Ok(())
    }
}
