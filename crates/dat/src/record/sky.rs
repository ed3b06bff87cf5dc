//! The region's calendar and sky. Times of day run from 0 (midnight) to 1.

use glam::Vec2;
use portalspace_base::{RecordId, codec::List, layout};

use super::Colour;
use crate::format::text::PaddedText;

layout! {
    /// `GameTime`.
    #[derive(Default)]
    pub struct Calendar {
        /// Seconds into `zero_year` when the server's clock reads zero.
        pub zero_time: f64,
        pub zero_year: u32,
        /// In seconds.
        pub day_length: f32,
        pub days_per_year: u32,
        /// What follows the year in a date.
        pub era: String as PaddedText,
        pub hours: Vec<Hour> as List<u32>,
        pub weekdays: Vec<String> as List<u32, PaddedText>,
        pub months: Vec<Month> as List<u32>,
    }

    #[derive(Default)]
    pub struct Hour {
        pub start: f32,
        pub is_night: bool as u32,
        pub name: String as PaddedText,
    }

    #[derive(Default)]
    pub struct Month {
        pub first_day: u32,
        pub name: String as PaddedText,
    }

    #[derive(Default)]
    pub struct Sky {
        /// Seconds between the original client's updates of the sky, and of its light.
        pub tick: f64,
        pub light_tick: f64,
        pub days: Vec<SkyDay> as List<u32>,
    }

    /// One day's weather (`DayGroup`).
    #[derive(Default)]
    pub struct SkyDay {
        pub chance: f32,
        pub name: String as PaddedText,
        pub objects: Vec<SkyObject> as List<u32>,
        /// Key moments, in order, to be blended between.
        pub moments: Vec<SkyMoment> as List<u32>,
    }

    /// A dome, a cloud layer, a sun or a moon. It always shows if its two times are equal.
    #[derive(Copy, Default)]
    pub struct SkyObject {
        pub begin_time: f32,
        pub end_time: f32,
        /// In degrees.
        pub begin_angle: f32,
        pub end_angle: f32,
        pub scroll_speed: Vec2,
        /// A setup or a single mesh.
        pub model: RecordId,
        pub script: RecordId,
        pub flags: u32,
    }

    #[derive(Default)]
    pub struct SkyMoment {
        pub time: f32,
        pub sun_brightness: f32,
        /// In degrees, as is the pitch.
        pub sun_heading: f32,
        pub sun_pitch: f32,
        pub sun_colour: Colour,
        pub ambient_brightness: f32,
        pub ambient_colour: Colour,
        pub fog_start: f32,
        pub fog_end: f32,
        pub fog_colour: Colour,
        pub fog_mode: u32,
        pub changes: Vec<SkyChange> as List<u32>,
    }

    /// How one of the day's objects looks at one moment. Negative numbers change nothing.
    #[derive(Copy, Default)]
    pub struct SkyChange {
        pub object: u32,
        /// None keeps the object's own.
        pub model: RecordId,
        pub rotation: f32,
        pub translucency: f32,
        pub luminosity: f32,
        pub max_brightness: f32,
    }
}
