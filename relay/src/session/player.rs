//! Carries an admitted player's datagrams both ways, within their limits.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::{info, warn};
use tungstenite::Message;

use super::{Admission, Next, Socket, pause, unless_blocked};
use crate::ending::Ending;
use crate::limits::Bucket;
use crate::link::Link;
use crate::metrics::Metrics;
use crate::relay::Shared;
use crate::servers::Target;

/// Rates are averaged over this long, because TCP delivers in a rush after a stall.
const BURST: Duration = Duration::from_secs(4);
/// How many are read for one player before the others have their turn.
const DATAGRAMS_A_TURN: usize = 64;
/// After the player has spoken, or a silence this long, the server's next datagram is passed on
/// without asking for another.
const LULL: Duration = Duration::from_millis(10);

pub(crate) struct Player {
    pub(super) link: Link,
    address: IpAddr,
    metrics: Arc<Metrics>,
    messages: Bucket,
    bytes: Bucket,
    idle_timeout: Duration,
    began: Instant,
    last_heard: Instant,
    server_heard: Instant,
}

impl Player {
    pub(crate) fn admit(shared: &Shared, player: IpAddr, target: &Target) -> Admission {
        let (now, limits) = (Instant::now(), &shared.settings.limits);
        let pass = shared.players.admit(Some(player), now)?;
        let server = target.address();
        let pool = shared.settings.operation.source_pool.filter(|pool| pool.reaches(server.ip()));
        let source = pool.map(|pool| pool.source_for(player));
        let link = Link::open(server, source, shared.metrics.clone()).map_err(|cause| {
            warn!(%player, %cause, "cannot open a UDP socket");
            Ending::NoSocket
        })?;
        info!(%player, source = %link.source, server = target.server.name, "player connected");
        shared.metrics.opened.add(1);
        let bucket = |rate| Bucket::new(f64::from(rate) * BURST.as_secs_f64(), BURST, now);
        let admitted = Self {
            link,
            address: player,
            metrics: shared.metrics.clone(),
            messages: bucket(limits.max_datagrams_per_second),
            bytes: bucket(limits.max_bytes_per_second),
            idle_timeout: limits.idle_timeout,
            began: now,
            last_heard: now,
            server_heard: now,
        };
        Ok((admitted, pass))
    }

    pub(super) fn is_idle(&self, now: Instant) -> bool {
        now - self.last_heard >= self.idle_timeout
    }

    /// Logs and counts the end of play.
    pub(super) fn report(&self, ending: Ending, now: Instant) {
        let (player, source, reason) = (self.address, self.link.source, ending.label());
        let seconds = (now - self.began).as_secs();
        info!(%player, %source, reason, seconds, "player disconnected");
        self.metrics.closed.count(reason);
    }

    pub(super) fn hear_player(
        &mut self,
        socket: &mut Socket,
        now: Instant,
    ) -> Result<Next, Ending> {
        while let Some(message) = unless_blocked(socket.read())? {
            self.last_heard = now;
            if !self.messages.take(1, now) {
                return Err(Ending::TooManyDatagrams);
            }
            self.meter(socket, now)?;
            match message {
                Message::Binary(message) => self.link.handle_message(&message),
                Message::Close(_) => return Err(Ending::Left),
                Message::Text(_) => self.metrics.dropped.count("not_a_frame"),
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
            }
        }
        self.meter(socket, now)?;
        unless_blocked(socket.flush())?;
        Ok(pause(socket))
    }

    /// Counts bytes as they came, so that framing which never makes a message is not free.
    fn meter(&mut self, socket: &mut Socket, now: Instant) -> Result<(), Ending> {
        let bytes = std::mem::take(&mut socket.get_mut().tcp.unmetered);
        (bytes == 0 || self.bytes.take(bytes, now)).then_some(()).ok_or(Ending::TooManyBytes)
    }

    /// Queues what it hears, up to the unread limit. The caller flushes.
    pub(super) fn hear_server(
        &mut self,
        socket: &mut Socket,
        now: Instant,
    ) -> Result<Next, Ending> {
        let before = std::mem::replace(&mut self.server_heard, now);
        let is_likely_alone = self.last_heard > before || now - before > LULL;
        for _ in 0..DATAGRAMS_A_TURN {
            match self.link.receive() {
                Ok(Some(message)) => _ = unless_blocked(socket.write(Message::binary(message)))?,
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(Next::Wait),
                Err(_) => return Err(Ending::NoSocket),
            }
            if Link::REMINDS && is_likely_alone {
                return Ok(Next::Wait);
            }
        }
        Ok(Next::Again)
    }
}
