//! The animation hook that scales a body.

use glam::Vec3;
use portalspace_base::RecordId;
use portalspace_dat::{Action, Animation, Answer, Direction, Hook, Library, Pose, Setup, Sphere};
use portalspace_physics::{BodyDesc, MotionCommand};

use crate::{
    support::{feeding, supply},
    yard::*,
};

/// The player stands 5 m south of a ball of radius 0.5 m, whose own animation begins with the hook.
fn with_ball(end: f32, seconds: f32) -> Yard {
    let library = Library::fed();
    let mut poses = vec![Pose { parts: Vec::new(), hooks: Vec::new() }; 300];
    poses[0]
        .hooks
        .push(Hook { direction: Direction::Both, action: Action::Scale { end, seconds } });
    let animation = Animation { poses, ..Animation::default() };
    let setup = Setup {
        radius: 0.5,
        spheres: vec![Sphere { centre: Vec3::Z * 0.3, radius: 0.5 }],
        default_animation: supply(&library, RecordId(0x0300_0FFF), &animation),
        ..Setup::default()
    };
    let setup = supply(&library, RecordId(0x0200_0FFF), &setup);
    let mut yard = Yard::with_player(at(30.0, 25.0, 0.0));
    let (model, _) =
        feeding(&library, |_| Answer::Absent, || yard.world.model(&library, setup, RecordId(0)));
    let state = portalspace_physics::State::empty();
    yard.world.insert(OTHER, BodyDesc { state, ..BodyDesc::new(model, at(30.0, 30.0, 0.0)) });
    yard
}

#[test]
fn a_hook_grows_a_body_steadily_and_it_then_blocks_at_its_new_size() {
    let mut yard = with_ball(3.0, 2.0);
    yard.pass(1.0);
    assert_near(yard.body(OTHER).scale(), 2.0, 0.06);
    yard.pass(1.2);
    assert_eq!((yard.body(OTHER).scale(), yard.body(OTHER).radius()), (3.0, 1.5));

    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(3.0);
    assert_near(yard.place(ME).y, 28.0, 0.2);
}

#[test]
fn a_hook_with_no_duration_scales_at_once_and_an_unsound_one_is_bounded() {
    for (end, seconds, expected) in
        [(2.0, 0.0, 2.0), (2.0, f32::NAN, 2.0), (f32::NAN, 0.0, 1.0), (-1.0, -1.0, 0.01)]
    {
        let mut yard = with_ball(end, seconds);
        yard.pass(0.1);
        assert_eq!(yard.body(OTHER).scale(), expected);
    }
}
