//! Every action that ACE handles: what a player in the world can ask for.

use portalspace_base::{
    Guid, Position,
    codec::{Boxed, List, Padded, Trailing},
};

use super::{
    AttackHeight, AttributeId, BarberChoices, Channel, CharacterOptions, ChatType, Coded,
    CombatMode, Confirmation, EquipSlots, ItemAmount, Jump, MoveToState, ReportSequences, Shortcut,
    SkillId, VitalId, format::Utf8,
};

coded! {
    /// What [`ClientMessage::Action`](super::ClientMessage::Action) carries.
    pub enum Action ("action") {
        // Moving.
        /// Due after entering the world and after every teleport.
        0x00A1 => LoginComplete,
        /// Cancels any move-to that the server has ordered.
        0xF61C => MoveToState(Box<MoveToState> as Boxed),
        0xF753 => AutonomousPosition {
            position: Position, sequences: ReportSequences, contact: bool as Padded<u8>,
        },
        0xF61B => Jump(Jump),
        0x0063 => TeleToLifestone,
        0x028D => TeleToMarketPlace,
        0x0262 => TeleToHouse,
        0x0278 => TeleToMansion,
        0x0026 => TeleToPklArena,
        0x0027 => TeleToPkArena,
        0x02AB => RecallAllegianceHometown,
        0x00D6 => AdvocateTeleport { name: String as Utf8, position: Position },

        // Objects and items.
        0x0036 => Use { object: Guid },
        0x0035 => UseWithTarget { object: Guid, target: Guid },
        0x00C8 => IdentifyObject { object: Guid },
        0x0263 => QueryItemMana { item: Guid },
        0x0019 => PutItemInContainer { item: Guid, container: Guid, place: i32 },
        0x001A => GetAndWieldItem { item: Guid, slots: EquipSlots },
        0x001B => DropItem { item: Guid },
        0x00CD => GiveObjectRequest { target: Guid, item: Guid, amount: i32 },
        0x0054 => StackableMerge { from: Guid, to: Guid, amount: i32 },
        0x0055 => StackableSplitToContainer { stack: Guid, container: Guid, place: i32, amount: i32 },
        0x0056 => StackableSplitTo3D { stack: Guid, amount: i32 },
        0x019B => StackableSplitToWield { stack: Guid, slots: EquipSlots, amount: i32 },
        0x0195 => NoLongerViewingContents { container: Guid },
        /// ACE does not read `currency`.
        0x005F => Buy { vendor: Guid, items: Vec<ItemAmount> as List<u32>, currency: Option<u32> as Trailing },
        0x0060 => Sell { vendor: Guid, items: Vec<ItemAmount> as List<u32> },
        0x027D "CreateTinkeringTool" => Salvage { tool: Guid, items: Vec<Guid> as List<u32> },

        // Writing.
        0x00AA => BookData { book: Guid },
        0x00AB => BookModifyPage { book: Guid, page: i32, text: String as Utf8 },
        0x00AC => BookAddPage { book: Guid },
        0x00AD => BookDeletePage { book: Guid, page: i32 },
        0x00AE => BookPageData { book: Guid, page: i32 },
        0x00BF => SetInscription { object: Guid, text: String as Utf8 },

        // Combat and magic. Power and accuracy run from 0 to 1.
        0x0053 => ChangeCombatMode { mode: CombatMode },
        0x0008 => TargetedMeleeAttack { target: Guid, height: AttackHeight, power: f32 },
        0x000A => TargetedMissileAttack { target: Guid, height: AttackHeight, accuracy: f32 },
        0x01B7 => CancelAttack,
        /// Also tells the server what the player has selected.
        0x01BF => QueryHealth { object: Guid },
        0x0048 => CastUntargetedSpell { spell: u32 },
        0x004A => CastTargetedSpell { target: Guid, spell: u32 },
        0x01A8 "RemoveSpellC2S" => RemoveSpell { spell: u32 },
        0x028F => EnterPkLite,
        0x0279 => Suicide,

        // The character.
        0x0044 => RaiseVital { vital: VitalId, experience: u32 },
        0x0045 => RaiseAttribute { attribute: AttributeId, experience: u32 },
        0x0046 => RaiseSkill { skill: SkillId, experience: u32 },
        0x0047 => TrainSkill { skill: SkillId, credits: i32 },
        0x002C => TitleSet { title: u32 },
        0x0311 => FinishBarber(BarberChoices),
        0x0316 => AbandonContract { contract: u32 },
        0x01C2 => QueryAge { name: String as Utf8 },
        0x01C4 => QueryBirth { name: String as Utf8 },
        0x01E9 => PingRequest,
        0x0275 => ConfirmationResponse { about: Confirmation, context: u32, accepted: bool as u32 },

        // Settings.
        0x0005 => SetSingleCharacterOption { option: u32, on: bool as u32 },
        0x01A1 => SetCharacterOptions(Box<CharacterOptions> as Boxed),
        0x019C => AddShortCut(Shortcut),
        0x019D => RemoveShortCut { index: u32 },
        0x01E3 => AddSpellFavorite { spell: u32, place: u32, bar: u32 },
        0x01E4 => RemoveSpellFavorite { spell: u32, bar: u32 },
        0x0286 => SpellbookFilter { filters: u32 },
        0x0224 => SetDesiredComponentLevel { class: u32, amount: u32 },

        // Chat and friends.
        0x0015 => Talk { text: String as Utf8 },
        0x0032 => TalkDirect { text: String as Utf8, target: Guid },
        0x005D => Tell { text: String as Utf8, name: String as Utf8 },
        0x01DF => Emote { text: String as Utf8 },
        0x01E1 => SoulEmote { text: String as Utf8 },
        0x0147 => ChatChannel { channel: Channel, text: String as Utf8 },
        0x0145 => AddChannel { channel: Channel },
        0x0146 => RemoveChannel { channel: Channel },
        0x0148 => ListChannels { channel: Channel },
        0x0149 => IndexChannels,
        0x000F => SetAfkMode { on: bool as u32 },
        0x0010 => SetAfkMessage { text: String as Utf8 },
        0x0058 => ModifyCharacterSquelch {
            on: bool as u32, player: Guid, name: String as Utf8, chat_type: ChatType,
        },
        0x0059 => ModifyAccountSquelch { on: bool as u32, name: String as Utf8 },
        0x005B => ModifyGlobalSquelch { on: bool as u32, chat_type: ChatType },
        0x0018 => AddFriend { name: String as Utf8 },
        0x0017 => RemoveFriend { player: Guid },
        0x0025 => RemoveAllFriends,

        // Who may loot whose corpse.
        0x0216 => ClearPlayerConsentList,
        0x0217 => DisplayPlayerConsentList,
        0x0218 => RemoveFromPlayerConsentList { name: String as Utf8 },
        0x0219 => AddPlayerPermission { name: String as Utf8 },
        0x021A => RemovePlayerPermission { name: String as Utf8 },

        // Trade.
        0x01F6 => OpenTradeNegotiations { partner: Guid },
        0x01F7 => CloseTradeNegotiations,
        0x01F8 => AddToTrade { item: Guid, place: u32 },
        0x01FA => AcceptTrade {
            partner: Guid, stamp: f64, status: u32, initiator: Guid,
            initiator_accepts: bool as u32, partner_accepts: bool as u32,
        },
        0x01FB => DeclineTrade,
        0x0204 => ResetTrade,

        // Fellowships.
        0x00A2 => FellowshipCreate { name: String as Utf8, share_experience: bool as u32 },
        0x00A3 => FellowshipQuit { disband: bool as u32 },
        0x00A4 => FellowshipDismiss { player: Guid },
        0x00A5 => FellowshipRecruit { player: Guid },
        0x00A6 => FellowshipUpdateRequest { panel_open: bool as u32 },
        0x0290 => FellowshipAssignNewLeader { player: Guid },
        0x0291 => FellowshipChangeOpenness { open: bool as u32 },

        // Allegiances.
        0x001D => SwearAllegiance { player: Guid },
        0x001E => BreakAllegiance { player: Guid },
        0x0277 => BreakAllegianceBoot { name: String as Utf8, whole_account: bool as u32 },
        0x001F => AllegianceUpdateRequest { panel_open: bool as u32 },
        0x027B => AllegianceInfoRequest { name: String as Utf8 },
        0x0030 => QueryAllegianceName,
        0x0031 => ClearAllegianceName,
        0x0033 => SetAllegianceName { name: String as Utf8 },
        0x003B => SetAllegianceOfficer { name: String as Utf8, level: u32 },
        0x02A5 => RemoveAllegianceOfficer { name: String as Utf8 },
        0x02A6 => ListAllegianceOfficers,
        0x02A7 => ClearAllegianceOfficers,
        0x003C => SetAllegianceOfficerTitle { level: u32, title: String as Utf8 },
        0x003D => ListAllegianceOfficerTitles,
        0x003E => ClearAllegianceOfficerTitles,
        0x003F => DoAllegianceLockAction { action: u32 },
        0x0042 => DoAllegianceHouseAction { action: u32 },
        0x0040 => SetAllegianceApprovedVassal { name: String as Utf8 },
        0x0041 => AllegianceChatGag { name: String as Utf8, on: bool as u32 },
        0x02A0 => AllegianceChatBoot { name: String as Utf8, reason: String as Utf8 },
        0x02A1 => AddAllegianceBan { name: String as Utf8 },
        0x02A2 => RemoveAllegianceBan { name: String as Utf8 },
        0x02A3 => ListAllegianceBans,
        0x0254 => SetMotd { text: String as Utf8 },
        0x0255 => QueryMotd,
        0x0256 => ClearMotd,

        // Houses.
        0x021C => BuyHouse { crystal: Guid, items: Vec<Guid> as List<u32> },
        0x0221 => RentHouse { crystal: Guid, items: Vec<Guid> as List<u32> },
        0x021E => HouseQuery,
        0x021F => AbandonHouse,
        0x0258 => QueryLord { crystal: Guid },
        0x0270 => ListAvailableHouses { house_type: u32 },
        0x0247 => SetOpenHouseStatus { open: bool as u32 },
        0x0266 => SetHooksVisibility { visible: bool as u32 },
        0x024D => RequestFullGuestList,
        0x0245 => AddPermanentGuest { name: String as Utf8 },
        0x0246 => RemovePermanentGuest { name: String as Utf8 },
        0x025E => RemoveAllPermanentGuests,
        0x0249 => ChangeStoragePermission { name: String as Utf8, allowed: bool as u32 },
        0x025C => AddAllStoragePermission,
        0x024C => RemoveAllStoragePermission,
        0x024A => BootSpecificHouseGuest { name: String as Utf8 },
        0x025F => BootEveryone,
        0x0267 => ModifyAllegianceGuestPermission { allowed: bool as u32 },
        0x0268 => ModifyAllegianceStoragePermission { allowed: bool as u32 },

        // Chess.
        0x0269 => ChessJoin { board: Guid, team: i32 },
        0x026A => ChessQuit,
        0x026B => ChessMove { from: [i32; 2], to: [i32; 2] },
        0x026D => ChessMovePass,
        0x026E => ChessStalemate { offered: bool as u32 },
    }
}

impl Action {
    /// The [`Self::DoAllegianceLockAction`] that empties the list of those who may join despite the lock.
    pub const CLEAR_APPROVED_VASSALS: u32 = 6;

    /// ACE's name for it.
    pub fn name(&self) -> &'static str {
        self.own_name()
    }
}
