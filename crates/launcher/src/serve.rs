//! Serves the page and the relay, with the practice server behind them unless real servers are named.

use std::{io::Write, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use portalspace_dat::Library;
use portalspace_relay::{Config, Relay, Server, read_text, shutdown_signal};
use portalspace_sandbox::{Sandbox, UdpServer, WorldFile};

use crate::{data::GameData, page};

#[derive(clap::Args)]
#[group(id = "launcher")]
pub(crate) struct Args {
    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,
    /// Who stands where in the practice server (TOML)
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The practice server's UDP port; it takes the next one too [default: any free pair]
    #[arg(long, value_name = "PORT", value_parser = clap::value_parser!(u16).range(1..65535))]
    practice_port: Option<u16>,
    #[command(flatten)]
    relay: portalspace_relay::Args,
}

pub(crate) fn run(Args { no_open, world, practice_port, relay }: Args) -> Result<()> {
    let mut config = relay.resolve()?;
    let _log = config.start_logging();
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
        // The practice world's art is ours to hand to anyone; the game's own data is not.
        config.share_data |= own_data.is_none();
        Some(start_practice(
            &mut config,
            own_data.map_or_else(GameData::generated, Ok)?,
            world,
            practice_port,
        )?)
    };

    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (relay, shutdown) = (Relay::bind(config).await?, shutdown_signal());
        let url = relay.url();
        let _ = writeln!(std::io::stdout(), "Portalspace is running at {url}");
        if !no_open {
            // Opening can wait for the browser to exit, and the address is printed whether or not it works.
            std::thread::spawn(move || webbrowser::open(&url));
        }
        relay.run(shutdown).await;
        Ok(())
    })
}

fn start_practice(
    config: &mut Config,
    data: GameData,
    world: Option<PathBuf>,
    port: Option<u16>,
) -> Result<UdpServer> {
    let name =
        world.as_ref().map_or("the practice world".into(), |path| path.display().to_string());
    let text = world.as_deref().map(read_text).transpose()?;
    let file = text
        .or(data.world_file)
        .map(|text| WorldFile::parse(&text))
        .transpose()
        .context(name.clone())?;
    let sandbox =
        Sandbox::new(Arc::new(Library::new(data.files)), file.unwrap_or_default()).context(name)?;
    let server = UdpServer::start(sandbox, port).with_context(|| match port {
        Some(port) => {
            format!("cannot start the practice server on UDP ports {port} and {}", port + 1)
        }
        None => "cannot start the practice server".into(),
    })?;
    config.servers.push(Server::practice(
        "Practice",
        "A small world to try things in",
        server.address(),
    ));
    config.data = data.served;
    Ok(server)
}
