//! Casting a spell: entering the magic stance for it, waiting for the one before it, and choosing
//! whom it goes to.

use portalspace_base::Guid;
use portalspace_dat::{Spell, SpellFlags, SpellTable};
use portalspace_protocol::message::{Action, CombatMode, GameEvent, ItemType, WeenieError};

use super::{
    combat::{PATIENCE, Stance, armed_for},
    targeting,
};
use crate::{Class, Object, context::Context};

/// The kinds of spell that recall the caster or summon a portal. They are listed as being for a
/// portal, but ACE takes only a creature as their target.
const RECALL_AND_SUMMONING: [u32; 2] = [6, 7];

/// A spell to cast.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    pub(crate) spell: u32,
    /// The wand that holds the spell, unless it comes from the spellbook.
    pub(crate) wand: Option<Guid>,
    /// With none, the spell and the selection decide.
    pub(crate) target: Option<Guid>,
    /// It is one of a whole bar that is being cast.
    pub(crate) of_bar: bool,
}

/// How a spell ended.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Cast,
    Failed(WeenieError),
    /// It was never sent, or nothing came back.
    Unanswered,
}

#[derive(Default)]
pub(super) struct Casting {
    /// A spell that waits for the server to change mode, and since when.
    waiting: Option<(Cast, f64)>,
    /// The spell that the server is casting, and how that looks like ending.
    under_way: Option<(Cast, Outcome)>,
    /// The last spell asked for during that one. A later key replaces it, so that a heal never
    /// waits behind a row of bolts.
    queued: Option<Cast>,
}

impl Cast {
    /// From the spellbook, or else from the wielded wand.
    pub(crate) fn of(spell: u32, cx: &Context) -> Self {
        let known = cx.character.knows(spell);
        let wand = cx.world.equipped().find(|it| !known && it.own_spell() == Some(spell));
        Self { spell, wand: wand.map(|it| it.guid), target: None, of_bar: false }
    }
}

impl Casting {
    pub(super) fn is_idle(&self) -> bool {
        self.waiting.is_none() && self.under_way.is_none() && self.queued.is_none()
    }

    pub(super) fn has_queued(&self) -> bool {
        self.queued.is_some()
    }

    pub(super) fn has_unsent(&self) -> bool {
        self.waiting.is_some() || self.has_queued()
    }

    /// Gives the request to send, unless the spell is refused or must wait.
    pub(super) fn prepare(&mut self, cast: Cast, cx: &mut Context) -> Option<Action> {
        let Cast { spell, wand, target, .. } = cast;
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let rules = match table.spells.get(&spell) {
            None => Err("No such spell"),
            _ if wand.is_none() && !cx.character.knows(spell) => Err("You do not know that spell"),
            _ if armed_for(&cx.world) != Stance::Magic => Err("Wield a wand to cast spells"),
            Some(rules) => Ok(rules),
        };
        let rules = rules.map_err(|refusal| cx.out.refuse(refusal)).ok()?;
        if cx.character.stance() != Stance::Magic {
            self.waiting = Some((cast, cx.now));
            cx.send(Action::ChangeCombatMode { mode: CombatMode::MAGIC });
            return None;
        }
        let on_caster = rules.flags.intersects(SpellFlags::SELF_TARGETED | SpellFlags::FELLOWSHIP)
            || RECALL_AND_SUMMONING.contains(&rules.kind) && rules.target_types != 0;
        let target = match target {
            _ if on_caster => Some(cx.world.player),
            None if rules.target_types != 0 => Some(target_for(rules, cx)?),
            chosen => chosen,
        };
        if self.under_way.is_some() {
            // A friend is the one selected at the key. An enemy may have died by then.
            let target = target.filter(|_| cast.target.is_some() || !is_harmful(rules));
            self.queued = Some(Cast { target, ..cast });
            cx.out.toast(format!("Next: {}", rules.name));
            return None;
        }
        self.under_way = Some((cast, Outcome::Unanswered));
        Some(match (wand, target) {
            (Some(object), _) => {
                Action::UseWithTarget { object, target: target.unwrap_or(cx.world.player) }
            }
            (None, Some(target)) => Action::CastTargetedSpell { target, spell },
            (None, None) => Action::CastUntargetedSpell { spell },
        })
    }

    /// ACE tells of a fizzle, or of an unfit target, before a UseDone that says that all is well.
    pub(super) fn handle_event(&mut self, event: &GameEvent) {
        let Some((_, outcome)) = &mut self.under_way else { return };
        *outcome = match (event, *outcome) {
            (&GameEvent::UseDone { error: WeenieError::NONE }, Outcome::Unanswered) => {
                Outcome::Cast
            }
            (&GameEvent::UseDone { error: WeenieError::NONE }, failed) => failed,
            (&GameEvent::UseDone { error }, _)
            | (&GameEvent::WeenieError { error: error @ WeenieError::FIZZLED }, _) => {
                Outcome::Failed(error)
            }
            (GameEvent::CommunicationTransientString { .. }, Outcome::Unanswered) => {
                Outcome::Failed(WeenieError::NONE)
            }
            (_, unchanged) => unchanged,
        };
    }

    /// The spell that has just ended, or been given up.
    pub(super) fn take_ended(&mut self, cx: &Context) -> Option<(Cast, Outcome)> {
        let lapsed = self.waiting.take_if(|(_, since)| cx.now - *since > PATIENCE);
        (lapsed.map(|(cast, _)| (cast, Outcome::Unanswered)))
            .or_else(|| self.under_way.take_if(|_| !cx.requests.awaits_use_done()))
    }

    /// The spell that was waiting, once the server has changed the stance or ended the one before.
    pub(super) fn take_ready(&mut self, cx: &Context) -> Option<Cast> {
        let waiting = self.waiting.take_if(|_| cx.character.stance() == Stance::Magic);
        waiting.map(|(cast, _)| cast).or_else(|| self.queued.take_if(|_| self.under_way.is_none()))
    }

    /// The spell that the server has begun goes on.
    pub(super) fn abandon(&mut self) {
        (self.waiting, self.queued) = (None, None);
    }
}

/// Whether a spell is cast at an enemy.
pub(crate) fn is_harmful(spell: &Spell) -> bool {
    is_for_creatures(spell)
        && !spell.flags.intersects(SpellFlags::BENEFICIAL | SpellFlags::SELF_TARGETED)
}

pub(super) fn is_for_creatures(spell: &Spell) -> bool {
    spell.target_types & ItemType::CREATURE.bits() != 0
}

fn target_for(spell: &Spell, cx: &mut Context) -> Option<Guid> {
    if is_harmful(spell) {
        return targeting::enemy(cx);
    }
    // The server passes a spell for weapons or armour on from a creature to what it wears, but
    // refuses a helpful one on any creature that is not a player.
    let helps = spell.flags.contains(SpellFlags::BENEFICIAL);
    let suits = |it: &Object| !helps || spell.target_types & it.info.item_type.bits() != 0;
    let fits = |it: &&Object| it.class() == Class::Player || !is_for_creatures(spell) && suits(it);
    let chosen = cx.selected().filter(fits).map(|it| it.guid());
    if chosen.is_none() && !helps {
        cx.out.refuse("Select what to cast it on");
        return None;
    }
    chosen.or(Some(cx.world.player))
}
