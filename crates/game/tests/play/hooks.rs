//! The hooks of an object's animation, on their way from the physics to the renderer and the speakers.
//! The renderer's tests have what each kind then looks like.

use glam::{Vec2, Vec3};
use portalspace_base::{Guid, RecordId};
use portalspace_dat::{Action, Animation, Answer, Direction, Hook, Pose, Record, Setup};
use portalspace_game::*;
use portalspace_protocol::message::{PhysicsInfo, PhysicsState, Sequence, ServerMessage};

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

fn set_state(stage: &mut Stage, state: PhysicsState, sequence: u16) {
    let instance = described(TOWN, "Greeter").physics.sequences.instance;
    stage.say(ServerMessage::SetState {
        object: IDOL,
        state,
        instance,
        sequence: Sequence(sequence),
    });
    stage.run(0.2);
}

fn translucency(stage: &Stage) -> Option<f32> {
    let objects = &stage.session().scene().unwrap().objects;
    objects.iter().find(|it| it.guid == IDOL).map(|it| it.translucency)
}

#[test]
fn a_spent_bolt_stays_in_the_scene_for_its_burst_unseen_and_with_its_lamp_out() {
    let mut stage = with_idol(&[], |it| it.state = PhysicsState::LIGHTING_ON);
    assert_eq!(translucency(&stage), Some(0.0));
    stage.clear();
    set_state(&mut stage, PhysicsState::NO_DRAW | PhysicsState::CLOAKED, 100);
    assert_eq!(translucency(&stage), Some(1.0));
    assert!(matches!(effects(&stage)[..], [Effect::Hook(Action::Lights { on: false })]));
    assert_eq!(stage.session().click_points(IDOL).count(), 0);
}

#[test]
fn hiding_and_showing_play_their_scripts() {
    let mut stage =
        with_idol(&[], |it| (it.state, it.script_table) = (PhysicsState::HIDDEN, Some(TABLE)));
    assert_eq!(translucency(&stage), Some(1.0));
    let states = [PhysicsState::empty(), PhysicsState::ETHEREAL, PhysicsState::HIDDEN];
    for (sequence, state) in (100..).zip(states) {
        set_state(&mut stage, state, sequence);
    }
    let kinds = effects(&stage).into_iter().map(|effect| match effect {
        Effect::Script { table: TABLE, kind, intensity: 1.0 } => *kind,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(kinds), [0x76, 0x75, 0x76]);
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
