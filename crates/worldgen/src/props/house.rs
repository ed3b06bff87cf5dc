//! Timber-framed walls, roofs and the houses made of them.

use glam::Vec3;

use super::{furniture::wall_lantern, nature::tuft};
use crate::{art::*, kit::*};

/// The stone footing's height.
const PLINTH: f32 = 0.7;
/// How far timbers stand out from the plaster.
const RELIEF: f32 = 0.07;

/// A house centred on the origin, with its ridge running east to west.
pub(crate) struct House {
    pub width: f32,
    pub depth: f32,
    /// Each storey's height and the bays of its front and sides, as [`framing`] reads them.
    pub storeys: &'static [(f32, &'static str, &'static str)],
    pub roof_height: f32,
    pub plaster: Paint,
    pub roof: Paint,
    /// For the door and shutters.
    pub trim: Paint,
}

impl House {
    /// The whole house, with nothing inside.
    pub(crate) fn model(&self) -> Model {
        let front = self.wall(self.width, |storey| storey.1, 0.0).at(0.0, -self.depth / 2.0, 0.0);
        let chimney = chimney(self.eaves() + self.roof_height + 0.7).at(self.width * 0.3, 0.7, 0.0);
        front + self.without_front() + chimney + self.shadow() + self.bulk().unseen()
    }

    pub(crate) fn eaves(&self) -> f32 {
        self.storeys.iter().map(|storey| storey.0).sum()
    }

    /// The roof and three walls.
    pub(crate) fn without_front(&self) -> Model {
        let back = self.wall(self.width, |storey| storey.2, 0.0).at(0.0, -self.depth / 2.0, 0.0);
        let end = self.wall(self.depth, |storey| storey.2, 0.0)
            + gable(self.depth, self.roof_height, self.plaster).at(0.0, 0.0, self.eaves());
        let roof = roof(self.depth, self.roof_height, self.width, self.roof).facing(90.0);
        back.facing(180.0)
            + end.at(0.0, -self.width / 2.0, 0.0).facing(90.0).ringed(2)
            + roof.at(0.0, 0.0, self.eaves())
    }

    /// The plain solid that the house fills.
    pub(crate) fn bulk(&self) -> Model {
        let (x, eaves) = (self.depth / 2.0, self.eaves());
        let outline =
            [(-x, -1.0), (x, -1.0), (x, eaves), (0.0, eaves + self.roof_height), (-x, eaves)];
        prism(&outline, -self.width / 2.0, self.width / 2.0, self.plaster).facing(90.0)
    }

    pub(crate) fn shadow(&self) -> Model {
        mat(self.width * 1.36, self.depth * 1.36, SQUARE_SHADOW).at(0.0, 0.0, 0.035)
    }

    /// A wall at y = 0, whose footing and ground floor leave a gap of `doorway` in the middle.
    pub(crate) fn wall(
        &self,
        width: f32,
        bays: fn(&(f32, &'static str, &'static str)) -> &'static str,
        doorway: f32,
    ) -> Model {
        let (mut wall, mut floor) = (Model::default(), 0.0);
        for storey in self.storeys {
            let (ground, top) = (floor == 0.0, floor + storey.0);
            let sill = if ground { PLINTH } else { floor };
            let gap = if ground { doorway / 2.0 } else { 0.0 };
            let half = [
                [gap, 0.0, sill],
                [width / 2.0, 0.0, sill],
                [width / 2.0, 0.0, top],
                [gap, 0.0, top],
            ];
            wall += polygon(half, self.plaster).paired();
            wall += framing(width, top - sill, bays(storey), &window(self.trim)).at(0.0, 0.0, sill);
            if let Some(bay) = bays(storey).find('d') {
                wall += front_door(self.trim).at(bay_centre(width, bays(storey), bay), 0.0, 0.0);
            }
            floor = top;
        }
        let footing =
            block([doorway / 2.0, -0.12, -0.6], [width / 2.0 + 0.119, 0.0, PLINTH], MASONRY);
        wall + footing.without_side(Vec3::Y).without_side(Vec3::NEG_Z).paired()
            + panel(width, 1.3, EAVES_SHADOW).at(0.0, -0.02, floor - 0.65)
    }
}

fn bay_centre(width: f32, bays: &str, bay: usize) -> f32 {
    ((bay as f32 + 0.5) / bays.len() as f32 - 0.5) * width
}

/// A timber in a wall at y = 0, between two `(x, z)` points.
pub(crate) fn timber(from: (f32, f32), to: (f32, f32), side: f32) -> Model {
    // Slimmer timbers lie deeper, so that no two share a plane where they cross.
    let y = side / 2.0 - RELIEF * side / 0.2;
    let (from, to) = (Vec3::new(from.0, y, from.1), Vec3::new(to.0, y, to.1));
    let along = (to - from).normalize();
    beam(from, to, side, TIMBER)
        .without_side(Vec3::Y)
        .without_side(along)
        .without_side(-along)
        .graded(-3.0, 4.0)
}

/// The timbers of one storey of a wall at y = 0. `bays` has a character for each bay from west to
/// east: `w` for a window, `/`, `\` or `x` for braces, `-` for a rail, and any other for nothing.
pub(crate) fn framing(width: f32, height: f32, bays: &str, window: &Model) -> Model {
    let (half, bay_width) = (width / 2.0, width / bays.len() as f32);
    let mut frame = timber((-half, height - 0.11), (half, height - 0.11), 0.22);
    frame += block([half - 0.18, -0.1, 0.0], [half + 0.099, 0.0, height], TIMBER)
        .without_side(Vec3::Y)
        .paired();
    for (bay, kind) in bays.chars().enumerate() {
        let x = bay_centre(width, bays, bay);
        let (west, east) = (x - bay_width / 2.0, x + bay_width / 2.0);
        if bay > 0 {
            frame += timber((west, 0.0), (west, height), 0.2);
        }
        frame += match kind {
            'w' => window.clone().at(x, 0.0, height * 0.48),
            '/' => timber((west, 0.0), (east, height - 0.1), 0.16),
            '\\' => timber((east, 0.0), (west, height - 0.1), 0.16),
            'x' => {
                timber((west, 0.0), (east, height - 0.1), 0.16)
                    + timber((east, 0.0), (west, height - 0.1), 0.14)
            }
            '-' => timber((west, height / 2.0), (east, height / 2.0), 0.16),
            _ => Model::default(),
        };
    }
    frame
}

/// A pane in its frame, centred on the origin.
pub(crate) fn casement(glass: Paint) -> Model {
    panel(0.9, 1.05, glass).at(0.0, -0.035, 0.0)
        + timber((-0.55, 0.58), (0.55, 0.58), 0.14)
        + block([-0.56, -0.14, -0.62], [0.56, 0.0, -0.52], TIMBER).without_side(Vec3::Y)
}

fn window(trim: Paint) -> Model {
    let shutter = block([0.45, -0.09, -0.52], [0.78, 0.0, 0.52], trim)
        .without_side(Vec3::Y)
        .without_side(Vec3::NEG_Z);
    casement(LIT_WINDOW) + shutter.paired()
}

pub(crate) fn flower_box(flowers: Paint) -> Model {
    let plants = [-0.3, 0.3].map(|x| tuft(flowers).stretched(1.0, 0.4, 0.9).at(x, -0.26, 0.1));
    block([-0.58, -0.4, 0.0], [0.58, -0.1, 0.22], OAK) + plants.into_iter().sum()
}

/// A door that never opens.
fn front_door(trim: Paint) -> Model {
    let outline =
        [(-0.55, 0.0), (0.55, 0.0), (0.55, 1.85), (0.3, 2.12), (-0.3, 2.12), (-0.55, 1.85)];
    prism(&outline, -0.15, 0.0, TIMBER).stretched(1.25, 1.0, 1.07)
        + prism(&outline, -0.18, 0.0, trim)
        + ball(4, 0.06, GOLD).at(0.36, -0.22, 1.0)
        + block([-0.8, -0.6, 0.0], [0.8, 0.0, 0.1], ROCK)
        + wall_lantern(5.0).scaled(0.75).at(1.0, 0.0, 1.95)
}

/// The triangle under a roof's end, at y = 0.
pub(crate) fn gable(span: f32, height: f32, plaster: Paint) -> Model {
    let half = span / 2.0;
    let collar = height * 0.45;
    polygon([[-half, 0.0, 0.0], [half, 0.0, 0.0], [0.0, 0.0, height]], plaster)
        + timber((0.0, collar), (0.0, height), 0.2)
        + timber((-half * 0.55, collar), (half * 0.55, collar), 0.22)
        + timber((half * 0.62, 0.0), (half * 0.3, collar), 0.16).paired()
        + panel(0.8, collar * 0.6, LIT_WINDOW).at(0.0, -0.03, collar * 0.52)
}

/// A roof over walls `span` apart, with its ridge running south to north and its eaves at z = 0.
pub(crate) fn roof(span: f32, height: f32, length: f32, covering: Paint) -> Model {
    const THICKNESS: f32 = 0.3;
    let (y, x) = (length / 2.0 + 0.55, span / 2.0 + 0.6);
    let drop = -0.6 * height / (span / 2.0);
    // The slope eases towards the eaves.
    let knee = (x * 0.62, height + (drop - height) * 0.62 - 0.1 + THICKNESS);
    let (ridge, edge) = ((0.0, height + THICKNESS), (x, drop + 0.12 + THICKNESS));
    let pitch = |high: (f32, f32), low: (f32, f32)| {
        let top =
            [[high.0, y, high.1], [high.0, -y, high.1], [low.0, -y, low.1], [low.0, y, low.1]];
        let boards = [(high.0, high.1 - THICKNESS), (low.0, low.1 - THICKNESS), low, high];
        let upward = normal_of(&top.map(Vec3::from));
        polygon(top, covering) + prism(&boards, -y, y, TIMBER).without_side(upward)
    };
    let cap = beam([0.0, -y - 0.1, ridge.1], [0.0, y + 0.1, ridge.1], 0.26, TIMBER);
    (pitch(ridge, knee) + pitch(knee, edge)).paired() + cap
}

pub(crate) fn chimney(height: f32) -> Model {
    let stack = slab(0.9, 0.9, 3.4, MASONRY).at(0.0, 0.0, -3.4).without_side(Vec3::NEG_Z);
    let pot = lathe(6, &[(0.24, 0.16), (0.19, 0.6)], Paint::Tint(0xB9673F));
    (stack + slab(1.1, 1.1, 0.16, SLATE) + pot)
        .giving(Fume::Smoke, Vec3::Z * 0.8)
        .at(0.0, 0.0, height)
}
