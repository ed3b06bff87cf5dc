//! The character list, the design, the sheet and magic, for scripts.

use portalspace_game::{Game, Session};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Portalspace, list, to_js};
use crate::app;

#[derive(Serialize)]
struct Listed<'a> {
    guid: u32,
    name: &'a str,
    deleted: bool,
}

#[derive(Serialize)]
struct Bar<T> {
    bar: usize,
    spells: T,
}

#[wasm_bindgen]
impl Portalspace {
    pub fn characters(&self) -> JsValue {
        app::with(|app| {
            let all = app.game().into_iter().flat_map(Game::characters);
            let all = all.map(|it| Listed {
                guid: it.guid.0,
                name: &it.name,
                deleted: it.deletion_seconds != 0,
            });
            to_js(&all.collect::<Vec<_>>())
        })
    }

    pub fn refusal(&self) -> JsValue {
        app::with(|app| to_js(&app.game().and_then(Game::refusal)))
    }

    pub fn design(&self) -> JsValue {
        app::with(|app| to_js(&app.game().and_then(Game::creation)))
    }

    pub fn sheet(&self) -> JsValue {
        // Experience is 64 bits on the wire, and a server could send more than a number holds.
        let sheet = app::with(|app| app.session().and_then(Session::sheet));
        sheet.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
    }

    #[wasm_bindgen(js_name = spellBar)]
    pub fn spell_bar(&self) -> JsValue {
        let bar = app::with(|app| app.session().map(Session::spell_bar));
        to_js(&bar.map(|(bar, spells)| Bar { bar, spells }))
    }

    pub fn components(&self, spell: Option<u32>) -> JsValue {
        list(|session| {
            let found = spell.map_or_else(|| session.components(), |it| session.components_for(it));
            found.iter().map(to_js).collect()
        })
    }

    pub fn enchantments(&self) -> JsValue {
        list(|session| session.enchantments().iter().map(to_js).collect())
    }
}
