//! Picks the game's files out of whatever a player hands over, by their headers.

use std::fmt::{self, Write};

use portalspace_base::SharedSort;

use crate::{Container, Error, FileKind, Files, ReadAt};

const ENGLISH: u32 = 1;

/// The files that [`choose`] settled on.
pub struct Chosen {
    pub files: Files,
    /// The path of each, as it was given.
    pub paths: Vec<(FileKind, String)>,
    /// What was passed over though it looked like game data.
    pub rejected: Vec<Rejected>,
}

impl Chosen {
    /// Makes a [spot check](Container::spot_check) of each file. A damaged file that the game can do
    /// without is left out, and any other is an error.
    pub fn spot_checked(mut self) -> Result<Self, ChooseError> {
        for (kind, path) in std::mem::take(&mut self.paths) {
            let Some(Err(cause)) = self.files.get(kind).map(Container::spot_check) else {
                self.paths.push((kind, path));
                continue;
            };
            let file = Rejected { path, cause };
            match kind {
                FileKind::HighRes => self.files.high_res = None,
                FileKind::Language => self.files.language = None,
                _ => {
                    return Err(ChooseError::Missing {
                        kind,
                        rejected: vec![file],
                        found: Vec::new(),
                    });
                }
            }
            self.rejected.push(file);
        }
        Ok(self)
    }
}

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", Printable(path))]
pub struct Rejected {
    pub path: String,
    pub cause: Error,
}

#[derive(Debug, thiserror::Error)]
pub enum ChooseError {
    /// `rejected` has the files that might have been it, and `found` the sound files of other kinds.
    #[error("no usable {} was found{}", kind.usual_name(), list(rejected))]
    Missing { kind: FileKind, rejected: Vec<Rejected>, found: Vec<(FileKind, String)> },
    /// Ask the player, and choose again without the other paths.
    #[error(
        "more than one file could be {}; keep one, or choose its folder{}",
        kind.usual_name(),
        list(paths.iter().map(|path| Printable(path)))
    )]
    Tie { kind: FileKind, paths: Vec<String> },
    #[error("{0}")]
    Unreadable(Rejected),
}

/// Chooses one file of each kind from paths relative to what the player picked.
///
/// The usual name wins, in any letter case; then the folder nearest to the portal file (for that
/// file, nearest to the top); then, between language files, English. A usual name on an unusable
/// portal or cell file is an error, unless another file with that name will do: a stray copy of
/// some other version must not stand in silently.
pub fn choose<S: ReadAt + 'static>(
    offered: impl IntoIterator<Item = (String, S)>,
) -> Result<Chosen, ChooseError> {
    let mut pool = Pool::default();
    for (path, source) in offered {
        match Container::open(source) {
            Ok(container) => pool.usable.push((path, container)),
            Err(cause) => pool.reject(Rejected { path, cause }),
        }
    }
    pool.choose()
}

#[derive(Default)]
struct Pool {
    usable: Vec<(String, Container)>,
    rejected: Vec<Rejected>,
    chosen: Vec<(FileKind, String)>,
}

impl Pool {
    /// Keeps quiet about files that have nothing to do with the game.
    fn reject(&mut self, file: Rejected) {
        let unrelated = matches!(file.cause, Error::NotData | Error::NoHeader(_) | Error::Io(_));
        if !unrelated || named_kind(&file.path).is_some() {
            self.rejected.push(file);
        }
    }

    fn choose(mut self) -> Result<Chosen, ChooseError> {
        self.usable.shared_sort_by(|a, b| a.0.cmp(&b.0));
        self.rejected.shared_sort_by(|a, b| a.path.cmp(&b.path));
        let files = Files {
            portal: self.require(FileKind::Portal)?,
            cell: self.require(FileKind::Cell)?,
            high_res: self.take(FileKind::HighRes)?,
            language: self.take(FileKind::Language)?,
        };
        self.rejected.retain(|file| {
            !matches!(file.cause, Error::Archive(_)) || named_kind(&file.path).is_some()
        });
        Ok(Chosen { files, paths: self.chosen, rejected: self.rejected })
    }

    fn require(&mut self, kind: FileKind) -> Result<Container, ChooseError> {
        let is_usual = |path: &str| is_usual_name(path, kind);
        let only_damaged = self.rejected.iter().any(|file| is_usual(&file.path))
            && !self.usable.iter().any(|(path, found)| is_usual(path) && found.kind() == kind);
        if !only_damaged && let Some(container) = self.take(kind)? {
            return Ok(container);
        }
        let mut rejected = std::mem::take(&mut self.rejected);
        rejected.retain(|file| named_kind(&file.path).is_none_or(|named| named == kind));
        let misnamed =
            self.usable.iter().filter(|(path, found)| is_usual(path) && found.kind() != kind);
        rejected.extend(misnamed.map(|(path, found)| Rejected {
            path: path.clone(),
            cause: Error::OtherKind(found.kind()),
        }));
        let others = self.usable.iter().map(|(path, found)| (found.kind(), path.clone()));
        Err(ChooseError::Missing {
            kind,
            rejected,
            found: self.chosen.drain(..).chain(others).collect(),
        })
    }

    fn take(&mut self, kind: FileKind) -> Result<Option<Container>, ChooseError> {
        let home = self.chosen.first().map_or("", |(_, portal)| portal);
        let ranked = self.usable.iter().enumerate().filter(|(_, (_, found))| found.kind() == kind);
        let ranked = ranked.map(|(index, (path, found))| {
            let foreign = kind == FileKind::Language && found.header().data_subset != ENGLISH;
            ((!is_usual_name(path, kind), folders_between(home, path), foreign), index)
        });
        let Some((best, index)) = ranked.clone().min() else { return Ok(None) };
        let tied = ranked.filter(|&(rank, _)| rank == best);
        let paths: Vec<_> = tied.map(|(_, index)| self.usable[index].0.clone()).collect();
        if paths.len() > 1 {
            return Err(ChooseError::Tie { kind, paths });
        }
        let (path, container) = self.usable.remove(index);
        self.chosen.push((kind, path));
        Ok(Some(container))
    }
}

const SEPARATORS: [char; 2] = ['/', '\\'];

fn file_name(path: &str) -> String {
    path.rsplit(SEPARATORS).next().unwrap_or(path).to_ascii_lowercase()
}

fn is_usual_name(path: &str, kind: FileKind) -> bool {
    let name = file_name(path);
    let language = name.strip_prefix("client_local_").and_then(|rest| rest.strip_suffix(".dat"));
    match kind {
        FileKind::Language => language.is_some_and(|l| l.chars().all(char::is_alphabetic)),
        _ => name == kind.usual_name(),
    }
}

/// The kind that a file's name suggests.
fn named_kind(path: &str) -> Option<FileKind> {
    let name = file_name(path);
    let mut hints = ["portal", "cell", "highres", "local"].into_iter().zip(FileKind::ALL);
    hints.find(|(hint, _)| name.contains(hint) && name.contains(".dat")).map(|(_, kind)| kind)
}

/// The steps up and down from one file's folder to another's.
fn folders_between(from: &str, to: &str) -> usize {
    let [from, to] = [from, to].map(|path| {
        let mut folders: Vec<_> = path.split(SEPARATORS).collect();
        folders.pop();
        folders
    });
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    from.len() + to.len() - 2 * shared
}

/// One indented line for each of the first few.
fn list(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().take(8).map(|item| format!("\n  {item}")).collect()
}

/// A path with its control characters escaped.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if c.is_control() { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}
