//! A square that shows an item, and grids of them.

use std::fmt::Write;

use portalspace_base::Guid;
use portalspace_game::{Command, Destination, Gauge, Item, ItemCommand, grouped};

use crate::{
    dom::{Node, by_id},
    script::to_json,
};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Cell {
    pub(super) item: Option<Item>,
    /// Where an item that is dropped here goes. With none, the panel around it decides.
    pub(super) drop: Option<Destination>,
    /// Instead of selecting the item.
    pub(super) click: Option<ItemCommand>,
    /// Instead of moving the item, when it is dragged out of its grid.
    pub(super) dragged_off: Option<ItemCommand>,
    /// Shown while it is empty.
    pub(super) caption: String,
    pub(super) key: Option<String>,
    /// Makes it a row, with the item's name and this beside the icon.
    pub(super) price: Option<String>,
    /// Its CSS grid area.
    pub(super) area: Option<String>,
}

/// Only cells that change are built again, so a click or the focus outlasts a change elsewhere.
#[derive(Default)]
pub(super) struct Grid(Vec<(Cell, Node)>);

impl Grid {
    pub(super) fn show(
        &mut self,
        id: &str,
        cells: impl Iterator<Item = Cell>,
        chosen: Option<Guid>,
    ) {
        let mut count = 0;
        for cell in cells {
            match self.0.get_mut(count) {
                Some((shown, _)) if *shown == cell => {}
                Some((shown, node)) => {
                    cell.fill(node);
                    *shown = cell;
                }
                None => {
                    let node = by_id(id).add_button("");
                    cell.fill(node.class("cell", true));
                    self.0.push((cell, node));
                }
            }
            count += 1;
        }
        self.0.drain(count..).for_each(|(_, spare)| spare.0.remove());
        for (cell, node) in self.0.iter().filter(|(cell, _)| cell.item.is_some()) {
            node.class("on", cell.item.as_ref().map(|item| item.guid) == chosen);
        }
    }
}

impl Cell {
    pub(super) fn empty(drop: Destination) -> Self {
        Self { drop: Some(drop), ..Self::default() }
    }

    pub(super) fn of(item: Item) -> Self {
        Self { drop: Some(Destination::Onto(item.guid)), item: Some(item), ..Self::default() }
    }

    fn fill(&self, node: &Node) {
        let item = self.item.as_ref();
        let attributes = [
            ("data-item", item.map(|item| item.guid.0.to_string())),
            ("data-tip", item.map(describe)),
            ("data-drop", self.drop.as_ref().map(to_json)),
            ("data-command", self.click.map(|click| to_json(&Command::Items(click)))),
            ("data-off", self.dragged_off.map(|off| to_json(&Command::Items(off)))),
            ("tabindex", item.is_none().then(|| "-1".into())),
            ("aria-hidden", item.is_none().then(|| "true".into())),
        ];
        for (name, value) in attributes {
            match value {
                Some(value) => _ = node.attribute(name, &value),
                None => _ = node.0.remove_attribute(name),
            }
        }
        node.clear().class("on", false).class("spoken-for", item.is_some_and(|it| it.spoken_for));
        node.class("magical", item.is_some_and(|item| item.magical));
        self.area.iter().for_each(|area| _ = node.style("grid-area", area));
        self.key.iter().for_each(|key| _ = node.add("kbd").text(key));
        let Some(item) = item else {
            node.add("small").text(&self.caption);
            return;
        };
        node.icon(&item.icons);
        node.add("span").text(&item.name);
        if item.count > 1 {
            node.add("b").text(&brief(item.count));
        }
        if let Some(Gauge { current, max }) = item.holds.or(item.uses) {
            node.add("i")
                .style("--share", &(current as f32 / max.max(1) as f32).min(1.0).to_string());
        }
        self.price.iter().for_each(|price| _ = node.add("em").text(price));
    }
}

fn describe(item: &Item) -> String {
    let mut words = item.name.clone();
    if item.count > 1 {
        let _ = write!(words, " × {}", grouped(item.count));
    }
    let amount =
        |label: &str, amount: u32| (amount > 0).then(|| format!("{label} {}", grouped(amount)));
    let facts = [
        item.holds.map(|it| format!("Holds {} of {}", it.current, it.max)),
        item.uses.map(|it| format!("{} of {} left", it.current, it.max)),
        item.workmanship.map(|it| format!("Workmanship {}", (it * 100.0).round() / 100.0)),
        amount("Value", item.value),
        amount("Burden", item.burden),
    ];
    facts.into_iter().flatten().fold(words, |words, fact| words + "\n" + &fact)
}

fn brief(count: u16) -> String {
    if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) }
}
