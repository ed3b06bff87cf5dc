//! Motion commands: the names of stances, cycles, modifiers and actions.

use std::fmt;

/// A number in the low 16 bits, and in the top byte flags for what kind of command it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MotionCommand(pub u32);

macro_rules! commands {
    ($($name:ident = $number:literal,)*) => {
        impl MotionCommand {
            $(pub const $name: Self = Self::from_wire($number);)*
            /// The constants above, with their names.
            pub(crate) const NAMED: &[(&str, Self)] = &[$((stringify!($name), Self::$name),)*];
        }
    };
}

commands! {
    NONE = 0x00,
    READY = 0x03,
    WALK_FORWARD = 0x05,
    WALK_BACKWARDS = 0x06,
    RUN_FORWARD = 0x07,
    FALLEN = 0x08,
    ON = 0x0B,
    OFF = 0x0C,
    TURN_RIGHT = 0x0D,
    TURN_LEFT = 0x0E,
    SIDE_STEP_RIGHT = 0x0F,
    SIDE_STEP_LEFT = 0x10,
    DEAD = 0x11,
    CROUCH = 0x12,
    SITTING = 0x13,
    SLEEPING = 0x14,
    FALLING = 0x15,
    RELOAD = 0x16,
    PICKUP = 0x18,
    EAT = 0x1A,
    DRINK = 0x1B,
    AIM_LEVEL = 0x1E,
    MAGIC_BLAST = 0x2B,
    MAGIC_SELF_HEAD = 0x2C,
    MAGIC_SELF_HEART = 0x2D,
    MAGIC_HEAL = 0x31,
    MAGIC_RECOIL_MISSILE = 0x33,
    HAND_COMBAT = 0x3C,
    NON_COMBAT = 0x3D,
    SWORD_COMBAT = 0x3E,
    BOW_COMBAT = 0x3F,
    SWORD_SHIELD_COMBAT = 0x40,
    MAGIC = 0x49,
    CHEER = 0x4C,
    THRUST_MED = 0x58,
    THRUST_LOW = 0x59,
    THRUST_HIGH = 0x5A,
    SLASH_HIGH = 0x5B,
    SLASH_MED = 0x5C,
    SLASH_LOW = 0x5D,
    SHOOT = 0x61,
    ATTACK_HIGH_1 = 0x62,
    ATTACK_MED_1 = 0x63,
    ATTACK_LOW_1 = 0x64,
    MAGIC_POWER_UP_01 = 0x6F,
    BOW_DEEP = 0x7D,
    WAVE = 0x87,
    CAST_SPELL = 0xD3,
    LOG_OUT = 0x11E,
    LIFESTONE_RECALL = 0x153,
}

const STYLE: u32 = 0x8000_0000;
const CYCLE: u32 = 0x4000_0000;
const MODIFIER: u32 = 0x2000_0000;
const ACTION: u32 = 0x1000_0000;
const EMOTE: u32 = 0x0200_0000;

impl MotionCommand {
    /// Restores the flags that messages leave off. A number that is no motion gets none.
    pub const fn from_wire(number: u16) -> Self {
        let flags: u32 = match number {
            0x3C..=0x49 | 0xE8 | 0xE9 | 0x13B | 0x13C => 0x80,
            0x0D..=0x10 => 0x65,
            0x05 | 0x06 => 0x45,
            0x07 => 0x44,
            0xF9 => 0x42,
            0xEA..=0xFD | 0x118 | 0x11A..=0x11C | 0x13D..=0x149 => 0x43,
            0x03 | 0x12..=0x14 => 0x41,
            0x04..=0x39 | 0xD3 | 0xE0 | 0xE1 | 0xE4..=0xE6 | 0x136..=0x139 => 0x40,
            0x4C | 0x79..=0x9A | 0xCA..=0xCC | 0x119 | 0x135 | 0x14A..=0x152 => 0x13,
            0x9B | 0xD4 | 0xDF => 0x12,
            0x4A..=0xA1 | 0xCD..=0xD2 | 0xE2 | 0xE3 | 0x10E..=0x111 | 0x11E..=0x134 => 0x10,
            0x13A | 0x153 | 0x165..=0x167 | 0x171..=0x19B => 0x10,
            _ => 0,
        };
        Self(flags << 24 | number as u32)
    }

    pub const fn to_wire(self) -> u16 {
        self.0 as u16
    }

    /// A stance.
    pub fn is_style(self) -> bool {
        self.0 & STYLE != 0
    }

    /// Plays once, and the body goes back to what it was doing.
    pub fn is_action(self) -> bool {
        self.0 & ACTION != 0
    }

    pub(crate) fn is_cycle(self) -> bool {
        self.0 & CYCLE != 0
    }

    pub(crate) fn is_modifier(self) -> bool {
        self.0 & MODIFIER != 0
    }

    /// An emote or a posture, which nobody strikes in a combat stance.
    pub(crate) fn is_peaceful(self) -> bool {
        self.0 & EMOTE != 0 || matches!(self, Self::CROUCH | Self::SITTING | Self::SLEEPING)
    }

    /// Lying, sitting, reloading, picking up, aiming, attuning to a lifestone or casting.
    pub(crate) fn forbids_jump(self) -> bool {
        matches!(self.to_wire(), 0x08 | 0x11..=0x14 | 0x16..=0x18 | 0x1E..=0x39 | 0x57 | 0x6F..=0x78 | 0x12B..=0x134 | 0x19B)
    }
}

impl fmt::Debug for MotionCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, command)| command == self) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{:#010X}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_jumps_while_attuning_to_a_lifestone() {
        let [sanctuary, wave] = [0x57, 0x87].map(MotionCommand::from_wire);
        assert!(sanctuary.forbids_jump() && !wave.forbids_jump());
    }
}
