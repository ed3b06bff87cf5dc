//! Tells the server where the player is, by the original client's rule.

use portalspace_base::{Position, shortest_turn};
use portalspace_physics::Plane;
use portalspace_protocol::message::{Action, ReportSequences};

use super::Session;
use crate::Trace;

/// Seconds between reports while only the position or heading changes.
const INTERVAL: f64 = 1.0;
/// Smaller changes than these, in metres and degrees, are rounding.
const MOVED: f32 = 0.0002;
const TURNED: f32 = 0.01;
/// Steering with the mouse is no key, so others learn of it only from reports. One goes as soon as
/// the heading is this many degrees off the last, but at most once in so many seconds.
const STEERED: (f32, f64) = (4.0, 0.2);

/// The last position sent, by either message.
pub(super) struct Report {
    time: f64,
    position: Position,
    plane: Option<Plane>,
    /// It went in a MoveToState. The original client follows that with a report in any case.
    with_keys: bool,
    /// The mouse has turned the player since.
    pub(super) steered: bool,
}

impl Session {
    pub(super) fn report_position_if_due(&mut self) {
        let (Some(body), Some(last)) = (self.world.player_body(), &self.last_report) else {
            return self.report_position();
        };
        let (here, waited) = (body.position(), self.now - last.time);
        let turned = shortest_turn(here.frame.heading() - last.position.frame.heading()).abs();
        if waited >= INTERVAL && last.with_keys
            || last.steered && turned > STEERED.0 && waited >= STEERED.1
        {
            self.report_position();
        } else if waited >= INTERVAL || here.cell != last.position.cell {
            self.report_position_if_changed();
        } else if body.contact_plane() != last.plane {
            self.report_position();
        }
    }

    pub(super) fn report_position_if_changed(&mut self) {
        let (Some(body), Some(last)) = (self.world.player_body(), &self.last_report) else {
            return;
        };
        let (now, then) = (body.position(), &last.position);
        let turned = shortest_turn(now.frame.heading() - then.frame.heading()).abs() > TURNED;
        if now.cell != then.cell || then.offset_to(&now).abs().max_element() > MOVED || turned {
            self.report_position();
        }
    }

    /// Only from walkable ground.
    fn report_position(&mut self) {
        if let Some(position) =
            self.world.player_body().filter(|body| body.on_ground()).map(|body| body.position())
        {
            let Position { cell, frame } = position;
            self.out.trace(
                Trace::Position,
                self.player(),
                format_args!("reported {cell} {:.2}", frame.origin),
            );
            self.out.act(Action::AutonomousPosition {
                position,
                sequences: self.report_sequences(),
                contact: true,
            });
            self.note_report(false);
        }
    }

    /// Records that the server knows the present position.
    pub(super) fn note_report(&mut self, with_keys: bool) {
        let body = self.world.player_body();
        self.last_report = body.map(|body| Report {
            time: self.now,
            position: body.position(),
            plane: body.contact_plane(),
            with_keys,
            steered: false,
        });
        if let Some(report) = &self.last_report {
            self.world.look_from(report.position.cell, self.now);
        }
    }

    pub(super) fn report_sequences(&self) -> ReportSequences {
        let own = self
            .world
            .get(self.player())
            .map(|player| player.physics.sequences)
            .unwrap_or_default();
        ReportSequences {
            instance: own.instance,
            server_control: own.server_control,
            teleport: own.teleport,
            force_position: own.force_position,
        }
    }
}
