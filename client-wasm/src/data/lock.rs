//! Locks that all tabs share (Web Locks). The browser frees those of a tab or worker that has gone.

use js_sys::{Array, Function, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

/// Long enough for a tab or a worker that is closing to let go.
const BRIEF_MILLISECONDS: u32 = 2500;

// web-sys has this only among its unstable interfaces.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"])]
    fn request(name: &str, options: &JsValue, granted: &JsValue) -> Result<Promise, JsValue>;
}

#[derive(Serialize)]
struct Options {
    mode: &'static str,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    signal: JsValue,
}

/// Held until dropped.
pub(super) struct Lock {
    release: Function,
}

impl Lock {
    pub(super) async fn shared(name: &str) -> Result<Self, JsValue> {
        Self::take(name, Options { mode: "shared", signal: JsValue::UNDEFINED }).await
    }

    pub(super) async fn sole(name: &str) -> Result<Self, JsValue> {
        Self::take(name, Options { mode: "exclusive", signal: JsValue::UNDEFINED }).await
    }

    /// `None` if someone else keeps hold of it.
    pub(super) async fn sole_if_free(name: &str) -> Option<Self> {
        let signal = AbortSignal::timeout_with_u32(BRIEF_MILLISECONDS).into();
        Self::take(name, Options { mode: "exclusive", signal }).await.ok()
    }

    async fn take(name: &str, options: Options) -> Result<Self, JsValue> {
        let ((granted, grant), (released, release)) = (promise(), promise());
        let hold = Closure::once_into_js(move || grant.call0(&JsValue::NULL).map(|_| released));
        let options = serde_wasm_bindgen::to_value(&options)?;
        let refused = request(&format!("portalspace/{name}"), &options, &hold)?;
        JsFuture::from(Promise::race(&Array::of2(&granted, &refused))).await?;
        Ok(Self { release })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.release.call0(&JsValue::NULL);
    }
}

/// A promise, and the function that fulfils it.
fn promise() -> (Promise, Function) {
    let mut fulfil = None;
    (Promise::new(&mut |resolve, _| fulfil = Some(resolve)), fulfil.unwrap_throw())
}
