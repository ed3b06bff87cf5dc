//! The board as it lies in the world. ACE makes each square a metre wide, with the files running
//! east and the ranks north, whichever way the board's model is turned.

use glam::{Vec2, Vec3, Vec3Swizzles};
use portalspace_base::{
    Guid, Position,
    scene::{Line, Scene},
};

use super::Square;
use crate::{Class, Object, picking::Ray, world::World};

/// Metres above the board at which squares are outlined, so that the lines show.
const LIFT: f32 = 0.06;
/// How far each of a square's outlines is from its middle. A line is one pixel wide, so there are several.
const OUTLINES: [f32; 3] = [0.44, 0.42, 0.40];

/// The middle of a board, in the scene's coordinates.
pub(super) struct Ground(Vec3);

impl Ground {
    pub(super) fn of(board: Guid, scene: &Scene, world: &World) -> Option<Self> {
        let home = scene.camera.position.cell.landblock();
        Some(Self(world.position(board)?.frame_in(home).origin))
    }

    pub(super) fn met_by(&self, ray: &Ray) -> Option<Square> {
        let distance = (self.0.z - ray.origin.z) / ray.direction.z;
        square_at(ray.origin + ray.direction * distance - self.0).filter(|_| distance > 0.0)
    }

    pub(super) fn outline(&self, square: Square, colour: [u8; 4], scene: &mut Scene) {
        let middle = Vec2::from(square.place().map(|it| it as f32)) - 3.5;
        for reach in OUTLINES {
            let mut corner = Vec2::splat(reach);
            for _ in 0..4 {
                let ends = [corner, corner.perp()].map(|it| self.0 + (middle + it).extend(LIFT));
                scene.lines.push(Line { ends, colour });
                corner = corner.perp();
            }
        }
    }
}

/// The square on which an object stands, if it could be a piece.
pub(super) fn square_under(piece: &Object, board: &Position, world: &World) -> Option<Square> {
    let place = world.position(piece.guid).filter(|_| piece.class() == Class::Npc)?;
    square_at(board.offset_to(&place))
}

/// `offset` is from the middle of the board.
fn square_at(offset: Vec3) -> Option<Square> {
    let place = (offset.xy() + 4.0).floor();
    Square::at(place.as_ivec2().into()).filter(|_| place.is_finite() && offset.z.abs() < 1.0)
}
