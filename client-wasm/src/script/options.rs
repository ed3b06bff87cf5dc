//! The options, for scripts.

use wasm_bindgen::prelude::*;

use super::Portalspace;
use crate::app;

#[wasm_bindgen]
impl Portalspace {
    pub fn options(&self) -> Result<JsValue, JsValue> {
        js_sys::JSON::parse(&app::with(|app| app.settings.export()))
    }

    pub fn configure(&self, changes: &js_sys::Object) -> Result<(), JsValue> {
        let options = js_sys::Object::assign(&self.options()?.into(), changes);
        let text = String::from(js_sys::JSON::stringify(&options)?);
        app::with(|app| app.settings.import(&text)).map_err(|cause| JsError::new(&cause).into())
    }
}
