//! The journal of contracts.

use portalspace_base::{CellId, Position};
use portalspace_dat::{self as dat, ContractTable};
use portalspace_game::*;
use portalspace_protocol::message::{Action, Contract, GameEvent};

use crate::stage::Stage;

const RATS: u32 = 7;
const WELL: u32 = 9;

fn journal() -> Stage {
    let stage = Stage::entered("d1_use_far");
    let at = |cell| Position { cell: CellId(cell), ..Default::default() };
    let rats = dat::Contract {
        name: "Rats in the Loft".into(),
        description: "Clear the loft.".into(),
        progress: "%d/20 Rats".into(),
        giver: "Miller Oda".into(),
        receiver: "Miller Oda".into(),
        giver_position: at(0xA9B4_001B),
        receiver_position: at(0xA9B4_001B),
        area: at(0x7F7F_0001),
        ..Default::default()
    };
    let well = dat::Contract { name: "A Well".into(), area: at(0x01D0_0100), ..Default::default() };
    stage.supply((), &ContractTable { contracts: [(RATS, rats), (WELL, well)].into() });
    stage
}

fn track(stage: &mut Stage, contract: Contract) -> ContractView {
    stage.say_event(GameEvent::SendClientContractTracker {
        contract,
        delete: false,
        display: false,
    });
    stage.run(0.2);
    stage.session().contracts().into_iter().find(|it| it.id == contract.id).unwrap()
}

fn at_stage(id: u32, stage: u32) -> Contract {
    Contract { id, stage, ..Default::default() }
}

#[test]
fn a_contract_shows_its_stage_people_and_places() {
    let mut stage = journal();
    for (number, words) in [(1, "Available"), (2, "In progress"), (11, "7/20 Rats"), (3, "Done")] {
        assert_eq!(track(&mut stage, at_stage(RATS, number)).progress, words);
    }
    let rats = &stage.session().contracts()[0];
    assert_eq!((&*rats.giver, &*rats.description), ("Miller Oda", "Clear the loft."));
    let places: Vec<_> =
        rats.places.iter().map(|it| format!("{} {}", it.label, it.coordinates)).collect();
    assert_eq!(places, ["Miller Oda 42.3N, 33.6E", "Quest area 0.3S, 0.3W"]);

    let well = track(&mut stage, at_stage(WELL, 5));
    assert_eq!((&*well.progress, well.places), ("In progress", vec![]), "a dungeon is off the map");
    assert_eq!(track(&mut stage, at_stage(500, 1)).name, "Contract 500");
    let order: Vec<_> = stage.session().contracts().iter().map(|it| it.id).collect();
    assert_eq!(order, [WELL, 500, RATS]);
}

#[test]
fn timers_count_down_with_no_word_from_the_server() {
    let mut stage = journal();
    track(&mut stage, Contract { done_in: 30.0, ..at_stage(WELL, 2) });
    track(&mut stage, Contract { repeats_in: 20.0, ..at_stage(RATS, 3) });
    let read = |stage: &Stage| {
        let [well, rats] = &stage.session().contracts()[..] else { panic!() };
        (well.seconds_left, rats.seconds_to_repeat, rats.stage)
    };
    stage.run(10.0);
    assert_eq!(read(&stage), (Some(20), Some(10), ContractStage::Done));
    stage.run(25.0);
    assert_eq!(read(&stage), (Some(0), None, ContractStage::Available));

    // These are what ACE gives for a quest that can be done at once, and for one that never can again.
    for seconds in [-9.2e11, 9.2e11, f64::NAN] {
        let done = track(&mut stage, Contract { repeats_in: seconds, ..at_stage(RATS, 3) });
        assert_eq!((done.stage, done.seconds_to_repeat), (ContractStage::Done, None));
    }
}

#[test]
fn abandoning_is_asked_first_and_waits_for_the_server() {
    let mut stage = journal();
    let table = [RATS, WELL].map(|id| (id, at_stage(id, 1))).into_iter().collect();
    stage.say_event(GameEvent::SendClientContractTrackerTable(table));
    for (typed, refusal) in
        [("l", "2 contracts have that in their names"), ("x", "You have no such contract")]
    {
        stage.types(0, &format!("/contracts abandon {typed}"));
        assert_eq!(stage.toasts(), [refusal]);
    }
    stage.types(0, "/contracts abandon LOFT");
    assert!(stage.game.question().unwrap().text.starts_with("Abandon Rats in the Loft?"));
    assert_eq!(stage.count("AbandonContract"), 0);
    stage.agree();
    assert_eq!(*stage.last_action(), Action::AbandonContract { contract: RATS });
    assert_eq!(stage.session().contracts().len(), 2);
    let contract = at_stage(RATS, 1);
    stage.say_event(GameEvent::SendClientContractTracker {
        contract,
        delete: true,
        display: false,
    });
    assert_eq!(stage.session().contracts().len(), 1);

    stage.types(0, "/contracts");
    assert!(stage.session().is_open(Panel::Contracts));
}
