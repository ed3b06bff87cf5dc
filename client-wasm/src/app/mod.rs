//! The owner of the game, the connection, the data files and the renderer. Each frame runs one way:
//! input and datagrams go into the game, and its events and scene come out.
//!
//! Nothing outside runs while the app is being changed. Events wait until the change has ended, and
//! so does a change that is asked for in the middle of another.

mod delays;
mod login;
mod sources;

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
};

use portalspace_game::{
    Bookmark, Command, Creation, Event, Game, Phase, ScriptOptions, Session, ViewLoaded,
};
use portalspace_page::reconnect::Reconnection;
use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};
use wasm_bindgen_futures::spawn_local;

use crate::{
    audio,
    connection::{Account, Connection, Failure},
    data::{Data, Reply, sets},
    dom, memory,
    notices::{self, Topic},
    relay::Relay,
    settings,
    view::View,
};

/// The worker's tick runs the game when no frame has for this many seconds.
const FRAME_OVERDUE: f64 = 0.035;

thread_local! {
    static APP: RefCell<App> = RefCell::default();
    static OBSERVER: Cell<Observer> = const { Cell::new(Observer { handle_event: |_| (), draw: |_| () }) };
    static EVENTS: RefCell<VecDeque<Event>> = const { RefCell::new(VecDeque::new()) };
    static DELIVERING: Cell<bool> = const { Cell::new(false) };
}

/// What shows the app. It is called only while the app is free, so it may read and change it.
#[derive(Clone, Copy)]
pub(crate) struct Observer {
    pub(crate) handle_event: fn(&Event),
    /// It runs once a frame, and is told whether something has happened that should show at once.
    pub(crate) draw: fn(bool),
}

#[derive(Default)]
pub(crate) struct App {
    pub(crate) relay: Option<Relay>,
    pub(crate) view: Option<View>,
    pub(crate) data: Option<Data>,
    pub(crate) connection: Option<Connection>,
    pub(crate) failure: Option<Failure>,
    /// `Some` from a lost connection until the player is back, or the page has stopped trying.
    pub(crate) reconnection: Option<Reconnection>,
    /// It rises whenever an account is left. Nothing that one account saw or typed may outlast it.
    pub(crate) visit: u32,
    /// Milliseconds that a frame takes on this thread, smoothed.
    pub(crate) frame_cpu: f64,
    pub(crate) frames: u32,
    /// They outlast each game, as listeners do.
    pub(crate) scripts: Rc<ScriptOptions>,
    /// Who is logged in, or was until the connection failed.
    account: Option<Account>,
    /// Whether the server has let that account in, and has not turned it away since.
    was_admitted: bool,
    /// Where the player was when the connection was lost.
    bookmark: Option<Bookmark>,
    /// A design whose connection was lost, with its server and its account's name.
    kept_creation: Option<((String, String), Creation)>,
    /// Something has happened that should show at once.
    pub(crate) stirred: bool,
    /// When the last update ended. Counted from its start, slow ticks would queue faster than they ran.
    updated_at: f64,
}

/// `None` in the middle of a change, which only a script that has replaced one of the browser's own
/// functions can meet.
pub(crate) fn read<R>(read: impl FnOnce(&App) -> R) -> Option<R> {
    APP.with(|app| app.try_borrow().ok().map(|app| read(&app)))
}

/// Changes the app, and then delivers the events that this has caused.
pub(crate) fn change(act: impl FnOnce(&mut App) + 'static) {
    if APP.with(|app| app.try_borrow_mut().is_err()) {
        return spawn_local(Box::pin(async { change(act) }));
    }
    APP.with_borrow_mut(|app| {
        act(app);
        app.flush();
    });
    deliver_events();
}

pub(crate) fn command(command: Command) {
    change(|app| app.command(command));
}

pub(crate) fn start(observer: Observer) {
    OBSERVER.set(observer);
    open_view();
    sets::start();
    spawn_local(async {
        let relay = Relay::find().await;
        change(|app| app.meet_relay(relay));
    });
    request_frame();
}

/// The events of a listener's own commands go to the back of the queue.
fn deliver_events() {
    if !DELIVERING.replace(true) {
        while let Some(event) = EVENTS.with_borrow_mut(VecDeque::pop_front) {
            (OBSERVER.get().handle_event)(&event);
        }
        DELIVERING.set(false);
    }
}

fn open_view() {
    spawn_local(async {
        let view = View::open(settings::current().quality).await;
        change(|app| match view {
            Ok(view) => app.view = Some(view),
            Err(cause) => app.fail(Failure::of_page(
                format!("This browser cannot draw the game: {cause}."),
                "Portalspace needs WebGPU or WebGL2. Turn on graphics acceleration in the \
                 browser's settings, or try another browser.",
            )),
        });
    });
}

fn request_frame() {
    thread_local!(static FRAME: Closure<dyn Fn()> = Closure::new(run_frame));
    FRAME
        .with(|frame| dom::window().request_animation_frame(frame.as_ref().unchecked_ref()))
        .unwrap_throw();
}

fn run_frame() {
    let started = dom::now();
    change(App::frame);
    (OBSERVER.get().draw)(APP.with_borrow_mut(|app| std::mem::take(&mut app.stirred)));
    if APP.with_borrow_mut(App::begin_inbox_turn) {
        change(App::read_inbox);
    }
    let ended = dom::now();
    APP.with_borrow_mut(|app| {
        (app.frames, app.updated_at) = (app.frames.wrapping_add(1), ended);
        app.frame_cpu += ((ended - started) * 1000.0 - app.frame_cpu) * 0.1;
    });
    request_frame();
}

impl App {
    pub(crate) fn game(&self) -> Option<&Game> {
        self.connection.as_ref()?.game.as_ref()
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        self.connection.as_mut()?.game.as_mut()
    }

    pub(crate) fn session(&self) -> Option<&Session> {
        self.game()?.session()
    }

    /// The wasm memory of the page and the worker together.
    pub(crate) fn memory_bytes(&self) -> u32 {
        memory::bytes().saturating_add(self.data.as_ref().map_or(0, |data| data.worker_bytes))
    }

    fn command(&mut self, command: Command) {
        self.stirred |= !command.is_aiming();
        if let Some(game) = self.game_mut() {
            game.handle_command(dom::now(), command);
        } else if let Some(refusal) = command.refusal_outside_world() {
            self.announce(refusal);
        }
    }

    fn handle_reply(&mut self, reply: Reply) {
        match &reply {
            Reply::Opened { paths, passed_over, .. } => self.accept_offer(paths, passed_over),
            Reply::Refused(refusal) => self.handle_refusal(refusal),
            Reply::Trouble(cause) => self.handle_trouble(cause),
            Reply::Patched { changed, .. } => self.handle_patched(changed),
            Reply::OverlayWarning(text) => notices::post(Topic::Patches, text.clone()),
            Reply::Unfetched => self.handle_unfetched_worker(),
            Reply::Tick { .. } if dom::now() - self.updated_at > FRAME_OVERDUE => {
                if self.begin_inbox_turn() {
                    self.read_inbox();
                }
                self.update();
                self.updated_at = dom::now();
            }
            _ => {}
        }
        match (reply, &mut self.view, &mut self.data) {
            (Reply::Built { renderer, built }, Some(view), _) => view.accept(renderer, built),
            (reply, _, Some(data)) => data.handle_reply(reply),
            _ => {}
        }
    }

    fn frame(&mut self) {
        if self.view.take_if(|view| view.is_lost()).is_some() {
            tracing::warn!("the GPU device was lost; making a new one");
            open_view();
        }
        if let Some(view) = &mut self.view {
            view.follow(settings::current().quality);
        }
        self.update();
        let game = self.connection.as_ref().and_then(|connection| connection.game.as_ref());
        let scene = game.and_then(|game| match game.phase() {
            Phase::World => game.session()?.scene(),
            _ => game.preview(),
        });
        if let (Some(view), Some(scene)) = (&mut self.view, scene) {
            view.draw(scene);
        }
    }

    fn update(&mut self) {
        self.watch_connection();
        let Some(game) = self.connection.as_mut().and_then(|connection| connection.game.as_mut())
        else {
            return;
        };
        // The calendar moves on while a laptop sleeps, and the page's clock may not.
        game.options.epoch = dom::calendar() - dom::now();
        game.options.scripts.clone_from(&self.scripts);
        game.update(dom::now());
        audio::play(std::iter::from_fn(|| game.poll_voice()), settings::current().volumes);
        game.options.view_loaded = ViewLoaded::Nothing;
        let Some(view) = &mut self.view else { return };
        game.options.viewport = view.viewport();
        for (source, hook) in view.renderer.take_sounds() {
            game.handle_script_sound(source, hook);
        }
        if let Some(scene) =
            game.session().and_then(Session::scene).filter(|_| game.phase() == Phase::Loading)
        {
            // Nothing shows behind the loading screen, and not drawing it makes loading far quicker.
            view.renderer.prepare(scene);
            if view.renderer.progress().is_complete() {
                game.options.view_loaded = ViewLoaded::Surroundings;
            } else if view.renderer.has_all_that_is_close() {
                game.options.view_loaded = ViewLoaded::Close;
            }
        }
    }

    fn flush(&mut self) {
        self.start_game_when_ready();
        while let Some(event) = self.game_mut().and_then(Game::poll_event) {
            self.announce(event);
        }
        if let Some(Connection { socket, game: Some(game), .. }) = &mut self.connection {
            while let Some(transmit) = game.poll_transmit() {
                socket.send(transmit.port, &transmit.bytes);
            }
        }
        self.pass_on_layer();
        self.notice_ending();
        if let Some(data) = self.data.as_ref().filter(|data| data.iterations.is_some()) {
            data.fetch_wanted();
            if let Some(view) = &mut self.view {
                view.send_jobs(data);
            }
        }
        self.report_damage();
    }

    pub(crate) fn announce(&mut self, event: Event) {
        if let Event::Phase(phase) = event {
            self.follow_phase(phase);
        }
        match (&event, &self.connection, &mut self.view) {
            (Event::Will(will), Some(connection), _) => {
                connection.socket.set_will(will.port, &will.bytes)
            }
            (Event::Effect(guid, effect), _, Some(view)) => view.play(*guid, effect),
            _ => {
                self.stirred |= !matches!(
                    event,
                    Event::Sent(_) | Event::Received(_) | Event::Changed(_) | Event::Appraised(..)
                );
                EVENTS.with_borrow_mut(|events| events.push_back(event));
            }
        }
    }
}
