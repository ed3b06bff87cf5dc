//! A visitor's connection: TCP whose input can be rate-limited, with or without TLS on top.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;

use crate::limits::Bucket;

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
        Pin::new(&mut self.tcp).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.tcp).poll_write_vectored(cx, slices)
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
