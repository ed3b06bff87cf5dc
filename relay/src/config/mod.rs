//! From flags and files to the [`Config`] that a relay starts with.

mod file;
mod list;
mod settings;
mod text;

use std::ffi::{OsStr, OsString};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, FromArgMatches};

use crate::{DataFile, Error, Launcher, LogGuard, PageFile, Server};
pub use list::ServerList;
pub(crate) use settings::{Access, Limits, LogFormat, Operation, Settings};
pub(crate) use text::read_bytes;
pub use text::{MAX_FILE_BYTES, abridge, read_text};

/// Where a relay listens unless it is told.
pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

/// What a relay serves. It comes from [`Args::resolve`]; a program may add to it before binding.
pub struct Config {
    /// The servers that players may reach. `/ws` leads to the first.
    pub servers: Vec<Server>,
    /// The page's files. `/` is `index.html`.
    pub page: Vec<PageFile>,
    /// The files under `/data/`.
    pub data: Vec<DataFile>,
    /// The folder given as `--data`, from which the program may fill `data`.
    pub data_dir: Option<PathBuf>,
    /// Whether `data` is served beyond loopback.
    pub share_data: bool,
    /// Whether `data` suits the practice server alone.
    pub data_is_for_practice: bool,
    /// A hosted relay ignores it.
    pub launcher: Option<Arc<dyn Launcher>>,
    /// A port that the program has taken already, in place of `--listen`.
    pub listener: Option<TcpListener>,
    pub(crate) settings: Settings,
    /// Held back until binding, because the log may not have started yet.
    pub(crate) warnings: Vec<String>,
}

impl Config {
    /// Whether the operator gave any server or list of servers, usable or not.
    pub fn names_servers(&self) -> bool {
        !self.servers.is_empty() || self.settings.server_list.is_some()
    }

    /// Whether the operator gave `--listen`.
    pub fn names_address(&self) -> bool {
        self.settings.listen.is_some()
    }

    /// Whether it is set up for anybody but the player at this machine. Listening on loopback does
    /// not settle that, since a reverse proxy may stand in front.
    pub fn is_hosted(&self) -> bool {
        let Settings { access, operation, .. } = &self.settings;
        let names_nobody = access.allow_host.is_empty()
            && access.allow_origin.is_empty()
            && access.trusted_proxy.is_empty()
            && access.metrics_from.is_empty();
        !(self.address().ip().is_loopback() && names_nobody)
            || (access.allow_no_origin || access.allow_insecure || access.share_data)
            || (operation.tls_cert.is_some() || operation.source_pool.is_some())
    }

    pub(crate) fn address(&self) -> SocketAddr {
        let taken = self.listener.as_ref().and_then(|listener| listener.local_addr().ok());
        taken.or(self.settings.listen).unwrap_or(DEFAULT_ADDRESS)
    }

    /// Sends this process's log to standard error, unless it already goes somewhere.
    pub fn start_logging(&self) -> LogGuard {
        crate::log::start(&self.settings.operation)
    }
}

/// The relay's flags, to be flattened into a program's own.
#[derive(Debug, Clone)]
pub struct Args {
    /// Only what was typed, as `--name=value`, so that defaults do not hide the file's values.
    typed: Vec<OsString>,
}

impl Args {
    /// Reads flags from a list that does not start with the program's name.
    pub fn parse(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self, Error> {
        let typed = flags.into_iter().map(Into::into).collect::<Vec<_>>();
        parse_flags(&typed).map_err(Error::Setting)?;
        Ok(Self { typed })
    }

    /// Joins the flags with the files that they name.
    pub fn resolve(&self) -> Result<Config, Error> {
        let mut settings = parse_flags(&self.typed).map_err(Error::Setting)?;
        let mut servers = std::mem::take(&mut settings.server);
        if let Some(path) = &settings.config {
            let mut file = file::read(path)?;
            servers.append(&mut file.servers);
            file.flags.extend_from_slice(&self.typed);
            settings = parse_flags(&file.flags).map_err(Error::Setting)?;
        }
        let mut warnings = Vec::new();
        if let Some(path) = &settings.server_list {
            servers.extend(list::read(path, &mut warnings)?);
        }
        Ok(Config {
            servers,
            page: Vec::new(),
            data: Vec::new(),
            data_dir: settings.data.clone(),
            share_data: settings.access.share_data,
            data_is_for_practice: false,
            launcher: None,
            listener: None,
            settings,
            warnings,
        })
    }
}

impl clap::Args for Args {
    fn augment_args(command: Command) -> Command {
        // The last heading would otherwise claim the program's own flags.
        Settings::augment_args(command).next_help_heading(None)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self { typed: Vec::new() };
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for arg in command().get_arguments() {
            let id = arg.get_id().as_str();
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let values = matches.get_raw(id).into_iter().flatten();
                self.typed.extend(values.map(|value| flag(arg, value)));
            }
        }
        Ok(())
    }
}

fn command() -> Command {
    let command = Command::new("relay").no_binary_name(true).args_override_self(true);
    <Settings as clap::Args>::augment_args(command)
}

/// `--name=value`, or `--name` for a switch.
fn flag(arg: &Arg, value: &OsStr) -> OsString {
    let mut flag = OsString::from(format!("--{}", arg.get_long().unwrap_or_default()));
    if arg.get_action().takes_values() {
        flag.extend([OsStr::new("="), value]);
    }
    flag
}

fn parse_flags(flags: &[OsString]) -> Result<Settings, String> {
    let matches = command().try_get_matches_from(flags);
    matches.and_then(|matches| Settings::from_arg_matches(&matches)).map_err(|error| {
        // The first paragraph is the cause; the rest is about usage.
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        cause.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}
