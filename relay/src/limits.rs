//! Counting connections and metering rates.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::ending::Ending;
use crate::lock;

/// A player's rates are averaged over this long, because TCP delivers in a rush after a stall.
const BURST: Duration = Duration::from_secs(4);
/// A table smaller than this is not worth sweeping.
const MIN_SWEEP_LEN: usize = 1024;

/// Admits connections up to a limit in all, a limit per address and a rate per address.
pub(crate) struct Gate {
    max_in_all: u32,
    max_per_address: u32,
    per_minute: Option<u32>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    open: u32,
    addresses: HashMap<IpAddr, Visits>,
    sweep_at_len: usize,
}

struct Visits {
    open: u32,
    arrivals: Option<Bucket>,
}

/// A place behind a [`Gate`], given back when dropped.
pub(crate) struct Pass {
    gate: Arc<Gate>,
    address: Option<IpAddr>,
}

impl Gate {
    pub(crate) fn new(max_in_all: u32, max_per_address: u32, per_minute: Option<u32>) -> Arc<Self> {
        Arc::new(Self { max_in_all, max_per_address, per_minute, tally: Mutex::default() })
    }

    /// With no address, as for a proxy that speaks for many, only the limit in all applies.
    pub(crate) fn admit(
        self: &Arc<Self>,
        address: Option<IpAddr>,
        now: Instant,
    ) -> Result<Pass, Ending> {
        let address = address.map(household);
        let mut tally = lock(&self.tally);
        if tally.open >= self.max_in_all {
            return Err(Ending::Full);
        }
        if let Some(address) = address {
            tally.sweep(now);
            let visits = tally.addresses.entry(address).or_insert_with(|| Visits {
                open: 0,
                arrivals: self
                    .per_minute
                    .map(|n| Bucket::new(n.into(), Duration::from_secs(60), now)),
            });
            if visits.arrivals.as_mut().is_some_and(|arrivals| !arrivals.take(1, now)) {
                return Err(Ending::ConnectingTooOften);
            }
            if visits.open >= self.max_per_address {
                return Err(Ending::TooManyFromAddress);
            }
            visits.open += 1;
        }
        tally.open += 1;
        Ok(Pass { gate: self.clone(), address })
    }

    pub(crate) fn open(&self) -> u32 {
        lock(&self.tally).open
    }
}

impl Tally {
    /// Forgets addresses that owe nothing, each time that the table has doubled.
    fn sweep(&mut self, now: Instant) {
        if self.addresses.len() >= self.sweep_at_len {
            self.addresses.retain(|_, visits| {
                visits.open > 0
                    || visits.arrivals.as_ref().is_some_and(|bucket| !bucket.is_full(now))
            });
            self.sweep_at_len = MIN_SWEEP_LEN.max(2 * self.addresses.len());
        }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut tally = lock(&self.gate.tally);
        tally.open -= 1;
        if let Some(visits) = self.address.and_then(|address| tally.addresses.get_mut(&address)) {
            visits.open -= 1;
        }
    }
}

/// What counts as one address: an IPv6 customer holds a whole /64.
pub(crate) fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// A token bucket that starts full.
pub(crate) struct Bucket {
    capacity: f64,
    per_second: f64,
    level: f64,
    measured: Instant,
}

impl Bucket {
    /// Allows `per_second` on average, in bursts of up to [`BURST`].
    pub(crate) fn for_rate(per_second: u32) -> Self {
        Self::new(f64::from(per_second) * BURST.as_secs_f64(), BURST, Instant::now())
    }

    fn new(capacity: f64, refill_time: Duration, now: Instant) -> Self {
        let per_second = capacity / refill_time.as_secs_f64();
        Self { capacity, per_second, level: capacity, measured: now }
    }

    /// Takes `amount` if it is there.
    pub(crate) fn take(&mut self, amount: usize, now: Instant) -> bool {
        let left = self.level_at(now) - amount as f64;
        if left >= 0.0 {
            (self.level, self.measured) = (left, now);
        }
        left >= 0.0
    }

    fn is_full(&self, now: Instant) -> bool {
        self.level_at(now) >= self.capacity
    }

    fn level_at(&self, now: Instant) -> f64 {
        self.capacity.min(self.level + (now - self.measured).as_secs_f64() * self.per_second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_refills_at_its_rate_up_to_its_capacity() {
        let start = Instant::now();
        let after = |seconds| start + Duration::from_secs(seconds);
        let mut bucket = Bucket::new(40.0, Duration::from_secs(4), start);
        assert!(bucket.take(40, start) && !bucket.take(1, start));
        assert!(!bucket.take(11, after(1)) && bucket.take(10, after(1)));
        assert!(!bucket.take(41, after(100)) && bucket.take(40, after(100)));
    }

    #[test]
    fn an_ipv6_network_counts_as_one_address() {
        let gate = Gate::new(10, 1, None);
        let admit = |ip: &str| gate.admit(Some(ip.parse().unwrap()), Instant::now());
        let _held = admit("2001:db8::1").unwrap();
        assert_eq!(admit("2001:db8::2").err(), Some(Ending::TooManyFromAddress));
        assert!(admit("2001:db8:0:1::1").is_ok());
    }

    #[test]
    fn past_visitors_are_forgotten() {
        let gate = Gate::new(10, 1, Some(60));
        let start = Instant::now();
        for n in 0..10_000u32 {
            let now = start + Duration::from_secs(n.into());
            assert!(gate.admit(Some(IpAddr::from(n.to_be_bytes())), now).is_ok());
        }
        assert!(lock(&gate.tally).addresses.len() <= MIN_SWEEP_LEN);
    }
}
