//! Looks into the picture and how it is made.

use glam::Vec2;
use wasm_bindgen::prelude::*;

use super::Portalspace;
use crate::app;

#[wasm_bindgen]
impl Portalspace {
    pub fn pick(&self, x: f32, y: f32) -> Option<u32> {
        app::with(|app| Some(app.session()?.pick(Vec2::new(x, y))?.0))
    }

    #[wasm_bindgen(js_name = setBatching)]
    pub fn set_batching(&self, on: bool) {
        app::with(|app| app.view.iter_mut().for_each(|view| view.renderer.set_batching(on)));
    }
}
