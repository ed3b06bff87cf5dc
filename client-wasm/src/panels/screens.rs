//! The screens outside the world: login, the character list, loading and failures.

mod characters;
mod designer;
pub(crate) mod files;

use portalspace_game::{Game, Phase};
use web_sys::Event;

use super::Shown;
use crate::{
    app::{self, App},
    connection::Account,
    dom::{self, by_id},
    relay::Relay,
    settings::Settings,
};

/// The one screen that leaves the canvas in view.
const DESIGNER: &str = "designer";
const SCREENS: [&str; 5] = ["login", "characters", DESIGNER, "loading", "failure"];

#[derive(Default)]
pub(super) struct Screens {
    shown: Shown<Option<&'static str>>,
    characters: characters::CharacterList,
    designer: designer::Designer,
    files: files::FilesPanel,
}

pub(super) fn install() {
    files::install();
    characters::install();
    designer::install();
    by_id("play").on("click", |_: &Event| {
        app::with(|app| {
            let practice = app
                .relay
                .iter()
                .flat_map(|relay| &relay.servers)
                .position(|server| server.practice);
            practice.into_iter().for_each(|server| app.log_in(Account::guest(server)));
        });
    });
    by_id("login-form").on("submit", |event: &Event| {
        event.prevent_default();
        let [server, name, password] =
            ["server", "account", "password"].map(|id| by_id(id).field().value());
        let name = name.trim().to_owned();
        app::with(|app| {
            app.settings.change(|settings| {
                (settings.server, settings.account) = (server.clone(), name.clone())
            });
            let index = app
                .relay
                .iter()
                .flat_map(|relay| &relay.servers)
                .position(|listed| listed.name == server);
            index.into_iter().for_each(|server| {
                app.log_in(Account {
                    server,
                    name: name.clone(),
                    password: password.clone(),
                    guest: false,
                })
            });
        });
    });
    by_id("retry").on("click", |_: &Event| app::with(App::retry));
    by_id("give-up").on("click", |_: &Event| app::with(|app| app.failure = None));
}

/// Fills the login form with what the relay has.
pub(crate) fn offer(relay: &Relay, settings: &Settings) {
    let list = by_id("server");
    for server in &relay.servers {
        let option = list.add("option");
        option.attribute("value", &server.name).text(&server.name);
        if server.name == settings.server {
            option.attribute("selected", "");
        }
    }
    by_id("account").field().set_value(&settings.account);
    let practice = relay.servers.iter().any(|server| server.practice);
    by_id("practice").show(practice);
    if !practice {
        by_id("account-login").attribute("open", "");
    }
}

/// After a panic no Rust can be trusted to run again, so the way on is a plain link.
pub(crate) fn show_crash(cause: &str) {
    switch_to(Some("failure"));
    let failure = by_id("failure");
    failure.clear().add("p").class("error", true).text("Portalspace has stopped because of a bug.");
    failure.add("p").class("hint", true).text(cause);
    failure.add("a").attribute("href", "").text("Reload");
}

impl Screens {
    pub(super) fn refresh(&mut self, app: &App) {
        let screen = match (&app.failure, app.game().map(Game::phase)) {
            (Some(failure), _) => {
                by_id("failure-cause").text(&failure.cause);
                by_id("failure-advice").text(failure.advice);
                by_id("give-up").show(!failure.fatal);
                Some("failure")
            }
            (_, Some(Phase::World)) => None,
            (_, Some(Phase::Characters)) => app.game().map(|game| match game.creation() {
                Some(form) => {
                    self.designer.refresh(form, game.refusal());
                    DESIGNER
                }
                None => {
                    self.characters.refresh(game);
                    "characters"
                }
            }),
            _ if app.connection.is_none() && app.relay.is_some() && app.sets.listed => {
                self.files.refresh(app);
                Some("login")
            }
            _ => {
                let (share, step) = progress(app);
                let read = app.data.as_ref().map(|data| data.bytes_read).filter(|&read| read > 0);
                let caption = read.map(|read| format!("{} read", files::size(read)));
                by_id("progress").fill(share, &caption.unwrap_or_default());
                by_id("loading-step").text(step);
                Some("loading")
            }
        };
        if let Some(&screen) = self.shown.changed(screen) {
            switch_to(screen);
            if screen != Some(DESIGNER) {
                self.designer.close();
            }
        }
        files::refresh_copy_bar(&app.sets.list);
    }
}

fn switch_to(screen: Option<&str>) {
    by_id("screens").show(screen.is_some_and(|screen| screen != DESIGNER));
    SCREENS.into_iter().for_each(|id| _ = by_id(id).show(screen == Some(id)));
    match screen {
        None => by_id("view").focus(),
        Some("failure") => by_id("retry").focus(),
        Some("login") => {
            by_id(if by_id("practice").0.hidden() { "account" } else { "play" }).focus()
        }
        Some(_) => {}
    }
    dom::document().exit_pointer_lock();
}

fn progress(app: &App) -> (f32, &'static str) {
    let opened = app.data.as_ref().is_some_and(|data| data.iterations.is_some());
    match app.game() {
        _ if app.relay.is_none() => (0.05, "Finding the relay…"),
        _ if !opened => (0.1, "Opening the data files…"),
        None => (0.15, "Connecting to the relay…"),
        Some(game) if game.phase() == Phase::Connecting => (0.2, "Waiting for the server…"),
        Some(game) if game.session().and_then(|session| session.scene()).is_none() => {
            (0.3, "Entering the world…")
        }
        Some(_) => (
            0.35 + 0.65 * app.view.as_ref().map_or(0.0, |view| view.renderer.progress().fraction()),
            "In portal space…",
        ),
    }
}
