//! The choices that a new character is made from.

use portalspace_base::{
    Position, RecordId,
    codec::{Format, List, Reader, Result, Writer},
    layout,
    scene::{Appearance, PaletteRange, PartSwap, TextureSwap},
};

use crate::{
    Skill, Table,
    format::{Buckets8, Compact, Keyed, PackedId, text::Text},
};

layout! {
    /// 0x0E000002.
    #[derive(Default)]
    pub struct CharGen {
        /// The game's own file repeats the record's id here.
        pub second_id: RecordId,
        pub start_areas: Vec<StartArea> as List<Compact>,
        pub heritages: Table<u32, Heritage> as Keyed<Buckets8>,
    }

    #[derive(Default)]
    pub struct StartArea {
        pub name: String as Text,
        pub positions: Vec<Position> as List<Compact>,
    }

    #[derive(Default)]
    pub struct Heritage {
        pub name: String as Text,
        pub icon: RecordId,
        pub setup: RecordId,
        /// The setup that stands behind the character while it is made.
        pub backdrop: RecordId,
        pub attribute_credits: u32,
        pub skill_credits: u32,
        /// Indices into the start areas.
        pub primary_start_areas: Vec<u32> as List<Compact>,
        pub secondary_start_areas: Vec<u32> as List<Compact>,
        /// Costs that replace the skill table's.
        pub skill_costs: Vec<SkillCost> as List<Compact>,
        pub professions: Vec<Profession> as List<Compact>,
        /// 1 is male, 2 female.
        pub sexes: Table<u32, Sex> as Keyed<Buckets8>,
    }

    #[derive(Copy, Default)]
    pub struct SkillCost {
        pub skill: u32,
        pub trained: i32,
        pub specialised: i32,
    }

    /// A ready-made set of attributes and skills (`TemplateCG`).
    #[derive(Default)]
    pub struct Profession {
        pub name: String as Text,
        pub icon: RecordId,
        pub title: u32,
        /// Strength, endurance, coordination, quickness, focus, self.
        pub attributes: [u32; 6],
        pub trained_skills: Vec<u32> as List<Compact>,
        pub specialised_skills: Vec<u32> as List<Compact>,
    }

    /// One heritage's body for one sex, and the ways that it can look.
    #[derive(Default)]
    pub struct Sex {
        pub name: String as Text,
        pub scale_percent: u32,
        pub setup: RecordId,
        pub sound_table: RecordId,
        pub icon: RecordId,
        pub base_palette: RecordId,
        /// A palette set.
        pub skin: RecordId,
        pub script_table: RecordId,
        pub motion_table: RecordId,
        pub combat_table: RecordId,
        pub appearance: Appearance as Changes,
        /// Palette sets.
        pub hair_colours: Vec<RecordId> as List<Compact>,
        pub hair_styles: Vec<HairStyle> as List<Compact>,
        /// Palettes.
        pub eye_colours: Vec<RecordId> as List<Compact>,
        pub eyes: Vec<Eyes> as List<Compact>,
        pub noses: Vec<FacePart> as List<Compact>,
        pub mouths: Vec<FacePart> as List<Compact>,
        pub headgear: Vec<Garment> as List<Compact>,
        pub shirts: Vec<Garment> as List<Compact>,
        pub trousers: Vec<Garment> as List<Compact>,
        pub footwear: Vec<Garment> as List<Compact>,
        /// Palette templates.
        pub clothing_colours: Vec<u32> as List<Compact>,
    }

    /// For some heritages, a whole body.
    #[derive(Default)]
    pub struct HairStyle {
        pub icon: RecordId,
        pub bald: bool as u8,
        /// Replaces the sex's setup, unless it is none.
        pub setup: RecordId,
        pub appearance: Appearance as Changes,
    }

    #[derive(Default)]
    pub struct Eyes {
        pub icon: RecordId,
        pub bald_icon: RecordId,
        pub appearance: Appearance as Changes,
        pub bald_appearance: Appearance as Changes,
    }

    #[derive(Default)]
    pub struct FacePart {
        pub icon: RecordId,
        pub appearance: Appearance as Changes,
    }

    #[derive(Default)]
    pub struct Garment {
        pub name: String as Text,
        pub clothing_table: RecordId,
        /// The server's class of item.
        pub class: u32,
    }
}

impl Heritage {
    /// The credits to train the skill `id` and, all told, to specialise it. `usual` is the skill
    /// table's entry for it.
    pub fn costs_of(&self, id: u32, usual: &Skill) -> (i32, i32) {
        match self.skill_costs.iter().find(|cost| cost.skill == id) {
            // Unlike the table's, a heritage's second cost comes on top of its first.
            Some(own) => (own.trained, own.trained.saturating_add(own.specialised)),
            None => (usual.trained_cost, usual.specialised_cost),
        }
    }
}

/// An appearance, stored as it is on the wire (`ObjDesc`).
struct Changes;

const CHANGES_VERSION: u8 = 0x11;
type MeshId = PackedId<0x01>;
type PaletteId = PackedId<0x04>;
type TextureId = PackedId<0x05>;

impl Format<Appearance> for Changes {
    fn read(r: &mut Reader<'_>) -> Result<Appearance> {
        r.align()?;
        let [_version, palettes, textures, parts] = r.get::<[u8; 4]>()?.map(usize::from);
        let appearance = Appearance {
            base_palette: if palettes > 0 { PaletteId::read(r)? } else { RecordId::NONE },
            palettes: r.repeat(palettes, |r| {
                Ok(PaletteRange {
                    palette: PaletteId::read(r)?,
                    offset: r.get()?,
                    length: r.get()?,
                })
            })?,
            textures: r.repeat(textures, |r| {
                Ok(TextureSwap {
                    part: r.get()?,
                    old: TextureId::read(r)?,
                    new: TextureId::read(r)?,
                })
            })?,
            parts: r.repeat(parts, |r| Ok(PartSwap { part: r.get()?, mesh: MeshId::read(r)? }))?,
        };
        r.align().map(|()| appearance)
    }

    fn write(Appearance { base_palette, palettes, textures, parts }: &Appearance, w: &mut Writer) {
        w.align();
        w.put(&CHANGES_VERSION);
        for count in [palettes.len(), textures.len(), parts.len()] {
            <u8 as Format<usize>>::write(&count, w);
        }
        if !palettes.is_empty() {
            PaletteId::write(base_palette, w);
        }
        for range in palettes {
            PaletteId::write(&range.palette, w);
            w.put(&[range.offset, range.length]);
        }
        for swap in textures {
            w.put(&swap.part);
            TextureId::write(&swap.old, w);
            TextureId::write(&swap.new, w);
        }
        for swap in parts {
            w.put(&swap.part);
            MeshId::write(&swap.mesh, w);
        }
        w.align();
    }
}
