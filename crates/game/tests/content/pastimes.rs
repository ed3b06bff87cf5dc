//! ACE's recordings of contracts, a barber and chess.

use portalspace_dat::{Contract, ContractTable};
use portalspace_game::*;
use portalspace_protocol::message::{Action, GameEvent, ServerMessage};

use crate::{records::invented_looks, replay::Replay};

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn contracts_are_taken_kept_over_a_login_and_abandoned() {
    let mut replay = Replay::entered("contracts");
    // The recording's server had contracts with no texts.
    let named = |name: &str| Contract { name: name.into(), ..Default::default() };
    replay.supply(
        (),
        &ContractTable { contracts: [(0x117, named("Bees")), (0x118, named("Ants"))].into() },
    );
    let journal = |replay: &Replay| {
        let all = replay.session().contracts().into_iter();
        all.map(|it| format!("{}: {}", it.name, it.progress)).collect::<Vec<_>>()
    };
    replay.play_through("SendClientContractTracker");
    assert_eq!(journal(&replay), ["Bees: Available"]);
    replay.play_through("SendClientContractTracker");
    replay.play_to_world();
    assert_eq!(journal(&replay), ["Ants: Available", "Bees: Available"]);

    let recorded = replay.play_to_action("AbandonContract");
    replay.command(Command::Contracts(ContractCommand::Abandon(0x117)));
    replay.agree();
    assert_eq!(*replay.last_action(), recorded);
    replay.play_to_end();
    assert_eq!(journal(&replay), ["Ants: Available"]);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_barber_is_sent_the_looks_that_ace_accepted() {
    let mut replay = Replay::entered("barber");
    replay.play_through("CharacterConfirmationRequest");
    replay.agree();
    let ServerMessage::Event { event: GameEvent::StartBarber(now), .. } =
        replay.play_through("StartBarber")
    else {
        unreachable!()
    };
    // The recording's looks are records of the practice world, which the reference pack lacks.
    replay.offer_looks(1, &[invented_looks(0), now]);
    let recorded = replay.play_to_action("FinishBarber");
    let view = replay.session().barber().unwrap();
    assert!(
        replay.session().is_open(Panel::Barber) && view.choices.iter().all(|it| it.chosen == 1)
    );
    replay.command(Command::Barber(BarberCommand::Finish));
    replay.agree();
    assert_eq!(*replay.last_action(), recorded);
    replay.play_to_end();
    replay.run(12.0);
    assert!(
        replay.toasts().contains(&"You have your new looks") && !replay.heard("did not accept")
    );
}

fn shown(replay: &Replay) -> ChessView {
    replay.session().chess().unwrap()
}

/// Asks for the recorded player's next move, and gives whether the client sent the same.
fn repeats_move(replay: &mut Replay) -> bool {
    let recorded = replay.play_to_action("ChessMove");
    let Action::ChessMove { from, to } = recorded else { unreachable!() };
    replay.sent.clear();
    for square in [from, to] {
        replay.command(Command::Chess(ChessCommand::Touch(Square::at(square).unwrap())));
    }
    replay.actions().any(|(_, sent)| *sent == recorded)
}

/// Checks the window's board against where ACE's own pieces stand, by their names.
#[track_caller]
fn check_board(replay: &Replay) {
    let middle = replay.place_of(replay.find("Chess Board"));
    let mut standing = vec![None; 64];
    for piece in replay.session().objects().filter(|it| it.class() == Class::Npc) {
        let at = (replay.place_of(piece.guid()) - middle + 4.0).floor();
        if let Some(square) = Square::at([at.x as i32, at.y as i32]) {
            standing[square.index()] = Some(piece.name().to_owned());
        }
    }
    let name = |(side, piece)| {
        format!("{} {piece:?}", if side == ChessSide::White { "Drudge" } else { "Mosswart" })
    };
    assert_eq!(
        shown(replay).squares.into_iter().map(|it| it.map(name)).collect::<Vec<_>>(),
        standing
    );
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn white_takes_a_pawn_is_offered_a_draw_and_wins() {
    let mut replay = Replay::entered("chess.white");
    replay.play_through("JoinGameResponse");
    assert!(
        replay.heard("You play white. Waiting for an opponent.")
            && replay.session().is_open(Panel::Chess)
    );
    assert!(!repeats_move(&mut replay), "the first is illegal");
    check_board(&replay);
    replay.command(Command::Chess(ChessCommand::Touch(Square::parse("a1").unwrap())));
    assert!(repeats_move(&mut replay));
    replay.play_through("OpponentTurn");
    assert_eq!(shown(&replay).status, "Your move.");
    assert!(repeats_move(&mut replay));
    replay.play_through("OpponentStalemate");
    check_board(&replay);
    assert_eq!(shown(&replay).squares.iter().flatten().count(), 31);
    assert!(shown(&replay).they_offer_draw && shown(&replay).opponent.is_some());
    replay.play_through("OpponentStalemate");
    assert!(!shown(&replay).they_offer_draw);
    replay.play_to_end();
    assert_eq!(shown(&replay).stage, ChessStage::Won);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn black_waits_its_turn_offers_a_draw_and_resigns() {
    let mut replay = Replay::entered("chess.black");
    assert!(!repeats_move(&mut replay), "the first is out of turn");
    assert!(repeats_move(&mut replay));
    for offered in [true, false] {
        let recorded = replay.play_to_action("ChessStalemate");
        replay.command(Command::Chess(ChessCommand::Draw(offered)));
        assert_eq!(*replay.last_action(), recorded);
    }
    check_board(&replay);
    let recorded = replay.play_to_action("ChessQuit");
    replay.command(Command::Chess(ChessCommand::Resign));
    replay.agree();
    assert_eq!(*replay.last_action(), recorded);
    replay.play_to_end();
    assert_eq!(shown(&replay).status, "You have lost.");
}
