//! Heads: faces in three swappable strips, as the game has them, with hair and hats.

use glam::{Vec2, Vec3, vec2};

use super::{Sex, body::form, dyes::*};
use crate::{
    art::{GOLD, RED, STEEL, STRAW},
    kit::*,
};

/// The face's half width, and the heights between which its mouth, nose and eyes lie.
const HALF_WIDTH: f32 = 0.115;
const BANDS: [f32; 4] = [0.062, 0.112, 0.145, 0.232];
/// The skin of the head has one shade, so that the strips match it.
const COMPLEXION: f32 = 0.68;

const fn strip(name: &'static str, draw: fn(Vec2, u8) -> u16, variant: u8) -> Art {
    Art { name, size: 64, repeat: None, finish: Finish::Matt, ink: Ink::Indexed(draw, variant) }
}

pub(super) static MOUTHS: [Art; 3] =
    [strip("smile", mouth, 0), strip("set mouth", mouth, 1), strip("grin", mouth, 2)];
pub(super) static NOSES: [Art; 2] = [strip("rosy cheeks", cheeks, 0), strip("freckles", cheeks, 1)];
pub(super) static EYES: [Art; 3] =
    [strip("calm eyes", eyes, 0), strip("stern eyes", eyes, 1), strip("lashes", eyes, 2)];

/// From a strip's texture coordinates to metres out from the nose and up from the strip's middle.
fn on_face(at: Vec2, band: usize) -> Vec2 {
    vec2((at.x - 0.5).abs() * 2.0 * HALF_WIDTH, (0.5 - at.y) * (BANDS[band + 1] - BANDS[band]))
}

fn mouth(at: Vec2, variant: u8) -> u16 {
    let Vec2 { x, y } = on_face(at, 0);
    let line = [7.0, 0.5, 9.0][usize::from(variant)] * x * x + 0.003;
    match variant {
        2 if x < 0.032 && y < 0.012 && y > line - 0.008 + 8.0 * x * x => entry(WHITE, 0.6),
        _ if x < 0.034 && (y - line).abs() < 0.0042 => entry(LIPS, 0.15),
        _ if x < 0.02 && (y - line + 0.006).abs() < 0.004 => entry(LIPS, 0.7),
        _ => entry(SKIN, COMPLEXION),
    }
}

fn cheeks(at: Vec2, variant: u8) -> u16 {
    let place = on_face(at, 1);
    let cheek = ((place - vec2(0.068, 0.0)) / vec2(0.026, 0.014)).length();
    match variant {
        0 if cheek < 1.0 => entry(BLUSH, 1.0 - cheek),
        1 if cheek < 1.1 && pebbles(place * 8.0, 9, 60).offset.length() < 0.25 => entry(SKIN, 0.42),
        _ => entry(SKIN, COMPLEXION),
    }
}

fn eyes(at: Vec2, variant: u8) -> u16 {
    let place = on_face(at, 2) - vec2(0.05, -0.016);
    let (height, slant, brow) =
        [(0.017, -0.08, 0.0055), (0.013, 0.22, 0.007), (0.019, -0.05, 0.0035)]
            [usize::from(variant)];
    let eye = (place / vec2(0.025, height)).length();
    let iris = ((place + vec2(0.003, 0.0)) / vec2(0.0135, 0.017)).length();
    let arch = 0.037 + slant * place.x - 6.0 * place.x * place.x;
    let lid = if variant == 2 { 1.36 } else { 1.2 };
    match eye {
        ..1.0 if iris < 0.55 => entry(PITCH, 0.5),
        ..1.0 if iris < 1.0 => entry(IRIS, 0.5 - 20.0 * place.y),
        ..1.0 => entry(WHITE, 0.6),
        _ if eye < lid && place.y > 0.0 => entry(PITCH, 0.8),
        _ if place.x.abs() < 0.03 && (place.y - arch).abs() < brow => entry(HAIR, 0.3),
        _ => entry(SKIN, COMPLEXION),
    }
}

/// A head with no hair, from the base of the neck.
fn bare() -> Model {
    let [chin, lip, cheek, brow] = BANDS;
    let sections = [
        (0.0, 0.0, 0.04, 0.018),
        (0.055, 0.07, 0.032, 0.03),
        (0.092, 0.102, 0.014, chin),
        (0.113, 0.12, 0.004, lip),
        (0.12, 0.125, 0.0, cheek),
        (0.121, 0.126, 0.0, brow),
        (0.08, 0.085, 0.0, 0.29),
    ];
    let nose = facets(
        [
            vec![[0.0, 0.114, 0.18], [0.0, 0.146, 0.128], [0.02, 0.114, 0.12]],
            vec![[0.0, 0.114, 0.116], [0.02, 0.114, 0.12], [0.0, 0.146, 0.128]],
        ]
        .map(|outline| outline.into_iter().map(Vec3::from).collect()),
        SKIN,
    );
    let ear = sleeve(4, &[(0.0, 0.125), (0.024, 0.165), (0.0, 0.19)], SKIN).at(0.116, -0.005, 0.0);
    let mut head = (form(8, &sections, SKIN) + ear.paired()).mapped(|_| Paint::shade(COMPLEXION));
    for face in &mut head.faces {
        let outline = face.outline();
        let (min, max) = bounds_of(outline.iter().copied());
        let band = BANDS.windows(2).position(|band| band == [min.z, max.z]);
        if let Some(band) = band.filter(|_| normal_of(&outline).y > 0.3) {
            face.paint = Paint::Art([&MOUTHS[0], &NOSES[0], &EYES[0]][band]);
            for corner in &mut face.corners {
                corner.uv = vec2(
                    0.5 - corner.at.x / (2.0 * HALF_WIDTH),
                    (max.z - corner.at.z) / (max.z - min.z),
                );
            }
        }
    }
    head + nose.paired().graded(0.06, 0.19)
        + sleeve(6, &[(0.056, -0.04), (0.052, 0.08)], SKIN).smooth().graded(-0.1, 0.25)
}

/// Hair whose edge lies at these heights at the brow, the temple, the ear and the nape.
fn hair(edge: [f32; 4]) -> Model {
    let mut lowest = ring(8, 0.137, 0.143, -0.006, 0.0);
    for (i, point) in lowest.iter_mut().enumerate() {
        // A side parting: the fringe is lower on the left.
        point.z = edge[i.min(7 - i)] - if i == 0 { 0.018 } else { 0.0 };
    }
    let level = |x, depth, z| ring(8, x, depth, -0.004, z);
    tube(
        &[lowest, level(0.136, 0.144, 0.262), level(0.092, 0.1, 0.32), level(0.0, 0.0, 0.335)],
        HAIR,
    )
    .graded(-0.05, 0.36)
    .two_sided()
}

const CROPPED: [f32; 4] = [0.25, 0.2, 0.13, 0.08];

pub(super) fn cropped() -> Model {
    bare() + hair(CROPPED)
}

pub(super) fn long() -> Model {
    bare() + hair([0.25, 0.06, 0.0, -0.04])
}

fn beard() -> Model {
    let mut jaw = form(
        8,
        &[(0.0, 0.0, 0.08, -0.04), (0.085, 0.085, 0.04, 0.02), (0.112, 0.12, 0.012, 0.074)],
        HAIR,
    );
    jaw += rod([0.1, 0.04, 0.05], [0.116, 0.03, 0.2], [0.03, 0.012], HAIR).paired();
    (jaw + rod([0.0, 0.122, 0.113], [0.058, 0.106, 0.085], [0.013, 0.008], HAIR).paired())
        .graded(-0.2, 0.3)
}

pub(super) fn bearded() -> Model {
    cropped() + beard()
}

pub(super) fn ponytail() -> Model {
    let tail = form(
        5,
        &[
            (0.0, 0.0, -0.17, -0.06),
            (0.05, 0.045, -0.195, 0.12),
            (0.03, 0.04, -0.16, 0.25),
            (0.0, 0.0, -0.11, 0.27),
        ],
        HAIR,
    );
    bare() + hair([0.25, 0.17, 0.12, 0.08]) + tail
}

pub(super) fn bun() -> Model {
    bare() + hair([0.25, 0.15, 0.1, 0.08]) + ball(6, 0.07, HAIR).at(0.0, -0.11, 0.32)
}

/// A head with short hair that ends under a hat.
fn hatted(hat: Model) -> Model {
    bare() + hair(CROPPED).stretched(0.97, 0.97, 0.92) + hat
}

pub(super) fn cap() -> Model {
    let crown = form(
        8,
        &[
            (0.145, 0.155, 0.0, 0.245),
            (0.16, 0.175, -0.01, 0.3),
            (0.1, 0.11, -0.03, 0.35),
            (0.0, 0.0, -0.04, 0.36),
        ],
        HAT,
    );
    hatted(crown + rod([0.14, 0.03, 0.28], [0.17, -0.16, 0.44], [0.022, 0.0], RED))
}

pub(super) fn straw_hat() -> Model {
    let band = sleeve(8, &[(0.152, 0.27), (0.142, 0.31)], HAT);
    hatted(
        sleeve(8, &[(0.0, 0.26), (0.29, 0.24), (0.145, 0.275), (0.115, 0.37), (0.0, 0.385)], STRAW)
            + band,
    )
}

pub(super) fn pointed_hat(sex: Sex) -> Model {
    let whiskers = if sex == Sex::Male { beard() } else { Model::default() };
    let cone = form(
        8,
        &[(0.15, 0.15, 0.0, 0.27), (0.075, 0.075, -0.02, 0.46), (0.0, 0.0, -0.11, 0.62)],
        HAT,
    );
    let brim = sleeve(8, &[(0.0, 0.26), (0.26, 0.245), (0.145, 0.28)], HAT);
    hatted(cone + brim + sleeve(8, &[(0.153, 0.275), (0.138, 0.315)], GOLD) + whiskers)
}

pub(super) fn helmet() -> Model {
    let plume =
        form(4, &[(0.0, 0.0, 0.0, 0.36), (0.03, 0.07, -0.03, 0.44), (0.0, 0.0, -0.14, 0.48)], HAT);
    hatted(
        sleeve(8, &[(0.0, 0.25), (0.2, 0.228), (0.148, 0.26), (0.115, 0.34), (0.0, 0.385)], STEEL)
            + plume,
    )
}
