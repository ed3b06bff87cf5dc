//! A player's connection, with or without TLS, read and written without ever waiting.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;

use mio::net::TcpStream;
use tokio_rustls::rustls::ServerConnection;

/// How much one player is read before the others have their turn.
const BYTES_A_TURN: usize = 64 << 10;
/// Left alone, the kernel would hold megabytes for a player who is not reading.
const KERNEL_SEND_BYTES: usize = 64 << 10;

pub(crate) struct Wire {
    pub tcp: Tcp,
    tls: Option<Box<ServerConnection>>,
}

pub(crate) struct Tcp {
    pub stream: TcpStream,
    /// Once the end of input is known to be waiting, no event will announce it again.
    pub has_hung_up: bool,
    /// Bytes read that the owner has not yet counted.
    pub unmetered: usize,
    /// Bytes that may still be read in this turn.
    allowance: usize,
    is_drained: bool,
}

impl Wire {
    pub(crate) fn new(
        tcp: tokio::net::TcpStream,
        tls: Option<ServerConnection>,
    ) -> io::Result<Self> {
        let _ = socket2::SockRef::from(&tcp).set_send_buffer_size(KERNEL_SEND_BYTES);
        let stream = TcpStream::from_std(tcp.into_std()?);
        let tcp = Tcp { stream, has_hung_up: false, unmetered: 0, allowance: 0, is_drained: false };
        Ok(Self { tcp, tls: tls.map(Box::new) })
    }

    /// Says that nothing more will be written.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        self.tls.iter_mut().for_each(|tls| tls.send_close_notify());
        self.flush()?;
        self.tcp.stream.shutdown(Shutdown::Write)
    }
}

impl Tcp {
    pub(crate) fn begin_turn(&mut self) {
        (self.allowance, self.is_drained) = (BYTES_A_TURN, false);
    }

    /// Whether the turn ended with input that may be unread, which no event will announce.
    pub(crate) fn wants_another_turn(&self) -> bool {
        self.allowance == 0
    }
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_drained || self.allowance == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        let length = self.stream.read(buffer)?;
        self.unmetered += length;
        self.allowance = self.allowance.saturating_sub(length);
        // This spares asking again only to be refused. Windows sends no event until it has refused.
        self.is_drained = cfg!(unix) && !self.has_hung_up && (1..buffer.len()).contains(&length);
        Ok(length)
    }
}

// rustls's own stream may read while it writes, which would use up input without its event.
impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.tcp.read(buffer) };
        loop {
            match tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            tls.read_tls(&mut self.tcp)?;
            tls.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        let Some(tls) = &mut self.tls else { return self.tcp.stream.write(bytes) };
        let length = tls.writer().write(bytes)?;
        // The bytes are taken, so a failure is for the next call to report.
        let _ = self.flush();
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        while let Some(tls) = self.tls.as_mut().filter(|tls| tls.wants_write()) {
            if tls.write_tls(&mut self.tcp.stream)? == 0 {
                return Err(ErrorKind::WriteZero.into());
            }
        }
        Ok(())
    }
}
