//! Works out how a character looks from its features and clothes, as a server does.

use portalspace_base::{
    Features, RecordId,
    scene::{Appearance, Look, PaletteRange, PartSwap, TextureSwap},
};

use crate::{ClothingTable, Library, Missing, PaletteSet, Sex};

/// Where a body's palette has its hair, skin and eyes: offset and length, in eights.
const HAIR: (u8, u8) = (0x18, 0x08);
const SKIN: (u8, u8) = (0x00, 0x18);
const EYES: (u8, u8) = (0x20, 0x08);

/// Bodies for which garments have fits, each with the variants that wear its fits for lack of their
/// own. They are the Umbraen, the Penumbraen, the Undead and the humans, male and then female.
const VARIANTS: [(u32, &[u32]); 8] = [
    (0x0200_196F, &[0x0200_1972, 0x0200_1A5F, 0x0200_1A6F]),
    (0x0200_1970, &[0x0200_1A5E, 0x0200_1A6E]),
    (0x0200_196E, &[0x0200_1971, 0x0200_1A5D, 0x0200_1A70]),
    (0x0200_196D, &[0x0200_1A5C, 0x0200_1A71]),
    (0x0200_1A0E, &[0x0200_1A0F, 0x0200_1A9C, 0x0200_1A9E, 0x0200_1A9D, 0x0200_1A96]),
    (0x0200_1A0C, &[0x0200_1A0D, 0x0200_1AA0, 0x0200_1A9F, 0x0200_1AA1, 0x0200_1AA2]),
    (0x0200_0001, &[0x0200_1AA3]),
    (0x0200_004E, &[0x0200_1AA4]),
];

impl Sex {
    /// The undressed body. A choice that is out of range changes nothing.
    pub fn look(&self, library: &Library, features: &Features) -> Result<Look, Missing> {
        let hair = self.hair_styles.get(features.hair_style as usize);
        let bald = hair.is_some_and(|hair| hair.bald);
        let eyes = self.eyes.get(features.eyes as usize);
        let face = [
            hair.map(|hair| &hair.appearance),
            eyes.map(|eyes| if bald { &eyes.bald_appearance } else { &eyes.appearance }),
            self.noses.get(features.nose as usize).map(|nose| &nose.appearance),
            self.mouths.get(features.mouth as usize).map(|mouth| &mouth.appearance),
        ];
        let mut appearance = Appearance { base_palette: self.base_palette, ..Default::default() };
        for changes in face.into_iter().flatten() {
            appearance.parts.extend(&changes.parts);
            appearance.textures.extend(&changes.textures);
        }

        let hair_set = self.hair_colours.get(features.hair_colour as usize).copied();
        let colours = [
            (shade_of(library, hair_set.unwrap_or_default(), features.hair_shade), HAIR),
            (shade_of(library, self.skin, features.skin_shade), SKIN),
            (Ok(self.eye_colours.get(features.eye_colour as usize).copied()), EYES),
        ];
        for (palette, (offset, length)) in colours {
            appearance.palettes.extend(palette?.map(|palette| PaletteRange {
                palette,
                offset,
                length,
            }));
        }
        Ok(Look {
            setup: hair.and_then(|hair| hair.setup.some()).unwrap_or(self.setup),
            appearance,
        })
    }
}

impl ClothingTable {
    /// Puts the garment on over whatever `appearance` has, dyed by a palette template (or else the
    /// table's first) and a shade from 0 to 1. Nothing changes on an error, or if the garment has
    /// no fit for `setup` or for the body that it is a variant of.
    pub fn dress(
        &self,
        library: &Library,
        setup: RecordId,
        template: u32,
        shade: f64,
        appearance: &mut Appearance,
    ) -> Result<(), Missing> {
        let related = VARIANTS.iter().find(|(_, variants)| variants.contains(&setup.0));
        let fit = self.fits.get(&setup).or_else(|| self.fits.get(&RecordId(related?.0)));
        let Some(fit) = fit else { return Ok(()) };
        let dye = self.dyes.get(&template).or(self.dyes.values().next());
        let mut palettes = Vec::new();
        for patch in dye.iter().flat_map(|dye| &dye.patches) {
            let Some(palette) = shade_of(library, patch.palette_set, shade)? else { continue };
            // A whole palette is 256 eights, which wraps to the zero that stands for it.
            palettes.extend(patch.ranges.iter().map(|&(first, count)| PaletteRange {
                palette,
                offset: (first / 8) as u8,
                length: (count / 8) as u8,
            }));
        }
        appearance.palettes.extend(palettes);
        for clothed in fit {
            let part = clothed.part as u8;
            appearance.parts.retain(|swap| swap.part != part);
            appearance.parts.push(PartSwap { part, mesh: clothed.mesh });
            for &(old, new) in &clothed.textures {
                appearance.textures.retain(|swap| (swap.part, swap.old) != (part, old));
                appearance.textures.push(TextureSwap { part, old, new });
            }
        }
        Ok(())
    }
}

/// A palette set that is absent or broken leaves its colours as they are.
fn shade_of(library: &Library, set: RecordId, shade: f64) -> Result<Option<RecordId>, Missing> {
    match library.get::<PaletteSet>(set) {
        Err(Missing::Pending) => Err(Missing::Pending),
        set => Ok(set.ok().and_then(|set| set.pick(shade))),
    }
}
