//! Builds the world from its file, and replaces what is taken or killed.

use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use glam::Vec3;
use portalspace_base::{Frame, Guid, Landblock, Position, RecordId};
use portalspace_dat::{Library, MotionTable, Record, Room, Setup};
use portalspace_physics as physics;

use super::{World, latch::Latch, monster::Monster, society::Society};
use crate::{
    WorldError, WorldFile, looks,
    world_file::{Behaviour, Kind, Lot, Spot},
};

/// The guids of things with a fixed place: then their landblock, then 12 bits of count.
const FIRST_FIXED: u32 = 0x7000_0000;
const FIXED_PER_LANDBLOCK: u32 = 0x1000;
/// How far above the ground a body rests, in metres.
const FOOTING: f32 = 0.005;

/// One of the file's placements, resolved against the data.
#[derive(Clone, Copy)]
pub(super) struct Site {
    position: Position,
    /// `None` for what comes back under a new guid.
    guid: Option<Guid>,
}

impl World {
    pub(crate) fn new(library: Arc<Library>, file: WorldFile) -> Result<Self, WorldError> {
        let file = Arc::new(file);
        let mut world = Self {
            library,
            file: file.clone(),
            now: 0.0,
            outbox: Vec::new(),
            leaving: Vec::new(),
            start: Position::default(),
            marketplace: Position::default(),
            sites: Vec::new(),
            things: BTreeMap::new(),
            characters: BTreeMap::new(),
            players: BTreeMap::new(),
            monsters: BTreeMap::new(),
            latches: BTreeMap::new(),
            society: Society::default(),
            projectiles: BTreeMap::new(),
            physics: physics::World::new(0.0),
            tasks: BTreeMap::new(),
            tasks_set: 0,
            next_tick: 0.0,
            next_item: 0,
            next_character: 0,
            rng: Rng::with_seed(1),
        };
        world.start = world.locate(&file.start).map_err(|p| WorldError::invalid("start", p))?;
        world.marketplace = world
            .locate(file.marketplace.as_ref().unwrap_or(&file.start))
            .map_err(|p| WorldError::invalid("marketplace", p))?;
        for (key, kind) in &file.kinds {
            world.check(kind).map_err(|p| WorldError::invalid(&format!("kinds.{key}"), p))?;
        }
        let mut counts = BTreeMap::new();
        for (index, placement) in file.placements.iter().enumerate() {
            let invalid = |problem| WorldError::invalid(&placement.label(index), problem);
            let position = world.locate(&placement.spot()).map_err(invalid)?;
            let landblock = position.cell.landblock();
            let count = counts.entry(landblock).or_insert(0);
            if *count == FIXED_PER_LANDBLOCK {
                return Err(invalid(format!("a landblock holds at most {count} things")));
            }
            let is_item = file.kinds.get(&placement.kind).is_some_and(|k| k.behaviour.is_item());
            let guid = Guid(FIRST_FIXED | u32::from(landblock.0) << 12 | *count);
            *count += 1;
            world.sites.push(Site { position, guid: (!is_item).then_some(guid) });
            world.occupy(index);
        }
        Ok(world)
    }

    fn check(&mut self, kind: &Kind) -> Result<(), String> {
        self.require::<Setup>("setup", kind.setup)?;
        if let Some(table) = kind.motion_table.some() {
            self.require::<MotionTable>("motion_table", table)?;
        }
        if let Behaviour::Portal { to } = &kind.behaviour {
            self.locate(to)?;
        }
        looks::of_kind(&self.library, kind).map(drop)
    }

    fn require<T: Record<Id = RecordId>>(&self, key: &str, id: RecordId) -> Result<(), String> {
        self.library.get::<T>(id).map(drop).map_err(|missing| format!("{key} {id}: {missing}"))
    }

    /// Where a spot is. Loads the ground there.
    pub(super) fn locate(&mut self, spot: &Spot) -> Result<Position, String> {
        let at = |axis: usize| spot.at.get(axis).copied().unwrap_or_default();
        let frame = Frame::facing(Vec3::new(at(0), at(1), at(2)), spot.heading);
        let mut position = if spot.cell.is_outdoors() {
            Position::outdoors(spot.cell.landblock(), frame).ok_or("it is off the map")?
        } else {
            let room = self.library.get::<Room>(spot.cell);
            room.map_err(|missing| format!("room {}: {missing}", spot.cell))?;
            Position { cell: spot.cell, frame }
        };
        let (landblock, origin) = (position.cell.landblock(), &mut position.frame.origin);
        self.load(landblock);
        if spot.at.len() < 3 {
            let ground = self.physics.ground_height(landblock, origin.x, origin.y);
            origin.z = FOOTING + ground.ok_or(format!("the data has no landblock {landblock}"))?;
        }
        Ok(position)
    }

    pub(super) fn load(&mut self, landblock: Landblock) {
        // This fails only while a record is pending, which none of a library with files ever is.
        let _ = self.physics.load_landblock(&self.library, landblock);
    }

    /// Puts a new thing on a site.
    fn occupy(&mut self, index: usize) -> Option<()> {
        let (file, site) = (self.file.clone(), *self.sites.get(index)?);
        let placement = file.placements.get(index)?;
        let kind = file.kinds.get(&placement.kind)?;
        let guid = self.make(kind.clone(), site.guid);
        let thing = self.things.get_mut(&guid)?;
        (thing.site, thing.count) = (Some(index), placement.count);
        if let Some(name) = &placement.name {
            thing.name.clone_from(name);
        }
        match &kind.behaviour {
            Behaviour::Door { lock, .. } => {
                self.latches.insert(guid, Latch::new(lock.is_some()));
            }
            Behaviour::Chest { lock, contents, .. } => {
                self.latches.insert(guid, Latch::new(lock.is_some()));
                self.restock(guid, contents);
            }
            Behaviour::Npc { shop: Some(shop), .. } => {
                self.fill(guid, &shop.goods.iter().cloned().map(Lot::One).collect::<Vec<_>>());
            }
            Behaviour::Monster(_) => {
                self.monsters.insert(guid, Monster::new(site.position));
                // It may be led over the edge of its landblock.
                let home = site.position.cell.landblock();
                if !self.physics.is_dungeon(home) {
                    home.with_neighbours().for_each(|landblock| self.load(landblock));
                }
            }
            _ => {}
        }
        self.spawn(guid, site.position)
    }

    /// Frees the site that `guid` came from, if it has not been freed already.
    pub(super) fn vacate(&mut self, guid: Guid) -> Option<()> {
        let index = self.things.get_mut(&guid)?.site.take()?;
        // As from one of ACE's generators, the next one has a guid of its own.
        self.sites.get_mut(index)?.guid = None;
        self.after(self.file.placements.get(index)?.respawn.into(), move |world| {
            world.occupy(index)
        });
        Some(())
    }
}
