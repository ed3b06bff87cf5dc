//! The map window: the game's tiles, painted as their terrain arrives, with marks over them.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, dvec2};
use portalspace_dat::Library;
use portalspace_game::{Coordinates, Panel, Session, Tile};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{
    CanvasRenderingContext2d as Pen, Event, HtmlCanvasElement, ImageData, KeyboardEvent,
    MouseEvent, WheelEvent,
};

use super::{radar, window};
use crate::{
    app,
    dom::{self, Node, by_id},
    input,
};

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
/// The wheel's travel for one level, in pixels.
const WHEEL_STEP: f64 = 60.0;

pub(super) struct Map {
    level: u8,
    /// In metres from the world's south-west corner.
    centre: Vec2,
    following: bool,
    /// From the map's middle, as a share of its side, with +Y north.
    pointer: Option<Vec2>,
    /// Oldest first.
    tiles: VecDeque<(Tile, Node)>,
    drawn_at: f64,
}

impl Default for Map {
    fn default() -> Self {
        let centre = Vec2::splat(Tile::WORLD / 2.0);
        let (pointer, tiles, drawn_at) = Default::default();
        Self { level: FIRST_LEVEL, centre, following: true, pointer, tiles, drawn_at }
    }
}

pub(super) fn install() {
    window::add(Panel::Map, "Map", include_str!("map.html"));
    by_id("map-in").on("click", |_: &Event| change(|map| map.zoom(-1, None)));
    by_id("map-out").on("click", |_: &Event| change(|map| map.zoom(1, None)));
    by_id("map-home").on("click", |_: &Event| change(|map| map.following = true));
    let sheet = by_id("map-sheet");
    // The keys stay with the game unless Tab has brought the focus here.
    sheet.on("mousedown", |event: &Event| event.prevent_default());
    sheet.on("pointermove", |event: &MouseEvent| {
        let (corner, size) = by_id("map-sheet").bounds();
        let at = ((input::place(event) - corner) / size - 0.5) * Vec2::new(1.0, -1.0);
        change(|map| {
            if let Some(before) = map.pointer.replace(at).filter(|_| event.buttons() == 1) {
                map.pan(before - at);
            }
        });
    });
    sheet.on("pointerleave", |_: &Event| change(|map| map.pointer = None));
    let mut travel = 0.0;
    sheet.on("wheel", move |event: &WheelEvent| {
        event.prevent_default();
        let in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        travel += event.delta_y() * if in_pixels { 1.0 } else { WHEEL_STEP };
        if travel.abs() >= WHEEL_STEP {
            let by = std::mem::take(&mut travel).signum() as i8;
            change(|map| map.zoom(by, map.pointer));
        }
    });
    sheet.on("keydown", |event: &KeyboardEvent| {
        let way = match &*event.code() {
            "ArrowLeft" => Vec2::NEG_X,
            "ArrowRight" => Vec2::X,
            "ArrowUp" => Vec2::Y,
            "ArrowDown" => Vec2::NEG_Y,
            _ => return,
        };
        event.stop_propagation();
        change(|map| map.pan(way / 8.0));
    });
}

fn change(act: impl FnOnce(&mut Map)) {
    app::with(|app| {
        act(&mut app.panels.map);
        app.panels.map.drawn_at = 0.0;
    });
}

impl Map {
    pub(super) fn refresh(&mut self, session: &Session, library: &Library) {
        if !session.is_open(Panel::Map) {
            return;
        }
        let here = session.radar().place_on_map(session.player());
        self.centre = here.filter(|_| self.following).unwrap_or(self.centre);
        if self.level == Tile::TOP_LEVEL {
            self.centre = Vec2::splat(Tile::WORLD / 2.0);
        }
        let in_view = Tile::around(self.level, self.centre, self.span() / 2.0);
        let whole = self.paint_missing(&in_view, library);
        if dom::now() - self.drawn_at < SECONDS_BETWEEN_DRAWS {
            return;
        }
        self.drawn_at = dom::now();

        let pointed = self.pointer.map(|at| self.centre + at * self.span());
        by_id("map-place").text(&match pointed.or(here) {
            Some(place) => Coordinates::of(place).to_string(),
            None => "You are underground".into(),
        });
        by_id("map-home").class("on", self.following);
        let sheet = by_id("map-sheet");
        sheet.attribute("aria-busy", &(!whole).to_string());
        let Some(pen) = fitted_pen(&sheet) else { return };
        in_view.iter().for_each(|&tile| self.draw_tile(&pen, tile));
        self.draw_marks(&pen, session);
        self.draw_scale(&pen);
    }

    /// The metres across.
    fn span(&self) -> f32 {
        Tile::span_at(self.level) * (SIDE / Tile::SIDE as f64) as f32
    }

    /// `by` is in shares of the map's side.
    fn pan(&mut self, by: Vec2) {
        self.following &= by == Vec2::ZERO;
        self.centre = (self.centre + by * self.span()).clamp(Vec2::ZERO, Vec2::splat(Tile::WORLD));
    }

    /// Unless the map is following the player, what is under the pointer stays there.
    fn zoom(&mut self, by: i8, pointer: Option<Vec2>) {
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

    fn painted(&self, tile: Tile) -> Option<&Node> {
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
            canvas.0.unchecked_ref(),
            from.x,
            from.y,
            part,
            part,
            to.x,
            to.y,
            side,
            side,
        );
    }

    fn draw_marks(&self, pen: &Pen, session: &Session) {
        for (object, colour, place) in session.radar().landmarks() {
            let at = self.on_sheet(place);
            radar::circle(pen, at, 6.0);
            pen.set_stroke_style_str("#14111a");
            pen.set_line_width(4.0);
            pen.stroke();
            pen.set_fill_style_str(radar::css(colour));
            pen.fill();
            if self.level <= NAMED_LEVEL {
                write(pen, object.name(), at - dvec2(0.0, 14.0));
            }
        }
        let player = session.player();
        if let Some((place, position)) =
            session.radar().place_on_map(player).zip(session.position(player))
        {
            radar::draw_arrow(pen, self.on_sheet(place), position.frame.heading().into(), 13.0);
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
fn fitted_pen(sheet: &Node) -> Option<Pen> {
    let side = (f64::from(sheet.0.client_width()) * dom::window().device_pixel_ratio()).round();
    let canvas: &HtmlCanvasElement = sheet.0.unchecked_ref();
    if (canvas.width(), canvas.height()) != (side as u32, side as u32) {
        canvas.set_width(side as u32);
        canvas.set_height(side as u32);
    }
    let pen = dom::pen(sheet)?;
    pen.set_transform(side / SIDE, 0.0, 0.0, side / SIDE, 0.0, 0.0).ok()?;
    pen.clear_rect(0.0, 0.0, SIDE, SIDE);
    Some(pen)
}

fn canvas_of(pixels: &[u8]) -> Node {
    let (canvas, side) = (Node::new("canvas"), Tile::SIDE.to_string());
    canvas.attribute("width", &side).attribute("height", &side);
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
