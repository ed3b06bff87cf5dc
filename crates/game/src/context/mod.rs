//! What every feature may touch. Anything else that a feature needs is an argument of its methods.

mod arrival;
mod irreversible;
mod panels;
mod questions;
mod requests;
mod selection;

use std::rc::Rc;

use portalspace_base::Guid;
use portalspace_dat::Library;
use portalspace_protocol::message::{Action, ClientMessage};

pub use self::questions::Question;
pub(crate) use self::{
    arrival::Arrival, panels::OpenPanels, questions::Questions, requests::MoveAnswer,
};
use self::{requests::PendingRequests, selection::Selection};
use crate::{Object, camera::CameraRig, character::Character, event::Outbox, world::World};

pub(crate) struct Context {
    /// Seconds of wall time.
    pub(crate) now: f64,
    /// It changes whenever a message, a command or a new record may have changed a list.
    pub(crate) revision: u32,
    pub(crate) world: World,
    pub(crate) character: Character,
    pub(crate) arrival: Arrival,
    pub(crate) camera: CameraRig,
    pub(crate) selection: Selection,
    pub(crate) panels: OpenPanels,
    pub(crate) questions: Questions,
    pub(crate) requests: PendingRequests,
    pub(crate) out: Outbox,
}

impl Context {
    pub(crate) fn new(now: f64, player: Guid, library: Rc<Library>) -> Self {
        Self {
            now,
            revision: 0,
            world: World::new(now, player, library),
            character: Character::default(),
            arrival: Arrival::default(),
            camera: CameraRig::default(),
            selection: Selection::default(),
            panels: OpenPanels::default(),
            questions: Questions::default(),
            requests: PendingRequests::default(),
            out: Outbox::default(),
        }
    }

    pub(crate) fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// Sends `action`, or asks the player first if it cannot be undone.
    pub(crate) fn send(&mut self, action: Action) {
        if !self.asks_first(&action) {
            self.send_confirmed(action);
        }
    }

    /// Whether `action` cannot be undone, in which case the player is now being asked. A yes comes
    /// back through `Session::carry_out_confirmed`.
    pub(crate) fn asks_first(&mut self, action: &Action) -> bool {
        let Some(text) = irreversible::question(action, &self.world, &self.character) else {
            return false;
        };
        self.confirm(text, action.clone());
        true
    }

    /// Asks a question in a feature's own words before `action` is sent.
    pub(crate) fn confirm(&mut self, text: String, action: Action) {
        self.questions.confirm(text, ClientMessage::Action { sequence: 0, action });
    }

    /// Sends an action that has been through [`Self::asks_first`].
    pub(crate) fn send_confirmed(&mut self, action: Action) {
        self.requests.note(&action, &self.world, self.now);
        self.out.act(action);
        self.revise();
    }

    pub(crate) fn selected(&self) -> Option<&Object> {
        self.world.get(self.selection.guid()?)
    }

    /// Selects without a word. [`Self::select_and_announce`] is for the player's own choice.
    pub(crate) fn select(&mut self, guid: Option<Guid>) {
        if guid != self.selection.guid() {
            self.selection.set(guid.and_then(|guid| self.world.get(guid)), &mut self.out);
            self.revise();
        }
    }

    pub(crate) fn select_and_announce(&mut self, guid: Guid) {
        let Some(object) = self.world.get(guid) else {
            return self.out.refuse("Nothing to select");
        };
        self.out.toast(format!("Selected: {}", object.full_name()));
        self.select(Some(guid));
    }
}
