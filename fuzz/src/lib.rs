//! The bodies of the fuzz targets, and their seeds. See `docs/fuzzing.md`.
//!
//! Each target takes any bytes, panics if something that should hold does not, and says whether
//! the input got past the parser, so that a test can tell that it exercises both outcomes.

mod check;
mod dat;
mod message;
mod relay;
mod script;
#[cfg(test)]
mod seeded;
mod seeds;
mod transport;

pub use dat::{dat_container, dat_land, dat_pixels, dat_record};
pub use message::{client_message, server_message};
pub use relay::relay_frame;
pub use transport::{packet, transport_client, transport_server};

pub struct Target {
    /// Also the name of its binary and of its corpus folder.
    pub name: &'static str,
    pub run: fn(&[u8]) -> bool,
    /// Makes inputs from the reference data.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! targets {
    ($($name:ident)*) => {
        &[$(Target { name: stringify!($name), run: $name, seeds: seeds::$name }),*]
    };
}

pub const TARGETS: &[Target] = targets! {
    packet transport_client transport_server server_message client_message relay_frame
    dat_container dat_record dat_pixels dat_land
};
