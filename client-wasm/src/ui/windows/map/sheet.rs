//! The map's picture of the land: the game's tiles, painted as their terrain arrives, with marks over them.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, dvec2};
use portalspace_dat::Library;
use portalspace_game::{ContractPlace, Coordinates, OwnHouse, Session, Tile, grouped};
use wasm_bindgen::Clamped;
use web_sys::{CanvasRenderingContext2d as Pen, HtmlCanvasElement, ImageData};

use crate::{dom, ui::widgets::marks};

/// The map's side, in the pixels of its tiles. Everything is drawn in these.
pub(super) const SIDE: f64 = 4.0 * Tile::SIDE as f64;
/// Each is 64 kB. A view has up to 25.
const MAX_TILES: usize = 128;
const FIRST_LEVEL: u8 = 1;
/// Marks are named up to this level.
const NAMED_LEVEL: u8 = 2;
/// The length of the scale at each level, in metres.
const SCALES: [u32; 9] = [25, 50, 100, 250, 500, 1000, 2000, 5000, 10_000];
/// How long a frame may go on painting tiles.
const PAINTING_SECONDS: f64 = 0.004;

/// What the window says beside the picture.
#[derive(Default, PartialEq)]
pub(super) struct Reading {
    pub(super) place: String,
    pub(super) is_following: bool,
    /// No tile is still to be painted.
    pub(super) is_whole: bool,
    /// `None` unless the player is in a dungeon.
    pub(super) shows_dungeon: Option<bool>,
    pub(super) pin: Option<Coordinates>,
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
    /// A place that was clicked, here or in the chat.
    pin: Option<Coordinates>,
}

impl Default for MapSheet {
    fn default() -> Self {
        let centre = Vec2::splat(Tile::WORLD / 2.0);
        let (pointer, tiles, pin) = Default::default();
        Self { level: FIRST_LEVEL, centre, following: true, pointer, tiles, pin }
    }
}

impl MapSheet {
    /// Paints a few of the tiles that are in view, and says whether none is missing.
    pub(super) fn prepare(&mut self, session: &Session, library: &Library) -> bool {
        let here = session.radar().place_on_map(session.player());
        self.centre = here.filter(|_| self.following).unwrap_or(self.centre);
        if self.level == Tile::TOP_LEVEL {
            self.centre = Vec2::splat(Tile::WORLD / 2.0);
        }
        self.paint_missing(&self.in_view(), library)
    }

    pub(super) fn draw(&self, pen: &Pen, session: &Session) -> Reading {
        for tile in self.in_view() {
            self.draw_tile(pen, tile);
        }
        self.draw_marks(pen, session);
        draw_scale(pen, SCALES[usize::from(self.level)], self.span());

        let here = session.radar().place_on_map(session.player());
        let pointed = self.pointer.map(|at| self.centre + at * self.span());
        let place = match (pointed, self.pin.zip(here)) {
            (None, Some((pin, here))) => {
                let way = pin.place() - here;
                let point = marks::compass_point(way.x.atan2(way.y).to_degrees());
                format!("{} m {point} of you", grouped(way.length() as u32))
            }
            _ => pointed
                .or(here)
                .map_or("You are underground".into(), |it| Coordinates::of(it).to_string()),
        };
        Reading { place, is_following: self.following, pin: self.pin, ..Reading::default() }
    }

    fn in_view(&self) -> Vec<Tile> {
        Tile::around(self.level, self.centre, self.span() / 2.0)
    }

    pub(super) fn follow(&mut self) {
        self.following = true;
    }

    pub(super) fn show(&mut self, place: Coordinates) {
        (self.pin, self.centre, self.following) = (Some(place), place.place(), false);
    }

    /// Pins the place under the pointer, or takes away a pin that is there.
    pub(super) fn pin_at(&mut self, at: Vec2) {
        let place = self.centre + at * self.span();
        let is_on_pin = self.pin.is_some_and(|it| it.place().distance(place) < self.span() / 30.0);
        self.pin = (!is_on_pin).then(|| Coordinates::of(place));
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
        self.following &= by == Vec2::ZERO;
        self.centre = (self.centre + by * self.span()).clamp(Vec2::ZERO, Vec2::splat(Tile::WORLD));
    }

    /// Unless the map is following the player, what is under the pointer stays there.
    pub(super) fn zoom(&mut self, by: i8, pointer: Option<Vec2>) {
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
        let named = |name| if self.level <= NAMED_LEVEL { name } else { "" };
        for (object, colour) in session.radar().landmarks() {
            if let Some(place) = session.radar().place_on_map(object.guid()) {
                draw_mark(pen, self.on_sheet(place), marks::css(colour), named(object.name()));
            }
        }
        for ContractPlace { label, coordinates } in
            session.contracts().iter().flat_map(|it| &it.places)
        {
            let name = if self.level <= NAMED_LEVEL { label } else { "" };
            draw_mark(pen, self.on_sheet(coordinates.place()), "#ffe77a", name);
        }
        if let Some(OwnHouse { place: Some(place), .. }) = session.housing().own {
            draw_mark(pen, self.on_sheet(place.place()), "#a3e696", "Home");
        }
        if let Some(pin) = self.pin {
            draw_mark(pen, self.on_sheet(pin.place()), "#ff4063", &pin.to_string());
        }
        let player = session.player();
        if let Some((place, position)) =
            session.radar().place_on_map(player).zip(session.position(player))
        {
            marks::draw_arrow(pen, self.on_sheet(place), position.frame.heading().into(), 13.0);
        }
    }

    fn on_sheet(&self, place: Vec2) -> DVec2 {
        (((place - self.centre) / self.span()).as_dvec2() * dvec2(1.0, -1.0) + 0.5) * SIDE
    }
}

pub(super) fn draw_mark(pen: &Pen, at: DVec2, colour: &str, name: &str) {
    pen.begin_path();
    marks::add_circle(pen, at, 6.0);
    pen.set_stroke_style_str("#14111a");
    pen.set_line_width(4.0);
    pen.stroke();
    pen.set_fill_style_str(colour);
    pen.fill();
    write(pen, name, at - dvec2(0.0, 14.0));
}

/// A bar of so many metres, on a map that is `span` metres across, and the mark of north.
pub(super) fn draw_scale(pen: &Pen, metres: u32, span: f32) {
    let length = f64::from(metres) / f64::from(span) * SIDE;
    for (colour, grow) in [("#14111a", 2.0), ("#f1e8d4", 0.0)] {
        pen.set_fill_style_str(colour);
        pen.fill_rect(18.0 - grow, SIDE - 20.0 - grow, length + 2.0 * grow, 3.0 + 2.0 * grow);
    }
    let words = if metres < 1000 { format!("{metres} m") } else { format!("{} km", metres / 1000) };
    write(pen, &words, dvec2(18.0 + length / 2.0, SIDE - 30.0));
    write(pen, "N", dvec2(SIDE / 2.0, 24.0));
}

/// Gives the canvas as many pixels as it shows, and wipes it.
pub(super) fn fitted_pen(canvas: &HtmlCanvasElement) -> Option<Pen> {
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
