//! The hooks of an object's animation, on their way from the physics to the renderer and the speakers.
//! The renderer's tests have what each kind then looks like.

use glam::{Vec2, Vec3};
use portalspace_base::{Guid, RecordId};
use portalspace_dat::{Action, Animation, Answer, Direction, Hook, Pose, Record, Setup};
use portalspace_game::*;
use portalspace_protocol::message::PhysicsInfo;

use crate::{
    script::{described, ground},
    stage::Stage,
};

const TOWN: &str = "d1_use_far";
const IDOL: Guid = Guid(0x8000_1000);
const TABLE: RecordId = RecordId(0x3400_0004);

/// An object stands by the player, and its own animation of ten seconds has these hooks early on.
fn with_idol(actions: &[Action], change: impl FnOnce(&mut PhysicsInfo)) -> Stage {
    let mut stage = Stage::entered(TOWN);
    let (setup_id, animation_id) = (RecordId(0x0200_0FFF), RecordId(0x0300_0FFF));
    let mut poses = vec![Pose { parts: Vec::new(), hooks: Vec::new() }; 300];
    poses[15].hooks =
        actions.iter().map(|&action| Hook { direction: Direction::Forward, action }).collect();
    let animation = Animation { poses, ..Animation::default() };
    let setup = Setup { default_animation: animation_id, ..Setup::default() };
    let library = &stage.library;
    library.supply(Animation::key(animation_id), Answer::Bytes(animation.encode(animation_id)));
    library.supply(Setup::key(setup_id), Answer::Bytes(setup.encode(setup_id)));

    let (mut idol, ear) = (described(TOWN, "Greeter"), stage.place());
    (idol.guid, idol.physics.position) = (IDOL, Some(ground(ear.x, ear.y - 2.0)));
    (idol.physics.setup, idol.physics.motion_table) = (Some(setup_id), None);
    change(&mut idol.physics);
    stage.create(idol);
    stage.run(1.5);
    stage
}

fn effects(stage: &Stage) -> Vec<&Effect> {
    let effects = stage.events.iter();
    effects
        .filter_map(|it| if let Event::Effect(IDOL, it) = it { Some(it) } else { None })
        .collect()
}

#[test]
fn the_default_script_is_the_one_in_the_objects_description() {
    let stage = with_idol(&[Action::DefaultScript], |it| {
        (it.script_table, it.default_script) = (Some(TABLE), Some(4));
        it.default_script_intensity = Some(0.5);
    });
    let found = effects(&stage);
    assert!(matches!(found[..], [Effect::Script { table: TABLE, kind: 4, intensity: 0.5 }]));

    let stage = with_idol(&[Action::DefaultScript], |it| it.default_script = None);
    assert!(!effects(&stage).iter().any(|it| matches!(it, Effect::Script { .. })));
}

#[test]
fn a_hook_that_changes_the_looks_reaches_the_renderer_once() {
    let hook = Action::ReplacePart { part: 1, mesh: RecordId(0x0100_020B) };
    let stage = with_idol(&[hook], |_| {});
    assert!(matches!(effects(&stage)[..], [Effect::Hook(found)] if *found == hook));
}

#[test]
fn a_wave_is_heard_and_a_tuned_one_by_its_chance_and_at_its_volume() {
    let wave = RecordId(0x0A00_0202);
    let tuned =
        |probability, volume| Action::TunedSound { wave, probability, priority: 0.0, volume };
    let mut stage = with_idol(&[Action::Sound { wave }, tuned(1.0, 0.5), tuned(0.0, 0.7)], |_| {});
    let voices = std::iter::from_fn(|| stage.game.poll_voice());
    let gains: Vec<_> =
        voices.filter(|it| it.id == wave && !it.ambient).map(|it| it.gain).collect();
    assert_eq!(gains, [1.0, 0.5]);
}

#[test]
fn a_spin_turns_the_object_at_its_rate() {
    let mut stage = with_idol(&[Action::Spin { spin: Vec3::Z * 0.5 }], |_| {});
    let rotation = |stage: &Stage| stage.body(IDOL).position().frame.rotation;
    let before = rotation(&stage);
    stage.run(2.0);
    let turn = (rotation(&stage) * before.inverse()).to_scaled_axis();
    assert!(turn.abs_diff_eq(Vec3::Z, 0.03), "{turn}");
}

#[test]
fn a_blow_is_left_to_the_server() {
    let blow = Action::Attack { part: -1, left: Vec2::Y, right: Vec2::X, radius: 9.0, height: 1.0 };
    let stage = with_idol(&[blow], |_| {});
    assert!(matches!(effects(&stage)[..], [Effect::Hook(found)] if *found == blow));
    assert!(stage.sent_names().iter().all(|&name| name == "AutonomousPosition"));
    assert!(stage.session().gauges().iter().all(|gauge| gauge.current == gauge.max));
}
