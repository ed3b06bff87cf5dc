//! Plays the game through real datagrams on a virtual clock: against the practice server, against
//! a scripted one, and against recordings of ACE.

mod characters;
mod chat;
mod combat;
mod examining;
mod finding;
mod hearing;
mod input;
mod login;
mod magic;
mod moving;
mod nonsense;
mod objects;
mod peer;
mod replay;
mod script;
mod sheet;
mod social;
mod stage;
mod using;
