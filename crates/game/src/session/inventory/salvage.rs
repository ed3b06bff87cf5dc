//! Salvaging. Using the tool is the client's own business; only the list of items is sent.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, ObjectFlags, Salvage};

use super::{Item, Session, moves::Refusal};
use crate::{ChatKind, Object, Panel, names};

pub(super) struct Bench {
    tool: Guid,
    pub(super) items: Vec<Guid>,
}

impl Session {
    /// What is listed to be salvaged, while a tool is in use.
    pub fn salvage(&self) -> Option<Vec<Item>> {
        let bench = self.inventory.bench.as_ref()?;
        Some(bench.items.iter().filter_map(|&item| self.item(item)).collect())
    }

    pub(super) fn open_bench(&mut self, tool: Guid) {
        self.inventory.bench.get_or_insert(Bench { tool, items: Vec::new() }).tool = tool;
        self.open(Panel::Salvage);
    }

    pub(super) fn tend_bench(&mut self) {
        let Some(mut bench) = self.inventory.bench.take() else { return };
        bench.items.retain(|&item| self.is_carried(item));
        let tool = self.inventory.bench.insert(bench).tool;
        if !self.is_carried(tool) {
            self.close(Panel::Salvage);
        }
    }

    /// ACE passes over all of these in silence.
    pub(super) fn objection_to_salvaging(&self, object: &Object) -> Option<Refusal> {
        let info = &object.info;
        let objection = if self.inventory.bench.is_none() {
            return Some("Use a salvaging tool first".into());
        } else if info.material.is_none() || info.workmanship.is_none() {
            "not made of anything that can be salvaged"
        } else if !self.is_carried(object.guid) || info.wielder.is_some() {
            "not in your pack"
        } else if info.flags.contains(ObjectFlags::RETAINED) {
            "retained"
        } else {
            return None;
        };
        Some(format!("You cannot salvage {}: {objection}", object.the_name()))
    }

    pub(super) fn list_for_salvage(&mut self, item: Guid) -> Result<(), Refusal> {
        self.world.get(item).and_then(|it| self.objection_to_salvaging(it)).map_or(Ok(()), Err)?;
        self.withdraw(item);
        self.inventory.bench.iter_mut().for_each(|bench| bench.items.push(item));
        Ok(())
    }

    /// Each item leaves the list when the server takes it.
    pub(super) fn break_down(&mut self) {
        match self.inventory.bench.as_ref().filter(|bench| !bench.items.is_empty()) {
            Some(Bench { tool, items }) => {
                self.send(Action::Salvage { tool: *tool, items: items.clone() })
            }
            None => self.out.toast("Nothing is listed for salvage"),
        }
    }

    pub(super) fn tell_yield(&mut self, results: &[Salvage]) {
        for &Salvage { material, workmanship, units } in results {
            let material = names::material(material).unwrap_or("material");
            let text = format!("You salvage {units} {material}, of workmanship {workmanship:.2}.");
            self.log(ChatKind::System, text);
        }
    }
}
