//! Selecting by key, and by the option that follows a fight.

use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_protocol::message::{self as wire, *};

use crate::{
    script::{described, ground},
    stage::Stage,
};

const MONSTER: (&str, &str) = ("e1_chased", "Prowler");

/// The player stands at (84, 60).
fn town() -> Stage {
    Stage::entered("d1_use_far")
}

fn player(stage: &mut Stage, number: u32, y: f32, flags: ObjectFlags) -> Guid {
    let mut object = described(MONSTER.0, MONSTER.1);
    (object.guid, object.physics.position) = (Guid(0x5000_0100 + number), Some(ground(84.0, y)));
    object.info.flags = ObjectFlags::PLAYER | flags;
    stage.create(object);
    stage.run(0.2);
    Guid(0x5000_0100 + number)
}

#[track_caller]
fn walk(stage: &mut Stage, keys: &[Control]) -> Vec<Guid> {
    let after = |&key: &Control| {
        stage.tap(key);
        stage.selection().unwrap()
    };
    keys.iter().map(after).collect()
}

fn kill(stage: &mut Stage, object: Guid) {
    stage.say_event(GameEvent::UpdateHealth { object, health: 0.0 });
    stage.run(0.2);
}

#[test]
fn the_keys_go_out_and_back_through_each_kind_by_distance() {
    use Control::*;
    let mut stage = town();
    let [b, a, c] = [66.0, 63.0, 69.0].map(|y| stage.stand(MONSTER, ground(84.0, y), |_| ()));
    let keys = [
        NextMonster,
        NextMonster,
        NextMonster,
        NextMonster,
        PreviousMonster,
        PreviousMonster,
        ClosestMonster,
    ];
    assert_eq!(walk(&mut stage, &keys), [a, b, c, a, c, b, a]);

    let corpse = |info: &mut ObjectInfo| info.flags = ObjectFlags::CORPSE | ObjectFlags::STUCK;
    let [near, far] = [61.0, 62.0].map(|y| stage.stand(MONSTER, ground(83.0, y), corpse));
    assert_eq!(walk(&mut stage, &[ClosestCorpse, NextCorpse, PreviousCorpse]), [near, far, near]);
    stage.say_event(GameEvent::ViewContents { container: near, items: Vec::new() });
    assert_eq!(walk(&mut stage, &[ClosestCorpse]), [far]);

    let item = |info: &mut ObjectInfo| {
        (info.flags, info.item_type) = (ObjectFlags::empty(), ItemType::GEM)
    };
    let [gem, other] = [60.5, 61.5].map(|y| stage.stand(MONSTER, ground(85.0, y), item));
    assert_eq!(walk(&mut stage, &[ClosestItem, NextItem, PreviousItem]), [gem, other, gem]);
    stage.clear();
    stage.tap(ClosestPlayer);
    stage.tap(LastAttacker);
    assert_eq!(stage.toasts(), ["No player nearby", "Nobody has attacked you"]);
    assert_eq!(walk(&mut stage, &[Yourself]), [stage.player()]);
}

#[test]
fn whoever_may_be_attacked_is_an_enemy_unless_they_are_a_fellow() {
    use Control::*;
    let mut stage = town();
    let (killer, lite) = (ObjectFlags::PLAYER_KILLER, ObjectFlags::PK_LITE);
    let [meek, fellow, foe, other] =
        [(1, ObjectFlags::empty()), (2, killer), (3, killer), (4, lite)]
            .map(|(number, flags)| player(&mut stage, number, 60.0 + 2.0 * number as f32, flags));
    let monster = stage.stand(MONSTER, ground(84.0, 72.0), |_| ());
    assert_eq!(walk(&mut stage, &[NextMonster, NextMonster]), [monster, monster]);

    let me = stage.player();
    stage.update(Some(me), Property::Int(IntProperty::PLAYER_KILLER_STATUS, 4));
    let fellows = [me, fellow, Guid(0x5000_0999)]
        .map(|guid| (guid, wire::Fellow { name: "Ann".into(), ..Default::default() }));
    let band = wire::Fellowship { fellows: fellows.into_iter().collect(), ..Default::default() };
    stage.say_event(GameEvent::FellowshipFullUpdate(Some(Box::new(band))));
    stage.run(0.1);
    assert_eq!(stage.last_action(), &Action::FellowshipUpdateRequest { panel_open: true });
    assert_eq!(walk(&mut stage, &[ClosestMonster, NextMonster, NextMonster]), [foe, monster, foe]);
    assert_eq!(
        stage.session().verbs(foe).position(|it| it == Verb::Attack).map(|at| at > 0),
        Some(true)
    );
    assert_eq!(walk(&mut stage, &[ClosestPlayer, PreviousPlayer, Fellow1]), [meek, other, fellow]);
    stage.clear();
    stage.tap(Fellow2);
    stage.tap(Fellow3);
    assert_eq!(stage.toasts(), ["Ann is too far away", "You have no such fellow"]);

    // With nobody chosen, an attack key never picks on a player.
    stage.command(Command::Select(None));
    assert_eq!(walk(&mut stage, &[AttackLow]), [monster]);
}

#[test]
fn an_attacker_is_selected_when_nothing_is_and_the_next_after_a_kill() {
    let mut stage = town();
    assert!(stage.session().prefers(Preference::AutoTarget));
    let [near, biter, last, far] =
        [62.0, 64.0, 66.0, 100.0].map(|y| stage.stand(MONSTER, ground(80.0, y), |_| ()));
    let attack = |stage: &mut Stage, by| {
        stage.update(None, Property::Object(ObjectProperty::CURRENT_ATTACKER, by))
    };
    stage.update(None, Property::Int(IntProperty::COMBAT_MODE, CombatMode::MELEE.0 as i32));
    attack(&mut stage, last);
    attack(&mut stage, biter);
    stage.run(0.1);
    assert_eq!(stage.selection(), Some(last));
    kill(&mut stage, last);
    assert_eq!(stage.selection(), Some(biter));

    // ACE does not name the same attacker twice.
    stage.command(Command::Select(None));
    stage.run(0.1);
    assert_eq!(stage.selection(), None);
    stage.say_event(GameEvent::EvasionDefenderNotification { attacker: "Prowler".into() });
    stage.run(0.1);
    kill(&mut stage, biter);
    assert_eq!(stage.selection(), Some(near));
    kill(&mut stage, near);
    assert_eq!(stage.selection(), Some(near));

    stage.command(Command::Social(SocialCommand::Prefer(Preference::AutoTarget, false)));
    stage.command(Command::Select(None));
    attack(&mut stage, far);
    assert_eq!(stage.selection(), None);
    assert_eq!(walk(&mut stage, &[Control::LastAttacker]), [far]);
}
