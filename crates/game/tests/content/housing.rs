//! A cottage's owner and a guest, as ACE answered them.

use portalspace_base::{CellId, Guid};
use portalspace_game::*;
use portalspace_protocol::message::Action;

use crate::replay::Replay;

/// Types a line when the recorded client sent `request`, says yes if asked, and expects the same.
#[track_caller]
fn types(replay: &mut Replay, line: &str, request: &str) {
    let recorded = replay.play_to_action(request);
    replay.clear();
    replay.command(Command::Say(line.into()));
    if replay.game.question().is_some() {
        replay.agree();
    }
    assert!(replay.actions().any(|(_, sent)| *sent == recorded), "{line}");
}

fn costs(all: &[Cost]) -> Vec<(u64, u64)> {
    all.iter().map(|cost| (cost.owed, cost.carried)).collect()
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn an_owner_buys_a_cottage_pays_its_rent_runs_it_and_abandons_it() {
    let mut replay = Replay::entered("house.owner");
    let housing = |replay: &Replay| replay.session().housing();
    replay.play_through("HouseStatus");
    assert_eq!(housing(&replay), HousingView::default());
    types(&mut replay, "/hslist cottage", "ListAvailableHouses");
    replay.play_through("AvailableHouses");
    let for_sale = housing(&replay).for_sale.unwrap();
    assert_eq!((for_sale.kind, for_sale.total, for_sale.places.len()), (HouseKind::Cottage, 1, 1));

    replay.play_through("HouseProfile");
    let terms = housing(&replay).terms.unwrap();
    assert!(terms.is_for_sale && terms.conditions == ["of level 20 or more"]);
    assert_eq!(costs(&terms.price), [(300_000, 510_000), (1, 1), (1, 1)]);
    // The first that was recorded offered too little.
    replay.play_to_action("BuyHouse");
    let recorded = replay.play_to_action("BuyHouse");
    replay.command(Command::House(HouseCommand::Buy));
    assert!(replay.game.question().unwrap().text.ends_with("you lose 200,000 of that."));
    replay.agree();
    assert_eq!(replay.last_action(), &recorded);

    replay.play_through("HouseProfile");
    let own = housing(&replay).own.unwrap();
    assert_eq!((own.kind, own.place), (HouseKind::Cottage, for_sale.places.first().copied()));
    assert!(own.is_rent_owed && replay.heard("Your rent is due"));
    assert_eq!(housing(&replay).terms.unwrap().owner.unwrap(), "+Owner");

    let Action::RentHouse { crystal: recorded, .. } = replay.play_to_action("RentHouse") else {
        unreachable!()
    };
    replay.command(Command::House(HouseCommand::PayRent));
    replay.agree();
    let Action::RentHouse { crystal, items } = replay.last_action() else { panic!("not paid") };
    let counts = items.iter().map(|&item| replay.session().item(item).unwrap().count);
    assert_eq!((*crystal, counts.collect()), (recorded, vec![5000, 10_000, 25_000]));
    replay.play_through("HouseData");
    assert!(!housing(&replay).own.unwrap().is_rent_owed);
    assert!(!housing(&replay).terms.unwrap().is_rent_owed);

    let recorded = replay.play_to_action("PutItemInContainer");
    let Action::PutItemInContainer { item: sword, container: hook, .. } = recorded else {
        unreachable!()
    };
    let bread = *replay.named("Bread").last().unwrap();
    for item in [bread, sword] {
        let to = Destination::Into(hook);
        replay.command(Command::Items(ItemCommand::Move { item, to, amount: None }));
    }
    assert_eq!((replay.count("PutItemInContainer"), replay.last_action()), (1, &recorded));
    replay.play_through("UpdateObject");
    let (open, mut held) = replay.session().container().unwrap();
    assert!(open.is_hook() && open.name() == "Broad Sword" && held.any(|it| it.guid() == sword));
    drop(held);

    let spare = replay.find("Floor Hook");
    for (line, shows) in [("/house hooks off", false), ("/house hooks on", true)] {
        types(&mut replay, line, "SetHooksVisibility");
        replay.play_through("SetState");
        assert_eq!(replay.session().object(spare).unwrap().is_selectable(), shows);
    }

    for (line, request, storage) in [
        ("/house guest add Guest", "AddPermanentGuest", false),
        ("/house storage add Guest", "ChangeStoragePermission", true),
    ] {
        types(&mut replay, line, request);
        types(&mut replay, "/house guest list", "RequestFullGuestList");
        replay.play_through("UpdateHAR");
        let guests = housing(&replay).guests.unwrap().guests;
        assert_eq!(guests, [Guest { name: "Guest".into(), storage }]);
        assert_eq!(replay.heard("\nGuest *"), storage);
    }
    types(&mut replay, "/house open", "SetOpenHouseStatus");
    types(&mut replay, "/house close", "SetOpenHouseStatus");
    types(&mut replay, "/house guest add_allegiance", "ModifyAllegianceGuestPermission");
    types(&mut replay, "/house boot Guest", "BootSpecificHouseGuest");
    types(&mut replay, "/house storage remove_all", "RemoveAllStoragePermission");
    types(&mut replay, "/house guest remove Guest", "RemovePermanentGuest");
    types(&mut replay, "/house recall", "TeleToHouse");

    replay.play_to_world();
    replay.play_through("HouseData");
    assert_eq!(replay.count("HouseQuery"), 1);
    assert!(!housing(&replay).own.unwrap().is_rent_owed && !replay.heard("Your rent"));
    types(&mut replay, "/house abandon", "AbandonHouse");
    replay.play_to_end();
    assert_eq!(housing(&replay).own, None);
}

/// Walks west from the boot spot, which is 2 m from the plot, and back again.
fn gets_in(replay: &mut Replay) -> bool {
    replay.face(270.0);
    replay.hold(Control::Forward, 1.5);
    let is_in = replay.place().x < 96.0;
    replay.face(90.0);
    replay.command(Command::Press(Control::Forward));
    replay.until(5.0, |stage| stage.place().x > 98.0);
    replay.command(Command::Release(Control::Forward));
    is_in
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn a_guest_passes_the_barrier_only_while_on_the_list() {
    let mut replay = Replay::of("house.guest");
    replay.grant_plot(CellId(0xA9B4_001B), Guid(0x7A9B_4015));
    replay.play_to_world();
    replay.play_to(75.0);
    replay.until(20.0, |stage| stage.phase() == Phase::World);
    assert!(!gets_in(&mut replay) && replay.toasts().contains(&"This house is closed to you"));
    replay.play_through("HouseUpdateRestrictions");
    assert!(gets_in(&mut replay));

    replay.play_through("CommunicationTransientString");
    assert!(replay.heard("You do not have permission to access Storage"));
    replay.play_through("ViewContents");
    assert_eq!(replay.session().container().unwrap().0.name(), "Storage");

    // The guest has been booted, and has lost the storage.
    replay.play_to(103.0);
    assert!(replay.heard("has booted you") && gets_in(&mut replay));
    replay.play_to_end();
    assert!(replay.heard("has removed you") && !gets_in(&mut replay));
}
