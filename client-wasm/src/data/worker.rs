//! The data worker. It has the files, so its reads can wait and nothing in its library is ever pending.

use gloo_timers::callback::Interval;
use portalspace_dat::{Library, choose};
use portalspace_game::DataIterations;
use portalspace_render::Job;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::{RemoteFile, Reply, Request, pack, ranges::RangeReader, unpack};
use crate::dom;

/// A little over a physics step.
const TICK_MILLISECONDS: u32 = 40;

pub(crate) fn start() {
    let mut library = None;
    dom::listen(&scope(), "message", move |event: &MessageEvent| {
        match (postcard::from_bytes(&unpack(event)), &library) {
            (Ok(Request::Open(files)), _) => match open(files) {
                Ok((opened, iterations)) => {
                    library = Some(opened);
                    send(&Reply::Opened(iterations));
                }
                Err(cause) => report_trouble(&cause),
            },
            (Ok(Request::Records(keys)), Some(library)) => {
                let answers = library
                    .files()
                    .map(|files| keys.into_iter().map(|key| (key, files.answer(key))).collect());
                send(&Reply::Records(answers.unwrap_or_default()));
            }
            (Ok(Request::Job { renderer, job }), Some(library)) => match Job::from_bytes(job) {
                Ok(job) => send(&Reply::Built { renderer, built: &job.run(library).to_bytes() }),
                Err(error) => report_trouble(&error.to_string()),
            },
            _ => report_trouble("the data worker got a request that it cannot answer"),
        }
    });
    Interval::new(TICK_MILLISECONDS, || send(&Reply::Tick { memory_bytes: crate::memory_bytes() }))
        .forget();
    send(&Reply::Started);
}

pub(crate) fn report_trouble(cause: &str) {
    send(&Reply::Trouble(cause.to_owned()));
}

fn open(files: Vec<RemoteFile>) -> Result<(Library, DataIterations), String> {
    let sources = files
        .into_iter()
        .map(|file| (file.name.clone(), RangeReader::over_http(file, report_trouble)));
    let files = choose(sources).map_err(|error| error.to_string())?.files;
    let iterations = DataIterations::of(&files).map_err(|error| error.to_string())?;
    Ok((Library::new(files), iterations))
}

fn send(reply: &Reply<'_>) {
    let (message, transfer) = pack(reply);
    // This fails only when the page has gone.
    let _ = scope().post_message_with_transfer(&message, &transfer);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
