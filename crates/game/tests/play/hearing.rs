//! What is heard: hooks, the server's sounds and the land's.

use glam::Vec3;
use portalspace_base::{Guid, Position, RecordId, scene::Source};
use portalspace_dat::Action;
use portalspace_game::*;
use portalspace_protocol::message::{PositionUpdate, Sequence, ServerMessage};

use crate::{
    script::{described, ground, position},
    stage::{REFERENCE, Stage},
};

const TOWN: &str = "d1_use_far";
/// The pack's table gives this sound one wave, at this volume and about six times in seven.
const PICK_UP: (u32, RecordId, f32) = (0x8F, RecordId(0x0A00_0202), 0.78);

impl Stage {
    /// The effects that start in the next `seconds`, and the land's sounds.
    fn listen(&mut self, seconds: f64) -> (Vec<Voice>, Vec<Voice>) {
        self.run(seconds);
        std::iter::from_fn(|| self.game.poll_voice()).partition(|voice| !voice.ambient)
    }

    /// The gain and pan of a script's sound, `offset` metres from the camera.
    fn try_from(&mut self, offset: Vec3, volume: f32) -> Option<(f32, f32)> {
        let mut position: Position = self.session().scene().unwrap().camera.position;
        position.frame.origin += offset;
        let hook = Action::TunedSound { wave: PICK_UP.1, probability: 1.0, priority: 0.0, volume };
        self.game.handle_script_sound(Source::Fixture { model: RecordId::NONE, position }, hook);
        self.listen(0.2).0.pop().map(|voice| (voice.gain, voice.pan))
    }
}

#[test]
fn walking_makes_footsteps_and_standing_makes_none() {
    let mut stage = Stage::playing(REFERENCE);
    stage.face(180.0);
    stage.listen(0.0);
    assert_eq!(stage.listen(1.0).0.iter().filter(|voice| voice.gain > 0.3).count(), 0);
    // The pack's walk has two steps in 0.8 s, and its run has none.
    stage.command(Command::Press(Control::Walk));
    stage.hold(Control::Forward, 4.0);
    let steps = stage.listen(0.0).0.iter().filter(|voice| voice.gain > 0.3).count();
    assert!((5..=10).contains(&steps), "{steps}");
}

#[test]
fn a_sound_falls_with_the_square_of_distance_and_comes_from_its_side() {
    let mut stage = Stage::entered(TOWN);
    stage.face(90.0);
    for (offset, expected) in [
        (Vec3::X * 3.0, (1.0, 0.0)),
        (Vec3::Y * 10.0, (0.25, -0.78)),
        (Vec3::Y * -20.0, (0.0625, 0.78)),
    ] {
        let (gain, pan) = stage.try_from(offset, 1.0).unwrap();
        assert!(
            (gain - expected.0).abs() < 0.001 && (pan - expected.1).abs() < 0.01,
            "{gain} {pan}"
        );
    }
    assert_eq!(stage.try_from(Vec3::X * 95.0, 1.0), None);
    assert_eq!(stage.try_from(Vec3::ZERO, 50.0), Some((1.0, 0.0)));
    for nonsense in [f32::NAN, -1.0] {
        assert_eq!(stage.try_from(Vec3::ZERO, nonsense), None);
    }
}

#[test]
fn the_servers_sounds_come_from_the_objects_table_and_a_flood_is_cut_short() {
    let mut stage = Stage::entered(TOWN);
    let (mut greeter, ear) = (described(TOWN, "Greeter"), stage.place());
    (greeter.guid, greeter.physics.position) =
        (Guid(0x8000_1000), Some(ground(ear.x, ear.y - 2.0)));
    greeter.physics.sound_table = Some(RecordId(0x2000_0001));
    stage.create(greeter);
    let mut ask = |object, sound, times| {
        (0..times).for_each(|_| stage.say(ServerMessage::Sound { object, sound, volume: 0.5 }));
        stage.listen(0.3).0
    };
    assert!(ask(Guid(0x8000_1000), 0xFFFF, 5).is_empty() && ask(Guid(7), PICK_UP.0, 5).is_empty());
    let heard = ask(Guid(0x8000_1000), PICK_UP.0, 500);
    assert!((45..64).contains(&heard.len()), "{}", heard.len());
    // As in the original, the server's volume takes the place of the table's.
    assert!(PICK_UP.2 < 1.0);
    assert!(heard.iter().all(|it| it.id == PICK_UP.1 && (it.gain - 0.5).abs() < 1e-3));
}

#[test]
fn portal_space_is_entered_and_left_with_a_sound() {
    use portalspace_dat::{Sound, SoundChoice, SoundTable};
    let mut stage = Stage::entered(TOWN);
    let waves = [RecordId(0x0A00_0200), RecordId(0x0A00_0202)];
    let [going, coming] = waves.map(|wave| Sound {
        choices: vec![SoundChoice { wave, priority: 0.0, probability: 1.0, volume: 1.0 }],
        child_count: 0,
    });
    let sounds = [(0x6A, going), (0x6B, coming)].into();
    stage.supply(RecordId(0x2000_004B), &SoundTable { sounds, ..Default::default() });
    let teleport = Sequence(1);
    stage.say(ServerMessage::PlayerTeleport { teleport });
    stage.run(1.0);
    let arrival = position(stage.player(), ground(84.0, 60.0), 1);
    stage.reposition(PositionUpdate { teleport, ..arrival });
    let heard = stage.listen(3.0).0;
    assert_eq!(heard.iter().map(|it| it.id).collect::<Vec<_>>(), waves);
}

#[test]
fn a_sound_whose_records_come_late_is_not_played() {
    let mut stage = Stage::entered(TOWN);
    let (source, hook) =
        (Source::Object(stage.player()), Action::Sound { wave: RecordId(0x0A00_0200) });
    stage.starved = true;
    stage.game.handle_script_sound(source, hook);
    stage.run(1.0);
    stage.starved = false;
    assert!(stage.listen(0.5).0.is_empty());
    stage.game.handle_script_sound(source, hook);
    assert_eq!(stage.listen(0.1).0.len(), 1);
}

#[test]
fn the_land_is_heard_out_of_doors_and_not_in_a_dungeon() {
    let mut stage = Stage::playing(REFERENCE);
    stage.listen(0.0);
    // The pack's constant sound is tried every 2 s at half volume, and plays six times in ten.
    let constant: Vec<_> = stage.listen(40.0).1.into_iter().filter(|it| it.pan == 0.0).collect();
    assert!((6..=20).contains(&constant.len()), "{}", constant.len());
    assert!(constant.iter().all(|voice| (0.26..0.48).contains(&voice.gain)));

    let below = "start = { cell = 0x01250100, at = [10, -30, 0.005] }\n#";
    let mut stage = Stage::playing(&REFERENCE.replacen("start = ", below, 1));
    assert!(stage.session().radar().coordinates().is_none());
    assert!(stage.listen(20.0).1.is_empty());
}
