//! The lobby's part in designing a character: when a design is open, and handing it to the server.

use portalspace_base::scene::Scene;
use portalspace_dat::{Library, Missing};

use super::{Lobby, Step, undescribed};
use crate::{
    DesignCommand, DesignForm,
    creation::{self, Draft, Preview},
    event::Outbox,
};

pub(super) enum Studio {
    Closed,
    /// Waiting for the character-generation record.
    Opening,
    Open(Box<(Draft, Preview)>),
}

impl Lobby {
    pub(crate) fn form(&self) -> Option<DesignForm> {
        let Studio::Open(open) = &self.studio else { return None };
        Some(open.0.form())
    }

    pub(crate) fn preview(&self) -> Option<&Scene> {
        let Studio::Open(open) = &self.studio else { return None };
        open.1.scene()
    }

    pub(crate) fn design(&mut self, now: f64, command: DesignCommand, out: &mut Outbox) {
        if matches!(self.step, Step::Choosing) {
            // Looking the character over leaves a refusal there to be read.
            let looking = matches!(command, DesignCommand::Turn(_) | DesignCommand::CloseUp(_));
            let refusal = self.change_design(now, command, out).err();
            self.refusal = if looking { self.refusal.take() } else { refusal };
        }
    }

    pub(super) fn tend_studio(&mut self, now: f64, library: &Library, aspect: f32) {
        match &mut self.studio {
            Studio::Closed => {}
            Studio::Opening => {
                let sex = self.any_sex();
                match Draft::new(library, sex, &mut self.random) {
                    Ok(draft) => self.studio = Studio::Open(Box::new((draft, Preview::new(now)))),
                    Err(Missing::Pending) => {}
                    Err(cause) => {
                        (self.studio, self.refusal) = (Studio::Closed, Some(undescribed(&cause)))
                    }
                }
            }
            Studio::Open(open) => open.1.update(now, &open.0, library, aspect),
        }
    }

    fn change_design(
        &mut self,
        now: f64,
        command: DesignCommand,
        out: &mut Outbox,
    ) -> Result<(), String> {
        let (draft, preview) = match (&command, &mut self.studio) {
            (DesignCommand::Begin, _) => {
                return self.check_room().map(|()| self.studio = Studio::Opening);
            }
            (DesignCommand::Cancel, _) => {
                self.studio = Studio::Closed;
                return Ok(());
            }
            (_, Studio::Open(open)) => (&mut open.0, &mut open.1),
            _ => return Err("No character is being designed.".into()),
        };
        preview.redress();
        match command {
            DesignCommand::Choose(choice, option) => draft.choose(choice, option)?,
            DesignCommand::Shade(shade, value) => draft.shade(shade, value),
            DesignCommand::Attribute(id, value) => draft.set_attribute(id, value)?,
            DesignCommand::Skill(id, expertise) => draft.set_skill(id, expertise)?,
            DesignCommand::Shuffle => draft.shuffle(&mut self.random),
            DesignCommand::Turn(degrees) => preview.turn(degrees),
            DesignCommand::CloseUp(on) => preview.close_up = on,
            DesignCommand::Finish(name) => {
                let character = draft.request(&creation::tidy_name(&name)?);
                self.ask_for(now, character, out);
            }
            DesignCommand::Begin | DesignCommand::Cancel => {}
        }
        Ok(())
    }
}
