//! The radar and the sound, for scripts.

use wasm_bindgen::prelude::*;

use super::{Portalspace, list, to_js};
use crate::{app, audio};

#[wasm_bindgen]
impl Portalspace {
    pub fn radar(&self) -> JsValue {
        list(|session| session.radar().blips().map(|blip| to_js(&blip)).collect())
    }

    pub fn coordinates(&self) -> JsValue {
        app::with(|app| to_js(&app.session().and_then(|it| it.radar().coordinates())))
    }

    pub fn sound(&self) -> JsValue {
        to_js(&audio::figures())
    }
}
