//! Where items end up when packs are full, chests refill and players trade.

use portalspace_base::Guid;
use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground, new_character};

const POUCH: &str = r#"
[kinds.pouch]
name = "Pouch"
setup = 0x02000030
burden = 5
behaviour.pack = { holds = 1 }

[kinds.anvil]
name = "Anvil"
setup = 0x02000030
burden = 900
behaviour.item = {}
"#;

/// The player has an anvil in a pouch that holds one thing.
fn stage() -> Stage {
    let world = REFERENCE.replace("kit = [", r#"kit = ["pouch", "anvil", "#) + POUCH;
    let mut stage = Stage::playing(&world);
    let (anvil, pouch) = (stage.find("Anvil"), stage.find("Pouch"));
    put(&mut stage, anvil, pouch);
    stage
}

fn put(stage: &mut Stage, item: Guid, container: Guid) {
    stage.act(Action::PutItemInContainer { item, container, place: 0 });
    stage.run(1.0);
}

#[test]
fn an_item_taken_off_into_a_full_pack_goes_elsewhere_without_a_word_of_where() {
    let mut stage = stage();
    stage.wield("Sword");
    stage.clear();
    let (sword, pouch) = (stage.find("Sword"), stage.find("Pouch"));
    put(&mut stage, sword, pouch);
    stage.log().assert_has(&["PickupEvent Sword"]);
    stage.log().assert_has(&["CommunicationTransientString", "InventoryServerSaveFailed 0x0"]);
    assert_eq!(stage.log().times("InventoryPutObjInContainer").len(), 0);
    stage.enter_again();
    assert_eq!(stage.log().objects[&sword].info.container, Some(stage.find("Tester")));
}

#[test]
fn what_is_stored_in_a_chest_or_added_to_its_own_stack_outlasts_the_refill() {
    let mut stage = stage();
    let (sword, coins, chest) = (stage.find("Sword"), stage.find("Coin"), stage.find("Chest"));
    stage.go(ground(73.7, 64.0, 270.0));
    stage.use_on("Chest", 0.5);
    let inside = |stage: &Stage| {
        let listed = stage.log().events().rev().find_map(|event| match event {
            GameEvent::ViewContents { items, .. } => Some(items),
            _ => None,
        });
        listed.unwrap().iter().map(|it| it.item).collect::<Vec<_>>()
    };
    let [bread, own_coins] = inside(&stage)[..] else { panic!("the chest has two things") };
    put(&mut stage, sword, chest);
    stage.act(Action::StackableMerge { from: coins, to: own_coins, amount: 500 });
    stage.run(1.0);
    stage.use_on("Chest", 61.0);
    stage.use_on("Chest", 0.5);
    let kept = [sword, own_coins, bread].map(|item| inside(&stage).contains(&item));
    assert_eq!((kept, inside(&stage).len()), ([true, true, false], 4));
}

#[test]
fn as_on_ace_an_offered_pack_shows_only_its_weight_and_can_be_emptied_after_acceptance() {
    let mut stage = stage();
    let (tester, pouch, anvil) = (stage.find("Tester"), stage.find("Pouch"), stage.find("Anvil"));
    let other = stage.join(new_character("other", "Other"));
    stage.act(Action::OpenTradeNegotiations { partner: stage.find("Other") });
    stage.run(2.0);
    stage.act(Action::AddToTrade { item: pouch, place: 0 });
    let seen = &stage.peers[other].log.objects;
    assert_eq!((seen[&pouch].info.burden, seen.contains_key(&anvil)), (Some(905), false));

    let accept = Action::AcceptTrade {
        partner: tester,
        stamp: 0.0,
        status: 0,
        initiator: tester,
        initiator_accepts: false,
        partner_accepts: false,
    };
    stage.act_as(other, accept.clone());
    let bread = stage.log().objects.values().find(|it| it.info.name == "Bread").unwrap().guid;
    put(&mut stage, anvil, tester);
    put(&mut stage, bread, pouch);
    stage.act(accept);
    stage.run(1.0);
    let seen = &stage.peers[other].log.objects;
    assert_eq!((seen[&bread].info.container, seen.contains_key(&anvil)), (Some(pouch), false));
}

#[test]
fn a_player_can_refuse_trades_and_gifts() {
    const IGNORE_TRADE: u32 = 0x03;
    const ACCEPT_GIFTS: u32 = 0x06;
    let mut stage = stage();
    let item = stage.find("Sword");
    let other = stage.join(new_character("other", "Other"));
    let target = stage.find("Other");
    for (refuses, answers) in [
        (true, ["WeenieError 0x44C", "WeenieErrorWithString 0x3EF"]),
        (false, ["RegisterTrade", "InventoryRemoveObject Sword"]),
    ] {
        stage.clear();
        stage.act_as(other, Action::SetSingleCharacterOption { option: IGNORE_TRADE, on: refuses });
        stage
            .act_as(other, Action::SetSingleCharacterOption { option: ACCEPT_GIFTS, on: !refuses });
        stage.act(Action::OpenTradeNegotiations { partner: target });
        stage.run(2.0);
        stage.act(Action::GiveObjectRequest { target, item, amount: 1 });
        stage.run(2.0);
        stage.log().assert_has(&answers);
        assert_eq!(stage.peers[other].log.objects.contains_key(&item), !refuses);
    }
}
