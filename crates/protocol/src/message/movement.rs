//! Positions and motions, as the server announces them and as the client reports them.
//!
//! Stances and motion commands are bare numbers. The server sends their low 16 bits; the client
//! sends all 32, but for one-off actions.

use glam::{Quat, Vec3};
use portalspace_base::{
    CellId, Frame, Guid, Position,
    codec::{Codec, Format, Padded, Reader, Result, Writer},
    layout,
};

/// A counter that wraps round, so two are compared with [`Sequence::is_after`] and not `<`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sequence(pub u16);

stored_as!(Sequence, Self, |sequence| sequence.0);

codes! {
    /// Whether a command is carried out at a run. `DEFAULT` defers to [`RawMotion::hold_key`].
    pub struct HoldKey(u32) { DEFAULT = 0, NONE = 1, RUN = 2 }
}

impl Sequence {
    pub fn is_after(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0).cast_signed() > 0
    }

    /// Counts up, and gives the new value.
    pub fn advance(&mut self) -> Self {
        self.0 = self.0.wrapping_add(1);
        *self
    }
}

bits! {
    /// How to carry out a move-to or a turn-to.
    pub struct MoveFlags(u32) {
        CAN_WALK = 0x1, CAN_RUN = 0x2, CAN_SIDESTEP = 0x4, CAN_WALK_BACKWARDS = 0x8,
        /// Run, however short the way.
        CAN_CHARGE = 0x10,
        FAIL_WALK = 0x20, USE_FINAL_HEADING = 0x40,
        /// Stick to the target on arrival.
        STICKY = 0x80,
        MOVE_AWAY = 0x100, MOVE_TOWARDS = 0x200,
        /// Measure between edges, not centres.
        USE_SPHERES = 0x400,
        SET_HOLD_KEY = 0x800, AUTONOMOUS = 0x1000, MODIFY_RAW_STATE = 0x2000,
        MODIFY_INTERPRETED_STATE = 0x4000, CANCEL_MOVE_TO = 0x8000, STOP_COMPLETELY = 0x1_0000,
        NO_JUMP_DURING_LINK = 0x2_0000,
    }

    pub struct MovementFlags(u8) {
        /// Has no effect. In a [`MovementKind::Motion`], `stick_to` takes its place.
        STICKS = 0x1,
        STANDING_LONG_JUMP = 0x2,
    }

    pub struct Footing(u8) {
        CONTACT = 0x1,
        /// Standing still while a jump charges.
        STANDING_LONG_JUMP = 0x2,
    }
}

/// What an object is doing, or is told to do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movement {
    /// It began in the player's own client, and the server is only passing it on.
    pub autonomous: bool,
    pub flags: MovementFlags,
    /// The stance, or 0 if a player's client named none.
    pub style: u16,
    pub kind: MovementKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MovementKind {
    Motion {
        state: MotionState,
        stick_to: Option<Guid>,
    },
    /// `to.point` is where the target was, for use if the client does not know it.
    MoveToObject {
        target: Guid,
        to: MoveTo,
    },
    MoveToPosition(MoveTo),
    /// `heading` is for use if the client does not know the target.
    TurnToObject {
        target: Guid,
        heading: f32,
        turn: TurnTo,
    },
    TurnToHeading(TurnTo),
    /// A type from 1 to 5. These have no body, and ACE never picks them.
    Other(u8),
}

impl Default for MovementKind {
    fn default() -> Self {
        Self::Motion { state: MotionState::default(), stick_to: None }
    }
}

layout! {
    /// Distances are in metres and headings in compass degrees.
    #[derive(Copy, Default)]
    pub struct MoveTo {
        pub cell: CellId,
        pub point: Vec3,
        pub flags: MoveFlags,
        /// Near enough to stop.
        pub distance: f32,
        /// Too near, with [`MoveFlags::MOVE_AWAY`].
        pub min_distance: f32,
        /// Give up this far from the start.
        pub fail_distance: f32,
        pub speed: f32,
        pub walk_run_threshold: f32,
        pub heading: f32,
        /// ACE sends 0 for a walk.
        pub run_rate: f32,
    }

    #[derive(Copy, Default)]
    pub struct TurnTo {
        pub flags: MoveFlags,
        pub speed: f32,
        pub heading: f32,
    }

    /// The four counters that the client repeats in each report of its own movement.
    #[derive(Copy, Default)]
    pub struct ReportSequences {
        pub instance: Sequence,
        pub server_control: Sequence,
        pub teleport: Sequence,
        pub force_position: Sequence,
    }

    /// The keys that the player holds, and where.
    #[derive(Default)]
    pub struct MoveToState {
        pub motion: RawMotion,
        pub position: Position,
        pub sequences: ReportSequences,
        pub footing: Footing as Padded,
    }
}

/// A motion that plays once, such as an emote.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotionAction {
    pub command: u16,
    /// A 15-bit counter, by which a repeated action is recognised.
    pub stamp: u16,
    pub autonomous: bool,
    pub speed: f32,
}

flagged! {
    /// Motions as the server resolves them: left is a negative speed to the right, and backwards a
    /// negative speed forwards. A missing speed is 1.
    pub struct MotionState {
        pub actions: Vec<MotionAction>,
        @by_hand;
        pub style: Option<u16> [0x1],
        pub forward: Option<u16> [0x2],
        pub sidestep: Option<u16> [0x8],
        pub turn: Option<u16> [0x20],
        pub forward_speed: Option<f32> [0x4],
        pub sidestep_speed: Option<f32> [0x10],
        pub turn_speed: Option<f32> [0x40],
    }

    /// Motions as the player asks for them.
    pub struct RawMotion {
        pub actions: Vec<MotionAction>,
        @by_hand;
        pub hold_key: Option<HoldKey> [0x1],
        pub style: Option<u32> [0x2],
        pub forward: Option<u32> [0x4],
        pub forward_hold_key: Option<HoldKey> [0x8],
        pub forward_speed: Option<f32> [0x10],
        pub sidestep: Option<u32> [0x20],
        pub sidestep_hold_key: Option<HoldKey> [0x40],
        pub sidestep_speed: Option<f32> [0x80],
        pub turn: Option<u32> [0x100],
        pub turn_hold_key: Option<HoldKey> [0x200],
        pub turn_speed: Option<f32> [0x400],
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PositionUpdate {
    pub object: Guid,
    pub position: Position,
    pub grounded: bool,
    pub velocity: Option<Vec3>,
    pub placement: Option<u32>,
    pub instance: Sequence,
    pub sequence: Sequence,
    pub teleport: Sequence,
    pub force_position: Sequence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jump {
    /// How far it was charged, from 0 to 1.
    pub extent: f32,
    /// In the jumper's own frame.
    pub velocity: Vec3,
    /// The original client sends this. ACE ignores it.
    pub position: Option<Position>,
    pub sequences: ReportSequences,
}

impl Movement {
    /// Reads all but `autonomous`, which the two messages that hold a movement keep in different places.
    pub(super) fn read_body(r: &mut Reader<'_>) -> Result<Self> {
        let ((kind, mut flags), style): ((u8, MovementFlags), u16) = r.get()?;
        let kind = match kind {
            0 => {
                let state = <Padded>::read(r)?;
                let stick_to =
                    flags.contains(MovementFlags::STICKS).then(|| r.get()).transpose()?;
                flags.remove(MovementFlags::STICKS);
                MovementKind::Motion { state, stick_to }
            }
            1..=5 => MovementKind::Other(kind),
            6 => MovementKind::MoveToObject { target: r.get()?, to: r.get()? },
            7 => MovementKind::MoveToPosition(r.get()?),
            8 => MovementKind::TurnToObject { target: r.get()?, heading: r.get()?, turn: r.get()? },
            9 => MovementKind::TurnToHeading(r.get()?),
            _ => return Err(r.invalid("movement type", kind)),
        };
        Ok(Self { autonomous: false, flags, style, kind })
    }

    pub(super) fn write_body(&self, w: &mut Writer) {
        let mut flags = self.flags;
        if let MovementKind::Motion { stick_to, .. } = self.kind {
            flags.set(MovementFlags::STICKS, stick_to.is_some());
        }
        let header = |kind: u8| ((kind, flags), self.style);
        match self.kind {
            MovementKind::Motion { ref state, stick_to } => {
                w.put(&header(0));
                <Padded>::write(state, w);
                stick_to.iter().for_each(|target| w.put(target));
            }
            MovementKind::Other(kind) => w.put(&header(kind)),
            MovementKind::MoveToObject { target, to } => w.put(&(header(6), (target, to))),
            MovementKind::MoveToPosition(to) => w.put(&(header(7), to)),
            MovementKind::TurnToObject { target, heading, turn } => {
                w.put(&(header(8), (target, (heading, turn))));
            }
            MovementKind::TurnToHeading(turn) => w.put(&(header(9), turn)),
        }
    }
}

impl Codec for Movement {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { autonomous: Padded::<u8>::read(r)?, ..Self::read_body(r)? })
    }

    fn write(&self, w: &mut Writer) {
        Padded::<u8>::write(&self.autonomous, w);
        self.write_body(w);
    }
}

/// In an action's stamp.
const AUTONOMOUS: u16 = 0x8000;

impl Codec for MotionAction {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let ([command, stamp], speed): ([u16; 2], f32) = r.get()?;
        Ok(Self { command, stamp: stamp & !AUTONOMOUS, autonomous: stamp & AUTONOMOUS != 0, speed })
    }

    fn write(&self, w: &mut Writer) {
        let stamp = (self.stamp & !AUTONOMOUS) | (u16::from(self.autonomous) * AUTONOMOUS);
        w.put(&([self.command, stamp], self.speed));
    }
}

/// Both motion states count their actions in the bits above their presence flags.
macro_rules! with_actions {
    ($name:ident, $flag_bits:literal) => {
        impl Codec for $name {
            fn read(r: &mut Reader<'_>) -> Result<Self> {
                let (flags, mut state) = (r.get::<u32>()?, Self::default());
                state.read_flagged(r, flags.into())?;
                state.actions = r.repeat((flags >> $flag_bits) as usize, Reader::get)?;
                Ok(state)
            }

            fn write(&self, w: &mut Writer) {
                w.put(&(self.presence() as u32 | (self.actions.len() as u32) << $flag_bits));
                self.write_flagged(w);
                self.actions.iter().for_each(|action| w.put(action));
            }
        }
    };
}
with_actions!(MotionState, 7);
with_actions!(RawMotion, 11);

const HAS_VELOCITY: u32 = 0x1;
const HAS_PLACEMENT: u32 = 0x2;
const GROUNDED: u32 = 0x4;
/// The rotation's W, X, Y and Z are each left out when zero.
const ZERO_PARTS: [u32; 4] = [0x8, 0x10, 0x20, 0x40];

impl Codec for PositionUpdate {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let ((object, flags), (cell, origin)): ((_, u32), _) = r.get()?;
        let [w, x, y, z] = ZERO_PARTS.map(|zero| if flags & zero == 0 { r.get() } else { Ok(0.0) });
        let rotation = Quat::from_xyzw(x?, y?, z?, w?);
        Ok(Self {
            object,
            position: Position { cell, frame: Frame { origin, rotation } },
            grounded: flags & GROUNDED != 0,
            velocity: (flags & HAS_VELOCITY != 0).then(|| r.get()).transpose()?,
            placement: (flags & HAS_PLACEMENT != 0).then(|| r.get()).transpose()?,
            instance: r.get()?,
            sequence: r.get()?,
            teleport: r.get()?,
            force_position: r.get()?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let Frame { origin, rotation } = self.position.frame;
        let parts = [rotation.w, rotation.x, rotation.y, rotation.z];
        let set = [self.velocity.is_some(), self.placement.is_some(), self.grounded];
        let bits = [HAS_VELOCITY, HAS_PLACEMENT, GROUNDED].into_iter().zip(set);
        let bits = bits.chain(ZERO_PARTS.into_iter().zip(parts.map(|part| part == 0.0)));
        let flags: u32 = bits.map(|(bit, set)| bit * u32::from(set)).sum();
        w.put(&((self.object, flags), (self.position.cell, origin)));
        parts.iter().filter(|&&part| part != 0.0).for_each(|part| w.put(part));
        self.velocity.iter().for_each(|velocity| w.put(velocity));
        self.placement.iter().for_each(|placement| w.put(placement));
        w.put(&[self.instance, self.sequence, self.teleport, self.force_position]);
    }
}

/// ACE reads this much past a jump's counters, and drops a jump that is too short for it.
const JUMP_FILLER: [u8; 8] = [0; 8];

impl Codec for Jump {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        const POSITION_BYTES: usize = 32;
        let (extent, velocity) = r.get()?;
        let position = (r.rest().len() > POSITION_BYTES).then(|| r.get()).transpose()?;
        let sequences = r.get()?;
        if position.is_none() {
            r.take(JUMP_FILLER.len())?;
        }
        Ok(Self { extent, velocity, position, sequences })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&(self.extent, self.velocity));
        match self.position {
            Some(position) => w.put(&(position, self.sequences)),
            None => w.put(&(self.sequences, JUMP_FILLER)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_that_wraps_round_is_still_later() {
        let (before, mut counter) = (Sequence(u16::MAX), Sequence(u16::MAX));
        assert_eq!(counter.advance(), Sequence(0));
        assert!(counter.is_after(before) && !before.is_after(counter) && !before.is_after(before));
    }
}
