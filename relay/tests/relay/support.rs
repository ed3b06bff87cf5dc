//! A relay to test, a server for it to reach, and clients.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use portalspace_relay::{Args, Config, Relay};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpStream, UdpSocket};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

/// The port that players claim, which is never the server's real one.
pub(crate) const P: u16 = 9000;

pub(crate) type Headers<'a> = &'a [(&'static str, &'a str)];

/// Turns a hang into a failure.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("waited a minute")
}

pub(crate) async fn until(mut condition: impl AsyncFnMut() -> bool) {
    soon(async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    })
    .await;
}

/// Two neighbouring UDP ports.
pub(crate) struct Backend(pub [UdpSocket; 2]);

impl Backend {
    pub(crate) async fn new() -> Self {
        loop {
            let first = UdpSocket::bind("127.0.0.1:0").await.unwrap();
            let Some(next) = first.local_addr().unwrap().port().checked_add(1) else { continue };
            if let Ok(second) = UdpSocket::bind(("127.0.0.1", next)).await {
                return Self([first, second]);
            }
        }
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.0[0].local_addr().unwrap()
    }

    pub(crate) fn flag(&self) -> String {
        format!("--server=Test={}", self.address())
    }

    pub(crate) async fn receive(&self, port: usize) -> (Vec<u8>, SocketAddr) {
        let mut datagram = Vec::with_capacity(65_536);
        let (_, sender) = soon(self.0[port].recv_buf_from(&mut datagram)).await.unwrap();
        (datagram, sender)
    }

    pub(crate) async fn send(&self, port: usize, datagram: &[u8], to: SocketAddr) {
        self.0[port].send_to(datagram, to).await.unwrap();
    }
}

pub(crate) fn config(flags: &[&str]) -> Config {
    Args::parse(["--listen=127.0.0.1:0"].iter().chain(flags)).unwrap().resolve().unwrap()
}

/// A relay in this process, whose last server is `backend`.
pub(crate) struct Rig {
    pub at: Endpoint,
    pub backend: Backend,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Rig {
    pub(crate) async fn start(flags: &[&str]) -> Self {
        Self::with(config(flags)).await
    }

    pub(crate) async fn with(mut config: Config) -> Self {
        let backend = Backend::new().await;
        config.servers.push(format!("Test={}", backend.address()).parse().unwrap());
        let relay = Relay::bind(config).await.unwrap();
        let at = Endpoint(relay.local_addr());
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(relay.run(async { drop(stopped.await) }));
        Self { at, backend, stop, task }
    }

    pub(crate) async fn stop(self) -> Backend {
        drop(self.stop);
        soon(self.task).await.unwrap();
        self.backend
    }
}

/// Where a relay listens.
#[derive(Clone, Copy)]
pub(crate) struct Endpoint(pub SocketAddr);

impl Endpoint {
    pub(crate) async fn tcp(self) -> TcpStream {
        let stream = TcpStream::connect(self.0).await.unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    pub(crate) async fn join(self) -> Player {
        self.join_as(&[]).await
    }

    pub(crate) async fn join_as(self, headers: Headers<'_>) -> Player {
        self.try_join("/ws", headers).await.unwrap()
    }

    pub(crate) async fn try_join(self, path: &str, headers: Headers<'_>) -> Result<Player, u16> {
        Player::upgrade(self.tcp().await, &format!("ws://{}{path}", self.0), headers).await
    }

    pub(crate) async fn get(self, path: &str, headers: Headers<'_>) -> Response {
        self.request("GET", path, headers).await
    }

    pub(crate) async fn request(self, method: &str, path: &str, headers: Headers<'_>) -> Response {
        let host = self.0.to_string();
        let mut headers = headers.to_vec();
        if !headers.iter().any(|&(name, _)| name == "host") {
            headers.push(("host", &host));
        }
        request(self.tcp().await, method, path, &headers).await
    }

    /// A sample from `/metrics`, named without the common prefix; 0 if it is not there yet.
    pub(crate) async fn metric(self, sample: &str) -> u64 {
        let text = self.get("/metrics", &[]).await.text();
        let prefix = format!("portalspace_relay_{sample} ");
        text.lines().find_map(|line| line.strip_prefix(&prefix)).map_or(0, |n| n.parse().unwrap())
    }
}

pub(crate) struct Response {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8(self.body.clone()).unwrap()
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub(crate) async fn request(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    method: &str,
    path: &str,
    headers: Headers<'_>,
) -> Response {
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let request = format!("{method} {path} HTTP/1.1\r\nconnection: close\r\n{headers}\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let bytes = read_all(stream).await;
    let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").expect("a response");
    let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
    Response { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
}

/// Everything up to the end of the connection, however it ends.
pub(crate) async fn read_all(mut stream: impl AsyncRead + Unpin) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = soon(stream.read_to_end(&mut bytes)).await;
    bytes
}

pub(crate) struct Player<S = TcpStream>(pub WebSocketStream<S>);

impl<S: AsyncRead + AsyncWrite + Unpin> Player<S> {
    /// The error is the HTTP status.
    pub(crate) async fn upgrade(stream: S, url: &str, headers: Headers<'_>) -> Result<Self, u16> {
        let mut request = url.into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match soon(client_async(request, stream)).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(tungstenite::Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub(crate) async fn send(&mut self, port: u16, datagram: &[u8]) {
        self.0.send(Message::binary([&port.to_be_bytes(), datagram].concat())).await.unwrap();
    }

    pub(crate) async fn set_will(&mut self, entries: &[(u16, &[u8])]) {
        let entries = entries.iter().flat_map(|&(port, datagram)| {
            [&(datagram.len() as u16).to_be_bytes(), &port.to_be_bytes(), datagram].concat()
        });
        self.send(0, &entries.collect::<Vec<_>>()).await;
    }

    pub(crate) async fn receive(&mut self) -> (u16, Vec<u8>) {
        match soon(self.0.next()).await {
            Some(Ok(Message::Binary(bytes))) => {
                (u16::from_be_bytes([bytes[0], bytes[1]]), bytes[2..].to_vec())
            }
            other => panic!("expected a datagram, got {other:?}"),
        }
    }

    /// Sends a datagram each way, and gives the address that the server saw.
    pub(crate) async fn greet(&mut self, backend: &Backend) -> SocketAddr {
        self.send(P, b"hello").await;
        let (datagram, source) = backend.receive(0).await;
        assert_eq!(datagram, b"hello");
        backend.send(0, b"welcome", source).await;
        assert_eq!(self.receive().await, (P, b"welcome".to_vec()));
        source
    }

    /// Reads on to the close frame, and gives its code and reason.
    pub(crate) async fn farewell(mut self) -> String {
        loop {
            match soon(self.0.next()).await {
                Some(Ok(Message::Close(Some(frame)))) => {
                    return format!("{} {}", frame.code, frame.reason);
                }
                Some(Ok(_)) => {}
                other => panic!("expected a close frame, got {other:?}"),
            }
        }
    }
}

/// Writes `fullchain.pem` and `privkey.pem` for localhost, and gives a client that trusts them.
pub(crate) fn certify(folder: &Path) -> TlsConnector {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    std::fs::write(folder.join("fullchain.pem"), made.cert.pem()).unwrap();
    std::fs::write(folder.join("privkey.pem"), made.signing_key.serialize_pem()).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "the relay's own provider")]
    let provider = crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(provider.into());
    let config = config.with_safe_default_protocol_versions().unwrap();
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
}

pub(crate) async fn encrypt(
    client: &TlsConnector,
    stream: TcpStream,
) -> std::io::Result<TlsStream<TcpStream>> {
    soon(client.connect("localhost".try_into().unwrap(), stream)).await
}
