//! The ready veteran: a character with full packs and every spell, for trying the game at the size
//! at which it is really played.

use std::sync::Arc;

use portalspace_base::Guid;
use portalspace_protocol::message::{Skill, SkillId, Training};

use super::{World, thing::Place};

/// The main pack keeps this many places free, for coins and for what is bought.
const MAIN_PACK_ITEMS: usize = 98;

impl World {
    /// Makes a veteran of a character that has just been made, if the world file has one.
    pub(crate) fn make_veteran(&mut self, who: Guid) -> Option<()> {
        let file = self.file.clone();
        let veteran = file.veteran.as_ref()?;
        let character = self.characters.get_mut(&who)?;
        let figures = &mut character.figures;
        for figure in figures.attributes.iter_mut().chain(&mut figures.vitals) {
            figure.start += u32::from(veteran.boost);
        }
        for &id in &veteran.skills {
            let (start, training) = (veteran.boost.into(), Training::TRAINED);
            figures.skills.insert(SkillId(id), Skill { start, training, ..Skill::default() });
        }
        for spell in file.spells.iter().filter(|spell| spell.veteran) {
            figures.spells.extend(spell.ids());
            if let Some(bar) = spell.bar {
                character.options.spell_bars[usize::from(bar) - 1].push(spell.id.into());
            }
        }
        self.earn(who, veteran.experience);
        self.fill(who, &veteran.kit);

        let pack_kind = file.kinds.get(&veteran.pack)?;
        let mut empty_packs = self.things.get(&who)?.contents.clone();
        empty_packs.retain(|&it| self.kind(it).is_some_and(|kind| kind.holds() > 0));
        let loose =
            |it: &&Guid| self.things.get(it).is_some_and(|it| it.place == Place::Inside(who));
        let carried =
            self.things.get(&who)?.contents.iter().filter(loose).count() - empty_packs.len();
        let (mut holder, mut room) = (who, MAIN_PACK_ITEMS.saturating_sub(carried));
        let loot =
            file.assorted(&veteran.loot).take(usize::from(veteran.items).saturating_sub(carried));
        for kind in loot {
            if room == 0 {
                holder = empty_packs.pop().unwrap_or_else(|| self.make(pack_kind.clone(), None));
                self.relocate(holder, Place::Inside(who));
                room = self.kind(holder)?.holds();
            }
            let item = self.make(Arc::new(kind), None);
            self.relocate(item, Place::Inside(holder));
            room -= 1;
        }
        self.refigure(who);
        self.fill_vitals(who);
        Some(())
    }
}
