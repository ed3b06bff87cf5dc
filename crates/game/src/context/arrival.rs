//! Holds the player on entering the world and in a teleport, until the destination has loaded.

use portalspace_protocol::message::Sequence;

use crate::{
    ViewLoaded,
    world::{Ground, World},
};

/// Seconds to wait for all the surroundings, which is about what files on the player's disk take.
const SURROUNDINGS_PATIENCE: f64 = 1.0;
/// Seconds to wait for the picture of what is close. After that it can arrive in view.
const CLOSE_PATIENCE: f64 = 20.0;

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

    /// The ground to load now. What holds the player back comes first.
    pub(crate) fn ground_wanted(&self, view: ViewLoaded) -> Ground {
        if self.is_done() || view > ViewLoaded::Nothing {
            Ground::Around
        } else {
            Ground::Underfoot
        }
    }

    /// Gives whether the player has just arrived.
    pub(crate) fn update(&mut self, now: f64, world: &World, view: ViewLoaded) -> bool {
        let (player, has_body) = (world.get(world.player), world.player_body().is_some());
        *self = match *self {
            Self::Announced(teleport)
                if player.is_some_and(|it| !teleport.is_after(it.physics.sequences.teleport)) =>
            {
                Self::Placed
            }
            Self::Placed if has_body => Self::Loading { since: now },
            Self::Loading { since } if is_enough(now - since, world, view) => Self::Done,
            _ => return false,
        };
        self.is_done()
    }
}

fn is_enough(seconds_waited: f64, world: &World, view: ViewLoaded) -> bool {
    let (least, ground) = match seconds_waited {
        ..SURROUNDINGS_PATIENCE => (ViewLoaded::Surroundings, Ground::Around),
        ..CLOSE_PATIENCE => (ViewLoaded::Close, Ground::Underfoot),
        _ => (ViewLoaded::Nothing, Ground::Underfoot),
    };
    view >= least && world.is_ready(ground)
}
