//! Trees, lamp posts and houses, with the game's counts of polygons and its distance tables.

use glam::{Vec3, vec2, vec3};
use portalspace_base::{CellId, Frame, RecordId};
use portalspace_dat::{Building, Cylinder, Pose, Setup};

use crate::{
    art::*,
    kit::*,
    land::{plant, scattered},
    props::{
        furniture::{barrel, fire, lantern, round_table},
        house::{casement, roof},
        nature, yard,
    },
    store::{Band, Chamber, Store, extent},
};

const CROWN_TRIANGLES: i32 = 274;
/// What grows round each point of the terrain, as the chance of each kind: three trees, a bush, a
/// boulder and flowers. They make about 111 pieces a landblock.
const FREQUENCIES: [f32; 6] = [0.4, 0.3, 0.3, 0.45, 0.15, 0.2];

const SPRAY: Paint = Paint::Art(&Art::picture("spray", Finish::CutOut, |at| {
    let leaf = pebbles(at, 9, 97);
    pixel(nature::SUMMER, 0.3 + 0.5 * leaf.tone).with_w(f32::from(leaf.margin > 0.12))
}));
const FAR_TREE: Paint = Paint::Art(&Art::picture("far tree", Finish::CutOut, |at| {
    let in_crown = (at - vec2(0.5, 0.38)).length() < 0.28 + 0.18 * clouds(at, 8, 98);
    let colour = if in_crown { nature::SUMMER } else { 0x6F4E34 };
    let in_trunk = at.y > 0.5 && (at.x - 0.5).abs() < 0.04;
    pixel(colour, 0.3 + 0.4 * clouds(at, 8, 99)).with_w(f32::from(in_crown || in_trunk))
}));
const FAR_LAMP: Paint = Paint::Art(&Art::small("far lamp", Finish::CutOut, |at| {
    let (colour, half_width) = if at.y < 0.2 { (0xFFD98A, 0.4) } else { (0x45434A, 0.12) };
    pixel(colour, 0.6).with_w(f32::from((at.x - 0.5).abs() < half_width))
}));

pub(super) struct Street {
    pub scenery: RecordId,
    pub lamp_post: RecordId,
    pub fire: RecordId,
}

impl Street {
    pub(super) fn write(store: &mut Store) -> Self {
        let trees = [0, 1, 2].map(|kind| tree(store, kind));
        let plants = [nature::bush(), nature::boulder(), nature::flowers(POPPIES)];
        let models = trees.into_iter().chain(plants.map(|growth| plant(store, &growth)));
        let scenery = scattered(models.zip(FREQUENCIES));

        let post = yard::lamp_post();
        let picture = panel(0.5, 3.3, FAR_LAMP).at(0.0, 0.0, 1.65);
        let parts = vec![store.banded(&post, 12.0, &[Band::Billboard(&picture, 45.0)])];
        let lamp_post = Setup { parts, ..store.setup(&[(&post, Frame::IDENTITY)]) };
        Self {
            scenery: store.add(&scenery),
            lamp_post: store.add(&lamp_post),
            fire: store.fixture(&fire()),
        }
    }
}

/// A stretched trunk, and a crown of two-sided cut-outs that ends as a billboard.
fn tree(store: &mut Store, kind: u32) -> RecordId {
    let crown = |triangles: i32, size: f32| -> Model {
        let spray = |number| {
            let roll = |seed| chance(number, kind as i32, seed);
            polygon([[-size, 0.0, -size], [size, 0.0, -size], [0.0, 0.0, size]], SPRAY)
                .mapped(|at| vec2(at.x, -at.z) / size / 2.0 + 0.5)
                .tipped(100.0 * roll(1) - 50.0)
                .at(0.0, -2.6 * roll(2).cbrt(), 0.0)
                .tipped(170.0 * roll(3) - 85.0)
                .facing(360.0 * roll(4))
        };
        (0..triangles).map(spray).sum::<Model>().at(0.0, 0.0, 5.4).sunlit(0.5).two_sided()
    };
    let (near, coarse) = (crown(CROWN_TRIANGLES, 0.8), crown(CROWN_TRIANGLES / 4, 1.4));
    let picture = panel(8.5, 8.8, FAR_TREE).at(0.0, 0.0, 4.4).sunlit(0.7);
    let farther = [Band::Coarser(&coarse, 100.0), Band::Billboard(&picture, 200.0)];
    let trunk = sleeve(6, &[(0.6, -0.5), (0.32, 0.35), (0.2, 2.5)], BARK);
    let pose = Pose { parts: vec![Frame::IDENTITY; 2], hooks: Vec::new() };
    let setup = Setup {
        parts: vec![store.banded(&trunk, 100.0, &[]), store.banded(&near, 50.0, &farther)],
        scales: vec![vec3(1.0, 1.0, 2.0), Vec3::ONE],
        placements: [(Setup::RESTING, pose)].into(),
        cylinders: vec![Cylinder { base: Vec3::NEG_Z, radius: 0.38, height: 5.0 }],
        ..extent(&(near + trunk))
    };
    store.add(&setup)
}

/// A bare mesh with a clear doorway, which closes at a distance, and so many `rooms` behind it.
/// Its origin is the middle of the doorstep. No two `number`s give the same house.
pub(super) fn house(
    store: &mut Store,
    first: CellId,
    frame: Frame,
    number: u8,
    rooms: u8,
) -> Building {
    const PORCH: f32 = 0.5;
    const STOREY: f32 = 3.0;
    const DOOR: [f32; 2] = [0.9, 2.6];
    let side = 3.5 + f32::from(number) / 128.0;
    let (half, depth, eaves) = (1.5 * side + PORCH, 3.0 * side + 2.0 * PORCH, 2.0 * STOREY + 0.2);
    let plaster = [PLASTER, ROSE_PLASTER, MASONRY][usize::from(number % 3)];
    let covering = [RED_TILES, BLUE_TILES, THATCH, PLANKS][usize::from(number % 4)];

    let room = |min: Vec3, size: Vec3, contents: Model| Chamber {
        min,
        max: min + size,
        floor: PLANKS,
        walls: plaster,
        ceiling: DARK_PLANKS,
        contents: contents.moved(min + size.with_z(0.0) / 2.0),
    };
    let porch = room(Vec3::NEG_X * DOOR[0], vec3(2.0 * DOOR[0], PORCH, DOOR[1]), Model::default());
    let inner = (0..rooms - 1).map(|index| {
        // The first lies behind the porch.
        let [x, y, z] = [(index + 1) % 3, index / 3 % 3, index / 9].map(f32::from);
        let contents = match index {
            3 => round_table() + lantern(6.0).at(0.0, 0.0, 2.4),
            5 | 7 => barrel(),
            _ => Model::default(),
        };
        let min = vec3((x - 1.5) * side, PORCH + y * side, z * STOREY);
        room(min, vec3(side, side, STOREY), contents)
    });
    let chambers: Vec<_> = [porch].into_iter().chain(inner).collect();

    let gable = [(-half, -1.0), (half, -1.0), (half, eaves), (0.0, eaves + 4.0), (-half, eaves)];
    let bulk = prism(&gable, 0.0, depth, plaster);
    let closed = bulk.clone() + roof(2.0 * half, 4.0, depth, covering).at(0.0, depth / 2.0, eaves);
    let wall = |x: f32, low: f32, wide: f32| {
        polygon([[x, 0.0, low], [wide, 0.0, low], [wide, 0.0, eaves], [x, 0.0, eaves]], plaster)
    };
    let front = wall(DOOR[0], -1.0, half).paired()
        + wall(-DOOR[0], DOOR[1], DOOR[0])
        + polygon([[-half, 0.0, eaves], [half, 0.0, eaves], [0.0, 0.0, eaves + 4.0]], plaster);
    let windows = [1.7, 4.6].map(|z| casement(LIT_WINDOW).at(side, 0.0, z).paired());
    let shell = closed.clone().without_side(Vec3::NEG_Y)
        + front
        + windows.into_iter().sum()
        + bulk.clone().unseen();
    let (mesh, building) = store.building_and_shell(first, frame, shell, &chambers);
    let farther = [Band::Coarser(&closed, 64.0), Band::Coarser(&bulk, 390.0)];
    Building { model: store.banded_mesh(mesh, 48.0, &farther), ..building }
}
