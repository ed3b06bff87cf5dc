//! The page's side of the data worker, which reads records and builds meshes off the page's thread.

mod ranges;
pub(crate) mod worker;

use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use portalspace_dat::{Answer, Key, Library};
use portalspace_game::DataIterations;
use portalspace_render::Job;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::dom;

/// A data file that a relay serves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RemoteFile {
    pub(crate) name: String,
    pub(crate) url: String,
    pub(crate) size: u64,
    pub(crate) etag: String,
}

#[derive(Serialize, Deserialize)]
enum Request<'a> {
    Open(Vec<RemoteFile>),
    Records(Vec<Key>),
    /// `renderer` tells one renderer's jobs from its successor's.
    Job {
        renderer: u32,
        #[serde(with = "serde_bytes")]
        job: &'a [u8],
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply<'a> {
    Started,
    Opened(DataIterations),
    Records(Vec<(Key, Answer)>),
    Built {
        renderer: u32,
        #[serde(with = "serde_bytes")]
        built: &'a [u8],
    },
    /// A worker's timers keep running in a hidden tab, where the page's do not.
    Tick {
        memory_bytes: u32,
    },
    /// The files cannot be opened, or can no longer be read.
    Trouble(String),
}

/// Stops its worker when dropped.
pub(crate) struct Data {
    /// Fed by the worker.
    pub(crate) library: Rc<Library>,
    /// Known once the files are open.
    pub(crate) iterations: Option<DataIterations>,
    pub(crate) worker_bytes: u32,
    files: Vec<RemoteFile>,
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Data {
    /// `handler` must pass each reply on to [`Self::handle_reply`].
    pub(crate) fn start(files: Vec<RemoteFile>, handler: fn(Reply<'_>)) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("worker.js", &options)?;
        worker.post_message(&wasm_bindgen::module())?;
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                if let Ok(reply) = postcard::from_bytes(&unpack(event.unchecked_ref())) {
                    handler(reply);
                }
            }),
            EventListener::new(&worker, "error", move |_| {
                handler(Reply::Trouble("the data worker has stopped".into()))
            }),
        ];
        Ok(Self {
            library: Rc::new(Library::fed()),
            iterations: None,
            worker_bytes: 0,
            files,
            worker,
            _listeners: listeners,
        })
    }

    pub(crate) fn handle_reply(&mut self, reply: Reply<'_>) {
        match reply {
            Reply::Started => self.send(&Request::Open(self.files.clone())),
            Reply::Opened(iterations) => self.iterations = Some(iterations),
            Reply::Records(records) => {
                records.into_iter().for_each(|(key, answer)| self.library.supply(key, answer))
            }
            Reply::Tick { memory_bytes } => self.worker_bytes = memory_bytes,
            Reply::Built { .. } | Reply::Trouble(_) => {}
        }
    }

    pub(crate) fn fetch_wanted(&self) {
        let keys = self.library.take_wanted();
        if !keys.is_empty() {
            self.send(&Request::Records(keys));
        }
    }

    pub(crate) fn run(&self, renderer: u32, job: &Job) {
        self.send(&Request::Job { renderer, job: &job.to_bytes() });
    }

    fn send(&self, request: &Request<'_>) {
        let (message, transfer) = pack(request);
        if let Err(error) = self.worker.post_message_with_transfer(&message, &transfer) {
            tracing::warn!("cannot reach the data worker: {}", dom::describe(&error));
        }
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// A message, and the list that moves its buffer to the other thread instead of copying it.
fn pack(value: &impl Serialize) -> (JsValue, Array) {
    let bytes = Uint8Array::from(&postcard::to_allocvec(value).unwrap_or_default()[..]);
    let transfer = Array::of1(&bytes.buffer());
    (bytes.into(), transfer)
}

fn unpack(event: &MessageEvent) -> Vec<u8> {
    event.data().unchecked_into::<Uint8Array>().to_vec()
}
