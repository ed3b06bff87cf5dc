//! Garments, as clothing tables.

use std::{collections::BTreeMap, ops::Range};

use glam::Vec2;
use portalspace_base::RecordId;
use portalspace_dat::{ClothedPart, ClothingTable, Dye, DyePatch, Garment, PaletteSet};

use super::{Parts, Sex, body, dyes::*, head};
use crate::{
    kit::{Art, Finish, Ink, Model},
    motion::{PERSON, Pose, part},
    names::RecordNames,
    store::Store,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Head,
    Shirt,
    Trousers,
    Feet,
}

impl Slot {
    /// The palette entries that a garment's dye takes.
    fn entries(self) -> Range<u16> {
        match self {
            Self::Head => entries(HAT),
            Self::Shirt => entries(SHIRT).start..entries(TRIM).end,
            Self::Trousers => entries(TROUSERS),
            Self::Feet => entries(SHOES),
        }
    }

    /// The class of the plainest such garment on the game's servers.
    fn class(self) -> u32 {
        match self {
            Self::Head => 118,
            Self::Shirt => 130,
            Self::Trousers => 127,
            Self::Feet => 115,
        }
    }
}

/// The parts that a garment replaces.
type Cut = fn(Sex) -> Parts;

/// The cloth of the smock, which takes the place of a plain shirt's.
const BANDED: Art = Art {
    name: "banded",
    size: 32,
    repeat: None,
    finish: Finish::Matt,
    ink: Ink::Indexed(bands, 0),
};

fn bands(at: Vec2, _: u8) -> u16 {
    entry(if (at.y * 8.0).fract() < 0.25 { TRIM } else { SHIRT }, 1.0 - at.y)
}

/// Writes every garment, and lists them. The first of each slot is the plainest.
pub(super) fn write(store: &mut Store, names: &mut RecordNames) -> Vec<(Slot, Garment)> {
    let garments: [(&str, Slot, Cut); 14] = [
        ("Tunic", Slot::Shirt, body::tunic),
        ("Jerkin", Slot::Shirt, body::jerkin),
        ("Smock", Slot::Shirt, body::smock),
        ("Surcoat", Slot::Shirt, body::surcoat),
        ("Robe", Slot::Shirt, body::robe),
        ("Apron", Slot::Shirt, body::apron),
        ("Trousers", Slot::Trousers, body::trousers),
        ("Skirt", Slot::Trousers, body::skirt),
        ("Boots", Slot::Feet, body::boots),
        ("Shoes", Slot::Feet, body::shoes),
        ("Cap", Slot::Head, |_| vec![(part::HEAD, head::cap())]),
        ("Straw Hat", Slot::Head, |_| vec![(part::HEAD, head::straw_hat())]),
        ("Helmet", Slot::Head, |_| vec![(part::HEAD, head::helmet())]),
        ("Pointed Hat", Slot::Head, |sex| vec![(part::HEAD, head::pointed_hat(sex))]),
    ];
    let shades = Cloth::ALL.map(|cloth| {
        let palettes = [1.0, 0.75]
            .map(|depth| store.add(&Colours::base().with_cloth(cloth.colour(), depth).record()));
        store.add(&PaletteSet { palettes: palettes.to_vec() })
    });
    let sample = Colours::base().with_cloth(Cloth::Blue.colour(), 1.0);
    let written = garments.map(|(name, slot, cut)| {
        let textures = if name == "Smock" {
            vec![(store.picture(SHIRT), store.art(&BANDED))]
        } else {
            Vec::new()
        };
        let fits = Sex::BOTH.map(|sex| (sex.setup(), fit(store, cut(sex), &textures)));
        let icon = store.icon(&on_nobody(cut(Sex::Male)), &sample.0);
        let ranges = vec![(slot.entries().start.into(), slot.entries().len() as u32)];
        let dyes = Cloth::ALL.into_iter().zip(shades).map(|(cloth, palette_set)| {
            (
                cloth as u32,
                Dye { icon, patches: vec![DyePatch { ranges: ranges.clone(), palette_set }] },
            )
        });
        let clothing_table = store.add(&ClothingTable { fits: fits.into(), dyes: dyes.collect() });
        let key = name.to_lowercase().replace(' ', "_");
        names.name(&key, "clothing", clothing_table);
        names.name(&key, "icon", icon);
        (slot, Garment { name: name.to_owned(), clothing_table, class: slot.class() })
    });
    written.to_vec()
}

/// Of two models for one part, the later is worn.
fn fit(store: &mut Store, parts: Parts, textures: &[(RecordId, RecordId)]) -> Vec<ClothedPart> {
    let parts: BTreeMap<_, _> = parts.into_iter().collect();
    let clothed = |(part, model): (usize, Model)| ClothedPart {
        part: part as u32,
        mesh: store.mesh(&model),
        textures: textures.to_vec(),
    };
    parts.into_iter().map(clothed).collect()
}

/// Parts where they are on a person who stands facing south.
pub(super) fn on_nobody(parts: Parts) -> Model {
    let frames = PERSON.frames(&Pose::STANDING);
    let placed = parts.into_iter().map(|(part, model)| model.placed(frames[part]));
    placed.sum::<Model>().facing(180.0)
}
