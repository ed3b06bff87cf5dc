//! Everything outside the world: the data check, the character list, entering, and how a connection ends.

use portalspace_base::Guid;
use portalspace_dat::{FileKind, Library, Missing};
use portalspace_protocol::{
    message::{
        CharacterError, CharacterList, ClientMessage, CreateResult, DataFile, DataVersions, Patch,
        ServerMessage,
    },
    transport::CloseReason,
};
use serde::{Deserialize, Serialize};

use crate::{Phase, Sex, creation, event::Outbox};

/// Seconds to wait for an answer that ACE sometimes never gives.
const PATIENCE: f64 = 30.0;
/// How many names a quick start may have refused before it leaves the choice to the player.
const SPARE_NAMES: u8 = 4;

pub struct Login {
    pub account: String,
    pub password: String,
    pub data: DataIterations,
    /// Go straight in: with the account's first character, or else with a new one.
    pub quick_start: bool,
    /// Decides the name and looks of new characters.
    pub seed: u64,
}

/// The versions of the data files, which a server compares with its own. Zero for a missing file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataIterations {
    pub portal: u32,
    pub cell: u32,
    pub language: u32,
}

impl DataIterations {
    pub fn of(files: &portalspace_dat::Files) -> Result<Self, portalspace_dat::Error> {
        let count = |file: &portalspace_dat::Container| {
            file.iterations().map(|iterations| iterations.count())
        };
        let language = files.language.as_ref().map_or(Ok(0), count)?;
        Ok(Self { portal: count(&files.portal)?, cell: count(&files.cell)?, language })
    }

    fn files(self) -> [(DataFile, FileKind, u32); 3] {
        [
            (DataFile::PORTAL, FileKind::Portal, self.portal),
            (DataFile::CELL, FileKind::Cell, self.cell),
            (DataFile::LANGUAGE, FileKind::Language, self.language),
        ]
    }

    /// Names each file that the server wants to patch, with both versions.
    fn shortfall(self, patches: &[Patch]) -> String {
        let behind = self.files().into_iter().filter_map(|(file, kind, ours)| {
            let for_it = patches.iter().filter(|patch| patch.file == file);
            let theirs = for_it.map(|patch| patch.iteration).max()?;
            Some(format!(" {} is at version {ours}; the server has {theirs}.", kind.usual_name()))
        });
        behind.chain([" It offers a patch, which this client cannot apply.".into()]).collect()
    }
}

/// Why a connection is over. It displays as a sentence for the player.
#[derive(Debug, thiserror::Error)]
pub enum Ending {
    #[error("You have disconnected.")]
    Left,
    /// The server's words continue the sentence.
    #[error("The server closed the connection{}.", .0.trim_end_matches(['.', '!']))]
    Booted(String),
    #[error("This account is banned for another {} minutes{reason}", seconds.div_ceil(60))]
    Banned { seconds: u32, reason: String },
    #[error("{0}")]
    Refused(CharacterError),
    #[error(
        "The server's data files are not the same version as yours (portal {}, cell {}, language {}).{said}",
        ours.portal, ours.cell, ours.language
    )]
    DataMismatch { ours: DataIterations, said: String },
    #[error("{}", sentence(.0))]
    Connection(CloseReason),
}

fn sentence(reason: &CloseReason) -> String {
    let mut text = format!("{reason}.");
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

pub(crate) struct Lobby {
    pub(crate) list: CharacterList,
    pub(crate) server_name: String,
    pub(crate) refusal: Option<String>,
    data: DataIterations,
    check: DataCheck,
    quick_start: bool,
    spare_names: u8,
    random: fastrand::Rng,
    step: Step,
}

#[derive(PartialEq)]
enum DataCheck {
    Unasked,
    Answered,
    Passed,
}

enum Step {
    Connecting,
    Choosing,
    /// Waiting for the character-generation record.
    Designing {
        name: String,
        sex: Sex,
    },
    Creating {
        since: f64,
    },
    Entering {
        character: Guid,
        since: f64,
    },
    Playing,
    Ended(Ending),
}

impl Lobby {
    pub(crate) fn new(login: Login) -> Self {
        Self {
            list: CharacterList::default(),
            server_name: String::new(),
            refusal: None,
            data: login.data,
            check: DataCheck::Unasked,
            quick_start: login.quick_start,
            spare_names: SPARE_NAMES,
            random: fastrand::Rng::with_seed(login.seed),
            step: Step::Connecting,
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.step {
            Step::Ended(_) => Phase::Ended,
            Step::Connecting => Phase::Connecting,
            Step::Entering { .. } | Step::Playing => Phase::Loading,
            _ if self.quick_start => Phase::Connecting,
            _ => Phase::Characters,
        }
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        if let Step::Ended(ending) = &self.step { Some(ending) } else { None }
    }

    /// The first cause is the one to tell.
    pub(crate) fn end(&mut self, ending: Ending) {
        if self.ending().is_none() {
            self.step = Step::Ended(ending);
        }
    }

    pub(crate) fn create(&mut self, name: String, sex: Sex) {
        if matches!(self.step, Step::Choosing) {
            match creation::tidy_name(&name) {
                Ok(name) => (self.step, self.refusal) = (Step::Designing { name, sex }, None),
                Err(cause) => self.refuse(cause),
            }
        }
    }

    pub(crate) fn enter(&mut self, now: f64, character: Guid, out: &mut Outbox) {
        if matches!(self.step, Step::Choosing)
            && self.list.characters.iter().any(|known| known.guid == character)
        {
            (self.step, self.refusal, self.quick_start) =
                (Step::Entering { character, since: now }, None, false);
            out.messages.push(ClientMessage::CharacterEnterWorldRequest);
        }
    }

    pub(crate) fn update(&mut self, now: f64, library: &Library, out: &mut Outbox) {
        match &self.step {
            Step::Choosing if self.quick_start && self.check != DataCheck::Answered => {
                match self.list.characters.iter().find(|known| known.deletion_seconds == 0) {
                    Some(first) => self.enter(now, first.guid, out),
                    None => {
                        let sex = if self.random.bool() { Sex::Female } else { Sex::Male };
                        self.step = Step::Designing {
                            name: creation::invent_name(sex, &mut self.random),
                            sex,
                        };
                    }
                }
            }
            Step::Designing { name, sex } => {
                match creation::design(library, name, *sex, &mut self.random) {
                    Ok(mut character) => {
                        character.account.clone_from(&self.list.account);
                        out.messages.push(ClientMessage::CharacterCreate(Box::new(character)));
                        self.step = Step::Creating { since: now };
                    }
                    Err(Missing::Pending) => {}
                    Err(cause) => self.refuse(format!(
                        "The data files do not describe such a character: {cause}."
                    )),
                }
            }
            Step::Creating { since } | Step::Entering { since, .. } if now - since > PATIENCE => {
                self.refuse("The server did not answer.");
            }
            _ => {}
        }
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, out: &mut Outbox) {
        match (message, &self.step) {
            (_, Step::Ended(_)) => {}
            (ServerMessage::DddInterrogation(_), _) => {
                let versions = self.data.files().map(|(file, _, version)| (file, version));
                out.messages
                    .push(ClientMessage::DddInterrogationResponse(DataVersions::new(versions)));
                self.check = DataCheck::Answered;
            }
            (ServerMessage::DddEnd, _) => self.check = DataCheck::Passed,
            (ServerMessage::DddBegin { patches, .. }, _) => {
                self.end(Ending::DataMismatch {
                    ours: self.data,
                    said: self.data.shortfall(patches),
                });
            }
            (ServerMessage::ServerName { name, .. }, _) => self.server_name.clone_from(name),
            (ServerMessage::CharacterList(list), _) => {
                (self.list, self.step) = (list.clone(), Step::Choosing)
            }
            (ServerMessage::CharacterCreateResponse { character: Some(character), .. }, _) => {
                // No new list follows.
                self.list.characters.push(character.clone());
                self.step = Step::Choosing;
            }
            (ServerMessage::CharacterCreateResponse { result, .. }, Step::Creating { .. }) => {
                let misnamed =
                    matches!(*result, CreateResult::NAME_IN_USE | CreateResult::NAME_BANNED);
                if self.quick_start && misnamed && self.spare_names > 0 {
                    (self.step, self.spare_names) = (Step::Choosing, self.spare_names - 1);
                } else {
                    self.refuse(result);
                }
            }
            (ServerMessage::CharacterEnterWorldServerReady, &Step::Entering { character, .. }) => {
                out.messages.push(ClientMessage::CharacterEnterWorld {
                    character,
                    account: self.list.account.clone(),
                });
            }
            (ServerMessage::PlayerCreate { .. }, _) => {
                (self.step, self.quick_start) = (Step::Playing, false)
            }
            (&ServerMessage::CharacterError(error), Step::Entering { .. })
                if error != CharacterError::ALREADY_ONLINE =>
            {
                self.refuse(error);
            }
            (&ServerMessage::CharacterError(error), _) => self.end(Ending::Refused(error)),
            (ServerMessage::AccountBoot { reason }, _) => {
                let reason = reason.clone().unwrap_or_default();
                self.end(match self.check {
                    DataCheck::Answered => Ending::DataMismatch {
                        ours: self.data,
                        said: format!(" It closed the connection{reason}"),
                    },
                    _ => Ending::Booted(reason),
                });
            }
            (ServerMessage::AccountBanned { seconds_left, reason }, _) => {
                self.end(Ending::Banned {
                    seconds: *seconds_left,
                    reason: reason.clone().unwrap_or_else(|| ".".into()),
                });
            }
            _ => {}
        }
    }

    fn refuse(&mut self, cause: impl ToString) {
        (self.step, self.refusal, self.quick_start) =
            (Step::Choosing, Some(cause.to_string()), false);
    }
}
