//! Titles, cooldowns, a wand's spell and mana, luminance and restocking, as ACE told of them.

use portalspace_base::Guid;
use portalspace_dat::{Answer, Record, SpellTable};
use portalspace_game::*;
use portalspace_protocol::message::Action;

use crate::replay::Replay;

fn titles(replay: &Replay) -> Vec<(u32, bool)> {
    let mut titles: Vec<_> = replay.session().titles().iter().map(|it| (it.id, it.shown)).collect();
    titles.sort_unstable();
    titles
}

fn used_next(replay: &mut Replay) -> Guid {
    let Action::Use { object } = replay.play_to_action("Use") else { unreachable!() };
    object
}

fn cooldown(replay: &Replay, item: Guid) -> Option<(u32, u32)> {
    replay.session().item(item)?.cooldown.map(|it| (it.current, it.max))
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn titles_are_listed_as_they_are_granted_and_one_is_chosen() {
    let mut replay = Replay::entered("titles");
    assert_eq!(titles(&replay), [(1, true)]);
    let recorded = replay.play_to_action("TitleSet");
    assert_eq!(titles(&replay), [(1, true), (5, false), (12, false)]);
    replay.command(Command::SetTitle(12));
    assert_eq!(replay.last_action(), &recorded);
    replay.play_through("UpdateTitle");
    assert_eq!(titles(&replay), [(1, false), (5, false), (12, true)]);

    // ACE would grant any title that is asked for, so the client does not ask.
    replay.command(Command::SetTitle(99));
    assert_eq!(
        (replay.count("TitleSet"), replay.toasts()),
        (1, vec!["You have not earned that title"])
    );
    replay.play_to_world();
    assert_eq!(titles(&replay), [(1, false), (5, false), (12, false), (99, true)]);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn a_cooldown_counts_down_on_its_item_through_a_login_and_is_no_spell() {
    let mut replay = Replay::entered("cooldown_and_pet");
    let gem = used_next(&mut replay);
    assert_eq!(cooldown(&replay, gem), None);
    replay.play_through("UseDone");
    assert_eq!(cooldown(&replay, gem), Some((30, 30)));
    replay.play_to(12.5);
    assert_eq!(cooldown(&replay, gem), Some((25, 30)));
    let essence = used_next(&mut replay);
    replay.play_through("UseDone");
    assert_eq!(cooldown(&replay, essence), Some((45, 45)));
    let in_force = replay.session().enchantments();
    assert_eq!(in_force.iter().map(|it| it.id).collect::<Vec<_>>(), [3811]);

    replay.play_to_world();
    assert!(cooldown(&replay, essence).is_some_and(|(left, _)| (30..45).contains(&left)));
    replay.play_through("MagicRemoveEnchantment");
    assert!(cooldown(&replay, gem).is_none() && cooldown(&replay, essence).is_some());
    replay.play_through("MagicRemoveEnchantment");
    assert_eq!(cooldown(&replay, essence), None);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn a_wand_shows_its_mana_and_its_key_casts_its_own_spell() {
    let mut replay = Replay::entered("wand_and_item_mana");
    let recorded = replay.play_to_action("QueryItemMana");
    let Action::QueryItemMana { item: wand } = recorded else { unreachable!() };
    replay.command(Command::Select(Some(wand)));
    assert_eq!(replay.last_action(), &recorded);
    replay.play_through("QueryItemManaResponse");
    assert!(
        replay.session().selection().unwrap().mana().is_some_and(|it| (0.999..1.0).contains(&it))
    );
    assert_eq!(replay.session().enchantments().len(), 4);

    // The reference pack lacks the wand's spell, so a bolt of its own stands in under that number.
    let table = replay.library.get::<SpellTable>(()).unwrap();
    let bolt = table.spells.get(&27).unwrap();
    let spells = (1..7000).map(|id| (id, bolt.clone())).collect();
    let table = SpellTable { spells, ..SpellTable::default() };
    replay.library.supply(SpellTable::key(()), Answer::Bytes(table.encode(SpellTable::key(()).id)));
    assert_eq!(replay.session().wand_spell().map(|it| it.0), Some(wand));
    replay.play_to_action("UseWithTarget");
    let recorded = replay.play_to_action("UseWithTarget");
    replay.tap(Control::WandSpell);
    assert_eq!(replay.last_action(), &recorded);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn luminance_an_augmentation_and_the_pace_of_experience_are_shown() {
    let mut replay = Replay::entered("luminance_augmentation_fillcomps");
    let before = replay.session().career();
    assert_eq!((before.luminance, before.experience_earned), (None, 0));
    replay.play_to(7.0);
    let career = replay.session().career();
    assert_eq!(career.luminance, Some([5000, 1_000_000]));
    // Under a minute counts as one.
    assert_eq!((career.experience_earned, career.luminance_an_hour), (0x3D4F_2120, 5000 * 60));

    replay.play_through("CharacterConfirmationRequest");
    assert_eq!(replay.game.question().unwrap().title, "Augmentation");
    replay.play_to_world();
    let career = replay.session().career();
    assert_eq!((career.luminance, career.experience_earned), (Some([5000, 1_000_000]), 0));
    let gained: Vec<_> =
        career.augmentations.iter().filter(|it| !before.augmentations.contains(it)).collect();
    assert_eq!(gained, [&("Innate Focus", 1)]);
}
