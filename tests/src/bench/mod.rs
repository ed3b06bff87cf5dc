//! What the benchmarks share. `benches/rig.js` is the page's side of it.

mod crowd;
mod runs;
mod server;
mod take;

pub use runs::{Figures, medians};
pub use server::Server;
pub use take::{Frame, Take, play, stretches, trace};
