//! The journal of contracts. The server says how far each has got, and the data files what it is.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};
use portalspace_base::{CELL_SIZE, Position, SharedSort};
use portalspace_dat::{self as dat, ContractTable, Library, Room};
use portalspace_protocol::message::{Action, Contract, GameEvent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Refusal;
use crate::{Coordinates, context::Context, map};

/// The server's stages. From the last one on, the excess counts kills or the like.
const AVAILABLE: u32 = 1;
const DONE: u32 = 3;
const COUNTING: u32 = 4;
/// Seconds. ACE gives a quest that can never be repeated a wait of thousands of years.
const NEVER: f64 = 1e9;
/// ACE allows a hundred.
const MAX_CONTRACTS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ContractCommand {
    /// By its id, once the player has confirmed it.
    Abandon(u32),
    /// The same, by its name or a part of that.
    AbandonNamed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Contract")]
pub struct ContractView {
    pub id: u32,
    pub name: String,
    pub description: String,
    pub stage: ContractStage,
    /// The stage in words, or a count such as "3/20 Rats".
    pub progress: String,
    /// The time in which it must be finished. It stops at 0.
    pub seconds_left: Option<u32>,
    /// The wait before it can be done again.
    pub seconds_to_repeat: Option<u32>,
    /// Who starts it and who ends it. Either may be empty.
    pub giver: String,
    pub receiver: String,
    /// Those that are on the map, which a dungeon is not.
    pub places: Vec<ContractPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ContractStage {
    InProgress,
    Available,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ContractPlace {
    /// A person's name, or "Quest area".
    pub label: String,
    pub coordinates: Coordinates,
}

/// Each contract by its id, with the time at which the server spoke of it.
#[derive(Default)]
pub(crate) struct Contracts(BTreeMap<u32, (Contract, f64)>);

impl Contracts {
    /// Those in progress come first, and then they go by name.
    pub(crate) fn view(&self, cx: &Context) -> Vec<ContractView> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (library, blank) = (&cx.world.library, dat::Contract::default());
        let table = library.get::<ContractTable>(()).unwrap_or_default();
        let describe = |(contract, told_at): &(Contract, f64)| {
            let terms = table.contracts.get(&contract.id).unwrap_or(&blank);
            ContractView::of(contract, terms, cx.now - told_at, library)
        };
        let mut all: Vec<_> = self.0.values().map(describe).collect();
        all.shared_sort_by(|a, b| (a.stage, &a.name, a.id).cmp(&(b.stage, &b.name, b.id)));
        all
    }

    pub(crate) fn handle_command(
        &self,
        command: ContractCommand,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let mut meant = self.view(cx);
        match command {
            ContractCommand::Abandon(id) => meant.retain(|it| it.id == id),
            ContractCommand::AbandonNamed(name) => {
                let name = name.to_lowercase();
                let is_whole = meant.iter().any(|it| it.name.to_lowercase() == name);
                meant.retain(|it| match it.name.to_lowercase() {
                    own if is_whole => own == name,
                    own => own.contains(&name),
                });
            }
        }
        match &meant[..] {
            [] => return Err("You have no such contract".into()),
            [ContractView { id, name, .. }] => cx.confirm(
                format!("Abandon {name}? To follow it again you would need a new contract."),
                Action::AbandonContract { contract: *id },
            ),
            several => return Err(format!("{} contracts have that in their names", several.len())),
        }
        Ok(())
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &Context) {
        match event {
            GameEvent::SendClientContractTrackerTable(table) => {
                self.0.clear();
                for (_, contract) in table.entries() {
                    self.keep(*contract, cx);
                }
            }
            GameEvent::SendClientContractTracker { contract, delete: true, .. } => {
                self.0.remove(&contract.id);
            }
            GameEvent::SendClientContractTracker { contract, .. } => self.keep(*contract, cx),
            _ => {}
        }
    }

    fn keep(&mut self, contract: Contract, cx: &Context) {
        // The table is asked for now, so that it is there when the journal opens.
        let _ = cx.world.library.get::<ContractTable>(());
        if self.0.len() < MAX_CONTRACTS || self.0.contains_key(&contract.id) {
            self.0.insert(contract.id, (contract, cx.now));
        }
    }
}

impl ContractView {
    /// `age` is the seconds since the server gave the contract's times.
    fn of(contract: &Contract, terms: &dat::Contract, age: f64, library: &Library) -> Self {
        let left = |seconds: f64| {
            (seconds > 0.0 && seconds < NEVER).then(|| (seconds - age).ceil() as u32)
        };
        let to_repeat = left(contract.repeats_in).filter(|_| contract.stage == DONE);
        let (stage, progress) = match contract.stage {
            // The server says nothing when the wait ends.
            DONE if to_repeat != Some(0) => (ContractStage::Done, "Done".into()),
            0 | AVAILABLE | DONE => (ContractStage::Available, "Available".into()),
            stage @ COUNTING.. if !terms.progress.is_empty() => {
                let count = (stage - COUNTING).to_string();
                (ContractStage::InProgress, terms.progress.replace("%d", &count).replace("%%", "%"))
            }
            _ => (ContractStage::InProgress, "In progress".into()),
        };
        let mut places = Vec::new();
        for (name, nameless, position) in [
            (&*terms.giver, "Start", terms.giver_position),
            ("", "Quest area", terms.area),
            (&*terms.receiver, "End", terms.receiver_position),
        ] {
            let label = if name.is_empty() { nameless } else { name }.to_owned();
            let place = coordinates(position, library)
                .map(|coordinates| ContractPlace { label, coordinates });
            places.extend(place.filter(|place| !places.contains(place)));
        }
        Self {
            id: contract.id,
            name: match &*terms.name {
                "" => format!("Contract {}", contract.id),
                name => name.to_owned(),
            },
            description: terms.description.clone(),
            stage,
            progress,
            seconds_left: left(contract.done_in).filter(|_| stage == ContractStage::InProgress),
            seconds_to_repeat: to_repeat.filter(|&seconds| seconds > 0),
            giver: terms.giver.clone(),
            receiver: terms.receiver.clone(),
            places,
        }
    }
}

/// Out of doors the cell decides, as in the original, whatever point is given with it.
fn coordinates(Position { cell, frame }: Position, library: &Library) -> Option<Coordinates> {
    let within = match cell.index() {
        0 => return None,
        index if cell.is_outdoors() => {
            (Vec2::new(((index - 1) / 8).into(), ((index - 1) % 8).into()) + 0.5) * CELL_SIZE
        }
        _ => library
            .get::<Room>(cell)
            .ok()
            .filter(|it| it.seen_outside)
            .and(Some(frame))?
            .origin
            .xy(),
    };
    Some(Coordinates::of(map::corner_of(cell.landblock()) + within))
}
