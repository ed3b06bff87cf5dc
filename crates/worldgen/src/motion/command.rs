//! The game's numbers for stances, states and actions.

pub(crate) const HAND_COMBAT: u32 = 0x8000_003C;
pub(crate) const NON_COMBAT: u32 = 0x8000_003D;
pub(crate) const SWORD_COMBAT: u32 = 0x8000_003E;
pub(crate) const BOW_COMBAT: u32 = 0x8000_003F;
pub(crate) const SWORD_SHIELD_COMBAT: u32 = 0x8000_0040;
pub(crate) const MAGIC: u32 = 0x8000_0049;

pub(crate) const READY: u32 = 0x4100_0003;
pub(crate) const WALK: u32 = 0x4500_0005;
pub(crate) const RUN: u32 = 0x4400_0007;
pub(crate) const ON: u32 = 0x4000_000B;
pub(crate) const OFF: u32 = 0x4000_000C;
pub(crate) const TURN_RIGHT: u32 = 0x6500_000D;
pub(crate) const SIDESTEP_RIGHT: u32 = 0x6500_000F;
pub(crate) const DEAD: u32 = 0x4000_0011;
pub(crate) const CROUCH: u32 = 0x4100_0012;
pub(crate) const SITTING: u32 = 0x4100_0013;
pub(crate) const SLEEPING: u32 = 0x4100_0014;
pub(crate) const FALLING: u32 = 0x4000_0015;
pub(crate) const RELOAD: u32 = 0x4000_0016;
pub(crate) const PICKUP: u32 = 0x4000_0018;
pub(crate) const EAT: u32 = 0x4000_001A;
pub(crate) const DRINK: u32 = 0x4000_001B;
/// Followed by six aims upwards and six downwards, in steps of 15 degrees.
pub(crate) const AIM_LEVEL: u32 = 0x4000_001E;
pub(crate) const MAGIC_BLAST: u32 = 0x4000_002B;
pub(crate) const MAGIC_SELF_HEAD: u32 = 0x4000_002C;
pub(crate) const MAGIC_SELF_HEART: u32 = 0x4000_002D;
pub(crate) const MAGIC_HEAL: u32 = 0x4000_0031;
/// The first of four pick-ups from ever greater heights.
pub(crate) const PICKUP_RAISED: u32 = 0x4000_0136;

/// High, medium and low.
pub(crate) const SLASHES: [u32; 3] = [0x1000_005B, 0x1000_005C, 0x1000_005D];
pub(crate) const THRUSTS: [u32; 3] = [0x1000_005A, 0x1000_0058, 0x1000_0059];
pub(crate) const ATTACKS: [u32; 3] = [0x1000_0062, 0x1000_0063, 0x1000_0064];
/// The first of ten.
pub(crate) const MAGIC_POWER_UP: u32 = 0x1000_006F;
pub(crate) const SANCTUARY: u32 = 0x1000_0057;
pub(crate) const HEAL_SELF: u32 = 0x1000_010E;
pub(crate) const HEAL_OTHER: u32 = 0x1000_010F;
pub(crate) const LOG_OUT: u32 = 0x1000_011E;
pub(crate) const LIFESTONE_RECALL: u32 = 0x1000_0153;
pub(crate) const MARKETPLACE_RECALL: u32 = 0x1000_0166;

pub(crate) const CHEER: u32 = 0x1300_004C;
pub(crate) const BOW_DEEP: u32 = 0x1300_007D;
pub(crate) const CLAP_HANDS: u32 = 0x1300_007E;
pub(crate) const NOD: u32 = 0x1300_0083;
pub(crate) const POINT: u32 = 0x1300_0084;
pub(crate) const SHAKE_HEAD: u32 = 0x1300_0085;
pub(crate) const SHRUG: u32 = 0x1300_0086;
pub(crate) const WAVE: u32 = 0x1300_0087;
