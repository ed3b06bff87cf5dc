//! Objects' numbered properties, and the sixteen messages that each change one.

use portalspace_base::{
    Guid, Position, RecordId,
    codec::{Format, Reader, Result, Writer},
};

use super::{Coded, Table, format::Text, table::Entries};

#[derive(Clone, Debug, PartialEq)]
pub struct PropertyUpdate {
    /// Counts the updates of this one property of this object.
    pub sequence: u8,
    /// `None` for the player, in the messages that ACE calls private.
    pub object: Option<Guid>,
    pub property: Property,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Int(IntProperty, i32),
    Int64(Int64Property, i64),
    Bool(BoolProperty, bool),
    Float(FloatProperty, f64),
    String(StringProperty, String),
    Record(RecordProperty, RecordId),
    Object(ObjectProperty, Guid),
    Position(PositionProperty, Position),
}

flagged! {
    pub struct Properties {
        @by_hand;
        pub ints: Table<IntProperty, i32> [0x1],
        pub int64s: Table<Int64Property, i64> [0x80],
        pub bools: Table<BoolProperty, bool> as Entries<u32> [0x2],
        pub floats: Table<FloatProperty, f64> [0x4],
        pub strings: Table<StringProperty, String> as Entries<Text> [0x10],
        pub records: Table<RecordProperty, RecordId> [0x8],
        pub objects: Table<ObjectProperty, Guid> [0x40],
        pub positions: Table<PositionProperty, Position> [0x20],
    }
}

impl Properties {
    pub fn set(&mut self, property: Property) {
        match property {
            Property::Int(key, value) => self.ints.insert(key, value),
            Property::Int64(key, value) => self.int64s.insert(key, value),
            Property::Bool(key, value) => self.bools.insert(key, value),
            Property::Float(key, value) => self.floats.insert(key, value),
            Property::String(key, value) => self.strings.insert(key, value),
            Property::Record(key, value) => self.records.insert(key, value),
            Property::Object(key, value) => self.objects.insert(key, value),
            Property::Position(key, value) => self.positions.insert(key, value),
        }
    }
}

codes! {
    pub struct IntProperty(u32) {
        ITEM_TYPE = 1, CREATURE_TYPE = 2, COVERAGE = 4, BURDEN = 5, ITEM_CAPACITY = 6,
        CONTAINER_CAPACITY = 7, VALID_SLOTS = 9, WIELDED_IN = 10, MAX_STACK_SIZE = 11,
        STACK_SIZE = 12, USABILITY = 16, ICON_EFFECTS = 18, VALUE = 19, COINS = 20,
        SKILL_CREDITS = 24, LEVEL = 25, ARMOR_LEVEL = 28, ALLEGIANCE_RANK = 30, BONDED = 33,
        COMBAT_MODE = 40, DEATHS = 43, DAMAGE = 44, DAMAGE_TYPE = 45, MAX_USES = 91,
        USES_LEFT = 92, RADAR_COLOR = 95, WORKMANSHIP = 105, SPELLCRAFT = 106, MANA = 107,
        MAX_MANA = 108, GENDER = 113, ATTUNED = 114,
        /// Seconds played.
        AGE = 125,
        /// The experience earned towards the next point of vitae.
        VITAE_POOL = 129,
        MATERIAL = 131, RADAR_BEHAVIOR = 133, PLAYER_KILLER_STATUS = 134,
        /// The level at the last death.
        DEATH_LEVEL = 139,
        TARGET_TYPE = 94, AMMO_TYPE = 50, PAGES = 174, MAX_PAGES = 175, HERITAGE = 188,
        /// An augmentation that adds 5 to every skill, after vitae. ACE gives it to every new human.
        JACK_OF_ALL_TRADES = 326,
    }

    pub struct Int64Property(u32) {
        TOTAL_EXPERIENCE = 1, AVAILABLE_EXPERIENCE = 2, AVAILABLE_LUMINANCE = 6, MAX_LUMINANCE = 7,
    }

    pub struct BoolProperty(u32) {
        STUCK = 1, OPEN = 2, LOCKED = 3, ATTACKABLE = 19, INSCRIBABLE = 22, UI_HIDDEN = 24,
        IGNORES_HOUSE_BARRIERS = 25, HIDDEN_ADMIN = 26, ADMIN = 44, COMPONENTS_REQUIRED = 68,
        RETAINED = 91, AWAY = 110,
    }

    pub struct FloatProperty(u32) { MANA_RATE = 5, WEAPON_DEFENSE = 29, SCALE = 39, TRANSLUCENCY = 76 }

    pub struct StringProperty(u32) {
        NAME = 1, TITLE = 2, TEMPLATE = 5, INSCRIPTION = 7, SCRIBE = 8, FELLOWSHIP = 10, USE = 14,
        SHORT_DESCRIPTION = 15, LONG_DESCRIPTION = 16, PLURAL_NAME = 20, MONARCH = 21, PATRON = 35,
        PORTAL_DESTINATION = 38,
    }

    /// A property whose value is in the data files.
    pub struct RecordProperty(u32) {
        SETUP = 1, MOTION_TABLE = 2, SOUND_TABLE = 3, COMBAT_TABLE = 4, ICON = 8, SPELL = 28,
        ICON_OVERLAY = 50, ICON_UNDERLAY = 52,
    }

    /// A property whose value is another object.
    pub struct ObjectProperty(u32) {
        CONTAINER = 2, WIELDER = 3, CURRENT_ATTACKER = 11, PATRON = 25, MONARCH = 26,
        HOUSE_OWNER = 32, PET_OWNER = 44,
    }

    pub struct PositionProperty(u32) { LAST_OUTDOOR_DEATH = 14 }
}

/// The codes run in pairs, private then public, in the order of [`Property`]'s variants.
const FIRST_CODE: u32 = 0x02CD;
const NAMES: [&str; 16] = [
    "PrivateUpdatePropertyInt",
    "PublicUpdatePropertyInt",
    "PrivateUpdatePropertyInt64",
    "PublicUpdatePropertyInt64",
    "PrivateUpdatePropertyBool",
    "PublicUpdatePropertyBool",
    "PrivateUpdatePropertyFloat",
    "PublicUpdatePropertyFloat",
    "PrivateUpdatePropertyString",
    "PublicUpdatePropertyString",
    "PrivateUpdatePropertyDataID",
    "PublicUpdatePropertyDataID",
    "PrivateUpdatePropertyInstanceID",
    "PublicUpdateInstanceId",
    "PrivateUpdatePosition",
    "PublicUpdatePosition",
];

impl Coded for PropertyUpdate {
    const WHAT: &str = "property update";

    fn name_of(code: u32) -> Option<&'static str> {
        NAMES.get(code.wrapping_sub(FIRST_CODE) as usize).copied()
    }

    fn code(&self) -> u32 {
        let pair = match self.property {
            Property::Int(..) => 0,
            Property::Int64(..) => 1,
            Property::Bool(..) => 2,
            Property::Float(..) => 3,
            Property::String(..) => 4,
            Property::Record(..) => 5,
            Property::Object(..) => 6,
            Property::Position(..) => 7,
        };
        FIRST_CODE + 2 * pair + u32::from(self.object.is_some())
    }

    fn read_body(code: u32, r: &mut Reader<'_>) -> Result<Self> {
        let index = code.wrapping_sub(FIRST_CODE);
        let read_object = |r: &mut Reader<'_>| (index % 2 == 1).then(|| r.get()).transpose();
        let sequence = r.get()?;
        // Strings alone name the property before the object.
        let is_string = index / 2 == 4;
        let mut object = if is_string { None } else { read_object(r)? };
        let property = match index / 2 {
            0 => Property::Int(r.get()?, r.get()?),
            1 => Property::Int64(r.get()?, r.get()?),
            2 => Property::Bool(r.get()?, r.get::<u32>()? != 0),
            3 => Property::Float(r.get()?, r.get()?),
            4 => {
                let key = r.get()?;
                object = read_object(r)?;
                r.align()?;
                Property::String(key, Text::read(r)?)
            }
            5 => Property::Record(r.get()?, r.get()?),
            6 => Property::Object(r.get()?, r.get()?),
            7 => Property::Position(r.get()?, r.get()?),
            _ => return Err(r.invalid(Self::WHAT, code)),
        };
        Ok(Self { sequence, object, property })
    }

    fn write_body(&self, w: &mut Writer) {
        w.put(&self.sequence);
        if let Property::String(key, _) = &self.property {
            w.put(key);
        }
        self.object.iter().for_each(|object| w.put(object));
        match self.property {
            Property::Int(key, value) => w.put(&(key, value)),
            Property::Int64(key, value) => w.put(&(key, value)),
            Property::Bool(key, value) => w.put(&(key, u32::from(value))),
            Property::Float(key, value) => w.put(&(key, value)),
            Property::String(_, ref value) => {
                w.align();
                Text::write(value, w);
            }
            Property::Record(key, value) => w.put(&(key, value)),
            Property::Object(key, value) => w.put(&(key, value)),
            Property::Position(key, value) => w.put(&(key, value)),
        }
    }
}
