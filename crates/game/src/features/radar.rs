//! The radar's rules, which are the original client's.

use glam::{Vec2, Vec3Swizzles};
use portalspace_base::Guid;
use portalspace_protocol::message::{ObjectFlags, RadarBehavior};
use serde::Serialize;
use ts_rs::TS;

use crate::{Class, Coordinates, Fellowship, Object, map, world::World};

/// Metres from the centre to the rim.
const OUTDOOR_RANGE: f32 = 75.0;
const INDOOR_RANGE: f32 = 25.0;
/// A blip is dimmed when its object is this many metres above or below the player.
const SAME_LEVEL: f32 = 5.0;
/// How near a click must come to a blip, as a share of the radar's radius.
const CLICK_REACH: f32 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Blip {
    pub guid: Guid,
    /// Within the unit circle: +X is to the player's right and +Y ahead.
    #[ts(as = "[f32; 2]")]
    pub at: Vec2,
    pub colour: BlipColour,
    pub shape: BlipShape,
    /// On another level than the player.
    pub dim: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BlipColour {
    Blue,
    Gold,
    White,
    Purple,
    Red,
    Pink,
    Green,
    Yellow,
    Cyan,
    BrightGreen,
}

/// What an object is to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BlipShape {
    Plain,
    /// Has the same monarch.
    Allegiance,
    /// A player who can fight this one.
    Threat,
    Fellow,
    Leader,
}

/// The world as the radar and the map show it.
#[derive(Clone, Copy)]
pub struct Radar<'a> {
    world: &'a World,
    fellowship: Option<&'a Fellowship>,
    /// A server's fog can take the blips away.
    is_blind: bool,
}

impl<'a> Radar<'a> {
    pub(crate) fn new(
        world: &'a World,
        fellowship: Option<&'a Fellowship>,
        is_blind: bool,
    ) -> Self {
        Self { world, fellowship, is_blind }
    }

    pub fn blips(self) -> Vec<Blip> {
        let here = self.world.position(self.world.player).filter(|_| !self.is_blind);
        let Some(here) = here else { return Vec::new() };
        let range = if here.cell.is_outdoors() { OUTDOOR_RANGE } else { INDOOR_RANGE };
        let blip = |object: &Object| {
            let guid = object.guid;
            let offset =
                here.frame.rotation.conjugate() * here.offset_to(&self.world.position(guid)?);
            (offset.xy().length() < range - 1.0).then(|| Blip {
                guid,
                at: offset.xy() / range,
                colour: self.colour_of(object),
                shape: self.shape_of(object),
                dim: offset.z.abs() >= SAME_LEVEL,
            })
        };
        self.charted().filter_map(blip).collect()
    }

    /// The object that a click on the radar takes. `at` is as in [`Blip::at`].
    pub fn blip_near(self, at: Vec2) -> Option<Guid> {
        let near = self.blips().into_iter().map(|blip| (blip.at.distance(at), blip.guid));
        let nearest = near.filter(|it| it.0 < CLICK_REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, guid)| guid)
    }

    /// Metres from the world's south-west corner. Nothing in a dungeon has a place on the map.
    pub fn place_on_map(self, guid: Guid) -> Option<Vec2> {
        let position = self.world.position(guid)?;
        let landblock = position.cell.landblock();
        (position.cell.is_outdoors() || !self.world.physics.is_dungeon(landblock))
            .then(|| map::corner_of(landblock) + position.frame.origin.xy())
    }

    pub fn coordinates(self) -> Option<Coordinates> {
        self.place_on_map(self.world.player).map(Coordinates::of)
    }

    /// The portals, lifestones and fellows that the server has described.
    pub fn landmarks(self) -> impl Iterator<Item = (&'a Object, BlipColour)> {
        let marked = self.charted().filter(move |object| {
            matches!(object.class(), Class::Portal | Class::Lifestone)
                || matches!(self.shape_of(object), BlipShape::Fellow | BlipShape::Leader)
        });
        marked.map(move |it| (it, self.colour_of(it)))
    }

    /// Despite their names, the original shows all three behaviours at all times.
    fn charted(self) -> impl Iterator<Item = &'a Object> {
        let shown = [RadarBehavior::MOVING, RadarBehavior::ATTACKING, RadarBehavior::ALWAYS];
        self.world.objects().filter(move |object| {
            object.info.radar_behavior.is_some_and(|behaviour| shown.contains(&behaviour))
                && object.is_selectable()
                && object.guid != self.world.player
        })
    }

    pub(super) fn colour_of(self, object: &Object) -> BlipColour {
        use BlipColour::*;
        let has = |flag| object.info.flags.contains(flag);
        match (object.info.radar_color.unwrap_or(0), object.class()) {
            (number @ 1..=9, _) => {
                [Blue, Gold, White, Purple, Red, Pink, Green, Yellow, Cyan][usize::from(number) - 1]
            }
            // The original's number, and ACE's.
            (10 | 0x10, _) => BrightGreen,
            (11.., _) => White,
            (_, Class::Portal) => Purple,
            _ if has(ObjectFlags::VENDOR) => Yellow,
            (_, Class::Monster) => Gold,
            (_, Class::Player) => match self.shape_of(object) {
                BlipShape::Fellow | BlipShape::Leader => BrightGreen,
                _ if has(ObjectFlags::ADMIN) => Cyan,
                _ if has(ObjectFlags::PLAYER_KILLER) => Red,
                _ if has(ObjectFlags::PK_LITE) => Pink,
                _ if has(ObjectFlags::FREE_PK) => Gold,
                _ => White,
            },
            _ => White,
        }
    }

    fn shape_of(self, object: &Object) -> BlipShape {
        let Some(player) = self.world.get(self.world.player) else { return BlipShape::Plain };
        let monarch = |it: &Object| it.info.monarch.and_then(Guid::some);
        let shared = object.info.flags & player.info.flags;
        if let Some(band) =
            self.fellowship.filter(|it| it.fellows.iter().any(|one| one.guid == object.guid))
        {
            if band.leader == object.guid { BlipShape::Leader } else { BlipShape::Fellow }
        } else if monarch(player).is_some() && monarch(player) == monarch(object) {
            BlipShape::Allegiance
        } else if shared.intersects(ObjectFlags::PLAYER_KILLER | ObjectFlags::PK_LITE) {
            BlipShape::Threat
        } else {
            BlipShape::Plain
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// ACE's `Position(northSouth, eastWest)` puts 42.1N, 33.6E in this cell.
    #[test]
    fn coordinates_are_the_games() {
        let at = |x: f32, y: f32| Coordinates::of(Vec2::new(x, y)).to_string();
        assert_eq!(at(169.0 * 192.0 + 84.0, 180.0 * 192.0 + 7.0), "42.1N, 33.6E");
        assert_eq!(at(0.0, 0.0), "101.9S, 101.9W");
    }
}
