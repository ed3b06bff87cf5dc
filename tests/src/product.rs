//! The product's own programs, run as a user would.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    net::UdpSocket,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use tempfile::TempDir;

/// The recordings' cast, on the reference pack.
const REFERENCE_WORLD: &str = include_str!("../../crates/sandbox/worlds/reference.toml");

/// The folder of the practice world's data files, and its world file.
static PRACTICE: LazyLock<(PathBuf, String)> = LazyLock::new(|| {
    let (folder, world) =
        (program("portalspace").with_file_name("practice-data"), portalspace_worldgen::generate());
    fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in world.files {
        fs::write(folder.join(name), bytes).unwrap();
    }
    (folder, world.world_file)
});

/// A running program that serves on loopback. It is stopped when dropped.
pub struct Product {
    pub url: String,
    process: Child,
    folder: Option<TempDir>,
    /// Its home folder, unless the test has given it one.
    _home: Option<TempDir>,
}

/// Keeps a program out of the real user's home folder and settings, and off their proxy.
pub(crate) fn at_home<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    for (name, _) in env::vars_os() {
        let plain = name.to_string_lossy().to_uppercase();
        if plain.starts_with("XDG_") || plain.ends_with("_PROXY") || plain == "WINEPREFIX" {
            command.env_remove(name);
        }
    }
    command.env("HOME", home)
}

/// A program that cargo has built with the same profile as the caller.
pub fn program(name: &str) -> PathBuf {
    let caller = env::current_exe().unwrap();
    let path =
        caller.ancestors().nth(2).unwrap().join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(path.is_file(), "{} is not built; use cargo xtask", path.display());
    path
}

/// The page's files, as `portalspace write-page` gives them.
pub fn written_page() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(program("portalspace"));
    assert!(command.arg("write-page").arg(folder.path()).status().unwrap().success());
    folder
}

/// Two neighbouring ports on loopback, as a game server needs.
pub fn udp_pair() -> [UdpSocket; 2] {
    let attempt = || {
        let first = UdpSocket::bind("127.0.0.1:0").ok()?;
        let next = first.local_addr().ok()?.port().checked_add(1)?;
        Some([first, UdpSocket::bind(("127.0.0.1", next)).ok()?])
    };
    (0..100).find_map(|_| attempt()).expect("no two UDP ports are free")
}

impl Product {
    /// `portalspace`, with the practice world unless `flags` say otherwise.
    pub fn start(flags: &[&str]) -> Self {
        Self::run("portalspace", &[&["--no-open"], flags].concat())
    }

    /// On the reference pack, with the cast of the recordings.
    pub fn on_reference_pack() -> Self {
        Self::on_reference_pack_with(str::to_owned)
    }

    /// `change` rewrites the world file, as in [`Self::in_practice_world_with`].
    pub fn on_reference_pack_with(change: impl Fn(&str) -> String) -> Self {
        Self::on_reference_files(&change(REFERENCE_WORLD), &[])
    }

    pub fn on_reference_pack_and(flags: &[&str]) -> Self {
        Self::on_reference_files(REFERENCE_WORLD, flags)
    }

    fn on_reference_files(world: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        portalspace_fixtures::write_pack(folder.path());
        let data = folder.path().to_str().unwrap().to_owned();
        Self::with_world(folder, world, &[&["--data", &data], flags].concat())
    }

    /// The practice world, with players who can stand in a pack for as long as a test takes.
    pub fn with_hardy_players() -> Self {
        Self::in_practice_world_with(|usual| {
            usual.replace("extra_health = 100", "extra_health = 2000")
        })
    }

    /// It starts far sooner than a `portalspace` that has to paint the practice world for itself.
    pub fn in_practice_world() -> Self {
        Self::on_practice_files(&PRACTICE.1)
    }

    pub fn in_practice_world_with(change: impl Fn(&str) -> String) -> Self {
        let changed = change(&PRACTICE.1);
        assert_ne!(PRACTICE.1, changed);
        Self::on_practice_files(&changed)
    }

    fn on_practice_files(world: &str) -> Self {
        Self::with_world(
            tempfile::tempdir().unwrap(),
            world,
            &["--data", PRACTICE.0.to_str().unwrap()],
        )
    }

    fn with_world(folder: TempDir, world: &str, flags: &[&str]) -> Self {
        let path = folder.path().join("world.toml");
        fs::write(&path, world).unwrap();
        let mut product = Self::start(&[&["--world", path.to_str().unwrap()], flags].concat());
        product.folder = Some(folder);
        product
    }

    /// `portalspace`, for a player whose home folder this is.
    pub fn start_at_home(home: &Path, flags: &[&str]) -> Self {
        Self::run_at_home("portalspace", home, &[&["--no-open"], flags].concat())
    }

    pub fn run(name: &str, flags: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut product = Self::run_at_home(name, home.path(), flags);
        product._home = Some(home);
        product
    }

    fn run_at_home(name: &str, home: &Path, flags: &[&str]) -> Self {
        let mut command = Command::new(program(name));
        at_home(&mut command, home).args(["--log-level", "warn"]).args(flags);
        if !flags.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let line = first.unwrap_or_else(|| panic!("{name} did not start")).unwrap();
        Self {
            url: line.rsplit(' ').next().unwrap().to_owned(),
            process,
            folder: None,
            _home: None,
        }
    }
}

impl Drop for Product {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
