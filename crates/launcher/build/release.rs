//! Gives the page an id, by which `www/release.js` tells that it has been replaced.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use crate::Result;

const UNSTAMPED: &str = r#"<meta name="portalspace-release" content="">"#;

/// Writes the id into `index.html`, and with the names of all the files into `release.json`.
pub(crate) fn stamp(page: &Path) -> Result<String> {
    let (names, mut hasher) = (file_names(page)?, DefaultHasher::new());
    for name in &names {
        (name, fs::read(page.join(name))?).hash(&mut hasher);
    }
    let id = format!("{:016x}", hasher.finish());
    let html = fs::read_to_string(page.join("index.html"))?;
    if !html.contains(UNSTAMPED) {
        return Err(format!("www/index.html lacks {UNSTAMPED}").into());
    }
    let stamped = UNSTAMPED.replace(r#""""#, &format!("{id:?}"));
    fs::write(page.join("index.html"), html.replace(UNSTAMPED, &stamped))?;
    fs::write(
        page.join("release.json"),
        format!(r#"{{"version":1,"id":{id:?},"files":{names:?}}}"#),
    )?;
    Ok(id)
}

/// The path of each file under `folder`, with slashes, in order.
pub(crate) fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        if entry.path().is_dir() {
            names.extend(file_names(&entry.path())?.iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}
