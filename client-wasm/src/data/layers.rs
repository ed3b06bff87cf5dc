//! The worker's side of a server's overlay: it opens the stored layers, and stores new ones.

use std::io;

use js_sys::Uint8Array;
use portalspace_dat::{LayerError, Library, PatchLayer, ReadAt, Versions, stack};
use web_sys::{File, FileReaderSync};

use super::{
    overlays::{self, OverlayId},
    store,
};
use crate::dom;

/// Puts the stored layers that fit files of these versions into effect, and gives what the player
/// should be told of the others.
pub(super) async fn open(id: &OverlayId, versions: Versions, library: &Library) -> Option<String> {
    // The browser frees it when the worker ends.
    std::mem::forget(overlays::hold(id).await);
    let (mut layers, mut fault) = (Vec::new(), None);
    for file in overlays::layers(id).await {
        match PatchLayer::open(LayerFile(file.clone())) {
            Ok(layer) => layers.push(layer),
            Err(error) => {
                if matches!(error, LayerError::Damaged) {
                    overlays::remove_layer(id, &file).await;
                }
                fault = Some(error);
            }
        }
    }
    stack(versions, layers).into_iter().for_each(|layer| library.add_layer(layer));
    let server = id.server();
    fault.map(|cause| {
        format!("A stored patch from {server} is left out, because {cause}. It is fetched again.")
    })
}

/// Opens a new layer from its stored copy. If the browser cannot keep one, it also gives what the
/// player should be told.
pub(super) async fn keep(
    id: &OverlayId,
    file: File,
) -> Result<(PatchLayer, Option<String>), LayerError> {
    let fresh = PatchLayer::open(LayerFile(file.clone()))?;
    let cause = match overlays::save(id, fresh.checksum(), &file).await {
        Ok(stored) => match PatchLayer::open(LayerFile(stored)) {
            Ok(layer) => return Ok((layer, None)),
            Err(error) => error.to_string(),
        },
        Err(error) => store::describe(&error),
    };
    Ok((fresh, Some(format!("The server's patches are not kept for next time: {cause}."))))
}

/// It keeps no pages, since an overlay may have hundreds of files.
struct LayerFile(File);

impl ReadAt for LayerFile {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (start, length) = (offset as f64, buffer.len() as f64);
        let bytes = (self.0.slice_with_f64_and_f64(start, start + length))
            .and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece))
            .map_err(|error| io::Error::other(dom::describe(&error)))?;
        if bytes.byte_length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Uint8Array::new(&bytes).copy_to(buffer);
        Ok(())
    }
}
