//! The character sheet's figures, and spending experience and credits.

use portalspace_game::*;
use portalspace_protocol::message::{
    Action, Attribute, AttributeId, Enchantment, GameEvent, IntProperty, LayeredSpell, Property,
    PropertyUpdate, ServerMessage, Skill, SkillId, Training, Vital, VitalId,
};

use crate::stage::{REFERENCE, Stage, starting_at};

/// Effects as ACE's spells have them.
const ADDS_TO_ATTRIBUTE: u32 = 0x9001;
const ADDS_TO_SKILL: u32 = 0x9010;
const ADDS_TO_ALL_SKILLS: u32 = 0xA010;
const ADDS_TO_ATTACK_SKILLS: u32 = 0x1_8010;
const MULTIPLIES_VITAL: u32 = 0x5002;
const BENEFICIAL: u32 = 0x200_0000;
const VITAE: u32 = 0xA0_6012;

const HEALING: u32 = 21;
const WAR_MAGIC: u32 = 34;
const HEAVY_WEAPONS: u32 = 44;

#[track_caller]
pub(crate) fn line(stage: &Stage, name: &str) -> SheetLine {
    stage.session().sheet().unwrap().lines.into_iter().find(|line| line.name == name).unwrap()
}

fn figures(stage: &Stage, name: &str) -> (u32, u32) {
    let line = line(stage, name);
    (line.base, line.current)
}

fn enchant(
    stage: &mut Stage,
    [id, category]: [u16; 2],
    power: u32,
    effect: u32,
    key: u32,
    amount: f32,
) {
    let (spell, duration) =
        (LayeredSpell { id, layer: 1 }, if effect == VITAE { -1.0 } else { 60.0 });
    let cast =
        Enchantment { spell, category, power, duration, effect, key, amount, ..Default::default() };
    stage.say_event(GameEvent::MagicUpdateEnchantment(cast));
    stage.run(0.1);
}

fn set(stage: &mut Stage, property: u32, value: i32) {
    let property = Property::Int(IntProperty(property), value);
    stage.say(ServerMessage::UpdateProperty(PropertyUpdate {
        sequence: 0,
        object: None,
        property,
    }));
    stage.run(0.1);
}

/// Every attribute at 60; Heavy Weapons specialised with 20 ranks, Healing trained with 5, War Magic untrained.
fn sixties() -> Stage {
    let mut stage = Stage::entered("d1_use_far");
    for id in 1..=6 {
        let attribute = Attribute { start: 50, ranks: 10, experience: 0 };
        stage.say(ServerMessage::PrivateUpdateAttribute {
            sequence: 0,
            id: AttributeId(id),
            attribute,
        });
    }
    for (id, training, start, ranks) in [
        (HEAVY_WEAPONS, Training::SPECIALIZED, 10, 20),
        (HEALING, Training::TRAINED, 0, 5),
        (WAR_MAGIC, Training::UNTRAINED, 0, 0),
    ] {
        let skill = Skill { training, start, ranks, ..Skill::default() };
        stage.say(ServerMessage::PrivateUpdateSkill { sequence: 0, id: SkillId(id), skill });
    }
    let vital = Vital { raised: Attribute { ranks: 70, ..Attribute::default() }, current: 1 };
    stage.say(ServerMessage::PrivateUpdateVital { sequence: 0, id: VitalId::MAX_HEALTH, vital });
    stage.run(0.1);
    stage
}

#[test]
fn only_the_strongest_of_a_category_counts_and_the_newest_among_equals() {
    let mut stage = sixties();
    // ACE's new humans have 5 added to every skill, even one that cannot be used untrained.
    assert_eq!(
        [figures(&stage, "Heavy Weapons"), figures(&stage, "War Magic")],
        [(70, 75), (0, 5)]
    );
    assert_eq!(line(&stage, "Health").about, "Endurance / 2");

    enchant(&mut stage, [10, 1], 100, ADDS_TO_ATTRIBUTE, 1, 30.0);
    enchant(&mut stage, [11, 1], 50, ADDS_TO_ATTRIBUTE, 1, 15.0);
    assert_eq!(
        [figures(&stage, "Strength"), figures(&stage, "Heavy Weapons")],
        [(60, 90), (70, 85)]
    );
    enchant(&mut stage, [9, 1], 100, ADDS_TO_ATTRIBUTE, 1, 27.0);
    enchant(&mut stage, [12, 2], 1, ADDS_TO_ATTRIBUTE, 1, -6.0);
    assert_eq!(figures(&stage, "Strength"), (60, 81));
    let ended = [9, 10].map(|id| LayeredSpell { id, layer: 1 });
    stage.say_event(GameEvent::MagicDispelMultipleEnchantments(ended.into()));
    stage.run(0.1);
    assert_eq!(figures(&stage, "Strength"), (60, 69));
    enchant(&mut stage, [13, 2], 9, ADDS_TO_ATTRIBUTE, 1, -200.0);
    assert_eq!(figures(&stage, "Strength"), (60, 10), "no curse goes below 10");
}

#[test]
fn vitae_is_announced_when_it_deepens_and_not_as_it_wears_off() {
    let mut stage = sixties();
    for (share, words) in [(0.95, Some("by 5%")), (0.96, None), (0.91, Some("by 9%"))] {
        stage.clear();
        enchant(&mut stage, [666, 204], 30, VITAE, 0, share);
        assert_eq!(stage.heard(words.unwrap_or("Vitae")), words.is_some(), "{share}");
    }
}

#[test]
fn vitae_scales_some_bonuses_and_not_others() {
    let mut stage = sixties();
    // Before vitae: 3 on all skills, 10 on melee, and 2 enlightenments. After it: 4 on specialised ones.
    for (property, value) in
        [(365, 3), (300, 1), (390, 2), (344, 2), (379, 6), (139, 10), (129, 100)]
    {
        set(&mut stage, property, value);
    }
    let names = ["Heavy Weapons", "Healing", "Health", "Strength"];
    assert_eq!(names.map(|it| figures(&stage, it)), [(85, 94), (50, 55), (110, 110), (60, 60)]);

    enchant(&mut stage, [666, 204], 1, VITAE, 0, 0.8);
    enchant(&mut stage, [20, 20], 1, ADDS_TO_SKILL | BENEFICIAL, HEAVY_WEAPONS, 20.0);
    enchant(&mut stage, [21, 21], 1, ADDS_TO_ALL_SKILLS | BENEFICIAL, 0, 7.0);
    enchant(&mut stage, [22, 22], 1, ADDS_TO_ATTACK_SKILLS, 0, -10.0);
    enchant(&mut stage, [23, 23], 1, MULTIPLIES_VITAL | BENEFICIAL, 1, 1.1);
    // 85 × 0.8 + 9 + 20 + 7 - 10; 50 × 0.8 + 5 + 7; 110 × 1.1 × 0.8.
    assert_eq!(names.map(|it| line(&stage, it).current), [94, 52, 97, 60]);
    assert_eq!(stage.session().gauges()[0].max, 97);
    // (10^2.5 × 2.5 + 20) × 0.8^5 is 265.6.
    assert_eq!(
        stage.session().sheet().unwrap().vitae,
        Some(Vitae { percent: 20, next_point: 166 })
    );

    for (purge, left) in
        [(GameEvent::MagicPurgeBadEnchantments, 104), (GameEvent::MagicPurgeEnchantments, 77)]
    {
        stage.say_event(purge);
        stage.run(0.1);
        assert_eq!(line(&stage, "Heavy Weapons").current, left);
    }
    stage.say_event(GameEvent::MagicDispelEnchantment(LayeredSpell { id: 666, layer: 0 }));
    stage.run(0.1);
    assert_eq!(stage.session().sheet().unwrap().vitae, None);
}

#[test]
fn two_quick_clicks_buy_two_points_at_their_own_prices() {
    let mut stage = Stage::playing(&REFERENCE.replace("[player]", "[player]\nexperience = 20000"));
    stage.latency = 0.15;
    let before = line(&stage, "Endurance").base;
    for _ in 0..2 {
        stage.command(Command::Raise { stat: Stat::Attribute(2), points: 1 });
    }
    stage.run(1.5);
    let paid = stage.actions().filter_map(|(_, action)| match action {
        Action::RaiseAttribute { experience, .. } => Some(*experience),
        _ => None,
    });
    let [first, second] = paid.collect::<Vec<_>>()[..] else { panic!("{:?}", stage.sent_names()) };
    assert!(first == 111 && second > first, "{first} {second}");
    assert_eq!(line(&stage, "Endurance").base, before + 2);
}

#[test]
fn experience_and_credits_are_spent_and_what_they_bought_lasts() {
    let mut stage = Stage::playing(&REFERENCE.replace("[player]", "[player]\nexperience = 20000"));
    let sheet = stage.session().sheet().unwrap();
    // The template leaves 14 credits, and levels 2 to 5 bring one each.
    assert_eq!((sheet.level, sheet.level_span, sheet.credits), (5, Some([18430, 32680]), 18));
    assert_eq!(line(&stage, "Endurance").costs, Some([111, 12090]));

    let mut ask = |command| {
        stage.command(command);
        if stage.game.question().is_some() {
            assert_eq!(stage.count("TrainSkill"), 0);
            stage.agree();
        }
        stage.run(0.2);
    };
    ask(Command::Raise { stat: Stat::Attribute(2), points: 10 });
    ask(Command::Raise { stat: Stat::Vital(1), points: 1 });
    ask(Command::Raise { stat: Stat::Skill(HEALING), points: 1 });
    ask(Command::Train(WAR_MAGIC));
    ask(Command::Raise { stat: Stat::Skill(WAR_MAGIC), points: 2 });
    ask(Command::Raise { stat: Stat::Attribute(2), points: 10 });
    ask(Command::Raise { stat: Stat::Skill(33), points: 1 });
    ask(Command::Raise { stat: Stat::Vital(2), points: 1 });
    ask(Command::Train(33));
    ask(Command::Train(WAR_MAGIC));
    // Healing was made with 5 ranks and 526 spent, and the sixth is at 1836.
    let unspent = 20000 - 12090 - 71 - (1836 - 526) - 148;
    assert_eq!(stage.toasts().len(), 5);
    assert!(stage.toasts()[0].ends_with(&format!("experience; you have {unspent}")));
    assert_eq!(
        stage.toasts()[1..],
        [
            "Life Magic cannot be raised",
            "You have no such attribute or skill",
            "That takes 12 skill credits; you have 2",
            "War Magic cannot be trained"
        ]
    );
    let requests = ["RaiseAttribute", "RaiseVital", "RaiseSkill", "TrainSkill"];
    assert_eq!(requests.map(|name| stage.count(name)), [1, 1, 2, 1]);
    assert!(stage.heard("Your Endurance rises by 10."));
    let names = ["Endurance", "Health", "Stamina", "Healing", "War Magic"];
    assert_eq!(names.map(|it| line(&stage, it).base), [70, 36, 70, 43, 7]);
    let (sheet, character) = (stage.session().sheet().unwrap(), stage.player());
    assert_eq!((sheet.unspent, sheet.experience, sheet.credits), (unspent, 20000, 2));

    stage.command(Command::LogOff);
    stage.until(8.0, |stage| stage.phase() == Phase::Characters);
    stage.command(Command::Enter(character));
    stage.settle(0);
    assert_eq!(stage.session().sheet(), Some(sheet));
}

#[test]
fn a_death_leaves_vitae_and_a_kill_works_it_off_and_brings_a_level() {
    let world = starting_at(84.0, 22.0, 180.0).replace("[player]", "[player]\nexperience = 4030");
    let fierce = "sight = 3, health = 1, damage = [200, 200], experience = 6000, run_rate";
    let mut stage = Stage::playing(&world.replace("run_rate", fierce));
    stage.hold(Control::Forward, 1.0);
    stage.until_heard(20.0, "has slain you!");
    stage.until(10.0, |stage| stage.session().gauges()[0].current > 0);
    let sheet = stage.session().sheet().unwrap();
    // (3^2.5 × 2.5 + 20) × 0.95^5 is 45.6.
    assert_eq!((sheet.level, sheet.vitae), (3, Some(Vitae { percent: 5, next_point: 46 })));
    assert_eq!(figures(&stage, "Stamina"), (60, 57));

    let wand = stage.find("Wand");
    stage.command(Command::Do(Verb::Wield, wand));
    stage.run(1.0);
    stage.command(Command::Cast(27));
    stage.until_heard(10.0, "You have reached level 4!");
    stage.run(0.2);
    let after = stage.session().sheet().unwrap();
    assert_eq!((after.experience, after.credits, after.vitae), (10030, sheet.credits + 1, None));
    assert!(stage.heard("Frailty has worn off."));
}
