//! Source addresses, so that a server can tell the players behind one relay apart.

use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use ipnet::Ipv4Net;
use ring::digest::{SHA256, digest};

use crate::limits::household;

/// A run of this machine's IPv4 addresses.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SourcePool {
    first: u32,
    count: u32,
}

impl SourcePool {
    /// Depends on nothing but the player's address, so it survives restarts and suits replicas.
    pub(crate) fn source_for(self, player: IpAddr) -> Ipv4Addr {
        let hash = digest(&SHA256, household(player).to_string().as_bytes());
        let hash = hash.as_ref()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        (self.first + (hash % u64::from(self.count)) as u32).into()
    }

    pub(crate) fn ends(self) -> [Ipv4Addr; 2] {
        [self.first.into(), (self.first + self.count - 1).into()]
    }

    /// Loopback addresses cannot leave the machine.
    pub(crate) fn reaches(self, server: IpAddr) -> bool {
        server.is_ipv4() && (server.is_loopback() || !self.ends()[0].is_loopback())
    }
}

impl FromStr for SourcePool {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a range of IPv4 addresses, such as 127.64.0.0/10";
        let range: Ipv4Net = text.trim().parse().map_err(|_| EXPECTED)?;
        // 127.0.0.1 is the address most likely to be trusted, so no player is given it.
        let first = range.hosts().find(|&ip| ip != Ipv4Addr::LOCALHOST).ok_or(EXPECTED)?.to_bits();
        let last = range.hosts().next_back().ok_or(EXPECTED)?.to_bits();
        if (first..=last).contains(&Ipv4Addr::LOCALHOST.to_bits()) {
            return Err("this range reaches beyond loopback; choose one inside 127.0.0.0/8");
        }
        Ok(Self { first, count: last - first + 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_a_range_and_localhost_are_left_out() {
        let ends =
            |range: &str| range.parse::<SourcePool>().map(|pool| pool.ends().map(|ip| ip.octets()));
        assert_eq!(ends("127.0.0.0/8"), Ok([[127, 0, 0, 2], [127, 255, 255, 254]]));
        assert_eq!(ends("127.1.2.3/32"), Ok([[127, 1, 2, 3]; 2]));
        assert!(ends("127.0.0.1/32").is_err());
        assert!(ends("0.0.0.0/0").is_err());
    }
}
