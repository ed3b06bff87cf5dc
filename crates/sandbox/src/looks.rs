//! How a kind of thing looks: a face, then clothes, then its own changes.

use fastrand::Rng;
use portalspace_base::{
    RecordId,
    scene::{Appearance, PaletteRange, PartSwap, TextureSwap},
};
use portalspace_dat::{CharGen, ClothingTable, Features, Library};

use crate::world_file::{Clothing, Kind, Looks};

/// The error says what the data lacks.
pub(crate) fn of_kind(library: &Library, kind: &Kind) -> Result<Appearance, String> {
    let mut appearance =
        kind.looks.map(|looks| face(library, looks)).transpose()?.unwrap_or_default();
    for clothing in &kind.clothing {
        put_on(library, kind.setup, clothing, &mut appearance)?;
    }
    let changes = &kind.appearance;
    appearance.base_palette = changes.palette.some().unwrap_or(appearance.base_palette);
    appearance.palettes.extend(changes.palettes.iter().map(|change| PaletteRange {
        palette: change.id,
        offset: change.offset,
        length: change.length,
    }));
    let textures = changes.textures.iter();
    appearance.textures.extend(textures.map(|c| TextureSwap {
        part: c.part,
        old: c.old,
        new: c.new,
    }));
    appearance.parts.extend(changes.parts.iter().map(|c| PartSwap { part: c.part, mesh: c.model }));
    Ok(appearance)
}

pub(crate) fn put_on(
    library: &Library,
    setup: RecordId,
    &Clothing { table, template, shade }: &Clothing,
    appearance: &mut Appearance,
) -> Result<(), String> {
    (library.get::<ClothingTable>(table))
        .and_then(|garment| garment.dress(library, setup, template, shade, appearance))
        .map_err(|missing| format!("clothing table {table}: {missing}"))
}

fn face(library: &Library, Looks { heritage, sex, seed }: Looks) -> Result<Appearance, String> {
    let lacking = |missing| format!("the character-generation table: {missing}");
    let table = library.get::<CharGen>(()).map_err(lacking)?;
    let body = table.heritages.get(&heritage.into()).and_then(|found| found.sexes.get(&sex.into()));
    let body = body.ok_or(format!("the data has no heritage {heritage} with a sex {sex}"))?;
    let mut rng = Rng::with_seed(seed);
    let (hair_shade, skin_shade) = (rng.f64(), rng.f64());
    let mut pick = |choices: usize| rng.u32(..choices.max(1) as u32);
    let features = Features {
        hair_style: pick(body.hair_styles.len()),
        hair_colour: pick(body.hair_colours.len()),
        eyes: pick(body.eyes.len()),
        eye_colour: pick(body.eye_colours.len()),
        nose: pick(body.noses.len()),
        mouth: pick(body.mouths.len()),
        hair_shade,
        skin_shade,
    };
    Ok(body.look(library, &features).map_err(lacking)?.appearance)
}
