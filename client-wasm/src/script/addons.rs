//! What the host of add-ons, `www/addons`, needs of the client beyond `window.portalspace`. These are
//! exports of the module, which `boot.js` hands to it.

use std::{cell::RefCell, rc::Rc};

use glam::Vec2;
use js_sys::Function;
use portalspace_base::Guid;
use portalspace_game::{ChatKind, ChatLine, Event, Panel};
use wasm_bindgen::prelude::*;

use crate::{
    app,
    json::{from_js, name_of, to_js},
    ui,
};

thread_local! {
    static ON_COMMAND: RefCell<Option<Function>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
pub fn permission_for(command: JsValue) -> Result<Option<String>, JsError> {
    let command = from_js(command)?;
    let permission = app::read(|app| app.session()?.permission_for(&command)).flatten();
    Ok(permission.as_ref().map(name_of))
}

/// It is null until the relay has answered.
#[wasm_bindgen]
pub fn forbidden_to_add_ons() -> Result<JsValue, JsError> {
    to_js(&app::read(|app| Some(app.relay.as_ref()?.forbidden_to_add_ons.clone())).flatten())
}

#[wasm_bindgen]
pub fn is_chat_command(word: &str) -> bool {
    portalspace_game::is_chat_command(word)
}

#[wasm_bindgen]
pub fn claim_chat_commands(names: JsValue, listener: Function) -> Result<(), JsError> {
    let names = from_js(names)?;
    ON_COMMAND.set(Some(listener));
    app::change(|app| Rc::make_mut(&mut app.scripts).commands = names);
    Ok(())
}

#[wasm_bindgen]
pub fn print_line(text: String, is_error: bool) {
    let kind = if is_error { ChatKind::Error } else { ChatKind::System };
    app::change(move |app| app.announce(Event::Chat(ChatLine { kind, text, speaker: None })));
}

#[wasm_bindgen]
pub fn reshape_frame(id: &str, name: &str, width: f32, height: f32) {
    ui::reshape(id, name, Vec2::new(width, height));
}

#[wasm_bindgen]
pub fn set_extra_toolbar_rows(rows: u8) {
    ui::set_extra_rows(rows);
}

#[wasm_bindgen]
pub fn open_add_on_window(number: u8) {
    app::change(move |app| {
        app.stirred = true;
        if let Some(game) = app.game_mut() {
            game.open_add_on_window(number);
        }
    });
}

#[wasm_bindgen]
pub fn is_add_on_window_open(number: u8) -> bool {
    app::read(|app| app.session().is_some_and(|it| it.is_open(Panel::AddOn(number)))) == Some(true)
}

#[wasm_bindgen]
pub fn label_point(guid: u32) -> Result<JsValue, JsError> {
    to_js(&app::read(|app| app.session()?.label_point(Guid(guid))).flatten())
}

pub(super) fn handle_event(event: &Event) {
    if let Event::AddOnCommand(name, rest) = event
        && let Some(listener) = ON_COMMAND.with_borrow(Clone::clone)
    {
        _ = listener.call2(&JsValue::NULL, &name.into(), &rest.into());
    }
}
