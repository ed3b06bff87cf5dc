//! Files that the player has handed over, and that are not yet a set. They may come one at a time.

use portalspace_dat::FileKind;

use super::{local::LocalFile, messages::Refusal};

pub(crate) struct Offer {
    pub(crate) state: OfferState,
    /// The name of the server that they are for.
    pub(super) server: String,
    /// The id of a set whose files are among these, and whose place they take.
    pub(super) extends: Option<String>,
    files: Vec<LocalFile>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum OfferState {
    /// The worker is looking through the files.
    Reading,
    /// The player must choose between these paths.
    Tie(Vec<String>),
    /// These are sound, but not enough to play with.
    Incomplete(Vec<FileKind>),
}

impl Offer {
    /// The files of an incomplete offer are kept, unless a new one has the same path.
    pub(super) fn new(mut files: Vec<LocalFile>, server: String, earlier: Option<Self>) -> Self {
        let earlier = earlier.filter(|it| !matches!(it.state, OfferState::Tie(_)));
        let mut kept = earlier.map(|it| it.files).unwrap_or_default();
        kept.retain(|old| files.iter().all(|new| new.path != old.path));
        files.append(&mut kept);
        Self { state: OfferState::Reading, server, extends: None, files }
    }

    pub(super) fn files(&self) -> Vec<LocalFile> {
        self.files.clone()
    }

    /// Gives the files, without the others that tied with `path`.
    pub(super) fn break_tie(&mut self, path: &str) -> Vec<LocalFile> {
        if let OfferState::Tie(tie) = std::mem::replace(&mut self.state, OfferState::Reading) {
            self.files.retain(|file| file.path == path || !tie.contains(&file.path));
        }
        self.files()
    }

    /// Gives whether the player can mend the refusal, by a choice or by another file.
    pub(super) fn wait_for_player(&mut self, Refusal { tie, found, .. }: &Refusal) -> bool {
        if tie.is_empty() {
            self.files.retain(|file| found.iter().any(|(_, path)| *path == file.path));
            self.state = OfferState::Incomplete(found.iter().map(|&(kind, _)| kind).collect());
        } else {
            self.state = OfferState::Tie(tie.clone());
        }
        !self.files.is_empty()
    }

    /// Whether it has only files that the game can do without.
    pub(super) fn holds_only_extras(&self) -> bool {
        let is_extra = |kind: &FileKind| matches!(kind, FileKind::HighRes | FileKind::Language);
        matches!(&self.state, OfferState::Incomplete(kinds) if kinds.iter().all(is_extra))
    }

    /// Adds those of a set's files that it lacks, and gives them all.
    pub(super) fn extend(&mut self, id: &str, set: &[LocalFile]) -> Vec<LocalFile> {
        if let OfferState::Incomplete(own) = std::mem::replace(&mut self.state, OfferState::Reading)
        {
            let lacks = |file: &&LocalFile| own.iter().all(|kind| kind.usual_name() != file.path);
            self.files.extend(set.iter().filter(lacks).cloned());
        }
        self.extends = Some(id.into());
        self.files()
    }

    /// The files that the worker chose.
    pub(super) fn under_usual_names(&self, paths: &[(FileKind, String)]) -> Vec<LocalFile> {
        let chosen = |(kind, path): &(FileKind, String)| {
            let file = self.files.iter().find(|file| file.path == *path)?.file.clone();
            Some(LocalFile { path: kind.usual_name().into(), file })
        };
        paths.iter().filter_map(chosen).collect()
    }
}
