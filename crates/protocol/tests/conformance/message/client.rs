//! What the vectors' fields say of each client message and action.

use portalspace_protocol::message::*;
use serde_json::Value;

use super::{
    character::sent_options,
    fields::{Take, each, get, get_hex, with_word},
};

pub(super) fn expected_message(name: &str, f: &mut Value) -> ClientMessage {
    variant! { name, |f| ClientMessage:
        CharacterCreate { 0: "" }
        CharacterDelete { account: "account", slot: "characterSlot" }
        CharacterRestore { character: "guid" }
        CharacterEnterWorldRequest {}
        CharacterEnterWorld { character: "guid", account: "account" }
        CharacterLogOff { character: [None] }
        "DDD_InterrogationResponse" DddInterrogationResponse { 0: "" }
        "DDD_RequestDataMessage" DddRequestData { record_type: "qdid_type", record: "qdid_ID" }
        "DDD_EndDDD" DddEnd {}
        TurbineChat { 0: "" }
        ForceObjectDescSend { object: "itemGuid" }
        GetServerVersion {}
        FriendsOld {}
    }
}

pub(super) fn expected_action(name: &str, f: &mut Value) -> ClientMessage {
    let action = variant! { name, |f| Action:
        LoginComplete {}
        MoveToState { 0: "" }
        AutonomousPosition {
            position: "Position", contact: "LastContact",
            sequences: [build!(f, ReportSequences {
                instance: "instanceTimestamp", server_control: "serverControlTimestamp",
                teleport: "teleportTimestamp", force_position: "forcePositionTimestamp",
            })],
        }
        Jump { 0: "" }
        TeleToLifestone {} TeleToMarketPlace {} TeleToHouse {} TeleToMansion {} TeleToPklArena {}
        TeleToPkArena {} RecallAllegianceHometown {}
        AdvocateTeleport { name: "target", position: "position" }

        Use { object: "itemGuid" }
        UseWithTarget { object: "sourceObjectGuid", target: "targetObjectGuid" }
        IdentifyObject { object: "objectGuid" }
        QueryItemMana { item: "objectGuid" }
        PutItemInContainer { item: "itemGuid", container: "containerGuid", place: "placement" }
        GetAndWieldItem { item: "itemGuid", slots: "location" }
        DropItem { item: "itemGuid" }
        GiveObjectRequest { target: "targetGuid", item: "objectGuid", amount: "amount" }
        StackableMerge { from: "mergeFromGuid", to: "mergeToGuid", amount: "amount" }
        StackableSplitToContainer { stack: "stackId", container: "containerId", place: "place", amount: "amount" }
        StackableSplitTo3D { stack: "stackId", amount: "amount" }
        StackableSplitToWield { stack: "stackId", slots: "location", amount: "amount" }
        NoLongerViewingContents { container: "objectGuid" }
        Buy { vendor: "vendorGuid", items: [amounts(f, "objectID")], currency: [None] }
        Sell { vendor: "vendorGuid", items: [amounts(f, "objectGuid")] }
        "CreateTinkeringTool" Salvage { tool: "toolGuid", items: "items" }

        BookData { book: "bookGuid" }
        BookModifyPage { book: "bookGuid", page: "page", text: "text" }
        BookAddPage { book: "bookGuid" }
        BookDeletePage { book: "bookGuid", page: "page" }
        BookPageData { book: "bookGuid", page: "pageNum" }
        SetInscription { object: "objectGuid", text: "inscriptionText" }

        ChangeCombatMode { mode: "newCombatMode" }
        TargetedMeleeAttack { target: "targetGuid", height: "attackHeight", power: "powerLevel" }
        TargetedMissileAttack { target: "targetGuid", height: "attackHeight", accuracy: "accuracyLevel" }
        QueryHealth { object: "objectGuid" }
        CastUntargetedSpell { spell: "spellId" }
        CastTargetedSpell { target: "targetGuid", spell: "spellId" }
        "RemoveSpellC2S" RemoveSpell { spell: "spellId" }
        CancelAttack {} EnterPkLite {} Suicide {}

        RaiseVital { vital: "vital", experience: "xpSpent" }
        RaiseAttribute { attribute: "attribute", experience: "xpSpent" }
        RaiseSkill { skill: "skill", experience: "xpSpent" }
        TrainSkill { skill: "skill", credits: "creditsSpent" }
        TitleSet { title: "title" }
        FinishBarber { 0: "" }
        AbandonContract { contract: "contractId" }
        QueryAge { name: "target" }
        QueryBirth { name: "target" }
        PingRequest {}
        ConfirmationResponse { about: "confirmType", context: "context", accepted: "response" }

        SetSingleCharacterOption { option: "option", on: "optionValue" }
        SetCharacterOptions { 0: [Box::new(sent_options(f))] }
        AddShortCut { 0: [build!(f, Shortcut { index: "Index", object: "ObjectId", spell: "" })] }
        RemoveShortCut { index: "index" }
        AddSpellFavorite { spell: "spellId", place: "spellBarPositionId", bar: "spellBarId" }
        RemoveSpellFavorite { spell: "spellId", bar: "spellBarId" }
        SpellbookFilter { filters: "filters" }
        SetDesiredComponentLevel { class: "component_wcid", amount: "amount" }

        Talk { text: "message" }
        TalkDirect { text: "message", target: "targetGuid" }
        Tell { text: "message", name: "target" }
        Emote { text: "emote" }
        SoulEmote { text: "emote" }
        ChatChannel { channel: "groupChatType", text: "message" }
        AddChannel { channel: "chatChannelID" }
        RemoveChannel { channel: "chatChannelID" }
        ListChannels { channel: "chatChannelID" }
        SetAfkMode { on: "afk" }
        SetAfkMessage { text: "msg" }
        ModifyCharacterSquelch { on: "squelch", player: "playerGuid", name: "playerName", chat_type: "messageType" }
        ModifyAccountSquelch { on: "squelch", name: "playerName" }
        ModifyGlobalSquelch { on: "squelch", chat_type: "messageType" }
        AddFriend { name: "friendName" }
        RemoveFriend { player: "friendGuid" }
        IndexChannels {} RemoveAllFriends {}

        ClearPlayerConsentList {} DisplayPlayerConsentList {}
        RemoveFromPlayerConsentList { name: "playerName" }
        AddPlayerPermission { name: "playerName" }
        RemovePlayerPermission { name: "playerName" }

        OpenTradeNegotiations { partner: "tradePartnerGuid" }
        AddToTrade { item: "itemGuid", place: "tradeSlot" }
        AcceptTrade {
            partner: "partnerGuid", stamp: "tradeStamp", status: "tradeStatus", initiator: "initiatorGuid",
            initiator_accepts: "initatorAccepts", partner_accepts: "partnerAccepts",
        }
        CloseTradeNegotiations {} DeclineTrade {} ResetTrade {}

        FellowshipCreate { name: "fellowshipName", share_experience: "shareXp" }
        FellowshipQuit { disband: "disbandFellowship" }
        FellowshipDismiss { player: "playerIdToDismiss" }
        FellowshipRecruit { player: "newMemberGuid" }
        FellowshipUpdateRequest { panel_open: "panelOpen" }
        FellowshipAssignNewLeader { player: "newLeaderID" }
        FellowshipChangeOpenness { open: "isOpen" }

        SwearAllegiance { player: "targetGuid" }
        BreakAllegiance { player: "targetGuid" }
        BreakAllegianceBoot { name: "playerName", whole_account: "accountBoot" }
        AllegianceUpdateRequest { panel_open: "uiPanel" }
        AllegianceInfoRequest { name: "playerName" }
        SetAllegianceName { name: "allegianceName" }
        SetAllegianceOfficer { name: "playerName", level: "officerLevel" }
        RemoveAllegianceOfficer { name: "officerName" }
        SetAllegianceOfficerTitle { level: "level", title: "title" }
        DoAllegianceLockAction { action: "action" }
        DoAllegianceHouseAction { action: "action" }
        SetAllegianceApprovedVassal { name: "playerName" }
        AllegianceChatGag { name: "playerName", on: "enabled" }
        AllegianceChatBoot { name: "playerName", reason: "reason" }
        AddAllegianceBan { name: "playerName" }
        RemoveAllegianceBan { name: "playerName" }
        SetMotd { text: "motd" }
        QueryAllegianceName {} ClearAllegianceName {} ListAllegianceOfficers {} ClearAllegianceOfficers {}
        ListAllegianceOfficerTitles {} ClearAllegianceOfficerTitles {} ListAllegianceBans {} QueryMotd {}
        ClearMotd {}

        BuyHouse { crystal: "slumlord", items: "items" }
        RentHouse { crystal: "slumlord", items: "items" }
        QueryLord { crystal: "lord" }
        ListAvailableHouses { house_type: "houseType" }
        SetOpenHouseStatus { open: "openHouse" }
        SetHooksVisibility { visible: "visible" }
        AddPermanentGuest { name: "guestName" }
        RemovePermanentGuest { name: "guestName" }
        ChangeStoragePermission { name: "guestName", allowed: "hasPermission" }
        BootSpecificHouseGuest { name: "playerName" }
        ModifyAllegianceGuestPermission { allowed: "add" }
        ModifyAllegianceStoragePermission { allowed: "add" }
        HouseQuery {} AbandonHouse {} RequestFullGuestList {} RemoveAllPermanentGuests {}
        AddAllStoragePermission {} RemoveAllStoragePermission {} BootEveryone {}

        ChessJoin { board: "boardGuid", team: "color" }
        ChessMove { from: "from", to: "to" }
        ChessStalemate { offered: "stalemate" }
        ChessQuit {} ChessMovePass {}
    };
    ClientMessage::Action { sequence: get(f, "sequence"), action }
}

fn amounts(f: &mut Value, item: &str) -> Vec<ItemAmount> {
    each(f, "items", |f| ItemAmount { amount: get(f, "amount"), item: get(f, item) })
}

takes! { |f|
    NewCharacter {
        account: [{
            assert_eq!(get_hex(f, "constant1").unwrap(), [1, 0, 0, 0]);
            get(f, "account")
        }],
        heritage: "Heritage", gender: "Gender", looks: "Appearance", template: "TemplateOption",
        strength: "StrengthAbility", endurance: "EnduranceAbility", coordination: "CoordinationAbility",
        quickness: "QuicknessAbility", focus: "FocusAbility", willpower: "SelfAbility", slot: "CharacterSlot",
        class: "ClassId", skills: "SkillAdvancementClasses", name: "Name", start_area: "StartArea",
        admin: "IsAdmin", sentinel: "IsSentinel", checksum: [None],
    }
    NewLooks {
        eyes: "Eyes", nose: "Nose", mouth: "Mouth", hair_color: "HairColor", eye_color: "EyeColor",
        hair_style: "HairStyle",
        headgear: [build!(f, Garment { style: "HeadgearStyle", color: "HeadgearColor" })],
        shirt: [build!(f, Garment { style: "ShirtStyle", color: "ShirtColor" })],
        trousers: [build!(f, Garment { style: "PantsStyle", color: "PantsColor" })],
        footwear: [build!(f, Garment { style: "FootwearStyle", color: "FootwearColor" })],
        skin_shade: "SkinHue", hair_shade: "HairHue", headgear_shade: "HeadgearHue", shirt_shade: "ShirtHue",
        trousers_shade: "PantsHue", footwear_shade: "FootwearHue",
    }
    DataVersions { language: "clientLanguage", files: "ItersWithKeys", more_files: [None], flags: [None] }
    Iterations {
        file: [build!(f, DataFile { kind: "DatFileType", id: "DatFileId" })], count: "List.Iterations",
        runs: "List.Ints",
    }
}

impl Take for RoomRequest {
    fn take(f: &mut Value) -> Self {
        let request = build! { f, RoomRequest {
            context: "contextId", room: "channelID", text: "message", sender: "senderID", kind: "chatType",
        } };
        assert_eq!(["responseID", "methodID"].map(|key| get::<u32>(f, key)), [2, 2]);
        assert_eq!(["extraDataSize", "hResult"].map(|key| get::<u32>(f, key)), [12, 0]);
        let envelope = "size chatBlobType chatBlobDispatchType targetType targetID transportType \
            transportID cookie payloadSize";
        let words = envelope.split(' ').enumerate();
        words.fold(request, |request, (index, key)| with_word(request, index, f, key))
    }
}
