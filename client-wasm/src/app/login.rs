//! Logging in, losing the connection, and leaving an account.

use portalspace_game::{ChatKind, ChatLine, Ending, Event, Game, Outlook, Phase};
use wasm_bindgen::UnwrapThrowExt;

use super::{App, change};
use crate::{
    connection::{Account, Connection, Failure, Remedy, unreachable},
    data::sets::{self, SERVED},
    dom,
    relay::Relay,
    settings,
    socket::SocketEvent,
};

impl App {
    pub(crate) fn log_in(&mut self, account: Account) {
        let Some(relay) = &self.relay else { return };
        let Some(server) = relay.server(&account.server) else { return };
        // A relay that has restarted may be a new release, which `www/release.js` looks for.
        dom::send_event(&dom::window(), "loggingin");
        self.failure = None;
        let Some(set) = sets::with(|sets| sets.choice(relay, &server.name, &settings::current()))
        else {
            let note = format!("Add or choose the data files for {} first.", server.name);
            sets::with(|sets| sets.note = note);
            return self.leave();
        };
        let handler = |event| change(|app| app.receive(event));
        let opened = relay.socket_url(server).and_then(|url| Connection::open(&url, handler));
        let overlay = relay.overlay_of(server);
        self.account = Some(account);
        match opened {
            Ok(connection) => {
                self.connection = Some(connection);
                self.open_set(set, overlay);
            }
            Err(cause) => self.fail(Failure::of_connection(
                cause,
                "Its operator can change that; see the hosting guide.",
            )),
        }
    }

    pub(crate) fn retry(&mut self) {
        let remedy = self.failure.as_ref().map(|failure| failure.remedy);
        match (remedy, self.account.clone()) {
            (Some(Remedy::Reconnect), Some(account)) => self.log_in(account),
            (Some(_), _) => dom::window().location().reload().unwrap_throw(),
            // This is the second half of a double-click.
            (None, _) => {}
        }
    }

    /// Stops waiting: for an attempt to log in again, which leaves the choice to the player, or else
    /// for the first login.
    pub(crate) fn cancel(&mut self) {
        if self.reconnection.take().is_none() {
            return self.leave();
        }
        self.keep_place();
        self.failure.get_or_insert(Failure::passing("The connection was lost.".into(), ""));
    }

    /// Goes back to the login screen, and forgets the password. Closing the socket makes the relay
    /// send the will, which logs the character off.
    pub(crate) fn leave(&mut self) {
        (self.connection, self.failure, self.account) = (None, None, None);
        (self.reconnection, self.bookmark, self.was_admitted) = (None, None, false);
        (self.visit, self.stirred) = (self.visit.wrapping_add(1), true);
    }

    /// Whether a design has outlasted its connection.
    pub(crate) fn keeps_creation(&self) -> bool {
        self.kept_creation.is_some()
    }

    pub(super) fn meet_relay(&mut self, relay: Result<Relay, String>) {
        match relay {
            Ok(relay) => {
                let one_click = relay.servers.iter().find(|it| relay.dictates_files(&it.name));
                let overlay = one_click.map(|server| relay.overlay_of(server));
                self.relay = Some(relay);
                if let Some(overlay) = overlay {
                    self.open_set(SERVED.into(), overlay);
                }
            }
            Err(cause) => {
                self.fail(Failure::of_page(cause, "Check that it is running, then try again."))
            }
        }
    }

    pub(super) fn start_game_when_ready(&mut self) {
        let (Some(connection), Some(data), Some(account)) =
            (&mut self.connection, &self.data, &self.account)
        else {
            return;
        };
        match connection.start_when_ready(account, data) {
            Ok(Some(game)) => {
                if let Some(bookmark) = self.bookmark.take() {
                    game.resume(bookmark);
                }
                if let Some((_, creation)) = self.kept_creation.take_if(|it| it.0 == account.key())
                {
                    game.resume_creation(dom::now(), creation);
                }
            }
            Ok(None) => {}
            Err(failure) => self.fail(failure),
        }
    }

    pub(super) fn follow_phase(&mut self, phase: Phase) {
        if matches!(phase, Phase::Characters | Phase::World) && self.reconnection.take().is_some() {
            self.say("You are connected again.".into());
        }
        self.was_admitted |= matches!(phase, Phase::Characters | Phase::Loading);
        if phase == Phase::Characters {
            self.remember_account();
        }
    }

    /// Notices a sleep, and makes the next attempt to log in again when it is due.
    pub(super) fn watch_connection(&mut self) {
        if let Some(Err(failure)) = self.connection.as_mut().map(Connection::check_for_sleep) {
            self.fail(failure);
        }
        if self.reconnection.as_mut().is_some_and(|it| it.start_if_due(dom::calendar())) {
            self.retry();
        }
        self.check_relay_in_silence();
    }

    /// It waits for the server to let the account in, so that no slip of the fingers is kept.
    fn remember_account(&self) {
        if let Some(account) = self.account.as_ref().filter(|account| !account.guest) {
            settings::change(|it| it.remember_account(&account.server, &account.name));
        }
    }

    pub(super) fn notice_ending(&mut self) {
        let is_cut_off = self.connection.as_ref().is_some_and(|it| it.relay_answers == Some(false));
        match self.game().and_then(Game::ending) {
            Some(Ending::Left) => self.leave(),
            Some(ending) if ending.is_silence() && is_cut_off => {
                self.fail(Failure::passing(unreachable().into(), ""))
            }
            Some(ending) => self.fail(Failure::of_ending(ending)),
            None => {}
        }
    }

    /// The first cause is the one to tell.
    pub(super) fn fail(&mut self, failure: Failure) {
        if self.failure.is_some() && self.reconnection.is_none() {
            return;
        }
        let heard_at = self.connection.as_ref().and_then(|connection| connection.heard_at);
        self.keep_place();
        let is_first = self.reconnection.is_none();
        let mut reconnection = self.reconnection.take().unwrap_or_default();
        if self.was_admitted
            && reconnection.handle_failure(dom::calendar(), failure.outlook, heard_at)
        {
            self.reconnection = Some(reconnection);
            if is_first {
                self.say(format!("{} Logging in again…", failure.cause.trim_end()));
            }
        } else if failure.outlook != Outlook::Passing {
            (self.bookmark, self.was_admitted) = (None, false);
        }
        if matches!(failure.remedy, Remedy::ChangeAccount | Remedy::ChangePassword) {
            self.leave();
        }
        self.failure = Some(failure);
    }

    /// Closes the connection, and keeps what the next one can go on with.
    fn keep_place(&mut self) {
        if let Some(mut game) = self.connection.take().and_then(|connection| connection.game) {
            self.bookmark = game.bookmark();
            if let Some((account, creation)) = self.account.as_ref().zip(game.take_creation()) {
                self.kept_creation = Some((account.key(), creation));
            }
        }
        self.stirred = true;
    }

    fn say(&mut self, text: String) {
        self.announce(Event::Chat(ChatLine { kind: ChatKind::System, text, speaker: None }));
    }

    fn receive(&mut self, event: SocketEvent) {
        if let Some(connection) = &mut self.connection {
            connection.inbox.push(event);
        }
        self.read_inbox();
    }

    /// After each frame, and at each of the worker's ticks while there are no frames. Gives whether
    /// anything is waiting.
    pub(super) fn begin_inbox_turn(&mut self) -> bool {
        self.connection.as_mut().is_some_and(|connection| connection.inbox.begin_turn())
    }

    pub(super) fn read_inbox(&mut self) {
        let is_playing = self.game().map(Game::phase) == Some(Phase::World);
        while let Some(event) = self.connection.as_mut().and_then(|it| it.inbox.take(is_playing)) {
            self.handle_socket(event);
            // A boot must be noticed before the socket's closing that follows it.
            self.flush();
        }
    }

    fn handle_socket(&mut self, event: SocketEvent) {
        // After a sleep, the socket's closing may be the first thing that the page hears of.
        if let Some(Err(failure)) = (self.connection.as_mut())
            .map(|it| it.check_for_sleep().and_then(|()| it.handle_socket(event)))
        {
            self.fail(failure);
        }
    }
}
