//! Rust values to JavaScript's and back, in the shapes that JSON has.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsError, JsValue};

/// It fails for a whole number that JavaScript cannot hold, which a server could send.
pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(in_words)
}

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(in_words)
}

/// How scripts, attributes and style sheets spell a value of one of the game's enums.
pub(crate) fn name_of(value: &impl Serialize) -> String {
    to_js(value).ok().and_then(|name| name.as_string()).unwrap_or_default()
}

fn in_words(error: serde_wasm_bindgen::Error) -> JsError {
    JsError::new(error.to_string().trim_start_matches("Error: "))
}
