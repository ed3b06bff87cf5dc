//! Starts the practice server behind a relay.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use portalspace_dat::Library;
use portalspace_relay::{Config, Server, read_text};
use portalspace_sandbox::{Sandbox, UdpServer, WorldFile};

use crate::data::GameData;

pub(crate) const NAME: &str = "Practice";

pub(crate) fn start(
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
    config.servers.push(Server::practice(NAME, "A small world to try things in", server.address()));
    config.data = data.served;
    Ok(server)
}
