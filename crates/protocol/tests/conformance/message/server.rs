//! What the vectors' fields say of each server message.

use std::io::Read;

use portalspace_protocol::message::*;
use serde_json::Value;

use super::fields::{Take, each, get, get_hex};

pub(super) fn expected(name: &str, f: &mut Value) -> ServerMessage {
    if let Some(update) = property_update(name, f) {
        return ServerMessage::UpdateProperty(update);
    }
    variant! { name, |f| ServerMessage:
        CharacterList { 0: "" }
        ServerName { online: "currentConnections", limit: "maxConnections", name: "serverName" }
        CharacterCreateResponse { result: "response", character: [created(f)] }
        "CharacterRestoreResponse" CharacterCreateResponse {
            result: [CreateResult::OK],
            character: [Some(build!(f, CharacterSummary {
                guid: "objectGuid", name: "name", deletion_seconds: "secondsDisabled",
            }))],
        }
        CharacterDelete {}
        CharacterError { 0: "error" }
        CharacterEnterWorldServerReady {}
        CharacterLogOff {}
        AccountBoot { reason: "Reason" }
        AccountBanned { seconds_left: "secondsRemaining", reason: "Reason" }

        "DDD_Interrogation" DddInterrogation {
            0: [Interrogation { product: if get(f, "allow_highres_dat") { 5 } else { 1 }, ..Default::default() }],
        }
        "DDD_BeginDDD" DddBegin { total_bytes: "totalFileSize", patches: [patches(f)] }
        "DDD_DataMessage" DddData { 0: "" }
        "DDD_ErrorMessage" DddError { record_type: "resourceType", record: "dataId", error: "errorType" }
        "DDD_EndDDD" DddEnd {}

        PlayerCreate { player: "guid" }
        ObjectCreate { 0: "" }
        UpdateObject { 0: "" }
        ObjectDelete { object: "worldObject.Guid", instance: "worldObject.Sequences.ObjectInstance" }
        ObjDescEvent {
            object: "Guid", appearance: "ObjDesc", instance: "Sequences.ObjectInstance",
            sequence: "Sequences.ObjectVisualDesc",
        }
        SetState {
            object: "worldObject.Guid", state: "state", instance: "worldObject.Sequences.ObjectInstance",
            sequence: "worldObject.Sequences.ObjectState",
        }
        ParentEvent {
            parent: "creature.Guid", child: "wieldedSelectableItem.Guid",
            location: "wieldedSelectableItem.ParentLocation", placement: "wieldedSelectableItem.Placement",
            instance: "creature.Sequences.ObjectInstance",
            sequence: "wieldedSelectableItem.Sequences.ObjectPosition",
        }
        PickupEvent {
            object: "targetItem.Guid", instance: "targetItem.Sequences.ObjectInstance",
            sequence: "targetItem.Sequences.ObjectPosition",
        }
        InventoryRemoveObject { object: "worldObject.Guid" }
        SetStackSize {
            sequence: "worldObject.Sequences.UpdatePropertyInt", object: "worldObject.Guid",
            size: "worldObject.StackSize", value: "worldObject.Value",
        }

        UpdatePosition { 0: "" }
        "Motion" UpdateMotion {
            object: "Guid", instance: "Sequences.ObjectInstance", sequence: "Sequences.ObjectMovement",
            server_control: "Sequences.ObjectServerControl", movement: "MovementData",
        }
        VectorUpdate {
            object: "Guid", velocity: "Velocity", spin: "Omega", instance: "Sequences.ObjectInstance",
            sequence: "Sequences.ObjectVector",
        }
        PlayerTeleport { teleport: "player.Sequences.ObjectTeleport" }
        AutonomousPosition {
            object: "worldObject.Guid", frame: "worldObject.Location", contact: [true],
            sequences: [build!(f, ReportSequences {
                instance: "worldObject.Sequences.ObjectInstance",
                server_control: "worldObject.Sequences.ObjectServerControl",
                teleport: "worldObject.Sequences.ObjectTeleport",
                force_position: "worldObject.Sequences.ObjectForcePosition",
            })],
        }

        Sound { object: "guid", sound: "soundId", volume: "volume" }
        PlayEffect { object: "guid", script: "scriptId", intensity: "speed" }
        AdminEnvirons { change: "environChange" }

        "ServerMessage" SystemChat { text: "message", chat_type: "chatMessageType" }
        HearSpeech { text: "messageText", sender_name: "senderName", sender: "senderID", chat_type: "chatMessageType" }
        HearRangedSpeech {
            text: "messageText", sender_name: "senderName", sender: "senderID", range: "range",
            chat_type: "chatMessageType",
        }
        EmoteText { sender: "senderId", sender_name: "senderName", text: "emoteText" }
        SoulEmote { sender: "senderId", sender_name: "senderName", text: "emoteText" }
        PlayerKilled { text: "deathMessage", victim: "victimId", killer: "killerId" }
        TurbineChat { 0: "" }

        PrivateUpdateSkill { sequence: "Sequences.UpdateSkill", id: "Skill", skill: "" }
        PrivateUpdateAttribute { sequence: "Sequences.UpdateAttribute", id: "Attribute", attribute: "" }
        PrivateUpdateVital { sequence: "Sequences.UpdateAttribute2ndLevel", id: "Vital", vital: "" }
        PublicUpdateVital {
            sequence: "worldObject.Sequences.UpdateAttribute2ndLevel", object: "worldObject.Guid", id: "attribute",
            vital: [Vital {
                raised: build!(f, Attribute { ranks: "ranks", start: "baseValue", experience: "totalInvestment" }),
                current: get(f, "currentValue"),
            }],
        }
        "PrivateUpdateAttribute2ndLevel" CurrentVital {
            sequence: "worldObject.Sequences.UpdateAttribute2ndLevel", id: "vital", current: "current",
        }
    }
}

/// The vectors give a patch's contents as they were before compression.
pub(super) fn inflated(mut message: ServerMessage) -> ServerMessage {
    if let ServerMessage::DddData(Some(PatchRecord { compressed: true, bytes, .. })) = &mut message
    {
        let packed = std::mem::take(bytes);
        let (size, stream) = packed.split_first_chunk().unwrap();
        flate2::read::ZlibDecoder::new(stream).read_to_end(bytes).unwrap();
        assert_eq!(bytes.len(), u32::from_le_bytes(*size) as usize);
    }
    message
}

fn property_update(name: &str, f: &mut Value) -> Option<PropertyUpdate> {
    let kind = name.strip_prefix("PrivateUpdate").or_else(|| name.strip_prefix("PublicUpdate"))?;
    let property = match kind {
        "PropertyInt" => Property::Int(get(f, "property"), get(f, "value")),
        "PropertyInt64" => Property::Int64(get(f, "property"), get(f, "value")),
        "PropertyBool" => Property::Bool(get(f, "property"), get(f, "value")),
        "PropertyFloat" => Property::Float(get(f, "property"), get(f, "value")),
        "PropertyString" => Property::String(get(f, "property"), get(f, "value")),
        "PropertyDataID" => Property::Record(get(f, "property"), get(f, "value")),
        "PropertyInstanceID" => Property::Object(get(f, "property"), get(f, "value")),
        "InstanceId" => Property::Object(get(f, "property"), get(f, "instanceGuid")),
        "Position" => Property::Position(get(f, "positionType"), get(f, "pos")),
        _ => return None,
    };
    let only_counter = f["worldObject"]["Sequences"].as_object_mut()?.values_mut().next()?;
    let sequence = u8::take(only_counter);
    Some(PropertyUpdate { sequence, object: get(f, "worldObject.Guid"), property })
}

fn created(f: &mut Value) -> Option<CharacterSummary> {
    let guid = get::<Option<_>>(f, "guid")?;
    Some(CharacterSummary { guid, name: get(f, "charName"), deletion_seconds: 0 })
}

fn patches(f: &mut Value) -> Vec<Patch> {
    let patches = each(f, "missingIterations", |f| {
        let (file, records) = (get(f, "DatDatabaseType"), get(f, "files"));
        // The client fetches landscape only as it needs it, so ACE just has it drop the old.
        let (download, discard) =
            if file == DataFile::CELL { (vec![], records) } else { (records, vec![]) };
        Patch { file, iteration: get(f, "iteration"), download, discard }
    });
    assert_eq!(get::<u32>(f, "totalMissingIterations") as usize, patches.len());
    patches
}

takes! { |f|
    CharacterList {
        characters: "characters", slots: "max_chars_per_account", account: "Account",
        has_chat_rooms: "use_turbine_chat",
    }
    CharacterSummary {
        guid: "Id", deletion_seconds: [get::<bool>(f, "PendingDelete").into()],
        name: [if get(f, "IsPlussed") { "+" } else { "" }.to_owned() + &get::<String>(f, "Name")],
    }
    PatchRecord {
        file: "DatDatabaseType", record_type: "fileType", record: "datFileId", iteration: "Iteration",
        compressed: "isCompressed", bytes: [get_hex(f, "contents").unwrap()],
    }
}

impl Take for DataFile {
    fn take(f: &mut Value) -> Self {
        match String::take(f).as_str() {
            "Portal" => Self::PORTAL,
            "Cell" => Self::CELL,
            "Language" => Self::LANGUAGE,
            "HighRes" => Self::HIGH_RES,
            other => panic!("no data file is called {other}"),
        }
    }
}

impl Take for RoomMessage {
    fn take(f: &mut Value) -> Self {
        assert_eq!(get::<u32>(f, "chatNetworkBlobDispatchType"), 1);
        match get::<u32>(f, "chatNetworkBlobType") {
            1 => build! { f, RoomMessage::Said {
                room: "channel", sender_name: "senderName", text: "message", sender: "senderID", kind: "chatType",
            } },
            5 => Self::Accepted { context: get(f, "contextId") },
            other => panic!("no chat message has type {other}"),
        }
    }
}
