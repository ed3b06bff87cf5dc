//! Looks for the game's files in the folders where players keep them. It only ever reads.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use portalspace_dat::{Chosen, FileKind, choose};
use portalspace_relay::{Content, DataFile};
use serde_json::{Value, json};

/// A folder whose name holds one of these is the game's, so every folder in it is looked into.
const GAME_WORDS: [&str; 2] = ["asheron", "turbine"];
/// Elsewhere the search follows only these, and so keeps out of the player's other things.
const ON_THE_WAY: [&str; 9] = [
    "games",
    "ac",
    "ace",
    "dats",
    "program files",
    "program files (x86)",
    ".wine",
    "drive_c",
    "portalspace",
];
/// Under the home folder. Each folder in these is a Windows system of its own.
const BOTTLES: [&str; 3] = [
    ".local/share/bottles/bottles",
    ".var/app/com.usebottles.bottles/data/bottles/bottles",
    "Library/Application Support/CrossOver/Bottles",
];
const MAX_DEPTH: usize = 6;
const MAX_FOLDERS: usize = 500;
const MAX_NAMES_IN_FOLDER: usize = 10_000;
const MAX_SETS: usize = 16;

#[derive(Default)]
pub(super) struct Finder {
    /// The only files that the page can have, each by `SET/NAME`.
    offered: Mutex<HashMap<String, PathBuf>>,
}

impl Finder {
    /// Each set with its id and folder, and its files or why it cannot be used.
    pub(super) fn search(&self) -> Value {
        let describe = |(folder, files): (PathBuf, Vec<PathBuf>)| {
            let id = identify(&folder);
            let (files, trouble) = match self.offer(&id, &folder, &files) {
                Ok(files) => (files, String::new()),
                Err(cause) => (Vec::new(), cause.to_string()),
            };
            json!({ "id": id, "folder": folder.to_string_lossy(), "files": files, "trouble": trouble })
        };
        game_folders(starting_points()).into_iter().map(describe).collect()
    }

    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.offered.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    fn offer(&self, id: &str, folder: &Path, files: &[PathBuf]) -> Result<Vec<Value>> {
        let open = |path: &PathBuf| {
            let file = File::open(path).map_err(|cause| {
                anyhow::anyhow!(
                    "{} cannot be opened; is the game running? ({cause})",
                    name_of(path)
                )
            })?;
            Ok((name_of(path), file))
        };
        let files = files.iter().map(open).collect::<Result<Vec<_>>>()?;
        let Chosen { paths, .. } = choose(files).and_then(Chosen::spot_checked)?;
        let mut offered = self.offered.lock().unwrap_or_else(PoisonError::into_inner);
        let list = |(kind, path): (FileKind, String)| {
            let (name, path) = (kind.usual_name(), folder.join(path));
            offered.insert(format!("{id}/{name}"), path.clone());
            Ok(DataFile { name: name.into(), content: Content::Path(path) }.listing()?)
        };
        paths.into_iter().map(list).collect()
    }
}

fn starting_points() -> Vec<PathBuf> {
    let program = env::current_exe().ok();
    // A player may have unpacked the program in the game's folder, or in a folder there.
    let beside = program.iter().flat_map(|it| it.ancestors().skip(1).take(2)).map(Path::to_owned);
    let drives = ["C:\\", "D:\\", "E:\\"].into_iter().filter(|_| cfg!(windows)).map(PathBuf::from);
    let home = dirs::home_dir();
    let usual = ["Documents", "Downloads", "Desktop"].map(|name| Some(home.as_ref()?.join(name)));
    let named = [dirs::document_dir(), dirs::download_dir(), dirs::desktop_dir()];
    let bottles = home.iter().flat_map(|home| BOTTLES.map(|it| home.join(it)));
    let bottles = bottles.flat_map(|folder| contents(&folder));
    let wine = env::var_os("WINEPREFIX").map(PathBuf::from);
    let personal = [home.clone(), wine].into_iter().chain(named).chain(usual).flatten();
    drives.chain(personal).chain(beside).chain(bottles).collect()
}

/// Each folder that holds a portal file, with its data files. The nearest come first.
fn game_folders(starts: Vec<PathBuf>) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let mut waiting: VecDeque<_> = starts.into_iter().map(|folder| (folder, 0)).collect();
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    let plain_name = |path: &Path| name_of(path).to_lowercase();
    let is_games = |name: &str| GAME_WORDS.iter().any(|word| name.contains(word));
    while let Some((folder, depth)) = waiting.pop_front()
        && seen.len() < MAX_FOLDERS
        && found.len() < MAX_SETS
    {
        if !folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let (mut files, follows_all) = (Vec::new(), is_games(&plain_name(&folder)));
        for path in contents(&folder) {
            let name = plain_name(&path);
            let leads_on = follows_all || is_games(&name) || ON_THE_WAY.contains(&&*name);
            if name.starts_with("client_") && name.ends_with(".dat") && path.is_file() {
                files.push(path);
            } else if leads_on && depth < MAX_DEPTH && path.is_dir() {
                waiting.push_back((path, depth + 1));
            }
        }
        if files.iter().any(|path| plain_name(path) == FileKind::Portal.usual_name()) {
            found.push((folder, files));
        }
    }
    found
}

fn contents(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().take(MAX_NAMES_IN_FOLDER).flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The page remembers a choice by this, so it must be the same in every release. It is FNV-1a.
fn identify(folder: &Path) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("found-{:016x}", folder.to_string_lossy().bytes().fold(0xCBF2_9CE4_8422_2325, step))
}
