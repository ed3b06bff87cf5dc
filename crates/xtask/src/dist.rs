//! `cargo xtask dist`: both programs, the static page, the docs and the deployment files in one archive.

use std::{env, fs};

use anyhow::Result;

use crate::shell::{self, Run};

pub(crate) fn run() -> Result<()> {
    shell::build_release()?;
    let name = format!(
        "portalspace-{}-{}-{}",
        env!("CARGO_PKG_VERSION"),
        env::consts::ARCH,
        env::consts::OS
    );
    let dist = shell::build_folder().join("dist");
    let page = dist.join("www");
    if page.exists() {
        fs::remove_dir_all(&page)?;
    }
    shell::command(shell::binary("release", "portalspace")).arg("write-page").arg(&page).run()?;

    let path = dist.join(format!("{name}.tar.gz"));
    let packed =
        flate2::write::GzEncoder::new(fs::File::create(&path)?, flate2::Compression::default());
    let mut archive = tar::Builder::new(packed);
    let programs =
        ["portalspace", "portalspace-relay"].map(|program| shell::binary("release", program));
    let texts = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "docs", "deploy"]
        .map(|file| shell::root().join(file));
    for source in programs.iter().chain(&texts).chain([&page]) {
        let inside = std::path::Path::new(&name).join(source.file_name().unwrap_or_default());
        if source.is_dir() {
            archive.append_dir_all(inside, source)?;
        } else {
            archive.append_path_with_name(source, inside)?;
        }
    }
    archive.into_inner()?.finish()?;
    println!("{}", path.display());
    Ok(())
}
