//! The radar and its compass ring, with the way that the player faces at the top.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};
use portalspace_base::Guid;
use portalspace_game::{Blip, BlipColour, BlipShape, Command, Session};
use web_sys::{CanvasRenderingContext2d as Pen, Event, MouseEvent};

use crate::{
    app,
    dom::{self, by_id},
    input,
};

/// In the canvas's own pixels: half its side, and the radius inside the compass ring.
const HALF: f64 = 160.0;
const FIELD: f64 = 128.0;
const BLIP: f64 = 6.5;
const SECONDS_BETWEEN_SWEEPS: f64 = 0.05;
const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

#[derive(Default)]
pub(super) struct Radar {
    swept_at: f64,
    /// The heading, blips and selection that are drawn.
    drawn: super::Shown<(f32, Vec<Blip>, Option<Guid>)>,
    /// Where the pointer is, as in [`Blip::at`].
    pointer: Option<Vec2>,
}

pub(super) fn install() {
    let dial = by_id("radar-dial");
    let under =
        |event: &MouseEvent| app::with(|app| app.session()?.radar().blip_near(place_of(event)));
    dial.on("click", move |event: &MouseEvent| {
        under(event).into_iter().for_each(|guid| app::command(Command::Select(Some(guid))));
    });
    dial.on("dblclick", move |event: &MouseEvent| {
        under(event).into_iter().for_each(|guid| app::command(Command::Activate(guid)));
    });
    dial.on("pointermove", |event: &MouseEvent| {
        app::with(|app| app.panels.radar.pointer = Some(place_of(event)));
    });
    dial.on("pointerleave", |_: &Event| app::with(|app| app.panels.radar.pointer = None));
}

fn place_of(event: &MouseEvent) -> Vec2 {
    let (corner, size) = by_id("radar-dial").bounds();
    ((input::place(event) - corner) / size * 2.0 - 1.0)
        * Vec2::new(1.0, -1.0)
        * (HALF / FIELD) as f32
}

impl Radar {
    pub(super) fn refresh(&mut self, session: &Session) {
        let due = dom::now() - self.swept_at >= SECONDS_BETWEEN_SWEEPS;
        let Some(here) = session.position(session.player()).filter(|_| due) else { return };
        self.swept_at = dom::now();

        let heading = here.frame.heading();
        let pointed = self.pointer.and_then(|at| session.object(session.radar().blip_near(at)?));
        let facing = POINTS[(heading / 45.0).round() as usize % POINTS.len()];
        by_id("radar-dial").class("pointing", pointed.is_some());
        by_id("coordinates").text(&match (pointed, session.radar().coordinates()) {
            (Some(object), _) => object.name().into(),
            (None, Some(coordinates)) => coordinates.to_string(),
            (None, None) => "Underground".into(),
        });
        by_id("facing").show(pointed.is_none()).text(facing);

        let seen =
            (heading, session.radar().blips().collect(), session.selection().map(|it| it.guid()));
        if let Some((_, blips, selection)) = self.drawn.changed(seen)
            && let Some(pen) = dom::pen(&by_id("radar-dial"))
        {
            let _ = pen.set_transform(1.0, 0.0, 0.0, 1.0, HALF, HALF);
            pen.clear_rect(-HALF, -HALF, 2.0 * HALF, 2.0 * HALF);
            draw_compass(&pen, heading.into());
            pen.set_line_width(3.0);
            for alike in blips.chunk_by(|a, b| (a.colour, a.dim) == (b.colour, b.dim)) {
                pen.set_global_alpha(if alike[0].dim { 0.55 } else { 1.0 });
                pen.set_fill_style_str(css(alike[0].colour));
                pen.set_stroke_style_str(css(alike[0].colour));
                alike.iter().for_each(|blip| draw_blip(&pen, blip, Some(blip.guid) == *selection));
            }
            pen.set_global_alpha(1.0);
            draw_arrow(&pen, DVec2::ZERO, 0.0, 11.0);
        }
    }
}

pub(super) fn css(colour: BlipColour) -> &'static str {
    match colour {
        BlipColour::Blue => "#40a8ff",
        BlipColour::Gold => "#ffab00",
        BlipColour::White => "#ffffff",
        BlipColour::Purple => "#bf63ff",
        BlipColour::Red => "#ff4063",
        BlipColour::Pink => "#ffa8bf",
        BlipColour::Green => "#12a356",
        BlipColour::Yellow => "#ffff80",
        BlipColour::Cyan => "#00ffff",
        BlipColour::BrightGreen => "#00ff00",
    }
}

fn draw_compass(pen: &Pen, heading: f64) {
    pen.set_font("bold 27px Georgia, serif");
    pen.set_text_align("center");
    pen.set_text_baseline("middle");
    pen.set_stroke_style_str("#8a7750");
    pen.set_line_width(2.5);
    for step in 0..16u8 {
        let way = bearing(f64::from(step) * 22.5 - heading);
        let at = way * (HALF + FIELD) / 2.0;
        if step % 4 == 0 {
            pen.set_fill_style_str(if step == 0 { "#ff9d6a" } else { "#e0d2b0" });
            let _ = pen.fill_text(POINTS[usize::from(step / 2)], at.x, at.y + 1.0);
        } else {
            let reach = way * if step % 2 == 0 { 7.0 } else { 3.0 };
            trace(pen, &[at - reach, at + reach]);
            pen.stroke();
        }
    }
}

fn draw_blip(pen: &Pen, blip: &Blip, selected: bool) {
    let at = blip.at.as_dvec2() * dvec2(FIELD, -FIELD);
    let corner = |degrees| at + bearing(degrees) * BLIP * 1.4;
    match blip.shape {
        BlipShape::Plain => circle(pen, at, BLIP),
        BlipShape::Allegiance => trace(pen, &[45.0, 135.0, 225.0, 315.0].map(corner)),
        BlipShape::Threat => {
            trace(pen, &[45.0, 225.0, 135.0, 315.0].map(|it| [at, corner(it)]).concat())
        }
        BlipShape::Leader => trace(pen, &[0.0, 120.0, 240.0].map(corner)),
        BlipShape::Fellow => trace(pen, &[60.0, 180.0, 300.0].map(corner)),
    }
    match blip.shape {
        BlipShape::Allegiance | BlipShape::Threat => pen.stroke(),
        _ => pen.fill(),
    }
    if selected {
        circle(pen, at, BLIP * 2.1);
        pen.stroke();
    }
}

/// The player's mark, pointing `degrees` clockwise from up.
pub(super) fn draw_arrow(pen: &Pen, at: DVec2, degrees: f64, size: f64) {
    let outline = [(0.0, 1.0), (140.0, 1.0), (180.0, 0.4), (220.0, 1.0)];
    trace(pen, &outline.map(|(turn, reach)| at + bearing(degrees + turn) * reach * size));
    pen.set_stroke_style_str("#14111a");
    pen.set_line_width(size / 3.0);
    pen.stroke();
    pen.set_fill_style_str("#8dff7a");
    pen.fill();
}

pub(super) fn circle(pen: &Pen, at: DVec2, radius: f64) {
    pen.begin_path();
    let _ = pen.arc(at.x, at.y, radius, 0.0, TAU);
}

fn trace(pen: &Pen, outline: &[DVec2]) {
    pen.begin_path();
    outline.iter().for_each(|point| pen.line_to(point.x, point.y));
    pen.close_path();
}

/// On a canvas, clockwise from up.
fn bearing(degrees: f64) -> DVec2 {
    DVec2::from_angle((degrees - 90.0).to_radians())
}
