//! Invented records, for what the reference pack lacks.

use portalspace_base::{
    RecordId,
    scene::{Appearance, PartSwap, TextureSwap},
};
use portalspace_dat::{
    Answer, CharGen, Eyes, FacePart, HairStyle, Heritage, PaletteSet, Record, Sex,
};
use portalspace_protocol::message::BarberChoices;

use crate::peer::Peer;

const HEAD: u8 = 16;

impl Peer {
    /// Puts a record into the client's library, over any of the pack's.
    pub(crate) fn supply<T: Record>(&self, id: T::Id, record: &T) {
        let key = T::key(id);
        self.library.supply(key, Answer::Bytes(record.encode(key.id)));
    }

    /// Gives both sexes of a heritage one option for each of `looks` in every list.
    pub(crate) fn offer_looks(&self, heritage: u32, looks: &[BarberChoices]) {
        let set = |id: u32, palettes| {
            self.supply(RecordId(id), &PaletteSet { palettes });
            RecordId(id)
        };
        let swap = |new, old| Appearance {
            textures: vec![TextureSwap { part: HEAD, old, new }],
            ..Default::default()
        };
        let mut sex = Sex {
            setup: looks[0].setup,
            base_palette: looks[0].base_palette,
            skin: set(0x0F00_F000, looks.iter().map(|it| it.skin_palette).collect()),
            ..Default::default()
        };
        for (id, it) in (0x0F00_F001..).zip(looks) {
            let mut appearance = swap(it.hair_texture, it.default_hair_texture);
            appearance.parts.push(PartSwap { part: HEAD, mesh: it.head });
            sex.hair_styles.push(HairStyle { appearance, setup: it.setup, ..Default::default() });
            sex.hair_colours.push(set(id, vec![it.hair_palette]));
            let appearance = swap(it.eyes_texture, it.default_eyes_texture);
            sex.eyes.push(Eyes { appearance, ..Default::default() });
            sex.eye_colours.push(it.eyes_palette);
            let part = |new, old| FacePart { appearance: swap(new, old), ..Default::default() };
            sex.noses.push(part(it.nose_texture, it.default_nose_texture));
            sex.mouths.push(part(it.mouth_texture, it.default_mouth_texture));
        }
        let sexes = [(1, sex.clone()), (2, sex)].into();
        let heritages = [(heritage, Heritage { sexes, ..Default::default() })].into();
        self.supply((), &CharGen { heritages, ..Default::default() });
    }
}

/// Looks that share only their body and the textures that are replaced with those of another `number`.
pub(crate) fn invented_looks(number: u32) -> BarberChoices {
    let [mesh, palette, texture] =
        [0x0100_7000, 0x0400_7000, 0x0500_7000].map(|kind| move |it| RecordId(kind + it));
    BarberChoices {
        base_palette: RecordId(0x0400_007E),
        head: mesh(number),
        hair_texture: texture(0x10 + number),
        default_hair_texture: texture(1),
        eyes_texture: texture(0x20 + number),
        default_eyes_texture: texture(2),
        nose_texture: texture(0x30 + number),
        default_nose_texture: texture(3),
        mouth_texture: texture(0x40 + number),
        default_mouth_texture: texture(4),
        skin_palette: palette(0x10 + number),
        hair_palette: palette(0x20 + number),
        eyes_palette: palette(0x30 + number),
        setup: RecordId(0x0200_0001),
        option: 0,
        spare_option: 0,
    }
}
