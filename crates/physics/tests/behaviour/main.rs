//! What bodies do where the recordings are silent, or where we leave ACE, on the reference pack.

mod barriers;
mod chase;
mod circling;
mod divergences;
mod doors;
mod input;
mod loading;
mod properties;
mod remote;
mod scaling;
mod sight;
#[path = "../support/mod.rs"]
mod support;
mod yard;
