//! What the vectors' fields say of a character's figures and settings, and of appraisals.

use portalspace_base::{Position, codec::Codec};
use portalspace_protocol::message::*;
use serde_json::Value;

use super::fields::{Take, each, get, get_hex, or_default, with_word};

takes! { |f|
    PlayerDescription {
        weenie_type: "WeenieType", properties: "", attributes: "",
        skills: [each(f, "Skills", |f| (get(f, "Skill"), get(f, ""))).into_iter().collect()],
        spells: [each(f, "KnownSpells", |f| (get(f, ""), 2.0)).into_iter().collect()],
        enchantments: [unless_empty(f, "Enchantments")], options: "", inventory: "Inventory", equipped: "EquippedObjects",
    }
    Properties {
        ints: "PropertiesInt", int64s: "PropertiesInt64", bools: "PropertiesBool", floats: "PropertiesFloat",
        strings: [player_strings(f)], records: "PropertiesDID", objects: "PropertiesIID",
        positions: [get::<Option<Position>>(f, "LastOutsideDeath")
            .map(|at| (PositionProperty::LAST_OUTDOOR_DEATH, at)).into_iter().collect()],
    }
    Attributes {
        primary: [[1, 2, 3, 4, 5, 6].map(|id| get(entry(f, "Attribute", id), ""))],
        health: [get(entry(f, "Vital", VitalId::MAX_HEALTH.0), "")],
        stamina: [get(entry(f, "Vital", VitalId::MAX_STAMINA.0), "")],
        mana: [get(entry(f, "Vital", VitalId::MAX_MANA.0), "")],
    }
    Attribute { ranks: "Ranks", start: "StartingValue", experience: "ExperienceSpent" }
    Vital { raised: "", current: "Current" }
    Skill {
        ranks: "Ranks", training: "AdvancementClass", experience: "ExperienceSpent", start: "InitLevel",
        last_difficulty: [or_default(f, "ResistanceAtLastCheck")],
        last_used: [or_default(f, "LastUsedTime")],
    }
    EquippedItem { item: "Guid", slots: "CurrentWieldedLocation", coverage: "ClothingPriority" }
    CharacterOptions {
        options: "CharacterOptions1", shortcuts: [unless_empty(f, "Shortcuts")],
        spell_bars: "SpellBars", window_layout: [get_hex(f, "GameplayOptions")],
        desired_components: [unless_empty(f, "FillComponents")],
        spellbook_filters: "SpellbookFilters", more_options: "CharacterOptions2", timestamp_format: [None],
        unused: [None],
    }
    Shortcut { index: "Index", object: "ObjectId", spell: "Spell" }
    LayeredSpell { id: "SpellId", layer: "Layer" }
    Enchantments {
        multiplying: "Multiplicative", adding: "Additive", cooldowns: "Cooldown",
        vitae: [only_one(get(f, "Vitae"))],
    }
    Enchantment {
        spell: [build!(f, LayeredSpell { id: "SpellID", layer: "Layer" })], category: "SpellCategory",
        power: "PowerLevel", start: "StartTime", duration: "Duration", caster: "CasterGuid",
        degrade_rate: "DegradeModifier", degrade_limit: "DegradeLimit", last_degraded: "LastTimeDegraded",
        effect: "StatModType", key: "StatModKey", amount: "StatModValue",
        spell_set: [get::<bool>(f, "HasSpellSetID").then(|| get(f, "SpellSetID"))],
    }
    Contract {
        version: "Version", id: "ContractId", stage: "Stage", done_in: "TimeWhenDone",
        repeats_in: "TimeWhenRepeats",
    }
    BarberChoices {
        base_palette: [either(f, "PaletteBaseDID", "PaletteBaseId")], head: "HeadObjectDID",
        hair_texture: "HairTexture", default_hair_texture: "DefaultHairTexture",
        eyes_texture: "EyesTextureDID", default_eyes_texture: "DefaultEyesTextureDID",
        nose_texture: "NoseTextureDID", default_nose_texture: "DefaultNoseTextureDID",
        mouth_texture: "MouthTextureDID", default_mouth_texture: "DefaultMouthTextureDID",
        skin_palette: "SkinPaletteDID", hair_palette: "HairPaletteDID", eyes_palette: "EyesPaletteDID",
        setup: "SetupTableId", option: [either(f, "option1", "option_bound")],
        spare_option: [or_default(f, "option_unk")],
    }

    Appraisal flags "Flags" {
        success: "Success", ints: "PropertiesInt", int64s: "PropertiesInt64", bools: "PropertiesBool",
        floats: "PropertiesFloat", strings: "PropertiesString", records: "PropertiesDID", spells: "SpellBook",
        armor: "ArmorProfile", creature: "CreatureProfile", weapon: "WeaponProfile", hook: "HookProfile",
        armor_highlights: [highlights(f, "ArmorHighlight", "ArmorColor")],
        weapon_highlights: [highlights(f, "WeaponHighlight", "WeaponColor")],
        resistance_highlights: [highlights(f, "ResistHighlight", "ResistColor")],
        armor_levels: "ArmorLevels",
    }
    CreatureProfile flags "Flags" {
        health: "Health", max_health: "HealthMax", attributes: [(!f["Strength"].is_null()).then(|| get(f, ""))],
        highlights: [highlights(f, "AttributeHighlights", "AttributeColors")],
    }
    CreatureAttributes {
        primary: [["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"].map(|key| get(f, key))],
        stamina: "Stamina", mana: "Mana", max_stamina: "StaminaMax", max_mana: "ManaMax",
    }
    ArmorProfile {
        slash: "SlashingProtection", pierce: "PiercingProtection", bludgeon: "BludgeoningProtection",
        cold: "ColdProtection", fire: "FireProtection", acid: "AcidProtection", nether: "NetherProtection",
        electric: "LightningProtection",
    }
    WeaponProfile {
        damage_type: "DamageType", speed: "WeaponTime", skill: "WeaponSkill", damage: "Damage",
        variance: "DamageVariance", damage_factor: "DamageMod", length: "WeaponLength",
        max_velocity: "MaxVelocity", offense: "WeaponOffense", estimated_velocity: "MaxVelocityEstimated",
    }
    HookProfile { flags: "Flags", valid_slots: "ValidLocations", ammo_type: "AmmoType" }
    ArmorLevels {
        head: "Head", chest: "Chest", abdomen: "Abdomen", upper_arms: "UpperArm", lower_arms: "LowerArm",
        hands: "Hand", upper_legs: "UpperLeg", lower_legs: "LowerLeg", feet: "Foot",
    }
    UnusedOptions flags "genericQualitiesHeader" {
        ints: [skipped_table(f, "IntStats")], bools: [skipped_table(f, "BoolStats")],
        others: [skipped_table(f, "StringStats")],
        strings: [listed_table(f, "FloatStats", |f| (from_hex(f, "key"), get(f, "value")))],
    }
}

/// The options as a client sends them, which the vectors name differently.
pub(super) fn sent_options(f: &mut Value) -> CharacterOptions {
    let shortcut = |f: &mut Value| {
        let spell: u32 = get(f, "Spell");
        let spell = LayeredSpell { id: spell as u16, layer: (spell >> 16) as u16 };
        Shortcut { index: get(f, "Index"), object: get(f, "ObjectId"), spell }
    };
    let mut spell_bars = vec![get(f, "tab1Spells")];
    for key in ["MultiSpellList", "ExtendedMultiSpellLists", "SpellLists8"] {
        spell_bars.extend(get::<Vec<_>>(f, key));
    }
    let options = build! { f, CharacterOptions {
        options: "characterOptions1Flag",
        shortcuts: [(!f["shortcuts"].is_null()).then(|| each(f, "shortcuts", shortcut))],
        spell_bars: [spell_bars], window_layout: [get_hex(f, "gameplayOptions")],
        desired_components: [listed_table(f, "desiredComponents", |f| (get(f, "component"), get(f, "amount")))],
        spellbook_filters: "spellbookFilters", more_options: "characterOptions2Flag",
        timestamp_format: "TimestampFormat", unused: "GenericQualitiesData",
    } };
    with_word(options, 0, f, "flags")
}

/// The vectors list a player's omitted tables as empty.
fn unless_empty<T: Take + Default + PartialEq>(f: &mut Value, key: &str) -> Option<T> {
    Some(get(f, key)).filter(|value| *value != T::default())
}

fn only_one<T>(mut list: Vec<T>) -> Option<T> {
    assert!(list.len() <= 1);
    list.pop()
}

fn listed_table<K, V>(
    f: &mut Value,
    key: &str,
    entry: impl FnMut(&mut Value) -> (K, V),
) -> Option<Table<K, V>> {
    (!f[key].is_null()).then(|| each(f, key, entry).into_iter().collect())
}

fn skipped_table(f: &mut Value, key: &str) -> Option<Table<u32, u32>> {
    listed_table(f, key, |f| from_hex(f, ""))
}

fn from_hex<T: Codec>(f: &mut Value, path: &str) -> T {
    T::from_bytes(&get_hex(f, path).unwrap()).unwrap()
}

/// A field that the two directions name differently.
fn either<T: Take>(f: &mut Value, server: &str, client: &str) -> T {
    get::<Option<T>>(f, server).unwrap_or_else(|| get(f, client))
}

/// The entry with that id in the list of attributes or of vitals.
fn entry<'a>(f: &'a mut Value, kind: &str, id: u32) -> &'a mut Value {
    let list = f[format!("{kind}s")].as_array_mut().unwrap();
    let entry = list.iter_mut().find(|entry| entry[kind] == id).unwrap();
    entry[kind].take();
    entry
}

fn player_strings(f: &mut Value) -> Table<StringProperty, String> {
    let mut strings: Table<_, String> = get(f, "PropertiesString");
    if let (true, Some(name)) = (get(f, "NameGetsPlus"), strings.get(StringProperty::NAME)) {
        strings.insert(StringProperty::NAME, format!("+{name}"));
    }
    strings
}

fn highlights(f: &mut Value, enchanted: &str, improved: &str) -> Option<Highlights> {
    let enchanted = get::<Option<_>>(f, enchanted)?;
    Some(Highlights { enchanted, improved: get(f, improved) })
}
