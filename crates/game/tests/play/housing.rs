//! Houses, on a scripted server: terms, paying, the rent's warning, guests, hooks and barriers.

use portalspace_base::{CellId, Guid};
use portalspace_game::*;
use portalspace_protocol::message::{self as wire, *};

use crate::{
    script::{described, ground},
    stage::Stage,
};

const TOWN: &str = "f3_vendor_chest_lifestone";
const COIN: u32 = 273;
const SEAL: u32 = 90_001;
const OWNER: Guid = Guid(0x5000_0077);
const HOUSE: Guid = Guid(0x7A9B_4F00);
const DAY: f64 = 86_400.0;
const PERIOD_BEGAN: u32 = 1_700_000_000;

fn house(stage: &mut Stage, command: HouseCommand) {
    stage.command(Command::House(command));
}

fn bill(lines: &[(u32, i32, i32)]) -> Vec<HousePayment> {
    let line = |&(class, needed, paid): &(u32, i32, i32)| {
        let name = if class == COIN { "Coin" } else { "Wax Seal" };
        HousePayment { needed, paid, class, name: name.into(), plural_name: format!("{name}s") }
    };
    lines.iter().map(line).collect()
}

fn profile(price: &[(u32, i32, i32)]) -> HouseProfile {
    let (price, rent) = (bill(price), bill(&[(COIN, 3000, 0)]));
    HouseProfile { flags: 1, house_type: 1, min_level: -1, price, rent, ..Default::default() }
}

/// With empty packs, by a crystal that has just given its terms.
fn at_crystal(profile: HouseProfile) -> (Stage, Guid) {
    let mut stage = Stage::entered(TOWN);
    for object in stage.session().carried().map(Object::guid).collect::<Vec<_>>() {
        stage.say(ServerMessage::InventoryRemoveObject { object });
    }
    let crystal = stage.stand((TOWN, "Chest"), ground(84.0, 62.0), |it| it.name = "Cottage".into());
    stage.say_event(GameEvent::HouseProfile { crystal, profile: profile.into() });
    (stage, crystal)
}

fn give(stage: &mut Stage, class: u32, count: u16) -> Guid {
    stage.give("Stack", |info| (info.class, info.stack_size) = (class, Some(count)))
}

fn give_notes(stage: &mut Stage, worth: i32, count: u16) -> Guid {
    stage.give(&format!("Note ({worth})"), |info| {
        (info.item_type, info.stack_size) = (ItemType::TRADE_NOTE, Some(count));
        info.value = Some(worth * i32::from(count));
    })
}

fn own(stage: &mut Stage, house_type: u32, paid: i32) {
    let (rent, position) = (bill(&[(COIN, 3000, paid)]), ground(84.0, 30.0));
    let data =
        HouseData { rent_from: PERIOD_BEGAN, house_type, rent, position, ..Default::default() };
    stage.say_event(GameEvent::HouseData(data.into()));
    stage.run(0.2);
}

/// Sets the calendar to so many days into the period.
fn set_day(stage: &mut Stage, days: f64) {
    stage.game.options.epoch = f64::from(PERIOD_BEGAN) + days * DAY - stage.now();
    stage.run(0.2);
}

fn question(stage: &Stage) -> &str {
    &stage.game.question().expect("nothing is being asked").text
}

#[test]
fn a_crystals_terms_show_until_the_player_walks_away() {
    let terms = HouseProfile {
        flags: 3,
        house_type: 3,
        min_level: 50,
        min_rank: 6,
        ..profile(&[(COIN, 20_000, 0), (SEAL, 1, 0)])
    };
    let (mut stage, _) = at_crystal(terms);
    give(&mut stage, COIN, 700);
    give_notes(&mut stage, 5000, 2);
    let shown = stage.session().housing().terms.unwrap();
    assert!(stage.session().is_open(Panel::House) && shown.is_for_sale && !shown.is_rent_owed);
    assert_eq!((shown.kind, shown.rent_days), (HouseKind::Mansion, 30));
    assert!(stage.chat().is_empty(), "{:?}", stage.chat());
    assert_eq!(
        shown.conditions,
        ["a monarch", "of level 50 or more", "of allegiance rank 6 or more"]
    );
    let price: Vec<_> = shown.price.iter().map(|it| (&*it.label, it.owed, it.carried)).collect();
    assert_eq!(price, [("20,000 Coins", 20_000, 10_700), ("1 Wax Seal", 1, 0)]);

    house(&mut stage, HouseCommand::Buy);
    assert_eq!(stage.toasts(), ["You lack 9,300 Coins, 1 Wax Seal"]);

    stage.face(180.0);
    stage.hold(Control::Forward, 4.0);
    assert!(!stage.session().is_open(Panel::House) && stage.session().housing().terms.is_none());
    house(&mut stage, HouseCommand::Buy);
    assert_eq!(stage.toasts()[1], "Use the house's covenant crystal first");
    assert_eq!(stage.count("BuyHouse"), 0);
}

#[test]
fn buying_asks_first_and_offers_only_what_is_needed() {
    let (mut stage, crystal) = at_crystal(profile(&[(COIN, 900, 0), (SEAL, 2, 0)]));
    let [_, middle, small] = [5000, 800, 200].map(|count| give(&mut stage, COIN, count));
    let seals = give(&mut stage, SEAL, 5);
    give_notes(&mut stage, 1000, 1);
    house(&mut stage, HouseCommand::Buy);
    assert_eq!(question(&stage), "Buy this cottage for 900 Coins, 2 Wax Seals?");
    assert_eq!(stage.count("BuyHouse"), 0);
    stage.agree();
    assert_eq!(
        stage.last_action(),
        &Action::BuyHouse { crystal, items: vec![small, middle, seals] }
    );
}

#[test]
fn trade_notes_are_chosen_to_waste_least_and_any_waste_is_named() {
    for (price, coins, notes, offer) in [
        (300, &[10][..], &[(50, 1), (100, 1), (250, 1)][..], "1 × Note (50), 1 × Note (250)?"),
        (100, &[20, 20, 20], &[(50, 2)], "2 × Note (50)?"),
        (130, &[30], &[(50, 4)], "30 Coins, 2 × Note (50)?"),
        (300, &[10], &[(250, 3)], "2 × Note (250)? No change is given, so you lose 200 of that."),
    ] {
        let (mut stage, _) = at_crystal(profile(&[(COIN, price, 0)]));
        for &count in coins {
            give(&mut stage, COIN, count);
        }
        for &(worth, count) in notes {
            give_notes(&mut stage, worth, count);
        }
        house(&mut stage, HouseCommand::Buy);
        assert_eq!(question(&stage), format!("Buy this cottage for {offer}"));
    }
}

#[test]
fn nothing_is_offered_for_a_house_that_cannot_be_had() {
    let free = || profile(&[]);
    for (terms, owns, refusal) in [
        (HouseProfile { owner: OWNER, ..free() }, false, "That house is not for sale"),
        (HouseProfile { flags: 0, ..free() }, false, "That house is not for sale"),
        (free(), true, "You already have a house"),
    ] {
        let (mut stage, _) = at_crystal(terms);
        if owns {
            own(&mut stage, 1, 3000);
        }
        house(&mut stage, HouseCommand::Buy);
        assert!(stage.toasts() == [refusal] && stage.game.question().is_none());
    }
}

#[test]
fn anyones_rent_can_be_paid_in_part_until_none_is_owed() {
    let owing = |paid| HouseProfile {
        owner: OWNER,
        owner_name: "Ann".into(),
        rent: bill(&[(COIN, 3000, paid), (SEAL, 1, 1)]),
        ..profile(&[])
    };
    let (mut stage, crystal) = at_crystal(owing(1000));
    give(&mut stage, SEAL, 1);
    house(&mut stage, HouseCommand::PayRent);
    assert_eq!(stage.toasts(), ["You lack 2,000 Coins"]);

    let coins = give(&mut stage, COIN, 1500);
    house(&mut stage, HouseCommand::PayRent);
    assert_eq!(question(&stage), "Pay Ann's rent with 1,500 Coins? That leaves 500 Coins to pay.");
    stage.agree();
    assert_eq!(stage.last_action(), &Action::RentHouse { crystal, items: vec![coins] });

    stage.say_event(GameEvent::HouseProfile { crystal, profile: owing(3000).into() });
    house(&mut stage, HouseCommand::PayRent);
    assert_eq!(stage.toasts()[1], "No rent is owed on that house");
}

#[test]
fn unpaid_rent_is_mentioned_at_once_and_warned_of_a_week_and_a_day_ahead() {
    let mut stage = Stage::entered(TOWN);
    set_day(&mut stage, 9.5);
    own(&mut stage, 1, 1000);
    assert!(stage.heard("Your rent is due in 20 days: 2,000 Coins."), "{:?}", stage.chat());
    let shown = stage.session().housing().own.unwrap();
    assert_eq!(shown.due, f64::from(PERIOD_BEGAN) + 30.0 * DAY);
    assert_eq!(shown.place.unwrap().to_string(), "42.2N, 33.6E");

    for (day, warning) in
        [(22.9, None), (23.1, Some("in 6 days")), (28.0, None), (29.2, Some("in 19 hours"))]
    {
        stage.command(Command::Close(Panel::House));
        stage.clear();
        set_day(&mut stage, day);
        assert_eq!(stage.session().is_open(Panel::House), warning.is_some(), "day {day}");
        assert_eq!(stage.chat().len(), usize::from(warning.is_some()));
        assert!(warning.is_none_or(|words| stage.heard(words)), "{:?}", stage.chat());
    }
}

#[test]
fn paid_rent_brings_no_warning_until_the_next_period_and_an_apartments_lasts_ninety_days() {
    let mut stage = Stage::entered(TOWN);
    set_day(&mut stage, 89.5);
    own(&mut stage, 4, 3000);
    let shown = stage.session().housing().own.unwrap();
    assert_eq!((shown.place, &*shown.due_in, shown.is_rent_owed), (None, "in 11 hours", false));
    assert!(stage.chat().is_empty());

    stage.say_event(GameEvent::UpdateRentTime { time: PERIOD_BEGAN + 90 * DAY as u32 });
    stage.run(0.2);
    assert!(stage.heard("due in 90 days: 3,000 Coins"), "{:?}", stage.chat());
    stage.say_event(GameEvent::UpdateRentPayment { rent: bill(&[(COIN, 3000, 3000)]) });
    assert!(!stage.session().housing().own.unwrap().is_rent_owed);
    stage.say_event(GameEvent::HouseStatus { error: WeenieError(2) });
    assert_eq!(stage.session().housing().own, None);
}

#[test]
fn the_guest_list_is_fetched_when_the_window_opens_and_after_each_change() {
    let mut stage = Stage::entered(TOWN);
    stage.tap(Control::House);
    assert!(stage.session().is_open(Panel::House) && stage.sent_names().is_empty());
    own(&mut stage, 1, 3000);
    house(&mut stage, HouseCommand::SetGuest("Cy".into(), true));
    house(&mut stage, HouseCommand::RemoveAllGuests);
    stage.agree();
    let list = "RequestFullGuestList";
    assert_eq!(
        stage.sent_names(),
        [list, "AddPermanentGuest", list, "RemoveAllPermanentGuests", list]
    );

    let guest = |name: &str, may_use_storage| wire::Guest { may_use_storage, name: name.into() };
    let guests = [(Guid(1), guest("Cy", false)), (Guid(2), guest("Bo", true))];
    let access =
        HouseAccess { flags: 4, guests: guests.into_iter().collect(), ..Default::default() };
    stage.say_event(GameEvent::UpdateHouseAccess(access.clone()));
    let shown = stage.session().housing().guests.unwrap();
    assert!(!shown.open && shown.allegiance && shown.allegiance_storage && stage.chat().is_empty());

    stage.command(Command::Say("/house guest list".into()));
    stage.say_event(GameEvent::UpdateHouseAccess(access));
    assert!(stage.heard("Your allegiance *\nBo *\nCy"), "{:?}", stage.chat());
}

#[test]
fn houses_for_sale_are_listed_nearest_first() {
    let mut stage = Stage::entered(TOWN);
    let far = (0..3000).map(|index| CellId(0x1010_0001 + (index % 64)));
    let cells: Vec<_> = far.chain([CellId(0xAAB4_0105), CellId(0xA9B4_0001)]).collect();
    stage.say_event(GameEvent::AvailableHouses {
        house_type: 2,
        cells: cells.clone(),
        total: 3002,
    });
    stage.run(0.5);
    assert!(stage.heard("3,002 villas are for sale. Nearest: 42.1N, 33.3E; 42.5N, 34.5E;"));
    assert_eq!(stage.session().housing().for_sale.unwrap().places.len(), 100);

    let cells = cells[..1].to_vec();
    stage.say_event(GameEvent::AvailableHouses { house_type: 4, cells, total: 1 });
    assert_eq!(stage.chat().last(), Some(&"1 apartment is for sale."));
}

#[test]
fn typed_commands_send_the_originals_requests_and_ask_before_what_is_for_good() {
    use Action::*;
    let name = || "Ann Lee".to_owned();
    let at_once = [
        ("house guest add Ann Lee", AddPermanentGuest { name: name() }),
        ("house guest remove Ann Lee", RemovePermanentGuest { name: name() }),
        ("house guest add_allegiance", ModifyAllegianceGuestPermission { allowed: true }),
        ("house guest remove_allegiance", ModifyAllegianceGuestPermission { allowed: false }),
        ("house storage add Ann Lee", ChangeStoragePermission { name: name(), allowed: true }),
        ("house storage remove Ann Lee", ChangeStoragePermission { name: name(), allowed: false }),
        ("house storage add -all", AddAllStoragePermission),
        ("house storage remove_all", RemoveAllStoragePermission),
        ("house storage add_allegiance", ModifyAllegianceStoragePermission { allowed: true }),
        ("house storage remove_allegiance", ModifyAllegianceStoragePermission { allowed: false }),
        ("house storage list", RequestFullGuestList),
        ("HOUSE Open", SetOpenHouseStatus { open: true }),
        ("house close", SetOpenHouseStatus { open: false }),
        ("house hooks off", SetHooksVisibility { visible: false }),
        ("house boot Ann Lee", BootSpecificHouseGuest { name: name() }),
        ("house boot -all", BootEveryone),
        ("house available Villas", ListAvailableHouses { house_type: 2 }),
        ("hslist apartment", ListAvailableHouses { house_type: 4 }),
        ("house recall", TeleToHouse),
        ("house mansion_recall", TeleToMansion),
        ("allegiance chat gag Ann Lee", AllegianceChatGag { name: name(), on: true }),
        ("allegiance chat ungag Ann Lee", AllegianceChatGag { name: name(), on: false }),
        ("allegiance name clear", ClearAllegianceName),
        ("allegiance name set Ann Lee", SetAllegianceName { name: name() }),
        ("allegiance name Ann Lee", SetAllegianceName { name: name() }),
        ("allegiance officer set 2 Ann Lee", SetAllegianceOfficer { name: name(), level: 2 }),
        ("allegiance officer 3 Ann Lee", SetAllegianceOfficer { name: name(), level: 3 }),
        ("allegiance officer remove Ann Lee", RemoveAllegianceOfficer { name: name() }),
        ("allegiance title", ListAllegianceOfficerTitles),
        ("allegiance title set 1 Ann Lee", SetAllegianceOfficerTitle { level: 1, title: name() }),
        ("allegiance ban add Ann Lee", AddAllegianceBan { name: name() }),
        ("allegiance ban list", ListAllegianceBans),
        ("allegiance unlock", DoAllegianceLockAction { action: 1 }),
        ("allegiance lock", DoAllegianceLockAction { action: 2 }),
        ("allegiance lock check", DoAllegianceLockAction { action: 4 }),
        ("allegiance lock bypass", DoAllegianceLockAction { action: 5 }),
        ("allegiance lock bypass Ann Lee", SetAllegianceApprovedVassal { name: name() }),
        ("allegiance house", DoAllegianceHouseAction { action: 1 }),
        ("allegiance house guest open", DoAllegianceHouseAction { action: 2 }),
        ("allegiance house guest close", DoAllegianceHouseAction { action: 3 }),
        ("allegiance house storage open", DoAllegianceHouseAction { action: 4 }),
        ("allegiance house storage close", DoAllegianceHouseAction { action: 5 }),
    ];
    let asked = [
        ("house abandon", AbandonHouse),
        ("house guest remove_all", RemoveAllPermanentGuests),
        ("allegiance officer clear", ClearAllegianceOfficers),
        ("allegiance title clear", ClearAllegianceOfficerTitles),
        ("allegiance lock bypass clear", DoAllegianceLockAction { action: 6 }),
        (
            "allegiance chat kick Ann Lee, rude",
            AllegianceChatBoot { name: name(), reason: "rude".into() },
        ),
        (
            "allegiance boot -account Ann Lee",
            BreakAllegianceBoot { name: name(), whole_account: true },
        ),
    ];
    let mut stage = Stage::entered(TOWN);
    for (typed, action) in at_once {
        stage.command(Command::Say(format!("/{typed}")));
        assert_eq!(stage.last_action(), &action, "{typed}");
    }
    for (typed, action) in asked {
        stage.clear();
        stage.command(Command::Say(format!("@{typed}")));
        assert!(stage.sent_names().is_empty(), "{typed}");
        stage.agree();
        assert_eq!(stage.last_action(), &action, "{typed}");
    }
    for typed in ["/house guest add", "/house hooks", "/hslist castle", "/allegiance title 4 Sir"] {
        stage.clear();
        stage.command(Command::Say(typed.into()));
        assert!(stage.heard("Type /") && stage.sent_names().is_empty(), "{typed}");
    }
}

#[test]
fn a_hook_takes_only_what_is_made_for_its_kind() {
    let mut stage = Stage::entered(TOWN);
    let hook = stage.stand((TOWN, "Chest"), ground(84.0, 61.0), |info| {
        (info.hook_type, info.hook_item_types) = (Some(0x2), Some(ItemType::MISC));
        info.item_capacity = Some(1);
    });
    stage.say_event(GameEvent::ViewContents { container: hook, items: Vec::new() });
    let mut hang = |name, kinds, item_type| {
        let item = stage.give(name, |info| (info.hook_type, info.item_type) = (kinds, item_type));
        let to = Destination::Onto(hook);
        stage.command(Command::Items(ItemCommand::Move { item, to, amount: None }));
        item
    };
    hang("Crust", None, ItemType::MISC);
    hang("Urn", Some(0x9), ItemType::MISC);
    hang("Cap", Some(0x2), ItemType::CLOTHING);
    let item = hang("Banner", Some(0x3), ItemType::MISC);
    assert_eq!(
        stage.toasts(),
        [
            "No hook takes the Crust",
            "Only a floor or yard hook takes the Urn",
            "This hook does not take the Cap"
        ]
    );
    let sent: Vec<_> = stage.actions().map(|(_, action)| action.clone()).collect();
    assert_eq!(sent, [Action::PutItemInContainer { item, container: hook, place: 0 }]);
}

/// Facing south, 12 m from the plot of a house that somebody else has closed.
fn before_a_closed_house() -> Stage {
    let mut stage = Stage::scripted();
    stage.grant_plot(CellId(0xA9B4_001A), HOUSE);
    stage.enter_as_in(TOWN);
    let mut object = described(TOWN, "Chest");
    (object.guid, object.physics.position) = (HOUSE, Some(ground(74.0, 26.0)));
    (object.info.house_owner, object.info.house_restrictions) =
        (Some(OWNER), Some(HouseRestrictions::default()));
    stage.create(object);
    stage.face(180.0);
    stage
}

fn restrict(stage: &mut Stage, restrictions: HouseRestrictions) {
    stage.say_event(GameEvent::HouseUpdateRestrictions { sequence: 1, house: HOUSE, restrictions });
}

fn gets_in(stage: &mut Stage) -> bool {
    stage.hold(Control::Forward, 4.0);
    stage.place().y < 48.0
}

#[test]
fn a_barrier_keeps_a_stranger_out_until_the_server_lets_them_in() {
    const MONARCH: Guid = Guid(0x5000_0088);
    fn closed() -> HouseRestrictions {
        HouseRestrictions::default()
    }
    fn set_owner(stage: &mut Stage, owner: Guid) {
        stage.update(Some(HOUSE), Property::Object(ObjectProperty::HOUSE_OWNER, owner));
    }
    let welcomes: [fn(&mut Stage); 7] = [
        |stage| restrict(stage, HouseRestrictions { open: true, ..closed() }),
        |stage| {
            let guests = [(stage.player(), 0)].into_iter().collect();
            restrict(stage, HouseRestrictions { guests, ..closed() })
        },
        |stage| stage.update(None, Property::Object(ObjectProperty::MONARCH, MONARCH)),
        |stage| restrict(stage, HouseRestrictions { monarch: stage.player(), ..closed() }),
        |stage| set_owner(stage, stage.player()),
        |stage| set_owner(stage, Guid::NONE),
        |stage| stage.update(None, Property::Bool(BoolProperty::IGNORES_HOUSE_BARRIERS, true)),
    ];
    for (index, welcome) in welcomes.into_iter().enumerate() {
        let mut stage = before_a_closed_house();
        let guests = [(Guid(0x5000_0099), 1)].into_iter().collect();
        restrict(&mut stage, HouseRestrictions { monarch: MONARCH, guests, ..closed() });
        assert!(!gets_in(&mut stage) && stage.place().y < 49.0, "{index}: {}", stage.place());
        assert_eq!(stage.toasts(), ["This house is closed to you"]);
        welcome(&mut stage);
        assert!(gets_in(&mut stage), "{index}");
    }
}

#[test]
fn a_player_who_is_inside_when_a_house_closes_walks_out_and_not_back() {
    let mut stage = before_a_closed_house();
    restrict(&mut stage, HouseRestrictions { open: true, ..Default::default() });
    assert!(gets_in(&mut stage));
    restrict(&mut stage, HouseRestrictions::default());
    stage.face(0.0);
    stage.command(Command::Press(Control::Forward));
    stage.until(10.0, |stage| stage.place().y > 50.0);
    stage.command(Command::Release(Control::Forward));
    stage.face(180.0);
    assert!(!gets_in(&mut stage));
}
