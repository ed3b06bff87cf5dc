//! What the vectors' fields say of objects and their movement.

use portalspace_base::{
    Frame, Position, RecordId,
    codec::Codec,
    scene::{Appearance, PaletteRange, PartSwap, TextureSwap},
};
use portalspace_protocol::message::*;
use serde_json::Value;

use super::fields::{Take, each, get, with_word};

takes! { |f|
    ObjectDescription { guid: "Guid", appearance: "ObjDesc", physics: "PhysicsDesc", info: "WeenieDesc" }
    Appearance {
        base_palette: [packed(f, "PaletteID").unwrap_or_default()],
        palettes: "SubPalettes", textures: "TextureChanges", parts: "AnimPartChanges",
    }
    PaletteRange { palette: [packed(f, "SubPaletteId").unwrap()], offset: "Offset", length: "Length" }
    TextureSwap {
        part: "PartIndex", old: [packed(f, "OldTexture").unwrap()], new: [packed(f, "NewTexture").unwrap()],
    }
    PartSwap { part: "Index", mesh: [packed(f, "AnimationId").unwrap()] }
    PhysicsInfo flags "PhysicsDescriptionFlag" {
        state: "PhysicsState", movement: "MovementData", placement: "Placement", position: "Location",
        motion_table: "MotionTableId", sound_table: "SoundTableId", script_table: "PhysicsTableId",
        setup: "SetupTableId",
        parent: [get::<Option<_>>(f, "WielderId").map(|object| Attachment { object, location: get(f, "ParentLocation") })],
        children: "Children", scale: "ObjScale", friction: "Friction", elasticity: "Elasticity",
        translucency: "Translucency", velocity: "Velocity", acceleration: "Acceleration", spin: "Omega",
        default_script: "DefaultScriptId", default_script_intensity: "DefaultScriptIntensity",
        sequences: "Sequences",
    }
    Attachment { object: "Guid", location: "LocationId" }
    ObjectSequences {
        position: "ObjectPosition", movement: "ObjectMovement", state: "ObjectState",
        vector: "ObjectVector", teleport: "ObjectTeleport", server_control: "ObjectServerControl",
        force_position: "ObjectForcePosition", appearance: "ObjectVisualDesc", instance: "ObjectInstance",
    }
    ObjectInfo flags "WeenieHeaderFlag" {
        flags: [object_flags(f)], name: "Name", class: "WeenieClassId",
        icon: [packed(f, "IconId").unwrap()], item_type: "ItemType", plural_name: "PluralName",
        item_capacity: "ItemCapacity", container_capacity: "ContainerCapacity", ammo_type: "AmmoType",
        value: "Value", usability: "ItemUseable", use_radius: "UseRadius", target_type: "TargetType",
        icon_effects: "UiEffects", combat_use: "CombatUse", uses_left: "Structure",
        max_uses: "MaxStructure", stack_size: "StackSize", max_stack_size: "MaxStackSize",
        container: "ContainerId", wielder: "WielderId", valid_slots: "ValidLocations",
        wielded_in: "CurrentWieldedLocation", coverage: "ClothingPriority", radar_color: "RadarColor",
        radar_behavior: "RadarBehavior", script: "Script", workmanship: "Workmanship",
        burden: "EncumbranceVal", spell: "SpellDID", house_owner: "HouseOwner",
        house_restrictions: "HouseRestrictions", hook_item_types: "HookItemType", monarch: "MonarchId",
        hook_type: "HookType", icon_overlay: [packed(f, "IconOverlayId")],
        icon_underlay: [packed(f, "IconUnderlayId")], material: "MaterialType", cooldown: "CooldownId",
        cooldown_seconds: "CooldownDuration", pet_owner: "PetOwner",
    }
    HouseRestrictions flags "Version" { open: "OpenStatus", monarch: "MonarchID", guests: "Table" }

    MotionState {
        actions: "Commands", style: [low_half(f, "CurrentStyle")], forward: [low_half(f, "ForwardCommand")],
        sidestep: [low_half(f, "SidestepCommand")], turn: [low_half(f, "TurnCommand")],
        forward_speed: "ForwardSpeed", sidestep_speed: "SidestepSpeed", turn_speed: "TurnSpeed",
    }
    MotionAction {
        command: [low_half(f, "MotionCommand").unwrap()], stamp: "ServerActionSequence",
        autonomous: "IsAutonomous", speed: "Speed",
    }
    MoveTo {
        cell: "Origin.CellID", point: "Origin.Position", flags: "MoveToParams.MovementParameters",
        distance: "MoveToParams.DistanceToObject", min_distance: "MoveToParams.MinDistance",
        fail_distance: "MoveToParams.FailDistance", speed: "MoveToParams.Speed",
        walk_run_threshold: "MoveToParams.WalkRunThreshold", heading: "MoveToParams.DesiredHeading",
        run_rate: "RunRate",
    }
    TurnTo { flags: "MovementParams", speed: "Speed", heading: "DesiredHeading" }
    MoveToState { motion: "RawMotionState", position: "Position", sequences: "", footing: "ContactLongJump" }
    RawMotion flags "PackedFlags" {
        actions: [each(f, "Commands", client_action)], hold_key: "CurrentHoldKey", style: "CurrentStyle",
        forward: "ForwardCommand", forward_hold_key: "ForwardHoldKey", forward_speed: "ForwardSpeed",
        sidestep: "SidestepCommand", sidestep_hold_key: "SidestepHoldKey", sidestep_speed: "SidestepSpeed",
        turn: "TurnCommand", turn_hold_key: "TurnHoldKey", turn_speed: "TurnSpeed",
    }
    ReportSequences {
        instance: "InstanceSequence", server_control: "ServerControlSequence",
        teleport: "TeleportSequence", force_position: "ForcePositionSequence",
    }
}

/// An id sent without its type byte. Record 0 of a type is sent as "none" is.
fn packed(f: &mut Value, key: &str) -> Option<RecordId> {
    get::<Option<RecordId>>(f, key).map(|id| if id.0 << 8 == 0 { RecordId::NONE } else { id })
}

fn low_half(f: &mut Value, key: &str) -> Option<u16> {
    get::<Option<u32>>(f, key).map(|command| command as u16)
}

/// The flags, less the one that announces a second presence word. Checks that word too.
fn object_flags(f: &mut Value) -> ObjectFlags {
    const HAS_SECOND_WORD: u32 = 0x400_0000;
    let keys = ["IconUnderlayId", "CooldownId", "CooldownDuration", "PetOwner"];
    let second: u32 = (0..).zip(keys).map(|(bit, key)| u32::from(!f[key].is_null()) << bit).sum();
    assert_eq!(get::<u32>(f, "WeenieHeaderFlag2"), second);
    let flags: u32 = get(f, "ObjectDescriptionFlags");
    assert_eq!(flags & HAS_SECOND_WORD != 0, second != 0);
    ObjectFlags::from_bits_retain(flags & !HAS_SECOND_WORD)
}

fn client_action(f: &mut Value) -> MotionAction {
    let stamp: u16 = get(f, "PackedSequence");
    build! { f, MotionAction {
        command: "MotionCommand", stamp: [stamp & 0x7FFF], autonomous: [stamp >= 0x8000], speed: "Speed",
    } }
}

impl Take for Movement {
    fn take(f: &mut Value) -> Self {
        let mut flags: MovementFlags = get(f, "MotionFlags");
        let kind = match get(f, "MovementType") {
            0u8 => {
                let state: MotionState = get(f, "Invalid.State");
                assert_eq!(state.to_bytes()[0] & 0x7F, get::<u8>(f, "Invalid.State.Flags"));
                let stick_to: Option<_> = get(f, "Invalid.StickyObject");
                assert_eq!(stick_to.is_some(), flags.contains(MovementFlags::STICKS));
                flags.remove(MovementFlags::STICKS);
                MovementKind::Motion { state, stick_to }
            }
            6 => {
                build! { f, MovementKind::MoveToObject { target: "MoveToObject.Target", to: "MoveToObject" } }
            }
            7 => MovementKind::MoveToPosition(get(f, "MoveToPosition")),
            8 => build! { f, MovementKind::TurnToObject {
                target: "TurnToObject.Target", heading: "TurnToObject.DesiredHeading",
                turn: "TurnToObject.TurnToParameters",
            } },
            9 => MovementKind::TurnToHeading(get(f, "TurnToHeading.TurnToParameters")),
            other => MovementKind::Other(other),
        };
        let style = low_half(f, "CurrentStyle").unwrap();
        Self { autonomous: get(f, "IsAutonomous"), flags, style, kind }
    }
}

impl Take for PositionUpdate {
    fn take(f: &mut Value) -> Self {
        let frame = build! { f, Frame { origin: "Origin.Position", rotation: "Rotation" } };
        let update = build! { f, PositionUpdate {
            object: "Guid", position: [Position { cell: get(f, "Origin.CellID"), frame }],
            grounded: [f["Flags"].as_u64().unwrap() & 0x4 != 0], velocity: "Velocity",
            placement: "PlacementID", instance: "Sequences.ObjectInstance",
            sequence: "Sequences.ObjectPosition", teleport: "Sequences.ObjectTeleport",
            force_position: "Sequences.ObjectForcePosition",
        } };
        with_word(update, 1, f, "Flags")
    }
}

impl Take for Jump {
    fn take(f: &mut Value) -> Self {
        for filler in ["objectGuid", "spellId"] {
            assert_eq!(get::<Option<u32>>(f, filler).unwrap_or(0), 0, "{filler}");
        }
        build! { f, Jump { extent: "Extent", velocity: "Velocity", position: "Position", sequences: "" } }
    }
}
