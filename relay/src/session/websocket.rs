//! Opens a player's WebSocket with its limits, and closes it with a reason.

use std::time::Duration;

use futures_util::SinkExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::config::Limits;
use crate::ending::Ending;
use crate::limits::Bucket;
use crate::stream::Stream;

/// How long a player has to take the close frame.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
const MAX_LINGER_BYTES: u64 = 1 << 20;
/// tungstenite clears its buffer before every read, so a larger one is slower. The game's usual
/// datagrams fit.
const READ_BUFFER_BYTES: usize = 512;
/// Datagrams that are waiting together share a write, up to this much.
const WRITE_BATCH_BYTES: usize = 4096;
/// Left alone, the kernel would hold megabytes for a player who is not reading.
const KERNEL_SEND_BYTES: usize = 64 << 10;

pub(super) type WebSocket = WebSocketStream<Box<dyn Stream>>;

/// A connection whose request for a WebSocket has been answered.
pub(crate) struct Upgraded {
    pub stream: Box<dyn Stream>,
    /// Whatever arrived behind the request's headers.
    pub early: Vec<u8>,
}

pub(super) async fn open(Upgraded { mut stream, early }: Upgraded, limits: &Limits) -> WebSocket {
    let metered = stream.metered();
    metered.byte_limit = Some(Bucket::for_rate(limits.max_bytes_per_second));
    let _ = socket2::SockRef::from(&metered.tcp).set_send_buffer_size(KERNEL_SEND_BYTES);
    let max_message = Some(limits.max_message_bytes as usize);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BATCH_BYTES)
        .max_write_buffer_size(limits.max_unread_bytes as usize)
        .max_message_size(max_message)
        .max_frame_size(max_message);
    WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await
}

/// Tells the player why their connection ends, and waits a little for them to hang up.
pub(super) async fn close(socket: &mut WebSocket, ending: Ending) {
    // The box keeps this future's state out of the task while the player is playing.
    let _ = Box::pin(tokio::time::timeout(LINGER, send_close_frame(socket, ending))).await;
}

async fn send_close_frame(socket: &mut WebSocket, ending: Ending) -> tungstenite::Result<()> {
    // Flushing makes room for the close frame, or answers the player's own.
    socket.flush().await?;
    let sent = socket.close(Some(ending.close_frame())).await;
    socket.get_mut().shutdown().await?;
    if sent.is_ok() {
        // Closing with input unread resets the connection, which can destroy the reason.
        let mut unread = (&mut socket.get_mut().metered().tcp).take(MAX_LINGER_BYTES);
        tokio::io::copy(&mut unread, &mut tokio::io::sink()).await?;
    }
    sent
}
