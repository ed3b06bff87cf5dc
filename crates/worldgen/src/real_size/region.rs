//! The region as the game has it: large ground images, twenty kinds of day, and its density of scenery.

use std::io;

use glam::{Vec2, vec2};
use portalspace_base::RecordId;
use portalspace_dat::{
    Colour, GroundTexture, Library, PixelFormat, Region, SkyChange, SkyDay, SkyMoment, SkyObject,
    SurfaceTexture, Texture,
};

use super::{Records, images, street::Street};
use crate::{
    kit::{Art, Finish, Paint, clouds, mat, noise, rgb, sleeve, step},
    store::Store,
};

const GROUND_SIDE: u32 = 512;
/// Each kind of day: its name, how many there are, and how many objects it has.
const DAYS: [(&str, usize, usize); 4] =
    [("Sunny", 6, 7), ("Clear", 3, 7), ("Cloudy", 3, 17), ("Rainy", 8, 19)];
const CLOUD_SHEETS: u8 = 10;
/// The flags of rain that is drawn with the sky, and of rain that is drawn after the land.
const RAIN_FLAGS: [u32; 2] = [4, 5];
/// Which of the practice sky's objects is left out, so that seven remain.
const SECOND_MOON: u32 = 5;

const RAIN: Paint = Paint::Art(&Art {
    repeat: Some(40.0),
    ..Art::picture("rain", Finish::Veil, |at| {
        rgb(0xC8D2DC).extend(0.4 * step(0.75, 0.9, noise(at, [64, 6], 95)))
    })
});
const OVERCAST: Paint = Paint::Art(&Art {
    repeat: Some(2000.0),
    ..Art::picture("overcast", Finish::Veil, |at| {
        rgb(0xB4BAC4).extend(0.7 * step(0.35, 0.7, clouds(at, 4, 96)))
    })
});

/// The models that the practice world's sky lacks.
pub(super) struct Weather {
    sheet: RecordId,
    rain: RecordId,
}

impl Weather {
    pub(super) fn write(store: &mut Store) -> Self {
        let sheet = mat(20_000.0, 20_000.0, OVERCAST).mapped(|at| at.truncate() / 2000.0);
        let rain = sleeve(16, &[(113.0, 0.0), (113.0, 815.0)], RAIN).inside_out();
        Self { sheet: store.mesh(&sheet.inside_out().at(0.0, 0.0, 760.0)), rain: store.mesh(&rain) }
    }

    /// The sheets of cloud take turns, so that one shows at a time.
    fn objects(&self) -> impl Iterator<Item = SkyObject> {
        let sheets = (0..CLOUD_SHEETS).map(|turn| SkyObject {
            model: self.sheet,
            begin_time: f32::from(turn) / f32::from(CLOUD_SHEETS),
            end_time: f32::from(turn + 1) / f32::from(CLOUD_SHEETS),
            scroll_speed: vec2(0.004, 0.002),
            ..SkyObject::default()
        });
        let falling =
            SkyObject { model: self.rain, scroll_speed: Vec2::NEG_Y, ..SkyObject::default() };
        sheets.chain(RAIN_FLAGS.map(|flags| SkyObject { flags, ..falling }))
    }
}

pub(super) fn reshape(
    art: &Library,
    street: &Street,
    weather: &Weather,
    records: &mut Records,
) -> io::Result<()> {
    let mut region = Region::clone(&*art.get(()).map_err(io::Error::other)?);
    for set in region.scenery_sets.iter_mut().flatten() {
        set.choices.fill(street.scenery);
    }
    if let Some(sky) = &mut region.sky {
        let fair = sky.days.swap_remove(0);
        let days =
            DAYS.map(|(name, count, objects)| vec![day(&fair, name, objects, weather); count]);
        sky.days = days.concat();
    }

    let mut enlarge = |picture, format| -> io::Result<RecordId> {
        let small =
            art.get::<SurfaceTexture>(picture).and_then(|it| art.get::<Texture>(it.levels[0]));
        let large = images::redrawn(&*small.map_err(io::Error::other)?, [GROUND_SIDE; 2], format)?;
        let levels = vec![records.add(0x06, &large)];
        Ok(records.add(0x05, &SurfaceTexture { category: 0, levels }))
    };
    let ground = &mut region.ground;
    let masks = [&mut ground.corner_masks, &mut ground.side_masks, &mut ground.road_masks];
    for mask in masks.into_iter().flatten() {
        mask.texture = enlarge(mask.texture, PixelFormat::LAND_ALPHA)?;
    }
    let textures = ground.textures.iter().map(|&(kind, look)| {
        Ok((kind, GroundTexture { texture: enlarge(look.texture, PixelFormat::A8R8G8B8)?, ..look }))
    });
    ground.textures = textures.collect::<io::Result<_>>()?;
    records.put((), &region);
    Ok(())
}

fn day(fair: &SkyDay, name: &str, count: usize, weather: &Weather) -> SkyDay {
    let mut objects = fair.objects.clone();
    objects.remove(SECOND_MOON as usize);
    objects.extend(weather.objects());
    objects.truncate(count);
    let mut moments: Vec<_> = fair.moments.iter().map(moment).collect();
    moments.push(SkyMoment { time: 0.95, ..moments[0].clone() });
    SkyDay { chance: 5.0, name: name.to_owned(), objects, moments }
}

/// With the game's fog, and by day its light.
fn moment(ours: &SkyMoment) -> SkyMoment {
    let changes = ours.changes.iter().filter(|change| change.object != SECOND_MOON);
    let renumbered = |change: &SkyChange| SkyChange {
        object: change.object - u32::from(change.object > SECOND_MOON),
        ..*change
    };
    let moment = SkyMoment { changes: changes.map(renumbered).collect(), ..ours.clone() };
    match moment.time {
        0.3..0.75 => SkyMoment {
            fog_start: 150.0,
            fog_end: 2400.0,
            ambient_colour: Colour::argb(0xFFE6_E6FF),
            ambient_brightness: 0.35,
            sun_colour: Colour::argb(0xFFFA_D797),
            sun_brightness: 0.77,
            ..moment
        },
        0.25..0.8 => SkyMoment { fog_start: 90.0, fog_end: 800.0, ..moment },
        _ => SkyMoment { fog_start: 0.0, fog_end: 400.0, ..moment },
    }
}
