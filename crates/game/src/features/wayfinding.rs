//! What the map window shows besides the land: a place that was asked for, and the dungeon.

use glam::Vec3;
use portalspace_base::Guid;

use crate::{BlipColour, Class, Coordinates, DungeonPlan, Panel, Radar, context::Context};

/// Seconds between looks for new portals.
const LOOK_INTERVAL: f64 = 1.0;
/// Far more than a dungeon has.
const MOST_PORTALS: usize = 256;

/// A portal, a lifestone or a fellow in a dungeon.
#[derive(Clone, Debug, PartialEq)]
pub struct DungeonMark {
    pub name: String,
    pub colour: BlipColour,
    /// In metres within the landblock.
    pub at: Vec3,
    guid: Guid,
}

#[derive(Default)]
pub(crate) struct Wayfinding {
    /// With the count of all that have been asked for, so that the same one can be shown again.
    waypoint: Option<(Coordinates, u32)>,
    plan: Option<DungeonPlan>,
    /// The server describes only what is in view, so the portals that have been seen are kept.
    portals: Vec<DungeonMark>,
    next_look: f64,
}

impl Wayfinding {
    pub(crate) fn waypoint(&self) -> Option<(Coordinates, u32)> {
        self.waypoint
    }

    pub(crate) fn plan(&self) -> Option<&DungeonPlan> {
        self.plan.as_ref()
    }

    pub(crate) fn marks(&self, radar: Radar<'_>, cx: &Context) -> Vec<DungeonMark> {
        let fellows = self.in_view(radar, cx).filter(|mark| mark.guid.is_player());
        self.portals.iter().cloned().chain(fellows).collect()
    }

    pub(crate) fn show(&mut self, place: Coordinates, cx: &mut Context) {
        if !place.is_in_world() {
            return cx.out.refuse("That is beyond the edge of the world");
        }
        self.waypoint = Some((place, self.waypoint.map_or(0, |it| it.1.wrapping_add(1))));
        cx.panels.open(Panel::Map);
    }

    pub(crate) fn update(&mut self, radar: Radar<'_>, cx: &Context) {
        let cell = cx.world.position(cx.world.player).map(|it| it.cell);
        let dungeon = cell.filter(|it| !it.is_outdoors()).map(|it| it.landblock());
        let dungeon = dungeon.filter(|&landblock| cx.world.physics.is_dungeon(landblock));
        if self.plan.as_ref().map(|plan| plan.landblock) != dungeon {
            (self.plan, self.portals) = (dungeon.map(DungeonPlan::new), Vec::new());
        }
        let Some(plan) = &mut self.plan else { return };
        if cx.panels.is_open(Panel::Map) {
            plan.read_on(&cx.world.library);
        }
        if cx.now >= self.next_look {
            self.next_look = cx.now + LOOK_INTERVAL;
            let is_fixed = |mark: &DungeonMark| {
                cx.world.get(mark.guid).is_some_and(|it| it.class() != Class::Player)
            };
            // One that is summoned again on the same spot has another guid.
            let seen: Vec<_> = self.in_view(radar, cx).filter(is_fixed).collect();
            self.portals.retain(|old| !seen.iter().any(|new| new.at.distance(old.at) < 0.5));
            self.portals.extend(seen);
            self.portals.truncate(MOST_PORTALS);
        }
    }

    fn in_view(&self, radar: Radar<'_>, cx: &Context) -> impl Iterator<Item = DungeonMark> {
        let dungeon = self.plan.as_ref().map(|plan| plan.landblock);
        radar.landmarks().filter_map(move |(object, colour)| {
            let at =
                cx.world.position(object.guid).filter(|it| Some(it.cell.landblock()) == dungeon)?;
            Some(DungeonMark {
                name: object.name().into(),
                colour,
                at: at.frame.origin,
                guid: object.guid,
            })
        })
    }
}
