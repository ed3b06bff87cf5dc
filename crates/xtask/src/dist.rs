//! `cargo xtask dist`: both programs, the static page, the docs and the deployment files in one archive.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::shell::{self, Run};

const TEXTS: [&str; 6] =
    ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "docs", "deploy"];

/// A file's path in the archive, and where it is now.
type Packed = (String, PathBuf);

pub(crate) fn run(target: Option<&str>) -> Result<()> {
    let (architecture, system) = target.map_or((env::consts::ARCH, env::consts::OS), platform);
    let name = format!("portalspace-{}-{architecture}-{system}", env!("CARGO_PKG_VERSION"));
    if let Some(target) = target {
        prepare(target)?;
    }
    let Built { programs, page } = build(target)?;

    let mut files = Vec::new();
    for source in programs.into_iter().chain(TEXTS.map(|text| shell::root().join(text))) {
        gather(&name, source, &mut files)?;
    }
    let release: Value = serde_json::from_slice(&fs::read(page.join("release.json"))?)?;
    let listed = release["files"].as_array().into_iter().flatten().filter_map(Value::as_str);
    files.extend(
        listed.chain(["release.json"]).map(|it| (format!("{name}/www/{it}"), page.join(it))),
    );

    let dist = shell::build_folder().join("dist");
    fs::create_dir_all(&dist)?;
    let is_zip = system == "windows";
    let path = dist.join(format!("{name}.{}", if is_zip { "zip" } else { "tar.gz" }));
    (if is_zip { write_zip } else { write_tar })(File::create(&path)?, &files)?;
    println!("{}", path.display());
    Ok(())
}

/// In the words of `std::env::consts`.
fn platform(target: &str) -> (&str, &str) {
    let (architecture, rest) = target.split_once('-').unwrap_or((target, ""));
    let systems = [("windows", "windows"), ("darwin", "macos"), ("linux", "linux")];
    let known = systems.into_iter().find(|(word, _)| rest.contains(word));
    (architecture, known.map_or(rest, |(_, system)| system))
}

/// Fails now for what would otherwise fail minutes into the build.
fn prepare(target: &str) -> Result<()> {
    if target == "x86_64-pc-windows-gnu" && !cfg!(windows) {
        ensure!(
            which::which("x86_64-w64-mingw32-gcc").is_ok(),
            "building for Windows needs MinGW: install the package `gcc-mingw-w64-x86-64`"
        );
    }
    let libraries =
        shell::command("rustc").args(["--print=target-libdir", "--target", target]).read()?;
    if !Path::new(libraries.trim()).exists() {
        shell::command("rustup").args(["target", "add", target]).run()?;
    }
    Ok(())
}

struct Built {
    programs: Vec<PathBuf>,
    /// Where the launcher's build script has left it. A program for another system cannot be run
    /// to write it.
    page: PathBuf,
}

fn build(target: Option<&str>) -> Result<Built> {
    let mut cargo = shell::release_build();
    cargo.arg("--message-format=json-render-diagnostics");
    cargo.args(target.into_iter().flat_map(|target| ["--target", target]));
    let (mut programs, mut page) = (Vec::new(), None);
    for line in cargo.read()?.lines() {
        let message: Value = serde_json::from_str(line)?;
        programs.extend(message["executable"].as_str().map(PathBuf::from));
        if message["package_id"].as_str().is_some_and(|id| id.contains("#portalspace@")) {
            page = message["out_dir"].as_str().map(|out| Path::new(out).join("page")).or(page);
        }
    }
    Ok(Built { programs, page: page.context("cargo did not say where the page is")? })
}

fn gather(parent: &str, source: PathBuf, files: &mut Vec<Packed>) -> Result<()> {
    let inside = format!("{parent}/{}", source.file_name().unwrap_or_default().display());
    if !source.is_dir() {
        files.push((inside, source));
        return Ok(());
    }
    fs::read_dir(source)?.try_for_each(|entry| gather(&inside, entry?.path(), files))
}

fn write_tar(output: File, files: &[Packed]) -> Result<()> {
    let packed = flate2::write::GzEncoder::new(output, flate2::Compression::default());
    let mut archive = tar::Builder::new(packed);
    for (inside, source) in files {
        archive.append_path_with_name(source, inside)?;
    }
    archive.into_inner()?.finish()?;
    Ok(())
}

fn write_zip(output: File, files: &[Packed]) -> Result<()> {
    let mut archive = ZipWriter::new(output);
    for (inside, source) in files {
        archive.start_file(inside, SimpleFileOptions::default())?;
        io::copy(&mut File::open(source)?, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}
