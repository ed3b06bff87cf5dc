//! Hooks: what happens when an animation reaches a frame, or a script a moment.

use glam::{Vec2, Vec3};
use portalspace_base::{
    Frame, RecordId,
    codec::{Codec, Format, Reader, Result, Writer},
    layout,
};

use crate::format::PackedId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hook {
    pub direction: Direction,
    pub action: Action,
}

/// Which way an animation must be playing for a hook to fire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Both = 0,
    Forward = 1,
    Backward = -1,
    /// Left unset by the tool that wrote it.
    Never = -2,
}

macro_rules! actions {
    ($($(#[$doc:meta])* $number:literal $name:ident $({ $($field:ident: $type:ty $(as $format:ty)?),* })?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Action {
            $($(#[$doc])* $name $({ $($field: $type),* })?,)*
        }

        impl Action {
            /// The number that it is stored under.
            pub fn number(&self) -> u32 {
                match self {
                    $(Self::$name { .. } => $number,)*
                }
            }

            fn read(number: u32, r: &mut Reader<'_>) -> Result<Self> {
                Ok(match number {
                    $($number => Self::$name $({ $($field: derived_layout!(@read r, [$($format)?])),* })?,)*
                    _ => return Err(r.invalid("kind of hook", number)),
                })
            }

            fn write(&self, w: &mut Writer) {
                match self {
                    $(Self::$name $({ $($field),* })? => {
                        $($(derived_layout!(@write w, $field, [$($format)?]);)*)?
                    })*
                }
            }
        }
    };
}

actions! {
    0 Nothing,
    1 Sound { wave: RecordId },
    /// Plays a sound from the object's sound table.
    2 TableSound { sound: u32 },
    /// The moment at which a blow lands, and the sector that it sweeps.
    3 Attack { part: i32, left: Vec2, right: Vec2, radius: f32, height: f32 },
    4 AnimationDone,
    5 ReplacePart { part: u8 as PartIndex, mesh: RecordId as PackedId<0x01> },
    /// Whether other objects pass through this one.
    6 Ethereal { on: bool as u32 },
    7 PartTranslucency { part: u32, ramp: Ramp },
    8 Luminosity { ramp: Ramp },
    9 PartLuminosity { part: u32, ramp: Ramp },
    10 Diffuse { ramp: Ramp },
    11 PartDiffuse { part: u32, ramp: Ramp },
    12 Scale { end: f32, seconds: f32 },
    /// Starts an emitter on a part (-1: the object), replacing any in the same nonzero `slot`.
    13 StartParticles { emitter: RecordId, part: i32, offset: Frame, slot: u32 },
    14 DestroyParticles { slot: u32 },
    15 StopParticles { slot: u32 },
    16 Hide { on: bool as u32 },
    17 DefaultScript,
    18 PartDefaultScript { part: u32 },
    /// Runs a script after a random wait of up to `pause` seconds.
    19 RunScript { script: RecordId, pause: f32 },
    20 Translucency { ramp: Ramp },
    21 TunedSound { wave: RecordId, probability: f32, priority: f32, volume: f32 },
    /// In radians a second.
    22 Spin { spin: Vec3 },
    23 ScrollTexture { speed: Vec2 },
    24 ScrollPartTexture { part: u32, speed: Vec2 },
    25 Lights { on: bool as u32 },
    /// Like `StartParticles`, but does nothing if the slot is taken.
    26 StartParticlesOnce { emitter: RecordId, part: i32, offset: Frame, slot: u32 },
}

layout! {
    /// A steady change of one value.
    #[derive(Copy, Default)]
    pub struct Ramp {
        pub start: f32,
        pub end: f32,
        pub seconds: f32,
    }
}

impl Codec for Hook {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let number = r.get()?;
        let direction = match r.get::<i32>()? {
            0 => Direction::Both,
            1 => Direction::Forward,
            -1 => Direction::Backward,
            -2 => Direction::Never,
            other => return Err(r.invalid("direction for a hook", other as u32)),
        };
        let action = Action::read(number, r)?;
        r.align().map(|()| Self { direction, action })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&(self.action.number(), self.direction as i32));
        self.action.write(w);
        w.align();
    }
}

/// One byte in the game's own files, but two in those that modding tools write and ACE expects.
/// A zero second byte is taken for the latter.
struct PartIndex;

impl Format<u8> for PartIndex {
    fn read(r: &mut Reader<'_>) -> Result<u8> {
        let part = r.get()?;
        if r.rest().first() == Some(&0) {
            r.take(1)?;
        }
        Ok(part)
    }

    fn write(part: &u8, w: &mut Writer) {
        w.put(&u16::from(*part));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_replacement_is_read_in_the_games_form_and_in_the_tools() {
        for payload in [[2, 0xB4, 0x0B, 0], [2, 0, 0xB4, 0x0B]] {
            let hook = Hook::from_bytes(&[[5, 0, 0, 0], [1, 0, 0, 0], payload].concat()).unwrap();
            assert_eq!(hook.action, Action::ReplacePart { part: 2, mesh: RecordId(0x0100_0BB4) });
        }
    }
}
