//! One player, from admission to the close frame.

mod farewell;
mod player;

use std::io::{self, ErrorKind};
use std::time::Instant;

use mio::{Interest, Registry, Token};
use tungstenite::WebSocket;
use tungstenite::protocol::{Role, WebSocketConfig};

use crate::config::Limits;
use crate::ending::Ending;
use crate::limits::Pass;
use crate::relay::Stopping;
use crate::wire::Wire;
use farewell::Farewell;
pub(crate) use farewell::LINGER;
pub(crate) use player::Player;

/// Cleared before every read, so larger is slower. The game's usual datagrams fit.
const READ_BUFFER_BYTES: usize = 512;
/// Datagrams that are waiting together share a write, up to this much.
const WRITE_BATCH_BYTES: usize = 4096;

/// A player who has a place and a UDP socket, or why they have none. A browser shows its page
/// nothing of a refused upgrade, so they are upgraded all the same and then told in a close frame.
pub(crate) type Admission = Result<(Player, Pass), Ending>;

type Socket = WebSocket<Wire>;

pub(crate) struct Session {
    socket: Socket,
    state: State,
    _pass: Pass,
    _stopping: Stopping,
}

#[allow(clippy::large_enum_variant, reason = "nearly every session is playing")]
enum State {
    Playing(Player),
    Closing(Farewell),
}

/// Whose socket has something to say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Player,
    Server,
}

/// When a socket is to be served again.
pub(crate) enum Next {
    /// At its next event.
    Wait,
    /// After the others have had a turn.
    Again,
    /// Never: the session is over.
    Done,
}

impl Session {
    /// `early` is whatever arrived behind the request's headers. Somebody who is turned away goes
    /// on counting as a `visitor`.
    pub(crate) fn open(
        (wire, early): (Wire, Vec<u8>),
        admission: Admission,
        visitor: Pass,
        limits: &Limits,
        stopping: Stopping,
    ) -> Self {
        let max_message = Some(limits.max_message_bytes as usize);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BATCH_BYTES)
            .max_write_buffer_size(limits.max_unread_bytes as usize)
            .max_message_size(max_message)
            .max_frame_size(max_message);
        let socket = WebSocket::from_partially_read(wire, early, Role::Server, Some(config));
        let (state, pass) = match admission {
            Ok((player, pass)) => (State::Playing(player), pass),
            Err(ending) => (State::Closing(Farewell::new(ending, Instant::now())), visitor),
        };
        Self { socket, state, _pass: pass, _stopping: stopping }
    }

    /// The player's socket has room to write, so its first event comes at once.
    pub(crate) fn register(
        &mut self,
        registry: &Registry,
        token: impl Fn(Side) -> Token,
    ) -> io::Result<()> {
        if let State::Playing(player) = &mut self.state {
            player.link.register(registry, token(Side::Server))?;
        }
        let both = Interest::READABLE | Interest::WRITABLE;
        registry.register(&mut self.socket.get_mut().tcp.stream, token(Side::Player), both)
    }

    /// Reads what one side has said, without waiting. [`Self::pass_on`] must follow.
    pub(crate) fn serve(&mut self, side: Side, has_hung_up: bool, now: Instant) -> Next {
        let tcp = &mut self.socket.get_mut().tcp;
        tcp.has_hung_up |= has_hung_up && side == Side::Player;
        tcp.begin_turn();
        let outcome = match (&mut self.state, side) {
            (State::Playing(player), Side::Player) => player.hear_player(&mut self.socket, now),
            (State::Playing(player), Side::Server) => player.hear_server(&mut self.socket, now),
            (State::Closing(farewell), _) => return farewell.say(&mut self.socket),
        };
        outcome.unwrap_or_else(|ending| {
            self.end(ending, now);
            Next::Again
        })
    }

    /// Sends what was last heard from `side` to the other.
    pub(crate) fn pass_on(&mut self, side: Side, now: Instant) -> Next {
        match (&mut self.state, side) {
            (State::Playing(player), Side::Player) => player.link.send_held(),
            (State::Playing(_), Side::Server) => {
                if let Err(ending) = unless_blocked(self.socket.flush()) {
                    self.end(ending, now);
                    return Next::Again;
                }
            }
            (State::Closing(_), _) => {}
        }
        Next::Wait
    }

    /// Sends the will. The player is told why when next served.
    pub(crate) fn end(&mut self, ending: Ending, now: Instant) {
        if let State::Playing(player) = &self.state {
            player.report(ending, now);
            self.state = State::Closing(Farewell::new(ending, now));
        }
    }

    pub(crate) fn is_idle(&self, now: Instant) -> bool {
        matches!(&self.state, State::Playing(player) if player.is_idle(now))
    }

    pub(crate) fn has_lingered(&self, now: Instant) -> bool {
        matches!(&self.state, State::Closing(farewell) if farewell.has_lingered(now))
    }
}

/// When to come back to a player's socket that would block.
fn pause(socket: &Socket) -> Next {
    if socket.get_ref().tcp.wants_another_turn() { Next::Again } else { Next::Wait }
}

fn unless_blocked<T>(outcome: tungstenite::Result<T>) -> Result<Option<T>, Ending> {
    match outcome {
        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
