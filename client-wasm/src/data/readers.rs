//! The worker's ways of reading a file: from the relay, from the player's disk, or from the store.

use std::io;

use js_sys::{Function, Promise, Reflect, Uint8Array};
use portalspace_dat::ReadAt;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    FileReaderSync, FileSystemFileHandle, FileSystemReadWriteOptions, FileSystemSyncAccessHandle,
};

use super::{
    local::LocalFile, messages::Source, ranges::RangeReader, served::ServedFile, store,
    tally::count_read,
};
use crate::dom;

/// Each file with its path. `trouble` hears of a read that has failed for good.
pub(super) async fn open(
    source: Source,
    trouble: fn(&str),
) -> Result<Vec<(String, Box<dyn ReadAt>)>, JsValue> {
    let mut readers: Vec<(String, Box<dyn ReadAt>)> = Vec::new();
    match source {
        Source::Served(files) => {
            for file in files {
                readers.push((file.name.clone(), Box::new(ServedFile::open(file))));
            }
        }
        Source::Local(files) => {
            for file in files {
                readers.push((file.path.clone(), Box::new(over_blob(file, trouble))));
            }
        }
        Source::Stored(id) => {
            let (files, lock) = store::open(&id).await?;
            // The browser frees it when the worker ends.
            std::mem::forget(lock);
            for (path, file) in files {
                readers.push((path.clone(), over_stored(path, &file, trouble).await?));
            }
        }
    }
    Ok(readers)
}

/// A read takes a millisecond however small it is, so this reads by pages.
fn over_blob(file: LocalFile, trouble: fn(&str)) -> RangeReader {
    RangeReader::new(file.size(), move |range| {
        let bytes = FileReaderSync::new()
            .and_then(|reader| reader.read_as_array_buffer(&file.slice(range.clone())?))
            .map(|buffer| Uint8Array::new(&buffer).to_vec());
        let whole = bytes.ok().filter(|bytes| bytes.len() as u64 == range.end - range.start);
        whole
            .ok_or_else(|| format!("{} has been moved or changed, or is locked", file.path))
            .inspect_err(|cause| trouble(cause))
    })
}

/// An access handle is far quicker than a blob, but where the browser has no read-only kind it
/// would shut every other tab out.
async fn over_stored(
    path: String,
    file: &FileSystemFileHandle,
    trouble: fn(&str),
) -> Result<Box<dyn ReadAt>, JsValue> {
    let get = |object: &JsValue, name: &str| Reflect::get(object, &name.into());
    let has_modes = get(&js_sys::global(), "FileSystemSyncAccessHandle")
        .and_then(|class| Reflect::has(&get(&class, "prototype")?, &"mode".into()));
    if has_modes != Ok(true) {
        let file = dom::outcome(file.get_file()).await?;
        return Ok(Box::new(over_blob(LocalFile { path, file }, trouble)));
    }
    // web-sys has the mode only among its unstable interfaces.
    let create: Function = get(file, "createSyncAccessHandle")?.unchecked_into();
    let opening = create.call1(file, &js_sys::JSON::parse(r#"{"mode":"read-only"}"#)?)?;
    let handle: FileSystemSyncAccessHandle = dom::outcome(Promise::from(opening)).await?;
    Ok(Box::new(Stored { size: handle.get_size()? as u64, handle, path, trouble }))
}

struct Stored {
    handle: FileSystemSyncAccessHandle,
    size: u64,
    path: String,
    trouble: fn(&str),
}

impl ReadAt for Stored {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let options = FileSystemReadWriteOptions::new();
        options.set_at_f64(offset as f64);
        count_read(buffer.len());
        match self.handle.read_with_u8_array_and_options(buffer, &options) {
            Ok(count) if count as usize == buffer.len() => Ok(()),
            Ok(_) => Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) => {
                let cause = format!("{}: {}", self.path, dom::describe(&error));
                (self.trouble)(&cause);
                Err(io::Error::other(cause))
            }
        }
    }
}
