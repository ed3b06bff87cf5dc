//! Spreads a burst of datagrams, such as a large shop's list, over a few frames.

use std::collections::VecDeque;

use portalspace_game::{Game, Phase};

use super::App;
use crate::socket::SocketEvent;

/// A thousand running players take half of this.
const DATAGRAMS_A_TURN: usize = 16;
/// What is beyond this many is a stream and not a burst, and does not wait.
const MOST_WAITING: usize = 256;

/// It belongs to one connection.
#[derive(Default)]
pub(crate) struct Inbox {
    waiting: VecDeque<SocketEvent>,
    taken: usize,
}

impl App {
    pub(super) fn receive(&mut self, event: SocketEvent) {
        if let Some(connection) = &mut self.connection {
            connection.inbox.waiting.push_back(event);
        }
        self.read_inbox();
    }

    /// After each frame, and at each of the worker's ticks while there are no frames. Gives whether
    /// anything is waiting.
    pub(super) fn begin_inbox_turn(&mut self) -> bool {
        self.connection.as_mut().is_some_and(|connection| {
            connection.inbox.taken = 0;
            !connection.inbox.waiting.is_empty()
        })
    }

    pub(super) fn read_inbox(&mut self) {
        while let Some(event) = self.next_from_inbox() {
            self.handle_socket(event);
            // A boot must be noticed before the socket's closing that follows it.
            self.flush();
        }
    }

    fn next_from_inbox(&mut self) -> Option<SocketEvent> {
        let is_playing = self.game().map(Game::phase) == Some(Phase::World);
        let Inbox { waiting, taken } = &mut self.connection.as_mut()?.inbox;
        let is_burst = *taken >= DATAGRAMS_A_TURN && waiting.len() <= MOST_WAITING;
        *taken += usize::from(!waiting.is_empty());
        waiting.pop_front_if(|_| !(is_playing && is_burst))
    }
}
