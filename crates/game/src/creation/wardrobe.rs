//! The garments that a new character can start in, and the colours that each comes in.

use std::sync::Arc;

use portalspace_base::RecordId;
use portalspace_dat::{CharGen, ClothingTable, Garment, Library, Missing};

use super::{Choice, Creation};

/// The data lists garments for Gear Knights and the two kinds of Olthoi, but ACE gives them none.
const UNCLOTHED_HERITAGES: [u32; 3] = [6, 12, 13];

/// The table of every garment on offer, or `None` for one that cannot be read.
pub(super) struct Wardrobe(Vec<(RecordId, Option<Arc<ClothingTable>>)>);

impl Wardrobe {
    /// Every table is asked for before any is waited for.
    pub(super) fn load(choices: &CharGen, library: &Library) -> Result<Self, Missing> {
        let (mut tables, mut is_waiting) = (Vec::new(), false);
        for sex in choices.heritages.values().flat_map(|heritage| heritage.sexes.values()) {
            for garments in [&sex.headgear, &sex.shirts, &sex.trousers, &sex.footwear] {
                for &Garment { clothing_table: id, .. } in garments {
                    let table = library.get::<ClothingTable>(id);
                    is_waiting |= matches!(table, Err(Missing::Pending));
                    tables.push((id, table.ok()));
                }
            }
        }
        if is_waiting { Err(Missing::Pending) } else { Ok(Self(tables)) }
    }
}

/// A `choice` here is a garment's or its colour's.
impl Creation {
    pub(super) fn garments(&self, choice: Choice) -> &[Garment] {
        let body = self.body();
        match style_of(choice) {
            _ if !self.is_clothed() => &[],
            Choice::Headgear => &body.headgear,
            Choice::Shirt => &body.shirts,
            Choice::Trousers => &body.trousers,
            _ => &body.footwear,
        }
    }

    /// The table of the garment that is picked.
    pub(super) fn worn(&self, choice: Choice) -> Option<&ClothingTable> {
        let style = style_of(choice);
        let index = self.pick(style).checked_sub(usize::from(style == Choice::Headgear))?;
        let id = self.garments(choice).get(index)?.clothing_table;
        self.wardrobe.0.iter().find(|it| it.0 == id)?.1.as_deref()
    }

    /// The body's palette templates that the picked garment has. Any other would give its first.
    pub(super) fn dyes(&self, choice: Choice) -> impl Iterator<Item = u32> {
        let worn = self.worn(choice);
        self.body().clothing_colours.iter().copied().filter(move |template| match worn {
            Some(table) => table.dyes.get(template).is_some_and(|dye| !dye.patches.is_empty()),
            None => self.is_clothed(),
        })
    }

    /// The palette template that is picked.
    pub(super) fn dye(&self, colour: Choice) -> u32 {
        self.dyes(colour).nth(self.pick(colour)).unwrap_or_default()
    }

    fn is_clothed(&self) -> bool {
        !UNCLOTHED_HERITAGES.contains(&self.heritages[self.pick(Choice::Heritage)])
    }
}

fn style_of(choice: Choice) -> Choice {
    match choice {
        Choice::HeadgearColour => Choice::Headgear,
        Choice::ShirtColour => Choice::Shirt,
        Choice::TrousersColour => Choice::Trousers,
        Choice::FootwearColour => Choice::Footwear,
        style => style,
    }
}
