//! Plays the game through real datagrams on a virtual clock: against the practice server, against
//! a scripted one, and against recordings of ACE.

mod asking;
mod barber;
mod casting;
mod characters;
mod chat;
mod chess;
mod circling;
mod combat;
mod contracts;
mod duties;
mod examining;
mod finding;
mod hearing;
mod hooks;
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
mod records;
mod replay;
mod script;
mod sheet;
mod social;
mod staff;
mod stage;
mod targeting;
mod using;
