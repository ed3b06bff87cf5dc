//! Saves a set of data files as large as the game's own (1.3 GB), and a world file for it:
//! `cargo run -p portalspace-worldgen --example real_size -- FOLDER`.

use std::{env, path::PathBuf, process::ExitCode};

fn main() -> ExitCode {
    let Ok([folder]) =
        <[_; 1]>::try_from(Vec::from_iter(env::args_os().skip(1).map(PathBuf::from)))
    else {
        eprintln!("usage: real_size FOLDER");
        return ExitCode::FAILURE;
    };
    let written = portalspace_worldgen::write_real_size(&folder);
    if let Err(error) = &written {
        eprintln!("cannot write to {}: {error}", folder.display());
    }
    ExitCode::from(u8::from(written.is_err()))
}
