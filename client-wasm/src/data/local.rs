//! The player's own files, as they were dropped or chosen.

use std::{collections::VecDeque, ops::Range};

use js_sys::{Array, Promise};
use portalspace_base::SharedSort;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};

use crate::dom::outcome;

/// How far below a dropped folder to look, and at how many names, so that a whole drive does not
/// take minutes.
const MAX_DEPTH: usize = 4;
const MAX_NAMES: usize = 20_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LocalFile {
    /// From the dropped folder's own name down.
    pub(super) path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub(super) file: File,
}

impl LocalFile {
    /// What a file input holds, nearest the top first.
    pub(crate) fn chosen(list: &FileList) -> Vec<Self> {
        let named = |file: File| {
            let path = js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok();
            let path = path.and_then(|path| path.as_string()).filter(|path| !path.is_empty());
            Self { path: path.unwrap_or_else(|| file.name()), file }
        };
        let mut files: Vec<_> =
            (0..list.length()).filter_map(|i| list.item(i)).map(named).collect();
        files.shared_sort_by_key(|file| file.path.matches('/').count());
        files.truncate(MAX_NAMES);
        files
    }

    /// What was dropped, and what is in it. Call this inside the event: afterwards `drop` is empty.
    pub(crate) fn dropped(drop: &DataTransfer) -> impl Future<Output = Vec<Self>> + use<> {
        let items = drop.items();
        let entries =
            (0..items.length()).filter_map(|i| items.get(i)?.webkit_get_as_entry().ok()?);
        let entries: VecDeque<_> = entries.collect();
        let plain = drop.files().map(|list| Self::chosen(&list)).unwrap_or_default();
        async {
            // A drop that does not come from the file system has files but no entries.
            let found = files_under(entries).await;
            if found.is_empty() { plain } else { found }
        }
    }

    pub(super) fn size(&self) -> u64 {
        self.file.size() as u64
    }

    pub(super) fn slice(&self, range: Range<u64>) -> Result<Blob, JsValue> {
        self.file.slice_with_f64_and_f64(range.start as f64, range.end as f64)
    }
}

/// Nearest first. What cannot be opened is passed over.
async fn files_under(mut entries: VecDeque<FileSystemEntry>) -> Vec<LocalFile> {
    let (mut files, mut names) = (Vec::new(), entries.len());
    while let Some(entry) = entries.pop_front() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        if entry.is_file() {
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file =
                Promise::new(&mut |give, fail| entry.file_with_callback_and_callback(&give, &fail));
            files.extend(outcome(file).await.map(|file| LocalFile { path, file }));
        } else if path.matches('/').count() <= MAX_DEPTH {
            let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
            // It gives a hundred or so at a time.
            let next_batch = || {
                outcome::<Array>(Promise::new(&mut |give, fail| {
                    if reader.read_entries_with_callback_and_callback(&give, &fail).is_err() {
                        let _ = fail.call0(&JsValue::NULL);
                    }
                }))
            };
            while names < MAX_NAMES
                && let Ok(batch) = next_batch().await
                && batch.length() > 0
            {
                names += batch.length() as usize;
                entries.extend(batch.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
            }
        }
    }
    files
}
