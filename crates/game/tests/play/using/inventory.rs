//! Packs, stacks, wielding, giving, looting and the quick bar.

use portalspace_base::Guid;
use portalspace_game::{Destination as To, *};
use portalspace_protocol::message::{
    Action, ContainedItem, EquipSlots, GameEvent, ObjectDescription, ServerMessage, SlotKind,
    WeenieError,
};

use crate::{
    peer::Peer,
    script::described,
    stage::{Stage, starting_at},
};

const KINDS: &str = r#"
[kinds.sack]
name = "Sack"
setup = 0x02000030
value = 10
burden = 15
behaviour.pack = { holds = 2 }

[kinds.shield]
name = "Shield"
setup = 0x02000031
value = 30
material = 61
workmanship = 4
behaviour.shield = {}

[kinds.ust]
name = "Ust"
setup = 0x02000030
behaviour.salvager = { bag = "apple" }
"#;

/// The reference world, with more in the kit.
pub(crate) fn well_supplied(x: f32, y: f32) -> String {
    let kit = r#"kit = ["sack", "shield", "ust", { kind = "apple", count = 5 }, "#;
    starting_at(x, y, 0.0).replacen("kit = [", kit, 1) + KINDS
}

impl Peer {
    /// The names in a pack, in order, with the size of each stack.
    pub(crate) fn listing(&self, container: Guid) -> Vec<String> {
        let named = |item: Item| match item.count {
            1 => item.name,
            count => format!("{count} {}", item.name),
        };
        self.session().contents(container).unwrap().items.into_iter().map(named).collect()
    }

    /// The first of that name that the player has.
    #[track_caller]
    pub(crate) fn own(&self, name: &str) -> Guid {
        let mut owned = self.session().carried().chain(self.session().equipped());
        owned.find(|item| item.name() == name).unwrap_or_else(|| panic!("no {name}")).guid()
    }

    fn wears(&self, slot: WornSlot) -> Option<String> {
        self.session().worn(slot).map(|item| item.name)
    }
}

impl Stage {
    /// Sends a command about items, and waits for what comes of it.
    pub(crate) fn items(&mut self, command: ItemCommand) {
        self.command(Command::Items(command));
        self.run(2.0);
    }

    pub(crate) fn shift(&mut self, item: Guid, to: To, amount: Option<u16>) {
        self.items(ItemCommand::Move { item, to, amount });
    }

    fn log_in_again(&mut self) {
        let player = self.player();
        self.command(Command::LogOff);
        self.until(20.0, |stage| stage.phase() == Phase::Characters);
        self.run(2.0);
        self.command(Command::Enter(player));
        self.settle(0);
    }
}

#[test]
fn the_order_of_packs_and_the_quick_bar_outlast_logging_off() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let [sack, wand, key, ust] = ["Sack", "Wand", "Brass Key", "Ust"].map(|name| stage.own(name));
    let player = stage.player();
    stage.shift(wand, To::Onto(sack), None);
    stage.shift(key, To::Onto(wand), None);
    stage.shift(stage.own("Sword"), To::Onto(ust), None);
    stage.shift(stage.own("Shield"), To::Into(player), None);
    stage.shift(wand, To::Shortcut(0), None);
    stage.shift(ust, To::Shortcut(8), None);
    stage.shift(wand, To::Shortcut(8), None);
    for _ in 0..2 {
        let main = ["Sword", "Ust", "5 Apple", "10000 Coin", "Bread", "Iron Shield"];
        assert_eq!(stage.listing(player), main);
        assert_eq!(stage.listing(sack), ["Brass Key", "Wand"]);
        let packs = stage.session().contents(player).unwrap().packs;
        assert_eq!((packs.len(), packs[0].holds), (1, Some(Gauge { current: 2, max: 2 })));
        let bar = stage.session().shortcuts().into_iter().enumerate();
        let bar: Vec<_> = bar.filter_map(|(index, item)| Some((index, item?.guid))).collect();
        assert_eq!(bar, [(0, ust), (8, wand)]);
        assert!(!stage.session().is_open(Panel::Container));
        stage.log_in_again();
    }
}

#[test]
fn a_full_pack_is_not_asked_and_what_is_picked_up_goes_to_one_with_room() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let [sack, wand, key, sword] = ["Sack", "Wand", "Brass Key", "Sword"].map(|it| stage.own(it));
    stage.items(ItemCommand::ShowPack(sack));
    for item in [wand, key, sword] {
        stage.shift(item, To::Ground, None);
        assert!(stage.session().position(item).is_some());
        stage.command(Command::Activate(item));
        stage.run(3.0);
    }
    assert_eq!(stage.listing(sack), ["Brass Key", "Wand"]);
    assert_eq!(stage.listing(stage.player())[0], "Sword");
    stage.clear();
    stage.shift(sword, To::Into(sack), None);
    assert_eq!(stage.toasts(), ["There is no room there for the Sword"]);
    assert_eq!(stage.count("PutItemInContainer"), 0);

    // A pack takes its contents, and their weight, along.
    let burden = stage.session().load().burden;
    stage.shift(sack, To::Ground, None);
    assert_eq!(stage.session().load().burden, burden - 75);
    assert_eq!(stage.session().shown_pack(), stage.player());
    stage.command(Command::Activate(sack));
    stage.run(3.0);
    assert_eq!((stage.listing(sack).len(), stage.session().load().burden), (2, burden));
    assert!(!stage.session().is_open(Panel::Container));
}

#[test]
fn stacks_split_merge_and_join_up_when_picked_up() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let (sack, apples) = (stage.own("Sack"), stage.own("Apple"));
    stage.shift(apples, To::Into(sack), Some(3));
    let part = stage.session().contents(sack).unwrap().items[0].clone();
    let rest = stage.session().item(apples).unwrap();
    assert_eq!([part.count, rest.count], [3, 2]);
    assert_eq!((rest.value, rest.burden), (14, 100));
    stage.shift(part.guid, To::Onto(apples), Some(1));
    assert_eq!(stage.listing(sack), ["2 Apple"]);
    stage.shift(part.guid, To::Onto(apples), None);
    assert!(stage.listing(sack).is_empty());

    stage.shift(apples, To::Ground, Some(4));
    assert_eq!(stage.session().item(apples).unwrap().count, 1);
    let dropped = *stage.named("Apple").last().unwrap();
    stage.command(Command::Activate(dropped));
    stage.run(3.0);
    assert_eq!(stage.session().item(apples).unwrap().count, 5);
    assert!(stage.session().object(dropped).is_none());
    assert_eq!(stage.statuses().last(), Some(&"Picking up the Apple"));
    assert_eq!(stage.toasts(), [""; 0]);
}

#[test]
fn the_doll_swaps_what_is_in_the_way_and_refuses_what_does_not_fit() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let [sword, shield, wand] = ["Sword", "Shield", "Wand"].map(|name| stage.own(name));
    stage.shift(sword, To::Slot(WornSlot::Weapon), None);
    stage.shift(shield, To::Body, None);
    let hands = |stage: &Stage| [WornSlot::Weapon, WornSlot::Shield].map(|slot| stage.wears(slot));
    assert_eq!(hands(&stage), [Some("Sword".into()), Some("Iron Shield".into())]);
    stage.shift(wand, To::Slot(WornSlot::Head), None);
    assert_eq!(stage.toasts(), ["The Wand cannot go there"]);

    stage.shift(wand, To::Shortcut(1), None);
    let greeter = stage.find("Greeter");
    stage.command(Command::Select(Some(greeter)));
    stage.tap(Control::ToggleCombat);
    stage.run(1.0);
    stage.tap(Control::Shortcut2);
    stage.run(3.0);
    assert_eq!(hands(&stage), [Some("Wand".into()), None]);
    assert!(stage.carries(sword) && stage.carries(shield));
    assert_eq!(stage.selection(), Some(greeter));
}

#[test]
fn a_refused_move_leaves_the_item_where_it_was_and_says_why() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    // The practice server has no dual wielding, which the client cannot know.
    let (sword, before) = (stage.own("Sword"), stage.listing(stage.player()));
    stage.latency = 0.2;
    let to = To::Slot(WornSlot::Shield);
    stage.command(Command::Items(ItemCommand::Move { item: sword, to, amount: None }));
    assert!(stage.session().item(sword).unwrap().spoken_for);
    stage.run(1.0);
    assert_eq!(stage.toasts(), ["That cannot go there."]);

    stage.shift(sword, To::Onto(stage.find("Greeter")), None);
    stage.run(4.0);
    assert_eq!(stage.toasts()[1..], ["Greeter is not taking gifts."]);
    assert_eq!(stage.statuses().last(), Some(&"Greeter did not take it"));
    assert!(!stage.session().item(sword).unwrap().spoken_for);
    assert_eq!(stage.listing(stage.player()), before);
}

#[test]
fn gifts_reach_players_and_those_who_want_them() {
    let wanting = r#"says = ["I am the Greeter."], thanks = { apple = "How kind." }"#;
    let world = well_supplied(90.0, 60.0).replace(r#"says = ["I am the Greeter."]"#, wanting);
    let mut stage = Stage::playing(&world);
    let (other, apples, wand) = (stage.join("other"), stage.own("Apple"), stage.own("Wand"));
    stage.shift(wand, To::Onto(stage.peers[other].player()), None);
    assert!(stage.peers[other].carries(wand) && stage.session().object(wand).is_none());
    stage.shift(apples, To::Onto(stage.find("Greeter")), Some(2));
    stage.until_heard(5.0, "How kind.");
    assert_eq!(stage.session().item(apples).unwrap().count, 3);
    assert_eq!(stage.statuses()[1..], ["Approaching Greeter", "Giving it to Greeter"]);
}

#[test]
fn a_chest_takes_items_and_is_emptied_one_at_a_time() {
    let mut stage = Stage::playing(&well_supplied(72.0, 62.0));
    stage.latency = 0.1;
    let (chest, wand) = (stage.find("Chest"), stage.own("Wand"));
    stage.shift(wand, To::Onto(chest), None);
    assert_eq!(stage.toasts(), ["Open the Chest first"]);
    stage.command(Command::Activate(chest));
    stage.run(3.0);
    stage.shift(wand, To::Into(chest), None);
    assert_eq!(stage.listing(chest), ["Bread", "12 Coin", "Wand"]);

    stage.items(ItemCommand::TakeAll);
    stage.until(8.0, |stage| stage.listing(chest).is_empty());
    stage.run(0.5);
    assert!(stage.carries(wand) && stage.listing(stage.player()).contains(&"2 Bread".into()));
    assert_eq!(
        (stage.session().load().coins, stage.received("InventoryServerSaveFailed")),
        (10_012, 0)
    );
}

#[test]
fn places_that_are_told_before_the_items_are_described_still_hold() {
    let mut stage = Stage::entered("f2_equip_and_appraise");
    let (sack, sword) = (stage.own("Sack"), described("f2_equip_and_appraise", "Sword"));
    let [a, b, c] = [0x8000_1001, 0x8000_1002, 0x8000_1003].map(Guid);
    let kind = SlotKind::ITEM;
    let items = [b, a].map(|item| ContainedItem { item, kind }).to_vec();
    stage.say_event(GameEvent::ViewContents { container: sack, items });
    stage.say_event(GameEvent::InventoryPutObjInContainer {
        item: c,
        container: sack,
        place: 1,
        kind,
    });
    for (guid, name) in [(a, "a"), (b, "b"), (c, "c")] {
        let mut item = ObjectDescription { guid, ..sword.clone() };
        (item.info.name, item.info.container) = (name.into(), Some(sack));
        stage.create(item);
    }
    stage.run(0.2);
    assert_eq!(stage.listing(sack), ["b", "c", "a"]);
    stage.say(ServerMessage::InventoryRemoveObject { object: b });
    stage.say_event(GameEvent::InventoryPutObjInContainer {
        item: c,
        container: sack,
        place: 1,
        kind,
    });
    stage.run(0.2);
    assert_eq!(stage.listing(sack), ["a", "c"]);
}

#[test]
fn rings_go_on_the_finger_chosen_and_a_refusal_with_no_reason_still_has_words() {
    let mut stage = Stage::entered("f2_equip_and_appraise");
    let (item, right) = (Guid(0x8000_1001), EquipSlots::RIGHT_FINGER);
    let mut ring = ObjectDescription { guid: item, ..described("f2_equip_and_appraise", "Sword") };
    (ring.info.name, ring.info.valid_slots) =
        ("Ring".into(), Some(EquipSlots::LEFT_FINGER | right));
    stage.create(ring);
    stage.run(0.2);
    stage.shift(item, To::Slot(WornSlot::RightFinger), None);
    assert!(
        stage.actions().any(|(_, sent)| *sent == Action::GetAndWieldItem { item, slots: right })
    );
    stage.say_event(GameEvent::InventoryServerSaveFailed { item, error: WeenieError::NONE });
    stage.run(0.5);
    assert_eq!(stage.toasts(), ["The Ring cannot go there"]);
}

#[test]
fn commands_that_name_nothing_or_the_wrong_thing_send_nothing() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let (sack, wand, nobody) = (stage.own("Sack"), stage.own("Wand"), Guid(7));
    let moving = |item, to, amount| ItemCommand::Move { item, to, amount };
    for command in [
        moving(nobody, To::Ground, None),
        moving(wand, To::Ground, Some(0)),
        moving(wand, To::Into(nobody), None),
        moving(sack, To::Into(sack), None),
        moving(stage.find("Door"), To::Into(sack), None),
        moving(wand, To::Shortcut(usize::MAX), None),
        moving(wand, To::Vendor, None),
        moving(wand, To::Trade, None),
        moving(wand, To::Salvage, None),
        ItemCommand::UseShortcut(usize::MAX),
        ItemCommand::Buy { item: wand, amount: 1 },
        ItemCommand::TakeAll,
        ItemCommand::Sell,
        ItemCommand::Salvage,
        ItemCommand::AcceptTrade,
        ItemCommand::ResetTrade,
    ] {
        stage.clear();
        stage.command(Command::Items(command));
        assert_eq!((stage.toasts().len(), stage.sent_names()), (1, vec![]), "{command:?}");
    }
}

#[test]
fn a_stack_that_is_merged_away_leaves_its_shortcut_to_the_other() {
    let mut stage = Stage::playing(&well_supplied(84.0, 60.0));
    let apples = stage.own("Apple");
    stage.command(Command::Select(Some(apples)));
    stage.items(ItemCommand::Split);
    let half = stage.session().carried().find(|it| it.name() == "Apple" && it.guid() != apples);
    let half = half.unwrap().guid();
    assert_eq!([apples, half].map(|it| stage.session().item(it).unwrap().count), [3, 2]);
    stage.shift(half, To::Shortcut(4), None);
    stage.shift(half, To::Onto(apples), None);
    stage.log_in_again();
    assert_eq!(
        stage.session().shortcuts()[4].as_ref().map(|it| (it.guid, it.count)),
        Some((apples, 5))
    );
}

#[test]
fn a_key_that_is_dragged_onto_a_locked_chest_is_used_on_it() {
    let mut stage = Stage::playing(&well_supplied(66.0, 66.0));
    let (object, target) = (stage.own("Brass Key"), stage.find("Strongbox"));
    stage.shift(object, To::Onto(target), None);
    assert!(stage.actions().any(|(_, it)| *it == Action::UseWithTarget { object, target }));
    assert_eq!(stage.toasts(), [""; 0]);
}
