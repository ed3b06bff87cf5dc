//! The barber: new looks are tried on the player's own body, which nobody else sees until they are kept.

use std::sync::Arc;

use fastrand::Rng;
use portalspace_base::scene::{Look, Scene};
use portalspace_dat::Missing;
use portalspace_protocol::message::{
    Action, BarberChoices, GameEvent, IntProperty, Property, PropertyUpdate, RecordProperty,
    ServerMessage,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Refusal;
use crate::{ChatKind, Choice, ChoiceField, Panel, Shade, context::Context, creation::Restyle};

/// Seconds. ACE does not answer a change that it refuses.
const PATIENCE: f64 = 10.0;
/// The time of day at which looks are tried, so that their colours can be told apart at night too.
const DAYLIGHT: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BarberCommand {
    /// Shows the window again. The server waits for as long as the character stays in the world.
    Open,
    /// Takes one of a choice's options, counting from 0.
    Choose(Choice, usize),
    /// From 0 to 1.
    Shade(Shade, f64),
    Ornament(bool),
    Shuffle,
    /// Goes back to how the character looks.
    Revert,
    /// Keeps the looks once the player has confirmed it, which ends the visit.
    Finish,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "Barber")]
pub struct BarberView {
    pub choices: Vec<ChoiceField>,
    pub shades: Vec<(Shade, f64)>,
    /// The crown, flames or floating of some heritages, by name, and whether the character has it.
    pub ornament: Option<(&'static str, bool)>,
}

#[derive(Default)]
pub(crate) struct Barber {
    visit: Option<Visit>,
    /// What has been asked of the server, and when.
    asked: Option<(BarberChoices, f64)>,
    /// Whether the camera has been turned to the player's face.
    has_camera: bool,
}

struct Visit {
    before: BarberChoices,
    /// `None` until its records have arrived.
    restyle: Option<Restyle>,
    preview: Option<Arc<Look>>,
    random: Rng,
}

impl Barber {
    pub(crate) fn view(&self) -> Option<BarberView> {
        let restyle = self.visit.as_ref()?.restyle.as_ref()?;
        Some(BarberView {
            choices: restyle.choices(),
            shades: restyle.shades(),
            ornament: restyle.ornament().map(|name| (name, restyle.ornamented)),
        })
    }

    pub(crate) fn handle_command(
        &mut self,
        command: BarberCommand,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let visit = self.visit.as_mut().ok_or("No barber is waiting for you")?;
        let restyle = visit.restyle.as_mut().ok_or("The barber is not ready yet")?;
        // The question holds the looks as they were.
        cx.questions.withdraw_own();
        match command {
            BarberCommand::Open => cx.panels.open(Panel::Barber),
            BarberCommand::Choose(choice, option) => restyle.choose(choice, option)?,
            BarberCommand::Shade(shade, value) => restyle.shade(shade, value),
            BarberCommand::Ornament(on) => restyle.ornamented = on,
            BarberCommand::Shuffle => restyle.shuffle(&mut visit.random),
            BarberCommand::Revert => visit.restyle = None,
            BarberCommand::Finish if !restyle.server_knows_style() => {
                return Err("The server would refuse this hair style; choose another".into());
            }
            BarberCommand::Finish => {
                let choices = restyle.request(&cx.world.library);
                let choices =
                    choices.map_err(|cause| format!("These looks cannot be had: {cause}"))?;
                let question = "Keep these looks? Another change takes another visit to a barber.";
                cx.confirm(question.into(), Action::FinishBarber(choices));
            }
        }
        Ok(())
    }

    /// Sends the looks that the player has said yes to.
    pub(crate) fn finish(&mut self, choices: BarberChoices, cx: &mut Context) {
        (self.visit, self.asked) = (None, Some((choices, cx.now)));
        cx.send_confirmed(Action::FinishBarber(choices));
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &mut Context) {
        match *message {
            ServerMessage::Event { event: GameEvent::StartBarber(before), .. } => {
                let random = Rng::with_seed(cx.now.to_bits());
                self.visit = Some(Visit { before, restyle: None, preview: None, random });
                cx.panels.open(Panel::Barber);
            }
            ServerMessage::ObjDescEvent { object, .. } if object == cx.world.player => {
                let Some((choices, _)) = self.asked.take() else { return };
                cx.out.toast("You have your new looks");
                // ACE keeps the new body, but tells nobody of it before the next login.
                let property = Property::Record(RecordProperty::SETUP, choices.setup);
                let update = PropertyUpdate { sequence: 0, object: None, property };
                let message = ServerMessage::UpdateProperty(update);
                cx.world.handle_message(cx.now, message, false, &mut cx.out);
            }
            _ => {}
        }
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        if self.asked.take_if(|(_, since)| cx.now - *since > PATIENCE).is_some() {
            cx.out.log(ChatKind::Error, "The server did not accept your new looks.");
        }
        if let Some(visit) = self.visit.as_mut().filter(|_| cx.panels.is_open(Panel::Barber))
            && let Err(cause) = visit.update(cx)
            && cause != Missing::Pending
        {
            let text = format!("The data files do not describe your looks: {cause}.");
            cx.out.log(ChatKind::Error, text);
            self.visit = None;
        }
        let is_open = cx.panels.keep_open_if(Panel::Barber, self.visit.is_some());
        match (std::mem::replace(&mut self.has_camera, is_open), is_open) {
            (false, true) => cx.camera.look_at_face(),
            (true, false) => {
                cx.camera.reset();
                if self.visit.is_some() {
                    let text = "The barber waits until you log off. Type /barber to go on.";
                    cx.out.log(ChatKind::System, text);
                }
            }
            _ => {}
        }
    }

    /// Shows the looks that are being tried, and hides whoever stands before them, as a barber does.
    pub(crate) fn draw(&self, scene: &mut Scene, cx: &Context) {
        let Some(visit) = self.visit.as_ref().filter(|_| self.has_camera) else { return };
        scene.time_of_day = Some(DAYLIGHT);
        for drawn in &mut scene.objects {
            if let Some(preview) = visit.preview.as_ref().filter(|_| drawn.guid == cx.world.player)
            {
                drawn.look = preview.clone();
            } else if drawn.translucency > 0.0 {
                drawn.translucency = 1.0;
            }
        }
    }
}

impl Visit {
    fn update(&mut self, cx: &Context) -> Result<(), Missing> {
        let (library, player) = (&cx.world.library, cx.world.get(cx.world.player));
        let worn = &player.ok_or(Missing::Pending)?.look;
        let restyle = match &self.restyle {
            Some(restyle) => restyle,
            None => {
                let kind = [IntProperty::HERITAGE, IntProperty::GENDER];
                let kind = kind.map(|property| cx.character.count(property)).into();
                self.restyle.insert(Restyle::of(kind, &self.before, worn, library)?)
            }
        };
        let look = restyle.look(worn, library)?;
        if self.preview.as_deref() != Some(&look) {
            self.preview = Some(Arc::new(look));
        }
        Ok(())
    }
}
