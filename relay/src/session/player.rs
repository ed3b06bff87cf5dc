//! Carries an admitted player's datagrams both ways, within their limits.

use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::sync::Semaphore;
use tokio::time::timeout_at;
use tokio_tungstenite::tungstenite::Message;
use tracing::{info, warn};

use super::Admission;
use super::udp::ServerSocket;
use super::websocket::WebSocket;
use crate::ending::Ending;
use crate::limits::Bucket;
use crate::metrics::Metrics;
use crate::relay::{Shared, Stopping};
use crate::servers::Target;

pub(crate) struct Player {
    address: IpAddr,
    server: ServerSocket,
    metrics: Arc<Metrics>,
    departures: Arc<Semaphore>,
    message_limit: Bucket,
    idle_timeout: Duration,
    last_heard: Instant,
    needs_flush: bool,
}

impl Player {
    pub(crate) fn admit(shared: &Shared, player: IpAddr, target: &Target) -> Admission {
        let (now, limits) = (Instant::now(), &shared.settings.limits);
        let pass = shared.players.admit(Some(player), now)?;
        let address = target.address();
        let pool = shared.settings.operation.source_pool.filter(|pool| pool.reaches(address.ip()));
        let source = pool.map(|pool| pool.source_for(player));
        let server =
            ServerSocket::open(address, source, shared.metrics.clone()).map_err(|cause| {
                warn!(%player, %cause, "cannot open a UDP socket");
                Ending::NoSocket
            })?;
        info!(%player, source = %server.source, server = target.server.entry.name, "player connected");
        shared.metrics.opened.add(1);
        let admitted = Self {
            address: player,
            server,
            metrics: shared.metrics.clone(),
            departures: shared.departures.clone(),
            message_limit: Bucket::for_rate(limits.max_datagrams_per_second),
            idle_timeout: limits.idle_timeout,
            last_heard: now,
            needs_flush: false,
        };
        Ok((admitted, pass))
    }

    /// Carries datagrams until something ends the session. The will has been sent on return.
    pub(super) async fn play(mut self, socket: &mut WebSocket, stopping: &mut Stopping) -> Ending {
        let began = Instant::now();
        let departures = self.departures.clone();
        let turn_to_go = async {
            let _ = stopping.changed().await;
            if let Ok(turn) = departures.acquire().await {
                turn.forget();
            }
        };
        let ending = tokio::select! {
            biased;
            () = turn_to_go => Ending::Shutdown,
            ending = self.carry(socket) => ending,
        };
        let (player, source, reason) = (self.address, self.server.source, ending.label());
        let seconds = began.elapsed().as_secs();
        info!(%player, %source, reason, seconds, "player disconnected");
        self.metrics.closed.count(reason);
        ending
    }

    async fn carry(&mut self, socket: &mut WebSocket) -> Ending {
        // The timer is moved only when it fires, which is cheaper than for every message.
        while self.last_heard.elapsed() < self.idle_timeout {
            let deadline = self.last_heard + self.idle_timeout;
            let traffic = poll_fn(|cx| match self.forward_ready(socket, cx) {
                Ok(()) => Poll::Pending,
                Err(ending) => Poll::Ready(ending),
            });
            if let Ok(ending) = timeout_at(deadline.into(), traffic).await {
                return ending;
            }
        }
        Ending::Idle
    }

    /// Forwards all that has arrived from either side. It polls, because a player who is slow to
    /// read must still be heard, and an awaited write would hold the socket meanwhile. tokio's
    /// budget for a task ends both loops in time for other players to have their turn.
    fn forward_ready(&mut self, socket: &mut WebSocket, cx: &mut Context) -> Result<(), Ending> {
        while let Poll::Ready(message) = socket.poll_next_unpin(cx) {
            self.handle_message(message.ok_or(Ending::Lost)??)?;
        }
        while let Poll::Ready(message) = self.server.poll_message(cx) {
            let message = message.map_err(|_| Ending::NoSocket)?;
            // The socket queues what it cannot write yet, and fails at the unread limit.
            socket.start_send_unpin(Message::binary(message))?;
            self.needs_flush = true;
        }
        if self.needs_flush {
            self.needs_flush = socket.poll_flush_unpin(cx)?.is_pending();
        }
        Ok(())
    }

    fn handle_message(&mut self, message: Message) -> Result<(), Ending> {
        self.last_heard = Instant::now();
        if !self.message_limit.take(1, self.last_heard) {
            return Err(Ending::TooManyDatagrams);
        }
        match message {
            Message::Binary(message) => self.server.handle_message(&message),
            Message::Close(_) => return Err(Ending::Left),
            Message::Text(_) => self.metrics.dropped.count("not_a_frame"),
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
        }
        Ok(())
    }
}
