//! Tells the server where the player is, by the original client's rule.

use portalspace_base::{Position, shortest_turn};
use portalspace_physics::Plane;
use portalspace_protocol::message::{Action, ReportSequences};

use crate::{ChatKind, Trace, context::Context, world::World};

/// Seconds between reports while only the position or heading changes.
const INTERVAL: f64 = 1.0;
/// Smaller changes than these, in metres and degrees, are rounding.
const MOVED: f32 = 0.0002;
const TURNED: f32 = 0.01;
/// Steering with the mouse is no key, so others learn of it only from reports. One goes as soon as
/// the heading is this many degrees off the last, but at most once in so many seconds.
const STEERED: (f32, f64) = (4.0, 0.2);

/// ACE answers each report with the player's position. It stops when it has lost the player, as it
/// can in a landblock that it is unloading. This many reports, over this many seconds, show that.
const UNANSWERED: (u32, f64) = (20, 20.0);

#[derive(Default)]
pub(super) struct PositionReports {
    last: Option<Report>,
    /// How many reports have had no answer, and when the first of them went. It is `None` until a
    /// server has answered one, and after the player has been told.
    unanswered: Option<(u32, f64)>,
}

/// A position that was sent, by either message.
struct Report {
    time: f64,
    position: Position,
    plane: Option<Plane>,
    /// It went in a MoveToState. The original client follows that with a report in any case.
    with_keys: bool,
    /// The mouse has turned the player since.
    steered: bool,
}

impl PositionReports {
    pub(super) fn report_if_due(&mut self, cx: &mut Context) {
        let (Some(body), Some(last)) = (cx.world.player_body(), &self.last) else {
            return self.report(cx);
        };
        let (here, waited) = (body.position(), cx.now - last.time);
        if waited >= INTERVAL && last.with_keys
            || last.steered && last.degrees_to(&here) > STEERED.0 && waited >= STEERED.1
        {
            self.report(cx);
        } else if waited >= INTERVAL || here.cell != last.position.cell {
            self.report_if_changed(cx);
        } else if body.contact_plane() != last.plane {
            self.report(cx);
        }
    }

    pub(super) fn report_if_changed(&mut self, cx: &mut Context) {
        let (Some(body), Some(last)) = (cx.world.player_body(), &self.last) else { return };
        let here = body.position();
        let moved = last.position.offset_to(&here).abs().max_element() > MOVED;
        if here.cell != last.position.cell || moved || last.degrees_to(&here) > TURNED {
            self.report(cx);
        }
    }

    pub(super) fn note_answer(&mut self) {
        self.unanswered = Some((0, 0.0));
    }

    pub(super) fn note_steering(&mut self) {
        if let Some(last) = &mut self.last {
            last.steered = true;
        }
    }

    /// Records that the server knows the present position.
    pub(super) fn note_sent(&mut self, with_keys: bool, cx: &mut Context) {
        let Some(body) = cx.world.player_body() else { return };
        let (position, plane) = (body.position(), body.contact_plane());
        self.last = Some(Report { time: cx.now, position, plane, with_keys, steered: false });
        cx.world.look_from(position.cell, cx.now);
    }

    /// A position is reported only from walkable ground.
    fn report(&mut self, cx: &mut Context) {
        let Some(body) = cx.world.player_body().filter(|body| body.on_ground()) else { return };
        let position @ Position { cell, frame } = body.position();
        let (player, sequences) = (cx.world.player, sequences(&cx.world));
        cx.out.trace(Trace::Position, player, format_args!("reported {cell} {:.2}", frame.origin));
        cx.send(Action::AutonomousPosition { position, sequences, contact: true });
        self.note_sent(false, cx);
        self.await_answer(cx);
    }

    fn await_answer(&mut self, cx: &mut Context) {
        let Some((count, since)) = self.unanswered else { return };
        let since = if count == 0 { cx.now } else { since };
        let is_lost = count >= UNANSWERED.0 && cx.now - since >= UNANSWERED.1;
        self.unanswered = (!is_lost).then_some((count + 1, since));
        if is_lost {
            let advice = "The server has stopped following your movement. Log off and on again.";
            cx.out.log(ChatKind::Error, advice.to_owned());
        }
    }
}

impl Report {
    fn degrees_to(&self, position: &Position) -> f32 {
        shortest_turn(position.frame.heading() - self.position.frame.heading()).abs()
    }
}

/// The counters by which the server tells a report from a stale one.
pub(super) fn sequences(world: &World) -> ReportSequences {
    let own = world.get(world.player).map(|player| player.physics.sequences).unwrap_or_default();
    ReportSequences {
        instance: own.instance,
        server_control: own.server_control,
        teleport: own.teleport,
        force_position: own.force_position,
    }
}
