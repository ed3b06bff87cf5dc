//! The practice server on the reference pack, through real datagrams.

mod belongings;
mod combat;
mod login;
mod over_udp;
mod play;
mod recordings;
mod requests;
mod sight;
mod stage;
mod tools;
mod world_files;
