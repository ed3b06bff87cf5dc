//! The data worker, which has the files. Work that needs bytes from the relay is set aside until they
//! have come, so it holds up nothing else.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    sync::Arc,
};

use gloo_events::EventListener;
use gloo_timers::callback::{Interval, Timeout};
use js_sys::{Date, Function, Promise};
use portalspace_dat::{Answer, ChooseError, Chosen, Key, Library, ReadAt, choose};
use portalspace_game::DataIterations;
use portalspace_render::Job;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, File, MessageEvent};

use super::{
    layers,
    messages::{Refusal, Reply, Request, Source},
    overlays::OverlayId,
    parcel::Parcel,
    readers,
    served::{self, Misses},
    tally,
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
/// How many bytes of records are. Both sides copy a message, and wasm never gives memory back.
const RECORDS_BYTES: usize = 256 << 10;

thread_local! {
    /// Once the files are open.
    static LIBRARY: RefCell<Option<Rc<Library>>> = const { RefCell::new(None) };
    /// Until then, what lets the opening go on when a request has ended.
    static OPENING: Cell<Option<Function>> = const { Cell::new(None) };
    /// Nearest first. A turn is due whenever there are any.
    static JOBS: RefCell<VecDeque<Task>> = const { RefCell::new(VecDeque::new()) };
    static WAITING_JOBS: RefCell<Vec<(Misses, Task)>> = const { RefCell::new(Vec::new()) };
    static WAITING_RECORDS: RefCell<Vec<(Misses, Wanted)>> = const { RefCell::new(Vec::new()) };
}

/// A record, and the distance in metres at which a job would be as urgent.
type Wanted = (Key, f32);

struct Task {
    renderer: u32,
    job: Job,
    /// The records that were pending when it last ran. It runs again when all can be read.
    lacking: Vec<Key>,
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
        resume();
        let (memory_bytes, bytes_read) = (crate::memory::bytes(), tally::bytes_read());
        send(&Reply::Tick { memory_bytes, bytes_read, delay: served::delay() })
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
        if LIBRARY.with_borrow(Option::is_some) {
            report_trouble(cause);
        }
    };
    let readers = readers::open(source, trouble).await;
    let readers = readers.map_err(|error| refusal(dom::describe(&error)))?;
    let readers: Vec<(String, Arc<dyn ReadAt>)> =
        readers.into_iter().map(|(path, reader)| (path, reader.into())).collect();
    let (chosen, iterations) = loop {
        let chosen =
            choose(readers.clone()).and_then(|it| if is_new { it.spot_checked() } else { Ok(it) });
        let iterations = chosen.as_ref().ok().map(|it| DataIterations::of(&it.files));
        if Misses::take().is_empty() {
            break (chosen, iterations);
        }
        advance_downloads();
        let arrival = Promise::new(&mut |resolve, _| OPENING.set(Some(resolve)));
        let _ = dom::outcome::<JsValue>(arrival).await;
    };
    let Chosen { files, paths, rejected } = chosen.map_err(|error| match &error {
        ChooseError::Tie { paths, .. } => Refusal { tie: paths.clone(), ..refusal(&error) },
        ChooseError::Missing { rejected, found, .. } if rejected.is_empty() => {
            Refusal { found: found.clone(), ..refusal(&error) }
        }
        _ => refusal(error),
    })?;
    let iterations = iterations.unwrap_throw().map_err(refusal)?;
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
    let library = Rc::new(library);
    LIBRARY.set(Some(library.clone()));
    dom::listen(&scope(), "message", move |event: &MessageEvent| {
        if let (Ok(file), Some(id)) = (event.data().dyn_into(), &overlay) {
            return wasm_bindgen_futures::spawn_local(patch(id.clone(), file, library.clone()));
        }
        for request in Parcel::of(event).items() {
            match request {
                Ok((Request::Records { keys, distance }, _)) => {
                    answer(keys.into_iter().map(|key| (key, distance)).collect(), &library)
                }
                Ok((Request::Jobs { renderer, jobs }, _)) => {
                    for job in jobs {
                        enqueue(Task { renderer, job, lacking: Vec::new() }, &library);
                    }
                }
                Err(_) => report_trouble("the data worker got a request that it cannot answer"),
            }
        }
        advance_downloads();
    });
}

fn answer(records: Vec<Wanted>, library: &Library) {
    let (mut answers, mut bytes) = (Vec::new(), 0);
    for wanted @ (key, distance) in records {
        served::set_distance(distance);
        let (answer, misses) = (library.answer(key), Misses::take());
        if let Answer::Bytes(record) = &answer {
            bytes += record.len();
        }
        match answer {
            Answer::Pending => WAITING_RECORDS.with_borrow_mut(|all| all.push((misses, wanted))),
            answer => answers.push((key, answer)),
        }
        if bytes > RECORDS_BYTES {
            send(&Reply::Records(std::mem::take(&mut answers)));
            bytes = 0;
        }
    }
    if !answers.is_empty() {
        send(&Reply::Records(answers));
    }
}

fn enqueue(task: Task, library: &Rc<Library>) {
    JOBS.with_borrow_mut(|queue| {
        if queue.is_empty() {
            take_a_turn(library.clone());
        }
        let place = queue.partition_point(|it| it.job.distance <= task.job.distance);
        queue.insert(place, task);
    });
}

/// Goes on with whatever was waiting for pages that have come.
fn resume() {
    advance_downloads();
    if let Some(opening) = OPENING.take() {
        let _ = opening.call0(&JsValue::NULL);
    }
    let Some(library) = LIBRARY.with_borrow(Clone::clone) else { return };
    let records = WAITING_RECORDS.with_borrow_mut(|all| {
        all.extract_if(.., |(misses, _)| misses.have_come()).map(|(_, it)| it).collect()
    });
    answer(records, &library);
    WAITING_JOBS.with_borrow_mut(|all| {
        for (_, task) in all.extract_if(.., |(misses, _)| misses.have_come()) {
            enqueue(task, &library);
        }
    });
    advance_downloads();
    served::trim(
        JOBS.with_borrow(VecDeque::is_empty)
            && WAITING_JOBS.with_borrow(Vec::is_empty)
            && WAITING_RECORDS.with_borrow(Vec::is_empty),
    );
}

fn advance_downloads() {
    if let Err(cause) = served::advance(resume) {
        report_trouble(&cause);
    }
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
            advance_downloads();
        }
    };
    Timeout::new(0, turn).forget();
}

fn fill_a_parcel(library: &Library) -> Parcel {
    let (started, mut parcel) = (Date::now(), Parcel::default());
    while let Some(mut task) = JOBS.with_borrow_mut(VecDeque::pop_front) {
        served::set_distance(task.job.distance);
        task.lacking.retain(|&key| matches!(library.answer(key), Answer::Pending));
        let built = task.lacking.is_empty().then(|| task.job.run(library));
        task.lacking.extend(library.take_wanted());
        match (built, Misses::take()) {
            (Some(mut built), misses) if misses.is_empty() => {
                let bulk = std::mem::take(&mut built.bulk);
                parcel = parcel.with(&Reply::Built { renderer: task.renderer, built }, &bulk);
            }
            (_, misses) => WAITING_JOBS.with_borrow_mut(|all| all.push((misses, task))),
        }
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
