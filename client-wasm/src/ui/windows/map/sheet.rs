//! The map's picture: the game's tiles, painted as their terrain arrives, with marks over them.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, dvec2};
use portalspace_dat::Library;
use portalspace_game::{Coordinates, Session, Tile};
use wasm_bindgen::Clamped;
use web_sys::{CanvasRenderingContext2d as Pen, HtmlCanvasElement, ImageData};

use crate::{dom, ui::widgets::marks};

/// The map's side, in the pixels of its tiles. Everything is drawn in these.
const SIDE: f64 = 4.0 * Tile::SIDE as f64;
/// Each is 64 kB. A view has up to 25.
const MAX_TILES: usize = 128;
const FIRST_LEVEL: u8 = 1;
/// Marks are named up to this level.
const NAMED_LEVEL: u8 = 2;
const SECONDS_BETWEEN_DRAWS: f64 = 0.1;
/// How long a frame may go on painting tiles.
const PAINTING_SECONDS: f64 = 0.004;

/// What the window says beside the picture.
#[derive(Default, PartialEq)]
pub(super) struct Reading {
    pub(super) place: String,
    pub(super) is_following: bool,
    /// No tile is still to be painted.
    pub(super) is_whole: bool,
}

pub(super) struct MapSheet {
    level: u8,
    /// In metres from the world's south-west corner.
    centre: Vec2,
    following: bool,
    /// From the map's middle, as a share of its side, with +Y north.
    pointer: Option<Vec2>,
    /// Oldest first.
    tiles: VecDeque<(Tile, HtmlCanvasElement)>,
    drawn_at: f64,
}

impl Default for MapSheet {
    fn default() -> Self {
        let centre = Vec2::splat(Tile::WORLD / 2.0);
        let (pointer, tiles, drawn_at) = Default::default();
        Self { level: FIRST_LEVEL, centre, following: true, pointer, tiles, drawn_at }
    }
}

impl MapSheet {
    /// It paints tiles in every frame, but draws, and gives a reading, only when that is due.
    pub(super) fn draw(
        &mut self,
        canvas: &HtmlCanvasElement,
        session: &Session,
        library: &Library,
    ) -> Option<Reading> {
        let here = session.radar().place_on_map(session.player());
        self.centre = here.filter(|_| self.following).unwrap_or(self.centre);
        if self.level == Tile::TOP_LEVEL {
            self.centre = Vec2::splat(Tile::WORLD / 2.0);
        }
        let in_view = Tile::around(self.level, self.centre, self.span() / 2.0);
        let is_whole = self.paint_missing(&in_view, library);
        if dom::now() - self.drawn_at < SECONDS_BETWEEN_DRAWS {
            return None;
        }
        self.drawn_at = dom::now();
        let pen = fitted_pen(canvas)?;
        for &tile in &in_view {
            self.draw_tile(&pen, tile);
        }
        self.draw_marks(&pen, session);
        self.draw_scale(&pen);

        let pointed = self.pointer.map(|at| self.centre + at * self.span());
        let place = pointed
            .or(here)
            .map_or("You are underground".into(), |it| Coordinates::of(it).to_string());
        Some(Reading { place, is_following: self.following, is_whole })
    }

    pub(super) fn follow(&mut self) {
        (self.following, self.drawn_at) = (true, 0.0);
    }

    pub(super) fn point_at(&mut self, at: Option<Vec2>) {
        self.pointer = at;
    }

    /// The metres across.
    fn span(&self) -> f32 {
        Tile::span_at(self.level) * (SIDE / Tile::SIDE as f64) as f32
    }

    /// `by` is in shares of the map's side.
    pub(super) fn pan(&mut self, by: Vec2) {
        self.drawn_at = 0.0;
        self.following &= by == Vec2::ZERO;
        self.centre = (self.centre + by * self.span()).clamp(Vec2::ZERO, Vec2::splat(Tile::WORLD));
    }

    /// Unless the map is following the player, what is under the pointer stays there.
    pub(super) fn zoom(&mut self, by: i8, pointer: Option<Vec2>) {
        self.drawn_at = 0.0;
        let before = self.span();
        self.level = self.level.saturating_add_signed(by).min(Tile::TOP_LEVEL);
        if let Some(at) = pointer.filter(|_| !self.following) {
            self.pan(at * (before / self.span() - 1.0));
        }
    }

    /// Says whether none is missing.
    fn paint_missing(&mut self, in_view: &[Tile], library: &Library) -> bool {
        let started = dom::now();
        for &tile in in_view {
            if self.painted(tile).is_some() {
                continue;
            }
            let in_time = dom::now() - started < PAINTING_SECONDS;
            let Some(pixels) = in_time.then(|| tile.paint(library)).flatten() else { return false };
            if self.tiles.len() == MAX_TILES {
                let oldest = self.tiles.iter().position(|(old, _)| !in_view.contains(old));
                self.tiles.remove(oldest.unwrap_or_default());
            }
            self.tiles.push_back((tile, canvas_of(&pixels)));
        }
        true
    }

    fn painted(&self, tile: Tile) -> Option<&HtmlCanvasElement> {
        self.tiles.iter().find(|(known, _)| *known == tile).map(|(_, canvas)| canvas)
    }

    /// Until a tile is painted, its part of a coarser one stands in.
    fn draw_tile(&self, pen: &Pen, tile: Tile) {
        let mut lineage = std::iter::successors(Some(tile), |it| it.parent());
        let Some((source, canvas)) = lineage.find_map(|it| Some((it, self.painted(it)?))) else {
            return;
        };
        let north_west = |it: Tile| it.corner() + Vec2::Y * it.span();
        let scale = Tile::SIDE as f64 / f64::from(source.span());
        let from = (north_west(tile) - north_west(source)).abs().as_dvec2() * scale;
        let (part, to) = (f64::from(tile.span()) * scale, self.on_sheet(north_west(tile)));
        // A little over size, so that no seam shows between tiles.
        let side = Tile::SIDE as f64 + 1.0;
        let _ = pen.draw_image_with_html_canvas_element_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            canvas, from.x, from.y, part, part, to.x, to.y, side, side,
        );
    }

    fn draw_marks(&self, pen: &Pen, session: &Session) {
        for (object, colour, place) in session.radar().landmarks() {
            let at = self.on_sheet(place);
            pen.begin_path();
            marks::add_circle(pen, at, 6.0);
            pen.set_stroke_style_str("#14111a");
            pen.set_line_width(4.0);
            pen.stroke();
            pen.set_fill_style_str(marks::css(colour));
            pen.fill();
            if self.level <= NAMED_LEVEL {
                write(pen, object.name(), at - dvec2(0.0, 14.0));
            }
        }
        let player = session.player();
        if let Some((place, position)) =
            session.radar().place_on_map(player).zip(session.position(player))
        {
            marks::draw_arrow(pen, self.on_sheet(place), position.frame.heading().into(), 13.0);
        }
    }

    fn draw_scale(&self, pen: &Pen) {
        const LENGTHS: [u32; 9] = [25, 50, 100, 250, 500, 1000, 2000, 5000, 10_000];
        let metres = LENGTHS[usize::from(self.level)];
        let length = f64::from(metres) / f64::from(self.span()) * SIDE;
        for (colour, grow) in [("#14111a", 2.0), ("#f1e8d4", 0.0)] {
            pen.set_fill_style_str(colour);
            pen.fill_rect(18.0 - grow, SIDE - 20.0 - grow, length + 2.0 * grow, 3.0 + 2.0 * grow);
        }
        let words =
            if metres < 1000 { format!("{metres} m") } else { format!("{} km", metres / 1000) };
        write(pen, &words, dvec2(18.0 + length / 2.0, SIDE - 30.0));
        write(pen, "N", dvec2(SIDE / 2.0, 24.0));
    }

    fn on_sheet(&self, place: Vec2) -> DVec2 {
        (((place - self.centre) / self.span()).as_dvec2() * dvec2(1.0, -1.0) + 0.5) * SIDE
    }
}

/// Gives the canvas as many pixels as it shows, and wipes it.
fn fitted_pen(canvas: &HtmlCanvasElement) -> Option<Pen> {
    let side = (f64::from(canvas.client_width()) * dom::window().device_pixel_ratio()).round();
    if (canvas.width(), canvas.height()) != (side as u32, side as u32) {
        canvas.set_width(side as u32);
        canvas.set_height(side as u32);
    }
    let pen = dom::pen(canvas)?;
    pen.set_transform(side / SIDE, 0.0, 0.0, side / SIDE, 0.0, 0.0).ok()?;
    pen.clear_rect(0.0, 0.0, SIDE, SIDE);
    Some(pen)
}

fn canvas_of(pixels: &[u8]) -> HtmlCanvasElement {
    let canvas: HtmlCanvasElement = dom::create("canvas");
    canvas.set_width(Tile::SIDE as u32);
    canvas.set_height(Tile::SIDE as u32);
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels), Tile::SIDE as u32);
    if let (Some(pen), Ok(image)) = (dom::pen(&canvas), image) {
        let _ = pen.put_image_data(&image, 0.0, 0.0);
    }
    canvas
}

fn write(pen: &Pen, words: &str, at: DVec2) {
    pen.set_font("600 18px system-ui, sans-serif");
    pen.set_text_align("center");
    pen.set_line_join("round");
    pen.set_stroke_style_str("#14111a");
    pen.set_line_width(4.5);
    let _ = pen.stroke_text(words, at.x, at.y);
    pen.set_fill_style_str("#f1e8d4");
    let _ = pen.fill_text(words, at.x, at.y);
}
