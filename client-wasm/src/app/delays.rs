//! What is late, by how much, and whose fault that is.

use portalspace_game::Lag;
use wasm_bindgen_futures::spawn_local;

use super::{App, change};
use crate::{connection::unreachable, data::Delay, dom};

/// Seconds between checks of the relay, while nothing comes from the server.
const CHECK_INTERVAL: f64 = 4.0;

impl App {
    /// A sentence or two for the player, if the server or the data is late.
    pub(crate) fn delay(&self) -> Option<String> {
        if let Some(seconds) = self.silence() {
            let blame = match self.connection.as_ref()?.relay_answers {
                Some(true) => "The relay answers, so the server is late.",
                Some(false) => unreachable(),
                None => "Checking the relay…",
            };
            return Some(format!("Nothing has come for {seconds} s. {blame}"));
        }
        // A lost connection has words of its own.
        let Delay { seconds, status } =
            self.data.as_ref()?.delay.filter(|_| self.failure.is_none())?;
        let blame = match status {
            None => "The relay, or the way to it, is slow.".into(),
            Some(0) => unreachable().into(),
            Some(status) => format!("The relay's host answers with HTTP status {status}."),
        };
        Some(format!("Some game data is {seconds} s late. {blame} Still trying…"))
    }

    /// A silent socket does not tell whether the server or the way to the relay has failed.
    pub(super) fn check_relay_in_silence(&mut self) {
        if let (Some(_), Some(connection), Some(relay)) =
            (self.silence(), &mut self.connection, &self.relay)
            && dom::now() - connection.relay_asked_at > CHECK_INTERVAL
        {
            connection.relay_asked_at = dom::now();
            let answers = relay.ask_for_servers();
            spawn_local(async move {
                let answers = answers.await.is_some();
                change(move |app| {
                    if let Some(connection) = &mut app.connection {
                        connection.relay_answers = Some(answers);
                    }
                });
            });
        }
    }

    /// The seconds since the last datagram, once the server has missed its turns.
    fn silence(&self) -> Option<u32> {
        let (network, now) = (self.game()?.network(), dom::now());
        (network.lag(now) == Lag::Silent).then_some((now - network.heard_at) as u32)
    }
}
