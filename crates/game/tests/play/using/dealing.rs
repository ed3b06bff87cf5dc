//! Vendors, secure trade and salvage, and the belongings that ACE's recordings end with.

use portalspace_base::Guid;
use portalspace_game::{Destination as To, *};
use portalspace_protocol::message::{GameEvent, ServerMessage};

use super::inventory::well_supplied;
use crate::{
    peer::Peer,
    script::{Recorded, recorded},
    stage::Stage,
};

fn at_the_grocer(world: &str) -> Stage {
    let mut stage = Stage::playing(world);
    stage.command(Command::Activate(stage.find("Grocer")));
    stage.until(6.0, |stage| stage.session().shop().is_some());
    stage.clear();
    stage
}

fn prices(peer: &Peer) -> Vec<String> {
    let goods = peer.session().shop().unwrap().goods;
    goods.iter().map(|good| format!("{} {}", good.item.name, good.price)).collect()
}

fn good(peer: &Peer, index: usize) -> Guid {
    peer.session().shop().unwrap().goods[index].item.guid
}

#[test]
fn what_is_sold_can_be_bought_back_and_the_shop_closes_behind_the_player() {
    let mut stage = at_the_grocer(&well_supplied(78.0, 62.0));
    let (apple, sword, coins) = (good(&stage, 0), stage.own("Sword"), stage.own("Coin"));
    assert_eq!(
        stage.session().verbs(apple).collect::<Vec<_>>(),
        [Verb::AddToBasket, Verb::Examine, Verb::Buy]
    );
    stage.items(ItemCommand::Buy { item: apple, amount: 2 });
    assert_eq!(stage.session().shop().unwrap().funds, 9981);

    stage.shift(coins, To::Vendor, None);
    stage.shift(stage.own("Apple"), To::Vendor, Some(1));
    stage.items(ItemCommand::Buy { item: apple, amount: 2000 });
    let refusals = [
        "This shop does not buy things like the Coin",
        "Split the stack first",
        "That costs 18900, and you have 9981",
    ];
    assert_eq!((stage.toasts(), stage.count("Buy")), (refusals.to_vec(), 1));

    stage.shift(sword, To::Vendor, None);
    stage.shift(stage.own("Wand"), To::Vendor, None);
    stage.items(ItemCommand::Withdraw(stage.own("Wand")));
    stage.items(ItemCommand::Sell);
    assert_eq!(prices(&stage), ["Apple 10", "Bread 7", "Sword 459"]);
    assert_eq!(stage.session().load().coins, 9981 + 306);
    stage.shift(sword, To::Into(stage.player()), None);
    assert!(stage.carries(sword) && prices(&stage).len() == 2);

    stage.hold(Control::Backward, 4.0);
    assert!(!stage.session().is_open(Panel::Vendor) && stage.session().object(apple).is_none());
    assert!(stage.carries(sword));
}

#[test]
fn a_vendor_with_its_own_currency_counts_what_is_left_of_that() {
    let world = well_supplied(78.0, 62.0).replace(
        r#"goods = ["apple", "bread"], asks = 1.35"#,
        r#"goods = ["bread"], currency = "apple", asks = 0.6"#,
    );
    let mut stage = at_the_grocer(&world);
    let item = good(&stage, 0);
    for _ in 0..2 {
        stage.items(ItemCommand::Buy { item, amount: 1 });
    }
    let shop = stage.session().shop().unwrap();
    assert_eq!((shop.currency.as_deref(), shop.funds), (Some("Apple"), 2));
    assert_eq!(stage.toasts(), ["That costs 3, and you have 2"]);
    assert_eq!(stage.session().load().coins, 10_000);
}

fn trading() -> (Stage, usize) {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let other = stage.join("other");
    stage.hold(Control::Forward, 1.0);
    stage.command(Command::Do(Verb::Trade, stage.peers[other].player()));
    stage.until(8.0, |stage| stage.peers.iter().all(|peer| peer.session().trade().is_some()));
    (stage, other)
}

/// Each side's number of items, and whether it has accepted.
fn table(peer: &Peer) -> [(usize, bool); 2] {
    let TradeView { own, theirs, .. } = peer.session().trade().unwrap();
    [own, theirs].map(|offer| (offer.items.len(), offer.accepted))
}

#[test]
fn a_trade_needs_both_to_accept_it_as_it_stands() {
    let (mut stage, other) = trading();
    assert_eq!(stage.peers[other].session().trade().unwrap().partner, stage.player());
    let (wand, sack) = (stage.own("Wand"), stage.peers[other].own("Sack"));
    stage.shift(wand, To::Onto(stage.peers[other].player()), None);
    stage.items(ItemCommand::AcceptTrade);
    assert_eq!(table(&stage.peers[other]), [(0, false), (1, true)]);

    stage.command_as(other, Command::Do(Verb::Offer, sack));
    stage.command_as(other, Command::Items(ItemCommand::AcceptTrade));
    stage.run(1.0);
    assert_eq!(table(&stage), [(1, false), (1, true)]);
    assert_eq!(stage.session().verbs(sack).collect::<Vec<_>>(), [Verb::Examine]);
    stage.shift(wand, To::Ground, None);
    assert_eq!(stage.toasts(), ["That item is part of a trade."]);

    let seen = stage.session().trade().unwrap().theirs.items.remove(0);
    assert_eq!((&*seen.name, seen.holds), ("Sack (contents unknown)", None));
    stage.items(ItemCommand::AcceptTrade);
    assert!(stage.game.question().unwrap().text.contains("cannot see what is in the Sack"));
    stage.agree();
    stage.run(2.0);
    assert!(stage.carries(sack) && stage.peers[other].carries(wand));
    assert!(stage.session().object(wand).is_none() && stage.heard("The trade is complete."));
    assert_eq!(table(&stage), [(0, false); 2]);
    stage.tap(Control::Cancel);
    stage.run(0.5);
    assert!(stage.peers.iter().all(|peer| !peer.session().is_open(Panel::Trade)));
}

#[test]
fn a_filled_pack_is_offered_as_its_contents() {
    let (mut stage, other) = trading();
    let [sack, wand, key] = ["Sack", "Wand", "Brass Key"].map(|name| stage.own(name));
    for item in [wand, key] {
        stage.shift(item, To::Into(sack), None);
    }
    stage.shift(sack, To::Trade, None);
    let seen = stage.peers[other].session().trade().unwrap().theirs.items;
    assert_eq!(seen.iter().map(|it| it.guid).collect::<Vec<_>>(), [wand, key]);
}

#[test]
fn what_is_on_offer_cannot_change_behind_the_partners_back() {
    let (mut stage, other) = trading();
    let [sack, wand, sword] = ["Sack", "Wand", "Sword"].map(|name| stage.own(name));
    stage.shift(sack, To::Trade, None);
    stage.shift(sword, To::Trade, None);
    stage.command(Command::Do(Verb::Examine, sword));
    stage.shift(wand, To::Onto(sack), None);
    stage.command(Command::Inscribe("A fake".into()));
    let refusals =
        ["Sack", "Sword"].map(|it| format!("You cannot change the {it} during the trade"));
    assert_eq!(stage.toasts(), refusals);

    // What is taken off goes to the pack on show, by a way that no drag takes.
    stage.shift(wand, To::Body, None);
    stage.items(ItemCommand::ShowPack(sack));
    stage.command(Command::Do(Verb::Unwield, wand));
    stage.run(2.0);
    assert_eq!(table(&stage.peers[other]), [(0, false); 2]);
}

#[test]
fn goods_go_to_the_pack_that_they_are_dragged_to_or_else_the_one_on_show() {
    let mut stage = at_the_grocer(&well_supplied(78.0, 62.0));
    let (sack, before) = (stage.own("Sack"), stage.listing(stage.player()).len());
    stage.shift(good(&stage, 0), To::Onto(sack), Some(3));
    stage.items(ItemCommand::ShowPack(sack));
    stage.items(ItemCommand::Buy { item: good(&stage, 1), amount: 1 });
    assert_eq!(stage.listing(sack), ["3 Apple", "Bread"]);
    assert_eq!(stage.listing(stage.player()).len(), before);
}

#[test]
fn a_trade_can_be_declined_emptied_and_broken_off() {
    let (mut stage, other) = trading();
    let wand = stage.own("Wand");
    stage.shift(wand, To::Trade, None);
    stage.items(ItemCommand::AcceptTrade);
    stage.items(ItemCommand::DeclineTrade);
    assert_eq!(table(&stage.peers[other]), [(0, false), (1, false)]);
    stage.items(ItemCommand::ResetTrade);
    assert!(stage.carries(wand) && stage.peers[other].session().object(wand).is_none());
    stage.command_as(other, Command::Press(Control::ToggleCombat));
    stage.until_heard(2.0, "Leave combat before trading");
    stage.run(0.2);
    assert!(stage.session().trade().is_none());
}

#[test]
fn salvage_turns_what_has_a_material_into_a_bag() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    stage.command(Command::Activate(stage.own("Ust")));
    stage.shift(stage.own("Wand"), To::Salvage, None);
    assert_eq!(
        stage.toasts(),
        ["You cannot salvage the Wand: not made of anything that can be salvaged"]
    );
    stage.command(Command::Do(Verb::Salvage, stage.own("Shield")));
    stage.items(ItemCommand::Salvage);
    let question = &stage.game.question().unwrap().text;
    assert_eq!(question, "Salvage the Iron Shield? What is salvaged is destroyed.");
    stage.agree();
    stage.run(0.5);
    assert!(stage.heard("You salvage 4 Iron, of workmanship 4.00.") && stage.count("Use") == 0);
    assert_eq!(stage.listing(stage.player())[0], "Iron Salvage (4)");
    assert!(stage.named("Shield").is_empty());
    stage.shift(stage.own("Ust"), To::Ground, None);
    assert!(!stage.session().is_open(Panel::Salvage));
}

/// Plays ACE's side up to the message named `end`, and calls `watch` after each.
fn recording(name: &str, end: &str, mut watch: impl FnMut(&Peer)) -> Stage {
    let mut stage = Stage::scripted();
    stage.frame_rate = 10;
    let lines = stage.enter_as_in(name);
    let offset = stage.now() - lines[0].time;
    for Recorded { time, queue, bytes, .. } in lines.into_iter().take_while(|it| it.name != end) {
        stage.run(offset + time - stage.now());
        stage.say_bytes(queue, bytes);
        watch(&stage);
    }
    stage.run(0.5);
    stage
}

#[test]
fn f1_to_f4_end_with_the_belongings_that_their_scripts_imply() {
    for (name, in_hand, gone, gained) in [
        ("f1_second_player.watcher", None, vec![], vec![]),
        ("f1_second_player.mover", Some("Sword"), vec!["Sword"], vec![]),
        ("f2_equip_and_appraise", None, vec![], vec![]),
        (
            "f3_vendor_chest_lifestone",
            None,
            vec!["Sword", "10000 Coin"],
            vec!["12 Coin", "306 Coin", "2 Apple", "9981 Coin"],
        ),
        ("f4_spells", Some("Wand"), vec!["Wand"], vec![]),
    ] {
        let start = Stage::entered(name);
        let end = recording(name, "CharacterLogOff", |_| ());
        let [before, after] = [&start, &end].map(|stage| stage.listing(stage.player()));
        let only_in = |these: &[String], those: &[String]| -> Vec<String> {
            these.iter().filter(|it| !those.contains(it)).cloned().collect()
        };
        assert_eq!(only_in(&before, &after), gone, "{name}");
        assert_eq!(only_in(&after, &before), gained, "{name}");
        let worn = |stage: &Stage, slot| stage.session().worn(slot).map(|item| item.name);
        assert_eq!(worn(&end, WornSlot::Weapon).as_deref(), in_hand, "{name}");
        for slot in [WornSlot::Shirt, WornSlot::Trousers, WornSlot::Feet] {
            assert!(worn(&end, slot).is_some() && worn(&end, slot) == worn(&start, slot), "{name}");
        }
        assert_eq!(end.session().contents(end.player()).unwrap().packs[0].name, "Sack");
        // ACE's own totals.
        let session = end.session();
        let all: Vec<Item> = session
            .carried()
            .chain(session.equipped())
            .filter_map(|it| session.item(it.guid()))
            .collect();
        let coins: u32 = all.iter().filter(|item| item.name == "Coin").map(|item| item.value).sum();
        let burden: u32 = all.iter().map(|item| item.burden).sum();
        assert_eq!((session.load().coins, session.load().burden), (coins, burden), "{name}");
    }
}

#[test]
fn the_prices_shown_are_what_ace_took_and_paid_in_f3() {
    const F3: &str = "f3_vendor_chest_lifestone";
    let opening =
        recorded(F3).into_iter().find_map(|line| match ServerMessage::decode(&line.bytes) {
            Ok(ServerMessage::Event { event: event @ GameEvent::ApproachVendor(_), .. }) => {
                Some(event)
            }
            _ => None,
        });
    let mut stage = Stage::entered(F3);
    stage.say_event(opening.unwrap());
    stage.shift(stage.own("Sword"), To::Vendor, None);
    let asked = stage.session().price(good(&stage, 0), 2).unwrap();
    let paid = stage.session().shop().unwrap().selling[0].price;

    let mut purse = Vec::new();
    recording(F3, "GameEvent.ViewContents", |peer| purse.push(peer.session().load().coins));
    purse.dedup();
    assert_eq!(purse[purse.len() - 3..], [10_000, 10_000 - asked, 10_000 - asked + paid]);
}
