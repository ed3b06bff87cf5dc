//! The character list, making a character, and the ways in which either is refused.

use std::fmt;

use portalspace_base::{
    Features, Guid,
    codec::{List, Trailing},
    layout,
};

use super::{
    Training,
    format::{Prefixed, Suffixed, Text, Utf8},
};

layout! {
    #[derive(Default)]
    pub struct CharacterList {
        pub characters: Vec<CharacterSummary> as Prefixed<0, List<u32>>,
        /// How many characters the account may have.
        pub slots: u32 as Prefixed<0>,
        /// ACE wants the account repeated in this spelling.
        pub account: String as Text,
        pub has_chat_rooms: bool as Suffixed<1, u32>,
    }

    #[derive(Default)]
    pub struct CharacterSummary {
        pub guid: Guid,
        pub name: String as Text,
        /// Not zero while the character is deleted but can still be restored.
        pub deletion_seconds: u32,
    }

    /// A new character. The numbers are indexes into the character-generation record.
    #[derive(Default)]
    pub struct NewCharacter {
        pub account: String as Suffixed<1, Utf8>,
        pub heritage: u32,
        pub gender: u32,
        pub looks: NewLooks,
        pub template: i32,
        pub strength: u32,
        pub endurance: u32,
        pub coordination: u32,
        pub quickness: u32,
        pub focus: u32,
        /// The attribute that the game calls Self.
        pub willpower: u32,
        pub slot: u32,
        pub class: u32,
        /// By skill id. There must be [`NewCharacter::SKILL_COUNT`].
        pub skills: Vec<Training> as List<u32>,
        pub name: String as Utf8,
        pub start_area: u32,
        pub admin: bool as u32,
        pub sentinel: bool as u32,
        /// The original client sums its choices here. ACE does not read it.
        pub checksum: Option<u32> as Trailing,
    }

    /// Shades run from 0 to 1.
    #[derive(Copy, Default)]
    pub struct NewLooks {
        pub eyes: u32,
        pub nose: u32,
        pub mouth: u32,
        pub hair_color: u32,
        pub eye_color: u32,
        pub hair_style: u32,
        /// A style of `u32::MAX` is none.
        pub headgear: Garment,
        pub shirt: Garment,
        pub trousers: Garment,
        pub footwear: Garment,
        pub skin_shade: f64,
        pub hair_shade: f64,
        pub headgear_shade: f64,
        pub shirt_shade: f64,
        pub trousers_shade: f64,
        pub footwear_shade: f64,
    }

    #[derive(Copy, Default)]
    pub struct Garment {
        pub style: u32,
        pub color: u32,
    }
}

impl NewLooks {
    /// All but the clothes.
    pub fn features(&self) -> Features {
        Features {
            hair_style: self.hair_style,
            hair_colour: self.hair_color,
            hair_shade: self.hair_shade,
            skin_shade: self.skin_shade,
            eyes: self.eyes,
            eye_colour: self.eye_color,
            nose: self.nose,
            mouth: self.mouth,
        }
    }
}

impl NewCharacter {
    /// ACE ends the session of a client that lists any other number of skills.
    pub const SKILL_COUNT: usize = 55;
}

codes! {
    /// Why logging in or entering the world failed. It displays as a sentence for the player.
    pub struct CharacterError(u32) {
        ALREADY_ONLINE = 0x1, ACCOUNT_UNAVAILABLE = 0x3, SERVER_DISCONNECTED = 0x4,
        CANNOT_LOG_OFF = 0x5, CANNOT_DELETE = 0x6, SERVER_STOPPING = 0x8, INVALID_ACCOUNT = 0x9,
        NO_SUCH_ACCOUNT = 0xA, CANNOT_ENTER = 0xB, TEST_CHARACTER = 0xC, STILL_IN_WORLD = 0xD,
        ACCOUNT_MISSING = 0xE, NOT_OWNED = 0xF, STILL_ON_SERVER = 0x10, OUTDATED_CHARACTER = 0x11,
        CORRUPT_CHARACTER = 0x12, START_AREA_DOWN = 0x13, CANNOT_PLACE = 0x14, SERVER_FULL = 0x15,
        CHARACTER_LOCKED = 0x17, SUBSCRIPTION_EXPIRED = 0x18,
    }

    /// How making or restoring a character went. It displays as a sentence for the player.
    pub struct CreateResult(u32) {
        OK = 1, PENDING = 2, NAME_IN_USE = 3, NAME_BANNED = 4, INVALID = 5, DATABASE_DOWN = 6,
        NOT_ALLOWED = 7,
    }
}

impl fmt::Display for CharacterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::ALREADY_ONLINE => {
                "This account was already logged in. Try again in a few seconds."
            }
            Self::ACCOUNT_UNAVAILABLE | Self::ACCOUNT_MISSING => {
                "The server could not load this account."
            }
            Self::SERVER_DISCONNECTED | Self::SERVER_STOPPING => {
                "The server has closed the connection. It may be shutting down."
            }
            Self::CANNOT_LOG_OFF => "The server could not log this character off.",
            Self::CANNOT_DELETE => "The server could not delete this character.",
            Self::INVALID_ACCOUNT => "That is not a valid account name.",
            Self::NO_SUCH_ACCOUNT => "The server has no account of that name.",
            Self::CANNOT_ENTER => "The server could not bring this character into the world.",
            Self::TEST_CHARACTER => "This is a test character, which cannot be played.",
            Self::STILL_IN_WORLD | Self::STILL_ON_SERVER => {
                "A character of this account is still in the world. Try again in a moment."
            }
            Self::NOT_OWNED => "This character belongs to another account.",
            Self::OUTDATED_CHARACTER => "This character is too old for the server to load.",
            Self::CORRUPT_CHARACTER => "The server's record of this character is damaged.",
            Self::START_AREA_DOWN => "The place where this character starts is unavailable.",
            Self::CANNOT_PLACE => "The server found nowhere to put this character. Try again.",
            Self::SERVER_FULL => {
                "The server is full or closed, or has too many players from this address."
            }
            Self::CHARACTER_LOCKED => "This character is still being saved. Try again in a moment.",
            Self::SUBSCRIPTION_EXPIRED => "This account's subscription has run out.",
            Self(code) => return write!(f, "The server refused, with error {code:#x}."),
        })
    }
}

impl fmt::Display for CreateResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::OK => "The character is ready.",
            Self::PENDING => "The server is not making characters of this kind just now.",
            Self::NAME_IN_USE => "That name is taken.",
            Self::NAME_BANNED => "That name is not allowed.",
            Self::INVALID => "The server did not accept these attributes and skills.",
            Self::DATABASE_DOWN => "The server could not save the character. Try again later.",
            Self::NOT_ALLOWED => "This account may not make staff characters.",
            Self(code) => {
                return write!(f, "The server did not make the character (result {code}).");
            }
        })
    }
}
