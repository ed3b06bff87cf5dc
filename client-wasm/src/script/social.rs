//! The player's ties, and what is being asked, examined or read, for scripts.

use wasm_bindgen::prelude::*;

use super::{Portalspace, from_js, to_js};
use crate::app;

#[wasm_bindgen]
impl Portalspace {
    pub fn circle(&self) -> JsValue {
        app::with(|app| to_js(&app.session().map(|session| session.social())))
    }

    pub fn prefers(&self, preference: JsValue) -> Result<bool, JsError> {
        let preference = from_js(preference)?;
        Ok(app::with(|app| app.session().is_some_and(|session| session.prefers(preference))))
    }

    pub fn question(&self) -> JsValue {
        app::with(|app| to_js(&app.session().and_then(|session| session.question())))
    }

    pub fn examination(&self) -> JsValue {
        app::with(|app| to_js(&app.session().and_then(|session| session.examination())))
    }

    pub fn book(&self) -> JsValue {
        app::with(|app| to_js(&app.session().and_then(|session| session.book())))
    }
}
