//! The object itself. The files beside this one give it its methods.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::dom;

#[wasm_bindgen]
pub(super) struct Portalspace;

pub(crate) fn install() {
    let object = JsValue::from(Portalspace);
    // wasm-bindgen adds this, and after it no other call would work for any add-on.
    Reflect::delete_property(&Object::get_prototype_of(&object), &"free".into()).unwrap_throw();
    Reflect::set(&dom::window(), &"portalspace".into(), &object).unwrap_throw();
}
