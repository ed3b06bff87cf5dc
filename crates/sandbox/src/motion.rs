//! The motions that the server orders, and how long the data says that they take.

use portalspace_base::{Guid, RecordId};
use portalspace_dat::{Animation, Clip, Library, MotionTable};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{MotionState, Movement, MovementKind};

/// How long a motion takes that its table lacks, in seconds.
pub(crate) const USUAL_DURATION: f64 = 0.6;

pub(crate) const SANCTUARY: MotionCommand = MotionCommand(0x1000_0057);
pub(crate) const HEAL_SELF: MotionCommand = MotionCommand(0x1000_010E);
pub(crate) const HEAL_OTHER: MotionCommand = MotionCommand(0x1000_010F);
pub(crate) const MARKETPLACE_RECALL: MotionCommand = MotionCommand(0x1000_0166);
/// High, medium and low.
pub(crate) const SLASHES: [MotionCommand; 3] =
    [MotionCommand::SLASH_HIGH, MotionCommand::SLASH_MED, MotionCommand::SLASH_LOW];
pub(crate) const PUNCHES: [MotionCommand; 3] =
    [MotionCommand::ATTACK_HIGH_1, MotionCommand::ATTACK_MED_1, MotionCommand::ATTACK_LOW_1];

/// A stance and a lasting motion.
pub(crate) fn pose(style: MotionCommand, forward: MotionCommand) -> Movement {
    gesture(style, forward, 1.0, None)
}

pub(crate) fn gesture(
    style: MotionCommand,
    forward: MotionCommand,
    speed: f32,
    stick_to: Option<Guid>,
) -> Movement {
    /// ACE puts this in every swing, with no turn command for it to apply to.
    const STRAY_TURN_SPEED: f32 = 2.25;
    let state = MotionState {
        style: Some(style.to_wire()),
        forward: Some(forward.to_wire()),
        forward_speed: Some(speed).filter(|&speed| speed != 1.0),
        turn_speed: stick_to.map(|_| STRAY_TURN_SPEED),
        ..MotionState::default()
    };
    let kind = MovementKind::Motion { state, stick_to };
    Movement { style: style.to_wire(), kind, ..Movement::default() }
}

/// The seconds from a stance's default motion to the end of `command`, if the table has it.
pub(crate) fn duration(
    library: &Library,
    table: RecordId,
    stance: MotionCommand,
    command: MotionCommand,
) -> Option<f64> {
    let table = library.get::<MotionTable>(table).ok()?;
    let link = |from| table.links.get(&MotionTable::key(stance.0, from))?.get(&command.0);
    let motion = table.defaults.get(&stance.0).and_then(|&from| link(from)).or_else(|| link(0))?;
    Some(motion.clips.iter().filter_map(|clip| clip_duration(library, clip)).sum())
}

fn clip_duration(library: &Library, clip: &Clip) -> Option<f64> {
    /// Bounds the wait for a clip with an absurd frame rate, in seconds.
    const LONGEST: f64 = 30.0;
    let frames = library.get::<Animation>(clip.animation).ok()?.poses.len() as f64;
    let end = if clip.high_frame < 0 { frames } else { frames.min(clip.high_frame.into()) };
    let seconds = (end - f64::from(clip.low_frame)) / f64::from(clip.frame_rate.abs());
    Some(seconds.min(LONGEST)).filter(|&seconds| seconds > 0.0)
}

/// In radians a second.
pub(crate) fn turn_speed(library: &Library, table: RecordId) -> Option<f32> {
    let table = library.get::<MotionTable>(table).ok()?;
    let turn =
        table.cycles.get(&MotionTable::key(table.default_stance, MotionCommand::TURN_RIGHT.0))?;
    Some(turn.spin?.z.abs()).filter(|&speed| speed > 0.1)
}
