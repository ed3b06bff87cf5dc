//! The server's pop-ups, which wait in turn until the player has closed each.

use std::collections::VecDeque;

use portalspace_protocol::message::GameEvent;

use crate::{Panel, context::Context};

/// Later pop-ups are still in the chat log.
const MAX_WAITING: usize = 16;

#[derive(Default)]
pub(crate) struct Popups(VecDeque<String>);

impl Popups {
    pub(crate) fn current(&self) -> Option<&str> {
        self.0.front().map(String::as_str)
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        if let GameEvent::PopupString { text } = event
            && self.0.len() < MAX_WAITING
        {
            self.0.push_back(text.trim().to_owned());
            cx.panels.open(Panel::Popup);
        }
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        if !cx.panels.is_open(Panel::Popup) {
            self.0.pop_front();
            if !self.0.is_empty() {
                cx.panels.open(Panel::Popup);
            }
        }
    }
}
