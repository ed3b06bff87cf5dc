//! Animation, motion and collision, as the original game does them. Start at [`World`].
//!
//! Metres, seconds and compass degrees. It does no I/O, reads no clock and knows no messages.

mod abilities;
mod animation;
mod body;
mod collision;
mod command;
mod event;
mod gait;
mod geometry;
#[doc(hidden)]
pub mod inspect;
mod loader;
mod map;
mod model;
mod position;
mod state;
mod world;

pub use abilities::{Abilities, burden};
pub use body::{
    Body, BodyDesc, Kind,
    move_to::{Goal, MoveFlags, MoveParams},
};
pub use collision::Barrier;
pub use command::MotionCommand;
pub use event::{Event, EventKind, MoveResult};
pub use gait::{Input, Motion};
pub use geometry::Plane;
pub use model::Model;
pub use state::State;
pub use world::World;
