//! Plays the game through real datagrams on a virtual clock: against the practice server, against
//! a scripted one, and against recordings of ACE.

mod asking;
mod characters;
mod chat;
mod circling;
mod combat;
mod duties;
mod examining;
mod finding;
mod hearing;
mod housing;
mod input;
mod knowing;
mod login;
mod magic;
mod milestones;
mod moving;
mod nonsense;
mod objects;
mod patching;
mod peer;
mod replay;
mod script;
mod sheet;
mod social;
mod stage;
mod using;
