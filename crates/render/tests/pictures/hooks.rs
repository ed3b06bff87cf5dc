//! Each kind of hook that the game's own files use and that can be seen or heard, on each thing that
//! can have it. The physics' tests have the kinds that move or block.

use glam::{Vec2, Vec3, vec3};
use portalspace_base::{CellId, Frame, RecordId, scene::Scene};
use portalspace_dat::{
    Action, Animation, Colour, Direction, Fixture, Hook, LandblockInfo, Light, ParticleEmitter,
    Pose, Ramp, RandomRamp, Record, Room, Script, Setup,
};
use portalspace_render::Quality;

use crate::{DUNGEON, Picture, SIZE, Studio, YARD, add, gpu, pack, plain};

const HUMAN: RecordId = RecordId(0x0200_0001);
/// Records of the pack that nothing in these scenes uses, and that the tests write afresh.
const SUBJECT: RecordId = RecordId(0x0200_004E);
const SCRIPT: RecordId = RecordId(0x3300_0200);
const CALLED: RecordId = RecordId(0x3300_0201);
const SMOKE: RecordId = RecordId(0x3200_0201);
const CHEST: u8 = 9;
const ARMOUR: RecordId = RecordId(0x0100_020B);
const VANISH: Ramp = Ramp { start: 0.0, end: 1.0, seconds: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq)]
enum Host {
    Object,
    OutdoorStatic,
    IndoorStatic,
}

/// What fires the hooks. An object's animation is run by the physics, so there the test fires them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Carrier {
    Animation,
    Script,
}

/// A figure with a lamp, at night, to which hooks happen: the first list at once, the next after a
/// second, and so on.
struct Show {
    studio: Studio,
    scene: Scene,
    /// The lists that the test has yet to fire.
    unfired: Vec<Vec<Action>>,
}

fn everywhere(carriers: &[Carrier]) -> impl Iterator<Item = (Host, Carrier)> {
    let hosts = [Host::Object, Host::OutdoorStatic, Host::IndoorStatic];
    carriers.iter().flat_map(move |&carrier| hosts.map(|host| (host, carrier)))
}

impl Show {
    fn of(case: (Host, Carrier), lists: &[&[Action]]) -> Self {
        Self::changed(case, lists, |_| {})
    }

    fn changed(
        (host, carrier): (Host, Carrier),
        lists: &[&[Action]],
        change: impl Fn(&mut Setup),
    ) -> Self {
        let library = pack(&[]);
        let hook = |&action| Hook { direction: Direction::Both, action };
        let mut setup = Setup::clone(&library.get(HUMAN).unwrap());
        let colour = Colour { blue: 255, green: 255, red: 255, alpha: 255 };
        let frame = Frame::at(vec3(0.0, 1.0, 2.0));
        setup.lights =
            vec![Light { key: 0, frame, colour, intensity: 100.0, falloff: 6.0, cone_angle: 0.0 }];
        let parts = setup.placement(Setup::RESTING).unwrap().parts.clone();
        let mut poses = vec![Pose { parts, hooks: Vec::new() }; 300];
        // A static's script has run for twelve seconds when it is first seen.
        let (mut steps, start) = (Vec::new(), if host == Host::Object { 0.0 } else { 12.0 });
        for (second, list) in lists.iter().enumerate() {
            poses[second * 30].hooks = list.iter().map(hook).collect();
            steps.extend(list.iter().map(|action| (start + second as f64, hook(action))));
        }
        let animation = library.get::<Setup>(RecordId(0x0200_0050)).unwrap().default_animation;
        match (host, carrier) {
            (Host::Object, Carrier::Animation) => {}
            (_, Carrier::Animation) => setup.default_animation = animation,
            (_, Carrier::Script) => setup.default_script = SCRIPT,
        }
        change(&mut setup);
        let smoke = ParticleEmitter {
            trigger: 1,
            flight: 1,
            mesh: ARMOUR,
            birth_interval: 0.05,
            max_particles: 50,
            lifespan: 1.2,
            scale: RandomRamp { start: 2.0, end: 2.0, spread: 0.0 },
            ..Default::default()
        };
        let called = vec![(0.0, hook(&Action::Hide { on: true }))];
        let mut records = vec![
            (SUBJECT.0, setup.encode(SUBJECT)),
            (animation.0, Animation { poses, ..Default::default() }.encode(animation)),
            (SCRIPT.0, Script { steps }.encode(SCRIPT)),
            (CALLED.0, Script { steps: called }.encode(CALLED)),
            (SMOKE.0, smoke.encode(SMOKE)),
        ];
        let (cell, feet): (CellId, _) = match host {
            Host::IndoorStatic => (DUNGEON, vec3(10.0, -29.0, 0.0)),
            _ => (YARD, vec3(84.0, 63.0, 94.0)),
        };
        let fixture = Fixture { model: SUBJECT, frame: Frame::facing(feet, 180.0) };
        if host == Host::OutdoorStatic {
            let mut info = LandblockInfo::clone(&library.get(cell.landblock()).unwrap());
            info.objects.push(fixture);
            let id = LandblockInfo::key(cell.landblock()).id;
            records.push((id.0, info.encode(id)));
        } else if host == Host::IndoorStatic {
            let room = Room { objects: vec![fixture], ..Room::clone(&library.get(cell).unwrap()) };
            records.push((cell.0, room.encode(RecordId(cell.0))));
        }
        let mut studio = Studio::new(gpu(), pack(&records), SIZE, Quality::Low);
        // The sky moves with time, so look down.
        let mut scene = studio.scene(cell, feet + vec3(0.0, -2.0, 3.0), 0.0, -48.0);
        scene.time_of_day = Some(0.0);
        if host == Host::Object {
            add(&mut scene, plain(SUBJECT.0), feet);
        }
        studio.renderer.load_all(&scene, &studio.library);
        let is_fired_here = (host, carrier) == (Host::Object, Carrier::Animation);
        let unfired = lists.iter().rev().filter(|_| is_fired_here).map(|it| it.to_vec()).collect();
        Self { studio, scene, unfired }
    }

    /// Late in the next second.
    fn next(&mut self) -> Picture {
        for action in self.unfired.pop().unwrap_or_default() {
            self.studio.renderer.play_hook(self.scene.objects[0].guid, &action);
        }
        self.studio.wait(&mut self.scene, 0.7);
        let picture = self.studio.shoot(&self.scene);
        self.studio.wait(&mut self.scene, 0.3);
        picture
    }
}

#[track_caller]
fn assert_same(found: &Picture, expected: &Picture, case: (Host, Carrier)) {
    let difference = found.difference(expected);
    assert!(difference < 0.0005, "{case:?}: {:.2}% differs", difference * 100.0);
}

#[track_caller]
fn assert_differs(found: &Picture, other: &Picture, case: (Host, Carrier)) {
    let difference = found.difference(other);
    assert!(difference > 0.002, "{case:?}: only {:.2}% differs", difference * 100.0);
}

/// Checks that `hook` makes the figure look as it does when its setup has had `change`, and that
/// `undo` brings it back.
#[track_caller]
fn assert_does(carriers: &[Carrier], [hook, undo]: [Action; 2], change: impl Fn(&mut Setup)) {
    for case in everywhere(carriers) {
        let expected = Show::changed(case, &[], &change).next();
        let mut show = Show::of(case, &[&[], &[hook], &[undo]]);
        let before = show.next();
        assert_differs(&before, &expected, case);
        assert_same(&show.next(), &expected, case);
        assert_same(&show.next(), &before, case);
    }
}

const BOTH: &[Carrier] = &[Carrier::Animation, Carrier::Script];
/// The mesh that stands for no part.
const NO_MESH: RecordId = RecordId(0x0100_01EC);

fn remove_all_parts(setup: &mut Setup) {
    setup.parts.fill(NO_MESH);
}

#[test]
fn a_part_is_replaced_and_put_back() {
    let own = pack(&[]).get::<Setup>(HUMAN).unwrap().parts[usize::from(CHEST)];
    let hooks = [NO_MESH, own].map(|mesh| Action::ReplacePart { part: CHEST, mesh });
    assert_does(BOTH, hooks, |setup| setup.parts[usize::from(CHEST)] = NO_MESH);
}

#[test]
fn the_whole_fades_or_hides_and_a_part_fades() {
    let ramps = [VANISH, Ramp::default()];
    assert_does(BOTH, ramps.map(|ramp| Action::Translucency { ramp }), remove_all_parts);
    assert_does(&[Carrier::Script], [true, false].map(|on| Action::Hide { on }), remove_all_parts);
    let hooks = ramps.map(|ramp| Action::PartTranslucency { part: CHEST.into(), ramp });
    assert_does(&[Carrier::Animation], hooks, |setup| setup.parts[usize::from(CHEST)] = NO_MESH);
}

#[test]
fn lamps_go_out_and_come_on() {
    let hooks = [false, true].map(|on| Action::Lights { on });
    assert_does(&[Carrier::Script], hooks, |setup| setup.lights.clear());
}

#[test]
fn a_called_script_runs() {
    let hooks = [Action::RunScript { script: CALLED, pause: 0.2 }, Action::Hide { on: false }];
    assert_does(BOTH, hooks, remove_all_parts);
}

#[test]
fn a_script_scales_its_owner() {
    let hooks = [0.5, 1.0].map(|end| Action::Scale { end, seconds: 0.2 });
    assert_does(&[Carrier::Script], hooks, |setup| {
        setup.scales = (0..setup.parts.len()).map(|part| setup.scale_of(part) * 0.5).collect();
        let mut pose = setup.placement(Setup::RESTING).unwrap().clone();
        pose.parts.iter_mut().for_each(|frame| frame.origin *= 0.5);
        setup.placements = [(Setup::RESTING, pose)].into();
    });
}

#[test]
fn a_script_scrolls_its_owners_textures() {
    for case in everywhere(&[Carrier::Script]) {
        let scroll = Action::ScrollTexture { speed: Vec2::splat(0.37) };
        let mut show = Show::of(case, &[&[], &[], &[scroll]]);
        assert_same(&show.next(), &show.next(), case);
        assert_differs(&show.next(), &show.next(), case);
    }
}

#[test]
fn a_statics_animation_spins_it() {
    for host in [Host::OutdoorStatic, Host::IndoorStatic] {
        let case = (host, Carrier::Animation);
        // Half a turn in the thirty steps of a second.
        let spin = Action::Spin { spin: Vec3::Z * std::f32::consts::PI / 30.0 };
        let mut show = Show::of(case, &[&[spin]]);
        let first = show.next();
        assert_differs(&show.next(), &first, case);
        assert_same(&show.next(), &first, case);
    }
}

#[test]
fn stopped_particles_live_out_their_lives_and_destroyed_ones_go_at_once() {
    let (emitter, part, slot) = (SMOKE, -1, 7);
    let [left, right] = [-1.0, 1.0].map(|x| Frame::at(vec3(x, 0.0, 1.0)));
    let start = Action::StartParticles { emitter, part, offset: left, slot };
    let (stop, destroy) = (Action::StopParticles { slot }, Action::DestroyParticles { slot });
    for case in everywhere(BOTH) {
        let mut show = Show::of(case, &[&[], &[start], &[stop], &[], &[start], &[destroy]]);
        let (clear, smoking) = (show.next(), show.next());
        assert_differs(&smoking, &clear, case);
        for expected in [&smoking, &clear, &smoking, &clear] {
            assert_same(&show.next(), expected, case);
        }
    }

    // One kind of start gives way to what is in its slot, and the other takes the slot over.
    let if_free = Action::StartParticlesOnce { emitter, part, offset: right, slot };
    for case in everywhere(&[Carrier::Script]) {
        let mut show = Show::of(case, &[&[if_free], &[start], &[if_free]]);
        let (on_the_right, on_the_left) = (show.next(), show.next());
        assert_differs(&on_the_left, &on_the_right, case);
        assert_same(&show.next(), &on_the_left, case);
    }
}

#[test]
fn the_three_sounds_are_handed_over_once_and_a_blow_shows_nothing() {
    let wave = RecordId(0x0A00_0200);
    let sounds = [
        Action::Sound { wave },
        Action::TableSound { sound: 3 },
        Action::TunedSound { wave, probability: 1.0, priority: 0.0, volume: 0.5 },
    ];
    let blow = Action::Attack { part: -1, left: Vec2::Y, right: Vec2::X, radius: 2.0, height: 1.0 };
    // The game itself plays the sounds of an object's animation.
    for case in everywhere(BOTH).filter(|&case| case != (Host::Object, Carrier::Animation)) {
        let mut show = Show::of(case, &[&[], &[], &sounds, &[blow, Action::DefaultScript]]);
        let before = show.next();
        (0..3).for_each(|_| assert_same(&show.next(), &before, case));
        let heard: Vec<_> = show.studio.renderer.take_sounds().map(|it| it.1).collect();
        assert_eq!(heard, sounds, "{case:?}");
    }
}
