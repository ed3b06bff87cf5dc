//! Who is asking, and what they may have: Host, Origin and forwarded addresses.

use std::net::{IpAddr, SocketAddr};

use hyper::HeaderMap;
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;

use crate::config::Access;
use crate::entry::is_host_name;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// Any of these shows that a request came through a proxy, trusted or not.
const PROXY_HEADERS: [&str; 3] = [FORWARDED_FOR, "forwarded", "x-real-ip"];
/// Fainter signs of one. A developer's proxy leaves them too, so they rule out only the launcher.
const PROXY_HINTS: [&str; 4] = ["via", "x-forwarded-host", "x-forwarded-proto", "cf-connecting-ip"];

pub(crate) struct Guard {
    pub access: Access,
    pub listens_on_loopback: bool,
}

/// What one request may have.
#[derive(Debug)]
pub(crate) struct Visitor {
    pub address: IpAddr,
    /// Whether it names this relay by a name of the relay's; a rebound DNS name does not.
    pub known_host: bool,
    pub origin: Origin,
    pub may_have_data: bool,
    pub may_have_metrics: bool,
    /// It comes straight from this machine, and from no other site's page.
    pub is_at_machine: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Origin {
    Allowed,
    /// None was sent, and none is needed.
    Excused,
    /// None was sent, which will do for files but not for a WebSocket.
    Missing,
    Foreign,
}

impl Guard {
    pub(crate) fn inspect(&self, peer: IpAddr, headers: &HeaderMap) -> Visitor {
        let access = &self.access;
        let authority =
            headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = authority.as_ref().map_or(String::new(), |host| plain_host(host.host()));
        let host_ip = host.parse::<IpAddr>().ok();
        let loopback_host = host == "localhost" || host_ip.is_some_and(|ip| ip.is_loopback());
        let proxied = PROXY_HEADERS.iter().any(|&name| headers.contains_key(name));
        let local = peer.is_loopback() && loopback_host && !proxied;
        let address = self.player_address(peer, headers);
        // A proxy that is not believed must not lend its own address to everybody.
        let vouched_for = !proxied || address != peer;
        let scraper = vouched_for && access.metrics_from.iter().any(|net| net.contains(&address));
        let origin = match headers.get(ORIGIN).map(|origin| origin.to_str().unwrap_or_default()) {
            Some(origin) if self.allows_origin(origin, authority.as_ref()) => Origin::Allowed,
            Some(_) => Origin::Foreign,
            None if self.listens_on_loopback || access.allow_no_origin => Origin::Excused,
            None => Origin::Missing,
        };
        // Another site's image or script comes with no Origin, but with this.
        let is_own_site = headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin");
        Visitor {
            is_at_machine: local
                && is_own_site
                && origin != Origin::Foreign
                && !PROXY_HINTS.iter().any(|&name| headers.contains_key(name)),
            address,
            known_host: loopback_host
                || (host_ip.is_some() && !self.listens_on_loopback)
                || access.allow_host.contains(&host),
            origin,
            may_have_data: access.share_data || (local && self.listens_on_loopback),
            may_have_metrics: local || scraper,
        }
    }

    pub(crate) fn is_proxy(&self, address: IpAddr) -> bool {
        self.access.trusted_proxy.iter().any(|net| net.contains(&address))
    }

    /// Each proxy appends the address that it heard from, so the list is believed from the right,
    /// for as long as the speaker is trusted.
    fn player_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all(FORWARDED_FOR).into_iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut address = peer;
        while self.is_proxy(address)
            && let Some(hop) = hops.next_back().and_then(parse_hop)
        {
            address = hop;
        }
        address
    }

    fn allows_origin(&self, origin: &str, host: Option<&Authority>) -> bool {
        let allowed = &self.access.allow_origin;
        let own = |origin: &str| {
            let scheme = origin.split(':').next().unwrap_or_default();
            host.is_some_and(|host| {
                parse_origin(&format!("{scheme}://{host}")).as_deref() == Ok(origin)
            })
        };
        allowed.iter().any(|allowed| allowed == "*")
            || parse_origin(origin).is_ok_and(|origin| allowed.contains(&origin) || own(&origin))
    }
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let ip = hop.parse().or_else(|_| hop.parse().map(|address: SocketAddr| address.ip()));
    ip.ok().map(|ip: IpAddr| ip.to_canonical())
}

fn plain_host(host: &str) -> String {
    host.trim_start_matches('[').trim_end_matches([']', '.']).to_ascii_lowercase()
}

/// A host name or IP address in the form that is compared. A port is dropped.
pub(crate) fn parse_host(text: &str) -> Result<String, &'static str> {
    let host = text.trim().parse::<Authority>().ok().map(|authority| plain_host(authority.host()));
    host.filter(|host| is_host_name(host) || host.parse::<IpAddr>().is_ok())
        .ok_or("expected a host name alone, such as play.example.org")
}

/// An origin as browsers write it: in lower case, with no default port and no path.
pub(crate) fn parse_origin(text: &str) -> Result<String, &'static str> {
    const EXPECTED: &str = "expected a site with no path, such as https://example.org, or *";
    let text = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let (authority, default_port) = match text.split_once("://") {
        Some(("http", authority)) => (authority, ":80"),
        Some(("https", authority)) => (authority, ":443"),
        None if text == "*" => return Ok(text),
        _ => return Err(EXPECTED),
    };
    parse_host(authority).map_err(|_| EXPECTED)?;
    Ok(text.strip_suffix(default_port).unwrap_or(&text).into())
}

/// Tests listen on loopback only, so the rules for a relay that listens beyond it are tried here.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::Args;

    fn visit(flags: &[&str], peer: &str, host: &str) -> Visitor {
        let access = Args::parse(flags).unwrap().resolve().unwrap().settings.access;
        let headers = HeaderMap::from_iter([(HOST, host.parse().unwrap())]);
        Guard { access, listens_on_loopback: false }.inspect(peer.parse().unwrap(), &headers)
    }

    #[test]
    fn a_public_relay_gives_away_nothing_by_default() {
        let visitor = visit(&[], "192.0.2.9", "localhost");
        assert_eq!(visitor.origin, Origin::Missing);
        assert!(!visitor.may_have_data && !visitor.may_have_metrics);
        let operator = visit(&[], "127.0.0.1", "localhost");
        assert!(!operator.may_have_data && operator.may_have_metrics);
    }

    #[test]
    fn a_public_relay_gives_what_the_operator_allows() {
        let flags = ["--allow-no-origin", "--share-data", "--metrics-from=192.0.2.0/24"];
        let visitor = visit(&flags, "192.0.2.9", "192.0.2.1");
        assert_eq!(visitor.origin, Origin::Excused);
        assert!(visitor.may_have_data && visitor.may_have_metrics);
    }

    #[test]
    fn a_public_relay_answers_to_addresses_and_to_its_own_names() {
        let known = |host| visit(&["--allow-host=play.example"], "192.0.2.9", host).known_host;
        assert!(known("192.0.2.1:8080") && known("[2001:db8::1]") && known("Play.Example.:443"));
        assert!(!known("other.example") && !known("192.0.2.1.example") && !known(""));
    }
}
