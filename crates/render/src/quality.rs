//! The quality presets and everything that depends on them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::QualityStep;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// For software renderers and old machines.
    Low,
    Medium,
    High,
}

/// What a preset stands for. Distances are in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub terrain_distance: f32,
    /// For buildings, statics and scenery.
    pub object_distance: f32,
    /// How far away a building still shows its rooms.
    pub room_distance: f32,
    /// Where in its band a distance model gives way: 0 at the near edge, 1 ideally, 2 at the far.
    pub detail: usize,
    /// How far the camera may move, and turn in degrees, before the scenery is listed again. More
    /// spares the processor, and gives the GPU more to draw that is out of view.
    pub slack: (f32, f32),
    /// Lights at the vertices wherever that will do, leaves water flat, and has no shadows and no
    /// multisampling. Presets that agree on it share their pipelines.
    pub frugal: bool,
    pub anisotropy: u16,
    /// Reads the shadow map four times for each pixel, and not once.
    pub soft_shadows: bool,
    /// The shadow map's width in texels, and the radius that it covers.
    pub shadow_side: u32,
    pub shadow_radius: f32,
    pub max_pixels: u32,
}

impl Settings {
    pub(crate) fn samples(&self) -> u32 {
        if self.frugal { 1 } else { 4 }
    }
}

impl From<Quality> for QualityStep {
    fn from(quality: Quality) -> Self {
        Self { quality, max_pixels: quality.settings().max_pixels }
    }
}

impl QualityStep {
    /// The size to draw at for a display area of `pixels`: the same shape, within the budget of
    /// pixels. The caller stretches the picture to fit.
    pub fn target_size(self, pixels: [u32; 2]) -> [u32; 2] {
        let area = f64::from(pixels[0]) * f64::from(pixels[1]);
        let scale = (f64::from(self.max_pixels) / area).sqrt().min(1.0);
        pixels.map(|side| ((f64::from(side) * scale).round() as u32).max(1))
    }
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub(crate) fn settings(self) -> Settings {
        match self {
            Self::Low => Settings {
                terrain_distance: 1000.0,
                object_distance: 260.0,
                room_distance: 50.0,
                detail: 0,
                slack: (2.0, 2.0),
                frugal: true,
                anisotropy: 1,
                soft_shadows: false,
                shadow_side: 1,
                shadow_radius: 0.0,
                max_pixels: 640 * 360,
            },
            Self::Medium => Settings {
                terrain_distance: 1500.0,
                object_distance: 450.0,
                room_distance: 80.0,
                detail: 1,
                slack: (4.0, 8.0),
                frugal: false,
                anisotropy: 4,
                soft_shadows: false,
                shadow_side: 2048,
                shadow_radius: 50.0,
                max_pixels: 1920 * 1080,
            },
            Self::High => Settings {
                terrain_distance: 2000.0,
                object_distance: 700.0,
                room_distance: 120.0,
                detail: 2,
                slack: (4.0, 8.0),
                frugal: false,
                anisotropy: 16,
                soft_shadows: true,
                shadow_side: 4096,
                shadow_radius: 90.0,
                max_pixels: 3840 * 2160,
            },
        }
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["low", "medium", "high"][*self as usize])
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a quality: choose low, medium or high")]
pub struct UnknownQuality(String);

impl FromStr for Quality {
    type Err = UnknownQuality;

    fn from_str(text: &str) -> Result<Self, UnknownQuality> {
        let named = |quality: &Self| quality.to_string().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownQuality(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_display_is_scaled_down_and_a_small_one_left_alone() {
        let [low, high] = [Quality::Low, Quality::High].map(QualityStep::from);
        assert_eq!(low.target_size([1920, 1080]), [640, 360]);
        assert_eq!(high.target_size([1920, 1080]), [1920, 1080]);
        assert_eq!(low.target_size([0, 0]), [1, 1]);
    }

    #[test]
    fn presets_are_read_by_name() {
        assert_eq!("Medium".parse::<Quality>().unwrap(), Quality::Medium);
        assert!("ultra".parse::<Quality>().unwrap_err().to_string().contains("low, medium"));
    }
}
