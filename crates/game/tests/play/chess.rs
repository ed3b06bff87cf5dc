//! Chess against a scripted opponent.

use glam::Vec3;
use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_protocol::message::{Action, ChessMove, ChessMoveKind, GameEvent, ItemType};

use crate::{script::ground, stage::Stage};

const TOWN: &str = "d1_use_far";
/// South of the player, on open ground.
const MIDDLE: [f32; 2] = [84.0, 54.0];

fn square(name: &str) -> Square {
    Square::parse(name).unwrap()
}

/// With the player on that team: 0 is white.
fn begun(team: i32) -> (Stage, Guid) {
    let mut stage = Stage::entered(TOWN);
    let board = stage.stand((TOWN, "Apple"), ground(MIDDLE[0], MIDDLE[1]), |info| {
        (info.name, info.item_type) = ("Stone Board".into(), ItemType::GAME_BOARD);
        (info.flags, info.usability) = (portalspace_protocol::message::ObjectFlags::STUCK, None);
        info.use_radius = Some(6.5);
    });
    stage.types(0, "/chess");
    stage.until(5.0, |stage| stage.count("Use") == 1);
    stage.say_event(GameEvent::JoinGameResponse { board, team });
    stage.say_event(GameEvent::UseDone { error: Default::default() });
    assert_eq!(shown(&stage).stage, ChessStage::Waiting);
    stage.say_event(GameEvent::StartGame { board, team: 0 });
    (stage, board)
}

fn shown(stage: &Stage) -> ChessView {
    stage.session().chess().unwrap()
}

/// Plays moves such as "e2e4" in turn, whoever's they are.
#[track_caller]
fn play(stage: &mut Stage, board: Guid, moves: &str) {
    for one in moves.split(' ') {
        let [from, to] = [&one[..2], &one[2..]].map(|name| square(name).place());
        if shown(stage).stage == ChessStage::OurTurn {
            stage.types(0, &format!("/chess {one}"));
            assert_eq!(*stage.last_action(), Action::ChessMove { from, to });
            stage.say_event(GameEvent::MoveResponse { board, result: 1 });
        } else {
            let (kind, player) = (ChessMoveKind::FROM_TO, stage.find("Greeter"));
            let turn = ChessMove { kind, player, from: Some(from), to: Some(to), piece: None };
            stage.say_event(GameEvent::OpponentTurn { board, team: 0, turn });
        }
    }
    stage.run(0.1);
}

#[test]
fn a_move_is_shown_at_once_and_taken_back_if_the_server_refuses_it() {
    let (mut stage, board) = begun(0);
    stage.command(Command::Chess(ChessCommand::Touch(square("g1"))));
    let mut targets: Vec<_> = shown(&stage).targets.iter().map(Square::to_string).collect();
    targets.sort();
    assert_eq!(targets, ["f3", "h3"]);
    stage.command(Command::Chess(ChessCommand::Touch(square("f3"))));
    let knight = |stage: &Stage| shown(stage).squares[square("f3").index()];
    assert_eq!(knight(&stage), Some((ChessSide::White, ChessPiece::Knight)));
    stage.types(0, "/chess e2 e4");
    assert_eq!((stage.toasts(), stage.count("ChessMove")), (vec!["It is not your turn"], 0));

    stage.say_event(GameEvent::MoveResponse { board, result: -1 });
    assert_eq!((knight(&stage), &*shown(&stage).status), (None, "Your move."));
}

#[test]
fn a_move_against_the_rules_is_explained_and_not_sent() {
    let (mut stage, board) = begun(0);
    play(&mut stage, board, "d2d4 e7e6 e2e4 f8b4");
    assert_eq!(
        (&*shown(&stage).status, shown(&stage).check),
        ("Check! Your move.", Some(square("e1")))
    );
    for (typed, refusal) in [
        ("a2a3", "That would leave your king in check"),
        ("a2-a5", "That piece cannot go to a5"),
        ("b4 c3", "You have no piece on b4"),
    ] {
        stage.types(0, &format!("/chess {typed}"));
        assert_eq!((stage.toasts(), stage.count("ChessMove")), (vec![refusal], 0));
    }
    for nonsense in ["e9e4", "é", "aé4", "e2"] {
        stage.types(0, &format!("/chess {nonsense}"));
        assert!(stage.heard("Type /chess") && stage.count("Talk") == 0);
    }
}

#[test]
fn the_mated_player_ends_the_game_since_ace_does_not() {
    for (team, quits, result) in
        [(0, 1, "Checkmate. You have lost."), (1, 0, "Checkmate. You have won.")]
    {
        let (mut stage, board) = begun(team);
        play(&mut stage, board, "f2f3 e7e5 g2g4 d8h4");
        assert_eq!((stage.count("ChessQuit"), &*shown(&stage).status), (quits, "Checkmate."));
        stage.say_event(GameEvent::GameOver { board, winner: 1 });
        assert!(stage.heard(result), "{:?}", stage.chat());
        assert_eq!(shown(&stage).opponent.as_deref(), Some("Greeter"));
        stage.command(Command::Close(Panel::Chess));
        assert_eq!(stage.session().chess(), None);
    }
}

#[test]
fn in_a_stalemate_both_players_offer_a_draw() {
    for team in [0, 1] {
        let (mut stage, board) = begun(team);
        let loyd = "e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 b8c8 f7g6 c8e6";
        play(&mut stage, board, loyd);
        assert_eq!(*stage.last_action(), Action::ChessStalemate { offered: true });
        stage.say_event(GameEvent::GameOver { board, winner: -1 });
        assert_eq!(shown(&stage).status, "Stalemate. The game is drawn.");
    }
}

#[test]
fn draws_are_offered_and_resigning_is_asked_first() {
    let (mut stage, board) = begun(1);
    stage.say_event(GameEvent::OpponentStalemate { board, team: 0, offered: true });
    assert!(shown(&stage).they_offer_draw && stage.heard("Your opponent offers a draw."));
    for (typed, offered) in [("/chess draw", true), ("/chess nodraw", false)] {
        stage.types(0, typed);
        assert_eq!(*stage.last_action(), Action::ChessStalemate { offered });
        assert_eq!(shown(&stage).we_offer_draw, offered);
    }
    stage.types(0, "/chess resign");
    assert_eq!(stage.count("ChessQuit"), 0);
    stage.agree();
    assert_eq!(stage.count("ChessQuit"), 1);
}

#[test]
fn using_the_board_again_shows_the_game_and_joins_no_second_one() {
    let (mut stage, board) = begun(0);
    stage.afresh(0, Command::Close(Panel::Chess));
    assert_eq!(stage.count("ChessQuit"), 0);
    stage.afresh(0, Command::Activate(board));
    assert!(stage.session().is_open(Panel::Chess) && stage.count("Use") == 0);
}

#[test]
fn a_piece_is_moved_by_clicking_it_and_then_the_ground() {
    let (mut stage, _) = begun(1);
    let board = stage.find("Stone Board");
    play(&mut stage, board, "e2e4");
    let pawn = stage.stand((TOWN, "Greeter"), ground(MIDDLE[0] + 2.6, MIDDLE[1] + 2.4), |_| ());
    stage.face(180.0);
    assert!(stage.session().name_tags().all(|tag| tag.object.guid() != pawn));
    stage.click(pawn);
    stage.run(0.1);
    let scene = stage.session().scene().unwrap();
    assert!(shown(&stage).chosen == Some(square("g7")) && !scene.lines.is_empty());

    let g5 = Vec3::new(MIDDLE[0] + 2.2, MIDDLE[1] + 0.3, stage.place_of(board).z);
    let pixel = scene.camera.to_screen(g5).unwrap() * stage.game.options.viewport;
    stage.say(portalspace_protocol::message::ServerMessage::InventoryRemoveObject { object: pawn });
    stage.run(0.1);
    stage.click_at(pixel, Control::Select);
    assert_eq!(*stage.last_action(), Action::ChessMove { from: [6, 6], to: [6, 4] });
}

#[test]
fn a_full_board_and_a_move_off_the_board_change_nothing() {
    let (mut stage, board) = begun(1);
    let before = shown(&stage);
    stage.say_event(GameEvent::JoinGameResponse { board, team: -1 });
    let (kind, from, to) = (ChessMoveKind::FROM_TO, Some([4, 1]), Some([i32::MAX, -1]));
    let turn = ChessMove { kind, from, to, ..Default::default() };
    stage.say_event(GameEvent::OpponentTurn { board, team: 0, turn });
    stage.say_event(GameEvent::GameOver { board: Guid::NONE, winner: -2 });
    assert_eq!(shown(&stage), before);
}
