//! Every setting, declared once: each is a flag and, under the same name, a key of the TOML file.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use ipnet::IpNet;

use crate::guard::{parse_host, parse_origin};
use crate::pool::SourcePool;
use crate::servers::Server;

/// As `Permission` in `www/portalspace.d.ts` has them.
const ADD_ON_PERMISSIONS: [&str; 8] =
    ["read", "chat", "speak", "move", "cast", "fight", "items", "give"];

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Settings {
    /// Address and port to listen on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_parser = listen)]
    pub listen: Option<SocketAddr>,
    /// A server that players may reach, on PORT and the next (repeatable)
    #[arg(long, value_name = "[NAME=]HOST:PORT")]
    pub server: Vec<Server>,
    /// More servers, from a file like the community's Servers.xml
    #[arg(long, value_name = "FILE")]
    pub server_list: Option<PathBuf>,
    /// Folder of game data to serve
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// TOML file whose keys are these flags' names; flags win
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub access: Access,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub operation: Operation,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Access")]
pub(crate) struct Access {
    /// A name by which players reach this relay (repeatable)
    #[arg(long, value_name = "NAME", value_parser = parse_host)]
    pub allow_host: Vec<String>,
    /// Another site whose pages may use this relay, or * for all (repeatable)
    #[arg(long, value_name = "URL", value_parser = parse_origin)]
    pub allow_origin: Vec<String>,
    /// Accept programs that send no Origin even when listening beyond loopback
    #[arg(long)]
    pub allow_no_origin: bool,
    /// Let the page send passwords over unencrypted ws:// beyond loopback
    #[arg(long)]
    pub allow_insecure: bool,
    /// Allow entries of lists of servers that have private or loopback addresses
    #[arg(long)]
    pub allow_private_servers: bool,
    /// Serve the data files beyond loopback
    #[arg(long)]
    pub share_data: bool,
    /// Have the page run no add-ons
    #[arg(long)]
    pub forbid_addons: bool,
    /// A permission that the page is to give no add-on (repeatable)
    #[arg(long, value_name = "NAME", value_parser = ADD_ON_PERMISSIONS, ignore_case = true)]
    pub forbid_addon_permission: Vec<String>,
    /// A reverse proxy whose X-Forwarded-For is believed (repeatable)
    #[arg(long, value_name = "IP[/BITS]", value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,
    /// Who may read /metrics besides this machine (repeatable)
    #[arg(long, value_name = "IP[/BITS]", value_parser = network)]
    pub metrics_from: Vec<IpNet>,
}

#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// Players in all
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = at_least(1))]
    pub max_connections: u32,
    /// Players from one address
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = at_least(1))]
    pub max_connections_per_address: u32,
    /// New WebSockets a minute from one address
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = at_least(1))]
    pub max_connections_per_minute: u32,
    /// Downloads and unfinished handshakes in all
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = at_least(1))]
    pub max_http_connections: u32,
    /// Downloads and unfinished handshakes from one address
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = at_least(1))]
    pub max_http_connections_per_address: u32,
    /// Messages a second from one player
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = at_least(1))]
    pub max_datagrams_per_second: u32,
    /// Bytes a second from one player, framing included
    #[arg(long, value_name = "N", default_value_t = 128 << 10, value_parser = at_least(1))]
    pub max_bytes_per_second: u32,
    /// Largest message from a player
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = at_least(2))]
    pub max_message_bytes: u32,
    /// Bytes held for a player who is not reading
    #[arg(long, value_name = "N", default_value_t = 1 << 20, value_parser = at_least(8192))]
    pub max_unread_bytes: u32,
    /// Time allowed for a TLS handshake, and for a request to arrive
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub handshake_timeout: Duration,
    /// Time allowed for a player's silence, and up to 30 of it for a stalled download
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub idle_timeout: Duration,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Hosting")]
pub(crate) struct Operation {
    /// Certificate chain (PEM); with --tls-key, serves https
    #[arg(long, value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,
    /// Private key (PEM)
    #[arg(long, value_name = "FILE")]
    pub tls_key: Option<PathBuf>,
    /// Give each player's address a source address of its own from this range
    #[arg(long, value_name = "IP/BITS")]
    pub source_pool: Option<SourcePool>,
    /// How often servers' names are looked up and the certificate is read again
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub refresh_seconds: Duration,
    /// Least important lines to log: off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    pub log_level: tracing::level_filters::LevelFilter,
    /// Form of the log on standard error
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub log_format: LogFormat,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

fn at_least(least: u64) -> RangedU64ValueParser<u32> {
    (least..=u32::MAX.into()).into()
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().parse() {
        Ok(seconds @ 0.001..=1e7) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, from 0.001 to 10000000"),
    }
}

fn listen(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim().to_ascii_lowercase().replace("localhost:", "127.0.0.1:");
    text.parse().map_err(|_| "expected an IP address and a port, such as 127.0.0.1:8080")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an IP address, or a range such as 10.0.0.0/8")
}
