//! Saves the real-size set (1.4 GB), with the world file of the town benchmark:
//! `cargo run -p portalspace-worldgen --example town -- FOLDER`.

use std::{env, io, path::PathBuf};

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?;
    portalspace_worldgen::write_town(&PathBuf::from(folder)).map(drop)
}
