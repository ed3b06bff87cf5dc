//! The spellbook, the eight spell bars that the server keeps, casting, and the spells in force.

use portalspace_base::{Guid, RecordId};
use portalspace_dat::{ComponentTable, IdMap, Spell, SpellFlags, SpellTable};
use portalspace_protocol::message::{Action, CombatMode, GameEvent, ItemType, ServerMessage};
use serde::{Deserialize, Serialize};

use super::{Session, Stance, components};
use crate::{ChatKind, Class, Control, character::Active};

pub const SPELL_BARS: usize = 8;
/// By the game's numbers, from 1.
const SCHOOLS: [&str; 5] = ["War", "Life", "Item", "Creature", "Void"];

/// The kinds of spell that recall the caster or summon a portal. They are listed as being for a
/// portal, but ACE takes only a creature as their target.
const RECALL_AND_SUMMONING: [u32; 2] = [6, 7];

/// A spell to cast.
#[derive(Clone, Copy)]
pub(super) struct Casting {
    pub(super) spell: u32,
    /// The wand that holds the spell, unless it comes from the spellbook.
    pub(super) wand: Option<Guid>,
    /// With none, the spell and the selection decide.
    pub(super) target: Option<Guid>,
}

pub(super) struct Magic {
    /// The tapers in a spell's formula differ from one account to the next.
    pub(super) account: String,
    bar: usize,
}

impl Magic {
    pub(super) fn new(account: &str) -> Self {
        Self { account: account.into(), bar: 0 }
    }
}

/// Bars and places count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SpellCommand {
    ShowBar(usize),
    /// Puts a spell on the bar that is showing, or moves it there; with no place, at the end.
    Add {
        spell: u32,
        place: Option<usize>,
    },
    /// Takes a spell off the bar that is showing.
    Remove(u32),
    /// Takes a spell out of the spellbook for good.
    Forget(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
}

/// A spell in force on the player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ActiveSpell {
    pub id: u32,
    pub name: String,
    pub icon: RecordId,
    pub beneficial: bool,
    /// A stronger or newer spell of its kind has taken its place, for as long as that lasts.
    pub surpassed: bool,
    /// `None` for what lasts as long as an item is worn, and for vitae.
    pub seconds_left: Option<f64>,
}

impl Session {
    /// The spellbook, in the game's order.
    pub fn spells(&self) -> Vec<SpellChoice> {
        let table = self.world.library.get::<SpellTable>(()).unwrap_or_default();
        let mut known: Vec<_> = self
            .character
            .known_spells()
            .filter_map(|id| Some((table.spells.get(&id)?, id)))
            .collect();
        known.sort_unstable_by_key(|&(spell, id)| (spell.display_order, id));
        known.into_iter().map(|(spell, id)| choice(id, spell)).collect()
    }

    /// The number of the bar that is showing, and its spells.
    pub fn spell_bar(&self) -> (usize, Vec<SpellChoice>) {
        let (bar, unlisted) = (self.magic.bar, Spell::default());
        let table = self.world.library.get::<SpellTable>(()).unwrap_or_default();
        // One that the table lacks keeps its place, or the keys would not match the picture.
        let describe = |&id| choice(id, table.spells.get(&id).unwrap_or(&unlisted));
        (bar, self.character.spell_bar(bar).iter().map(describe).collect())
    }

    /// The spell that is built into the wielded wand, and that wand.
    pub fn wand_spell(&self) -> Option<(Guid, SpellChoice)> {
        let (wand, id) = self.equipped().find_map(|it| Some((it.guid, it.own_spell()?)))?;
        let table = self.world.library.get::<SpellTable>(()).ok()?;
        Some((wand, choice(id, table.spells.get(&id)?)))
    }

    pub fn spell_description(&self, spell: u32) -> Option<String> {
        let table = self.world.library.get::<SpellTable>(()).ok()?;
        Some(table.spells.get(&spell)?.description.clone())
    }

    /// Harmful ones first, and then those that end soonest.
    pub fn enchantments(&self) -> Vec<ActiveSpell> {
        let mut all = self.character.enchantments.all().peekable();
        // Asking for the table is what fetches it.
        let table = all.peek().and_then(|_| self.world.library.get::<SpellTable>(()).ok());
        let describe = |(active, surpassed): (&Active, bool)| {
            let id = active.cast.spell.id.into();
            let spell = table.as_ref().and_then(|table| table.spells.get(&id));
            ActiveSpell {
                id,
                name: spell.map_or_else(|| format!("Spell {id}"), |spell| spell.name.clone()),
                icon: spell.map(|spell| spell.icon).unwrap_or_default(),
                beneficial: active.is_beneficial(),
                surpassed,
                seconds_left: active.seconds_left(self.now),
            }
        };
        let mut all: Vec<_> = all.map(describe).collect();
        let end = |it: &ActiveSpell| it.seconds_left.unwrap_or(f64::INFINITY);
        all.sort_by(|a, b| a.beneficial.cmp(&b.beneficial).then(end(a).total_cmp(&end(b))));
        all
    }

    /// Asks for the tables ahead of their first use. The spells' is large, and many never need it.
    pub(super) fn fetch_tables(&self) {
        self.sheet();
        let has_wand_spell = self.objects().any(|it| it.own_spell().is_some());
        if has_wand_spell || self.character.known_spells().next().is_some() {
            let library = &self.world.library;
            _ = (library.get::<SpellTable>(()), library.get::<ComponentTable>(()));
            _ = library.get::<IdMap>(IdMap::COMPONENT_CLASSES);
        }
    }

    pub(super) fn arrange_spells(&mut self, command: SpellCommand) {
        let bar = self.magic.bar;
        match command {
            SpellCommand::ShowBar(bar) if bar < SPELL_BARS => self.magic.bar = bar,
            SpellCommand::ShowBar(_) => self.out.toast("There is no such spell bar"),
            SpellCommand::Remove(spell) => self.take_off_bar(bar, spell),
            SpellCommand::Add { spell, .. } | SpellCommand::Forget(spell)
                if !self.character.known_spells().any(|known| known == spell) =>
            {
                self.out.toast("You do not know that spell")
            }
            // The server answers neither of the bars' messages, and ignores a spell that is there already.
            SpellCommand::Add { spell, place } => {
                self.take_off_bar(bar, spell);
                let spells = self.character.spell_bar_mut(bar);
                let place = place.unwrap_or(usize::MAX).min(spells.len());
                spells.insert(place, spell);
                self.out.act(Action::AddSpellFavorite {
                    spell,
                    place: place as u32,
                    bar: bar as u32,
                });
            }
            SpellCommand::Forget(spell) => self.send(Action::RemoveSpell { spell }),
        }
    }

    /// ACE would leave it on the bars.
    pub(super) fn forget_spell(&mut self, spell: u32) {
        (0..SPELL_BARS).for_each(|bar| self.take_off_bar(bar, spell));
        self.out.act(Action::RemoveSpell { spell });
    }

    pub(super) fn turn_spell_bar(&mut self, by: isize) {
        self.magic.bar = (self.magic.bar + SPELL_BARS).wrapping_add_signed(by) % SPELL_BARS;
    }

    /// In the magic stance, the spell bar borrows as many of the quick bar's keys as it needs.
    pub(super) fn spell_on_key(&self, control: Control) -> Option<u32> {
        let place = Control::SPELLS.iter().position(|&key| key == control)?;
        let spell = self.character.spell_bar(self.magic.bar).get(place).copied();
        spell.filter(|_| self.combat_bar().stance == Stance::Magic)
    }

    pub(super) fn cast_from_bar(&mut self, place: usize) {
        match self.character.spell_bar(self.magic.bar).get(place) {
            Some(&spell) => self.cast(spell),
            None => self.out.toast("No spell there on the bar"),
        }
    }

    /// Casts from the spellbook, or else from the wielded wand.
    pub(super) fn cast(&mut self, spell: u32) {
        let known = self.character.known_spells().any(|it| it == spell);
        let wand = self.equipped().find(|it| !known && it.own_spell() == Some(spell));
        self.begin_cast(Casting { spell, wand: wand.map(|it| it.guid), target: None });
    }

    pub(super) fn begin_cast(&mut self, casting: Casting) {
        let Casting { spell, wand, target } = casting;
        let table = self.world.library.get::<SpellTable>(()).unwrap_or_default();
        let Some(rules) = table.spells.get(&spell) else { return self.out.toast("No such spell") };
        if wand.is_none() && !self.character.known_spells().any(|it| it == spell) {
            return self.out.toast("You do not know that spell");
        } else if self.armed_for() != Stance::Magic {
            return self.out.toast("Wield a wand to cast spells");
        } else if self.combat_bar().stance != Stance::Magic {
            self.combat.spell = Some((casting, self.now));
            return self.out.act(Action::ChangeCombatMode { mode: CombatMode::MAGIC });
        }
        let on_caster = rules.flags.intersects(SpellFlags::SELF_TARGETED | SpellFlags::FELLOWSHIP)
            || RECALL_AND_SUMMONING.contains(&rules.kind) && rules.target_types != 0;
        let target = match target {
            _ if on_caster => Some(self.player()),
            Some(target) => Some(target),
            None if rules.target_types == 0 => None,
            None => match self.target_for(rules) {
                None => return,
                found => found,
            },
        };
        let action = match (wand, target) {
            (Some(object), _) => {
                Action::UseWithTarget { object, target: target.unwrap_or(self.player()) }
            }
            (None, Some(target)) => Action::CastTargetedSpell { target, spell },
            (None, None) => Action::CastUntargetedSpell { spell },
        };
        self.interaction.expect_answer(self.now);
        self.stop_and_send(action);
    }

    pub(super) fn hear_magic(&mut self, message: &ServerMessage) {
        let ended = match message {
            ServerMessage::Event { event: GameEvent::MagicRemoveEnchantment(one), .. } => {
                std::slice::from_ref(one)
            }
            ServerMessage::Event {
                event: GameEvent::MagicRemoveMultipleEnchantments(all), ..
            } => all,
            _ => return,
        };
        let table = self.world.library.get::<SpellTable>(()).unwrap_or_default();
        for spell in ended.iter().filter_map(|it| table.spells.get(&it.id.into())) {
            let text = format!("{} has worn off.", spell.name);
            self.log(ChatKind::Magic, text);
        }
    }

    fn target_for(&mut self, spell: &Spell) -> Option<Guid> {
        if is_harmful(spell) {
            return self.enemy();
        }
        // The server passes a spell for weapons or armour on from a creature to what it wears.
        let fits = |class| class == Class::Player || !is_for_creatures(spell);
        let chosen = self.selection().filter(|it| fits(it.class())).map(|it| it.guid());
        if chosen.is_none() && !spell.flags.contains(SpellFlags::BENEFICIAL) {
            self.out.toast("Select what to cast it on");
            return None;
        }
        chosen.or(Some(self.player()))
    }

    fn take_off_bar(&mut self, bar: usize, spell: u32) {
        if self.character.spell_bar(bar).contains(&spell) {
            self.character.spell_bar_mut(bar).retain(|&kept| kept != spell);
            self.out.act(Action::RemoveSpellFavorite { spell, bar: bar as u32 });
        }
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
    }
}

fn is_for_creatures(spell: &Spell) -> bool {
    spell.target_types & ItemType::CREATURE.bits() != 0
}

fn is_harmful(spell: &Spell) -> bool {
    is_for_creatures(spell)
        && !spell.flags.intersects(SpellFlags::BENEFICIAL | SpellFlags::SELF_TARGETED)
}
