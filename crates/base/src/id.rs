//! The game's identifiers.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::codec::{Codec, Reader, Result, Writer};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "0x{:01$X}", self.0, 2 * size_of::<$inner>())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Codec for $name {
            fn read(r: &mut Reader<'_>) -> Result<Self> {
                r.get().map(Self)
            }

            fn write(&self, w: &mut Writer) {
                w.put(&self.0);
            }
        }
    )*};
}

ids! {
    /// An object that the server knows. Zero means none.
    Guid(u32);
    /// A record in a data file. Zero means none.
    RecordId(u32);
    /// A landblock in the high half; in the low half an outdoor square (1 to 64) or a room (from 0x100).
    CellId(u32);
    /// A 192 m square of the world: its column (eastwards) in the high byte, its row in the low.
    Landblock(u16);
}

impl Guid {
    pub const NONE: Self = Self(0);

    /// `None` for the zero guid.
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    pub fn is_player(self) -> bool {
        self.0 >> 28 == 5
    }
}

impl RecordId {
    pub const NONE: Self = Self(0);

    /// `None` for the zero id.
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    /// The top byte, which gives a record's type outside the cell file.
    pub fn type_byte(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

impl CellId {
    /// The index of a landblock's first room.
    pub const FIRST_ROOM: u16 = 0x100;

    pub fn landblock(self) -> Landblock {
        Landblock((self.0 >> 16) as u16)
    }

    pub fn index(self) -> u16 {
        self.0 as u16
    }

    pub fn is_outdoors(self) -> bool {
        self.index() < Self::FIRST_ROOM
    }
}

impl Landblock {
    pub const fn new(x: u8, y: u8) -> Self {
        Self(u16::from_be_bytes([x, y]))
    }

    pub fn x(self) -> u8 {
        self.0.to_be_bytes()[0]
    }

    pub fn y(self) -> u8 {
        self.0.to_be_bytes()[1]
    }

    pub const fn cell(self, index: u16) -> CellId {
        CellId((self.0 as u32) << 16 | index as u32)
    }

    /// The landblock `east` columns and `north` rows away, unless that is off the 255 x 255 map.
    pub fn neighbour(self, east: i32, north: i32) -> Option<Self> {
        let step = |from: u8, by| {
            u8::try_from(i32::from(from).checked_add(by)?).ok().filter(|&to| to < 255)
        };
        Some(Self::new(step(self.x(), east)?, step(self.y(), north)?))
    }

    /// This landblock and the eight around it, as far as they are on the map.
    pub fn with_neighbours(self) -> impl Iterator<Item = Self> {
        (0..9).filter_map(move |i| self.neighbour(i / 3 - 1, i % 3 - 1))
    }

    /// How many rings of landblocks lie between the two: 0 for the same, 1 for the eight around it.
    pub fn rings_to(self, other: Self) -> u8 {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }
}
