//! Counters, and their Prometheus text form.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{lock, log};

#[derive(Default)]
pub(crate) struct Metrics {
    pub to_server: Traffic,
    pub to_player: Traffic,
    pub opened: Counter,
    pub closed: Reasons,
    pub refused: Reasons,
    pub dropped: Reasons,
    pub wills: Counter,
    pub accept_errors: Counter,
    pub unlogged_refusals: Counter,
}

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub(crate) fn add(&self, amount: usize) {
        self.0.fetch_add(amount as u64, Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Traffic {
    datagrams: Counter,
    bytes: Counter,
}

impl Traffic {
    pub(crate) fn count(&self, datagram_len: usize) {
        self.datagrams.add(1);
        self.bytes.add(datagram_len);
    }
}

/// A counter for each reason that has occurred.
#[derive(Default)]
pub(crate) struct Reasons(Mutex<BTreeMap<&'static str, u64>>);

impl Reasons {
    pub(crate) fn count(&self, reason: &'static str) {
        *lock(&self.0).entry(reason).or_default() += 1;
    }

    fn samples(&self) -> Samples {
        lock(&self.0).iter().map(|(reason, &n)| (format!("{{reason=\"{reason}\"}}"), n)).collect()
    }
}

/// Labels and value.
type Samples = Vec<(String, u64)>;

impl Metrics {
    pub(crate) fn render(&self, players: u32, http_connections: u32) -> String {
        let one = |value| vec![(String::new(), value)];
        let both_ways = |counter: fn(&Traffic) -> &Counter| {
            [("server", &self.to_server), ("player", &self.to_player)]
                .map(|(to, traffic)| (format!("{{to=\"{to}\"}}"), counter(traffic).get()))
                .to_vec()
        };
        let unlogged = [("repeated", self.unlogged_refusals.get()), ("unread", log::dropped())]
            .map(|(reason, lines)| (format!("{{reason=\"{reason}\"}}"), lines));
        let families = [
            ("connections", "Players connected.", one(players.into())),
            ("http_connections", "Downloads and handshakes.", one(http_connections.into())),
            ("opened_total", "Players admitted.", one(self.opened.get())),
            ("closed_total", "Players whose connection ended.", self.closed.samples()),
            ("refused_total", "Connections and requests turned away.", self.refused.samples()),
            ("datagrams_total", "Datagrams carried.", both_ways(|traffic| &traffic.datagrams)),
            ("bytes_total", "Bytes of datagrams carried.", both_ways(|traffic| &traffic.bytes)),
            ("dropped_total", "Messages and datagrams not carried.", self.dropped.samples()),
            ("wills_total", "Wills sent.", one(self.wills.get())),
            ("accept_errors_total", "Failures to accept.", one(self.accept_errors.get())),
            ("log_dropped_total", "Lines left out of the log.", unlogged.to_vec()),
        ];
        let mut text = String::new();
        for (name, help, samples) in families {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            let name = format!("portalspace_relay_{name}");
            let _ = writeln!(text, "# HELP {name} {help}\n# TYPE {name} {kind}");
            for (labels, value) in samples {
                let _ = writeln!(text, "{name}{labels} {value}");
            }
        }
        text
    }
}
