//! The page's one owner of state. Each frame runs one way: input and datagrams go into the game, and
//! its events and scene come out to the panels and the renderer.

mod sources;

use std::cell::RefCell;

use portalspace_game::{Command, Ending, Event, Game, Phase, Session};
use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};

use crate::{
    audio,
    connection::{Account, Connection},
    data::{
        Data, Reply,
        sets::{self, SERVED, Sets},
    },
    dom,
    panels::Panels,
    relay::Relay,
    script,
    settings::Settings,
    socket::SocketEvent,
    view::View,
};

/// The worker's tick runs the game when no frame has for this many seconds.
const FRAME_OVERDUE: f64 = 0.035;

thread_local! {
    static APP: RefCell<App> = RefCell::new(App::new());
}

pub(crate) struct App {
    pub(crate) settings: Settings,
    pub(crate) panels: Panels,
    pub(crate) relay: Option<Relay>,
    pub(crate) view: Option<View>,
    pub(crate) data: Option<Data>,
    pub(crate) sets: Sets,
    pub(crate) connection: Option<Connection>,
    pub(crate) failure: Option<Failure>,
    /// Milliseconds that a frame takes on this thread, smoothed.
    pub(crate) frame_cpu: f64,
    pub(crate) frames: u32,
    last_account: Option<Account>,
    /// When the last update ended. Counted from its start, slow ticks would queue faster than they ran.
    updated_at: f64,
}

/// Why play cannot go on, and what to try.
pub(crate) struct Failure {
    pub(crate) cause: String,
    pub(crate) advice: &'static str,
    /// Logging in again cannot help; only loading the page afresh can.
    pub(crate) fatal: bool,
}

impl Failure {
    pub(crate) fn of_connection(cause: String, advice: &'static str) -> Self {
        Self { cause, advice, fatal: false }
    }

    fn of_page(cause: String, advice: &'static str) -> Self {
        Self { cause, advice, fatal: true }
    }
}

/// Runs `act` on the app, then delivers whatever it caused.
pub(crate) fn with<R>(act: impl FnOnce(&mut App) -> R) -> R {
    let result = APP.with_borrow_mut(|app| {
        let result = act(app);
        app.flush();
        result
    });
    // Only now, since listeners may call back in.
    script::deliver();
    result
}

/// Sends the game a command. Some DOM events, such as a blur, are set off by the app's own changes
/// to the page while it is busy; their commands wait until it has finished.
pub(crate) fn command(command: Command) {
    if APP.with(|app| app.try_borrow_mut().is_ok()) {
        with(|app| app.command(command));
    } else {
        wasm_bindgen_futures::spawn_local(async { with(|app| app.command(command)) });
    }
}

pub(crate) fn start() {
    open_view();
    sets::start();
    wasm_bindgen_futures::spawn_local(async {
        let relay = Relay::find().await;
        with(|app| app.meet_relay(relay));
    });
    request_frame();
}

fn open_view() {
    wasm_bindgen_futures::spawn_local(async {
        let view = View::open(with(|app| app.settings.quality)).await;
        with(|app| {
            match view {
            Ok(view) => app.view = Some(view),
            Err(cause) => app.fail(Failure::of_page(
                format!("This browser cannot draw the game: {cause}."),
                "Portalspace needs WebGPU or WebGL2. Turn on graphics acceleration in the browser's settings, or try another browser.",
            )),
        }
        });
    });
}

fn request_frame() {
    thread_local! {
        static FRAME: Closure<dyn FnMut()> = Closure::new(|| {
            with(App::frame);
            request_frame();
        });
    }
    FRAME
        .with(|frame| dom::window().request_animation_frame(frame.as_ref().unchecked_ref()))
        .unwrap_throw();
}

impl App {
    fn new() -> Self {
        Self {
            settings: Settings::load(),
            panels: Panels::default(),
            relay: None,
            view: None,
            data: None,
            sets: Sets::default(),
            connection: None,
            failure: None,
            frame_cpu: 0.0,
            frames: 0,
            last_account: None,
            updated_at: 0.0,
        }
    }

    pub(crate) fn game(&self) -> Option<&Game> {
        self.connection.as_ref()?.game.as_ref()
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        self.connection.as_mut()?.game.as_mut()
    }

    pub(crate) fn session(&self) -> Option<&Session> {
        self.game()?.session()
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.panels.stir();
        match self.game_mut() {
            Some(game) => game.handle_command(dom::now(), command),
            None => {
                command.refusal_outside_world().into_iter().for_each(|event| self.announce(&event))
            }
        }
    }

    pub(crate) fn log_in(&mut self, account: Account) {
        let Some((relay, server)) =
            self.relay.as_ref().and_then(|relay| Some((relay, relay.servers.get(account.server)?)))
        else {
            return;
        };
        let Some(set) = self.sets.choice(relay, &server.name, &self.settings).map(str::to_owned)
        else {
            self.failure = None;
            return self.sets.note =
                format!("Add or choose the data files for {} first.", server.name);
        };
        let handler = |event| with(|app| app.handle_socket(event));
        let opened = relay
            .socket_url(server)
            .and_then(|url| Connection::open(&url, account.clone(), handler));
        (self.failure, self.last_account) = (None, Some(account));
        match opened {
            Ok(connection) => {
                self.connection = Some(connection);
                self.open_set(set);
            }
            Err(cause) => self.fail(Failure::of_connection(
                cause,
                "Its operator can change that; see the hosting guide.",
            )),
        }
    }

    pub(crate) fn retry(&mut self) {
        match self.last_account.clone() {
            Some(account) if self.failure.as_ref().is_some_and(|failure| !failure.fatal) => {
                self.log_in(account)
            }
            _ => dom::window().location().reload().unwrap_throw(),
        }
    }

    /// The wasm memory of the page and the worker together.
    pub(crate) fn memory_bytes(&self) -> u32 {
        crate::memory_bytes().saturating_add(self.data.as_ref().map_or(0, |data| data.worker_bytes))
    }

    fn meet_relay(&mut self, relay: Result<Relay, String>) {
        let relay = match relay {
            Ok(relay) => relay,
            Err(cause) => {
                return self
                    .fail(Failure::of_page(cause, "Check that it is running, then try again."));
            }
        };
        crate::panels::screens::offer(&relay, &self.settings);
        let one_click = relay.servers.iter().any(|server| relay.dictates_files(&server.name));
        self.relay = Some(relay);
        if one_click {
            self.open_set(SERVED.into());
        }
    }

    fn handle_socket(&mut self, event: SocketEvent) {
        if let Some(Err(failure)) =
            self.connection.as_mut().map(|connection| connection.handle_socket(event))
        {
            self.fail(failure);
        }
    }

    fn handle_reply(&mut self, reply: Reply) {
        match &reply {
            Reply::Opened { paths, passed_over, .. } => self.accept_offer(paths, passed_over),
            Reply::Refused(refusal) => self.handle_refusal(refusal),
            Reply::Trouble(cause) => self.handle_trouble(cause),
            Reply::Tick { .. } if dom::now() - self.updated_at > FRAME_OVERDUE => {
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
        let started = dom::now();
        if self.view.take_if(|view| view.is_lost()).is_some() {
            tracing::warn!("the GPU device was lost; making a new one");
            open_view();
        }
        self.view.iter_mut().for_each(|view| view.follow(self.settings.quality));
        self.update();
        let game = self.connection.as_ref().and_then(|connection| connection.game.as_ref());
        let scene = game.and_then(|game| match game.phase() {
            Phase::World => game.session()?.scene(),
            _ => game.preview(),
        });
        if let (Some(view), Some(scene)) = (&mut self.view, scene) {
            view.draw(scene);
        }
        crate::panels::refresh(self);
        self.frames = self.frames.wrapping_add(1);
        self.updated_at = dom::now();
        self.frame_cpu += ((self.updated_at - started) * 1000.0 - self.frame_cpu) * 0.1;
    }

    fn update(&mut self) {
        let Some(game) = self.connection.as_mut().and_then(|connection| connection.game.as_mut())
        else {
            return;
        };
        game.update(dom::now());
        audio::play(std::iter::from_fn(|| game.poll_voice()), self.settings.volumes);
        let Some(view) = &mut self.view else { return game.options.view_pending = true };
        game.options.viewport = view.viewport();
        view.renderer
            .take_sounds()
            .for_each(|(source, hook)| game.handle_script_sound(source, hook));
        if let Some(scene) =
            game.session().and_then(Session::scene).filter(|_| game.phase() == Phase::Loading)
        {
            // Nothing shows behind the loading screen, and not drawing it makes loading far quicker.
            view.renderer.prepare(scene);
            game.options.view_pending = !view.renderer.progress().is_complete();
        }
    }

    fn flush(&mut self) {
        if let (Some(connection), Some(data)) = (&mut self.connection, &self.data)
            && let Err(failure) = connection.start_when_ready(data)
        {
            self.fail(failure);
        }
        while let Some(event) = self.game_mut().and_then(Game::poll_event) {
            self.announce(&event);
        }
        if let Some(Connection { socket, game: Some(game), .. }) = &mut self.connection {
            while let Some(transmit) = game.poll_transmit() {
                socket.send(transmit.port, &transmit.bytes);
            }
            match game.ending().map(|ending| (ending, ending.to_string())) {
                Some((Ending::Left, _)) => self.connection = None,
                Some((_, cause)) => self.fail(Failure::of_connection(cause, "")),
                None => {}
            }
        }
        if let Some(data) = self.data.as_ref().filter(|data| data.iterations.is_some()) {
            data.fetch_wanted();
            self.view.iter_mut().for_each(|view| view.send_jobs(data));
        }
        self.report_damage();
    }

    fn announce(&mut self, event: &Event) {
        match (event, &self.connection, &mut self.view) {
            (Event::Will(will), Some(connection), _) => {
                connection.socket.set_will(will.port, &will.bytes)
            }
            (Event::Effect(guid, effect), _, Some(view)) => view.play(*guid, effect),
            _ => {}
        }
        self.panels.handle_event(event);
        script::queue(event);
    }

    /// Closing the socket makes the relay send the will, which logs the character off.
    fn fail(&mut self, failure: Failure) {
        self.connection = None;
        self.failure.get_or_insert(failure);
    }
}
