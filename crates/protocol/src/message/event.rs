//! Every event that ACE sends: the messages meant for one player alone.

use portalspace_base::{
    CellId, Guid,
    codec::{Boxed, List, Trailing},
};

use super::{
    Allegiance, Appraisal, AttackConditions, BarberChoices, Book, Channel, ChatRooms, ChatType,
    ChessMove, Coded, Confirmation, ContainedItem, Contract, DamageType, Enchantment, EquipSlots,
    Fellow, Fellowship, Friend, FriendsChange, HouseAccess, HouseData, HousePayment, HouseProfile,
    HouseRestrictions, LayeredSpell, Page, PlayerDescription, Salvage, Shop, SkillId, SlotKind,
    Squelches, Table, WeenieError,
    chat::ChannelLists,
    format::{Prefixed, Suffixed, Text},
};

coded! {
    /// What [`ServerMessage::Event`](super::ServerMessage::Event) carries.
    pub enum GameEvent ("event") {
        // The player.
        0x0013 => PlayerDescription(Box<PlayerDescription> as Boxed),
        0x0029 => CharacterTitle { current: u32 as Prefixed<1>, titles: Vec<u32> as List<u32> },
        0x002B => UpdateTitle { title: u32, display: bool as u32 },
        0x0075 => StartBarber(BarberChoices),
        0x01C3 => QueryAgeResponse { name: String as Text, age: String as Text },
        0x01EA => PingResponse,
        0x0314 => SendClientContractTrackerTable(Table<u32, Contract>),
        0x0315 => SendClientContractTracker { contract: Contract, delete: bool as u32, display: bool as u32 },

        // Outcomes, notices and questions.
        /// A use has ended. No error does not mean that it worked.
        0x01C7 => UseDone { error: WeenieError },
        0x028A => WeenieError { error: WeenieError },
        0x028B => WeenieErrorWithString { error: WeenieError, text: String as Text },
        0x0004 => PopupString { text: String as Text },
        0x02EB => CommunicationTransientString { text: String as Text },
        0x0274 => CharacterConfirmationRequest { about: Confirmation, context: u32, text: String as Text },
        0x0276 => CharacterConfirmationDone { about: Confirmation, context: u32 },
        0x02C9 => MiscPortalStormBrewing { extent: f32 },
        0x02CA => MiscPortalStormImminent { extent: f32 },
        0x02CB => MiscPortalStorm,
        0x02CC "MiscPortalstormSubsided" => MiscPortalStormSubsided,

        // Items.
        0x0022 => InventoryPutObjInContainer { item: Guid, container: Guid, place: i32, kind: SlotKind },
        0x0023 => WieldObject { item: Guid, slots: EquipSlots },
        0x019A => InventoryPutObjectIn3D { item: Guid },
        0x00A0 => InventoryServerSaveFailed { item: Guid, error: WeenieError },
        0x0196 => ViewContents { container: Guid, items: Vec<ContainedItem> as List<u32> },
        0x0052 => CloseGroundContainer { container: Guid },
        0x0062 => ApproachVendor(Shop),
        0x00C9 => IdentifyObjectResponse { object: Guid, appraisal: Box<Appraisal> as Boxed },
        /// `mana` is a share, from 0 to 1.
        0x0264 => QueryItemManaResponse { item: Guid, mana: f32, success: u32 },
        0x02B4 => SalvageOperationsResult {
            skill: SkillId as Suffixed<0>, results: Vec<Salvage> as List<u32>, bonus_percent: i32,
        },

        // Writing.
        0x00B4 => BookDataResponse(Box<Book> as Boxed),
        0x00B5 => BookModifyPageResponse { book: Guid, page: i32, success: bool as u32 },
        0x00B6 => BookAddPageResponse { book: Guid, page: i32, success: bool as u32 },
        0x00B7 => BookDeletePageResponse { book: Guid, page: i32, success: bool as u32 },
        0x00B8 => BookPageDataResponse { book: Guid, index: i32, page: Page },
        0x00C3 => GetInscriptionResponse {
            object: Guid, text: String as Text, player: Guid, scribe_name: String as Text,
            scribe_account: String as Text,
        },

        // Combat.
        0x01B8 => CombatCommenceAttack,
        /// [`WeenieError::ACTION_CANCELLED`] is the normal end of a fight.
        0x01A7 => AttackDone { error: WeenieError },
        /// The player hit. `severity` is the share of the defender's health.
        0x01B1 => AttackerNotification {
            defender: String as Text, damage_type: DamageType, severity: f64, damage: u32,
            critical: bool as u32, conditions: AttackConditions,
        },
        /// The player was hit.
        0x01B2 => DefenderNotification {
            attacker: String as Text, damage_type: DamageType, severity: f64, damage: u32,
            body_part: u32, critical: bool as u32, conditions: AttackConditions,
        },
        0x01B3 => EvasionAttackerNotification { defender: String as Text },
        0x01B4 => EvasionDefenderNotification { attacker: String as Text },
        0x01AC => VictimNotification { text: String as Text },
        0x01AD => KillerNotification { text: String as Text },
        /// `health` is a share, from 0 to 1.
        0x01C0 => UpdateHealth { object: Guid, health: f32 },

        // Magic. A dispelled enchantment goes without a word; a removed one has expired.
        0x02C1 => MagicUpdateSpell(LayeredSpell),
        0x01A8 => MagicRemoveSpell(LayeredSpell),
        0x02C2 => MagicUpdateEnchantment(Enchantment),
        0x02C3 => MagicRemoveEnchantment(LayeredSpell),
        0x02C7 => MagicDispelEnchantment(LayeredSpell),
        0x02C4 => MagicUpdateMultipleEnchantments(Vec<Enchantment> as List<u32>),
        0x02C5 => MagicRemoveMultipleEnchantments(Vec<LayeredSpell> as List<u32>),
        0x02C8 => MagicDispelMultipleEnchantments(Vec<LayeredSpell> as List<u32>),
        0x02C6 => MagicPurgeEnchantments,
        0x0312 => MagicPurgeBadEnchantments,

        // Chat and friends.
        0x02BD => Tell {
            text: String as Text, sender_name: String as Text, sender: Guid, target: Guid,
            chat_type: ChatType as Suffixed<0>,
        },
        /// The name is empty on the player's own lines.
        0x0147 => ChannelBroadcast { channel: Channel, sender_name: String as Text, text: String as Text },
        0x0148 => ChannelList { names: Vec<String> as List<u32, Text> },
        0x0149 => ChannelIndex { lists: Vec<Vec<String>> as ChannelLists },
        0x0295 => SetTurbineChatChannels(ChatRooms),
        0x01F4 "SetSquelchDB" => SetSquelches(Box<Squelches> as Boxed),
        0x0021 => FriendsListUpdate { friends: Vec<Friend> as List<u32>, change: FriendsChange },

        // Fellowships and allegiances.
        /// Empty if the player has just left.
        0x02BE => FellowshipFullUpdate(Option<Box<Fellowship>> as Trailing<Boxed>),
        0x02C0 => FellowshipUpdateFellow { player: Guid, fellow: Fellow, change: u32 },
        0x01C9 => FellowshipFellowUpdateDone,
        0x00A3 => FellowshipQuit { player: Guid },
        0x00A4 => FellowshipDismiss { player: Guid },
        0x02BF => FellowshipDisband,
        0x0020 => AllegianceUpdate { rank: u32, allegiance: Box<Allegiance> as Boxed },
        0x01C8 "AllegianceAllegianceUpdateDone" => AllegianceUpdateDone { error: WeenieError },
        0x027A => AllegianceLoginNotification { player: Guid, online: bool as u32 },
        0x027C => AllegianceInfoResponse { player: Guid, allegiance: Box<Allegiance> as Boxed },

        // Trade.
        0x01FD => RegisterTrade { initiator: Guid, partner: Guid, stamp: u64 },
        0x01FF => CloseTrade { reason: u32 },
        /// `side` is 1 for the player's and 2 for the partner's.
        0x0200 => AddToTrade { item: Guid, side: u32, place: u32 },
        0x0202 => AcceptTrade { player: Guid },
        0x0203 => DeclineTrade { player: Guid },
        0x0205 => ResetTrade { player: Guid },
        0x0207 => TradeFailure { item: Guid, error: WeenieError },
        0x0208 => ClearTradeAcceptance,

        // Houses.
        0x021D => HouseProfile { crystal: Guid, profile: Box<HouseProfile> as Boxed },
        0x0225 => HouseData(Box<HouseData> as Boxed),
        /// The answer to a player who has no house.
        0x0226 => HouseStatus { error: WeenieError },
        0x0227 => UpdateRentTime { time: u32 },
        0x0228 => UpdateRentPayment { rent: Vec<HousePayment> as List<u32> },
        0x0248 => HouseUpdateRestrictions { sequence: u8, house: Guid, restrictions: HouseRestrictions },
        0x0257 "UpdateHAR" => UpdateHouseAccess(HouseAccess),
        0x0259 => HouseTransaction { error: WeenieError },
        0x0271 => AvailableHouses { house_type: u32, cells: Vec<CellId> as List<u32>, total: i32 },

        // Chess.
        0x0281 => JoinGameResponse { board: Guid, team: i32 },
        0x0282 => StartGame { board: Guid, team: i32 },
        0x0283 => MoveResponse { board: Guid, result: i32 },
        0x0284 => OpponentTurn { board: Guid, team: i32, turn: ChessMove },
        0x0285 => OpponentStalemate { board: Guid, team: i32, offered: bool as u32 },
        0x028C => GameOver { board: Guid, winner: i32 },
    }
}

impl GameEvent {
    /// ACE's name for it.
    pub fn name(&self) -> &'static str {
        self.own_name()
    }
}
