//! The commands for contracts and chess.

use super::{Typed, split, text};
use crate::{ChessCommand, Command, ContractCommand, Panel, Square};

pub(super) const CHESS: &str = "[FROM TO, as in e2 e4 | draw | nodraw | resign]";

pub(super) fn contracts(rest: &str) -> Option<Typed> {
    let (word, name) = split(rest);
    Some(match &*word {
        "" => Typed::Open(Panel::Contracts),
        "abandon" => Typed::Command(Command::Contracts(ContractCommand::AbandonNamed(text(name)?))),
        _ => return None,
    })
}

pub(super) fn chess(rest: &str) -> Option<Typed> {
    let command = match &*rest.to_ascii_lowercase() {
        "" | "join" => ChessCommand::Join,
        "draw" => ChessCommand::Draw(true),
        "nodraw" => ChessCommand::Draw(false),
        "resign" => ChessCommand::Resign,
        squares => {
            let (from, to) = squares.split_at_checked(2)?;
            let to = to.trim_start_matches([' ', '-']);
            ChessCommand::Move(Square::parse(from)?, Square::parse(to)?)
        }
    };
    Some(Typed::Command(Command::Chess(command)))
}
