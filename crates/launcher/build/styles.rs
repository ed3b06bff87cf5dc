//! Joins the style sheets that `index.html` links into one, which is one request and compresses better.

use std::{fs, path::Path};

use crate::Result;

const LINK: &str = r#"<link rel="stylesheet" href=""#;
const JOINED: &str = "styles/page.css";

pub(crate) fn join(page: &Path) -> Result<()> {
    let (mut html, mut css) = (String::new(), String::new());
    for line in fs::read_to_string(page.join("index.html"))?.split_inclusive('\n') {
        let Some((name, _)) = line.trim().strip_prefix(LINK).and_then(|it| it.split_once('"'))
        else {
            html += line;
            continue;
        };
        if css.is_empty() {
            html += &line.replace(name, JOINED);
        }
        css += &fs::read_to_string(page.join(name))?;
        fs::remove_file(page.join(name))?;
    }
    fs::write(page.join(JOINED), bare(&css))?;
    Ok(fs::write(page.join("index.html"), html)?)
}

/// Without comments or indentation.
fn bare(css: &str) -> String {
    let rules: String = css.split("*/").filter_map(|piece| piece.split("/*").next()).collect();
    rules.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
