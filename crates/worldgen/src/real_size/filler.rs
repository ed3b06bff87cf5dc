//! What brings the portal, high-resolution and language files up to the game's counts. Most of it is
//! props, each with records of its own, so that a traveller keeps meeting some that no cache holds.

use std::{collections::HashMap, io};

use portalspace_base::RecordId;
use portalspace_dat::{
    Animation, LandblockInfo, Library, Mesh, Missing, Polygon, Pose, Record, Setup, Shape,
    StringTable, Surface, SurfaceFlags, SurfaceTexture, Wave,
};

use super::{
    Records,
    images::{self, Kind},
    output::{Output, Stamp},
};
use crate::{land::HOME, store::Store};

/// Above every number that the art uses.
const FIRST_NUMBER: u32 = 0x1_0000;
pub(super) const PROPS: u32 = 5000;
/// Which of the village's meshes to copy. The game's own are mostly small.
const POLYGONS: std::ops::RangeInclusive<usize> = 12..=80;
/// Paving and fences, which are laid out for their places in the village, reach further than this.
const SPRAWLING: f32 = 3.5;
/// The far edges of a prop and of its coarser mesh, in metres.
const EDGES: [f32; 2] = [24.0, 100.0];
/// One picture in this many has a larger twin in the high-resolution file.
const TWINS: u32 = 3;
/// The art lies among the filler in runs of this many records, as if patched in over the years.
const RUN: usize = 10;

/// The game's count of each type of record. Tables of names make up the rest.
const COUNTS: [(u8, u32); 19] = [
    (0x01, 15_318),
    (0x02, 5935),
    (0x03, 2066),
    (0x04, 4521),
    (0x05, 7221),
    (0x06, 20_684),
    (0x08, 6152),
    (0x09, 436),
    (0x0A, 786),
    (0x0D, 772),
    (0x0F, 2681),
    (0x10, 1917),
    (0x11, 4131),
    (0x12, 179),
    (0x20, 190),
    (0x30, 71),
    (0x32, 2051),
    (0x33, 4248),
    (0x34, 164),
];
/// Those that bring the animations to about 56 MB, and the waves to about 52.
const POSES: usize = 57;
const WAVE_BYTES: usize = 66_000;

/// The setup of a prop, for a number below [`PROPS`].
pub(super) fn prop(number: u32) -> RecordId {
    id(0x02, number)
}

fn id(kind: u8, number: u32) -> RecordId {
    RecordId(u32::from(kind) << 24 | (FIRST_NUMBER + number))
}

pub(super) fn write(
    art: &Library,
    mut records: Records,
    portal: &mut Output,
    high_res: &mut Output,
) -> io::Result<()> {
    let images = images::wanting(&mut records)?;
    let wanting = COUNTS.map(|(kind, count)| (kind, count - records.of_type(kind).count() as u32));
    let mut press = Press {
        props: village_props(art).map_err(io::Error::other)?,
        table: Stamp::of(&Store::plain_table(&[1, 2].map(|at| (Stamp::BLANKS[at], EDGES[at - 1])))),
        copies: copies(&records),
        pictures: HashMap::new(),
        wanting: wanting.into(),
        images,
    };
    let twins = images::high_res();
    for (number, &kind) in (0..).zip(&twins) {
        press.image(kind, twin(number * TWINS), high_res);
    }

    let runs = records.0.len().div_ceil(RUN);
    let gap = (portal.room as usize - records.0.len()) / (runs + 1);
    let mut art = records.0.into_iter();
    let all = wanting.into_iter().flat_map(|(kind, count)| (0..count).map(move |it| (kind, it)));
    for (written, (kind, number)) in all.enumerate() {
        if written % gap == 0 {
            art.by_ref().take(RUN).for_each(|(id, bytes)| portal.add_bytes(id, &bytes));
        }
        press.record(kind, number, twins.len() as u32, portal);
    }
    art.for_each(|(id, bytes)| portal.add_bytes(id, &bytes));
    while portal.room > 0 {
        portal.add(id(0x22, portal.room), &portalspace_dat::NameMap::default());
    }
    Ok(())
}

/// The tables are empty: the client reads this file only for its patch level.
pub(super) fn write_text(language: &mut Output) {
    while language.room > 0 {
        language.add(id(0x23, language.room), &StringTable::default());
    }
}

fn twin(number: u32) -> RecordId {
    id(0x06, FIRST_NUMBER + number)
}

/// What the filler is pressed from. Records of one number name each other.
struct Press {
    props: Vec<Prop>,
    table: Stamp,
    /// For the types that nothing names.
    copies: HashMap<u8, Stamp>,
    pictures: HashMap<Kind, Stamp>,
    wanting: HashMap<u8, u32>,
    images: Vec<Kind>,
}

struct Prop {
    setup: Stamp,
    /// Without a distance table, with one, and what that gives way to.
    meshes: [Stamp; 3],
}

impl Press {
    fn record(&mut self, kind: u8, number: u32, twins: u32, portal: &mut Output) {
        let (own, kinds) = (id(kind, number), self.props.len());
        match kind {
            // No prop names those past two laps. Half of them are tiny, which gives the game's total size.
            0x01 if number < 2 * PROPS || number.is_multiple_of(2) => {
                let (lap, prop) = (number / PROPS, number % PROPS);
                // The props with tables are spread among those without.
                let table = prop * 3 % PROPS;
                let banded = lap == 0 && table < self.wanting[&0x11];
                let mesh = if lap > 0 { 2 } else { usize::from(banded) };
                let names = [own, id(0x08, prop), id(0x11, table)];
                self.props[prop as usize % kinds].meshes[mesh].press(portal, names);
            }
            0x02 => {
                let prop = number % PROPS;
                self.props[prop as usize % kinds].setup.press(portal, [own, id(0x01, prop), own]);
            }
            0x05 => {
                let has_twin = number.is_multiple_of(TWINS) && number / TWINS < twins;
                let levels = has_twin.then(|| twin(number)).into_iter().chain([id(0x06, number)]);
                portal.add(own, &SurfaceTexture { category: 0, levels: levels.collect() });
            }
            0x06 => self.image(self.images[number as usize], own, portal),
            0x08 => portal.add(own, &Surface::textured(id(0x05, number))),
            0x11 => {
                let prop = (number..).step_by(PROPS as usize).find(|it| it % 3 == 0);
                let prop = prop.expect("the props' count is no multiple of three") / 3;
                self.table.press(portal, [own, id(0x01, prop), id(0x01, PROPS + prop)]);
            }
            _ => self.copies.get_mut(&kind).expect("each type has one").press(portal, [own; 3]),
        }
    }

    fn image(&mut self, kind: Kind, own: RecordId, file: &mut Output) {
        let stamp = || Stamp::of(&images::noise(kind, Stamp::BLANKS[1]));
        let palette = id(0x04, own.0 % self.wanting[&0x04]);
        self.pictures.entry(kind).or_insert_with(stamp).press(file, [own, palette, own]);
    }
}

/// The art's smallest record of each type, but for the types that are large in the game.
fn copies(records: &Records) -> HashMap<u8, Stamp> {
    let smallest = |kind| records.of_type(kind).map(|it| it.1).min_by_key(|bytes| bytes.len());
    let smallest = |kind| smallest(kind).expect("the practice world has this type").clone();
    let mut copies: HashMap<_, _> =
        COUNTS.map(|(kind, _)| (kind, Stamp::plain(smallest(kind)))).into();
    let pose = Pose { parts: vec![Default::default(); 17], hooks: Vec::new() };
    let animation = Animation { poses: vec![pose; POSES], ..Animation::default() };
    let (&first, bytes) = records.of_type(0x0A).next().expect("the practice world has waves");
    let mut wave = Wave::decode(first, bytes).expect("the practice world's records parse");
    wave.data.resize(WAVE_BYTES, 0);
    copies.extend([
        (0x03, Stamp::of(&animation)),
        (0x04, Stamp::of(&images::palette())),
        (0x0A, Stamp::of(&wave)),
    ]);
    copies
}

/// Each has one new surface in place of all that are plain and opaque.
fn village_props(art: &Library) -> Result<Vec<Prop>, Missing> {
    let [_, first, second] = Stamp::BLANKS;
    let village = art.get::<LandblockInfo>(HOME)?;
    let mut models: Vec<_> = village.objects.iter().map(|fixture| fixture.model).collect();
    models.sort_unstable();
    models.dedup();
    let mut props = Vec::new();
    for model in models {
        let setup = art.get::<Setup>(model)?;
        let [part] = setup.parts[..] else { continue };
        let mut mesh = Mesh { detail_levels: None, ..Mesh::clone(&*art.get(part)?) };
        let polygons = mesh.drawing.as_ref().map_or(0, |shape| shape.polygons.len());
        if !POLYGONS.contains(&polygons) || setup.radius > SPRAWLING {
            continue;
        }
        for surface in &mut mesh.surfaces {
            if art.get::<Surface>(*surface)?.flags == SurfaceFlags::IMAGE {
                *surface = first;
            }
        }
        let banded = Mesh { detail_levels: Some(second), ..mesh.clone() };
        let (lights, default_script) = (Vec::new(), RecordId::NONE);
        let setup = Setup { parts: vec![first], lights, default_script, ..Setup::clone(&setup) };
        let meshes = [&mesh, &banded, &coarser(&mesh)].map(Stamp::of);
        props.push(Prop { setup: Stamp::of(&setup), meshes });
    }
    Ok(props)
}

/// The larger half of a mesh's polygons.
fn coarser(mesh: &Mesh) -> Mesh {
    let area = |polygon: &Polygon| {
        let [a, b, c] =
            [0, 1, 2].map(|at| mesh.vertices[usize::from(polygon.vertices[at])].position);
        (b - a).cross(c - a).length()
    };
    let mut polygons = mesh.drawing.clone().unwrap_or_default().polygons;
    polygons.sort_by(|a, b| area(b).total_cmp(&area(a)));
    polygons.truncate(polygons.len() / 2);
    Mesh { drawing: Some(Shape { polygons, ..Shape::default() }), physics: None, ..mesh.clone() }
}
