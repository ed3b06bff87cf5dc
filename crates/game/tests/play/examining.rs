//! Examining things, inscribing them, and reading and writing books.

use portalspace_game::*;
use portalspace_protocol::message::{
    self as wire, Action, Appraisal, ArmorProfile, CreatureProfile, FloatProperty, GameEvent,
    Highlights, IntProperty, Page, ServerMessage, StringProperty,
};

use crate::stage::{REFERENCE, Stage};

const WRITINGS: &str = "
[kinds.diary]
name = 'Diary'
setup = 0x02000030
behaviour.book = { pages = ['Un', 'Deux'], author = 'Zoë', blank_pages = 1 }

[kinds.sign]
name = 'Sign'
setup = 0x02000030
behaviour.sign.text = 'Keep <out>'";

fn library() -> Stage {
    let sign = "place = [{ kind = 'sign', cell = 0xA9B4001B, at = [84, 66] },";
    Stage::playing(
        &(REFERENCE.replacen("kit = [", "kit = ['diary', ", 1).replacen("place = [", sign, 1)
            + WRITINGS),
    )
}

/// Every row, as "Section: label = value", with a sign for an enchantment.
fn rows(stage: &Stage) -> Vec<String> {
    let sections = &stage.session().examination().unwrap().sections;
    let all = sections.iter().flat_map(|it| it.rows.iter().map(|row| (it.title, row)));
    let mark = |row: &Row| row.improved.map_or("", |better| if better { " +" } else { " -" });
    all.map(|(title, row)| format!("{title}: {} = {}{}", row.label, row.value, mark(row))).collect()
}

#[test]
fn aces_recorded_appraisals_are_put_in_words() {
    let mut stage = Stage::scripted();
    let mut shown = Vec::new();
    for line in stage.enter_as_in("f2_equip_and_appraise") {
        let answer = match ServerMessage::decode(&line.bytes) {
            Ok(ServerMessage::Event {
                event: GameEvent::IdentifyObjectResponse { object, .. },
                ..
            }) => Some(object),
            _ => None,
        };
        let known = answer.filter(|&object| stage.session().object(object).is_some());
        known.into_iter().for_each(|object| stage.command(Command::Do(Verb::Examine, object)));
        stage.say_bytes(line.queue, line.bytes);
        stage.run(0.1);
        shown.extend(known.into_iter().flat_map(|_| rows(&stage)));
    }
    for row in ["Weapon: Damage = ", "Vitals: Health = ", "Attributes: Strength = "] {
        assert!(shown.iter().any(|shown| shown.starts_with(row)), "{row} is not in {shown:#?}");
    }
}

#[test]
fn enchanted_armor_shows_its_figures_needs_spells_and_inscription() {
    let mut stage = Stage::entered("f2_equip_and_appraise");
    let object = stage.session().carried().next().unwrap().guid();
    stage.command(Command::Do(Verb::Examine, object));
    let ints =
        [(19, 12_500), (28, 200), (131, 0x40), (158, 7), (160, 150), (270, 4), (271, 1), (272, 90)];
    let more = [(109, 180), (107, 400), (108, 1200), (114, 1), (179, 0x400)];
    let strings = [(7, "For <you>"), (8, "Zoë")];
    let appraisal = Box::new(Appraisal {
        success: true,
        ints: ints.into_iter().chain(more).map(|(key, value)| (IntProperty(key), value)).collect(),
        floats: [(FloatProperty::MANA_RATE, -0.05)].into_iter().collect(),
        strings: strings
            .into_iter()
            .map(|(key, text)| (StringProperty(key), text.into()))
            .collect(),
        spells: vec![27, 0x8000_0000 | 60_000],
        armor: Some(ArmorProfile { slash: 1.3, fire: 0.4, ..ArmorProfile::default() }),
        armor_highlights: Some(Highlights { enchanted: 0x21, improved: 0x1 }),
        ..Appraisal::default()
    });
    stage.say_event(GameEvent::IdentifyObjectResponse { object, appraisal });
    stage.run(0.5);
    let shown = rows(&stage);
    for row in [
        "Armor: Armor level = 200 +",
        "Armor: Slashing = 260 (×1.3)",
        "Armor: Fire = 80 (×0.4) -",
        "Requirements: To wield = Level 150",
        "Requirements: To wield = Base Strength 90",
        "Requirements: For its magic = Arcane Lore 180",
        "Magic: Mana = 400 / 1,200",
        "Magic: Burns = 1 mana in 20 s",
        "Enchantments: Spell 60000 = ",
        "Qualities: Melee defense +1 = ",
    ] {
        assert!(shown.iter().any(|shown| shown == row), "{row} is not in {shown:#?}");
    }
    assert!(
        shown.iter().any(|row| row.starts_with("Spells: ") && !row.contains("Spell 27")),
        "{shown:#?}"
    );
    let it = stage.session().examination().unwrap();
    assert_eq!((&*it.summary, &*it.facts[0].1), ("Steel", "12,500"));
    assert_eq!((&*it.inscription, &*it.scribe, it.can_inscribe), ("For <you>", "Zoë", false));
}

#[test]
fn a_figure_that_a_spell_has_changed_gets_no_verdict_beside_what_is_worn() {
    let mut stage = Stage::entered("d1_use_far");
    let (player, head) = (stage.player(), Some(wire::EquipSlots::HEAD));
    let worn = stage.give("Old cap", |info| {
        (info.container, info.wielder) = (None, Some(player));
        (info.valid_slots, info.wielded_in) = (head, head);
    });
    let found = stage.give("New cap", |info| info.valid_slots = head);
    stage.command(Command::Do(Verb::Examine, found));
    for (object, level, burden, enchanted) in [(found, 200, 50, 0), (worn, 320, 90, 0x1)] {
        let appraisal = Box::new(Appraisal {
            success: true,
            ints: [(IntProperty(28), level), (IntProperty(5), burden)].into_iter().collect(),
            armor: Some(ArmorProfile::default()),
            armor_highlights: Some(Highlights { enchanted, improved: enchanted }),
            ..Appraisal::default()
        });
        stage.say_event(GameEvent::IdentifyObjectResponse { object, appraisal });
        stage.run(1.0);
    }
    let differences =
        stage.session().examination().unwrap().comparison.clone().unwrap().differences;
    let verdict =
        |label| differences.iter().find(|it| it.label == label).map(|it| (it.better, it.enchanted));
    assert_eq!(verdict("Armor level"), Some((None, true)));
    assert_eq!(verdict("Burden"), Some((Some(true), false)));
}

#[test]
fn a_creature_that_resists_shows_only_its_share_of_health_and_is_not_asked_again() {
    let mut stage = Stage::entered("f2_equip_and_appraise");
    let object = stage.player();
    stage.command(Command::Do(Verb::Examine, object));
    let appraisal = Box::new(Appraisal {
        ints: [(IntProperty::LEVEL, 8), (IntProperty::CREATURE_TYPE, 3)].into_iter().collect(),
        creature: Some(CreatureProfile {
            health: 30,
            max_health: 40,
            ..CreatureProfile::default()
        }),
        ..Appraisal::default()
    });
    stage.say_event(GameEvent::IdentifyObjectResponse { object, appraisal });
    stage.run(7.0);
    assert_eq!(stage.session().examination().unwrap().summary, "Level 8 Drudge");
    assert_eq!((&*rows(&stage)[0], stage.count("IdentifyObject")), ("Vitals: Health = 75%", 1));
}

#[test]
fn the_panel_follows_the_selection_and_keeps_a_player_fresh() {
    let (mut stage, [_, bob]) = Stage::company();
    stage.afresh(0, Command::Do(Verb::Examine, stage.find("Apple")));
    stage.afresh(0, Command::Select(Some(stage.peers[1].player())));
    assert_eq!(stage.session().examination().unwrap().name, bob);
    stage.afresh(1, Command::Social(SocialCommand::Found("Band".into())));
    stage.until(4.0, |stage| rows(stage).contains(&"Standing: Fellowship = Band".into()));
    stage.afresh(0, Command::Close(Panel::Examine));
    stage.run(7.0);
    assert_eq!(stage.count("IdentifyObject"), 0);
}

#[test]
fn a_vendors_goods_can_be_examined() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Activate(stage.find("Grocer")));
    stage.until(6.0, |stage| stage.session().is_open(Panel::Vendor));
    let for_sale = |&guid: &_| stage.session().verbs(guid).any(|verb| verb == Verb::Buy);
    let apple = stage.named("Apple").into_iter().find(for_sale).unwrap();
    stage.afresh(0, Command::Do(Verb::Examine, apple));
    assert_eq!(stage.session().examination().unwrap().facts[0], ("Value", "7".into()));
}

#[test]
fn only_what_is_carried_can_be_inscribed() {
    let mut stage = Stage::playing(REFERENCE);
    stage.afresh(0, Command::Do(Verb::Examine, stage.find("Sword")));
    stage.afresh(0, Command::Inscribe("À moi".into()));
    let it = stage.session().examination().unwrap();
    assert_eq!(
        (&*it.inscription, &it.scribe, it.can_inscribe),
        ("À moi", &stage.game.characters()[0].name, true)
    );
    stage.afresh(0, Command::Do(Verb::Examine, stage.find("Chest")));
    stage.afresh(0, Command::Inscribe("Mine".into()));
    assert_eq!(
        (stage.toasts(), stage.count("SetInscription")),
        (vec!["You cannot inscribe that"], 0)
    );
}

#[test]
fn a_sign_is_walked_to_and_read() {
    let mut stage = library();
    stage.command(Command::Activate(stage.find("Sign")));
    stage.until(5.0, |stage| stage.session().is_open(Panel::Book));
    let sign = stage.session().book().unwrap();
    assert_eq!(
        (sign.text.as_deref(), sign.can_write, sign.can_add),
        (Some("Keep <out>"), false, false)
    );
}

#[test]
fn a_carried_book_takes_pages_of_ones_own() {
    let mut stage = library();
    let does = |stage: &mut Stage, reading| {
        stage.afresh(0, Command::Book(reading));
        stage.session().book().unwrap()
    };
    stage.afresh(0, Command::Do(Verb::Use, stage.find("Diary")));
    let open = does(&mut stage, BookCommand::TurnTo(1));
    assert_eq!((open.text.as_deref(), &*open.author), (Some("Deux"), "Zoë"));
    does(&mut stage, BookCommand::Write("Forged".into()));
    assert_eq!(stage.toasts(), ["You cannot change this page"]);
    let open = does(&mut stage, BookCommand::AddPage);
    assert_eq!((open.page, open.can_write, open.can_add), (2, true, false));
    assert_eq!(
        does(&mut stage, BookCommand::Write("Troisième\nligne".into())).text.unwrap(),
        "Troisième\nligne"
    );
    does(&mut stage, BookCommand::TearOut);
    stage.afresh(0, Command::Answer(stage.session().question().unwrap().id, true));
    assert!(stage.session().book().is_some_and(|open| (open.page, open.page_count) == (1, 2)));
}

#[test]
fn a_page_that_comes_without_its_text_is_asked_for() {
    let mut stage = Stage::entered("f2_equip_and_appraise");
    let book = stage.session().carried().next().unwrap().guid();
    let data =
        wire::Book { book, max_pages: -1, pages: vec![Page::default()], ..Default::default() };
    stage.say_event(GameEvent::BookDataResponse(Box::new(data)));
    stage.run(0.1);
    assert_eq!(stage.actions().last().unwrap().1, &Action::BookPageData { book, page: 0 });
    for index in [-1, 7, 0] {
        let page = Page { text: Some(format!("Page {index}")), ..Page::default() };
        stage.say_event(GameEvent::BookPageDataResponse { book, index, page });
    }
    stage.run(0.1);
    assert_eq!(stage.session().book().unwrap().text.unwrap(), "Page 0");
}
