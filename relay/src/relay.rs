//! Starting, accepting and stopping.

use std::io::Write;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Semaphore, watch};
use tracing::{info, warn};

use crate::config::{Settings, abridge};
use crate::ending::Ending;
use crate::guard::Guard;
use crate::http::{self, Data, Page};
use crate::limits::Gate;
use crate::metrics::Metrics;
use crate::pool::SourcePool;
use crate::servers::Directory;
use crate::tls::Tls;
use crate::{Config, Error, Launcher, log, session};

const BACKLOG: u32 = 1024;
/// The pause after `accept` fails, as it does when file descriptors run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
const ACCEPT_WARNING_INTERVAL: Duration = Duration::from_secs(10);
/// For the listener, the log, data files and name look-ups.
const SPARE_DESCRIPTORS: u64 = 64;
const LOGGED_REFUSALS_PER_MINUTE: u32 = 20;
/// At a shutdown, wills leave in batches. A server's socket holds under 300 datagrams by default.
const WILL_BATCH: usize = 20;
const WILL_PAUSE: Duration = Duration::from_millis(10);
/// Batches grow if there would be more than this, so that stopping takes ten seconds at most.
const MAX_WILL_BATCHES: usize = 300;

/// A relay that has its port. Connections wait until [`Relay::run`].
pub struct Relay {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
}

/// What every connection needs.
pub(crate) struct Shared {
    pub settings: Settings,
    pub guard: Guard,
    pub servers: Directory,
    pub tls: Option<Tls>,
    pub page: Page,
    pub data: Data,
    pub data_is_for_practice: bool,
    pub launcher: Option<Arc<dyn Launcher>>,
    pub players: Arc<Gate>,
    pub http_connections: Arc<Gate>,
    pub downloads: Arc<Gate>,
    pub logged_refusals: Arc<Gate>,
    /// At a shutdown, each player waits for one of these permits before their will is sent.
    pub departures: Arc<Semaphore>,
    pub metrics: Arc<Metrics>,
}

/// Changes when the relay stops, which then waits for every copy to be dropped.
pub(crate) type Stopping = watch::Receiver<()>;

impl Relay {
    /// Checks the configuration, looks up the servers and takes the port. It also raises the
    /// process's limit on open files as far as the connection limits need and the system allows.
    pub async fn bind(config: Config) -> Result<Self, Error> {
        let launcher = config.launcher.clone().filter(|_| !config.is_hosted());
        let listen = config.address();
        let Config { servers, page, data, share_data, mut settings, warnings, .. } = config;
        for warning in warnings {
            warn!("{}", abridge(&warning));
        }
        settings.access.share_data = share_data;
        let Settings { ref access, limits, ref operation, .. } = settings;
        let servers = Directory::resolve(servers, access.allow_private_servers).await?;
        if let Some(pool) = operation.source_pool {
            check_pool(pool, &servers)?;
        }
        let shared = Arc::new(Shared {
            guard: Guard { access: access.clone(), listens_on_loopback: listen.ip().is_loopback() },
            servers,
            tls: Tls::from_settings(operation)?,
            page: Page::new(page),
            data: Data::open(data)?,
            data_is_for_practice: config.data_is_for_practice,
            launcher,
            players: Gate::new(
                limits.max_connections,
                limits.max_connections_per_address,
                Some(limits.max_connections_per_minute),
            ),
            http_connections: Gate::new(
                limits.max_http_connections,
                limits.max_http_connections_per_address,
                None,
            ),
            // A quarter of the places stays free for health checks and for players who are arriving.
            downloads: Gate::new(
                limits.max_http_connections - limits.max_http_connections / 4,
                limits.max_http_connections_per_address,
                None,
            ),
            logged_refusals: Gate::new(u32::MAX, u32::MAX, Some(LOGGED_REFUSALS_PER_MINUTE)),
            departures: Arc::new(Semaphore::new(0)),
            metrics: Arc::default(),
            settings,
        });
        let (listener, address) = config
            .listener
            .map_or_else(|| listen_on(listen), adopt)
            .map_err(|cause| Error::Listen { address: listen, cause })?;
        raise_file_limit(&shared.settings);
        warn_about_exposure(&shared);
        log::flush();
        Ok(Self { listener, address, shared })
    }

    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Where a browser on this machine finds the page.
    pub fn url(&self) -> String {
        let scheme = if self.shared.tls.is_some() { "https" } else { "http" };
        match self.address {
            address if address.ip().is_unspecified() => {
                format!("{scheme}://localhost:{}", address.port())
            }
            address => format!("{scheme}://{address}"),
        }
    }

    /// Serves until `shutdown`, and returns once every will has been sent.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, shared, .. } = self;
        let (stop, stopping) = watch::channel(());
        tokio::select! {
            () = shutdown => {}
            () = accept(listener, &shared, stopping) => {}
            () = refresh(&shared) => {}
        }
        info!(players = shared.players.open(), "shutting down");
        stop.send_replace(());
        tokio::select! {
            _ = tokio::time::timeout(2 * session::LINGER, stop.closed()) => {}
            () = pace_departures(&shared) => {}
        }
    }
}

async fn pace_departures(shared: &Shared) {
    let batch = WILL_BATCH.max(shared.players.open() as usize / MAX_WILL_BATCHES);
    loop {
        shared.departures.add_permits(batch);
        tokio::time::sleep(WILL_PAUSE).await;
    }
}

fn listen_on(address: SocketAddr) -> std::io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two programs share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, address))
}

fn adopt(listener: std::net::TcpListener) -> std::io::Result<(TcpListener, SocketAddr)> {
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    Ok((TcpListener::from_std(listener)?, address))
}

async fn accept(listener: TcpListener, shared: &Arc<Shared>, stopping: Stopping) {
    let mut next_warning = Instant::now();
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(cause) => {
                shared.metrics.accept_errors.add(1);
                if Instant::now() >= next_warning {
                    warn!(%cause, "cannot accept connections");
                    next_warning = Instant::now() + ACCEPT_WARNING_INTERVAL;
                }
                tokio::time::sleep(ACCEPT_RETRY).await;
                continue;
            }
        };
        let peer = peer.ip().to_canonical();
        let counted = Some(peer).filter(|&peer| !shared.guard.is_proxy(peer));
        match shared.http_connections.admit(counted, Instant::now()) {
            Ok(pass) => drop(tokio::spawn(http::serve(
                stream,
                peer,
                pass,
                shared.clone(),
                stopping.clone(),
            ))),
            Err(ending) => turn_away(stream, ending, shared),
        }
    }
}

/// Says why if that costs nothing: a flood must not be able to hold sockets or buy handshakes.
fn turn_away(stream: TcpStream, ending: Ending, shared: &Shared) {
    shared.metrics.refused.count("http_connections");
    if let (None, Ok(mut stream)) = (&shared.tls, stream.into_std()) {
        let (reason, length) = (ending.sentence(), ending.sentence().len());
        let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close";
        let _ = stream
            .write_all(format!("{head}\r\ncontent-length: {length}\r\n\r\n{reason}").as_bytes());
    }
}

async fn refresh(shared: &Shared) {
    loop {
        tokio::time::sleep(shared.settings.operation.refresh_seconds).await;
        if let Some(tls) = &shared.tls {
            tls.refresh();
        }
        shared.servers.refresh().await;
    }
}

fn check_pool(pool: SourcePool, servers: &Directory) -> Result<(), Error> {
    for source in pool.ends() {
        UdpSocket::bind((source, 0)).map_err(|cause| {
            Error::Setting(format!(
                "--source-pool: this machine cannot send from {source}: {cause}"
            ))
        })?;
    }
    for target in servers.all().iter().filter(|target| !pool.reaches(target.address().ip())) {
        warn!(
            server = target.server.entry.name,
            "--source-pool cannot reach this server, so its players share one address"
        );
    }
    Ok(())
}

fn raise_file_limit(Settings { limits, .. }: &Settings) {
    let wanted = 2 * u64::from(limits.max_connections)
        + u64::from(limits.max_http_connections)
        + SPARE_DESCRIPTORS;
    if let Ok(allowed) = rlimit::increase_nofile_limit(wanted)
        && allowed < wanted
    {
        warn!(allowed, wanted, "the limit on open files is too low for --max-connections");
    }
}

fn warn_about_exposure(shared: &Shared) {
    let Guard { access, listens_on_loopback } = &shared.guard;
    if *listens_on_loopback {
        return;
    }
    if shared.tls.is_none() && access.trusted_proxy.is_empty() {
        warn!(
            "no TLS: passwords would cross in the clear, so the page connects only with --allow-insecure"
        );
    }
    if !access.share_data && !shared.data.files().is_empty() {
        warn!("the data files are not served beyond loopback without --share-data");
    }
}
