//! Spell components: what each spell needs of this character, and how many are carried.

use portalspace_base::{RecordId, SharedSort};
use portalspace_dat::{ComponentTable, IdMap, Spell, SpellTable};
use portalspace_protocol::message::{Action, BoolProperty, IntProperty};
use serde::Serialize;
use ts_rs::TS;

use super::Spellbook;
use crate::context::Context;

/// By school from 1: the class of its focus, and the augmentation that does the same.
const FOCI: [(u32, u32); 5] =
    [(15271, 297), (15270, 296), (15269, 295), (15268, 294), (43173, 328)];
/// Each scarab, the level of its spells, and the prismatic tapers that go with it and a focus.
const SCARABS: [(u32, u32, usize); 10] = [
    (1, 1, 1),
    (2, 2, 2),
    (3, 3, 3),
    (4, 4, 3),
    (5, 5, 4),
    (6, 6, 4),
    (110, 6, 3),
    (112, 7, 4),
    (192, 7, 4),
    (193, 8, 4),
];
/// A focus replaces everything but this and the scarabs.
const CHORIZITE: u32 = 111;
const PRISMATIC_TAPER: u32 = 188;
/// The most of one component that can be asked for at a restock, as in the original.
pub const MOST_STOCKED: u32 = 5000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Component {
    pub id: u32,
    pub name: String,
    pub icon: RecordId,
    /// For one cast; 0 in the list of all that are carried.
    pub needed: u32,
    pub carried: u32,
    /// What a restock brings it up to.
    pub desired: u32,
}

impl Spellbook {
    /// Many servers let spells be cast without components.
    pub(crate) fn needs_components(cx: &Context) -> bool {
        cx.character.flag(BoolProperty::COMPONENTS_REQUIRED).unwrap_or(true)
    }

    /// What one cast takes, in the order of the formula.
    pub(crate) fn components_for(&self, spell: u32, cx: &Context) -> Vec<Component> {
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let formula =
            table.spells.get(&spell).map(|spell| self.formula(spell, cx)).unwrap_or_default();
        let firsts = formula.iter().enumerate().filter(|&(at, id)| !formula[..at].contains(id));
        Self::stock(cx, firsts.map(|(_, &id)| (id, formula.iter().filter(|&&it| it == id).count())))
    }

    /// By kind: those that the player carries or restocks, or else `every` one.
    pub(crate) fn components(every: bool, cx: &Context) -> Vec<Component> {
        let table = cx.world.library.get::<ComponentTable>(()).unwrap_or_default();
        let mut all = Self::stock(cx, table.components.iter().map(|&(id, _)| (id, 0)));
        all.retain(|component| every || component.carried > 0 || component.desired > 0);
        all.shared_sort_by_key(|it| (table.components.get(&it.id).map(|it| it.category), it.id));
        all
    }

    /// The server does not answer this.
    pub(super) fn set_desired(component: u32, amount: u32, cx: &mut Context) {
        let classes = cx.world.library.get::<IdMap>(IdMap::COMPONENT_CLASSES).unwrap_or_default();
        let Some(&class) = classes.ids.get(&component) else {
            return cx.out.refuse("There is no such component");
        };
        if amount > MOST_STOCKED {
            cx.out.toast(format!("At most {MOST_STOCKED} of a component can be restocked"));
        }
        let amount = amount.min(MOST_STOCKED);
        cx.character.set_desired(class, amount);
        cx.send(Action::SetDesiredComponentLevel { class, amount });
    }

    fn stock(cx: &Context, wanted: impl Iterator<Item = (u32, usize)>) -> Vec<Component> {
        let table = cx.world.library.get::<ComponentTable>(()).unwrap_or_default();
        let classes = cx.world.library.get::<IdMap>(IdMap::COMPONENT_CLASSES).unwrap_or_default();
        let stacks: Vec<_> =
            cx.world.carried().map(|it| (it.info.class, it.stack_size())).collect();
        let describe = |(id, needed)| {
            let (known, class) = (table.components.get(&id)?, classes.ids.get(&id));
            let own = stacks.iter().filter(|stack| Some(&stack.0) == class);
            let carried = own.map(|stack| u32::from(stack.1)).sum();
            Some(Component {
                id,
                name: known.name.clone(),
                icon: known.icon,
                needed: needed as u32,
                carried,
                desired: class.map_or(0, |&class| cx.character.desired(class)),
            })
        };
        wanted.filter_map(describe).collect()
    }

    fn formula(&self, spell: &Spell, cx: &Context) -> Vec<u32> {
        let has_focus =
            FOCI.get(spell.school.wrapping_sub(1) as usize).is_some_and(|&(class, gift)| {
                cx.character.count(IntProperty(gift)) > 0
                    || cx.world.carried().any(|item| item.info.class == class)
            });
        if !has_focus {
            return spell.formula(&self.account);
        }
        let kept =
            spell.components.into_iter().filter(|&id| id == CHORIZITE || scarab(id).is_some());
        let tapers = scarab(spell.components[0]).map_or(0, |(_, tapers)| tapers);
        kept.chain(std::iter::repeat_n(PRISMATIC_TAPER, tapers)).collect()
    }
}

/// From 1 to 8, by its first scarab; 0 if it has none.
pub(super) fn level(spell: &Spell) -> u32 {
    scarab(spell.components[0]).map_or(0, |(level, _)| level)
}

fn scarab(component: u32) -> Option<(u32, usize)> {
    SCARABS.iter().find(|it| it.0 == component).map(|&(_, level, tapers)| (level, tapers))
}
