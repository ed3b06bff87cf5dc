//! The data files to play on: the player's own, or the practice world's.

use std::path::Path;

use anyhow::{Result, anyhow};
use portalspace_dat::{ChooseError, Chosen, Files, choose, open_folder};
use portalspace_relay::{Content, DataFile};

pub(crate) struct GameData {
    pub(crate) files: Files,
    pub(crate) served: Vec<DataFile>,
    /// Who stands where, if the data comes with that.
    pub(crate) world_file: Option<String>,
}

impl GameData {
    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        let Chosen { files, paths, .. } =
            report(folder, open_folder(folder).and_then(Chosen::spot_checked))?;
        let serve = |(kind, path): (portalspace_dat::FileKind, String)| DataFile {
            name: kind.usual_name().into(),
            content: Content::Path(folder.join(path)),
        };
        Ok(Self { files, served: paths.into_iter().map(serve).collect(), world_file: None })
    }

    pub(crate) fn generated() -> Result<Self> {
        let world = portalspace_worldgen::generate().compressed()?;
        let serve = |(name, bytes): &(&str, Vec<u8>)| DataFile {
            name: (*name).into(),
            content: Content::Bytes(bytes.clone().into()),
        };
        let served = world.files.iter().map(serve).collect();
        let files =
            choose(world.files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)))?.files;
        Ok(Self { files, served, world_file: Some(world.world_file) })
    }
}

/// Finds the files, whatever state their records are in.
pub(crate) fn open(folder: &Path) -> Result<Chosen> {
    report(folder, open_folder(folder))
}

/// Names the folder in an error, and warns of files that looked like game data but were passed over.
fn report(folder: &Path, found: Result<Chosen, ChooseError>) -> Result<Chosen> {
    let chosen = found.map_err(|error| match error {
        // It names the folder itself.
        ChooseError::Unreadable(_) => anyhow!("cannot use the data in {error}"),
        _ => anyhow!("cannot use the data in {}: {error}", folder.display()),
    })?;
    chosen.rejected.iter().for_each(|rejected| eprintln!("warning: passed over {rejected}"));
    Ok(chosen)
}
