//! Sets of data files, kept in the browser's private file system (OPFS).
//!
//! ```text
//! portalspace-sets/ID/client_portal.dat ...   as the player gave them, under their usual names
//! portalspace-sets/ID/set.json                the manifest
//! ```
//!
//! The manifest is written last and removed first, and nothing changes in between. Readers share
//! the lock named ID; whoever writes or removes holds it alone.

use js_sys::{Array, Promise, Reflect};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    File, FileSystemDirectoryHandle as Folder, FileSystemFileHandle, FileSystemGetDirectoryOptions,
    FileSystemGetFileOptions, FileSystemRemoveOptions, FileSystemWritableFileStream,
    StorageManager,
};

use super::{local::LocalFile, lock::Lock};
use crate::{
    dom::{self, outcome},
    json::{from_js, to_js},
};

const TOP: &str = "portalspace-sets";
const MANIFEST: &str = "set.json";
const VERSION: u32 = 1;
pub(super) const IN_USE: &str = "another tab is using it; close that first";
/// The browser moves each piece by itself, so no byte passes through the page or the worker.
const PIECE_BYTES: u64 = 8 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Array, js_name = fromAsync, catch)]
    pub(super) fn collect(items: &JsValue) -> Result<Promise, JsValue>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    pub(super) name: String,
    /// Of all the files together.
    pub(super) bytes: u64,
    files: Vec<String>,
}

/// What a set's folder holds.
#[derive(Debug, PartialEq)]
pub(super) enum Found {
    Whole(Manifest),
    /// A copy that is under way, or was interrupted.
    Unfinished,
    Unreadable(&'static str),
}

impl Manifest {
    pub(super) fn new(name: String, files: &[LocalFile]) -> Self {
        let bytes = files.iter().map(LocalFile::size).sum();
        let files = files.iter().map(|file| file.path.clone()).collect();
        Self { version: VERSION, name, bytes, files }
    }
}

/// Each set's id, and what is there.
pub(super) async fn list() -> Result<Vec<(String, Found)>, JsValue> {
    let ids: Array = outcome(collect(&top().await?.keys())?).await?;
    let mut sets = Vec::new();
    for id in ids.iter().filter_map(|id| id.as_string()) {
        let found = inspect(&id).await;
        sets.push((id, found));
    }
    Ok(sets)
}

/// A set's files by name, and the lock that keeps other tabs from removing them.
pub(super) async fn open(id: &str) -> Result<(Vec<(String, FileSystemFileHandle)>, Lock), JsValue> {
    let lock = Lock::shared(id).await?;
    let Found::Whole(manifest) = inspect(id).await else {
        return Err("the browser no longer has this set".into());
    };
    let (folder, mut files) = (folder(id).await?, Vec::new());
    for name in manifest.files {
        let file = outcome(folder.get_file_handle(&name)).await;
        let file = file.map_err(|_| format!("the browser has lost its copy of {name}"))?;
        files.push((name, file));
    }
    Ok((files, lock))
}

/// Copies a set in. `progress` hears of the bytes done, and may end the copy with an error. A copy
/// that fails leaves nothing behind.
pub(super) async fn save(
    id: &str,
    manifest: &Manifest,
    files: &[LocalFile],
    progress: impl Fn(u64) -> Result<(), JsValue>,
) -> Result<(), JsValue> {
    let top = top().await?;
    if matches!(inspect(id).await, Found::Whole(_)) {
        return Ok(());
    }
    // Another tab may be copying the same files.
    let _lock = Lock::sole(id).await?;
    match inspect(id).await {
        Found::Whole(_) => return Ok(()),
        Found::Unreadable(cause) => return Err(cause.into()),
        Found::Unfinished => {}
    }
    // Asks the browser not to clear the set when the disk runs low. It may say no.
    let _ = storage()?.persist();
    let copy = async {
        let (folder, mut done) = (make_folder(&top, id).await?, 0);
        for file in files {
            write(&folder, &file.path, async |stream| {
                // Chromium takes a blob that does not fit for one that it cannot read.
                JsFuture::from(stream.truncate_with_f64(file.size() as f64)?).await?;
                for start in (0..file.size()).step_by(PIECE_BYTES as usize) {
                    progress(done + start)?;
                    let piece = file.slice(start..start + PIECE_BYTES)?;
                    JsFuture::from(stream.write_with_blob(&piece)?).await?;
                }
                Ok(())
            })
            .await?;
            done += file.size();
        }
        let text = String::from(js_sys::JSON::stringify(&to_js(manifest)?)?);
        write(&folder, MANIFEST, async |stream| {
            progress(done)?;
            JsFuture::from(stream.write_with_str(&text)?).await.map(drop)
        })
        .await
    };
    let copied = copy.await;
    if copied.is_err() {
        // If this fails too, the next visit sweeps up.
        let _ = delete(id).await;
    }
    copied
}

pub(super) async fn remove(id: &str) -> Result<(), JsValue> {
    let _lock = Lock::sole_if_free(id).await.ok_or(IN_USE)?;
    delete(id).await
}

/// Removes an unfinished copy that no tab is working on, and says whether it did.
pub(super) async fn sweep(id: &str) -> bool {
    let Some(_lock) = Lock::sole_if_free(id).await else { return false };
    inspect(id).await == Found::Unfinished && delete(id).await.is_ok()
}

/// Why [`save`] failed.
pub(super) fn describe(error: &JsValue) -> String {
    match error_name(error).as_str() {
        "QuotaExceededError" => "the browser has no room; remove a set, or free some disk".into(),
        "NotReadableError" | "NotFoundError" => "a file has moved, or the disk is full".into(),
        _ => dom::describe(error),
    }
}

async fn inspect(id: &str) -> Found {
    let text = async {
        let handle: FileSystemFileHandle =
            outcome(folder(id).await?.get_file_handle(MANIFEST)).await?;
        JsFuture::from(outcome::<File>(handle.get_file()).await?.text()).await
    };
    match text.await {
        Ok(text) => parse(&text.as_string().unwrap_or_default()),
        Err(error) if error_name(&error) == "NotFoundError" => Found::Unfinished,
        Err(_) => Found::Unreadable("the browser cannot read it"),
    }
}

fn parse(text: &str) -> Found {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // A file is empty until the stream that writes it has closed.
    if text.is_empty() {
        return Found::Unfinished;
    }
    let json = js_sys::JSON::parse(text).unwrap_or_default();
    match from_js(json.clone()) {
        Ok(Versioned { version }) if version > VERSION => {
            Found::Unreadable("a later release stored it")
        }
        _ => from_js(json).map_or(Found::Unreadable("it is damaged"), Found::Whole),
    }
}

/// The file gets its contents all at once, and only if `fill` succeeds.
pub(super) async fn write(
    folder: &Folder,
    name: &str,
    fill: impl AsyncFnOnce(&FileSystemWritableFileStream) -> Result<(), JsValue>,
) -> Result<(), JsValue> {
    let create = FileSystemGetFileOptions::new();
    create.set_create(true);
    let file: FileSystemFileHandle =
        outcome(folder.get_file_handle_with_options(name, &create)).await?;
    if !Reflect::has(&file, &"createWritable".into())? {
        return Err("this browser is too old to store files".into());
    }
    let stream: FileSystemWritableFileStream = outcome(file.create_writable()).await?;
    let filled = fill(&stream).await;
    let ended = JsFuture::from(if filled.is_ok() { stream.close() } else { stream.abort() }).await;
    filled.and(ended.map(drop))
}

async fn delete(id: &str) -> Result<(), JsValue> {
    if let Ok(folder) = folder(id).await {
        // An unfinished set has none.
        let _ = JsFuture::from(folder.remove_entry(MANIFEST)).await;
    }
    remove_whole(&top().await?, id).await
}

/// Removes a file or a folder, if there is one.
pub(super) async fn remove_whole(parent: &Folder, name: &str) -> Result<(), JsValue> {
    let whole = FileSystemRemoveOptions::new();
    whole.set_recursive(true);
    match JsFuture::from(parent.remove_entry_with_options(name, &whole)).await {
        Err(error) if error_name(&error) != "NotFoundError" => Err(error),
        _ => Ok(()),
    }
}

async fn folder(id: &str) -> Result<Folder, JsValue> {
    outcome(top().await?.get_directory_handle(id)).await
}

async fn top() -> Result<Folder, JsValue> {
    top_folder(TOP).await
}

pub(super) async fn top_folder(name: &str) -> Result<Folder, JsValue> {
    make_folder(&outcome(storage()?.get_directory()).await?, name).await
}

pub(super) async fn make_folder(parent: &Folder, name: &str) -> Result<Folder, JsValue> {
    let create = FileSystemGetDirectoryOptions::new();
    create.set_create(true);
    outcome(parent.get_directory_handle_with_options(name, &create)).await
}

/// Of the page or of the worker.
fn storage() -> Result<StorageManager, JsValue> {
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into())?;
    let storage = Reflect::get(&navigator, &"storage".into())?;
    match Reflect::has(&storage, &"getDirectory".into()) {
        Ok(true) => Ok(storage.unchecked_into()),
        _ if Reflect::get(&js_sys::global(), &"isSecureContext".into())?.is_truthy() => {
            Err("this browser cannot store files".into())
        }
        _ => Err("browsers store files only for pages on https".into()),
    }
}

fn error_name(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map(|error| error.name().into()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn version_1_opens_whole() {
        let stored = r#"{"version":1,"name":"Retail","bytes":5000000000,"files":["a.dat"]}"#;
        let (name, files) = ("Retail".into(), vec!["a.dat".into()]);
        let expected = Manifest { version: 1, name, bytes: 5_000_000_000, files };
        assert_eq!(parse(stored), Found::Whole(expected));
    }

    #[wasm_bindgen_test]
    fn only_an_empty_manifest_counts_as_unfinished() {
        assert_eq!(parse(""), Found::Unfinished);
        assert_eq!(parse(r#"{"version":2}"#), Found::Unreadable("a later release stored it"));
        assert_eq!(parse("{broken"), Found::Unreadable("it is damaged"));
    }
}
