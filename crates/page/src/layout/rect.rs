//! Rectangles on the screen, and the two searches that place them: free space and snapping.

use glam::{Vec2, vec2};

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub at: Vec2,
    pub size: Vec2,
}

/// Something that a new window should leave uncovered, and how much that matters.
pub(super) struct Obstacle {
    pub(super) rect: Rect,
    pub(super) weight: f32,
}

/// What it costs to cover any of an obstacle, and to be a whole screen from the wanted place. To
/// cover all of an obstacle costs 1 more.
const TOUCH_COST: f32 = 0.5;
const DISTANCE_COST: f32 = 0.05;

impl Rect {
    /// The bottom right corner.
    pub fn end(self) -> Vec2 {
        self.at + self.size
    }

    pub fn middle(self) -> Vec2 {
        self.at + self.size / 2.0
    }

    /// The area that the two have in common.
    pub fn overlap(self, other: Self) -> f32 {
        (self.end().min(other.end()) - self.at.max(other.at)).max(Vec2::ZERO).element_product()
    }

    /// As near as it can be with all of it on the screen, in whole pixels.
    pub(super) fn within(self, screen: Vec2) -> Self {
        let size = self.size.round().min(screen);
        Self { at: self.at.round().min(screen - size).max(Vec2::ZERO), size }
    }

    /// The place that covers least, and of those the nearest. It keeps `gap` from all else.
    pub(super) fn in_free_space(self, screen: Vec2, gap: f32, obstacles: &[Obstacle]) -> Self {
        let [xs, ys] = [0, 1].map(|axis| {
            let (size, last) = (self.size[axis], screen[axis] - self.size[axis] - gap);
            let beside = obstacles.iter().flat_map(|Obstacle { rect, .. }| {
                [rect.at[axis] - gap - size, rect.end()[axis] + gap]
            });
            let all = [self.at[axis], gap, last].into_iter().chain(beside);
            all.map(|start| start.min(last).max(gap)).collect::<Vec<_>>()
        });
        let cost = |place: &Self| {
            let place = Self { at: place.at - gap / 2.0, size: place.size + gap };
            let covering = obstacles.iter().map(|Obstacle { rect, weight }| {
                let share = place.overlap(*rect) / rect.size.element_product().max(1.0);
                if share > 0.0 { weight * (TOUCH_COST + share) } else { 0.0 }
            });
            covering.sum::<f32>() + DISTANCE_COST * place.at.distance(self.at) / screen.length()
        };
        let places = xs.iter().flat_map(|&x| ys.iter().map(move |&y| vec2(x, y)));
        let places = places.map(|at| Self { at, ..self }.within(screen)).map(|it| (cost(&it), it));
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |(_, best)| best)
    }

    /// The small shift that brings one of `corners` of this rectangle into line with an edge of the
    /// screen or of a neighbour.
    pub(super) fn snap(self, corners: &[Vec2], screen: Vec2, reach: f32, others: &[Self]) -> Vec2 {
        let around = Self { at: self.at - reach, size: self.size + 2.0 * reach };
        let neighbours = others.iter().filter(|other| around.overlap(**other) > 0.0);
        Vec2::from([0, 1].map(|axis| {
            let edges = neighbours.clone().flat_map(|it| [it.at[axis], it.end()[axis]]);
            let edges = [0.0, screen[axis]].into_iter().chain(edges);
            let shifts = edges.flat_map(|edge| corners.iter().map(move |it| edge - it[axis]));
            let near = shifts.filter(|shift| shift.abs() <= reach);
            near.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        }))
    }
}
