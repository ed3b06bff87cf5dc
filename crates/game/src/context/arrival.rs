//! Holds the player on entering the world and in a teleport, until the destination has loaded.

use portalspace_protocol::message::Sequence;

use crate::world::World;

/// Seconds to wait for the picture once the ground is there. The rest can arrive in view.
const VIEW_PATIENCE: f64 = 20.0;

#[derive(Default)]
pub(crate) enum Arrival {
    /// A teleport has begun, and the position that has this teleport counter is yet to come.
    Announced(Sequence),
    /// The player has a place, but no scene of it has been made.
    #[default]
    Placed,
    /// The first scene of the destination was made at this time.
    Loading {
        since: f64,
    },
    Done,
}

impl Arrival {
    pub(crate) fn is_done(&self) -> bool {
        matches!(self, Self::Done)
    }

    /// Gives whether the player has just arrived. `view_pending` says that the page's picture of
    /// the last scene is incomplete.
    pub(crate) fn update(&mut self, now: f64, world: &World, view_pending: bool) -> bool {
        let (player, has_body) = (world.get(world.player), world.player_body().is_some());
        *self = match *self {
            Self::Announced(teleport)
                if player.is_some_and(|it| !teleport.is_after(it.physics.sequences.teleport)) =>
            {
                Self::Placed
            }
            Self::Placed if has_body => Self::Loading { since: now },
            Self::Loading { since }
                if (!view_pending || now - since > VIEW_PATIENCE) && world.is_ready() =>
            {
                Self::Done
            }
            _ => return false,
        };
        self.is_done()
    }
}
