//! The map's picture underground: one floor of the dungeon, over the faint shapes of the others.

use glam::{DVec2, Vec2, Vec3Swizzles, dvec2};
use portalspace_game::{DungeonPlan, Session};
use web_sys::CanvasRenderingContext2d as Pen;

use super::sheet::{Reading, SIDE, draw_mark, draw_scale};
use crate::ui::widgets::marks;

/// For each level of zoom, the metres across and the length of the scale.
const SPANS: [(f32, u32); 5] = [(50.0, 10), (100.0, 20), (200.0, 50), (400.0, 100), (800.0, 200)];
/// Metres. A piece whose first corner is this far outside the picture does not reach into it.
const LARGEST_PIECE: f32 = 45.0;

#[derive(Default)]
pub(super) struct DungeonSheet {
    /// From the second of the spans.
    zoom: i8,
    /// What the player has chosen in place of their own.
    centre: Option<Vec2>,
    floor: Option<usize>,
    /// What was last drawn.
    shown: (Vec2, usize),
}

impl DungeonSheet {
    pub(super) fn follow(&mut self) {
        (self.centre, self.floor) = (None, None);
    }

    /// `by` is in shares of the map's side.
    pub(super) fn pan(&mut self, by: Vec2) {
        self.centre = Some(self.centre.unwrap_or(self.shown.0) + by * self.span().0);
    }

    pub(super) fn zoom(&mut self, by: i8) {
        self.zoom = (self.zoom + by).clamp(-1, SPANS.len() as i8 - 2);
    }

    pub(super) fn climb(&mut self, floors: isize) {
        self.floor = Some(self.shown.1.saturating_add_signed(floors));
    }

    pub(super) fn draw(
        &mut self,
        pen: &Pen,
        plan: &DungeonPlan,
        session: &Session,
    ) -> Option<Reading> {
        let here = session.position(session.player())?.frame;
        let own_floor = plan.floor_at(here.origin.z);
        let floor = self.floor.unwrap_or(own_floor).min(plan.floor_count() - 1);
        self.shown = (self.centre.unwrap_or(here.origin.xy()), floor);
        pen.set_fill_style_str("#14111a");
        pen.fill_rect(0.0, 0.0, SIDE, SIDE);
        self.draw_plan(pen, plan);
        for mark in session.dungeon_marks() {
            let name = match plan.floor_at(mark.at.z).cmp(&floor) as i8 {
                1 => mark.name + " ↑",
                -1 => mark.name + " ↓",
                _ => mark.name,
            };
            draw_mark(pen, self.on_sheet(mark.at.xy()), marks::css(mark.colour), &name);
        }
        pen.set_global_alpha(if floor == own_floor { 1.0 } else { 0.4 });
        marks::draw_arrow(pen, self.on_sheet(here.origin.xy()), here.heading().into(), 13.0);
        pen.set_global_alpha(1.0);
        draw_scale(pen, self.span().1, self.span().0);
        Some(Reading {
            place: format!("Floor {} of {}", floor + 1, plan.floor_count()),
            is_following: self.centre.is_none() && self.floor.is_none(),
            is_whole: plan.is_whole(),
            ..Reading::default()
        })
    }

    /// The other floors, then this one's ground, its ramps and its walls, each as one path.
    fn draw_plan(&self, pen: &Pen, plan: &DungeonPlan) {
        const COLOURS: [&str; 4] = ["#2f2937", "#b9a67e", "#8f7f5e", "#f1e8d4"];
        let ((centre, floor), reach) = (self.shown, self.span().0 / 2.0 + LARGEST_PIECE);
        let mut layers: [Vec<_>; 4] = Default::default();
        for piece in
            plan.pieces().iter().filter(|it| (it.outline[0] - centre).abs().max_element() < reach)
        {
            let floors = plan.floors_of(piece);
            let layer = match (floors.contains(&floor), piece.outline.len() > 2) {
                (false, false) => continue,
                (false, true) => 0,
                (true, true) => 1 + usize::from(floors.start() != floors.end()),
                (true, false) => 3,
            };
            layers[layer].push(piece);
        }
        pen.set_line_cap("round");
        for (layer, (pieces, colour)) in layers.iter().zip(COLOURS).enumerate() {
            pen.begin_path();
            for piece in pieces {
                let corners: Vec<_> = piece.outline.iter().map(|&it| self.on_sheet(it)).collect();
                marks::add_outline(pen, &corners);
            }
            if layer == 3 {
                pen.set_stroke_style_str(colour);
                pen.set_line_width((250.0 / f64::from(self.span().0)).clamp(1.0, 3.0));
                pen.stroke();
            } else {
                pen.set_fill_style_str(colour);
                pen.fill();
            }
        }
    }

    fn span(&self) -> (f32, u32) {
        SPANS[(self.zoom + 1) as usize]
    }

    fn on_sheet(&self, place: Vec2) -> DVec2 {
        (((place - self.shown.0) / self.span().0).as_dvec2() * dvec2(1.0, -1.0) + 0.5) * SIDE
    }
}
