//! A socket to the relay, the game that runs over it, and the ways in which that fails.

use portalspace_game::{Ending, Game, Login};

use crate::{
    data::Data,
    dom,
    socket::{Socket, SocketEvent},
};

/// Seconds for the relay to accept the socket.
const OPEN_LIMIT: f64 = 15.0;

/// Who logs in where. It lives in memory only, so that one click can reconnect.
#[derive(Clone)]
pub(crate) struct Account {
    /// An index into the relay's servers.
    pub(crate) server: usize,
    pub(crate) name: String,
    pub(crate) password: String,
    pub(crate) guest: bool,
}

impl Account {
    /// A new account, so each tab is a player of its own. The server tells from the start of its name,
    /// `kind`, what to give it.
    pub(crate) fn guest(server: usize, kind: &str) -> Self {
        Self {
            server,
            name: format!("{kind}{:012x}", random() >> 16),
            password: format!("{:016x}", random()),
            guest: true,
        }
    }

    /// What tells one account from another. Servers ignore the case of a name.
    pub(crate) fn key(&self) -> (usize, String) {
        (self.server, self.name.to_lowercase())
    }
}

/// Why play cannot go on, and what to try.
#[derive(Clone, PartialEq)]
pub(crate) struct Failure {
    pub(crate) cause: String,
    pub(crate) advice: &'static str,
    pub(crate) remedy: Remedy,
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
        Self { cause, advice, remedy: Remedy::Reconnect }
    }

    pub(crate) fn of_page(cause: String, advice: &'static str) -> Self {
        Self { cause, advice, remedy: Remedy::Reload }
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
        Self { cause: ending.to_string(), advice, remedy }
    }
}

pub(crate) struct Connection {
    pub(crate) socket: Socket,
    /// It starts once the socket and the data files are both open.
    pub(crate) game: Option<Game>,
    /// `None` once the socket is open.
    opening_since: Option<f64>,
}

impl Connection {
    pub(crate) fn open(url: &str, handler: fn(SocketEvent)) -> Result<Self, String> {
        Ok(Self {
            socket: Socket::open(url, handler)?,
            game: None,
            opening_since: Some(dom::now()),
        })
    }

    pub(crate) fn handle_socket(&mut self, event: SocketEvent) -> Result<(), Failure> {
        match (event, &mut self.game) {
            (SocketEvent::Opened, _) => self.opening_since = None,
            (SocketEvent::Datagram(port, datagram), Some(game)) => {
                game.handle_datagram(dom::now(), port, &datagram)
            }
            (SocketEvent::Datagram(..), None) => {}
            (SocketEvent::Closed(_), _) if self.opening_since.is_some() => return Err(relay_down()),
            (SocketEvent::Closed(reason), game) => {
                let was_patching = game.as_ref().and_then(Game::patch_progress).is_some();
                return Err(Failure::of_connection(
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
    Failure::of_connection(
        "The relay does not answer.".into(),
        "It may have stopped, or it may not allow this page to use it.",
    )
}

fn random() -> u64 {
    let mut bytes = [0; 8];
    let filled = dom::window()
        .crypto()
        .and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    wasm_bindgen::UnwrapThrowExt::unwrap_throw(filled);
    u64::from_le_bytes(bytes)
}
