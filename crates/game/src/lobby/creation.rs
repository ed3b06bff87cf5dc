//! The lobby's part in designing a character: when a design is open, and handing it to the server.

use portalspace_base::scene::Scene;
use portalspace_dat::{Library, Missing};

use super::{Lobby, Step, undescribed};
use crate::{
    CreationCommand, CreationForm,
    creation::{self, Creation, Preview},
    event::Outbox,
};

pub(super) enum CreationScreen {
    Closed,
    /// Waiting for the character-generation record.
    Opening,
    Open(Box<(Creation, Preview)>),
}

impl Lobby {
    pub(crate) fn form(&self) -> Option<CreationForm> {
        let CreationScreen::Open(open) = &self.creation else { return None };
        Some(open.0.form())
    }

    pub(crate) fn preview(&self) -> Option<&Scene> {
        let CreationScreen::Open(open) = &self.creation else { return None };
        open.1.scene()
    }

    pub(crate) fn is_creating(&self) -> bool {
        matches!(self.creation, CreationScreen::Open(_))
    }

    pub(crate) fn take_creation(&mut self) -> Option<Creation> {
        match std::mem::replace(&mut self.creation, CreationScreen::Closed) {
            CreationScreen::Open(open) => Some(open.0),
            _ => None,
        }
    }

    pub(crate) fn resume_creation(&mut self, now: f64, creation: Creation) {
        self.creation = CreationScreen::Open(Box::new((creation, Preview::new(now))));
    }

    pub(crate) fn handle_creation(&mut self, now: f64, command: CreationCommand, out: &mut Outbox) {
        // The server may never answer, and the player need not wait to leave.
        if matches!(self.step, Step::Choosing) || command == CreationCommand::Cancel {
            // Looking the character over leaves a refusal there to be read.
            let looking = matches!(command, CreationCommand::Turn(_) | CreationCommand::CloseUp(_));
            if !looking {
                // Its request holds the design as it was.
                self.questions.withdraw_own();
            }
            let refusal = self.change_creation(now, command, out).err();
            self.refusal = if looking { self.refusal.take() } else { refusal };
        }
    }

    pub(super) fn update_creation(&mut self, now: f64, library: &Library, aspect: f32) {
        match &mut self.creation {
            CreationScreen::Closed => {}
            CreationScreen::Opening => {
                let sex = self.any_sex();
                match Creation::new(library, sex, &mut self.random) {
                    Ok(creation) => {
                        self.creation =
                            CreationScreen::Open(Box::new((creation, Preview::new(now))))
                    }
                    Err(Missing::Pending) => {}
                    Err(cause) => {
                        (self.creation, self.refusal) =
                            (CreationScreen::Closed, Some(undescribed(&cause)))
                    }
                }
            }
            CreationScreen::Open(open) => open.1.update(now, &open.0, library, aspect),
        }
    }

    fn change_creation(
        &mut self,
        now: f64,
        command: CreationCommand,
        out: &mut Outbox,
    ) -> Result<(), String> {
        let (creation, preview) = match (&command, &mut self.creation) {
            (CreationCommand::Begin, _) => {
                return self.check_room().map(|()| self.creation = CreationScreen::Opening);
            }
            (CreationCommand::Cancel, _) => {
                self.creation = CreationScreen::Closed;
                return Ok(());
            }
            (_, CreationScreen::Open(open)) => (&mut open.0, &mut open.1),
            _ => return Err("No character is being designed.".into()),
        };
        preview.redress();
        match command {
            CreationCommand::Choose(choice, option) => creation.choose(choice, option)?,
            CreationCommand::Shade(shade, value) => creation.shade(shade, value),
            CreationCommand::Attribute(id, value) => creation.set_attribute(id, value)?,
            CreationCommand::Skill(id, expertise) => creation.set_skill(id, expertise)?,
            CreationCommand::Shuffle => creation.shuffle(&mut self.random),
            CreationCommand::Turn(degrees) => preview.turn(degrees),
            CreationCommand::CloseUp(on) => preview.close_up = on,
            CreationCommand::Name(name) => creation.name = name,
            CreationCommand::Finish(name) => {
                let character = creation.request(&creation::tidy_name(&name)?);
                // Skill credits that are left over can be spent later, but these cannot.
                match if creation.has_talents() { creation.attribute_credits() } else { 0 } {
                    0 => self.ask_for(now, character, out),
                    points => self.questions.confirm(
                        format!(
                            "Create {} with attribute points unspent? The {points} that are left \
                             will be lost for good.",
                            character.name
                        ),
                        self.request_for(character),
                    ),
                }
            }
            CreationCommand::Begin | CreationCommand::Cancel => {}
        }
        Ok(())
    }
}
