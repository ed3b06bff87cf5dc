//! The client knows what ACE knows: which objects there are, what is selected, and every property.

use glam::Vec3;
use portalspace_base::{CellId, Guid, Position, RecordId};
use portalspace_dat::{Answer, NameMap, Record, StringEntry, StringTable};
use portalspace_game::*;
use portalspace_protocol::message::*;

use crate::{
    script::{described, ground, position},
    stage::Stage,
};

const TOWN: &str = "d1_use_far";
const PROWLER: (&str, &str) = ("e1_chased", "Prowler");

/// The dungeon's first room, and a sealed one that it does not see.
fn rooms() -> [Position; 2] {
    [(0x0125_0100, 10.0), (0x0125_0103, 40.0)]
        .map(|(cell, x)| Position::new(CellId(cell), Vec3::new(x, -30.0, 0.005), 0.0))
}

/// Has the server put the player somewhere, for the `nth` time.
fn put(stage: &mut Stage, at: Position, nth: u16) {
    let update = position(stage.player(), at, 100 + nth);
    stage.reposition(PositionUpdate { force_position: Sequence(nth), ..update });
}

/// With a monster in the first room, which the player has just left for the sealed one.
fn with_a_monster_out_of_view() -> (Stage, Guid) {
    let mut stage = Stage::entered(TOWN);
    put(&mut stage, rooms()[0], 1);
    stage.run(1.0);
    let monster = stage.stand(PROWLER, rooms()[0], |_| ());
    put(&mut stage, rooms()[1], 2);
    (stage, monster)
}

fn asked_for(stage: &Stage, object: Guid) -> usize {
    stage.sent.iter().filter(|it| it.1 == ClientMessage::ForceObjectDescSend { object }).count()
}

#[test]
fn a_step_into_view_and_straight_back_starts_the_25_seconds_afresh() {
    for delay in [0.0, 0.25, 0.5, 0.75] {
        let (mut stage, monster) = with_a_monster_out_of_view();
        stage.run(20.0 + delay);
        put(&mut stage, rooms()[0], 3);
        stage.run(0.1);
        put(&mut stage, rooms()[1], 4);
        stage.run(23.0);
        assert!(stage.session().object(monster).is_some(), "{delay}");
        stage.run(9.0);
        assert!(stage.session().object(monster).is_none(), "{delay}");
    }
}

#[test]
fn what_comes_back_into_view_just_as_ace_forgets_is_kept_only_if_ace_vouches_for_it() {
    for exists in [true, false] {
        let (mut stage, object) = with_a_monster_out_of_view();
        stage.run(25.0);
        put(&mut stage, rooms()[0], 3);
        stage.run(1.5);
        assert_eq!(asked_for(&stage, object), 1);
        if exists {
            let (instance, sequence, appearance) = (Sequence(0), Sequence(1), Default::default());
            stage.say(ServerMessage::ObjDescEvent { object, appearance, instance, sequence });
        }
        stage.run(10.0);
        assert_eq!(
            (stage.session().object(object).is_some(), asked_for(&stage, object)),
            (exists, 1)
        );
    }
}

#[test]
fn from_outside_a_room_is_in_view_only_if_it_is_seen_from_there() {
    use portalspace_dat::Room;
    let mut stage = Stage::entered(TOWN);
    let [hall, cellar] = [0xA9B4_0100, 0xA9B4_0101].map(CellId);
    let sealed =
        Room { seen_outside: false, ..(*stage.library.get::<Room>(cellar).unwrap()).clone() };
    stage.library.supply(Room::key(cellar), Answer::Bytes(sealed.encode(RecordId(cellar.0))));
    let place = |cell| Position::new(cell, Vec3::new(84.0, 80.0, 94.005), 0.0);
    put(&mut stage, place(cellar), 1);
    let [upstairs, below] = [hall, cellar].map(|cell| stage.stand(PROWLER, place(cell), |_| ()));
    put(&mut stage, ground(84.0, 60.0), 2);
    stage.run(32.0);
    assert_eq!([upstairs, below].map(|it| stage.session().object(it).is_some()), [true, false]);
}

#[test]
fn an_object_that_is_spoken_of_but_never_described_is_asked_for_once() {
    let mut stage = Stage::entered(TOWN);
    let (lost, late) = (Guid(0x8000_7000), Guid(0x8000_7001));
    for step in 1..=8 {
        stage.reposition(position(lost, ground(80.0, 60.0), step));
        stage.reposition(position(late, ground(81.0, 60.0), step));
        stage.run(1.0);
        stage.create(ObjectDescription { guid: late, ..described(TOWN, "Apple") });
    }
    assert_eq!([lost, late].map(|it| asked_for(&stage, it)), [1, 0]);
}

#[test]
fn every_change_of_selection_is_reported_and_the_other_kind_is_cleared() {
    let mut stage = Stage::entered(TOWN);
    let [greeter, warden, sword] = ["Greeter", "Warden", "Sword"].map(|name| stage.find(name));
    let (creature, item) =
        (|object| Action::QueryHealth { object }, |item| Action::QueryItemMana { item });
    for (selected, told) in [
        (Some(greeter), vec![creature(greeter)]),
        (Some(warden), vec![creature(warden)]),
        (Some(sword), vec![creature(Guid::NONE), item(sword)]),
        (None, vec![item(Guid::NONE)]),
        (Some(sword), vec![item(sword)]),
        (Some(greeter), vec![creature(greeter), item(Guid::NONE)]),
    ] {
        stage.clear();
        stage.command(Command::Select(selected));
        assert_eq!(stage.actions().map(|it| it.1.clone()).collect::<Vec<_>>(), told);
    }
    stage.say(ServerMessage::ObjectDelete { object: greeter, instance: Sequence(0) });
    stage.exchange();
    assert_eq!(stage.last_action(), &creature(Guid::NONE));
    stage.say_event(GameEvent::QueryItemManaResponse { item: sword, mana: 0.25, success: 1 });
    assert_eq!(stage.session().object(sword).unwrap().mana(), Some(0.25));
}

#[test]
fn reduced_armour_keeps_to_its_new_slots() {
    let mut stage = Stage::entered(TOWN);
    let player = stage.player();
    let (chest, arms) = (EquipSlots::CHEST_ARMOR, EquipSlots::UPPER_ARM_ARMOR);
    stage.give("Sleeves", |info| {
        (info.container, info.wielder) = (None, Some(player));
        (info.valid_slots, info.wielded_in, info.coverage) = (Some(arms), Some(arms), Some(0x1000));
    });
    let coat = stage.give("Coat", |info| {
        (info.valid_slots, info.coverage) = (Some(chest | arms), Some(0x1400));
    });
    stage.update(Some(coat), Property::Int(IntProperty::VALID_SLOTS, chest.bits() as i32));
    stage.update(Some(coat), Property::Int(IntProperty::COVERAGE, 0x400));
    stage.command(Command::Activate(coat));
    assert_eq!(stage.last_action(), &Action::GetAndWieldItem { item: coat, slots: chest });
    assert_eq!(stage.count("PutItemInContainer"), 0);
}

#[test]
fn an_update_reaches_whichever_object_it_names_the_player_included() {
    let mut stage = Stage::entered(TOWN);
    let (player, greeter, sword) = (stage.player(), stage.find("Greeter"), stage.find("Sword"));
    stage.update(Some(player), Property::Int(IntProperty::LEVEL, 275));
    assert_eq!(stage.session().sheet().unwrap().level, 275);

    let (height, place) = (stage.body(greeter).height(), stage.place_of(greeter));
    stage.update(Some(greeter), Property::Float(FloatProperty::SCALE, 2.0));
    stage.update(Some(greeter), Property::Float(FloatProperty::TRANSLUCENCY, 0.5));
    stage.run(0.2);
    let drawn = stage.session().scene().unwrap().objects.iter().find(|it| it.guid == greeter);
    assert_eq!((stage.body(greeter).height(), drawn.unwrap().translucency), (height * 2.0, 0.5));
    assert!(stage.place_of(greeter).distance(place) < 0.05);

    stage.command(Command::Do(Verb::Examine, sword));
    stage.say_event(GameEvent::IdentifyObjectResponse { object: sword, appraisal: Box::default() });
    stage.update(Some(sword), Property::Int(IntProperty::MATERIAL, 63));
    stage.run(0.2);
    assert_eq!(stage.session().item(sword).unwrap().name, "Silver Sword");
    assert_eq!(stage.count("IdentifyObject"), 2, "the open examination is renewed");
}

#[test]
fn what_a_recipe_changed_goes_to_the_head_of_its_pack() {
    let mut stage = Stage::entered(TOWN);
    let mut expected = stage.listing(stage.player());
    expected.rotate_right(1);
    let last = described(TOWN, expected[0].split(' ').next_back().unwrap());
    stage.say(ServerMessage::UpdateObject(Box::new(last)));
    assert_eq!(stage.listing(stage.player()), expected);
}

#[test]
fn a_pet_is_passed_over_and_a_free_player_is_not() {
    let mut stage = Stage::entered(TOWN);
    let player = stage.player();
    stage.stand(PROWLER, ground(84.0, 62.0), |info| info.pet_owner = Some(player));
    let monster = stage.stand(PROWLER, ground(84.0, 70.0), |_| ());
    for _ in 0..2 {
        stage.tap(Control::NextMonster);
        assert_eq!(stage.selection(), Some(monster));
    }
    let other = stage.stand(PROWLER, ground(86.0, 62.0), |info| info.flags = ObjectFlags::PLAYER);
    stage.update(Some(other), Property::Int(IntProperty::PLAYER_KILLER_STATUS, 0x20));
    stage.command(Command::Select(Some(other)));
    stage.tap(Control::AttackLow);
    assert_eq!(stage.selection(), Some(other));
}

#[test]
fn a_caster_shows_its_figures_and_a_player_their_title() {
    let mut stage = Stage::entered(TOWN);
    let wand = stage.give("Twig", |info| {
        (info.item_type, info.item_capacity) = (ItemType::CASTER, Some(255));
    });
    let floats = [(29, 1.12), (144, 0.07), (149, 1.02), (150, 1.015), (152, 1.1)];
    let appraisal = Box::new(Appraisal {
        success: true,
        floats: floats.into_iter().map(|(key, it)| (FloatProperty(key), it)).collect(),
        ints: [(45, 16), (166, 3), (265, 14)]
            .into_iter()
            .map(|(key, it)| (IntProperty(key), it))
            .collect(),
        ..Appraisal::default()
    });
    stage.command(Command::Do(Verb::Examine, wand));
    stage.say_event(GameEvent::IdentifyObjectResponse { object: wand, appraisal });
    let shown = stage.session().examination().unwrap();
    let rows = shown.sections[0].rows.iter().map(|row| format!("{} {}", row.label, row.value));
    assert_eq!(
        rows.collect::<Vec<_>>().join(", "),
        "Element fire, Melee defense +12%, Missile defense +2%, Magic defense +1.5%, \
         Mana conversion +7%, Spell damage +10%, Slays Drudge"
    );
    assert_eq!(shown.facts, [("Set", "Adept's".to_owned())]);

    let names = NameMap { names: [(9, "ID_Sweeper".to_owned())].into(), ..NameMap::default() };
    let entry = StringEntry { pieces: vec!["Chimney Sweep".into()], ..StringEntry::default() };
    let words =
        StringTable { version: 1, entries: [(StringTable::key_of("ID_Sweeper"), entry)].into() };
    stage
        .library
        .supply(NameMap::key(NameMap::TITLES), Answer::Bytes(names.encode(NameMap::TITLES)));
    let bytes = words.encode(StringTable::TITLES);
    stage.library.supply(StringTable::key(StringTable::TITLES), Answer::Bytes(bytes));
    let object = stage.find("Greeter");
    let appraisal = Box::new(Appraisal {
        ints: [(IntProperty::LEVEL, 8), (IntProperty(261), 9)].into_iter().collect(),
        creature: Some(CreatureProfile::default()),
        ..Appraisal::default()
    });
    stage.command(Command::Do(Verb::Examine, object));
    stage.say_event(GameEvent::IdentifyObjectResponse { object, appraisal });
    assert_eq!(stage.session().examination().unwrap().summary, "Level 8 Chimney Sweep");
}

#[test]
fn news_of_a_player_kill_has_no_marker_and_follows_the_option() {
    let mut stage = Stage::entered(TOWN);
    for on in [false, true] {
        stage.command(Command::Social(SocialCommand::Prefer(Preference::HearPkDeaths, on)));
        let text = "Ann has defeated Bea!\n[PKDe]".into();
        stage.say(ServerMessage::SystemChat { text, chat_type: ChatType(0) });
    }
    stage.say_event(GameEvent::CommunicationTransientString { text: "You learn a spell.".into() });
    assert_eq!(stage.chat(), ["Ann has defeated Bea!", "You learn a spell."]);
    assert!(
        !stage
            .events
            .iter()
            .any(|it| matches!(it, Event::Chat(line) if line.kind == ChatKind::Error))
    );
}

#[test]
fn away_follows_the_server_and_the_last_corpse_can_be_looked_up() {
    let mut stage = Stage::entered(TOWN);
    for _ in 0..2 {
        stage.command(Command::Say("/afk".into()));
        assert_eq!(stage.last_action(), &Action::SetAfkMode { on: true });
        stage.update(None, Property::Bool(BoolProperty::AWAY, false));
    }
    stage.clear();
    stage.command(Command::Say("/corpse".into()));
    stage.update(None, Property::Position(PositionProperty::LAST_OUTDOOR_DEATH, ground(84.0, 7.0)));
    stage.command(Command::Say("/corpse".into()));
    assert_eq!(
        stage.chat(),
        [
            "You have left no corpse out of doors.",
            "You last left a corpse out of doors at 42.1N, 33.6E."
        ]
    );
}

#[test]
fn a_book_on_a_hook_opens_though_it_was_never_described() {
    let mut stage = Stage::entered(TOWN);
    let hook =
        stage.stand((TOWN, "Life Stone"), ground(84.0, 61.5), |info| info.name = "Almanac".into());
    stage.command(Command::Activate(hook));
    let pages = vec![Page { text: Some("Rain.".into()), ..Page::default() }];
    let book = Book { book: Guid(0x8000_7777), pages, ..Book::default() };
    stage.say_event(GameEvent::BookDataResponse(Box::new(book)));
    stage.run(1.0);
    let open = stage.session().book().unwrap();
    assert_eq!((&*open.title, open.text.as_deref()), ("Almanac", Some("Rain.")));
}
