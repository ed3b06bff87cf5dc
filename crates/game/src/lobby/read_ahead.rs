//! Reads what entering the world will need, while the player is at the character list.

use portalspace_dat::{
    CharGen, ComponentTable, ExperienceTable, Library, Missing, SkillTable, SpellTable, VitalTable,
};
use portalspace_physics as physics;

/// The physics is there to ask for what it needs, and is dropped when all has come. The library
/// keeps the records.
pub(super) struct ReadAhead(Option<Box<physics::World>>);

impl ReadAhead {
    pub(super) fn new() -> Self {
        Self(Some(Box::new(physics::World::new(0.0))))
    }

    /// The list does not say where its characters are, so only a new account's place is known.
    pub(super) fn update(&mut self, library: &Library, is_new_account: bool) {
        self.0.take_if(|physics| read(physics, library, is_new_account) != Err(Missing::Pending));
    }
}

fn read(
    physics: &mut physics::World,
    library: &Library,
    is_new_account: bool,
) -> Result<(), Missing> {
    let choices = library.get::<CharGen>(())?;
    let heritage = choices.heritages.values().next().ok_or(Missing::Absent)?;
    let area = heritage.primary_start_areas.first().filter(|_| is_new_account);
    let start = area.and_then(|&area| choices.start_areas.get(area as usize)?.positions.first());
    let mut outcome = start.map_or(Ok(()), |start| physics.load_cell(library, start.cell));
    for sex in heritage.sexes.values() {
        outcome = outcome.and(physics.model(library, sex.setup, sex.motion_table).map(drop));
    }
    outcome?;
    _ = (library.read_ahead::<ExperienceTable>(()), library.read_ahead::<VitalTable>(()));
    _ = library.read_ahead::<SkillTable>(());
    if !is_new_account {
        _ = (library.read_ahead::<SpellTable>(()), library.read_ahead::<ComponentTable>(()));
    }
    Ok(())
}
