//! Salvaging. Using the tool is the client's own business; only the list of items is sent.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, ObjectFlags};

use super::Refusal;
use crate::{ChatKind, Item, Object, Panel, context::Context, names};

#[derive(Default)]
pub(crate) struct Salvage {
    /// The tool, while its panel is open.
    tool: Option<Guid>,
    /// Each leaves the list when the server takes it.
    listed: Vec<Guid>,
}

impl Salvage {
    /// What is listed, while a tool is in use.
    pub(crate) fn view(&self, cx: &Context) -> Option<Vec<Item>> {
        self.tool.map(|_| Item::listed(&self.listed, cx))
    }

    pub(crate) fn lists(&self, item: Guid) -> bool {
        self.listed.contains(&item)
    }

    /// Why an item cannot be listed.
    pub(crate) fn objection(&self, object: &Object, cx: &Context) -> Option<Refusal> {
        match self.tool {
            None => Some("Use a salvaging tool first".into()),
            Some(_) => objection(object, cx),
        }
    }

    pub(crate) fn open(&mut self, tool: Guid, cx: &mut Context) {
        self.tool = Some(tool);
        cx.panels.open(Panel::Salvage);
    }

    pub(crate) fn list(&mut self, object: &Object, cx: &Context) -> Result<(), Refusal> {
        self.objection(object, cx).map_or(Ok(()), Err)?;
        self.withdraw(object.guid);
        self.listed.push(object.guid);
        Ok(())
    }

    pub(crate) fn withdraw(&mut self, item: Guid) {
        self.listed.retain(|&other| other != item);
    }

    pub(crate) fn salvage_listed(&self, cx: &mut Context) {
        match self.tool.filter(|_| !self.listed.is_empty()) {
            Some(tool) => cx.send(Action::Salvage { tool, items: self.listed.clone() }),
            None => cx.out.refuse("Nothing is listed for salvage"),
        }
    }

    pub(crate) fn handle_event(&self, event: &GameEvent, cx: &mut Context) {
        let GameEvent::SalvageOperationsResult { results, .. } = event else { return };
        for result in results {
            let material = names::material(result.material).unwrap_or("material");
            let (units, workmanship) = (result.units, result.workmanship);
            let text = format!("You salvage {units} {material}, of workmanship {workmanship:.2}.");
            cx.out.log(ChatKind::System, text);
        }
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        let Some(tool) = self.tool else { return };
        self.listed.retain(|&item| cx.world.is_carried(item));
        if !cx.panels.keep_open_if(Panel::Salvage, cx.world.is_carried(tool)) {
            *self = Self::default();
        }
    }
}

/// Why an item cannot be salvaged. ACE passes over all of these in silence.
pub(crate) fn objection(object: &Object, cx: &Context) -> Option<Refusal> {
    let info = &object.info;
    let objection = if info.material.is_none() || info.workmanship.is_none() {
        "not made of anything that can be salvaged"
    } else if !cx.world.is_carried(object.guid) || info.wielder.is_some() {
        "not in your pack"
    } else if info.flags.contains(ObjectFlags::RETAINED) {
        "retained"
    } else {
        return None;
    };
    Some(format!("You cannot salvage {}: {objection}", object.the_name()))
}
