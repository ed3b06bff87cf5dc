//! People: their bodies, clothes and moves, under the ids that the game gives them.

mod body;
mod chargen;
mod dyes;
mod head;
mod moves;
mod wardrobe;

use glam::vec3;
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{self as dat, Attachment, Colour, Palette, Setup, Sphere};

pub(crate) use self::body::{Parts, form, pair};
use self::dyes::Colours;
use crate::{
    effects::SCRIPT_TABLE,
    motion::{PERSON, Pose, part},
    names::RecordNames,
    sounds::SOUND_TABLE,
    store::Store,
};

pub(crate) const BASE_PALETTE: RecordId = RecordId(0x0400_007E);
const MOTION_TABLE: RecordId = RecordId(0x0900_0001);
const COMBAT_TABLE: RecordId = RecordId(0x3000_0000);

/// With the game's number for each.
#[derive(Clone, Copy, PartialEq)]
enum Sex {
    Male = 1,
    Female = 2,
}

impl Sex {
    const BOTH: [Self; 2] = [Self::Male, Self::Female];

    fn setup(self) -> RecordId {
        RecordId(if self == Self::Male { 0x0200_0001 } else { 0x0200_004E })
    }

    /// The thickness of the arms, as a share of a man's.
    fn slimness(self) -> f32 {
        if self == Self::Male { 1.0 } else { 0.86 }
    }

    /// Half the waist's width and depth.
    fn waist(self) -> (f32, f32) {
        if self == Self::Male { (0.165, 0.12) } else { (0.135, 0.102) }
    }
}

pub(crate) fn write(store: &mut Store, names: &mut RecordNames) {
    store.portal.add(BASE_PALETTE, &Colours::base().record());
    let motions = store.motion_table(&moves::repertoire());
    store.portal.add(MOTION_TABLE, &motions);
    store.portal.add(COMBAT_TABLE, &moves::combat_table());
    for sex in Sex::BOTH {
        let setup = setup(store, sex);
        store.portal.add(sex.setup(), &setup);
    }
    let wardrobe = wardrobe::write(store, names);
    chargen::write(store, &wardrobe);
}

fn setup(store: &mut Store, sex: Sex) -> Setup {
    let mut parts = body::plain(sex);
    parts.push((part::HEAD, if sex == Sex::Male { head::cropped() } else { head::long() }));
    parts.sort_by_key(|part| part.0);
    let frames = PERSON.frames(&Pose::STANDING);
    let plain =
        store.setup(&parts.iter().map(|(part, model)| (model, frames[*part])).collect::<Vec<_>>());

    let [left, right] = part::ARMS.map(|arm| arm as i32 + 2);
    let fist = |part| Attachment { part, frame: Frame::at(vec3(0.0, 0.0, -0.07)) };
    let standing = dat::Pose { parts: frames, hooks: Vec::new() };
    Setup {
        parents: vec![u32::MAX, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 9, 13, 14, 9],
        // The right hand; then the left, a shield, and a weapon and a fist on the left.
        holding_points: [
            (1, fist(right)),
            (2, fist(left)),
            (3, fist(left)),
            (8, fist(left)),
            (9, fist(left)),
        ]
        .into(),
        placements: [(Setup::DEFAULT_PLACEMENT, standing.clone()), (Setup::RESTING, standing)]
            .into(),
        // The game's measurements for a person.
        spheres: [0.475, 1.35].map(|z| Sphere { centre: vec3(0.0, 0.0, z), radius: 0.48 }).to_vec(),
        height: 1.835,
        radius: 0.679,
        step_up: 0.6,
        step_down: 1.5,
        default_motion_table: MOTION_TABLE,
        default_sound_table: SOUND_TABLE,
        default_script_table: SCRIPT_TABLE,
        ..plain
    }
}

impl Colours {
    fn record(&self) -> Palette {
        Palette { colours: self.0.iter().copied().map(Colour::argb).collect() }
    }
}
