//! The world file: who stands where. `docs/world-file.md` describes every key.

mod assortment;
mod check;
mod kind;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use kind::*;
use portalspace_base::{CellId, RecordId};
use serde::Deserialize;

const VERSION: i64 = 1;

/// A world file, checked in itself. [`Sandbox::new`](crate::Sandbox::new) checks it against the
/// data. The default is an empty world.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorldFile {
    #[serde(rename = "version")]
    _version: i64,
    pub(crate) name: String,
    pub(crate) welcome: Option<String>,
    pub(crate) start: Spot,
    pub(crate) marketplace: Option<Spot>,
    pub(crate) player: Newcomer,
    pub(crate) veteran: Option<Veteran>,
    pub(crate) spells: Vec<Spell>,
    pub(crate) kinds: BTreeMap<String, Arc<Kind>>,
    #[serde(rename = "place")]
    pub(crate) placements: Vec<Placement>,
}

/// What is wrong with a world file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    #[error("{0}")]
    Syntax(String),
    #[error("the world file must begin with `version = {VERSION}`")]
    NoVersion,
    #[error("the world file is of version {0}, and this program reads version {VERSION}")]
    Version(i64),
    /// `at` is the part of the file, such as `kinds.door`.
    #[error("{}: {problem}", at.escape_debug())]
    Invalid { at: String, problem: String },
}

impl WorldError {
    /// The parser's own report has the whole line, which is of no use when that is long.
    fn syntax(text: &str, error: &toml::de::Error) -> Self {
        const LONG_LINE_BYTES: usize = 200;
        const QUOTED_CHARACTERS: usize = 40;
        let report = error.to_string();
        match error.span().and_then(|span| text.split_at_checked(span.start)) {
            Some((before, after)) if report.lines().any(|line| line.len() > LONG_LINE_BYTES) => {
                let line = 1 + before.matches('\n').count();
                let quote: String =
                    after.chars().take_while(|&c| c != '\n').take(QUOTED_CHARACTERS).collect();
                Self::Syntax(format!("line {line}, at {quote:?}: {}", error.message()))
            }
            _ => Self::Syntax(report),
        }
    }

    pub(crate) fn invalid(at: &str, problem: impl Into<String>) -> Self {
        Self::Invalid { at: at.into(), problem: problem.into() }
    }
}

impl WorldFile {
    pub fn parse(text: &str) -> Result<Self, WorldError> {
        /// Read first, so that a later version's new keys are not reported as mistakes.
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<i64>,
        }
        let syntax = |error: toml::de::Error| WorldError::syntax(text, &error);
        match toml::from_str::<Versioned>(text).map_err(syntax)?.version {
            Some(VERSION) => {}
            Some(other) => return Err(WorldError::Version(other)),
            None => return Err(WorldError::NoVersion),
        }
        let mut file: Self = toml::from_str(text).map_err(syntax)?;
        file.check()?;
        file.stock_assorted_goods();
        Ok(file)
    }
}

impl Default for WorldFile {
    fn default() -> Self {
        Self {
            _version: VERSION,
            name: "Portalspace".into(),
            welcome: None,
            start: Spot { cell: CellId(0xA9B4_001B), at: vec![84.0, 60.0], heading: 0.0 },
            marketplace: None,
            player: Newcomer::default(),
            veteran: None,
            spells: Vec::new(),
            kinds: BTreeMap::new(),
            placements: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spot {
    pub(crate) cell: CellId,
    /// With no third number, on the ground.
    pub(crate) at: Vec<f32>,
    #[serde(default)]
    pub(crate) heading: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placement {
    pub(crate) kind: String,
    cell: CellId,
    at: Vec<f32>,
    #[serde(default)]
    heading: f32,
    pub(crate) name: Option<String>,
    #[serde(default = "whole::<1>")]
    pub(crate) count: u16,
    #[serde(default = "real::<30>")]
    pub(crate) respawn: f32,
}

impl Placement {
    pub(crate) fn spot(&self) -> Spot {
        Spot { cell: self.cell, at: self.at.clone(), heading: self.heading }
    }

    /// Its name in an error. `index` counts from 0.
    pub(crate) fn label(&self, index: usize) -> String {
        format!("place {} ({})", index + 1, self.kind)
    }
}

/// What every character begins with.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Newcomer {
    pub(crate) kit: Vec<Lot>,
    pub(crate) wields: Vec<String>,
    pub(crate) extra_health: u16,
    pub(crate) extra_mana: u16,
    pub(crate) experience: u32,
    pub(crate) needs_components: bool,
    pub(crate) garment_setup: RecordId,
    pub(crate) corpse_icon: RecordId,
}

/// What a character of an account whose name begins with "veteran" has besides.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Veteran {
    pub(crate) experience: u32,
    /// It is added to every attribute and vital.
    pub(crate) boost: u16,
    /// They are trained for nothing, by the game's numbers, and begin `boost` points higher.
    pub(crate) skills: Vec<u32>,
    pub(crate) kit: Vec<Lot>,
    /// The kinds that the rest of the `items` are made from, and the kind of pack that takes them.
    pub(crate) loot: Vec<String>,
    pub(crate) items: u16,
    pub(crate) pack: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a kind's key, or { kind = KEY, count = N }")]
pub(crate) enum Lot {
    One(String),
    Stack { kind: String, count: u16 },
}

impl Lot {
    pub(crate) fn parts(&self) -> (&str, u16) {
        match self {
            Self::One(kind) => (kind, 1),
            Self::Stack { kind, count } => (kind, *count),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spell {
    pub(crate) id: u16,
    /// How many spells, from `id` on, have this effect.
    #[serde(default = "whole::<1>")]
    pub(crate) count: u16,
    /// Only a veteran knows it.
    #[serde(default)]
    pub(crate) veteran: bool,
    pub(crate) words: Option<String>,
    /// The spell bar, from 1, that a new character has it on.
    pub(crate) bar: Option<u8>,
    #[serde(default = "whole::<5>")]
    pub(crate) mana: u16,
    pub(crate) effect: Effect,
}

impl Spell {
    pub(crate) fn ids(&self) -> std::ops::Range<u32> {
        self.id.into()..u32::from(self.id) + u32::from(self.count)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Effect {
    Bolt {
        projectile: String,
        damage: Range,
        #[serde(default = "real::<15>")]
        speed: f32,
    },
    Heal {
        health: Range,
    },
    Enchant(Boost),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boost {
    pub(crate) raises: Raises,
    pub(crate) by: u16,
    /// Replaces the duration that the data gives.
    pub(crate) seconds: Option<u16>,
}

/// By the game's number for it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Raises {
    Attribute(u32),
    Skill(u32),
}

/// The least and the most.
pub(crate) type Range = [u16; 2];

// Defaults, in the only form that serde takes.
fn whole<const N: u16>() -> u16 {
    N
}

fn real<const N: u16>() -> f32 {
    N.into()
}

fn range<const LEAST: u16, const MOST: u16>() -> Range {
    [LEAST, MOST]
}
