//! Builds the browser client and bundles it with `www/`, so that the binary carries the whole page
//! and needs nothing installed but Rust.

mod arrange;
mod glue;
mod release;
mod styles;

use std::{
    env,
    error::Error,
    fmt::Write as _,
    fs,
    io::Write as _,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TARGET: &str = "wasm32-unknown-unknown";
const CLIENT: &str = "portalspace-client-wasm";
/// Each with cargo's flags for it. `www/boot.js` chooses between them. The second only saves on the
/// download, so only a release has it.
const BUILDS: [(&str, &[&str]); 2] =
    [(CLIENT, &[]), ("portalspace-client-webgpu", &["--no-default-features"])];
/// It is set for a benchmark that leaves profiles.
const PROFILES: &str = "PORTALSPACE_PROFILES";
/// What the page depends on, besides the sources that cargo lists for the client.
const SETTINGS: [&str; 5] =
    [".cargo/config.toml", "Cargo.lock", "Cargo.toml", "client-wasm/Cargo.toml", "www"];

fn main() -> ExitCode {
    match bundle() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot build the page: {error}");
            ExitCode::FAILURE
        }
    }
}

fn bundle() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    for source in SETTINGS {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }

    println!("cargo::rerun-if-env-changed={PROFILES}");

    let page = out.join("page");
    if page.exists() {
        fs::remove_dir_all(&page)?;
    }
    add_target()?;
    for (name, flags) in BUILDS.into_iter().take(if release { 2 } else { 1 }) {
        let module = compile(&root, &out, release, flags)?;
        watch_sources(&module)?;
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(module)
            .out_name(name)
            .web(true)?
            .omit_default_module_path(false)
            .remove_producers_section(true)
            .generate(&page)?;
        // Arranging drops the functions' names, which a profile needs.
        if release && env::var_os(PROFILES).is_none() {
            let [script, module] = [".js", "_bg.wasm"].map(|end| page.join(format!("{name}{end}")));
            let long = fs::read_to_string(&script)?;
            let (short, renames) = glue::shortened(&long);
            fs::write(script, short)?;
            fs::write(&module, arrange::arranged(&fs::read(&module)?, renames)?)?;
        }
    }
    copy_www(&root.join("www"), &page)?;
    styles::join(&page)?;
    println!("cargo::rustc-env=PORTALSPACE_RELEASE={}", release::stamp(&page)?);
    fs::write(out.join("page.rs"), format!("&[\n{}]", index(&page, release)?))?;
    Ok(())
}

fn add_target() -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    let present = Path::new(String::from_utf8(libraries.stdout)?.trim()).exists();
    if present
        || Command::new("rustup")
            .args(["target", "add", TARGET])
            .status()
            .is_ok_and(|status| status.success())
    {
        return Ok(());
    }
    Err(format!("Rust's WebAssembly target is missing; add it with: rustup target add {TARGET}")
        .into())
}

fn compile(root: &Path, out: &Path, release: bool, flags: &[&str]) -> Result<PathBuf> {
    // The outer cargo holds its build folder's lock, so this one works in a folder beside it.
    let outer = out.ancestors().nth(4).ok_or("OUT_DIR is not inside a build folder")?;
    // With `--target` that is a folder further down, and the page is the same for every target.
    let above = outer.parent().filter(|_| env::var("TARGET").is_ok_and(|it| outer.ends_with(it)));
    let builds = above.unwrap_or(outer).join("page");
    let profile = if release { "web" } else { "web-dev" };
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args([
        "build",
        "--package",
        CLIENT,
        "--target",
        TARGET,
        "--profile",
        profile,
    ]);
    // These are meant for the native build, and clippy's wrapper would make a second set of artefacts.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(name);
    }
    if !cargo.args(flags).arg("--target-dir").arg(&builds).status()?.success() {
        return Err("the client did not compile".into());
    }
    Ok(builds.join(TARGET).join(profile).join(CLIENT.replace('-', "_")).with_extension("wasm"))
}

/// Cargo lists a build's sources beside it, as a rule of a makefile.
fn watch_sources(module: &Path) -> Result<()> {
    let rule = fs::read_to_string(module.with_extension("d"))?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    Ok(())
}

fn copy_www(www: &Path, page: &Path) -> Result<()> {
    fs::create_dir_all(page)?;
    for entry in fs::read_dir(www)? {
        let entry = entry?;
        let name = entry.file_name();
        if name == "index.html" {
            let html = fs::read_to_string(entry.path())?;
            let without_trunk: String =
                html.split_inclusive('\n').filter(|line| !line.contains("data-trunk")).collect();
            fs::write(page.join(name), without_trunk)?;
        } else if entry.file_type()?.is_dir() {
            copy_www(&entry.path(), &page.join(name))?;
        } else if !name.to_string_lossy().ends_with(".d.ts") {
            fs::copy(entry.path(), page.join(name))?;
        }
    }
    Ok(())
}

/// Rust source for the entries of a list of `(name, bytes, gzipped bytes)`. Only a release is worth
/// compressing.
fn index(page: &Path, compress: bool) -> Result<String> {
    let mut source = String::new();
    for name in release::file_names(page)? {
        let path = page.join(&name);
        let mut gzipped = String::from("None");
        if compress {
            let packed = path.with_added_extension("gz");
            let mut encoder = flate2::write::GzEncoder::new(
                fs::File::create(&packed)?,
                flate2::Compression::best(),
            );
            encoder.write_all(&fs::read(&path)?)?;
            encoder.finish()?;
            gzipped = format!("Some(include_bytes!({packed:?}))");
        }
        writeln!(source, "({name:?}, include_bytes!({path:?}), {gzipped}),")?;
    }
    Ok(source)
}
