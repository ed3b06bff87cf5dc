//! Finding and sorting items, among the player's belongings or a shop's goods.

use portalspace_base::{Guid, SharedSort};
use portalspace_protocol::message::ItemType;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::appraisals::Appraisals;
use crate::{Object, Search};

macro_rules! categories {
    ($($category:ident $label:literal $($kind:ident)*;)*) => {
        /// What sort of item it is, as a shop's shelves go.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        pub enum Category { $($category,)* }

        impl Category {
            pub const ALL: &[Self] = &[$(Self::$category,)*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$category => $label,)* }
            }

            fn kinds(self) -> ItemType {
                match self { $(Self::$category => ItemType::empty() $(| ItemType::$kind)*,)* }
            }
        }
    };
}

categories! {
    Weapon "Weapon" MELEE_WEAPON;
    Missile "Missile" MISSILE_WEAPON;
    Caster "Caster" CASTER;
    Armor "Armor" ARMOR;
    Clothing "Clothing" CLOTHING;
    Jewelry "Jewelry" JEWELRY;
    Gem "Gem" GEM;
    Component "Component" SPELL_COMPONENT;
    Writing "Writing" WRITABLE;
    Food "Food" FOOD;
    ManaStone "Mana stone" MANA_STONE;
    Key "Key" KEY;
    Money "Money" MONEY TRADE_NOTE;
    Salvage "Salvage" TINKERING_MATERIAL;
    Crafting "Crafting" TINKERING_TOOL COOKING_BASE ALCHEMY_BASE FLETCHING_BASE
        ALCHEMY_INTERMEDIATE FLETCHING_INTERMEDIATE;
    Pack "Pack" CONTAINER;
    Service "Service" SERVICE;
    Other "Other";
}

impl Category {
    pub(crate) fn of(object: &Object) -> Self {
        let found = Self::ALL.iter().find(|it| it.kinds().intersects(object.info.item_type));
        found.copied().unwrap_or(Self::Other)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ItemOrder {
    /// As the server has them.
    #[default]
    Place,
    Name,
    Category,
    /// Armor level, and then damage.
    Strength,
    Workmanship,
    Value,
    Burden,
}

/// Which items to list, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemQuery {
    pub search: Search,
    pub category: Option<Category>,
    pub order: ItemOrder,
    /// Words go from A and figures from the highest, unless this is set.
    pub reversed: bool,
}

impl ItemQuery {
    /// `items` are in the server's order. `value` is what each is worth, or what a shop asks for it.
    pub(crate) fn apply(
        &self,
        items: Vec<&Object>,
        value: &dyn Fn(&Object) -> u32,
        appraisals: &Appraisals,
    ) -> Vec<Guid> {
        let needs_names = !self.search.is_empty() || self.order != ItemOrder::Place;
        let labels: Vec<_> = Category::ALL.iter().map(|it| it.label().to_lowercase()).collect();
        let mut found = Vec::new();
        for (place, item) in items.into_iter().enumerate() {
            let (category, appraised) = (Category::of(item), appraisals.get(item.guid));
            if self.category.is_some_and(|wanted| wanted != category) {
                continue;
            }
            let name = if needs_names { item.full_name().to_lowercase() } else { String::new() };
            let (armor, damage) = appraised.map(|it| (it.armor, it.damage)).unwrap_or_default();
            let (burden, workmanship) = (item.info.burden.unwrap_or(0), item.info.workmanship);
            if !self.search.is_empty() {
                let figures = [
                    ("value", Some(value(item).into())),
                    ("burden", Some(burden.into())),
                    ("workmanship", workmanship.map(f64::from)),
                    ("armor", armor.map(f64::from)),
                    ("damage", damage.map(f64::from)),
                ];
                let more = appraised.map_or("", |it| &it.words);
                if !self.search.matches_any(&[&name, &labels[category as usize], more], &figures) {
                    continue;
                }
            }
            let rank = match self.order {
                ItemOrder::Place => place as i64,
                ItemOrder::Name => 0,
                ItemOrder::Category => category as i64,
                ItemOrder::Strength => {
                    -(i64::from(armor.unwrap_or(0)) << 24) - i64::from(damage.unwrap_or(0))
                }
                ItemOrder::Workmanship => -((workmanship.unwrap_or(0.0) * 100.0) as i32 as i64),
                ItemOrder::Value => -i64::from(value(item)),
                ItemOrder::Burden => -i64::from(burden),
            };
            found.push((rank, name, item.guid));
        }
        found.shared_sort_by(Ord::cmp);
        if self.reversed {
            found.reverse();
        }
        found.into_iter().map(|(.., guid)| guid).collect()
    }
}
