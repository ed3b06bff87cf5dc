//! Everything outside the world: the data check, the character list, entering, and how a connection ends.

mod creation;
mod ending;
mod iterations;
mod read_ahead;

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_dat::{Library, Missing, OverlaySummary};
use portalspace_protocol::message::{
    CharacterError, CharacterList, CharacterSummary, ClientMessage, CreateResult, NewCharacter,
    ServerMessage,
};

use self::{creation::CreationScreen, read_ahead::ReadAhead};
pub use self::{
    ending::{Ending, Outlook},
    iterations::DataIterations,
};
use crate::{
    Phase, Sex,
    context::Questions,
    creation::{Creation, invent_name, tidy_name},
    event::Outbox,
};

/// Seconds to wait for an answer that ACE sometimes never gives.
const PATIENCE: f64 = 30.0;
/// ACE has no code for this, only a sentence with these words.
const WRONG_PASSWORD: &str = "password entered for this account was not correct";
/// How many names a quick start may have refused before it leaves the choice to the player.
const SPARE_NAMES: u8 = 4;
/// Seconds between attempts to enter a character that is still leaving the world.
const ENTER_PAUSE: f64 = 2.0;
/// Enough to outlast the two minutes for which ACE keeps a player killer in the world.
const MAX_ENTER_RETRIES: u8 = 90;
/// What to say when a server refuses the versions that its own patches have led to.
const PATCHED_BEFORE: &str = " That counts the patches that it sent you before. If it has gone back \
                              to older files, remove those patches and log in again.";

pub struct Login {
    pub account: String,
    pub password: String,
    /// Of the player's own files.
    pub data: DataIterations,
    /// What this server has changed in them before, which the library must have in effect.
    pub overlay: OverlaySummary,
    /// Go straight in: with the account's first character, or else with a new one.
    pub quick_start: bool,
    /// Decides the name and looks of new characters.
    pub seed: u64,
}

impl Login {
    /// Those that the server is told.
    pub(crate) fn versions(&self) -> DataIterations {
        self.overlay.versions.map_or(self.data, DataIterations::from)
    }
}

pub(crate) struct Lobby {
    pub(crate) list: CharacterList,
    pub(crate) server_name: String,
    pub(crate) refusal: Option<String>,
    pub(crate) questions: Questions,
    /// The one that is being entered or played, until it begins to log off.
    pub(crate) character: Option<Guid>,
    /// `Some` while `character` is being entered with no choice by the player.
    auto_entry: Option<AutoEntry>,
    data: DataIterations,
    is_patched: bool,
    check: DataCheck,
    quick_start: bool,
    spare_names: u8,
    random: fastrand::Rng,
    step: Step,
    creation: CreationScreen,
    read_ahead: ReadAhead,
}

#[derive(Clone, Copy, Default)]
struct AutoEntry {
    not_before: f64,
    retries: u8,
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
    Preparing {
        name: String,
        sex: Sex,
    },
    Creating {
        since: f64,
    },
    /// Deleting or restoring a character.
    Amending {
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
            questions: Questions::default(),
            character: None,
            auto_entry: None,
            data: login.versions(),
            is_patched: login.versions() != login.data,
            check: DataCheck::Unasked,
            quick_start: login.quick_start,
            spare_names: SPARE_NAMES,
            random: fastrand::Rng::with_seed(login.seed),
            step: Step::Connecting,
            creation: CreationScreen::Closed,
            read_ahead: ReadAhead::new(),
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.step {
            Step::Ended(_) => Phase::Ended,
            Step::Connecting => Phase::Connecting,
            Step::Entering { .. } | Step::Playing => Phase::Loading,
            _ if self.awaits_log_off() => Phase::Loading,
            _ if self.quick_start || self.auto_entry.is_some() => Phase::Connecting,
            _ => Phase::Characters,
        }
    }

    /// Enters `character` as soon as the server allows it, if the account still has it.
    pub(crate) fn enter_when_able(&mut self, character: Guid) {
        (self.character, self.auto_entry) = (Some(character), Some(AutoEntry::default()));
    }

    pub(crate) fn awaits_log_off(&self) -> bool {
        self.auto_entry.is_some_and(|entry| entry.retries > 0)
    }

    pub(crate) fn awaits_server(&self) -> bool {
        matches!(self.step, Step::Preparing { .. } | Step::Creating { .. } | Step::Amending { .. })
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
            match self.check_room().and_then(|()| tidy_name(&name)) {
                Ok(name) => (self.step, self.refusal) = (Step::Preparing { name, sex }, None),
                Err(cause) => self.refuse(cause),
            }
        }
    }

    pub(crate) fn enter(&mut self, now: f64, character: Guid, out: &mut Outbox) {
        if self.slot_of(character, false).is_some() {
            (self.step, self.refusal, self.quick_start) =
                (Step::Entering { character, since: now }, None, false);
            (self.character, self.creation) = (Some(character), CreationScreen::Closed);
            self.questions.withdraw_own();
            out.messages.push(ClientMessage::CharacterEnterWorldRequest);
        }
    }

    pub(crate) fn ask_to_delete(&mut self, character: Guid) {
        if let Some(slot) = self.slot_of(character, false) {
            let (account, name) =
                (self.list.account.clone(), &self.list.characters[slot as usize].name);
            let text = format!(
                "Delete {name}? Others can take the name at once, and the server keeps a deleted \
                 character only for a short while."
            );
            self.questions.confirm(text, ClientMessage::CharacterDelete { account, slot });
        }
    }

    pub(crate) fn answer(&mut self, now: f64, id: u32, yes: bool, out: &mut Outbox) {
        if let Some(request) = self.questions.answer(id, yes, out)
            && matches!(self.step, Step::Choosing)
        {
            self.refusal = None;
            self.step = match request {
                ClientMessage::CharacterCreate(_) => Step::Creating { since: now },
                _ => Step::Amending { since: now },
            };
            out.messages.push(request);
        }
    }

    pub(crate) fn restore(&mut self, now: f64, character: Guid, out: &mut Outbox) {
        if self.slot_of(character, true).is_some() {
            (self.step, self.refusal) = (Step::Amending { since: now }, None);
            out.messages.push(ClientMessage::CharacterRestore { character });
        }
    }

    pub(crate) fn update(&mut self, now: f64, library: &Library, viewport: Vec2, out: &mut Outbox) {
        self.questions.update(now);
        self.update_creation(now, library, viewport.x / viewport.y.max(1.0));
        if self.phase() == Phase::Characters {
            self.read_ahead.update(library, self.list.characters.is_empty());
        }
        match &self.step {
            Step::Choosing if self.check == DataCheck::Answered => {}
            Step::Choosing if self.auto_entry.is_some_and(|entry| now < entry.not_before) => {}
            Step::Choosing if self.auto_entry.is_some() => {
                let mut living = self.list.characters.iter().filter(|it| it.deletion_seconds == 0);
                match living.find(|known| Some(known.guid) == self.character) {
                    Some(known) => self.enter(now, known.guid, out),
                    None => (self.character, self.auto_entry) = (None, None),
                }
            }
            Step::Choosing if self.quick_start => {
                match self.list.characters.iter().find(|known| known.deletion_seconds == 0) {
                    Some(&CharacterSummary { guid, .. }) => {
                        self.enter_when_able(guid);
                        self.enter(now, guid, out);
                    }
                    None => {
                        let sex = self.any_sex();
                        self.step =
                            Step::Preparing { name: invent_name(sex, &mut self.random), sex };
                    }
                }
            }
            Step::Preparing { name, sex } => match Creation::new(library, *sex, &mut self.random) {
                Ok(creation) => self.ask_for(now, creation.request(name), out),
                Err(Missing::Pending) => {}
                Err(cause) => self.refuse(undescribed(&cause)),
            },
            Step::Creating { since } | Step::Amending { since } | Step::Entering { since, .. }
                if now - since > PATIENCE =>
            {
                self.refuse("The server did not answer.");
            }
            _ => {}
        }
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, out: &mut Outbox) {
        match (message, &self.step) {
            (_, Step::Ended(_)) => {}
            (ServerMessage::DddInterrogation(_), _) => {
                out.messages.push(ClientMessage::DddInterrogationResponse(self.data.versions()));
                self.check = DataCheck::Answered;
            }
            (ServerMessage::DddEnd, _) => self.check = DataCheck::Passed,
            (ServerMessage::DddBegin { .. }, step) => {
                // The list may come first, and nobody enters before the patch is taken.
                if matches!(step, Step::Entering { .. }) {
                    self.step = Step::Choosing;
                }
                self.check = DataCheck::Passed;
            }
            (ServerMessage::ServerName { name, .. }, _) => self.server_name.clone_from(name),
            (ServerMessage::CharacterList(list), _) => {
                // A deletion names a place in the list, which may now be another character's.
                self.questions.withdraw_own();
                self.character = self.auto_entry.and(self.character);
                (self.list, self.step) = (list.clone(), Step::Choosing)
            }
            // It also answers a restoring. No new list follows either.
            (ServerMessage::CharacterCreateResponse { character: Some(character), .. }, _) => {
                match self.list.characters.iter_mut().find(|known| known.guid == character.guid) {
                    Some(restored) => restored.clone_from(character),
                    None => self.list.characters.push(character.clone()),
                }
                (self.step, self.creation) = (Step::Choosing, CreationScreen::Closed);
            }
            (ServerMessage::CharacterCreateResponse { result, .. }, Step::Amending { .. }) => {
                self.refuse(result)
            }
            (ServerMessage::CharacterError(CharacterError::NOT_OWNED), Step::Amending { .. }) => {
                self.refuse("It is too late to restore this character.")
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
                (self.step, self.quick_start, self.auto_entry) = (Step::Playing, false, None)
            }
            (
                &ServerMessage::CharacterError(
                    error @ (CharacterError::STILL_IN_WORLD
                    | CharacterError::STILL_ON_SERVER
                    | CharacterError::CHARACTER_LOCKED),
                ),
                &Step::Entering { since, .. },
            ) => match &mut self.auto_entry {
                Some(entry) if entry.retries < MAX_ENTER_RETRIES => {
                    *entry =
                        AutoEntry { not_before: since + ENTER_PAUSE, retries: entry.retries + 1 };
                    self.step = Step::Choosing;
                }
                _ => self.refuse(error),
            },
            (
                &ServerMessage::CharacterError(error),
                Step::Entering { .. } | Step::Amending { .. },
            ) if error != CharacterError::ALREADY_ONLINE => {
                self.refuse(error);
            }
            // ACE says the same to the one who comes and to the one who was there.
            (ServerMessage::CharacterError(CharacterError::ALREADY_ONLINE), step)
                if !matches!(step, Step::Connecting) =>
            {
                self.end(Ending::TakenOver)
            }
            (&ServerMessage::CharacterError(error), _) => self.end(Ending::Refused(error)),
            (ServerMessage::AccountBoot { reason }, _) => {
                let reason = reason.clone().unwrap_or_default();
                self.end(match self.check {
                    DataCheck::Answered => Ending::DataMismatch {
                        ours: self.data,
                        said: format!(
                            "{} The server closed the connection{reason}",
                            match self.is_patched {
                                true => PATCHED_BEFORE.into(),
                                false => self.data.likely_fault(),
                            }
                        ),
                    },
                    DataCheck::Unasked if reason.contains(WRONG_PASSWORD) => Ending::WrongPassword,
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

    /// A character's place in the list, if the player may act on it now and it is `deleted` or not.
    fn slot_of(&mut self, character: Guid, deleted: bool) -> Option<u32> {
        let mut slots =
            (0..).zip(&self.list.characters).filter(|_| matches!(self.step, Step::Choosing));
        let (slot, known) = slots.find(|(_, known)| known.guid == character)?;
        if (known.deletion_seconds != 0) == deleted {
            return Some(slot);
        }
        self.refuse(format!(
            "{} has {}been deleted.",
            known.name,
            if deleted { "not " } else { "" }
        ));
        None
    }

    /// ACE leaves the limit to the client.
    fn check_room(&self) -> Result<(), String> {
        let CharacterList { slots, characters, .. } = &self.list;
        let deleted = match characters.iter().any(|it| it.deletion_seconds != 0) {
            true => " A deleted one counts until the server removes it for good.",
            false => "",
        };
        if characters.len() >= *slots as usize {
            return Err(format!("This account has room for only {slots} characters.{deleted}"));
        }
        Ok(())
    }

    fn any_sex(&mut self) -> Sex {
        if self.random.bool() { Sex::Female } else { Sex::Male }
    }

    fn ask_for(&mut self, now: f64, character: NewCharacter, out: &mut Outbox) {
        out.messages.push(self.request_for(character));
        self.step = Step::Creating { since: now };
    }

    fn request_for(&self, character: NewCharacter) -> ClientMessage {
        let account = self.list.account.clone();
        ClientMessage::CharacterCreate(Box::new(NewCharacter { account, ..character }))
    }

    fn refuse(&mut self, cause: impl ToString) {
        (self.character, self.auto_entry) = (None, None);
        (self.step, self.refusal, self.quick_start) =
            (Step::Choosing, Some(cause.to_string()), false);
    }
}

fn undescribed(cause: &Missing) -> String {
    format!("The data files do not describe such a character: {cause}.")
}
