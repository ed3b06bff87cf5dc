//! Casting a spell: entering the magic stance for it, and choosing whom it goes to.

use portalspace_base::Guid;
use portalspace_dat::{Spell, SpellFlags, SpellTable};
use portalspace_protocol::message::{Action, CombatMode, ItemType};

use super::{
    combat::{PATIENCE, Stance, armed_for},
    targeting,
};
use crate::{Class, context::Context};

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
}

#[derive(Default)]
pub(super) struct Casting {
    /// A spell that waits for the server to change mode, and since when.
    waiting: Option<(Cast, f64)>,
}

impl Cast {
    /// From the spellbook, or else from the wielded wand.
    pub(crate) fn of(spell: u32, cx: &Context) -> Self {
        let known = cx.character.knows(spell);
        let wand = cx.world.equipped().find(|it| !known && it.own_spell() == Some(spell));
        Self { spell, wand: wand.map(|it| it.guid), target: None }
    }
}

impl Casting {
    /// Gives the request to send, unless the spell is refused or must wait for the magic stance.
    pub(super) fn prepare(&mut self, cast: Cast, cx: &mut Context) -> Option<Action> {
        let Cast { spell, wand, target } = cast;
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let rules = match table.spells.get(&spell) {
            None => Err("No such spell"),
            _ if wand.is_none() && !cx.character.knows(spell) => Err("You do not know that spell"),
            _ if armed_for(&cx.world) != Stance::Magic => Err("Wield a wand to cast spells"),
            Some(rules) => Ok(rules),
        };
        let rules = rules.map_err(|refusal| cx.out.toast(refusal)).ok()?;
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
        Some(match (wand, target) {
            (Some(object), _) => {
                Action::UseWithTarget { object, target: target.unwrap_or(cx.world.player) }
            }
            (None, Some(target)) => Action::CastTargetedSpell { target, spell },
            (None, None) => Action::CastUntargetedSpell { spell },
        })
    }

    /// The spell that was waiting, once the server has changed the stance.
    pub(super) fn take_ready(&mut self, cx: &Context) -> Option<Cast> {
        self.waiting.take_if(|(_, since)| cx.now - *since > PATIENCE);
        self.waiting.take_if(|_| cx.character.stance() == Stance::Magic).map(|(cast, _)| cast)
    }

    pub(super) fn abandon(&mut self) {
        self.waiting = None;
    }
}

/// Whether a spell is cast at an enemy.
pub(crate) fn is_harmful(spell: &Spell) -> bool {
    is_for_creatures(spell)
        && !spell.flags.intersects(SpellFlags::BENEFICIAL | SpellFlags::SELF_TARGETED)
}

fn is_for_creatures(spell: &Spell) -> bool {
    spell.target_types & ItemType::CREATURE.bits() != 0
}

fn target_for(spell: &Spell, cx: &mut Context) -> Option<Guid> {
    if is_harmful(spell) {
        return targeting::enemy(cx);
    }
    // The server passes a spell for weapons or armour on from a creature to what it wears.
    let fits = |class| class == Class::Player || !is_for_creatures(spell);
    let chosen = cx.selected().filter(|it| fits(it.class())).map(|it| it.guid());
    if chosen.is_none() && !spell.flags.contains(SpellFlags::BENEFICIAL) {
        cx.out.toast("Select what to cast it on");
        return None;
    }
    chosen.or(Some(cx.world.player))
}
