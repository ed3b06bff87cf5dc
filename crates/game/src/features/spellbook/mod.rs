//! The spellbook, the eight spell bars that the server keeps, and the spells in force. Casting is
//! part of the player's activity.

pub(crate) mod components;
pub(crate) mod expiry;
pub(crate) mod filter;

use portalspace_base::{Guid, RecordId, SharedSort};
use portalspace_dat::{ComponentTable, IdMap, Spell, SpellFlags, SpellTable};
use portalspace_protocol::message::{Action, GameEvent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::{components::MOST_STOCKED, filter::SpellGroup};
use super::activity::is_harmful;
use crate::{ChatKind, Search, character::Active, context::Context};

pub const SPELL_BARS: usize = 8;
/// By the game's numbers, from 1.
const SCHOOLS: [&str; 5] = ["War", "Life", "Item", "Creature", "Void"];

pub(crate) struct Spellbook {
    /// The tapers in a spell's formula differ from one account to the next.
    account: String,
    /// The bar that is showing.
    bar: usize,
}

/// Bars and places count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SpellCommand {
    ShowBar(usize),
    /// Puts a spell on the bar that is showing, or moves it there; with no place, at the end.
    Add {
        spell: u32,
        #[ts(optional = nullable)]
        place: Option<usize>,
    },
    /// Takes a spell off the bar that is showing.
    Remove(u32),
    /// Takes a spell out of the spellbook for good.
    Forget(u32),
    /// Narrows the spellbook's list to a school or a level as well, or no longer.
    Filter(SpellGroup),
    /// Sets how many of a component a restock brings the player up to.
    Stock {
        component: u32,
        amount: u32,
    },
    /// Raises each component's amount to what is carried.
    StockAsCarried,
}

/// Whom a spell is cast on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SpellTarget {
    Caster,
    Fellowship,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "Spell")]
pub struct SpellChoice {
    pub id: u32,
    pub name: String,
    pub icon: RecordId,
    pub school: &'static str,
    /// From 1 to 8, or 0 for none.
    pub level: u32,
    /// Before mana conversion.
    pub mana: u32,
    /// It is cast at an enemy.
    pub harmful: bool,
    pub target: SpellTarget,
    /// It helps whatever it is cast on.
    pub beneficial: bool,
    /// Of the spells in force that share a category, only the one of most `power` counts.
    pub category: u32,
    /// It is also the difficulty, against which the skill of its school is tried.
    pub power: u32,
    /// How long it lasts, or 0 if it is no enchantment.
    pub seconds: u32,
}

/// A spell in force on the player.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Enchantment")]
pub struct ActiveSpell {
    pub id: u32,
    pub name: String,
    pub icon: RecordId,
    pub beneficial: bool,
    /// A stronger or newer spell of its kind has taken its place, for as long as that lasts.
    pub surpassed: bool,
    /// `None` for what lasts as long as an item is worn, and for vitae.
    pub seconds_left: Option<f64>,
    pub category: u32,
    pub power: u32,
}

impl SpellChoice {
    /// One that the table lacks has only its id.
    pub(crate) fn of(id: u32, table: &SpellTable) -> Self {
        choice(id, table.spells.get(&id).unwrap_or(&Spell::default()))
    }
}

impl Spellbook {
    pub(crate) fn new(account: &str) -> Self {
        Self { account: account.into(), bar: 0 }
    }

    /// The spellbook, in the game's order.
    pub(crate) fn spells(cx: &Context) -> Vec<SpellChoice> {
        Self::known(&|_| true, cx).into_iter().filter_map(|id| Self::spell(id, cx)).collect()
    }

    /// Those that the character's filter lists and a search finds by name, in the game's order.
    pub(crate) fn find(search: &Search, cx: &Context) -> Vec<u32> {
        let filter = cx.character.spell_filter();
        let is_wanted = |spell: &Spell| {
            filter.lists(SpellGroup::School(spell.school))
                && filter.lists(SpellGroup::Level(components::level(spell)))
                && search.matches(&spell.name)
        };
        Self::known(&is_wanted, cx)
    }

    pub(crate) fn spell(id: u32, cx: &Context) -> Option<SpellChoice> {
        Some(choice(id, cx.world.library.get::<SpellTable>(()).ok()?.spells.get(&id)?))
    }

    fn known(is_wanted: &dyn Fn(&Spell) -> bool, cx: &Context) -> Vec<u32> {
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let place =
            |id| Some((table.spells.get(&id).filter(|it| is_wanted(it))?.display_order, id));
        let mut known: Vec<_> = cx.character.known_spells().filter_map(place).collect();
        known.sort_unstable();
        known.into_iter().map(|(_, id)| id).collect()
    }

    /// The spells of the bar that is showing.
    pub(crate) fn on_bar(&self, cx: &Context) -> Vec<u32> {
        cx.character.spell_bar(self.bar).to_vec()
    }

    /// The number of the bar that is showing, and its spells.
    pub(crate) fn bar(&self, cx: &Context) -> (usize, Vec<SpellChoice>) {
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        // One that the table lacks keeps its place, or the keys would not match the picture.
        let describe = |&id| SpellChoice::of(id, &table);
        (self.bar, cx.character.spell_bar(self.bar).iter().map(describe).collect())
    }

    /// The spell that is built into the wielded wand, and that wand.
    pub(crate) fn wand_spell(cx: &Context) -> Option<(Guid, SpellChoice)> {
        let (wand, id) = cx.world.equipped().find_map(|it| Some((it.guid, it.own_spell()?)))?;
        let table = cx.world.library.get::<SpellTable>(()).ok()?;
        Some((wand, choice(id, table.spells.get(&id)?)))
    }

    pub(crate) fn description(spell: u32, cx: &Context) -> Option<String> {
        let table = cx.world.library.get::<SpellTable>(()).ok()?;
        Some(table.spells.get(&spell)?.description.clone())
    }

    /// Harmful ones first, and then those that end soonest.
    pub(crate) fn enchantments(cx: &Context) -> Vec<ActiveSpell> {
        let mut all = cx.character.enchantments.all().peekable();
        // Asking for the table is what fetches it.
        let table = all.peek().and_then(|_| cx.world.library.get::<SpellTable>(()).ok());
        let describe = |(active, surpassed): (&Active, bool)| {
            let id = active.cast.spell.id.into();
            let spell = table.as_ref().and_then(|table| table.spells.get(&id));
            ActiveSpell {
                id,
                name: spell.map_or_else(|| format!("Spell {id}"), |spell| spell.name.clone()),
                icon: spell.map(|spell| spell.icon).unwrap_or_default(),
                beneficial: active.is_beneficial(),
                surpassed,
                seconds_left: active.seconds_left(cx.now),
                category: active.cast.category.into(),
                power: active.cast.power,
            }
        };
        let mut all: Vec<_> = all.map(describe).collect();
        let end = |it: &ActiveSpell| it.seconds_left.unwrap_or(f64::INFINITY);
        all.shared_sort_by(|a, b| a.beneficial.cmp(&b.beneficial).then(end(a).total_cmp(&end(b))));
        all
    }

    /// Asks for the tables ahead of their first use. The spells' is large, and many never need it.
    pub(crate) fn fetch_tables(cx: &Context) {
        let has_wand_spell = cx.world.objects().any(|it| it.own_spell().is_some());
        if has_wand_spell || cx.character.known_spells().next().is_some() {
            let library = &cx.world.library;
            _ = (library.get::<SpellTable>(()), library.get::<ComponentTable>(()));
            _ = library.get::<IdMap>(IdMap::COMPONENT_CLASSES);
        }
    }

    pub(crate) fn handle_command(&mut self, command: SpellCommand, cx: &mut Context) {
        let bar = self.bar;
        match command {
            SpellCommand::ShowBar(bar) if bar < SPELL_BARS => self.bar = bar,
            SpellCommand::ShowBar(_) => cx.out.refuse("There is no such spell bar"),
            SpellCommand::Remove(spell) => take_off_bar(bar, spell, cx),
            SpellCommand::Add { spell, .. } | SpellCommand::Forget(spell)
                if !cx.character.knows(spell) =>
            {
                cx.out.refuse("You do not know that spell")
            }
            // The server answers neither of the bars' messages, and ignores a spell that is there already.
            SpellCommand::Add { spell, place } => {
                take_off_bar(bar, spell, cx);
                let spells = cx.character.spell_bar_mut(bar);
                let place = place.unwrap_or(usize::MAX).min(spells.len());
                spells.insert(place, spell);
                cx.send(Action::AddSpellFavorite { spell, place: place as u32, bar: bar as u32 });
            }
            SpellCommand::Forget(spell) => cx.send(Action::RemoveSpell { spell }),
            SpellCommand::Filter(group) => {
                let filter = cx.character.spell_filter().toggled(group);
                cx.character.set_spell_filter(filter);
                cx.send(Action::SpellbookFilter { filters: filter.0 });
            }
            SpellCommand::Stock { component, amount } => Self::set_desired(component, amount, cx),
            SpellCommand::StockAsCarried => {
                for it in Self::components(false, cx).iter().filter(|it| it.carried > it.desired) {
                    Self::set_desired(it.id, it.carried.min(MOST_STOCKED), cx);
                }
            }
        }
    }

    /// The player has confirmed it. ACE would leave the spell on the bars.
    pub(crate) fn forget(spell: u32, cx: &mut Context) {
        for bar in 0..SPELL_BARS {
            take_off_bar(bar, spell, cx);
        }
        cx.send_confirmed(Action::RemoveSpell { spell });
    }

    pub(crate) fn turn_bar(&mut self, by: isize) {
        self.bar = (self.bar + SPELL_BARS).wrapping_add_signed(by) % SPELL_BARS;
    }

    /// The spell in a place on the bar that is showing.
    pub(crate) fn spell_at(&self, place: usize, cx: &Context) -> Option<u32> {
        cx.character.spell_bar(self.bar).get(place).copied()
    }

    pub(crate) fn handle_event(&self, event: &GameEvent, cx: &mut Context) {
        let ended = match event {
            GameEvent::MagicRemoveEnchantment(one) => std::slice::from_ref(one),
            GameEvent::MagicRemoveMultipleEnchantments(all) => all,
            _ => return,
        };
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        for spell in ended.iter().filter_map(|it| table.spells.get(&it.id.into())) {
            cx.out.log(ChatKind::Magic, format!("{} has worn off.", spell.name));
        }
    }
}

fn take_off_bar(bar: usize, spell: u32, cx: &mut Context) {
    if cx.character.spell_bar(bar).contains(&spell) {
        cx.character.spell_bar_mut(bar).retain(|&kept| kept != spell);
        cx.send(Action::RemoveSpellFavorite { spell, bar: bar as u32 });
    }
}

fn choice(id: u32, spell: &Spell) -> SpellChoice {
    SpellChoice {
        id,
        name: spell.name.clone(),
        icon: spell.icon,
        school: SCHOOLS.get(spell.school.wrapping_sub(1) as usize).copied().unwrap_or_default(),
        level: components::level(spell),
        mana: spell.mana,
        harmful: is_harmful(spell),
        beneficial: spell.flags.contains(SpellFlags::BENEFICIAL),
        category: spell.category,
        power: spell.power,
        seconds: spell.enchantment.map_or(0, |it| it.duration as u32),
        target: match spell.flags {
            flags if flags.contains(SpellFlags::FELLOWSHIP) => SpellTarget::Fellowship,
            flags if flags.contains(SpellFlags::SELF_TARGETED) => SpellTarget::Caster,
            _ => SpellTarget::Other,
        },
    }
}
