//! One player's task, from the upgrade to the close frame.

mod player;
mod udp;
mod websocket;

use crate::config::Limits;
use crate::ending::Ending;
use crate::limits::Pass;
use crate::relay::Stopping;
pub(crate) use player::Player;
pub(crate) use websocket::{LINGER, Upgraded};

/// A player who has a place and a UDP socket, or why they have none. A browser shows its page
/// nothing of a refused upgrade, so they are upgraded all the same and then told in a close frame.
pub(crate) type Admission = Result<(Player, Pass), Ending>;

/// `visitor` is the connection's place among the HTTP connections, which it keeps if it is turned
/// away.
pub(crate) async fn run(
    upgraded: Upgraded,
    admission: Admission,
    visitor: Pass,
    limits: &Limits,
    stopping: &mut Stopping,
) {
    let mut socket = websocket::open(upgraded, limits).await;
    let (ending, _pass) = match admission {
        Ok((player, pass)) => {
            drop(visitor);
            (player.play(&mut socket, stopping).await, pass)
        }
        Err(ending) => (ending, visitor),
    };
    websocket::close(&mut socket, ending).await;
}
