//! Starts the built product and plays it in headless Chromium with real clicks and keys.
//! `cargo xtask test browser` builds the programs first. Screenshots are left in `target/screenshots`.

pub mod bench;
mod browser;
mod devtools;
mod driver;
mod elements;
pub mod host;
mod picture;
mod play;
mod product;

pub use browser::{Browser, Graphics};
pub use elements::Bounds;
pub use fantoccini::key::Key;
pub use picture::Picture;
pub use play::{Pixel, Thing};
pub use product::{Product, program, udp_pair, written_page};
