//! The time of day, and the light, fog and sky objects that follow from it.

use glam::{FloatExt, Quat, Vec2, Vec3};
use portalspace_base::{
    RecordId,
    scene::{Fog, Scene},
};
use portalspace_dat::{Calendar, Colour, SkyChange, SkyDay, SkyMoment, SkyObject};
use rustc_hash::FxHashMap;

use crate::{
    assets::{Key, Link, Region},
    store::Store,
};

/// A sky object's flags: it is drawn over the land, it is rain or snow, and it starts at the
/// viewer's height.
const OVER_THE_LAND: u32 = 0x1;
const WEATHER: u32 = 0x4;
const UNLOWERED: u32 = 0x8;
/// Other weather starts this many metres under the sea's level.
const WEATHER_DROP: f32 = 120.0;
const LEAST_AMBIENT: f32 = 0.2;
/// All but the terrain has this share of the sun's brightness as more ambient light.
const SCATTERED_SUN: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Sky {
    pub light: Daylight,
    /// In drawing order.
    pub bodies: Vec<Body>,
    /// How much of them a server's fog leaves, from 0 to 1.
    pub clearness: f32,
    /// Every model that the day's weather uses, and which weather that is.
    models: FxHashMap<RecordId, Link>,
    weather: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Daylight {
    pub to_sun: Vec3,
    pub sun: Vec3,
    /// On everything but the terrain.
    pub ambient: Vec3,
    pub land_ambient: Vec3,
    pub fog_colour: Vec3,
    /// Where the fog begins and where it hides everything, in metres.
    pub fog: Vec2,
}

/// For data with no sky.
impl Default for Daylight {
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(0.48, -0.36, 0.8),
            sun: Vec3::splat(0.6),
            ambient: Vec3::splat(0.62),
            land_ambient: Vec3::splat(0.5),
            fog_colour: Vec3::new(0.66, 0.76, 0.88),
            fog: NO_FOG,
        }
    }
}

const NO_FOG: Vec2 = Vec2::new(4000.0, 8000.0);

/// A sky object as it is now.
pub(crate) struct Body {
    pub model: Link,
    /// Tells it from the others, of any weather.
    pub number: usize,
    pub script: RecordId,
    pub rotation: Quat,
    /// Above the sea's level. With none, it is centred on the viewer.
    pub height: Option<f32>,
    pub is_over_the_land: bool,
    pub scroll_speed: Vec2,
    pub opacity: f32,
    pub luminosity: Option<f32>,
    pub diffuse: Option<f32>,
}

impl Sky {
    pub(crate) fn update(&mut self, region: &Region, scene: &Scene, store: &mut Store) {
        self.light = Daylight::default();
        self.follow_clock(region, scene, store);
        self.clearness = 1.0;
        if let Some(fog) = &scene.fog {
            (self.light, self.clearness) = (self.light.under(fog), 1.0 - fog.strength);
        }
    }

    fn follow_clock(&mut self, region: &Region, scene: &Scene, store: &mut Store) {
        self.bodies.clear();
        let days = &region.sky.0.days;
        let (day_number, clock) = date(&region.calendar.0, scene.server_time);
        let time = scene.time_of_day.map_or(clock, |time| time.rem_euclid(1.0));
        let weather = weather_on(day_number, days.len());
        let Some(day) = days.get(weather) else { return };
        if self.weather.replace(weather) != Some(weather) {
            let changes = day.moments.iter().flat_map(|moment| &moment.changes);
            let ids = day.objects.iter().map(|it| it.model).chain(changes.map(|it| it.model));
            let load = |id| (id, store.link(Key::Model(id), 0.0));
            self.models = ids.filter_map(RecordId::some).map(load).collect();
        }
        let Some((before, after, share)) = moments_around(day, time) else { return };
        self.light = Daylight::of(before).blend(&Daylight::of(after), share);
        for (index, object) in (0u32..).zip(&day.objects) {
            let [from, to] = [before, after]
                .map(|moment| moment.changes.iter().find(|change| change.object == index).copied());
            self.bodies.extend(self.body(
                weather << 16 | index as usize,
                object,
                time,
                from,
                to,
                share,
            ));
        }
    }

    fn body(
        &self,
        number: usize,
        object: &SkyObject,
        time: f32,
        from: Option<SkyChange>,
        to: Option<SkyChange>,
        share: f32,
    ) -> Option<Body> {
        let angle = angle_at(object, time)?;
        // The values are percentages, and negative for "as the surface has it".
        let value = |field: fn(&SkyChange) -> f32| {
            let [from, to] = [from, to].map(|it| it.as_ref().map(field).filter(|&it| it >= 0.0));
            Some(from?.lerp(to.or(from)?, share) / 100.0)
        };
        let model = from.and_then(|change| change.model.some()).unwrap_or(object.model);
        let heading = from.map_or(0.0, |change| change.rotation);
        Some(Body {
            number,
            script: object.script,
            model: self.models.get(&model)?.clone(),
            rotation: Quat::from_rotation_y(-angle.to_radians())
                * Quat::from_rotation_z(-heading.to_radians()),
            height: (object.flags & (WEATHER | UNLOWERED) == WEATHER).then_some(-WEATHER_DROP),
            is_over_the_land: object.flags & OVER_THE_LAND != 0,
            scroll_speed: object.scroll_speed,
            opacity: 1.0 - value(|change| change.translucency).unwrap_or(0.0),
            luminosity: value(|change| change.luminosity).filter(|&value| value > 0.0),
            diffuse: value(|change| change.max_brightness).filter(|&value| value > 0.0),
        })
    }
}

impl Daylight {
    fn of(moment: &SkyMoment) -> Self {
        let rgb = |it: Colour| Vec3::new(it.red.into(), it.green.into(), it.blue.into()) / 255.0;
        let (east, north) = moment.sun_heading.to_radians().sin_cos();
        let (up, level) = moment.sun_pitch.to_radians().sin_cos();
        let ambient = moment.ambient_brightness.max(LEAST_AMBIENT);
        Self {
            to_sun: Vec3::new(east * level, north * level, up),
            sun: rgb(moment.sun_colour) * moment.sun_brightness,
            ambient: rgb(moment.ambient_colour) * (ambient + SCATTERED_SUN * moment.sun_brightness),
            land_ambient: rgb(moment.ambient_colour) * ambient,
            fog_colour: rgb(moment.fog_colour),
            fog: if moment.fog_mode == 0 {
                NO_FOG
            } else {
                Vec2::new(moment.fog_start, moment.fog_end)
            },
        }
    }

    fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            to_sun: self.to_sun.lerp(other.to_sun, share).normalize_or(Vec3::Z),
            sun: self.sun.lerp(other.sun, share),
            ambient: self.ambient.lerp(other.ambient, share),
            land_ambient: self.land_ambient.lerp(other.land_ambient, share),
            fog_colour: self.fog_colour.lerp(other.fog_colour, share),
            fog: self.fog.lerp(other.fog, share),
        }
    }

    fn under(&self, fog: &Fog) -> Self {
        // It is the thickness that grows evenly. The distance would shrink unseen until the very end.
        let end = self.fog.y.max(1.0).recip().lerp(fog.depth.recip(), fog.strength).recip();
        Self {
            ambient: self.ambient.lerp(fog.ambient, fog.strength),
            land_ambient: self.land_ambient.lerp(fog.ambient, fog.strength),
            fog_colour: self.fog_colour.lerp(fog.colour, fog.strength),
            fog: Vec2::new(self.fog.x * (1.0 - fog.strength), end),
            ..*self
        }
    }

    /// From 0 by day to 1 at night: how much lamps count out of doors.
    pub(crate) fn darkness(&self) -> f32 {
        let on_the_ground = self.land_ambient + self.sun * self.to_sun.z.max(0.0);
        (on_the_ground.element_sum() / 3.0).remap(0.75, 0.4, 0.0, 1.0).clamp(0.0, 1.0)
    }
}

/// The day's number since the year 0, and the share of it that has passed.
fn date(calendar: &Calendar, server_time: f64) -> (u32, f32) {
    let days = (server_time + calendar.zero_time) / f64::from(calendar.day_length.max(1.0));
    let first = calendar.zero_year.wrapping_mul(calendar.days_per_year);
    (first.wrapping_add(days as u32), days.rem_euclid(1.0) as f32)
}

/// Every client hashes the day alike, so all see the same weather.
fn weather_on(day: u32, choices: usize) -> usize {
    let hash = day.wrapping_mul(0x6A42_FDB2).wrapping_sub(0x7541_E9AE);
    ((u64::from(hash) * choices as u64) >> 32) as usize
}

/// The moments before and after `time`, round midnight if need be, and how far it is between them.
fn moments_around(day: &SkyDay, time: f32) -> Option<(&SkyMoment, &SkyMoment, f32)> {
    let last = day.moments.len().checked_sub(1)?;
    let index = day.moments.iter().rposition(|moment| moment.time <= time).unwrap_or(last);
    let (before, after) = (&day.moments[index], &day.moments[(index + 1) % day.moments.len()]);
    let span = (after.time - before.time).rem_euclid(1.0);
    let share = if span > 0.0 { (time - before.time).rem_euclid(1.0) / span } else { 0.0 };
    Some((before, after, share.min(1.0)))
}

/// In degrees. `None` while the object is down.
fn angle_at(object: &SkyObject, time: f32) -> Option<f32> {
    if object.begin_time == object.end_time {
        return Some(object.begin_angle);
    }
    let span = object.end_time - object.begin_time;
    let share =
        (time - object.begin_time).rem_euclid(1.0) / if span < 0.0 { span + 1.0 } else { span };
    (share <= 1.0).then(|| object.begin_angle.lerp(object.end_angle, share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_blended_across_midnight() {
        let moment = |time| SkyMoment { time, ..Default::default() };
        let day = SkyDay { moments: vec![moment(0.25), moment(0.75)], ..Default::default() };
        let (before, after, share) = moments_around(&day, 0.125).unwrap();
        assert_eq!((before.time, after.time, share), (0.75, 0.25, 0.75));
    }

    #[test]
    fn a_servers_fog_takes_the_place_of_the_weathers_as_it_thickens() {
        let (day, colour, ambient) = (Daylight::default(), Vec3::X, Vec3::Y);
        let [none, full] =
            [0.0, 1.0].map(|strength| day.under(&Fog { colour, depth: 32.0, ambient, strength }));
        assert!(none.fog.abs_diff_eq(day.fog, 0.01) && none.fog_colour == day.fog_colour);
        assert!(full.fog.abs_diff_eq(Vec2::new(0.0, 32.0), 0.01));
        assert_eq!((full.fog_colour, full.ambient), (colour, ambient));
    }

    /// The game's noon, and the levels that Lifestone gives for it.
    #[test]
    fn objects_get_a_fifth_of_the_sun_as_ambient_light_and_the_land_a_floor() {
        let noon = SkyMoment {
            sun_brightness: 0.77,
            ambient_brightness: 0.35,
            ambient_colour: Colour::argb(0xFFE6_E6FF),
            ..Default::default()
        };
        let light = Daylight::of(&noon);
        assert!(light.ambient.abs_diff_eq(Vec3::new(0.454, 0.454, 0.504), 0.001));
        assert!(light.land_ambient.abs_diff_eq(Vec3::new(0.316, 0.316, 0.35), 0.001));
        let dark = Daylight::of(&SkyMoment { ambient_brightness: 0.05, ..noon });
        assert_eq!(dark.land_ambient.z, 0.2);
    }

    #[test]
    fn a_moon_is_up_only_between_its_times() {
        let moon =
            SkyObject { begin_time: 0.75, end_time: 0.25, end_angle: 180.0, ..Default::default() };
        assert_eq!([0.0, 0.5].map(|time| angle_at(&moon, time)), [Some(90.0), None]);
    }
}
