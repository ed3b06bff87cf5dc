//! The radar: what is near, with the way that the player faces at the top.

use std::f64::consts::TAU;

use glam::{Vec2, Vec3Swizzles};
use portalspace_base::{Landblock, Position};
use portalspace_game::{Class, Session};

use crate::dom::{self, by_id};

/// Metres from the centre to the rim.
const OUTDOOR_RANGE: f32 = 75.0;
const INDOOR_RANGE: f32 = 25.0;
/// Half the canvas, in its own pixels.
const RADIUS: f32 = 120.0;
const SECONDS_BETWEEN_SWEEPS: f64 = 0.05;

#[derive(Default)]
pub(super) struct Radar {
    swept_at: f64,
}

impl Radar {
    pub(super) fn refresh(&mut self, session: &Session) {
        let due = dom::now() - self.swept_at >= SECONDS_BETWEEN_SWEEPS;
        let (true, Some(here), Some(pen)) =
            (due, session.position(session.player()), dom::pen(&by_id("radar-dial")))
        else {
            return;
        };
        self.swept_at = dom::now();
        by_id("coordinates").text(&if here.cell.is_outdoors() {
            coordinates(&here)
        } else {
            "Indoors".into()
        });

        let range = if here.cell.is_outdoors() { OUTDOOR_RANGE } else { INDOOR_RANGE };
        let turn = Vec2::from_angle(here.frame.heading().to_radians());
        let on_dial =
            |share: Vec2| (RADIUS + turn.rotate(share) * Vec2::new(RADIUS, -RADIUS)).as_dvec2();
        let dot = |share: Vec2, size: f64, colour: &str| {
            let at = on_dial(share);
            pen.set_fill_style_str(colour);
            pen.begin_path();
            let _ = pen.arc(at.x, at.y, size, 0.0, TAU);
            pen.fill();
        };
        pen.clear_rect(0.0, 0.0, f64::from(RADIUS) * 2.0, f64::from(RADIUS) * 2.0);
        pen.set_font("bold 22px serif");
        pen.set_text_align("center");
        pen.set_text_baseline("middle");
        for (letter, direction) in
            [("N", Vec2::Y), ("E", Vec2::X), ("S", Vec2::NEG_Y), ("W", Vec2::NEG_X)]
        {
            let at = on_dial(direction * 0.87);
            pen.set_fill_style_str(if letter == "N" { "#e0b866" } else { "#b5ab97" });
            let _ = pen.fill_text(letter, at.x, at.y);
        }
        for object in session
            .objects()
            .filter(|object| object.is_selectable() && object.guid() != session.player())
        {
            let (Some(colour), Some(there)) =
                (colour(object.class()), session.position(object.guid()))
            else {
                continue;
            };
            let share = here.offset_to(&there).xy() / range;
            if share.length() < 1.0 {
                let selected =
                    session.selection().is_some_and(|target| target.guid() == object.guid());
                dot(share, if selected { 8.0 } else { 4.5 }, colour);
            }
        }
        dot(Vec2::ZERO, 4.5, "#6f6");
    }
}

fn colour(class: Class) -> Option<&'static str> {
    match class {
        Class::Player => Some("#fff"),
        Class::Monster => Some("#ff9a2e"),
        Class::Npc => Some("#ffef5a"),
        Class::Portal => Some("#c58cff"),
        Class::Lifestone => Some("#5aa9ff"),
        _ => None,
    }
}

/// The game's map coordinates: one unit is 240 m, counted from the middle of the world.
fn coordinates(position: &Position) -> String {
    let units = position.frame_in(Landblock(0)).origin.xy() / 240.0 - 102.0;
    let (north, east) =
        (if units.y < 0.0 { 'S' } else { 'N' }, if units.x < 0.0 { 'W' } else { 'E' });
    format!("{:.1}{north}, {:.1}{east}", units.y.abs(), units.x.abs())
}
