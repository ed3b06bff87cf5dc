//! How the interface learns of changes: it reads the game ten times a second, and at once after a
//! command or an event. Leptos runs only inside a frame, and never while the app is being changed.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    thread::LocalKey,
};

use any_spawner::Executor;
use leptos::prelude::*;
use portalspace_game::{Event, Session};
use portalspace_page::settings::Settings;
use wasm_bindgen::UnwrapThrowExt;

use super::pace;
use crate::{
    app::{self, App},
    dom, settings,
};

/// In play, looking for changes in every frame would cost as much as drawing the world.
const SECONDS_A_TICK: f64 = 0.1;

type Callbacks<F> = RefCell<Vec<Rc<F>>>;
type FrameCallback = dyn Fn(&App, &Session);

thread_local! {
    static TICK: ArcTrigger = ArcTrigger::new();
    static SETTINGS_CHANGED: ArcTrigger = ArcTrigger::new();
    static NEXT_TICK: Cell<f64> = const { Cell::new(0.0) };
    static SETTINGS_SEEN: RefCell<Rc<Settings>> = RefCell::default();
    static ON_EVENT: Callbacks<dyn Fn(&Event)> = const { RefCell::new(Vec::new()) };
    static ON_FRAME: Callbacks<FrameCallback> = const { RefCell::new(Vec::new()) };
    static AFTER_DRAW: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) };
}

/// Given as context, it stops the reading for a window while that is closed.
#[derive(Clone, Copy)]
pub(super) struct Showing(pub(super) Memo<bool>);

/// Tells whether the calling view's window is open. A view in no window always shows.
pub(super) fn follow_showing() -> impl Fn() -> bool + Copy {
    let showing = use_context::<Showing>();
    move || showing.is_none_or(|Showing(showing)| showing.get())
}

pub(super) fn install() {
    // This executor runs only when it is polled.
    Executor::init_futures_executor().unwrap_throw();
}

pub(super) fn draw(stirred: bool) {
    let (now, current) = (dom::now(), settings::current());
    pace::begin_frame(now);
    let changed = !Rc::ptr_eq(&SETTINGS_SEEN.replace(current.clone()), &current);
    if changed {
        SETTINGS_CHANGED.with(Notify::notify);
    }
    if stirred || changed || now >= NEXT_TICK.get() {
        NEXT_TICK.set(now + SECONDS_A_TICK);
        TICK.with(Notify::notify);
    }
    app::read(|app| {
        let Some(session) = app.session() else { return };
        ON_FRAME.with_borrow(|all| all.iter().for_each(|act| act(app, session)));
    });
    Executor::poll_local();
    for act in AFTER_DRAW.take() {
        act();
    }
}

pub(crate) fn handle_event(event: &Event) {
    for listener in ON_EVENT.with_borrow(Vec::clone) {
        listener(event);
    }
}

/// A signal of something in the game. It keeps its last value while the player is outside the world.
pub(super) fn watch<T>(read: impl Fn(&Session) -> T + 'static) -> ReadSignal<T>
where
    T: Default + PartialEq + Send + Sync + 'static,
{
    follow(move || app::read(|app| app.session().map(&read)).flatten())
}

/// Like [`watch`], for what is dear to work out. It reads again only after the game's revision has
/// changed, or a signal that `read` uses has, and in a frame that has time for it.
pub(super) fn watch_changes<T>(read: impl Fn(&Session) -> T + 'static) -> ReadSignal<T>
where
    T: Default + PartialEq + Send + Sync + 'static,
{
    let (value, set_value) = signal(T::default());
    each_change(Box::new(move |session| {
        let new = read(session);
        if new != *value.read_untracked() {
            set_value.set(new);
        }
    }));
    value
}

fn each_change(act: Box<dyn Fn(&Session)>) {
    let revision = watch_app(|app| Some((app.visit, app.session()?.revision())));
    let is_showing = follow_showing();
    Effect::new(move || {
        if is_showing() && revision.get().is_some() && pace::has_time() {
            app::read(|app| app.session().map(&act));
        }
    });
}

pub(super) fn watch_app<T>(read: impl Fn(&App) -> T + 'static) -> ReadSignal<T>
where
    T: Default + PartialEq + Send + Sync + 'static,
{
    follow(move || app::read(&read))
}

fn follow<T>(read: impl Fn() -> Option<T> + 'static) -> ReadSignal<T>
where
    T: Default + PartialEq + Send + Sync + 'static,
{
    let (value, set_value) = signal(untrack(&read).unwrap_or_default());
    each_tick(move || {
        if let Some(new) = read().filter(|new| *new != *value.read_untracked()) {
            set_value.set(new);
        }
    });
    value
}

/// It also runs when a signal that it reads has changed.
pub(super) fn each_tick(act: impl FnMut() + 'static) {
    // Boxed, so that all callers share one copy of the effect's code.
    repeat(Box::new(act));
}

fn repeat(mut act: Box<dyn FnMut()>) {
    let is_showing = follow_showing();
    Effect::new(move || {
        if is_showing() {
            TICK.with(Track::track);
            act();
        }
    });
}

/// For what moves with the world, such as the radar. It follows no signal, which would cost more
/// than most of these do.
pub(super) fn each_frame(act: impl FnMut(&App, &Session) + 'static) {
    let (act, showing) = (RefCell::new(act), use_context::<Showing>());
    let act = move |app: &App, session: &Session| {
        if showing.is_none_or(|Showing(showing)| showing.get_untracked()) {
            act.borrow_mut()(app, session);
        }
    };
    register(&ON_FRAME, Rc::new(act));
}

/// The settings. A closure that calls this runs again when they change.
pub(super) fn settings() -> Rc<Settings> {
    SETTINGS_CHANGED.with(Track::track);
    settings::current()
}

/// Hears the game's events for as long as the calling view lasts, also while it is hidden.
pub(super) fn on_event(listener: impl Fn(&Event) + 'static) {
    register(&ON_EVENT, Rc::new(listener));
}

/// Keeps `callback` in `list` for as long as the calling view lasts.
fn register<F: ?Sized>(list: &'static LocalKey<Callbacks<F>>, callback: Rc<F>) {
    list.with_borrow_mut(|all| all.push(callback.clone()));
    let own = StoredValue::new_local(callback);
    on_cleanup(move || {
        list.with_borrow_mut(|all| all.retain(|it| !Rc::ptr_eq(it, &own.read_value())))
    });
}

/// Waits until the DOM is up to date, as moving the focus must.
pub(super) fn after_draw(act: impl FnOnce() + 'static) {
    AFTER_DRAW.with_borrow_mut(|waiting| waiting.push(Box::new(act)));
}
