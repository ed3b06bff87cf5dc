//! A town at least as heavy to draw as one of the game's own, for measuring frames.

use std::{fs, io, ops::Range, path::Path};

use glam::{Vec2, ivec2, vec2};
use portalspace_base::{Frame, LANDBLOCK_SIZE, Landblock, Position, RecordId};
use portalspace_dat::{
    FileKind, Fixture, LandblockInfo, Library, Mesh, Missing, PixelFormat, Record, Region, Setup,
    Surface, SurfaceFlags, SurfaceTexture, Terrain, TerrainPoint,
};

use super::{
    Output, map, practice_world,
    props::{FIRST_NUMBER, TEXTURES, texture},
    tour::line_of,
};
use crate::{
    art::ground::Ground,
    kit::chance,
    land::{HOME, points_of},
};

/// The middle one of the town's 5 x 5 landblocks. Places are in its coordinates.
const CENTRE: Landblock = Landblock(0x4040);
/// How many landblocks of country lie each way, which is past the horizon.
const COUNTRY: i32 = 13;
const HORIZON: f32 = 2000.0;
/// In metres, and as an index into the region's heights.
const LEVEL: (f32, u8) = (45.0, 90);
/// A landblock has this many lots a side, with an object on each.
const LOTS: i32 = 20;
/// A model that reaches further than this many metres is large, and one lot in 25 has one.
const LARGE: f32 = 3.5;
/// Paving and fences, which are laid out for their places in the village, reach further than this.
const SPRAWLING: f32 = 12.0;
/// The suburb is loaded only from north of the middle landblock.
const SUBURB_ROW: i32 = 5;

const START: Vec2 = vec2(96.0, 182.0);
const GATE: Vec2 = vec2(100.0, 226.0);
const ARENA: Vec2 = vec2(480.0, -96.0);
/// The middles of the plaza and the arena, and half their sides.
const CLEARINGS: [(Vec2, f32); 2] = [(vec2(96.0, 210.0), 64.0), (ARENA, 24.0)];
const MONSTERS: u8 = 100;

/// Writes three data files and `world.toml`, and gives the start, which faces north over a plaza.
///
/// The town has 10,000 objects, made of 300 meshes with no distance models and of 200 textures, in
/// wooded country. A few steps north a suburb begins to load, with meshes and textures of its own.
/// Beyond that, "Arena Gate" leads into a ring of 100 monsters who do little harm.
pub fn write_town(folder: &Path) -> io::Result<Position> {
    let (practice, world_file) = practice_world()?;
    let files = practice.files().expect("the library was made from files");
    fs::create_dir_all(folder)?;
    let create = |kind| Output::create(folder, kind, u32::MAX, files.get(kind));
    let [mut portal, mut cell, mut language] =
        [create(FileKind::Portal)?, create(FileKind::Cell)?, create(FileKind::Language)?];

    clear_the_air(&practice, &mut portal).map_err(io::Error::other)?;
    portal.copy(&files.portal)?;
    cell.copy(&files.cell)?;
    files.language.iter().try_for_each(|file| language.copy(file))?;
    let mut stock = |meshes, textures| {
        Stock::write(&practice, meshes, textures, &mut portal).map_err(io::Error::other)
    };
    let (town, suburb) = (stock(0..300, 0..200)?, stock(300..400, 200..260)?);
    for (east, north) in
        (-COUNTRY..=COUNTRY).flat_map(|x| (-COUNTRY..=COUNTRY).map(move |y| (x, y)))
    {
        let stock = match (east, north) {
            (-2..=2, -2..=2) => Some(&town),
            (-1..=1, SUBURB_ROW) => Some(&suburb),
            _ => None,
        };
        let landblock = CENTRE.neighbour(east, north).expect("the town is far from the map's edge");
        write_land(landblock, stock, &mut cell);
    }
    for output in [portal, cell, language] {
        output.writer.finish()?;
    }
    fs::write(folder.join("world.toml"), populate(&world_file))?;
    let start = Position::outdoors(CENTRE, Frame::at(START.extend(LEVEL.0)));
    Ok(start.expect("the town is on the map"))
}

fn clear_the_air(practice: &Library, portal: &mut Output) -> Result<(), Missing> {
    let (id, mut region) = (Region::key(()).id, Region::clone(&*practice.get(())?));
    let days = region.sky.iter_mut().flat_map(|sky| &mut sky.days);
    days.flat_map(|day| &mut day.moments).for_each(|moment| moment.fog_end = HORIZON);
    portal.keep(id, &region.encode(id));
    Ok(())
}

/// Setups to build with: the small ones, then the large.
struct Stock([Vec<RecordId>; 2]);

impl Stock {
    /// Each is a fixture of the village with its lamps and smoke, a mesh of another height, and
    /// new textures on all but its leaves, glass and glows.
    fn write(
        practice: &Library,
        meshes: Range<u32>,
        textures: Range<u32>,
        portal: &mut Output,
    ) -> Result<Self, Missing> {
        let id = |kind: u32, number: u32| RecordId(kind << 24 | (FIRST_NUMBER + number));
        for number in textures.clone() {
            let kind = match number % 25 {
                0 => (512, PixelFormat::DXT1),
                _ => TEXTURES[number as usize % TEXTURES.len()],
            };
            let [picture, image, surface] = [0x05, 0x06, 0x08].map(|kind| id(kind, number));
            portal.add(image, &texture(kind, number));
            portal.add(picture, &SurfaceTexture { category: 0, levels: vec![image] });
            portal.add(surface, &Surface::textured(picture));
        }
        let mut paints = textures.cycle().map(|number| id(0x08, number));
        let mut stock = Self(Default::default());
        for (number, (setup, mesh)) in meshes.zip(village_models(practice)?.iter().cycle()) {
            let mut mesh = Mesh { detail_levels: None, ..mesh.clone() };
            let stretch = 1.0 + number as f32 / 4000.0;
            mesh.vertices.iter_mut().for_each(|vertex| vertex.position.z *= stretch);
            for surface in &mut mesh.surfaces {
                let flags = practice.get::<Surface>(*surface)?.flags;
                if (SurfaceFlags::SOLID | SurfaceFlags::IMAGE).contains(flags) {
                    *surface = paints.next().unwrap_or(*surface);
                }
            }
            portal.add(id(0x01, number), &mesh);
            portal.add(id(0x02, number), &Setup { parts: vec![id(0x01, number)], ..setup.clone() });
            stock.0[usize::from(reach(&mesh) > LARGE)].push(id(0x02, number));
        }
        Ok(stock)
    }
}

fn village_models(practice: &Library) -> Result<Vec<(Setup, Mesh)>, Missing> {
    let mut ids: Vec<_> =
        practice.get::<LandblockInfo>(HOME)?.objects.iter().map(|it| it.model).collect();
    ids.sort_unstable();
    ids.dedup();
    let mut models = Vec::new();
    for id in ids {
        let setup = practice.get::<Setup>(id)?;
        let [part] = setup.parts[..] else { continue };
        let mesh = practice.get::<Mesh>(part)?;
        if reach(&mesh) < SPRAWLING {
            models.push((Setup::clone(&setup), Mesh::clone(&mesh)));
        }
    }
    Ok(models)
}

/// From its upright axis.
fn reach(mesh: &Mesh) -> f32 {
    mesh.vertices.iter().map(|vertex| vertex.position.truncate().length()).fold(0.0, f32::max)
}

fn write_land(landblock: Landblock, stock: Option<&Stock>, cell: &mut Output) {
    let points = points_of(ivec2(landblock.x().into(), landblock.y().into())).map(|at| {
        let from_centre = at - 8 * ivec2(CENTRE.x().into(), CENTRE.y().into());
        match from_centre.to_array() {
            [-16..=24, -16..=24] | [-8..=16, 40..=48] => {
                (LEVEL.1, TerrainPoint::new(Ground::Lawn as u8, 0, at.x % 4 == 0))
            }
            _ => map::point(at),
        }
    });
    let (heights, points) = (points.map(|point| point.0), points.map(|point| point.1));
    cell.add(landblock, &Terrain { has_info: stock.is_some(), points, heights });
    let Some(Stock(models)) = stock else { return };

    let offset = CENTRE.offset_to(landblock).truncate();
    let is_clear = |at: Vec2| {
        CLEARINGS.iter().any(|&(middle, half)| (at + offset - middle).abs().max_element() < half)
    };
    let object = |lot: i32| {
        let roll = |seed| chance(landblock.0.into(), lot, seed);
        let (x, y) = (lot / LOTS, lot % LOTS);
        let own = (ivec2(x, y).as_vec2() + 0.5) * (LANDBLOCK_SIZE / LOTS as f32);
        // What would stand in a clearing goes elsewhere, so that the count holds.
        let others = (2..).map(|turn| vec2(roll(2 * turn), roll(2 * turn + 1)) * LANDBLOCK_SIZE);
        let at = [own].into_iter().chain(others).find(|&at| !is_clear(at)).unwrap_or(own);
        let choice = &models[usize::from(x % 5 == 2 && y % 5 == 2)];
        Fixture {
            model: choice[(roll(0) * choice.len() as f32) as usize],
            frame: Frame::facing(at.extend(LEVEL.0), roll(1) * 360.0),
        }
    };
    let objects = (0..LOTS * LOTS).map(object).collect();
    cell.add(landblock, &LandblockInfo { objects, ..LandblockInfo::default() });
}

fn populate(practice: &str) -> String {
    let spot = |Vec2 { x, y }, between| {
        format!("cell = {:#010X}{between}at = [{x:.2}, {y:.2}]", CENTRE.cell(1).0)
    };
    let line = |kind, key| line_of(practice, kind, key);
    let mut text = format!(
        "version = 1\nstart = {{ {} }}\n\n[player]\nextra_health = 5000\n\n\
         [kinds.gate]\nname = \"Arena Gate\"\n{}\nuse_radius = 30\nbehaviour.portal.to = {{ {} }}\n\n\
         [kinds.brawler]\nname = \"Brawler\"\n{}\n{}\n\
         behaviour.monster = {{ damage = [1, 1], sight = 30 }}\n\n[[place]]\nkind = \"gate\"\n{}\n",
        spot(START, ", "),
        line("portal_in", "setup"),
        spot(ARENA, ", "),
        line("capling", "setup"),
        line("capling", "motion_table"),
        spot(GATE, "\n"),
    );
    for number in (0..MONSTERS).map(f32::from) {
        let at = ARENA + Vec2::from_angle(2.4 * number) * (4.0 + number).sqrt() * 1.2;
        text += &format!("\n[[place]]\nkind = \"brawler\"\n{}\n", spot(at, "\n"));
    }
    text
}
