//! Many different items from a few kinds, for the veteran's packs and for big shops.

use std::sync::Arc;

use super::{Behaviour, Kind, WorldFile};

/// Metals, woods and hides, by the game's numbers.
const MATERIALS: [u32; 11] = [52, 57, 58, 59, 60, 61, 63, 64, 73, 75, 77];
const MAKERS: [&str; 12] = [
    "Drover's",
    "Reeve's",
    "Pilgrim's",
    "Miller's",
    "Ranger's",
    "Tinker's",
    "Squire's",
    "Hermit's",
    "Ferryman's",
    "Harper's",
    "Outrider's",
    "Old Barrow Watchman's Ceremonial",
];

impl WorldFile {
    /// Without end, and the same each time: the kinds of `keys` in turn, each with a maker, a
    /// material, a workmanship, a value and spells of its own.
    pub(crate) fn assorted(&self, keys: &[String]) -> impl Iterator<Item = Kind> {
        let mut random = fastrand::Rng::with_seed(1);
        let kinds: Vec<_> = keys.iter().filter_map(|key| self.kinds.get(key)).collect();
        kinds.into_iter().cycle().map(move |like| {
            let (mut kind, grade) = (Kind::clone(like), random.u16(1..=10));
            kind.name = format!("{} {}", MAKERS[random.usize(..MAKERS.len())], like.name);
            kind.material = random.choice(MATERIALS);
            kind.workmanship = grade.into();
            kind.value = like.value.saturating_mul(grade).saturating_add(random.u16(1..100));
            kind.burden = like.burden / 2 + random.u16(..=like.burden / 4);
            kind.lore.armor =
                like.lore.armor.map(|level| level.saturating_add(random.u16(..grade * 20)));
            if let Behaviour::Sword { damage } | Behaviour::Bow { damage, .. } = &mut kind.behaviour
            {
                *damage = damage.map(|end| end.saturating_add(grade / 2 + random.u16(..2)));
                damage.sort_unstable();
            }
            let spells = (0..grade / 4).filter_map(|_| random.choice(&self.spells));
            kind.lore.spells = spells.map(|spell| spell.id.into()).collect();
            kind
        })
    }

    /// Makes kinds of what each shop has `assorted`, and adds them to its goods.
    pub(super) fn stock_assorted_goods(&mut self) {
        for (key, mut keeper) in self.kinds.clone() {
            let Behaviour::Npc { shop: Some(shop), .. } = &keeper.behaviour else { continue };
            let count = shop.assorted_count.into();
            let goods: Vec<_> = self.assorted(&shop.assorted).take(count).collect();
            if let (false, Behaviour::Npc { shop: Some(shop), .. }) =
                (goods.is_empty(), &mut Arc::make_mut(&mut keeper).behaviour)
            {
                for (number, good) in goods.into_iter().enumerate() {
                    // It sorts last, so that the classes of the file's own kinds stay as they are.
                    let good_key = format!("~{key} {number}");
                    self.kinds.insert(good_key.clone(), Arc::new(good));
                    shop.goods.push(good_key);
                }
                self.kinds.insert(key, keeper);
            }
        }
    }
}
