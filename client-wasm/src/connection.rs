//! A socket to the relay, the game that runs over it, and the ways in which that fails.

use portalspace_game::{Ending, Game, Login, Outlook};

use crate::{
    data::Data,
    dom,
    inbox::Inbox,
    socket::{Socket, SocketEvent},
};

/// Seconds for the relay to accept the socket.
const OPEN_LIMIT: f64 = 15.0;
/// Seconds without a datagram after which the client gives a session up, and after which ACE does.
const CLIENT_SILENCE_LIMIT: f64 = 30.0;
const SERVER_SILENCE_LIMIT: f64 = 60.0;
/// Seconds between two updates that only a sleep or a stopped tab explains.
const STANDSTILL: f64 = 10.0;

/// Who logs in where. It lives in memory only, so that the page can log in again.
#[derive(Clone)]
pub(crate) struct Account {
    /// The name of one of the relay's servers.
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) password: String,
    pub(crate) guest: bool,
}

impl Account {
    /// What tells one account from another. Servers ignore the case of a name.
    pub(crate) fn key(&self) -> (String, String) {
        (self.server.clone(), self.name.to_lowercase())
    }
}

/// Why play cannot go on, and what to try.
#[derive(Clone, PartialEq)]
pub(crate) struct Failure {
    pub(crate) cause: String,
    pub(crate) advice: &'static str,
    pub(crate) remedy: Remedy,
    pub(crate) outlook: Outlook,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Remedy {
    Reconnect,
    /// Logging in again cannot help; only loading the page afresh can.
    Reload,
    ChangeAccount,
    ChangePassword,
}

impl Failure {
    pub(crate) fn of_connection(cause: String, advice: &'static str) -> Self {
        Self { cause, advice, remedy: Remedy::Reconnect, outlook: Outlook::Final }
    }

    /// One that may be over by the next attempt.
    pub(crate) fn passing(cause: String, advice: &'static str) -> Self {
        Self { outlook: Outlook::Passing, ..Self::of_connection(cause, advice) }
    }

    pub(crate) fn of_page(cause: String, advice: &'static str) -> Self {
        Self { cause, advice, remedy: Remedy::Reload, outlook: Outlook::Final }
    }

    pub(crate) fn of_ending(ending: &Ending) -> Self {
        let (advice, remedy) = match ending {
            Ending::BadAccount(_) => ("", Remedy::ChangeAccount),
            Ending::WrongPassword => ("", Remedy::ChangePassword),
            Ending::TakenOver => {
                ("If that was not you, somebody else has its password.", Remedy::Reconnect)
            }
            _ => ("", Remedy::Reconnect),
        };
        Self { cause: ending.to_string(), advice, remedy, outlook: ending.outlook() }
    }
}

pub(crate) struct Connection {
    pub(crate) socket: Socket,
    pub(crate) inbox: Inbox,
    /// It starts once the socket and the data files are both open.
    pub(crate) game: Option<Game>,
    /// `None` once the socket is open.
    opening_since: Option<f64>,
    /// When the last datagram came, by [`dom::calendar`].
    pub(crate) heard_at: Option<f64>,
    /// By the same clock.
    awake_at: f64,
    /// While nothing comes from the server: whether the relay answered when it was last asked.
    pub(crate) relay_answers: Option<bool>,
    pub(crate) relay_asked_at: f64,
}

impl Connection {
    pub(crate) fn open(url: &str, handler: fn(SocketEvent)) -> Result<Self, String> {
        Ok(Self {
            socket: Socket::open(url, handler)?,
            inbox: Inbox::default(),
            game: None,
            opening_since: Some(dom::now()),
            heard_at: None,
            awake_at: dom::calendar(),
            relay_answers: None,
            relay_asked_at: 0.0,
        })
    }

    /// Fails if the page has stood still for so long that the session is over, which is not the
    /// server's fault. It must come before the game hears of the time.
    pub(crate) fn check_for_sleep(&mut self) -> Result<(), Failure> {
        let now = dom::calendar();
        let asleep = now - std::mem::replace(&mut self.awake_at, now);
        let silence = self.heard_at.map_or(0.0, |heard_at| now - heard_at);
        if asleep > SERVER_SILENCE_LIMIT || asleep > STANDSTILL && silence > CLIENT_SILENCE_LIMIT {
            let cause = format!("This tab or this computer was asleep for {} s.", asleep as u32);
            return Err(Failure::passing(cause, ""));
        }
        Ok(())
    }

    pub(crate) fn handle_socket(&mut self, event: SocketEvent) -> Result<(), Failure> {
        if matches!(event, SocketEvent::Datagram(..)) {
            (self.heard_at, self.relay_answers) = (Some(dom::calendar()), None);
        }
        match (event, &mut self.game) {
            (SocketEvent::Opened, _) => self.opening_since = None,
            (SocketEvent::Datagram(port, datagram), Some(game)) => {
                game.handle_datagram(dom::now(), port, &datagram)
            }
            (SocketEvent::Datagram(..), None) => {}
            (SocketEvent::Closed(_), _) if self.opening_since.is_some() => return Err(relay_down()),
            (SocketEvent::Closed(reason), game) => {
                let was_patching = game.as_ref().and_then(Game::patch_progress).is_some();
                return Err(Failure::passing(
                    format!("The connection to the relay has closed. {reason}"),
                    match was_patching {
                        true => "That cut off the server's patch. Your data is as it was before.",
                        false => "",
                    },
                ));
            }
        }
        Ok(())
    }

    /// Gives the game if it has just started.
    pub(crate) fn start_when_ready(
        &mut self,
        account: &Account,
        data: &Data,
    ) -> Result<Option<&mut Game>, Failure> {
        match (&self.game, self.opening_since, data.iterations.zip(data.overlay.as_ref())) {
            (_, Some(since), _) if dom::now() - since > OPEN_LIMIT => Err(relay_down()),
            (None, None, Some((iterations, overlay))) => {
                let Account { name: account, password, guest: quick_start, .. } = account.clone();
                let (overlay, seed) = (overlay.clone(), random());
                let login =
                    Login { account, password, data: iterations, overlay, quick_start, seed };
                let game = Game::connect(dom::now(), login, data.library.clone());
                Ok(Some(self.game.insert(game.map_err(|ending| Failure::of_ending(&ending))?)))
            }
            _ => Ok(None),
        }
    }
}

fn relay_down() -> Failure {
    Failure::passing(
        unreachable().into(),
        "It may have stopped, or it may not allow this page to use it.",
    )
}

/// Whose fault it is that the relay cannot be reached, as far as the browser knows.
pub(crate) fn unreachable() -> &'static str {
    match dom::window().navigator().on_line() {
        true => "The relay does not answer.",
        false => "This computer is offline.",
    }
}

pub(crate) fn random() -> u64 {
    let mut bytes = [0; 8];
    let filled = dom::window()
        .crypto()
        .and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    wasm_bindgen::UnwrapThrowExt::unwrap_throw(filled);
    u64::from_le_bytes(bytes)
}
