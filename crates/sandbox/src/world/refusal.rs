//! The numbered errors that only a server has cause to name.

use portalspace_protocol::message::WeenieError;

pub(super) const CHARGED_TOO_FAR: WeenieError = WeenieError(0x3D);
pub(super) const WRONG_SLOT: WeenieError = WeenieError(0x3F0);
pub(super) const UNKNOWN_SPELL: WeenieError = WeenieError(0x3FE);
pub(super) const NO_MANA: WeenieError = WeenieError(0x401);
pub(super) const NO_TARGET: WeenieError = WeenieError(0x42C);
pub(super) const ALREADY_UNLOCKED: WeenieError = WeenieError(0x4AF);
pub(super) const CANNOT_UNLOCK: WeenieError = WeenieError(0x4B0);
pub(super) const LOCK_IS_OPEN: WeenieError = WeenieError(0x4B1);
pub(super) const WRONG_KEY: WeenieError = WeenieError(0x4B2);
pub(super) const NOT_AVAILABLE: WeenieError = WeenieError(0x52B);
pub(super) const OUT_OF_RANGE: WeenieError = WeenieError(0x550);
pub(super) const OVERLOADED: WeenieError = WeenieError(0x2B);
pub(super) const SHUT: WeenieError = WeenieError(0x3EE);
pub(super) const NO_GIFTS: WeenieError = WeenieError(0x3EF);
pub(super) const UNLIKE_STACKS: WeenieError = WeenieError(0x427);
pub(super) const TOO_FAR_TO_TRADE: WeenieError = WeenieError(0x44E);
pub(super) const ALREADY_TRADING: WeenieError = WeenieError(0x44F);
pub(super) const TRADE_CLOSED: WeenieError = WeenieError(0x451);
pub(super) const BEING_TRADED: WeenieError = WeenieError(0x453);
pub(super) const TRADE_IN_COMBAT: WeenieError = WeenieError(0x455);
pub(super) const MID_TRADE: WeenieError = WeenieError(0x506);
pub(super) const TRADE_COMPLETE: WeenieError = WeenieError(0x529);
pub(super) const NOT_A_SALVAGER: WeenieError = WeenieError(0x52A);
