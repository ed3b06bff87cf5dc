//! The colours and shapes that the radar, the map and the names over heads share.

use std::f64::consts::TAU;

use glam::DVec2;
use portalspace_game::BlipColour;
use web_sys::CanvasRenderingContext2d as Pen;

pub(crate) fn css(colour: BlipColour) -> &'static str {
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

/// The player's mark, pointing `degrees` clockwise from up.
pub(crate) fn draw_arrow(pen: &Pen, at: DVec2, degrees: f64, size: f64) {
    let outline = [(0.0, 1.0), (140.0, 1.0), (180.0, 0.4), (220.0, 1.0)];
    pen.begin_path();
    add_outline(pen, &outline.map(|(turn, reach)| at + bearing(degrees + turn) * reach * size));
    pen.set_stroke_style_str("#14111a");
    pen.set_line_width(size / 3.0);
    pen.stroke();
    pen.set_fill_style_str("#8dff7a");
    pen.fill();
}

pub(crate) fn add_circle(pen: &Pen, at: DVec2, radius: f64) {
    pen.move_to(at.x + radius, at.y);
    let _ = pen.arc(at.x, at.y, radius, 0.0, TAU);
}

pub(crate) fn add_outline(pen: &Pen, corners: &[DVec2]) {
    let [first, rest @ ..] = corners else { return };
    pen.move_to(first.x, first.y);
    rest.iter().for_each(|point| pen.line_to(point.x, point.y));
    pen.close_path();
}

/// On a canvas, clockwise from up.
pub(crate) fn bearing(degrees: f64) -> DVec2 {
    DVec2::from_angle((degrees - 90.0).to_radians())
}

/// Such as "NE", for a compass heading.
pub(crate) fn compass_point(degrees: f32) -> &'static str {
    const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
    POINTS[(degrees.rem_euclid(360.0) / 45.0).round() as usize % POINTS.len()]
}
