//! The calendar and the sky. Three domes, for night, twilight and day, fade into each other behind
//! the stars, moon, sun and clouds.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2};
use portalspace_dat::{
    Calendar, Colour, Hour, Month, Sky, SkyChange, SkyDay, SkyMoment, SkyObject,
};

use crate::{
    kit::{Art, Finish, Model, Paint, chance, clouds, panel, rgb, sleeve, step},
    store::Store,
};

/// The game's length of a day, in seconds.
const DAY_LENGTH: f32 = 7620.0;
/// The time of day when the server's clock reads zero.
const FIRST_MORNING: f64 = 0.37;

/// The radius of the domes, in metres.
const RADIUS: f32 = 900.0;

/// The colours of the horizon, which the fog shares.
const NIGHT: u32 = 0x222E52;
const TWILIGHT: u32 = 0xF0B284;
const DAY: u32 = 0xC6DFEA;

const fn dome(name: &'static str, draw: fn(Vec2) -> Vec4) -> Art {
    Art::small(name, Finish::Luminous, draw)
}
const NIGHT_DOME: Paint =
    Paint::Art(&dome("night", |at| gradient(at, [NIGHT, 0x141D3E, 0x090E24])));
const TWILIGHT_DOME: Paint =
    Paint::Art(&dome("twilight", |at| gradient(at, [TWILIGHT, 0xB98CA4, 0x46579A])));
const DAY_DOME: Paint = Paint::Art(&dome("day", |at| gradient(at, [DAY, 0x86BAE6, 0x4A8AD8])));
const SUN: Paint = Paint::Art(&Art::small("sun", Finish::Veil, |at| {
    let reach = (at - 0.5).length() * 2.0;
    let disc = step(0.2, 0.17, reach);
    rgb(0xFFE2A0).lerp(rgb(0xFFFDF0), disc).extend(disc.max(0.9 * (1.0 - reach).max(0.0).powi(2)))
}));
const MOON: Paint = Paint::Art(&Art::picture("moon", Finish::Veil, |at| {
    let reach = (at - 0.5).length() * 2.0;

    let disc = step(0.42, 0.4, reach);
    let seas = step(0.45, 0.6, clouds(at, 8, 90)) * disc;
    rgb(0xEEF1FA).lerp(rgb(0xB9C2DC), seas).extend(disc.max(0.55 * (1.0 - reach).max(0.0).powi(2)))
}));
/// It has no glow of its own, which would overrule the brightness that each moment gives it.
const CLOUD: Paint = Paint::Art(&Art::picture("cloud", Finish::Blended, |at| {
    let puffs = [
        (0.2, 0.66, 0.13),
        (0.36, 0.52, 0.19),
        (0.56, 0.45, 0.21),
        (0.72, 0.6, 0.15),
        (0.85, 0.7, 0.1),
    ];
    let inside =
        |(x, y, radius): (f32, f32, f32)| radius - ((at - vec2(x, y)) * vec2(1.0, 0.6)).length();
    let depth =
        puffs.map(inside).into_iter().fold(f32::MIN, f32::max) + 0.07 * (clouds(at, 8, 91) - 0.6);
    let cover = step(0.0, 0.025, depth) * step(0.8, 0.73, at.y);
    rgb(0xFFFDF6)
        .lerp(rgb(0xCAD6EC), step(0.4, 0.85, at.y + 0.3 * (clouds(at, 4, 92) - 0.5)))
        .extend(cover)
}));

/// From the horizon at the bottom to the zenith at the top.
fn gradient(at: Vec2, [low, middle, high]: [u32; 3]) -> Vec4 {
    rgb(low)
        .lerp(rgb(middle), step(0.98, 0.68, at.y))
        .lerp(rgb(high), step(0.85, 0.2, at.y))
        .extend(1.0)
}

pub(super) fn calendar() -> Calendar {
    let watches =
        ["Deep Night", "Owl Light", "Dawn", "Morning", "Noon", "Afternoon", "Dusk", "Evening"];
    let hours = (0..16u8).map(|i| Hour {
        start: f32::from(i) / 16.0,
        is_night: !(4..13).contains(&i),
        name: format!("{}{}", if i % 2 == 0 { "" } else { "Late " }, watches[usize::from(i / 2)]),
    });
    let months = [
        "Thaw", "Sowing", "Blossom", "Shearing", "Haying", "Highsun", "Reaping", "Cider",
        "Leaffall", "Frost", "Hearth", "Icicle",
    ];
    Calendar {
        zero_time: FIRST_MORNING * f64::from(DAY_LENGTH),
        zero_year: 1,
        day_length: DAY_LENGTH,
        days_per_year: 360,
        era: "of the Vale".to_owned(),
        hours: hours.collect(),
        weekdays: ["Ploughday", "Millday", "Bakeday", "Brewday", "Marketday", "Restday"]
            .map(str::to_owned)
            .to_vec(),
        months: (0..)
            .zip(months)
            .map(|(i, name)| Month { first_day: 30 * i, name: name.to_owned() })
            .collect(),
    }
}

pub(super) fn sky(store: &mut Store) -> Sky {
    let mut object = |model: Model, times: [f32; 2], angles: [f32; 2]| SkyObject {
        model: store.mesh(&model),
        begin_time: times[0],
        end_time: times[1],
        begin_angle: angles[0],
        end_angle: angles[1],
        ..SkyObject::default()
    };
    const ALWAYS: [f32; 2] = [0.0; 2];
    // What rises is modelled in the east, and a little to the south so that it passes there.
    let moon = || far_off(panel(170.0, 170.0, MOON), 120.0, 0.0);
    let objects = vec![
        object(vault(NIGHT_DOME), ALWAYS, ALWAYS),
        object(stars(), ALWAYS, ALWAYS),
        object(vault(TWILIGHT_DOME), ALWAYS, ALWAYS),
        object(vault(DAY_DOME), ALWAYS, ALWAYS),
        object(moon(), [0.8, 1.0], [0.0, 80.0]),
        object(moon(), [0.0, 0.24], [80.0, 176.0]),
        object(far_off(panel(330.0, 330.0, SUN), 115.0, 0.0), [0.2, 0.84], [-5.0, 185.0]),
        object(cloudscape(), ALWAYS, ALWAYS),
    ];
    let day = SkyDay { chance: 100.0, name: "Fair".to_owned(), objects, moments: moments() };
    Sky { tick: 0.8, light_tick: 15.0, days: vec![day] }
}

fn moments() -> Vec<SkyMoment> {
    /// The light of the sun or moon and of the sky, the horizon, how far each of the domes shows,
    /// and how bright the clouds are.
    type Mood = ((u32, f32), (u32, f32), u32, [f32; 3], f32);
    const DARK: Mood = ((0x9AB0FF, 0.3), (0x8C9CEC, 0.46), NIGHT, [1.0, 0.0, 0.0], 0.06);
    const GLOW: Mood = ((0xFFA860, 0.8), (0xE8C8D4, 0.64), TWILIGHT, [1.0, 1.0, 0.0], 0.4);
    const GOLDEN: Mood = ((0xFFDCA4, 0.58), (0xF0EAFA, 0.66), DAY, [0.0, 1.0, 1.0], 1.0);
    const BRIGHT: Mood = ((0xFFEEC8, 0.54), (0xF2F2FF, 0.7), DAY, [0.0, 0.0, 1.0], 1.0);
    // The time, the mood, and the light's heading and pitch.
    let keys = [
        (0.0, DARK, 180.0, 55.0),
        (0.19, DARK, 180.0, 35.0),
        (0.26, GLOW, 115.0, 16.0),
        (0.32, GOLDEN, 134.0, 32.0),
        (0.34, BRIGHT, 140.0, 36.0),
        (0.52, BRIGHT, 180.0, 58.0),
        (0.7, BRIGHT, 224.0, 36.0),
        (0.72, GOLDEN, 230.0, 32.0),
        (0.79, GLOW, 250.0, 16.0),
        (0.86, DARK, 180.0, 35.0),
    ];
    let moment = |(
        time,
        (sun, ambient, horizon, [night, twilight, day], clouds),
        sun_heading,
        sun_pitch,
    ): (f32, Mood, f32, f32)| {
        // For each object, how far it shows and how bright it is.
        let looks = [
            (night, 1.0),
            (night * (1.0 - twilight), 1.0),
            (twilight, 1.0),
            (day, 1.0),
            (1.0, 1.0),
            (1.0, 1.0),
            (1.0, 1.0),
            (0.7 + 0.25 * clouds, clouds),
        ];
        let changes =
            (0..).zip(looks).map(|(object, (shown, bright)): (u32, (f32, f32))| SkyChange {
                object,
                translucency: 100.0 * (1.0 - shown),
                luminosity: 100.0 * bright,
                max_brightness: 100.0 * bright,
                ..SkyChange::default()
            });
        let opaque = |colour| Colour::argb(0xFF00_0000 | colour);
        SkyMoment {
            time,
            sun_brightness: sun.1,
            sun_heading,
            sun_pitch,
            sun_colour: opaque(sun.0),
            ambient_brightness: ambient.1,
            ambient_colour: opaque(ambient.0),
            fog_start: 50.0,
            fog_end: 1050.0,
            fog_colour: opaque(horizon),
            fog_mode: 1,
            changes: changes.collect(),
        }
    };
    keys.map(moment).to_vec()
}

fn vault(paint: Paint) -> Model {
    let profile = [-20.0, 0.0, 15.0, 35.0, 60.0, 90.0].map(|degrees: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        (RADIUS * cos.max(0.0), RADIUS * sin)
    });
    sleeve(12, &profile, paint)
        .inside_out()
        .mapped(|at| vec2(0.5, 1.0 - (at.z / RADIUS).clamp(0.0, 1.0).asin() * 4.0 / TAU))
}

/// Hangs a picture in the sky at a compass heading and an elevation, in degrees.
fn far_off(picture: Model, heading: f32, elevation: f32) -> Model {
    picture.moved(Vec3::Y * 0.85 * RADIUS).tipped(-elevation).facing(heading)
}

fn stars() -> Model {
    let star = |i| {
        let size = 3.5 + 6.0 * chance(i, 0, 93).powi(4);
        far_off(
            panel(size, size, Paint::Halo(0xF4F4FF)),
            360.0 * chance(i, 1, 93),
            chance(i, 2, 93).asin().to_degrees(),
        )
    };
    (0..420).map(star).sum()
}

fn cloudscape() -> Model {
    let cloud = |i: i32| {
        let width = 170.0 + 170.0 * chance(i, 0, 94);
        let picture = panel(width, width * (0.36 + 0.14 * chance(i, 1, 94)), CLOUD);
        let picture = if i % 2 == 0 { picture.mirrored() } else { picture };
        far_off(picture, 137.5 * i as f32 + 25.0, 13.0 + 1.7 * i as f32)
    };
    (0..20).map(cloud).sum()
}
