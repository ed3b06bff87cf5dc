//! Spreads a burst of datagrams, such as a large shop's list, over a few frames.

use std::collections::VecDeque;

use crate::socket::SocketEvent;

/// A thousand running players take half of this.
const DATAGRAMS_A_TURN: usize = 16;
/// What is beyond this many is a stream and not a burst, and does not wait.
const MOST_WAITING: usize = 256;

#[derive(Default)]
pub(crate) struct Inbox {
    waiting: VecDeque<SocketEvent>,
    /// In this turn.
    taken: usize,
}

impl Inbox {
    pub(crate) fn push(&mut self, event: SocketEvent) {
        self.waiting.push_back(event);
    }

    /// Gives whether anything is waiting.
    pub(crate) fn begin_turn(&mut self) -> bool {
        self.taken = 0;
        !self.waiting.is_empty()
    }

    /// The oldest event. While `is_paced`, a turn gives only so many.
    pub(crate) fn take(&mut self, is_paced: bool) -> Option<SocketEvent> {
        if is_paced && self.taken >= DATAGRAMS_A_TURN && self.waiting.len() <= MOST_WAITING {
            return None;
        }
        self.waiting.pop_front().inspect(|_| self.taken += 1)
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_burst_waits_its_turns_and_a_stream_does_not_pile_up() {
        let mut inbox = Inbox::default();
        (0..300).for_each(|_| inbox.push(SocketEvent::Opened));
        let count = |inbox: &mut Inbox, paced| std::iter::from_fn(|| inbox.take(paced)).count();
        assert_eq!(count(&mut inbox, true), 44);
        assert!(inbox.begin_turn());
        assert_eq!([count(&mut inbox, true), count(&mut inbox, false)], [16, 240]);
        assert!(!inbox.begin_turn());
    }
}
