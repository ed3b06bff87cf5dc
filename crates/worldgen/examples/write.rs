//! Saves the practice world's data files and world file:
//! `cargo run -p portalspace-worldgen --example write -- FOLDER`.

use std::{env, fs, io, path::Path, process::ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [folder] = &arguments[..] else {
        eprintln!("usage: write FOLDER");
        return ExitCode::FAILURE;
    };
    match save(Path::new(folder)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write to {}: {error}", folder.display());
            ExitCode::FAILURE
        }
    }
}

fn save(folder: &Path) -> io::Result<()> {
    let world = portalspace_worldgen::generate();
    fs::create_dir_all(folder)?;
    for (name, bytes) in
        world.files.into_iter().chain([("world.toml", world.world_file.into_bytes())])
    {
        fs::write(folder.join(name), &bytes)?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}
