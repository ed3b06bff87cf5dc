//! Messages over the transport. One that cannot be read is counted and skipped.

use portalspace_protocol::{
    message::{ClientMessage, ServerMessage},
    transport::{self, Client, CloseReason, Counters, LoginRequest, LoginTooLong, Port, Transmit},
};

use crate::{Event, event::Outbox};

/// After this many, unreadable messages are only counted.
const MAX_WARNINGS: u64 = 20;

pub(crate) struct Link {
    transport: Client,
    actions_sent: u32,
    skipped: u64,
    heard_at: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct NetworkFigures {
    pub packets: Counters,
    /// Messages that were unknown or malformed.
    pub skipped_messages: u64,
    /// In seconds.
    pub round_trip: Option<f64>,
    /// When the last datagram came.
    pub heard_at: f64,
}

/// How the connection feels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Lag {
    Low,
    Noticeable,
    High,
    /// The server, which speaks every two seconds, has missed two turns.
    Silent,
}

impl NetworkFigures {
    pub fn lag(&self, now: f64) -> Lag {
        match self.round_trip.unwrap_or(0.0) {
            _ if now - self.heard_at > 5.0 => Lag::Silent,
            ..0.15 => Lag::Low,
            ..0.35 => Lag::Noticeable,
            _ => Lag::High,
        }
    }
}

impl Link {
    pub(crate) fn connect(now: f64, account: &str, password: &str) -> Result<Self, LoginTooLong> {
        let transport = Client::connect(now, LoginRequest::new(account, password))?;
        Ok(Self { transport, actions_sent: 0, skipped: 0, heard_at: now })
    }

    pub(crate) fn handle_datagram(&mut self, now: f64, port: Port, datagram: &[u8]) {
        self.heard_at = now;
        self.transport.handle_datagram(now, port, datagram);
    }

    pub(crate) fn handle_timeout(&mut self, now: f64) {
        self.transport.handle_timeout(now);
    }

    /// The next message, or why there will be no more.
    pub(crate) fn poll_message(
        &mut self,
        out: &mut Outbox,
    ) -> Option<Result<ServerMessage, CloseReason>> {
        loop {
            match self.transport.poll_event()? {
                transport::Event::Offered => {
                    out.events.extend(self.transport.disconnect_datagram().map(Event::Will))
                }
                transport::Event::Connected => {}
                transport::Event::Closed(reason) => return Some(Err(reason)),
                transport::Event::Message(message) => match ServerMessage::decode(&message.bytes) {
                    Ok(message) => {
                        out.events.push_back(Event::Received(message.name()));
                        return Some(Ok(message));
                    }
                    Err(error) => {
                        self.skipped += 1;
                        if self.skipped <= MAX_WARNINGS {
                            tracing::warn!("skipped a message: {error}");
                        }
                    }
                },
            }
        }
    }

    pub(crate) fn send_all(&mut self, out: &mut Outbox) {
        for mut message in out.messages.drain(..) {
            if let ClientMessage::Action { sequence, .. } = &mut message {
                self.actions_sent = self.actions_sent.wrapping_add(1);
                *sequence = self.actions_sent;
            }
            self.transport.send(message.queue(), message.encode());
            out.events.push_back(Event::Sent(message.name()));
        }
    }

    pub(crate) fn poll_transmit(&mut self) -> Option<Transmit> {
        self.transport.poll_transmit()
    }

    pub(crate) fn disconnect(&mut self) {
        if !self.transport.is_closed() {
            self.transport.disconnect();
        }
    }

    pub(crate) fn server_time(&self, now: f64) -> f64 {
        self.transport.server_time(now).unwrap_or(now)
    }

    pub(crate) fn figures(&self) -> NetworkFigures {
        NetworkFigures {
            packets: self.transport.counters(),
            skipped_messages: self.skipped,
            round_trip: self.transport.round_trip(),
            heard_at: self.heard_at,
        }
    }
}
