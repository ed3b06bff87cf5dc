//! The page's files, which the build script has put inside this program.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use portalspace_relay::PageFile;

/// A name, its bytes, and in a release those bytes gzipped.
type Bundled = (&'static str, &'static [u8], Option<&'static [u8]>);

const FILES: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
/// It changes whenever one of the files does.
pub(crate) const RELEASE: &str = env!("PORTALSPACE_RELEASE");

pub(crate) fn files() -> Vec<PageFile> {
    let served = |&(name, bytes, gzip): &Bundled| PageFile {
        name: name.into(),
        bytes: bytes.into(),
        gzip: gzip.map(Into::into),
    };
    FILES.iter().map(served).collect()
}

pub(crate) fn write(folder: &Path) -> Result<()> {
    for (name, bytes, _) in FILES {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot create {}", parent.display()))?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
