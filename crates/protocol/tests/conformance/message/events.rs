//! What the vectors' fields say of each event.

use portalspace_protocol::message::*;
use serde_json::Value;

use super::fields::{Take, each, get, or_default};

pub(super) fn expected(name: &str, f: &mut Value) -> ServerMessage {
    let (player, sequence) = (get(f, "SessionPlayerGuid"), get(f, "GameEventSequence"));
    let event = variant! { name, |f| GameEvent:
        PlayerDescription { 0: "" }
        CharacterTitle { current: "CharacterTitleId", titles: "titles" }
        UpdateTitle { title: "title", display: "setAsDisplayTitle" }
        StartBarber { 0: "" }
        QueryAgeResponse { name: "targetName", age: "age" }
        PingResponse {}
        SendClientContractTrackerTable { 0: "ContractTrackerTable" }
        SendClientContractTracker { contract: "", delete: "DeleteContract", display: "SetAsDisplayContract" }

        UseDone { error: "errorType" }
        WeenieError { error: "errorType" }
        WeenieErrorWithString { error: "errorType", text: "message" }
        PopupString { text: "message" }
        CommunicationTransientString { text: "message" }
        CharacterConfirmationRequest { about: "confirmationType", context: "context", text: "text" }
        CharacterConfirmationDone { about: "confirmationType", context: "contextId" }
        MiscPortalStormBrewing { extent: "extent" }
        MiscPortalStormImminent { extent: "extent" }
        MiscPortalStorm {}
        "MiscPortalstormSubsided" MiscPortalStormSubsided {}

        InventoryPutObjInContainer {
            item: "itemToBeContained.Guid", container: "container.Guid",
            place: "itemToBeContained.PlacementPosition", kind: "itemToBeContained.ContainerType",
        }
        WieldObject { item: "objectId", slots: "newLocation" }
        InventoryPutObjectIn3D { item: "worldObject.Guid" }
        InventoryServerSaveFailed { item: "itemGuid", error: "errorType" }
        ViewContents { container: "Guid", items: "Inventory" }
        CloseGroundContainer { container: "container.Guid" }
        ApproachVendor { 0: "" }
        IdentifyObjectResponse { object: "Guid", appraisal: "" }
        QueryItemManaResponse { item: "target", mana: "mana", success: "success" }
        SalvageOperationsResult { skill: "skill", results: "results", bonus_percent: "augBonus" }

        BookDataResponse { 0: "" }
        BookModifyPageResponse { book: "bookGuid", page: "page", success: "success" }
        BookAddPageResponse { book: "bookGuid", page: "page", success: "success" }
        BookDeletePageResponse { book: "bookGuid", page: "page", success: "success" }
        BookPageDataResponse {
            book: "bookID", index: "pageIndex",
            page: [{
                let anyone_may_edit = get(f, "pageData.IgnoreAuthor");
                page(&mut f["pageData"], anyone_may_edit, "Password is cheese")
            }],
        }
        GetInscriptionResponse {
            object: "worldObject.Guid", text: "worldObject.Inscription", player: [player],
            scribe_name: "worldObject.ScribeName", scribe_account: "worldObject.ScribeAccount",
        }

        CombatCommenceAttack {}
        AttackDone { error: "errorType" }
        AttackerNotification {
            defender: "defenderName", damage_type: "damageType", severity: [get::<f32>(f, "percent").into()],
            damage: "damage", critical: "criticalHit", conditions: "attackConditions",
        }
        DefenderNotification {
            attacker: "attackerName", damage_type: "damageType", severity: [get::<f32>(f, "percent").into()],
            damage: "damage", body_part: "damageLocation", critical: "criticalHit",
            conditions: "attackConditions",
        }
        EvasionAttackerNotification { defender: "defenderName" }
        EvasionDefenderNotification { attacker: "attackerName" }
        VictimNotification { text: "deathMessage" }
        KillerNotification { text: "deathMessage" }
        UpdateHealth { object: "objectid", health: "health" }

        MagicUpdateSpell { 0: [build!(f, LayeredSpell { id: "spellId", layer: "layer" })] }
        MagicRemoveSpell { 0: [build!(f, LayeredSpell { id: "spellId", layer: "layer" })] }
        MagicUpdateEnchantment { 0: "enchantment" }
        MagicRemoveEnchantment { 0: [build!(f, LayeredSpell { id: "spellID", layer: "layer" })] }
        MagicDispelEnchantment { 0: [build!(f, LayeredSpell { id: "spellID", layer: "layer" })] }
        MagicUpdateMultipleEnchantments { 0: "enchantments" }
        MagicRemoveMultipleEnchantments { 0: "spells" }
        MagicDispelMultipleEnchantments { 0: "spells" }
        MagicPurgeEnchantments {}
        MagicPurgeBadEnchantments {}

        Tell {
            text: "messageText", sender_name: "senderName", sender: "senderID", target: "targetID",
            chat_type: "chatMessageType",
        }
        ChannelBroadcast { channel: "chatChannel", sender_name: "senderName", text: "messageText" }
        ChannelList { names: "playerNames" }
        ChannelIndex { lists: [staff_channels(f)] }
        SetTurbineChatChannels { 0: "" }
        "SetSquelchDB" SetSquelches { 0: "" }
        FriendsListUpdate { friends: "friends", change: "updateType" }

        FellowshipFullUpdate { 0: [f.get("fellows").is_some().then(|| get(f, ""))] }
        FellowshipUpdateFellow {
            player: "player.Guid", change: "fellowUpdateType",
            fellow: [Fellow { shares_loot: if get(f, "shareLoot") { 2 } else { 0 }, ..get(f, "player") }],
        }
        FellowshipFellowUpdateDone {}
        FellowshipQuit { player: "playerId" }
        FellowshipDismiss { player: "dismissedPlayer.Guid" }
        FellowshipDisband {}
        AllegianceUpdate { rank: "rank", allegiance: "profile" }
        "AllegianceAllegianceUpdateDone" AllegianceUpdateDone { error: "errorType" }
        AllegianceLoginNotification { player: "playerGuid", online: "isLoggedIn" }
        AllegianceInfoResponse { player: "playerGuid", allegiance: "profile" }

        RegisterTrade { initiator: "initiator", partner: "partner", stamp: [0] }
        CloseTrade { reason: "endTradeReason" }
        AddToTrade { item: "objectGuid", side: "tradeSide", place: [0] }
        AcceptTrade { player: "whoAccepted" }
        DeclineTrade { player: "whoDeclined" }
        ResetTrade { player: "whoReset" }
        TradeFailure { item: "objectGuid", error: "reason" }
        ClearTradeAcceptance {}

        HouseProfile { crystal: "crystal", profile: "profile" }
        HouseData { 0: "data" }
        HouseStatus { error: "weenieError" }
        UpdateRentTime { time: [0] }
        UpdateRentPayment { rent: [vec![]] }
        HouseUpdateRestrictions {
            sequence: "obj.Sequences.UpdateRestrictionDB", house: "obj.Guid", restrictions: "restrictions",
        }
        "UpdateHAR" UpdateHouseAccess { 0: "" }
        HouseTransaction { error: [WeenieError(2)] }
        AvailableHouses { house_type: "type", cells: "locations", total: "totalAvailable" }

        JoinGameResponse { board: "boardGuid", team: "color" }
        StartGame { board: "boardGuid", team: "color" }
        MoveResponse { board: "boardGuid", result: "result" }
        OpponentTurn { board: "boardGuid", team: "moveData.Color", turn: "moveData" }
        OpponentStalemate { board: "boardGuid", team: "color", offered: "stalemate" }
        GameOver { board: "boardGuid", winner: "teamWinner" }
    };
    ServerMessage::Event { player, sequence, event }
}

takes! { |f|
    ContainedItem { item: "Guid", kind: "ContainerType" }
    Shop {
        vendor: "Guid", item_types: "MerchandiseItemTypes", min_value: "MerchandiseMinValue",
        max_value: "MerchandiseMaxValue", deals_in_magic: "DealMagicalItems", buy_rate: "BuyPrice",
        sell_rate: "SellPrice", currency: "AlternateCurrency", currency_held: "altCurrencyAmount",
        currency_name: "pluralName", items: "items",
    }
    ShopItem { stock: "stackSize", item: "Guid", info: "WeenieDesc" }
    Salvage { material: "MaterialType", workmanship: "Workmanship", units: "Units" }
    Book {
        book: "bookID", page_count: [get(&mut f.clone(), "maxPages")], max_pages: "maxPages",
        max_page_length: "maxChars", pages: [pages(f)], inscription: "inscription", scribe: "authorId",
        scribe_name: "authorName",
    }

    ChatRooms {
        allegiance: "allegiance", general: [2], trade: [3], looking_for_group: [4], roleplay: [5],
        olthoi: [10], society: "society", all_societies: [[7, 8, 9]],
    }
    Squelches { accounts: [Table::default()], characters: "CharactersPlus", everybody: "Globals" }
    Squelch { filters: "Filters", name: "PlayerName", whole_account: "Account" }
    Friend {
        player: "FriendId", online: "isOnline", appears_offline: [false], name: "friendName",
        friends: [vec![]], friend_of: [vec![]],
    }
    Fellowship {
        fellows: [each(f, "fellows", |f| (get(f, "Guid"), get(f, ""))).into_iter().collect()],
        name: "FellowshipName", leader: "FellowshipLeaderGuid", shares_experience: "ShareXP",
        shares_evenly: "EvenShare", open: "Open", locked: "IsLocked", departed: "DepartedMembers",
        locks: "FellowshipLocks",
    }
    Fellow {
        level: "Level", max_health: "HealthMax", max_stamina: "StaminaMax", max_mana: "ManaMax",
        health: "Health", stamina: "Stamina", mana: "Mana", shares_loot: [0x10], name: "Name",
    }
    FellowshipLock {
        unknown: [["Unknown_1", "Unknown_2", "Unknown_3"].map(|key| get(f, key))], time: "Timestamp",
        sequence: "Sequence",
    }
    Allegiance {
        member_count: "totalMembers", follower_count: "totalVassals",
        details: [AllegianceDetails {
            chat_room: or_default(f, "chatRoomID"), hometown: or_default(f, "bindPoint"),
            name: or_default(f, "allegianceName"), ..Default::default()
        }],
        members: [each(f, "records", |f| (or_default(f, "treeParent"), get(f, "")))],
    }
    AllegianceMember {
        player: "characterID", experience_waiting: "cpCached", experience_passed_up: "cpTithed", flags: "",
        gender: "gender", heritage: "hg", rank: "rank", level: "level", loyalty: "loyalty",
        leadership: "leadership", time_online: [0], time_sworn: [0], name: "name",
    }
    ChessMove { kind: "Type", player: "PlayerGuid", from: "From", to: "To", piece: "PieceGuid" }

    HouseAccess flags "Version" {
        flags: "Bitmask", monarch: "MonarchID", guests: "GuestList", roommates: "Roommates",
    }
    Guest { may_use_storage: "ItemStoragePermission", name: "GuestName" }
    HouseProfile {
        dwelling: "DwellingID", owner: "OwnerID", flags: "Bitmask", min_level: "MinLevel",
        max_level: "MaxLevel", min_rank: "MinAllegRank", max_rank: "MaxAllegRank",
        rent_free: "MaintenanceFree", house_type: "Type", owner_name: "OwnerName", price: "Buy", rent: "Rent",
    }
    HouseData {
        bought_at: "BuyTime", rent_from: "RentTime", house_type: "Type", rent_free: "MaintenanceFree",
        price: "Buy", rent: "Rent", position: "Position",
    }
    HousePayment { needed: "Num", paid: "Paid", class: "WeenieID", name: "Name", plural_name: "PluralName" }
}

impl Take for MemberFlags {
    fn take(f: &mut Value) -> Self {
        let mut flags = Self::HAS_AGE | Self::HAS_LEVEL;
        flags.set(Self::ONLINE, get(f, "LoggedIn"));
        flags.set(Self::PASSES_UP_EXPERIENCE, get(f, "MayPassupExperience"));
        flags
    }
}

fn pages(f: &mut Value) -> Vec<Page> {
    let anyone_may_edit = get(f, "ignoreAuthor");
    each(f, "pageData", |f| page(f, anyone_may_edit, "beer good"))
}

/// `dummy_account` is what ACE tells an ordinary player in place of the author's account.
fn page(f: &mut Value, anyone_may_edit: bool, dummy_account: &str) -> Page {
    build! { f, Page {
        author: "AuthorId", author_name: "AuthorName", anyone_may_edit: [anyone_may_edit], text: "PageText",
        author_account: [get::<Option<_>>(f, "AuthorAccount").unwrap_or(dummy_account.to_owned())],
    } }
}

fn staff_channels(f: &mut Value) -> Vec<Vec<String>> {
    let roles = [
        ("IsAdmin", "Abuse Admin Audit Av1 Av2 Av3 Sentinel Help"),
        ("IsSentinel", "Abuse Audit Av1 Av2 Av3 Sentinel Help"),
        ("IsAdvocate", "Abuse Av1 Av2 Av3 Help"),
    ];
    let held = roles.into_iter().filter(|(role, _)| get(f, role));
    held.map(|(_, names)| names.split(' ').map(str::to_owned).collect()).collect()
}
