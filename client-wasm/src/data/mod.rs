//! The page's side of the data worker, which reads records and builds meshes off the page's thread.

mod layers;
mod local;
mod lock;
mod messages;
mod offer;
pub(crate) mod overlays;
mod parcel;
mod ranges;
mod readers;
mod served;
pub(crate) mod sets;
mod store;
mod tally;
pub(crate) mod worker;

use std::{cell::Cell, rc::Rc};

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use portalspace_dat::{Damage, FileKind, Library, OverlaySummary};
use portalspace_game::DataIterations;
use portalspace_render::Job;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, File, Worker, WorkerOptions, WorkerType};

pub(crate) use self::{
    local::LocalFile,
    messages::{Delay, Refusal, RemoteFile, Reply, Source},
    offer::OfferState,
};
use self::{messages::Request, overlays::OverlayId, parcel::Parcel};
use crate::dom;

/// Records that nothing waits for come after the pictures of things within this many metres.
const READ_AHEAD_DISTANCE: f32 = 120.0;

/// Takes the replies that came together. It must pass each on to [`Data::handle_reply`].
pub(crate) type Handler = fn(Vec<Reply>);

/// Stops its worker when dropped.
pub(crate) struct Data {
    /// Fed by the worker.
    pub(crate) library: Rc<Library>,
    /// Known once the files are open.
    pub(crate) iterations: Option<DataIterations>,
    pub(crate) worker_bytes: u32,
    /// From the files, so far.
    pub(crate) bytes_read: u64,
    pub(crate) delay: Option<Delay>,
    /// The id of the set that is being read. `None` for files that are only on offer.
    pub(crate) set: Option<String>,
    /// The server whose patches lie over the set.
    pub(crate) overlay_id: Option<OverlayId>,
    /// `None` until the files are open, and while the worker adds a layer.
    pub(crate) overlay: Option<OverlaySummary>,
    pub(crate) has_run_jobs: Cell<bool>,
    /// The path of each open file that has not yet been found damaged.
    sound_files: Vec<(FileKind, String)>,
    /// What the worker has found, until it is taken.
    damage: Vec<Damage>,
    /// Until the worker is ready for it.
    source: Option<Source>,
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Data {
    pub(crate) fn start(
        set: Option<(String, OverlayId)>,
        source: Source,
        handler: Handler,
    ) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        // By this `worker.js` knows which build's script goes with the module.
        options.set_name(if cfg!(feature = "webgl2") { "data" } else { "data-webgpu" });
        let worker = Worker::new_with_options("worker.js", &options)?;
        worker.post_message(&wasm_bindgen::module())?;
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                let parcel = Parcel::of(event.unchecked_ref());
                let replies = parcel.items().map(|item| match item {
                    Ok((Reply::Built { renderer, mut built }, bulk)) => {
                        built.bulk = bulk;
                        Reply::Built { renderer, built }
                    }
                    Ok((reply, _)) => reply,
                    Err(error) => {
                        Reply::Trouble(format!("the data worker's answer cannot be read: {error}"))
                    }
                });
                handler(replies.collect())
            }),
            // An error in the worker's code comes with a message, and a failure to fetch it with none.
            EventListener::new(&worker, "error", move |event| {
                handler(vec![match event.has_type::<ErrorEvent>() {
                    true => Reply::Trouble("the data worker has stopped".into()),
                    false => Reply::Unfetched,
                }])
            }),
        ];
        let (set, overlay_id) = set.unzip();
        Ok(Self {
            library: Rc::new(Library::fed()),
            iterations: None,
            worker_bytes: 0,
            bytes_read: 0,
            delay: None,
            set,
            overlay_id,
            overlay: None,
            has_run_jobs: Cell::new(false),
            sound_files: Vec::new(),
            damage: Vec::new(),
            source: Some(source),
            worker,
            _listeners: listeners,
        })
    }

    pub(crate) fn handle_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Started => {
                // As an object, since a file cannot be put into bytes.
                let source = serde_wasm_bindgen::to_value(&(self.source.take(), &self.overlay_id));
                self.post(&source.unwrap_or_default(), &Array::new());
            }
            Reply::Opened { iterations, overlay, paths, .. } => {
                (self.iterations, self.overlay) = (Some(iterations), Some(overlay));
                self.sound_files = paths;
            }
            Reply::Patched { overlay, changed } => {
                self.library.forget(&changed);
                self.overlay = Some(overlay);
            }
            Reply::Damaged(damage) => self.damage.push(damage),
            Reply::Records(records) => {
                records.into_iter().for_each(|(key, answer)| self.library.supply(key, answer))
            }
            Reply::Tick { memory_bytes, bytes_read, delay } => {
                (self.worker_bytes, self.bytes_read, self.delay) = (memory_bytes, bytes_read, delay)
            }
            Reply::Built { .. }
            | Reply::Refused(_)
            | Reply::Trouble(_)
            | Reply::Unfetched
            | Reply::OverlayWarning(_) => {}
        }
    }

    /// The path of a file that has been found damaged, and the cause. Each file is given once.
    pub(crate) fn take_damage(&mut self) -> Option<(String, String)> {
        self.damage.extend(self.library.take_damage());
        let Damage { file, cause } = self.damage.pop()?;
        let place = self.sound_files.iter().position(|&(kind, _)| kind == file)?;
        Some((self.sound_files.remove(place).1, cause))
    }

    /// Has the worker store a layer and put it into effect. A file keeps the bytes out of its memory.
    pub(crate) fn add_layer(&mut self, pieces: Vec<Vec<u8>>) -> Result<(), JsValue> {
        let parts: Array = pieces.into_iter().map(|piece| Uint8Array::from(&*piece)).collect();
        self.overlay = None;
        self.worker.post_message(&File::new_with_u8_array_sequence(&parts, "layer")?.into())
    }

    pub(crate) fn fetch_wanted(&self) {
        let (now, later) = (self.library.take_wanted(), self.library.take_wanted_later());
        for (keys, distance) in [(now, 0.0), (later, READ_AHEAD_DISTANCE)] {
            if !keys.is_empty() {
                self.send(&Request::Records { keys, distance });
            }
        }
    }

    pub(crate) fn run(&self, renderer: u32, jobs: Vec<Job>) {
        if !jobs.is_empty() {
            self.has_run_jobs.set(true);
            self.send(&Request::Jobs { renderer, jobs });
        }
    }

    fn send(&self, request: &Request) {
        let Parcel(buffers) = Parcel::default().with(request, &[]);
        self.post(&buffers, &buffers);
    }

    fn post(&self, message: &JsValue, transfer: &Array) {
        if let Err(error) = self.worker.post_message_with_transfer(message, transfer) {
            tracing::warn!("cannot reach the data worker: {}", dom::describe(&error));
        }
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
