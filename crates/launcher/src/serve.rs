//! Serves the page and the relay, with the practice server behind them unless real servers are named.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Result, ensure};
use portalspace_relay::{Config, DEFAULT_ADDRESS, Relay, shutdown_signal};

use crate::{
    chooser::{COMMUNITY_URL, Chooser},
    data::GameData,
    page,
    port::{self, Claim},
    practice,
};

#[derive(clap::Args)]
#[group(id = "launcher")]
pub(crate) struct Args {
    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,
    /// Without --listen, the first port to try for the page [default: 8080]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Take no servers from the page, and do not look for the game's files
    #[arg(long)]
    no_chooser: bool,
    /// Folder that keeps the player's servers [default: portalspace, among the user's settings]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Where the community's list of servers is fetched from, when the player asks
    #[arg(long, value_name = "URL", default_value = COMMUNITY_URL)]
    community_list: String,
    /// Who stands where in the practice server (TOML)
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The practice server's UDP port; it takes the next one too [default: any free pair]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1..65535))]
    practice_port: Option<u16>,
    #[command(flatten)]
    relay: portalspace_relay::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { no_open, world, practice_port, .. } = args;
    let mut config = args.relay.resolve()?;
    let _log = config.start_logging();
    let is_players_own = !(args.no_chooser || config.names_servers() || config.is_hosted());
    let is_plain = args.state_dir.is_none()
        && config.data_dir.is_none()
        && world.is_none()
        && practice_port.is_none();
    if is_players_own {
        config.launcher = Some(Arc::new(Chooser::new(args.state_dir, args.community_list)));
    }

    let first_port = args.port.unwrap_or(DEFAULT_ADDRESS.port());
    if config.names_address() {
        ensure!(args.port.is_none(), "give either --port or --listen, which has a port of its own");
    } else if config.is_hosted() {
        // A proxy expects its relay at one address, so a port in use stays an error.
        ensure!(args.port.is_none(), "--port is not for hosting; give --listen instead");
    } else {
        match port::claim(first_port, is_players_own && is_plain)? {
            Claim::Taken(listener) => {
                let port = listener.local_addr()?.port();
                if port != first_port {
                    eprintln!(
                        "Port {first_port} is in use, so the page is on {port}. A browser keeps \
                         its settings and stored files for each port apart."
                    );
                }
                config.listener = Some(listener);
            }
            Claim::Running(url) => {
                let _ = writeln!(io::stdout(), "Portalspace is already running at {url}");
                return if no_open { Ok(()) } else { open(&url) };
            }
        }
    }

    config.page = page::files();
    let own_data = config.data_dir.as_deref().map(GameData::from_folder).transpose()?;
    // It must outlive the relay, which sends it the players' wills on the way out.
    let _practice_server = if config.names_servers() {
        ensure!(
            world.is_none() && practice_port.is_none(),
            "--world and --practice-port are for the practice server, which is off when a server is named"
        );
        config.data = own_data.map(|data| data.served).unwrap_or_default();
        None
    } else {
        config.data_is_for_practice = own_data.is_none();
        // The practice world's art is ours to hand to anyone; the game's own data is not.
        config.share_data |= own_data.is_none();
        let data = own_data.map_or_else(GameData::generated, Ok)?;
        Some(practice::start(&mut config, data, world, practice_port)?)
    };
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(serve(config, no_open))
}

async fn serve(config: Config, no_open: bool) -> Result<()> {
    let (relay, shutdown) = (Relay::bind(config).await?, shutdown_signal());
    let url = relay.url();
    let _ = writeln!(io::stdout(), "Portalspace is running at {url}");
    if !no_open {
        let _ = writeln!(io::stdout(), "Keep this window open while you play. Ctrl-C stops it.");
        // Opening can wait for the browser to exit.
        std::thread::spawn(move || open(&url).inspect_err(|error| eprintln!("{error}")));
    }
    relay.run(shutdown).await;
    Ok(())
}

fn open(url: &str) -> Result<()> {
    webbrowser::open(url)
        .map_err(|cause| anyhow::anyhow!("no browser opened ({cause}); go to {url} in yours"))
}
