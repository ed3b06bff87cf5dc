//! A veteran's belongings: searching and comparing them, moving many at once, and the basket.

use portalspace_base::Guid;
use portalspace_game::{Destination as To, *};
use portalspace_protocol::message::{
    Action, ContainedItem, GameEvent, ItemType, ObjectDescription, ServerMessage, SlotKind,
    WeenieError,
};

use super::inventory::well_supplied;
use crate::{script::ground, stage::Stage};

const VETERAN: &str = r#"
[kinds.bag]
name = "Bag"
setup = 0x02000030
behaviour.pack = { holds = 24 }

[veteran]
boost = 2000
loot = ["sword", "shield"]
items = 200
pack = "bag"
"#;

/// With the pack open, by the grocer and the chest.
fn veteran() -> Stage {
    let mut stage = Stage::new(&(well_supplied(76.0, 63.0) + VETERAN));
    stage.latency = 0.03;
    stage.join("veteran");
    stage.tap(Control::Inventory);
    stage
}

fn find(stage: &Stage, words: &str, order: ItemOrder) -> Vec<Guid> {
    stage
        .session()
        .find_items(&ItemQuery { search: Search::new(words), order, ..Default::default() }, None)
}

fn send(stage: &mut Stage, items: &[Guid], to: To) {
    stage.command(Command::Bulk(BulkCommand::UnmarkAll));
    stage.command(Command::Bulk(BulkCommand::Mark(items.to_vec())));
    stage.command(Command::Bulk(BulkCommand::Move(to)));
}

#[track_caller]
fn wait(stage: &mut Stage) {
    stage.until(120.0, |stage| !stage.session().is_moving_many());
}

fn still_carried(stage: &Stage, items: &[Guid]) -> usize {
    items.iter().filter(|&&item| stage.carries(item)).count()
}

fn open(stage: &mut Stage, name: &str, panel: Panel) {
    stage.command(Command::Activate(stage.find(name)));
    stage.until(8.0, |stage| stage.session().is_open(panel));
    stage.run(1.0);
    stage.clear();
}

#[test]
fn all_packs_are_searched_by_what_the_server_says_and_sorted() {
    let mut stage = veteran();
    let all = find(&stage, "", ItemOrder::Place).len();
    assert!(all > 200 && find(&stage, "\"ember dart\"", ItemOrder::Place).is_empty());
    stage.command(Command::Items(ItemCommand::AppraiseAll));
    stage.run(0.05);
    assert_eq!(stage.count("IdentifyObject"), 4);
    stage.until(20.0, |stage| stage.session().appraisals_awaited() == 0);
    stage.run(1.0);
    // The last leaves the staff's commands pointing at nothing.
    assert_eq!(stage.count("IdentifyObject"), all + 1);
    assert_eq!(stage.last_action(), &Action::IdentifyObject { object: Guid::NONE });

    let found = find(&stage, "\"ember dart\" weapon work>=8", ItemOrder::Strength);
    let items: Vec<_> = found.iter().map(|&guid| stage.session().item(guid).unwrap()).collect();
    assert!(items.len() > 3 && items.is_sorted_by(|a, b| a.damage >= b.damage), "{items:?}");
    assert!(items.iter().all(|it| it.category == Category::Weapon && it.workmanship >= Some(8.0)));
    stage.command(Command::Do(Verb::Examine, found[0]));
    stage.run(0.5);
    assert!(
        stage
            .session()
            .examination()
            .unwrap()
            .sections
            .iter()
            .flat_map(|it| &it.rows)
            .any(|it| it.label == "Ember Dart")
    );
}

#[test]
fn an_item_is_compared_with_what_is_wielded_in_its_place() {
    let mut stage = veteran();
    let plain = stage.own("Sword");
    stage.shift(plain, To::Body, None);
    let fine = find(&stage, "sword work=10", ItemOrder::Value)[0];
    stage.command(Command::Do(Verb::Examine, fine));
    stage.run(0.5);
    let Comparison { worn, differences } =
        stage.session().examination().unwrap().comparison.clone().unwrap();
    let verdict = |label: &str| differences.iter().find(|it| it.label == label).map(|it| it.better);
    assert_eq!((&*worn, verdict("Burden"), verdict("Skill")), ("Sword", Some(Some(true)), None));
    assert_eq!(verdict("Damage"), Some(Some(true)));
    stage.shift(fine, To::Body, None);
    assert_eq!(stage.session().examination().unwrap().comparison, None);
}

#[test]
fn many_are_sold_behind_one_question_that_names_what_goes_and_what_stays() {
    let mut stage = veteran();
    let worn = stage.own("Sword");
    stage.shift(worn, To::Body, None);
    open(&mut stage, "Grocer", Panel::Vendor);
    let (loot, coins) =
        (find(&stage, "'s", ItemOrder::Place)[..130].to_vec(), stage.session().load().coins);
    send(&mut stage, &[&loot[..], &[worn]].concat(), To::Vendor);
    let question = stage.game.question().unwrap().clone();
    assert!(question.text.starts_with("Sell 130 items for "), "{}", question.text);
    assert!(loot.iter().all(|&it| question.text.contains(&stage.session().item(it).unwrap().name)));
    assert!(question.text.ends_with("One stays. You are wearing the Sword."));
    stage.command(Command::Answer(question.id, false));
    stage.run(1.0);
    assert_eq!(stage.count("Sell"), 0);

    // The coins need places, so the first sale is of the main pack's own.
    send(&mut stage, &loot[..20], To::Vendor);
    stage.agree();
    wait(&mut stage);
    let paid = stage.session().load().coins - coins;
    send(&mut stage, &loot[20..], To::Vendor);
    let promised = stage.game.question().unwrap().text.split(' ').nth(4).unwrap().replace(',', "");
    // What is marked after the question is no part of it.
    stage.command(Command::Bulk(BulkCommand::Mark(vec![stage.own("Wand")])));
    stage.agree();
    wait(&mut stage);
    assert_eq!((stage.count("Sell"), still_carried(&stage, &loot)), (3, 0));
    assert_eq!((stage.session().load().coins - coins - paid).to_string(), promised);
    assert!(
        stage.heard("You sold 110 items.")
            && stage.session().marked().iter().eq([&stage.own("Wand")])
    );
}

#[test]
fn with_one_free_place_a_sale_goes_in_parts_whose_coins_fit() {
    let mut stage = Stage::entered("f3_vendor_chest_lifestone");
    let vendor = stage.stand(("d1_use_far", "Greeter"), ground(84.0, 61.0), |_| ());
    let terms = portalspace_protocol::message::Shop {
        vendor,
        item_types: ItemType::GEM,
        max_value: 100_000,
        buy_rate: 1.0,
        ..Default::default()
    };
    stage.say_event(GameEvent::ApproachVendor(terms));
    let main = stage.session().contents(stage.player()).unwrap();
    for item in main.items.iter().chain(&main.packs) {
        stage.say(ServerMessage::InventoryRemoveObject { object: item.guid });
    }
    let gems: Vec<_> = (0..main.capacity)
        .map(|_| {
            stage.give("Gem", |info| (info.item_type, info.value) = (ItemType::GEM, Some(10_000)))
        })
        .collect();
    send(&mut stage, &gems[1..9], To::Vendor);
    stage.agree();
    wait(&mut stage);
    assert!(stage.heard("You sold 0 of 8 items. Your packs need a free place for the coins."));

    stage.say(ServerMessage::InventoryRemoveObject { object: gems[0] });
    send(&mut stage, &gems[1..9], To::Vendor);
    stage.agree();
    // The second sale is refused, and half of it is tried.
    for (sale, part) in (1..).zip([&gems[1..3], &gems[3..9], &gems[3..6], &gems[6..9]]) {
        stage.until(2.0, |stage| stage.count("Sell") == sale);
        let Action::Sell { items, .. } = stage.last_action() else { panic!("no sale was last") };
        assert_eq!(items.iter().map(|it| it.item).collect::<Vec<_>>(), part);
        for &object in part.iter().filter(|_| sale != 2) {
            stage.say(ServerMessage::InventoryRemoveObject { object });
        }
        stage.say_event(GameEvent::UseDone { error: WeenieError::NONE });
    }
    wait(&mut stage);
    assert!(stage.heard("You sold 8 items."));
}

#[test]
fn many_are_salvaged_with_a_tool_from_any_pack() {
    let mut stage = veteran();
    let loot = find(&stage, "'s", ItemOrder::Workmanship)[..40].to_vec();
    send(&mut stage, &loot, To::Salvage);
    assert!(
        stage
            .game
            .question()
            .unwrap()
            .text
            .starts_with("Salvage 40 items? What is salvaged is destroyed.")
    );
    stage.agree();
    wait(&mut stage);
    assert_eq!((stage.count("CreateTinkeringTool"), still_carried(&stage, &loot)), (1, 0));
    assert!(stage.heard("You salvaged 40 items."));
}

#[test]
fn a_move_stops_when_the_pack_fills_and_the_rest_stay_marked() {
    let mut stage = veteran();
    let (player, loot) = (stage.player(), find(&stage, "'s", ItemOrder::Place));
    let free = 102 - stage.listing(player).len();
    let from_side_packs = &loot[loot.len() - 10..];
    send(&mut stage, from_side_packs, To::Into(player));
    assert!(stage.game.question().is_none());
    wait(&mut stage);
    assert!(
        stage.heard(&format!("You moved {free} of 10 items. There is no room there for")),
        "{:?}",
        stage.chat()
    );
    assert_eq!(
        (still_carried(&stage, &loot), stage.session().marked().len()),
        (loot.len(), 10 - free)
    );
    stage.tap(Control::Inventory);
    stage.run(0.1);
    assert!(stage.session().marked().is_empty());
}

#[test]
fn dropping_many_goes_one_at_a_time_and_is_stopped_by_a_key_or_a_step() {
    let stops: [fn(&mut Stage); 3] = [
        |stage| stage.tap(Control::Cancel),
        |stage| stage.command(Command::Bulk(BulkCommand::Stop)),
        |stage| stage.hold(Control::Backward, 0.2),
    ];
    for stop in stops {
        let mut stage = veteran();
        let loot = find(&stage, "'s", ItemOrder::Place)[..30].to_vec();
        send(&mut stage, &loot, To::Ground);
        stage.agree();
        stage.until(30.0, |stage| stage.count("DropItem") == 3);
        assert_eq!(
            (still_carried(&stage, &loot), stage.session().status()),
            (28, Some("Dropping 3 of 30"))
        );
        stop(&mut stage);
        wait(&mut stage);
        let gone = 30 - still_carried(&stage, &loot);
        assert!(
            stage.count("DropItem") == 3
                && stage.heard(&format!("You dropped {gone} of 30 items. Stopped."))
        );
    }
}

#[test]
fn a_busy_server_is_asked_again_and_a_refusal_passes_over_one_item() {
    let mut stage = Stage::entered("d1_use_far");
    stage.tap(Control::Inventory);
    let items = ["A", "B", "C", "D", "E", "F"].map(|name| stage.give(name, |_| ()));
    let target = stage.stand(("d1_use_far", "Greeter"), ground(84.0, 61.0), |_| ());
    send(&mut stage, &items, To::Onto(target));
    assert_eq!(
        stage.game.question().unwrap().text,
        "Give 6 items to Greeter?\n\nA, B, C, D, E, F."
    );
    stage.agree();
    let (busy, refused) = (Some(WeenieError::TOO_BUSY), Some(WeenieError::NONE));
    for (sent, (index, answer)) in
        (1..).zip([(0, busy), (0, refused), (1, None), (2, refused), (3, refused), (4, refused)])
    {
        stage.until(6.0, |stage| stage.count("GiveObjectRequest") == sent);
        let item = items[index];
        assert_eq!(stage.last_action(), &Action::GiveObjectRequest { target, item, amount: 1 });
        match answer {
            Some(error) => stage.say_event(GameEvent::InventoryServerSaveFailed { item, error }),
            None => stage.say(ServerMessage::InventoryRemoveObject { object: item }),
        }
    }
    wait(&mut stage);
    assert!(stage.heard("You gave 1 of 6 items. The server refused three in a row."));
    assert_eq!((still_carried(&stage, &items), stage.session().marked().len()), (5, 5));
}

#[test]
fn a_stack_that_joins_another_counts_as_taken_though_ace_describes_it_again() {
    let mut stage = Stage::entered("d1_use_far");
    let chest = stage.stand(("f3_vendor_chest_lifestone", "Chest"), ground(84.0, 61.0), |_| ());
    let [own, found] = [stage.player(), chest].map(|holder| {
        stage.give("Coin", |info| {
            (info.class, info.container) = (273, Some(holder));
            (info.stack_size, info.max_stack_size) = (Some(5), Some(100));
        })
    });
    let items = vec![ContainedItem { item: found, kind: SlotKind::ITEM }];
    stage.say_event(GameEvent::ViewContents { container: chest, items });
    stage.items(ItemCommand::TakeAll);
    stage.until(5.0, |stage| stage.count("StackableMerge") == 1);
    assert_eq!(stage.last_action(), &Action::StackableMerge { from: found, to: own, amount: 5 });
    stage.say(ServerMessage::InventoryRemoveObject { object: found });
    stage.create(ObjectDescription { guid: found, ..Default::default() });
    wait(&mut stage);
    assert!(stage.session().object(found).is_none() && !stage.heard("refused"));
}

#[test]
fn a_pack_inside_a_chest_opens_and_is_emptied() {
    let mut stage = Stage::entered("d1_use_far");
    let chest = stage.stand(("f3_vendor_chest_lifestone", "Chest"), ground(84.0, 61.0), |_| ());
    let bag =
        stage.give("Bag", |info| (info.container, info.item_capacity) = (Some(chest), Some(24)));
    let ring = stage.give("Ring", |info| info.container = Some(bag));
    for (container, item, kind) in [(chest, bag, SlotKind::PACK), (bag, ring, SlotKind::ITEM)] {
        stage.say_event(GameEvent::ViewContents {
            container,
            items: vec![ContainedItem { item, kind }],
        });
    }
    assert_eq!(stage.session().shown_container(), Some(chest));
    stage.command(Command::Do(Verb::Use, bag));
    assert_eq!(
        (stage.session().shown_container(), stage.session().shown_pack()),
        (Some(bag), stage.player())
    );
    stage.items(ItemCommand::TakeAll);
    assert_eq!(
        stage.last_action(),
        &Action::PutItemInContainer { item: ring, container: stage.player(), place: 0 }
    );
}

#[test]
fn the_basket_is_bought_by_one_request_and_kept_if_that_is_refused() {
    let mut stage = veteran();
    open(&mut stage, "Grocer", Panel::Vendor);
    let query = ItemQuery { order: ItemOrder::Value, ..Default::default() };
    let [apple, bread] = stage.session().find_goods(&query)[..] else { panic!() };
    stage.command(Command::Activate(bread));
    stage.command(Command::Activate(bread));
    stage.items(ItemCommand::AddToBasket { item: apple, amount: 700 });
    let lines = |stage: &Stage| {
        let basket = stage.session().shop().unwrap().basket;
        basket.iter().map(|it| (it.item.count, it.price, it.item.burden)).collect::<Vec<_>>()
    };
    let full = vec![(2, 14, 70), (700, 6615, 35_000)];
    assert_eq!(lines(&stage), full);

    // Seven more stacks do not fit.
    let side_packs = stage.session().packs(stage.player()).0;
    let last = side_packs.iter().find(|it| it.holds.is_some_and(|it| it.current < it.max));
    for item in stage.session().contents(last.unwrap().guid).unwrap().items {
        stage.shift(item.guid, To::Ground, None);
    }
    stage.shift(last.unwrap().guid, To::Ground, None);
    stage.items(ItemCommand::BuyBasket);
    assert_eq!((stage.count("Buy"), lines(&stage)), (1, full));

    let coins = stage.session().load().coins;
    stage.items(ItemCommand::Withdraw(apple));
    stage.items(ItemCommand::AddToBasket { item: apple, amount: 2 });
    stage.command(Command::Items(ItemCommand::BuyBasket));
    stage.items(ItemCommand::BuyBasket);
    assert_eq!(
        (stage.count("Buy"), lines(&stage), coins - stage.session().load().coins),
        (2, vec![], 14 + 19)
    );
}
