//! Saves the benchmark's town and a world file for it:
//! `cargo run -p portalspace-worldgen --example town -- FOLDER`.

use std::{env, io, path::PathBuf};

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?;
    portalspace_worldgen::write_town(&PathBuf::from(folder)).map(drop)
}
