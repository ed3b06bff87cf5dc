//! The servers that players may reach: the only places to which the relay ever sends.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tracing::{info, warn};

use crate::ending::Ending;
use crate::entry::tidy;
use crate::{Entry, Error, lock};

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(10);
const LOOKUPS_AT_ONCE: usize = 32;

/// A server, reached on its port and the next. It parses from `[NAME=]HOST:PORT`.
#[derive(Debug, Clone)]
pub struct Server {
    pub(crate) entry: Entry,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Configured,
    Practice,
    /// From a list that strangers edit; `place` is the file and line.
    Listed {
        place: String,
    },
    /// One of a launcher's, for its player alone.
    Players {
        source: String,
        may_be_private: bool,
    },
}

/// Why a server has no address to which the relay will send.
struct Unreachable {
    cause: String,
    ending: Ending,
}

impl Server {
    /// A server that the page offers as the practice world.
    pub fn practice(name: &str, description: &str, address: SocketAddr) -> Self {
        let (name, description) = (name.into(), description.into());
        let (host, port, details) = (address.ip().to_string(), address.port(), Default::default());
        Self { entry: Entry { name, host, port, description, details }, kind: Kind::Practice }
    }

    /// A server for [`Launcher::servers`](crate::Launcher::servers). The page shows `source`.
    pub fn players(entry: Entry, source: &str, may_be_private: bool) -> Self {
        Self { entry, kind: Kind::Players { source: source.into(), may_be_private } }
    }

    pub(crate) fn configured(
        name: Option<&str>,
        address: &str,
        description: &str,
    ) -> Result<Self, String> {
        let (host, port) =
            address.rsplit_once(':').ok_or_else(|| format!("{address:?} is not HOST:PORT"))?;
        let entry = Entry::new(name.unwrap_or(address), host, port)?;
        Ok(Self {
            entry: Entry { description: tidy(description), ..entry },
            kind: Kind::Configured,
        })
    }

    pub(crate) fn listed(entry: Entry, place: String) -> Self {
        Self { entry, kind: Kind::Listed { place } }
    }

    pub(crate) fn players_source(&self) -> Option<&str> {
        match &self.kind {
            Kind::Players { source, .. } => Some(source),
            _ => None,
        }
    }

    pub(crate) fn is_practice(&self) -> bool {
        self.kind == Kind::Practice
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.entry.name.to_lowercase() == name.to_lowercase()
    }

    async fn look_up(&self, allow_private: bool) -> Result<SocketAddr, Unreachable> {
        let unknown = |cause| Unreachable { cause, ending: Ending::UnknownServer };
        let address = self.find_address().await.map_err(unknown)?;
        let is_from_strangers =
            matches!(self.kind, Kind::Listed { .. } | Kind::Players { may_be_private: false, .. });
        let ip = address.ip();
        if is_from_strangers && !allow_private && is_private(ip) {
            let cause = format!("{ip} is private or loopback; --allow-private-servers allows it");
            return Err(Unreachable { cause, ending: Ending::PrivateServer });
        }
        Ok(address)
    }

    async fn find_address(&self) -> Result<SocketAddr, String> {
        let Entry { host, port, .. } = &self.entry;
        let found = tokio::time::timeout(LOOKUP_TIMEOUT, tokio::net::lookup_host((&**host, *port)))
            .await
            .map_err(|_| format!("looking up {host} took too long"))?
            .map_err(|cause| format!("cannot look up {host}: {cause}"))?;
        // Servers commonly listen on IPv4 alone, whatever their name resolves to.
        let ip = found.map(|address| address.ip().to_canonical()).min_by_key(IpAddr::is_ipv6);
        let ip = ip.ok_or_else(|| format!("{host} has no address"))?;
        if ip.is_unspecified() || ip.is_multicast() || ip == Ipv4Addr::BROADCAST {
            return Err(format!("{ip} is not the address of one machine"));
        }
        Ok(SocketAddr::new(ip, *port))
    }
}

impl FromStr for Server {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once('=') {
            Some((name, address)) => Self::configured(Some(name), address, ""),
            None => Self::configured(None, text, ""),
        }
    }
}

/// Whether an address may lead into the operator's own machine or network.
fn is_private(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => {
            ip.is_private()
                || ip.is_loopback()
                || ip.is_link_local()
                // This network, carrier NAT, protocol assignments, benchmarking, reserved.
                || matches!(
                    ip.octets(),
                    [0, ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [240..=255, ..]
                )
        }
        // All but global unicast, and within that the tunnels that embed an IPv4 address.
        IpAddr::V6(ip) => {
            matches!(ip.segments(), [0..=0x1fff | 0x4000..=0xffff | 0x2002, ..] | [0x2001, 0, ..])
        }
    }
}

/// The usable servers, with their present addresses.
pub(crate) struct Directory {
    targets: Vec<Target>,
    allow_private: bool,
}

pub(crate) struct Target {
    pub server: Server,
    address: Mutex<SocketAddr>,
}

impl Target {
    pub(crate) fn address(&self) -> SocketAddr {
        *lock(&self.address)
    }
}

impl Directory {
    /// A fault in a listed server is a warning; in one of the operator's own, an error.
    pub(crate) async fn resolve(servers: Vec<Server>, allow_private: bool) -> Result<Self, Error> {
        let mut lookups = stream::iter(servers)
            .map(|server| async move { (server.look_up(allow_private).await, server) })
            .buffered(LOOKUPS_AT_ONCE);
        let mut directory = Self { targets: Vec::new(), allow_private };
        while let Some((found, server)) = lookups.next().await {
            let (name, mut found) = (&server.entry.name, found.map_err(|fault| fault.cause));
            if directory.named(name).is_some() {
                found = Err("another server has this name".into());
            }
            match (found, &server.kind) {
                (Ok(address), _) => {
                    directory.targets.push(Target { server, address: address.into() })
                }
                (Err(cause), Kind::Listed { place }) => warn!("{place}: {name:?} skipped: {cause}"),
                (Err(cause), _) => return Err(Error::Setting(format!("server {name:?}: {cause}"))),
            }
        }
        if directory.targets.is_empty() {
            return Err(Error::Setting(
                "no usable server: give one as --server NAME=HOST:PORT".into(),
            ));
        }
        Ok(directory)
    }

    /// Follows servers on dynamic DNS. Players who are connected keep the address they began with.
    pub(crate) async fn refresh(&self) {
        for target in &self.targets {
            let server = &target.server.entry.name;
            match target.server.look_up(self.allow_private).await {
                Ok(address) if address == target.address() => {}
                Ok(address) => {
                    info!(server, %address, "server moved");
                    *lock(&target.address) = address;
                }
                Err(Unreachable { cause, .. }) => {
                    warn!(server, cause, "keeping the server's last address")
                }
            }
        }
    }

    /// Looks up a server that is not among these, for one login.
    pub(crate) async fn aim_at(&self, server: Server) -> Result<Target, Ending> {
        match server.look_up(self.allow_private).await {
            Ok(address) => Ok(Target { server, address: address.into() }),
            Err(Unreachable { cause, ending }) => {
                warn!(server = server.entry.name, cause, "cannot reach the server");
                Err(ending)
            }
        }
    }

    /// Never empty.
    pub(crate) fn all(&self) -> &[Target] {
        &self.targets
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Target> {
        self.targets.iter().find(|target| target.server.is_named(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_ranges_are_told_from_public_ones() {
        let private = "127.9.9.9 10.0.0.1 172.31.0.1 192.168.1.1 169.254.7.7 100.64.0.1 0.1.2.3 \
                       ::1 fe80::1 fd00::1 64:ff9b::a00:1 2002:a00:1::1";
        for ip in private.split_whitespace() {
            assert!(is_private(ip.parse().unwrap()), "{ip}");
        }
        for ip in ["192.0.2.1", "198.51.100.1", "2001:db8::1"] {
            assert!(!is_private(ip.parse().unwrap()), "{ip}");
        }
    }
}
