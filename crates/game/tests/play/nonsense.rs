//! Well-formed nonsense from a server: each kind is warned of, and the game goes on.

use std::{cell::RefCell, fmt, sync::Once};

use glam::{Quat, Vec3};
use portalspace_base::{CellId, Guid, Position, RecordId};
use portalspace_game::*;
use portalspace_protocol::message::*;
use tracing::{Metadata, Subscriber, field::Field, span};

use crate::{
    script::{described, ground, position},
    stage::Stage,
};

const TOWN: &str = "d1_use_far";
const ODD: Guid = Guid(0x8000_1000);

thread_local!(static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Keeps each test's warnings apart, by its thread.
struct Log;

impl Subscriber for Log {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() == tracing::Level::WARN
    }
    fn event(&self, event: &tracing::Event<'_>) {
        event.record(&mut |_: &Field, text: &dyn fmt::Debug| {
            WARNINGS.with_borrow_mut(|all| all.push(format!("{text:?}")));
        });
    }
    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// Those since the last call.
pub(crate) fn warnings() -> Vec<String> {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| tracing::subscriber::set_global_default(Log).unwrap());
    WARNINGS.take()
}

fn town() -> (Stage, ObjectDescription) {
    warnings();
    (Stage::entered(TOWN), ObjectDescription { guid: ODD, ..described(TOWN, "Greeter") })
}

#[track_caller]
fn goes_on(stage: &mut Stage, warning: &str) {
    stage.command(Command::Point(Some([640.0, 300.0].into())));
    stage.command(Command::Activate(ODD));
    stage.tap(Control::Cancel);
    stage.face(0.0);
    let from = stage.place();
    stage.hold(Control::Backward, 1.5);
    assert!(stage.place().distance(from) > 2.0);
    let scene = stage.session().scene().unwrap();
    assert!(
        scene
            .objects
            .iter()
            .all(|it| it.frame.origin.is_finite() && it.frame.rotation.is_normalized())
    );
    let warned = warnings();
    assert!(!warned.is_empty() && warned.iter().all(|line| line.contains(warning)), "{warned:?}");
}

#[test]
fn positions_that_are_nowhere_are_ignored() {
    let (mut stage, mut odd) = town();
    let spoilt = |spoil: fn(&mut Position)| {
        let mut place = ground(90.0, 60.0);
        spoil(&mut place);
        place
    };
    let nowhere = [
        spoilt(|at| at.frame.origin.x = f32::NAN),
        spoilt(|at| at.frame.origin.z = f32::INFINITY),
        spoilt(|at| at.frame.origin.y = 1e30),
        spoilt(|at| at.frame.rotation = Quat::NAN),
        spoilt(|at| at.cell = CellId(0)),
    ];
    let (player, greeter) = (stage.player(), stage.find("Greeter"));
    let before = [stage.place(), stage.place_of(greeter)];
    for (count, place) in (1..).zip(nowhere) {
        odd.physics.position = Some(place);
        stage.create(odd.clone());
        for guid in [player, greeter] {
            stage.reposition(PositionUpdate {
                teleport: Sequence(count),
                ..position(guid, place, count)
            });
        }
        stage.run(0.1);
        assert_eq!(
            ([stage.place(), stage.place_of(greeter)], stage.session().position(ODD)),
            (before, None)
        );
    }
    goes_on(&mut stage, "has a position that is nowhere");
}

#[test]
fn figures_that_are_not_numbers_harm_nothing() {
    let (mut stage, mut odd) = town();
    let (physics, nan) = (&mut odd.physics, Some(f32::NAN));
    (physics.scale, physics.friction, physics.elasticity, physics.translucency) =
        (nan, nan, nan, nan);
    (physics.velocity, physics.spin, odd.info.use_radius) =
        (Some(Vec3::NAN), Some(Vec3::INFINITY), nan);
    stage.create(odd);
    stage.say_event(GameEvent::UpdateHealth { object: ODD, health: f32::NAN });
    stage.command(Command::Activate(ODD));
    stage.run(1.0);
    assert_eq!(stage.session().selection().unwrap().health(), None);
    let drawn =
        stage.session().scene().unwrap().objects.iter().find(|drawn| drawn.guid == ODD).unwrap();
    assert!(drawn.frame.origin.is_finite() && (drawn.scale, drawn.translucency) == (1.0, 0.0));
}

#[test]
fn an_object_in_an_unknown_cell_stays_put() {
    let (mut stage, mut odd) = town();
    odd.physics.position = Some(Position { cell: CellId(0xA9B4_0F00), ..ground(90.0, 60.0) });
    stage.create(odd);
    goes_on(&mut stage, "0x80001000 is in a cell that the data files lack");
}

#[test]
fn a_player_sent_to_an_unknown_place_arrives_and_can_recall() {
    for cell in [0x0125_0F00, 0x0505_0001] {
        let (mut stage, _) = town();
        let (to, teleport) = (Position { cell: CellId(cell), ..ground(10.0, 10.0) }, Sequence(1));
        stage.say(ServerMessage::PlayerTeleport { teleport });
        stage.reposition(PositionUpdate { teleport, ..position(stage.player(), to, 1) });
        stage.run(2.0);
        stage.command(Command::Recall);
        assert_eq!(stage.sent_names(), ["LoginComplete", "TeleToLifestone"]);
        assert_eq!(
            warnings(),
            ["object 0x50000001 is in a cell that the data files lack; it cannot move"]
        );
    }
}

#[test]
fn an_object_with_no_model_can_still_be_clicked() {
    let (mut stage, mut odd) = town();
    (odd.physics.setup, odd.physics.position) =
        (Some(RecordId(0x0200_7777)), Some(ground(82.0, 66.0)));
    stage.create(odd);
    stage.run(0.5);
    stage.click(ODD);
    assert_eq!(stage.selection(), Some(ODD));
    goes_on(&mut stage, "0x80001000 has a model that the data files lack");
}

#[test]
fn objects_that_hold_themselves_or_each_other_do_not_hang_the_game() {
    let (mut stage, odd) = town();
    let [a, b] = [1, 2].map(|n| Guid(ODD.0 + n));
    for (guid, holder) in [(ODD, ODD), (a, b), (b, a)] {
        let mut held = ObjectDescription { guid, ..odd.clone() };
        (held.physics.parent, held.info.container) =
            (Some(Attachment { object: holder, location: 1 }), Some(holder));
        stage.create(held);
    }
    let (player, sequence) = (stage.player(), Sequence(9));
    for (parent, child) in [(player, player), (a, player)] {
        stage.say(ServerMessage::ParentEvent {
            parent,
            child,
            location: 1,
            placement: 1,
            instance: sequence,
            sequence,
        });
    }
    stage.say(ServerMessage::ObjectDelete { object: a, instance: Sequence(0) });
    goes_on(&mut stage, "is said to hold itself");
    assert!(stage.session().body(ODD).is_some() && stage.session().object(b).is_none());
}

#[test]
fn of_100_000_objects_20_000_are_kept() {
    let (mut stage, _) = town();
    let mut apple = described(TOWN, "Apple");
    let (known, guids) = (stage.session().objects().count(), (0..100_000).map(|n| Guid(ODD.0 + n)));
    let flood = |stage: &mut Stage, messages: &mut dyn Iterator<Item = ServerMessage>| {
        for (count, message) in messages.enumerate() {
            stage.say(message);
            if count % 1000 == 0 {
                stage.run(0.005);
            }
        }
    };
    stage.frame_rate = 5;
    // All in one cell, where finding neighbours by cell is no help.
    flood(
        &mut stage,
        &mut guids.clone().map(|guid| {
            apple.guid = guid;
            apple.physics.position = Some(ground(
                73.0 + (guid.0 % 200) as f32 * 0.1,
                25.0 + (guid.0 % 199) as f32 * 0.1,
            ));
            ServerMessage::ObjectCreate(Box::new(apple.clone()))
        }),
    );
    assert_eq!(stage.session().objects().count(), 20_000);
    goes_on(&mut stage, "the server has sent over 20000 objects");
    flood(
        &mut stage,
        &mut guids
            .take(20_000)
            .map(|object| ServerMessage::ObjectDelete { object, instance: Sequence(0) }),
    );
    assert_eq!(stage.session().objects().count(), known);
}
