//! Outlines of what blocks, for the debug overlay.

use std::f32::consts::TAU;

use glam::Vec3;
use portalspace_base::{Position, scene::Line};

use super::{round::Round, shape::Solid};
use crate::{
    State, World,
    geometry::{self, Sphere},
    map::Cells,
};

const GROUND: [u8; 4] = [90, 200, 90, 255];
const FIXED: [u8; 4] = [240, 220, 80, 255];
const SOLID_BODY: [u8; 4] = [250, 90, 70, 255];
const ETHEREAL_BODY: [u8; 4] = [90, 170, 250, 255];
const CIRCLE_SIDES: u8 = 16;
/// Keeps the terrain's outline from sinking into the terrain, in metres.
const GROUND_LIFT: f32 = 0.02;

impl World {
    /// Appends the outlines of the cells within `reach` and their contents, in the coordinates of
    /// `around`'s landblock.
    pub fn wireframes(&self, around: &Position, reach: f32, lines: &mut Vec<Line>) {
        let Some(around) = geometry::sane(*around) else { return };
        let (map, home) = (&self.stage.map, around.cell.landblock());
        let near = Sphere { centre: around.frame.origin, radius: reach };
        let mut cells = Cells::new();
        map.cells_reached(home, around.cell, &[near], &mut cells);
        for &cell in &cells {
            let shift = home.offset_to(cell.landblock()) + Vec3::Z * GROUND_LIFT;
            for [a, b, c] in map.triangles(cell).into_iter().flatten() {
                let edges = [[a, b], [b, c], [c, a]];
                lines.extend(
                    edges.map(|ends| Line { ends: ends.map(|end| end + shift), colour: GROUND }),
                );
            }
            map.solids(home, cell).for_each(|solid| outline(solid, FIXED, lines));
            for body in self.stage.bodies_in(cell).filter(|body| body.position.cell == cell) {
                let colour =
                    if body.state.contains(State::ETHEREAL) { ETHEREAL_BODY } else { SOLID_BODY };
                let obstacle = body.obstacle().shifted(home.offset_to(cell.landblock()));
                obstacle.solids().for_each(|solid| outline(solid, colour, lines));
            }
        }
    }
}

fn outline(solid: Solid<'_>, colour: [u8; 4], lines: &mut Vec<Line>) {
    let mut draw = |a, b| lines.push(Line { ends: [a, b], colour });
    match solid {
        Solid::Mesh(mesh, space) => {
            for (a, b) in mesh.faces().flat_map(|face| face.edges()) {
                draw(space.point_out(a), space.point_out(b));
            }
        }
        Solid::Round(Round::Ball(Sphere { centre, radius })) => {
            for (a, b) in circle(radius) {
                draw(centre + a, centre + b);
                draw(centre + Vec3::new(a.x, 0.0, a.y), centre + Vec3::new(b.x, 0.0, b.y));
                draw(centre + Vec3::new(0.0, a.x, a.y), centre + Vec3::new(0.0, b.x, b.y));
            }
        }
        Solid::Round(Round::Cylinder(cylinder)) => {
            let (base, top) = (cylinder.base, cylinder.base + Vec3::Z * cylinder.height);
            for (a, b) in circle(cylinder.radius) {
                draw(base + a, base + b);
                draw(top + a, top + b);
                draw(base + a, top + a);
            }
        }
    }
}

/// The sides of a level circle about the origin.
fn circle(radius: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let corner = move |index: u8| {
        glam::Vec2::from_angle(TAU * f32::from(index) / f32::from(CIRCLE_SIDES)).extend(0.0)
            * radius
    };
    (0..CIRCLE_SIDES).map(move |index| (corner(index), corner(index + 1)))
}
