//! The calls that change something.

use portalspace_base::Guid;
use portalspace_game::Command;
use portalspace_page::settings::Origin;
use wasm_bindgen::prelude::*;

use super::object::Portalspace;
use crate::{app, json::from_js, settings};

type Outcome = Result<(), JsError>;

#[wasm_bindgen]
impl Portalspace {
    pub fn send(&self, command: JsValue) -> Outcome {
        from_js(command).map(app::command)
    }

    pub fn press(&self, control: JsValue) -> Outcome {
        from_js(control).map(Command::Press).map(app::command)
    }

    pub fn release(&self, control: JsValue) -> Outcome {
        from_js(control).map(Command::Release).map(app::command)
    }

    pub fn tap(&self, control: JsValue) -> Outcome {
        self.press(control.clone()).and(self.release(control))
    }

    pub fn face(&self, heading: f32) {
        app::command(Command::Face(heading));
    }

    pub fn select(&self, guid: Option<u32>) {
        app::command(Command::Select(guid.map(Guid)));
    }

    #[wasm_bindgen(js_name = use)]
    pub fn activate(&self, guid: u32) {
        app::command(Command::Activate(Guid(guid)));
    }

    pub fn perform(&self, verb: JsValue, guid: u32) -> Outcome {
        from_js(verb).map(|verb| app::command(Command::Do(verb, Guid(guid))))
    }

    pub fn close(&self, panel: JsValue) -> Outcome {
        from_js(panel).map(Command::Close).map(app::command)
    }

    pub fn say(&self, text: JsValue) -> Outcome {
        from_js(text).map(Command::Say).map(app::command)
    }

    pub fn recall(&self) {
        app::command(Command::Recall);
    }

    pub fn cast(&self, spell: u32) {
        app::command(Command::Cast(spell));
    }

    #[wasm_bindgen(js_name = setPower)]
    pub fn set_power(&self, power: f32) {
        app::command(Command::SetPower(power));
    }

    #[wasm_bindgen(js_name = setRepeat)]
    pub fn set_repeat(&self, on: bool) {
        app::command(Command::SetRepeat(on));
    }

    #[wasm_bindgen(js_name = logOff)]
    pub fn log_off(&self) {
        app::command(Command::LogOff);
    }

    /// It takes the good values, and then throws if there were bad ones.
    pub fn configure(&self, changes: JsValue) -> Result<(), JsValue> {
        let json = js_sys::JSON::stringify(&changes)?.as_string().unwrap_or_default();
        match settings::merge(&json, Origin::Script) {
            Ok(None) => Ok(()),
            Ok(Some(cause)) | Err(cause) => Err(JsError::new(&cause).into()),
        }
    }

    #[wasm_bindgen(js_name = setTimeOfDay)]
    pub fn set_time_of_day(&self, share: Option<f32>) {
        let share = share.filter(|share| share.is_finite()).map(|share| share.rem_euclid(1.0));
        app::change(move |app| {
            if let Some(game) = app.game_mut() {
                game.options.time_of_day = share;
            }
        });
    }

    #[wasm_bindgen(js_name = setBatching)]
    pub fn set_batching(&self, on: bool) {
        app::change(move |app| {
            if let Some(view) = &mut app.view {
                view.renderer.set_batching(on);
            }
        });
    }
}
