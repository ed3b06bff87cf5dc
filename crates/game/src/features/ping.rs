//! `/ping`: how long the server's world takes to answer.

use portalspace_protocol::message::{Action, GameEvent};

use crate::{ChatKind, context::Context};

/// When the player last asked, until the answer comes.
#[derive(Default)]
pub(crate) struct Ping(Option<f64>);

impl Ping {
    pub(crate) fn send(&mut self, cx: &mut Context) {
        self.0 = Some(cx.now);
        cx.send(Action::PingRequest);
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        if let Some(since) = self.0.take_if(|_| matches!(event, GameEvent::PingResponse)) {
            let milliseconds = ((cx.now - since) * 1000.0).round() as u32;
            cx.out.log(ChatKind::System, format!("The server answered in {milliseconds} ms."));
        }
    }
}
