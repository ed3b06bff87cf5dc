//! The bits and codes that describe objects and combat.

bits! {
    /// How an object takes part in physics and drawing. It always comes as a whole word.
    pub struct PhysicsState(u32) {
        STATIC = 0x1,
        /// Can be walked through. This alone tells an open door from a shut one.
        ETHEREAL = 0x4,
        REPORT_COLLISIONS = 0x8,
        /// Not told of collisions. It is solid all the same.
        IGNORE_COLLISIONS = 0x10,
        NO_DRAW = 0x20, MISSILE = 0x40, PUSHABLE = 0x80, ALIGN_PATH = 0x100, PATH_CLIPPED = 0x200,
        GRAVITY = 0x400, LIGHTING_ON = 0x800, PARTICLE_EMITTER = 0x1000,
        /// In portal space.
        HIDDEN = 0x4000,
        SCRIPTED_COLLISION = 0x8000, HAS_PHYSICS_BSP = 0x1_0000, INELASTIC = 0x2_0000,
        HAS_DEFAULT_ANIMATION = 0x4_0000, HAS_DEFAULT_SCRIPT = 0x8_0000, CLOAKED = 0x10_0000,
        REPORT_AS_ENVIRONMENT = 0x20_0000, EDGE_SLIDE = 0x40_0000, SLEDDING = 0x80_0000,
        FROZEN = 0x100_0000,
    }

    /// What an object is and what can be done with it.
    pub struct ObjectFlags(u32) {
        OPENABLE = 0x1, INSCRIBABLE = 0x2,
        /// Cannot be picked up.
        STUCK = 0x4,
        PLAYER = 0x8, ATTACKABLE = 0x10, PLAYER_KILLER = 0x20, HIDDEN_ADMIN = 0x40,
        /// Cannot be selected.
        UI_HIDDEN = 0x80,
        BOOK = 0x100, VENDOR = 0x200, PK_SWITCH = 0x400, NPK_SWITCH = 0x800, DOOR = 0x1000,
        CORPSE = 0x2000, LIFESTONE = 0x4000, FOOD = 0x8000, HEALER = 0x1_0000, LOCKPICK = 0x2_0000,
        PORTAL = 0x4_0000, ADMIN = 0x10_0000, FREE_PK = 0x20_0000,
        IGNORES_HOUSE_BARRIERS = 0x40_0000, REQUIRES_PACK_SLOT = 0x80_0000, RETAINED = 0x100_0000,
        PK_LITE = 0x200_0000, BINDSTONE = 0x800_0000, VOLATILE_RARE = 0x1000_0000,
        WIELD_ON_USE = 0x2000_0000, WIELD_LEFT = 0x4000_0000,
    }

    pub struct ItemType(u32) {
        MELEE_WEAPON = 0x1, ARMOR = 0x2, CLOTHING = 0x4, JEWELRY = 0x8, CREATURE = 0x10,
        FOOD = 0x20, MONEY = 0x40, MISC = 0x80, MISSILE_WEAPON = 0x100, CONTAINER = 0x200,
        USELESS = 0x400, GEM = 0x800, SPELL_COMPONENT = 0x1000, WRITABLE = 0x2000, KEY = 0x4000,
        CASTER = 0x8000, PORTAL = 0x1_0000, LOCKABLE = 0x2_0000, TRADE_NOTE = 0x4_0000,
        MANA_STONE = 0x8_0000, SERVICE = 0x10_0000, MAGIC_WIELDABLE = 0x20_0000,
        COOKING_BASE = 0x40_0000, ALCHEMY_BASE = 0x80_0000, FLETCHING_BASE = 0x200_0000,
        ALCHEMY_INTERMEDIATE = 0x400_0000, FLETCHING_INTERMEDIATE = 0x800_0000,
        LIFESTONE = 0x1000_0000, TINKERING_TOOL = 0x2000_0000, TINKERING_MATERIAL = 0x4000_0000,
        GAME_BOARD = 0x8000_0000,
    }

    /// Where an object must be for it to be used. See also [`Usability::target`].
    pub struct Usability(u32) {
        NO = 0x1, ON_USER = 0x2, WIELDED = 0x4, CONTAINED = 0x8,
        /// In an open container.
        VIEWED = 0x10,
        /// Out in the world.
        REMOTE = 0x20,
        NEVER_WALK = 0x40, ON_ITSELF = 0x80,
    }

    /// Places to wear or hold something.
    pub struct EquipSlots(u32) {
        HEAD = 0x1, CHEST = 0x2, ABDOMEN = 0x4, UPPER_ARMS = 0x8, LOWER_ARMS = 0x10, HANDS = 0x20,
        UPPER_LEGS = 0x40, LOWER_LEGS = 0x80, FEET = 0x100, CHEST_ARMOR = 0x200,
        ABDOMEN_ARMOR = 0x400, UPPER_ARM_ARMOR = 0x800, LOWER_ARM_ARMOR = 0x1000,
        UPPER_LEG_ARMOR = 0x2000, LOWER_LEG_ARMOR = 0x4000, NECK = 0x8000, LEFT_WRIST = 0x1_0000,
        RIGHT_WRIST = 0x2_0000, LEFT_FINGER = 0x4_0000, RIGHT_FINGER = 0x8_0000,
        MELEE_WEAPON = 0x10_0000, SHIELD = 0x20_0000, MISSILE_WEAPON = 0x40_0000,
        AMMUNITION = 0x80_0000, HELD = 0x100_0000, TWO_HANDED = 0x200_0000, TRINKET = 0x400_0000,
        CLOAK = 0x800_0000, SIGIL_1 = 0x1000_0000, SIGIL_2 = 0x2000_0000, SIGIL_3 = 0x4000_0000,
    }

    pub struct DamageType(u32) {
        SLASH = 0x1, PIERCE = 0x2, BLUDGEON = 0x4, COLD = 0x8, FIRE = 0x10, ACID = 0x20,
        ELECTRIC = 0x40, HEALTH = 0x80, STAMINA = 0x100, MANA = 0x200, NETHER = 0x400,
    }

    /// What was special about a blow.
    pub struct AttackConditions(u64) {
        CRITICAL_PROTECTED = 0x1, RECKLESS = 0x2, SNEAK = 0x4, OVERPOWER = 0x8,
    }
}

impl Usability {
    /// Where the thing that it is used on must be. Empty if it takes no target.
    pub fn target(self) -> Self {
        Self::from_bits_retain(self.bits() >> 16)
    }
}

codes! {
    pub struct CombatMode(u32) { PEACE = 1, MELEE = 2, MISSILE = 4, MAGIC = 8 }

    pub struct AttackHeight(u32) { HIGH = 1, MEDIUM = 2, LOW = 3 }

    /// When an object shows on the radar.
    pub struct RadarBehavior(u8) { NEVER = 1, MOVING = 2, ATTACKING = 3, ALWAYS = 4 }
}
