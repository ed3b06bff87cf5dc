//! Writes every target's seeds where `cargo fuzz run` looks for them: `fuzz/corpus/TARGET`.

use std::{fs, io, path::Path};

fn main() -> io::Result<()> {
    for target in portalspace_fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target.name);
        fs::create_dir_all(&folder)?;
        let seeds = (target.seeds)();
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
        println!("{}: {} seeds", folder.display(), seeds.len());
    }
    Ok(())
}
