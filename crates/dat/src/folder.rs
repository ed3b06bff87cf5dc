//! Data files on the local file system.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::{ChooseError, Chosen, ReadAt, Rejected, choose};

/// How far below the given folder to look, and at how many names, so that a whole drive does not
/// take minutes.
const MAX_DEPTH: usize = 4;
const MAX_NAMES: usize = 20_000;

/// Finds the game's files in a folder or below it, as [`choose`] does. The chosen paths are
/// relative to `folder`.
pub fn open_folder(folder: &Path) -> Result<Chosen, ChooseError> {
    let unreadable = |error: io::Error| {
        ChooseError::Unreadable(Rejected {
            path: folder.display().to_string(),
            cause: error.into(),
        })
    };
    fs::read_dir(folder).map_err(unreadable)?;
    choose(files_under(folder).into_iter().map(|relative| {
        let file = LazyFile { path: folder.join(&relative), file: OnceLock::new() };
        (relative.to_string_lossy().into_owned(), file)
    }))
}

/// Nearest first. Links are followed, but what two of them lead to counts once.
fn files_under(top: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut seen_folders = std::collections::HashSet::new();
    let mut folders = VecDeque::from([PathBuf::new()]);
    let mut names_left = MAX_NAMES;
    while let Some(folder) = folders.pop_front() {
        let Ok(real) = top.join(&folder).canonicalize() else { continue };
        let Ok(entries) = fs::read_dir(&real) else { continue };
        if !seen_folders.insert(real) {
            continue;
        }
        for entry in entries.flatten().take(names_left) {
            names_left -= 1;
            let relative = folder.join(entry.file_name());
            match fs::metadata(entry.path()) {
                Ok(found) if found.is_file() => files.push(relative),
                Ok(found) if found.is_dir() && folder.iter().count() < MAX_DEPTH => {
                    folders.push_back(relative);
                }
                // Opening a pipe or a device could wait for ever.
                _ => {}
            }
        }
    }
    files
}

/// Opens at its first read, so that a failure to open is reported like any other.
struct LazyFile {
    path: PathBuf,
    file: OnceLock<File>,
}

impl ReadAt for LazyFile {
    fn size(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |found| found.len())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let file = match self.file.get() {
            Some(file) => file,
            None => File::open(&self.path).map(|file| self.file.get_or_init(|| file))?,
        };
        ReadAt::read_at(file, offset, buffer)
    }
}

impl ReadAt for File {
    fn size(&self) -> u64 {
        self.metadata().map_or(0, |found| found.len())
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            let at = offset + done as u64;
            match std::os::windows::fs::FileExt::seek_read(self, &mut buffer[done..], at)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => done += count,
            }
        }
        Ok(())
    }
}
