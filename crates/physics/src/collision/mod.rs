//! Moving spheres through the map and among other bodies.
//!
//! [`Sweep`] tries a place, lets everything there object or push back, and tries again. `sweep`
//! cuts a move into pieces, `meet` tests one cell's contents, `footing` keeps a walker on the
//! ground, `barrier` keeps the player out of houses and `placement` finds room for a newcomer.
//! `sight` serves picking and the camera.

mod barrier;
mod footing;
mod meet;
pub(crate) mod mesh;
mod placement;
pub(crate) mod polygon;
pub(crate) mod round;
pub(crate) mod shape;
mod sight;
mod sweep;
mod wireframe;

pub use barrier::Barrier;
pub(crate) use barrier::Barriers;
pub(crate) use sweep::{Contact, Scratch, Surface, Sweep, Swept};

/// The least upward share of a normal that can be stood on: a slope of 48.4 degrees.
pub(crate) const WALKABLE_Z: f32 = 0.664_174_15;
/// The least that a falling body rests against instead of glancing off: 85 degrees.
const LANDING_Z: f32 = 0.087_155_7;
