//! One player, from admission to the close frame.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tracing::{info, warn};

use crate::bell::Bell;
use crate::config::Limits;
use crate::ending::Ending;
use crate::limits::{Bucket, Pass};
use crate::link::Link;
use crate::metrics::Metrics;
use crate::relay::{Shared, Stopping};
use crate::servers::Target;
use crate::tls::Stream;

/// Rates are averaged over this long, because TCP delivers in a rush after a stall.
const BURST: Duration = Duration::from_secs(4);
/// Cleared before every read, so larger is slower.
const READ_BUFFER_BYTES: usize = 1024;
/// Datagrams that are waiting together share a write, up to this much.
const WRITE_BATCH_BYTES: usize = 4096;
/// Left alone, the kernel would hold megabytes for a player who is not reading.
const KERNEL_SEND_BYTES: usize = 64 << 10;
/// How long a player has to take the close frame.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
const MAX_LINGER_BYTES: u64 = 1 << 20;

pub(crate) type Socket = WebSocketStream<Box<dyn Stream>>;

/// A player who has a place and a UDP socket.
pub(crate) struct Session {
    link: Link,
    player: IpAddr,
    pass: Pass,
}

impl Session {
    pub(crate) fn admit(shared: &Shared, player: IpAddr, target: &Target) -> Result<Self, Ending> {
        let pass = shared.players.admit(Some(player), Instant::now())?;
        let address = target.address();
        let pool = shared.settings.operation.source_pool.filter(|pool| pool.reaches(address.ip()));
        let source = pool.map(|pool| pool.source_for(player));
        let link = Link::open(address, source, shared.metrics.clone()).map_err(|cause| {
            warn!(%player, %cause, "cannot open a UDP socket");
            Ending::NoSocket
        })?;
        info!(%player, source = %link.source(), server = target.server.name, "player connected");
        shared.metrics.opened.add(1);
        Ok(Self { link, player, pass })
    }

    pub(crate) async fn run(self, mut socket: Socket, shared: Arc<Shared>, mut stopping: Stopping) {
        let Self { link, player, pass } = self;
        let source = link.source();
        let began = Instant::now();
        let ending = carry(&mut socket, link, &shared, &mut stopping).await;
        let seconds = began.elapsed().as_secs();
        info!(%player, %source, reason = ending.label(), seconds, "player disconnected");
        shared.metrics.closed.count(ending.label());
        // Boxed so that it takes no room while the player is playing.
        Box::pin(close(socket, ending)).await;
        drop(pass);
    }
}

/// `early` is whatever arrived behind the request's headers.
pub(crate) async fn open(stream: Box<dyn Stream>, early: Vec<u8>, limits: &Limits) -> Socket {
    let _ = socket2::SockRef::from(stream.tcp()).set_send_buffer_size(KERNEL_SEND_BYTES);
    let max_message = Some(limits.max_message_bytes as usize);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BATCH_BYTES)
        .max_write_buffer_size(limits.max_unread_bytes as usize)
        .max_message_size(max_message)
        .max_frame_size(max_message);
    WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await
}

/// Tells the player why, and waits a little for them to hang up.
pub(crate) async fn close(mut socket: Socket, ending: Ending) {
    let _ = tokio::time::timeout(LINGER, async {
        // This makes room for the close frame, or answers the player's own.
        socket.flush().await.ok()?;
        let _ = socket.close(Some(ending.close_frame())).await;
        let stream = socket.get_mut();
        stream.shutdown().await.ok()?;
        // Closing with input unread resets the connection, which can destroy the reason.
        tokio::io::copy(&mut stream.take(MAX_LINGER_BYTES), &mut tokio::io::sink()).await.ok()
    })
    .await;
}

/// Carries datagrams until something ends the session; the will is sent on return.
async fn carry(
    socket: &mut Socket,
    link: Link,
    shared: &Shared,
    stopping: &mut Stopping,
) -> Ending {
    let limits = &shared.settings.limits;
    let now = Instant::now();
    let bucket = |rate| Bucket::new(f64::from(rate) * BURST.as_secs_f64(), BURST, now);
    let mut pump = Pump {
        socket,
        link,
        metrics: &shared.metrics,
        messages: bucket(limits.max_datagrams_per_second),
        bytes: bucket(limits.max_bytes_per_second),
        last_heard: now,
        unflushed: false,
    };
    let (player, server, clock) = (Bell::new().await, Bell::new().await, Bell::new().await);
    let mut stop = pin!(stopping.changed());
    let mut idle = pin!(tokio::time::sleep(limits.idle_timeout));
    let mut step = || {
        // The player goes first: that side is rate limited, so it cannot starve the other.
        if let Some(mut cx) = player.answer() {
            pump.hear_player(&mut cx)?;
        }
        if let Some(mut cx) = server.answer() {
            pump.hear_server(&mut cx)?;
        }
        pump.flush(&mut player.context())?;
        if let Some(mut cx) = clock.answer() {
            if stop.as_mut().poll(&mut cx).is_ready() {
                return Err(Ending::Shutdown);
            }
            // The timer is moved only when it fires, not for every message.
            while idle.as_mut().poll(&mut cx).is_ready() {
                if pump.last_heard.elapsed() >= limits.idle_timeout {
                    return Err(Ending::Idle);
                }
                idle.as_mut().reset((pump.last_heard + limits.idle_timeout).into());
            }
        }
        Ok(())
    };
    poll_fn(|_| step().err().map_or(Poll::Pending, Poll::Ready)).await
}

/// Moves datagrams both ways without ever waiting for one side before serving the other.
struct Pump<'a> {
    socket: &'a mut Socket,
    link: Link,
    metrics: &'a Metrics,
    messages: Bucket,
    bytes: Bucket,
    last_heard: Instant,
    unflushed: bool,
}

impl Pump<'_> {
    fn hear_player(&mut self, cx: &mut Context) -> Result<(), Ending> {
        while let Poll::Ready(message) = self.socket.poll_next_unpin(cx) {
            self.handle(message.ok_or(Ending::Lost)?.map_err(Ending::from)?)?;
        }
        Ok(())
    }

    fn hear_server(&mut self, cx: &mut Context) -> Result<(), Ending> {
        while let Poll::Ready(message) = self.link.poll_message(cx) {
            let message = Message::binary(message.map_err(|_| Ending::NoSocket)?);
            // No waiting for readiness: what cannot be written is queued, up to the unread limit.
            self.socket.start_send_unpin(message).map_err(Ending::from)?;
            self.unflushed = true;
        }
        Ok(())
    }

    fn flush(&mut self, cx: &mut Context) -> Result<(), Ending> {
        if self.unflushed {
            self.unflushed = self.socket.poll_flush_unpin(cx)?.is_pending();
        }
        Ok(())
    }

    fn handle(&mut self, message: Message) -> Result<(), Ending> {
        self.last_heard = Instant::now();
        if !self.messages.take(1, self.last_heard) {
            return Err(Ending::TooManyDatagrams);
        }
        if !self.bytes.take(message.len(), self.last_heard) {
            return Err(Ending::TooManyBytes);
        }
        match message {
            Message::Binary(message) => self.link.handle_message(&message),
            Message::Close(_) => return Err(Ending::Left),
            Message::Text(_) => self.metrics.dropped.count("not_a_frame"),
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
        }
        Ok(())
    }
}
