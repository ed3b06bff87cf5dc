//! The game's tables, as ACE shows them.

use portalspace_base::scene::{Appearance, PaletteRange, PartSwap, TextureSwap};
use portalspace_dat::*;

use crate::ace::{BUCKETS, each, keyed};

fn letters(text: &str) -> Vec<char> {
    text.chars().collect()
}

describe! { s;
    Iterations {
        TotalIterations: s.count(),
        Ints: Table::from_iter(s.runs.iter().map(|&(first, length)| (first, -(length as i32)))),
    }
    CharGen { StarterAreas: s.start_areas, HeritageGroups: s.heritages }
    StartArea { Name: s.name, Locations: s.positions }
    Heritage {
        Name: s.name, IconImage: s.icon, SetupID: s.setup, EnvironmentSetupID: s.backdrop,
        AttributeCredits: s.attribute_credits, SkillCredits: s.skill_credits,
        PrimaryStartAreas: s.primary_start_areas, SecondaryStartAreas: s.secondary_start_areas,
        Skills: s.skill_costs, Templates: s.professions, Genders: s.sexes,
    }
    SkillCost { SkillNum: s.skill, NormalCost: s.trained, PrimaryCost: s.specialised }
    Profession {
        Name: s.name, IconImage: s.icon, Title: s.title, Strength: s.attributes[0],
        Endurance: s.attributes[1], Coordination: s.attributes[2], Quickness: s.attributes[3],
        Focus: s.attributes[4], Self: s.attributes[5], NormalSkillsList: s.trained_skills,
        PrimarySkillsList: s.specialised_skills,
    }
    Sex {
        Name: s.name, Scale: s.scale_percent, SetupID: s.setup, SoundTable: s.sound_table,
        IconImage: s.icon, BasePalette: s.base_palette, SkinPalSet: s.skin,
        PhysicsTable: s.script_table, MotionTable: s.motion_table, CombatTable: s.combat_table,
        BaseObjDesc: s.appearance, HairColorList: s.hair_colours, HairStyleList: s.hair_styles,
        EyeColorList: s.eye_colours, EyeStripList: s.eyes, NoseStripList: s.noses,
        MouthStripList: s.mouths, HeadgearList: s.headgear, ShirtList: s.shirts,
        PantsList: s.trousers, FootwearList: s.footwear, ClothingColorsList: s.clothing_colours,
    }
    HairStyle { IconImage: s.icon, Bald: s.bald, AlternateSetup: s.setup, ObjDesc: s.appearance }
    Eyes { IconImage: s.icon, IconImageBald: s.bald_icon, ObjDesc: s.appearance, ObjDescBald: s.bald_appearance }
    FacePart { IconImage: s.icon, ObjDesc: s.appearance }
    Garment { Name: s.name, ClothingTable: s.clothing_table, WeenieDefault: s.class }
    Appearance {
        PaletteID: s.base_palette, SubPalettes: s.palettes, TextureChanges: s.textures,
        AnimPartChanges: s.parts,
    }
    PaletteRange {
        SubID: s.palette, Offset: 8 * u32::from(s.offset),
        NumColors: 8 * (u32::from(s.length.wrapping_sub(1)) + 1),
    }
    TextureSwap { PartIndex: s.part, OldTexture: s.old, NewTexture: s.new }
    PartSwap { PartIndex: s.part, PartID: s.mesh }
    SkillTable { SkillBaseHash: s.skills }
    Skill {
        Description: s.description, Name: s.name, IconId: s.icon, TrainedCost: s.trained_cost,
        SpecializedCost: s.specialised_cost, Category: s.category, MinLevel: s.min_training,
        ChargenUse: u8::from(s.offered_at_creation), Formula: s.formula, UpperBound: s.upper_bound,
        LowerBound: s.lower_bound, LearnMod: s.learning_rate,
        UpgradeCostFromTrainedToSpecialized: s.specialised_cost - s.trained_cost,
    }
    Formula {
        W: s.bonus, X: s.weights[0], Y: s.weights[1], Z: s.divisor, Attr1: s.attributes[0],
        Attr2: s.attributes[1],
    }
    VitalTable {
        MaxHealth: object!(Formula: s.health), MaxStamina: object!(Formula: s.stamina),
        MaxMana: object!(Formula: s.mana),
    }
    ExperienceTable {
        AttributeXpList: s.attributes, VitalXpList: s.vitals, TrainedSkillXpList: s.trained_skills,
        SpecializedSkillXpList: s.specialised_skills, CharacterLevelXPList: s.levels,
        CharacterLevelSkillCreditList: s.skill_credits,
    }
    SpellTable {
        Spells: s.spells,
        SpellSet: keyed(&s.sets, |tiers| object!(
            SpellSetTiers: keyed(tiers, |spells| object!(Spells: *spells)),
            HighestTier: tiers.iter().map(|tier| tier.0).max())),
    }
    Spell {
        Name: s.name, Desc: s.description, School: s.school, Icon: s.icon, Category: s.category,
        Bitfield: s.flags.bits(), BaseMana: s.mana, BaseRangeConstant: s.range,
        BaseRangeMod: s.range_per_skill, Power: s.power, SpellEconomyMod: s.economy,
        FormulaVersion: s.formula_version, ComponentLoss: s.component_loss, MetaSpellType: s.kind,
        MetaSpellId: s.id, Duration: s.enchantment.map(|e| e.duration),
        DegradeModifier: s.enchantment.map(|e| e.degrade_modifier),
        DegradeLimit: s.enchantment.map(|e| e.degrade_limit), PortalLifetime: s.portal_seconds,
        Formula: Vec::from_iter(s.components.into_iter().filter(|&slot| slot != 0)),
        CasterEffect: s.caster_effect, TargetEffect: s.target_effect, FizzleEffect: s.fizzle_effect,
        RecoveryInterval: s.recovery_interval, RecoveryAmount: s.recovery_amount,
        DisplayOrder: s.display_order, NonComponentTargetType: s.target_types, ManaMod: s.mana_per_target,
    }
    ComponentTable { SpellComponents: s.components }
    Component {
        Name: s.name, Category: s.category, Icon: s.icon, Type: s.kind, Gesture: s.gesture,
        Time: s.gesture_seconds, Text: s.syllable, CDM: s.burn_rate,
    }
    Wave { Header: hex::encode(&s.header), Data: hex::encode(&s.data) }
    SoundTable { Unknown: s.root_key, SoundHash: s.root_choices, Data: s.sounds }
    Sound { Data: s.choices, Unknown: s.child_count }
    SoundChoice { SoundId: s.wave, Priority: s.priority, Probability: s.probability, Volume: s.volume }
    CombatTable { CMT: s.manoeuvres }
    Manoeuvre {
        Style: s.stance, AttackHeight: s.height, AttackType: s.attack_type,
        MinSkillLevel: s.min_skill, Motion: s.motion,
    }
    ChatPoseTable { ChatPoseHash: s.poses, ChatEmoteHash: s.emotes }
    Emote { MyEmote: s.to_self, OtherEmote: s.to_others }
    ContractTable { Contracts: s.contracts }
    Contract {
        Version: s.version, ContractId: s.id, ContractName: s.name, Description: s.description,
        DescriptionProgress: s.progress, NameNPCStart: s.giver, NameNPCEnd: s.receiver,
        QuestflagStamped: s.stamped_flag, QuestflagStarted: s.started_flag,
        QuestflagFinished: s.finished_flag, QuestflagProgress: s.progress_flag,
        QuestflagTimer: s.timer_flag, QuestflagRepeatTime: s.repeat_flag,
        LocationNPCStart: s.giver_position, LocationNPCEnd: s.receiver_position, LocationQuestArea: s.area,
    }
    TabooTable { TabooTableEntries: s.audiences }
    TabooList { Unknown1: s.unknown.0, Unknown2: s.unknown.1, BannedPatterns: s.patterns }
    NameFilter { LanguageData: s.languages }
    NameRules {
        MaximumSameCharactersInARow: s.max_repeats, MaximumVowelsInARow: s.max_vowels_in_a_row,
        FirstNCharactersMustHaveAVowel: s.first_vowel_within, VowelContainingSubstringLength: s.vowel_every,
        ExtraAllowedCharacters: s.extra_characters, CompoundLetterGroups: s.compound_letters,
    }
    // ACE reads an entry's table id as two empty lists.
    StringTable {
        Language: s.version, Unknown: BUCKETS,
        StringTableData: each(&s.entries, |(id, entry)| object!(
            Id: *id, VarNames: entry.table.some(), Vars: entry.table.some(), Strings: entry.pieces,
            Comments: entry.variables, Unknown: u8::from(entry.names_variables))),
    }
    Passage { CharBuffer: s.text }
    NameMap { BaseEnumMap: s.base, NumberingType: BUCKETS, IdToStringMap: s.names }
    IdMap {
        ClientEnumToID: s.ids, ClientEnumToName: s.names, ServerEnumToID: s.server_ids,
        ServerEnumToName: s.server_names, ClientIDNumberingType: BUCKETS,
        ClientNameNumberingType: BUCKETS, ServerIDNumberingType: BUCKETS, ServerNameNumberingType: BUCKETS,
    }
    LanguageInfo {
        Version: s.version, Base: s.radix, NumDecimalDigits: s.decimal_digits,
        LeadingZero: s.leading_zero, GroupingSize: s.group_size, Numerals: letters(&s.numerals),
        DecimalSeperator: letters(&s.decimal_separator), GroupingSeperator: letters(&s.group_separator),
        NegativeNumberFormat: letters(&s.negative_format), IsZeroSingular: s.singulars[0] != 0,
        IsOneSingular: s.singulars[1] != 0, IsNegativeOneSingular: s.singulars[2] != 0,
        IsTwoOrMoreSingular: s.singulars[3] != 0, IsNegativeTwoOrLessSingular: s.singulars[4] != 0,
        TreasurePrefixLetters: letters(&s.treasure_prefix_letters),
        TreasureMiddleLetters: letters(&s.treasure_middle_letters),
        TreasureSuffixLetters: letters(&s.treasure_suffix_letters),
        MalePlayerLetters: letters(&s.male_letters), FemalePlayerLetters: letters(&s.female_letters),
        ImeEnabledSetting: s.input_method[0], SymbolColor: s.input_method[1],
        SymbolColorText: s.input_method[2], SymbolHeight: s.input_method[3],
        SymbolTranslucence: s.input_method[4], SymbolPlacement: s.input_method[5],
        CandColorBase: s.input_method[6], CandColorBorder: s.input_method[7],
        CandColorText: s.input_method[8], CompColorInput: s.input_method[9],
        CompColorTargetConv: s.input_method[10], CompColorConverted: s.input_method[11],
        CompColorTargetNotConv: s.input_method[12], CompColorInputErr: s.input_method[13],
        CompTranslucence: s.input_method[14], CompColorText: s.input_method[15],
        OtherIME: s.input_method[16], WordWrapOnSpace: u8::from(s.wraps_at_spaces),
        AdditionalSettings: letters(&s.other_settings), AdditionalFlags: s.other_flags,
    }
}
