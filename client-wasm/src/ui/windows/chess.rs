//! A game of chess, with the player's own side at the bottom.

use leptos::prelude::*;
use portalspace_game::{
    ChessCommand, ChessSide, ChessStage, ChessView, Command, Panel, Session, Square,
};

use crate::{
    json::name_of,
    ui::{poll::watch, widgets::sends, window::Window},
};

pub(super) const WINDOW: Window = Window::new("chess", "Chess", Panel::Chess, view)
    .size(21.0, 26.8)
    .resizable_from(17.0, 20.0)
    .titled_by(|session| Some(format!("Chess with {}", session.chess()?.opponent?)));

/// In the order of `ChessPiece`. Both sides use the solid figures, which the styles colour. The mark
/// after the pawn keeps it from being drawn as an emoji.
const FIGURES: [&str; 6] = ["♚", "♛", "♜", "♝", "♞", "♟\u{FE0E}"];

fn view() -> AnyView {
    let game = watch(Session::chess);
    (move || game.read().as_ref().map(page)).into_any()
}

fn page(game: &ChessView) -> impl IntoView + use<> {
    let places = (0..64).map(|at| match game.side {
        ChessSide::White => [at % 8, 7 - at / 8],
        ChessSide::Black => [7 - at % 8, at / 8],
    });
    let squares = places.filter_map(Square::at).map(|it| square(it, game)).collect_view();
    let is_waiting = game.stage == ChessStage::Waiting;
    let (draw, draw_class) = match (game.we_offer_draw, game.they_offer_draw) {
        (true, _) => ("Withdraw your offer", ""),
        (false, true) => ("Accept a draw", "primary"),
        (false, false) => ("Offer a draw", ""),
    };
    let (leave, leaving) = match game.stage {
        stage if stage.is_over() => ("Close", Command::Close(Panel::Chess)),
        ChessStage::Waiting => ("Leave", Command::Chess(ChessCommand::Resign)),
        _ => ("Resign", Command::Chess(ChessCommand::Resign)),
    };
    view! {
        <p id="chess-status" role="status" class=name_of(&game.stage)>
            {game.status.clone()}
        </p>
        <div id="chess-holder" class="growing">
            <div id="chess-board" role="group" aria-label="Board" data-list>
                {squares}
            </div>
        </div>
        <div class="footer">
            <button
                id="chess-draw"
                class=draw_class
                disabled=is_waiting || game.stage.is_over()
                on:click=sends(Command::Chess(ChessCommand::Draw(!game.we_offer_draw)))
            >
                {draw}
            </button>
            <button id="chess-resign" on:click=sends(leaving)>
                {leave}
            </button>
        </div>
    }
}

fn square(square: Square, game: &ChessView) -> impl IntoView + use<> {
    let (piece, [file, rank]) = (game.squares[square.index()], square.place());
    let marks = [
        ((file + rank) % 2 == 0, "dark"),
        (piece.is_some_and(|it| it.0 == ChessSide::White), "white"),
        (game.last_move.is_some_and(|(from, to)| from == square || to == square), "moved"),
        (game.chosen == Some(square), "chosen"),
        (game.targets.contains(&square), "target"),
        (game.check == Some(square), "checked"),
    ];
    let class: Vec<_> = marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect();
    let label = match piece {
        Some((side, piece)) => format!("{square}, {} {}", name_of(&side), name_of(&piece)),
        None => square.to_string(),
    };
    view! {
        <button
            class=class.join(" ")
            data-square=square.to_string()
            aria-label=label
            on:click=sends(Command::Chess(ChessCommand::Touch(square)))
        >
            {piece.map_or("", |(_, piece)| FIGURES[piece as usize])}
        </button>
    }
}
