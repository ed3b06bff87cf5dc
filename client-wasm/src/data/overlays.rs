//! The patches that servers have sent, kept in the browser's private file system (OPFS).
//!
//! ```text
//! portalspace-patches/SERVER/CHECKSUM.layer
//! ```
//!
//! A layer's file gets its contents all at once and never changes, so several tabs can play on one
//! overlay and add to it. They share the lock named after it; whoever removes it holds that alone.

use std::cell::RefCell;

use js_sys::{Array, decode_uri_component, encode_uri_component};
use portalspace_base::SharedSort;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, FileSystemDirectoryHandle as Folder, FileSystemFileHandle};

use super::{lock::Lock, store};
use crate::dom::outcome;

const TOP: &str = "portalspace-patches";
/// A file that the browser is still writing has another ending.
const ENDING: &str = ".layer";

thread_local! {
    static LIST: RefCell<Vec<(OverlayId, u64)>> = const { RefCell::new(Vec::new()) };
}

/// Names one server of one relay, and so its overlay.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct OverlayId(String);

impl OverlayId {
    /// `relay` is the relay's address.
    pub(crate) fn new(server: &str, relay: &str) -> Self {
        Self(format!("{}@{}", encode_uri_component(server), encode_uri_component(relay)))
    }

    pub(crate) fn server(&self) -> String {
        let name = self.0.split('@').next().unwrap_or_default();
        decode_uri_component(name).map_or_else(|_| name.into(), String::from)
    }

    fn lock_name(&self) -> String {
        format!("patches/{}", self.0)
    }
}

/// Each overlay with its bytes, as of the last [`relist`].
pub(crate) fn list() -> Vec<(OverlayId, u64)> {
    LIST.with_borrow(Vec::clone)
}

pub(crate) fn relist() {
    spawn_local(async {
        let mut list = Vec::new();
        for id in names(top().await).await.into_iter().map(OverlayId) {
            let bytes = layers(&id).await.iter().map(|file| file.size() as u64).sum();
            list.extend((bytes > 0).then_some((id, bytes)));
        }
        LIST.set(list);
    });
}

/// The caller must have stopped reading it.
pub(crate) async fn remove(id: &OverlayId) -> Result<(), JsValue> {
    let _lock = Lock::sole_if_free(&id.lock_name()).await.ok_or(store::IN_USE)?;
    let removed = store::remove_whole(&top().await?, &id.0).await;
    relist();
    removed
}

/// Keeps other tabs from removing an overlay. A browser that has no locks stores no files either.
pub(super) async fn hold(id: &OverlayId) -> Option<Lock> {
    Lock::shared(&id.lock_name()).await.ok()
}

/// An overlay's files. One that cannot be had is left out, and the server then sends it again.
pub(super) async fn layers(id: &OverlayId) -> Vec<File> {
    let mut files = Vec::new();
    for name in names(folder(id).await).await.iter().filter(|name| name.ends_with(ENDING)) {
        files.extend(layer(id, name).await.ok());
    }
    files
}

/// Gives the stored copy.
pub(super) async fn save(id: &OverlayId, checksum: u64, file: &File) -> Result<File, JsValue> {
    let name = format!("{checksum:016x}{ENDING}");
    // Another tab may have been sent the same, and be reading its copy.
    let _lock = Lock::sole(&format!("{}/{name}", id.lock_name())).await?;
    if let Ok(stored) = layer(id, &name).await {
        return Ok(stored);
    }
    let folder = store::make_folder(&top().await?, &id.0).await?;
    store::write(&folder, &name, async |stream| {
        // Chromium takes a blob that does not fit for one that it cannot read.
        JsFuture::from(stream.truncate_with_f64(file.size())?).await?;
        JsFuture::from(stream.write_with_blob(file)?).await.map(drop)
    })
    .await?;
    layer(id, &name).await
}

pub(super) async fn remove_layer(id: &OverlayId, file: &File) {
    if let Ok(folder) = folder(id).await {
        // If this fails, the next visit tries again.
        let _ = store::remove_whole(&folder, &file.name()).await;
    }
}

/// A file is empty if the tab that was writing it has gone.
async fn layer(id: &OverlayId, name: &str) -> Result<File, JsValue> {
    let handle: FileSystemFileHandle = outcome(folder(id).await?.get_file_handle(name)).await?;
    let file: File = outcome(handle.get_file()).await?;
    if file.size() > 0.0 { Ok(file) } else { Err("it is empty".into()) }
}

/// What is in a folder, if there is one.
async fn names(folder: Result<Folder, JsValue>) -> Vec<String> {
    let listed = async { outcome::<Array>(store::collect(&folder?.keys())?).await };
    let mut names: Vec<_> =
        listed.await.unwrap_or_default().iter().filter_map(|name| name.as_string()).collect();
    names.shared_sort_by(Ord::cmp);
    names
}

async fn folder(id: &OverlayId) -> Result<Folder, JsValue> {
    outcome(top().await?.get_directory_handle(&id.0)).await
}

async fn top() -> Result<Folder, JsValue> {
    store::top_folder(TOP).await
}
