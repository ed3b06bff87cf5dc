//! A visitor's connection: TCP whose input can be rate-limited, with or without TLS on top.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use socket2::SockRef;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;

use crate::limits::Bucket;

/// Left alone, the kernel would hold megabytes for a download that is not being read.
const KERNEL_UNSENT_BYTES: u32 = 64 << 10;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {
    fn metered(&mut self) -> &mut MeteredTcp;
}

impl Stream for MeteredTcp {
    fn metered(&mut self) -> &mut MeteredTcp {
        self
    }
}

impl Stream for TlsStream<MeteredTcp> {
    fn metered(&mut self) -> &mut MeteredTcp {
        self.get_mut().0
    }
}

/// Counts input beneath TLS and the WebSocket, so that framing which never makes a message is not
/// free.
pub(crate) struct MeteredTcp {
    pub tcp: TcpStream,
    /// A read that this bucket cannot pay for fails with [`ErrorKind::QuotaExceeded`].
    pub byte_limit: Option<Bucket>,
    /// Whether the last write found no room.
    is_backed_up: bool,
}

impl MeteredTcp {
    /// On Linux, the kernel gives up on bytes that the visitor has not taken after `patience`.
    pub(crate) fn new(tcp: TcpStream, patience: Duration) -> io::Result<Self> {
        tcp.set_nodelay(true)?;
        let socket = SockRef::from(&tcp);
        // Bytes on their way do not count, so a distant reader is not slowed.
        #[cfg(target_os = "linux")]
        let _ = (
            socket.set_tcp_notsent_lowat(KERNEL_UNSENT_BYTES),
            socket.set_tcp_user_timeout(Some(patience)),
        );
        #[cfg(not(target_os = "linux"))]
        let _ = (socket.set_send_buffer_size(4 * KERNEL_UNSENT_BYTES as usize), patience);
        Ok(Self { tcp, byte_limit: None, is_backed_up: false })
    }

    fn note(&mut self, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        self.is_backed_up = written.is_pending();
        written
    }
}

impl Drop for MeteredTcp {
    /// A reset frees at once what an orderly close would go on offering to a visitor who is not reading.
    fn drop(&mut self) {
        if self.is_backed_up {
            let _ = SockRef::from(&self.tcp).set_linger(Some(Duration::ZERO));
        }
    }
}

impl AsyncRead for MeteredTcp {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.tcp).poll_read(cx, buffer))?;
        if let Some(limit) = &mut self.byte_limit
            && !limit.take(buffer.filled().len() - before, Instant::now())
        {
            buffer.set_filled(before);
            return Poll::Ready(Err(ErrorKind::QuotaExceeded.into()));
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for MeteredTcp {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.tcp).poll_write(cx, bytes);
        self.note(written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.tcp).poll_write_vectored(cx, slices);
        self.note(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.tcp.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_shutdown(cx)
    }
}
