//! Faces and clothes, on the reference pack's human.

use portalspace_base::{RecordId, scene::Appearance};
use portalspace_dat::*;

use crate::pack;

const MALE: RecordId = RecordId(0x0200_0001);
const SHIRT: RecordId = RecordId(0x1000_0001);

fn ranges(appearance: &Appearance) -> Vec<(u32, u8, u8)> {
    appearance.palettes.iter().map(|range| (range.palette.0, range.offset, range.length)).collect()
}

#[test]
fn a_face_has_its_hair_skin_and_eyes_where_ace_puts_them() {
    let library = Library::new(pack());
    let choices = library.get::<CharGen>(()).unwrap();
    let male = choices.heritages.get(&1).unwrap().sexes.get(&1).unwrap();
    let features = Features { hair_shade: 1.0, skin_shade: 0.5, nose: 1, ..Features::default() };
    let look = male.look(&library, &features).unwrap();
    assert_eq!((look.setup, look.appearance.base_palette), (MALE, RecordId(0x0400_007E)));
    let eyes = male.eye_colours[0].0;
    assert_eq!(
        ranges(&look.appearance),
        [(0x0400_0208, 24, 8), (0x0400_0202, 0, 24), (eyes, 32, 8)]
    );
    assert_eq!(look.appearance.parts, male.hair_styles[0].appearance.parts);
    assert!(look.appearance.textures.contains(&male.noses[1].appearance.textures[0]));

    let wild = Features { hair_style: u32::MAX, hair_colour: 99, skin_shade: f64::NAN, ..features };
    assert_eq!(ranges(&male.look(&library, &wild).unwrap().appearance), [(eyes, 32, 8)]);
}

#[test]
fn a_garment_replaces_what_it_covers_and_takes_its_dye() {
    let library = Library::new(pack());
    let shirt = library.get::<ClothingTable>(SHIRT).unwrap();
    let mut appearance = Appearance::default();
    assert_eq!(shirt.dress(&Library::fed(), MALE, 8, 1.0, &mut appearance), Err(Missing::Pending));
    shirt.dress(&library, RecordId(0x0200_0010), 8, 1.0, &mut appearance).unwrap();
    assert_eq!(appearance, Appearance::default());

    shirt.dress(&library, MALE, 8, 1.0, &mut appearance).unwrap();
    assert_eq!(ranges(&appearance), [(0x0400_0208, 40, 8), (0x0400_0208, 72, 2)]);
    shirt.dress(&library, MALE, 2, 0.0, &mut appearance).unwrap();
    assert_eq!(Vec::from_iter(appearance.parts.iter().map(|swap| swap.part)), [9, 10, 13]);
    assert_eq!(appearance.textures.len(), 3);
}

#[test]
fn a_variant_body_with_no_fit_of_its_own_wears_that_of_its_kind() {
    let (undead, skeleton) = (RecordId(0x0200_1A0E), RecordId(0x0200_1A9C));
    let fit = |mesh| vec![ClothedPart { part: 9, mesh: RecordId(mesh), textures: Vec::new() }];
    let worn = |fits: &[(RecordId, Vec<ClothedPart>)]| {
        let shroud = ClothingTable { fits: fits.iter().cloned().collect(), ..Default::default() };
        let mut appearance = Appearance::default();
        shroud.dress(&Library::fed(), skeleton, 0, 0.0, &mut appearance).unwrap();
        appearance.parts.first().map(|swap| swap.mesh.0)
    };
    assert_eq!(worn(&[(MALE, fit(1))]), None);
    assert_eq!(worn(&[(undead, fit(2))]), Some(2));
    assert_eq!(worn(&[(undead, fit(2)), (skeleton, fit(3))]), Some(3));
}
