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
        let action = match number {
            REPLACE_PART if r.second_form() && may_be_games_replacement(r.rest()) => {
                read_games_replacement(r)?
            }
            _ => Action::read(number, r)?,
        };
        Ok(Self { direction, action })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&(self.action.number(), self.direction as i32));
        self.action.write(w);
    }
}

// A part replacement has two forms:
//
//   the tools':  part (2 bytes), packed mesh id (2 or 4 bytes)
//   the game's:  part (1 byte), packed mesh id (2 or 4 bytes), zeros up to a multiple of four
//
// Modding tools write the first, ACE expects it, and so we write it too. A record is read in the
// tools' form, and if that does not come out at the record's length, in the game's.
const REPLACE_PART: u32 = 5;

/// Whether the game could have written a replacement that begins these bytes. A record that a tool
/// has added to may hold both forms.
fn may_be_games_replacement(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [_, 1..=0xFF, ..] | [_, 0, ..0x40, 0, ..] | [_, 0, 0x80, _, 0x40..=0xFF, 0, 0, 0, ..]
    )
}

fn read_games_replacement(r: &mut Reader<'_>) -> Result<Action> {
    let start = r.offset();
    let (part, mesh) = (r.get()?, PackedId::<0x01>::read(r)?);
    r.take((r.offset() - start).wrapping_neg() % 4)?;
    Ok(Action::ReplacePart { part, mesh })
}

/// The tools' part index: two bytes, of which the second is zero.
struct PartIndex;

impl Format<u8> for PartIndex {
    fn read(r: &mut Reader<'_>) -> Result<u8> {
        let part: u16 = r.get()?;
        u8::try_from(part).map_err(|_| r.invalid("part to replace", part))
    }

    fn write(part: &u8, w: &mut Writer) {
        w.put(&u16::from(*part));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Animation, Record};

    const ID: RecordId = RecordId(0x0300_0001);
    const HIDE: Action = Action::Hide { on: true };

    fn packed(number: u32) -> Vec<u8> {
        let [low, high, top, _] = number.to_le_bytes();
        if number < 0x4000 { vec![low, high] } else { vec![top, 0x80, low, high] }
    }

    fn by_tool(number: u32) -> Vec<u8> {
        [vec![2, 0], packed(number)].concat()
    }

    fn by_game(number: u32) -> Vec<u8> {
        let mut bytes = [vec![2], packed(number)].concat();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    }

    /// An animation of one pose with no parts, whose hooks are these replacements and then `HIDE`.
    fn animation(replacements: &[Vec<u8>]) -> Vec<u8> {
        let mut bytes = [ID.0, 0, 0, 1, replacements.len() as u32 + 1].to_bytes();
        for replacement in replacements {
            bytes.extend([REPLACE_PART, 0].to_bytes());
            bytes.extend(replacement);
        }
        [bytes, [16_u32, 0, 1].to_bytes()].concat()
    }

    #[track_caller]
    fn assert_reads(replacements: &[Vec<u8>], numbers: &[u32]) {
        let read = Animation::decode(ID, &animation(replacements)).unwrap();
        let actions = read.poses[0].hooks.iter().map(|hook| hook.action);
        let replace = |&number| Action::ReplacePart { part: 2, mesh: RecordId(1 << 24 | number) };
        assert!(actions.eq(numbers.iter().map(replace).chain([HIDE])), "{numbers:X?}: {read:?}");
    }

    #[test]
    fn a_part_replacement_is_read_in_the_games_form_and_in_the_tools() {
        let large = (0x1_0000..0x100_0000).step_by(0x3FFF).chain([0x80_4100, 0xFF_FFFF]);
        for number in (0..0x1_0000).chain(large) {
            assert_reads(&[by_tool(number)], &[number]);
            // The game's bytes for these are the tools' for a mesh below 0x40, so it takes another
            // hook of the record to tell which was meant.
            if number < 0x4000 && number % 0x100 == 0 {
                assert_eq!(by_game(number), by_tool(number >> 8));
            } else {
                assert_reads(&[by_game(number)], &[number]);
            }
            assert_reads(&[by_game(number), by_game(0xBB4)], &[number, 0xBB4]);
        }
    }

    #[test]
    fn a_tools_replacement_is_written_back_as_it_came_and_may_stand_beside_the_games() {
        let bytes = animation(&[by_tool(0x4549)]);
        assert_eq!(Animation::decode(ID, &bytes).unwrap().encode(ID), bytes);
        assert_reads(&[by_tool(0x4549), by_game(0xBB4)], &[0x4549, 0xBB4]);
    }
}
