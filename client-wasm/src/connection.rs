//! A socket to the relay and the game that runs over it.

use portalspace_game::{Game, Login};

use crate::{
    app::Failure,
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
    /// A new account, so each tab is a player of its own.
    pub(crate) fn guest(server: usize) -> Self {
        Self {
            server,
            name: format!("guest{:012x}", random() >> 16),
            password: format!("{:016x}", random()),
            guest: true,
        }
    }
}

pub(crate) struct Connection {
    pub(crate) socket: Socket,
    /// Starts once the socket and the data files are both open.
    pub(crate) game: Option<Game>,
    account: Account,
    /// `None` once the socket is open.
    opening_since: Option<f64>,
}

impl Connection {
    pub(crate) fn open(
        url: &str,
        account: Account,
        handler: fn(SocketEvent),
    ) -> Result<Self, String> {
        Ok(Self {
            socket: Socket::open(url, handler)?,
            game: None,
            account,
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
            (SocketEvent::Closed(reason), _) => {
                return Err(Failure::of_connection(
                    format!("The connection to the relay has closed. {reason}"),
                    "",
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn start_when_ready(&mut self, data: &Data) -> Result<(), Failure> {
        match (&self.game, self.opening_since, data.iterations) {
            (_, Some(since), _) if dom::now() - since > OPEN_LIMIT => return Err(relay_down()),
            (None, None, Some(iterations)) => {
                let Account { name: account, password, guest, .. } = self.account.clone();
                let login = Login {
                    account,
                    password,
                    data: iterations,
                    quick_start: guest,
                    seed: random(),
                };
                let game = Game::connect(dom::now(), login, data.library.clone());
                self.game =
                    Some(game.map_err(|error| Failure::of_connection(error.to_string(), ""))?);
            }
            _ => {}
        }
        Ok(())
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
