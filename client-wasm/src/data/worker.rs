//! The data worker. It has the files, so its reads can wait and nothing in its library is ever pending.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
};

use gloo_events::EventListener;
use gloo_timers::callback::{Interval, Timeout};
use js_sys::Date;
use portalspace_dat::{ChooseError, Chosen, Library, choose};
use portalspace_game::DataIterations;
use portalspace_render::Job;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, File, MessageEvent};

use super::{
    layers,
    messages::{Refusal, Reply, Request, Source},
    overlays::OverlayId,
    parcel::Parcel,
    readers, tally,
};
use crate::dom;

/// A little over a physics step.
const TICK_MILLISECONDS: u32 = 40;
/// Small, since the renderer keeps what was built and few records are wanted twice.
const LIBRARY_BYTES: usize = 2 << 20;
/// How long jobs may run at a stretch. Browsers rest 4 ms between one timer and the next.
const TURN_MILLISECONDS: f64 = 30.0;
/// How long results are gathered for one message.
const PARCEL_MILLISECONDS: f64 = 4.0;

thread_local! {
    static SERVING: Cell<bool> = const { Cell::new(false) };
    /// Each with its renderer. A turn is due whenever there are any.
    static JOBS: RefCell<VecDeque<(u32, Job)>> = const { RefCell::new(VecDeque::new()) };
}

/// The first message is the source and its overlay. The rest are requests, or new layers as files.
pub(crate) fn start() {
    EventListener::once(&scope(), "message", |event| {
        let source = event.unchecked_ref::<MessageEvent>().data();
        wasm_bindgen_futures::spawn_local(async {
            send(&open(source).await.unwrap_or_else(Reply::Refused));
        });
    })
    .forget();
    Interval::new(TICK_MILLISECONDS, || {
        send(&Reply::Tick { memory_bytes: crate::memory::bytes(), bytes_read: tally::bytes_read() })
    })
    .forget();
    send(&Reply::Started);
}

pub(crate) fn report_trouble(cause: &str) {
    send(&Reply::Trouble(cause.to_owned()));
}

async fn open(source: JsValue) -> Result<Reply, Refusal> {
    let (source, overlay): (_, Option<OverlayId>) =
        serde_wasm_bindgen::from_value(source).map_err(refusal)?;
    // A stored set was checked when it was added, and each check of a served one is a round trip.
    let is_new = matches!(source, Source::Local(_));
    // A folder may hold files that cannot be read, and that matter to nobody.
    let trouble = |cause: &str| {
        if SERVING.get() {
            report_trouble(cause);
        }
    };
    let readers = readers::open(source, trouble).await;
    let readers = readers.map_err(|error| refusal(dom::describe(&error)))?;
    let chosen = choose(readers).and_then(|it| if is_new { it.spot_checked() } else { Ok(it) });
    let Chosen { files, paths, rejected } = chosen.map_err(|error| match &error {
        ChooseError::Tie { paths, .. } => Refusal { tie: paths.clone(), ..refusal(&error) },
        ChooseError::Missing { rejected, found, .. } if rejected.is_empty() => {
            Refusal { found: found.clone(), ..refusal(&error) }
        }
        _ => refusal(error),
    })?;
    let iterations = DataIterations::of(&files).map_err(refusal)?;
    let passed_over = rejected.iter().map(ToString::to_string).collect();
    let library = Library::new(files).with_budget(LIBRARY_BYTES);
    if let Some(id) = &overlay
        && let Some(warning) = layers::open(id, iterations.into(), &library).await
    {
        send(&Reply::OverlayWarning(warning));
    }
    let opened = Reply::Opened { iterations, overlay: library.overlay(), paths, passed_over };
    serve(library, overlay);
    Ok(opened)
}

fn refusal(cause: impl ToString) -> Refusal {
    Refusal { cause: cause.to_string(), tie: Vec::new(), found: Vec::new() }
}

/// Records are answered at once and jobs wait their turn, since the player stands still for ground
/// that has not arrived but not for a picture.
fn serve(library: Library, overlay: Option<OverlayId>) {
    SERVING.set(true);
    let library = Rc::new(library);
    dom::listen(&scope(), "message", move |event: &MessageEvent| {
        if let (Ok(file), Some(id)) = (event.data().dyn_into(), &overlay) {
            return wasm_bindgen_futures::spawn_local(patch(id.clone(), file, library.clone()));
        }
        for request in Parcel::of(event).items() {
            match request {
                Ok((Request::Records(keys), _)) => {
                    let answers = keys.into_iter().map(|key| (key, library.answer(key)));
                    send(&Reply::Records(answers.collect()));
                }
                Ok((Request::Jobs { renderer, jobs }, _)) => JOBS.with_borrow_mut(|queue| {
                    if queue.is_empty() {
                        take_a_turn(library.clone());
                    }
                    queue.extend(jobs.into_iter().map(|job| (renderer, job)));
                }),
                Err(_) => report_trouble("the data worker got a request that it cannot answer"),
            }
        }
    });
}

async fn patch(id: OverlayId, file: File, library: Rc<Library>) {
    match layers::keep(&id, file).await {
        Ok((layer, warning)) => {
            if let Some(warning) = warning {
                send(&Reply::OverlayWarning(warning));
            }
            let changed = layer.keys();
            library.add_layer(layer);
            send(&Reply::Patched { overlay: library.overlay(), changed });
        }
        Err(cause) => report_trouble(&format!("the server's patch was lost, because {cause}")),
    }
}

/// Runs some jobs, once the messages that are waiting have been heard.
fn take_a_turn(library: Rc<Library>) {
    let turn = move || {
        let started = Date::now();
        while !JOBS.with_borrow(VecDeque::is_empty) {
            if Date::now() - started > TURN_MILLISECONDS {
                return take_a_turn(library);
            }
            post(fill_a_parcel(&library));
        }
    };
    Timeout::new(0, turn).forget();
}

fn fill_a_parcel(library: &Library) -> Parcel {
    let (started, mut parcel) = (Date::now(), Parcel::default());
    while let Some((renderer, job)) = JOBS.with_borrow_mut(VecDeque::pop_front) {
        let mut built = job.run(library);
        let bulk = std::mem::take(&mut built.bulk);
        parcel = parcel.with(&Reply::Built { renderer, built }, &bulk);
        if Date::now() - started > PARCEL_MILLISECONDS {
            break;
        }
    }
    for damage in library.take_damage() {
        parcel = parcel.with(&Reply::Damaged(damage), &[]);
    }
    parcel
}

fn send(reply: &Reply) {
    post(Parcel::default().with(reply, &[]));
}

fn post(Parcel(buffers): Parcel) {
    // This fails only when the page has gone.
    let _ = scope().post_message_with_transfer(&buffers, &buffers);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
