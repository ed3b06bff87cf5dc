//! The pack with its paper doll, the open container, the quick bar, and the windows for dealing.

mod cell;
mod dealing;
mod drag;

use portalspace_base::Guid;
use portalspace_game::{
    Bindings, Command, Contents, Control, Destination, Item, ItemCommand, Panel, Session, WornSlot,
    grouped,
};
use web_sys::MouseEvent;

use self::cell::{Cell, Grid};
use super::{Shown, guid_at, keys, name_of, window};
use crate::{
    app,
    dom::{self, Node, by_id},
    input,
};

const SHORTCUT_KEYS: [Control; 9] = {
    use Control::*;
    [
        Shortcut1, Shortcut2, Shortcut3, Shortcut4, Shortcut5, Shortcut6, Shortcut7, Shortcut8,
        Shortcut9,
    ]
};
/// A container shows whole rows of this many cells, and always a free one.
const ROW: usize = 6;

#[derive(Default)]
pub(super) struct Inventory {
    doll: Grid,
    packs: Grid,
    carried: Grid,
    offered: Grid,
    quick_bar: Grid,
    /// The stack that the amount field is about, and its size.
    stack: Shown<Option<(Guid, u16)>>,
    dealing: dealing::Dealing,
}

pub(super) fn install() {
    window::add(Panel::Container, "Container", include_str!("container.html"));
    by_id("take-all").sends(&Command::Items(ItemCommand::TakeAll));
    window::add(Panel::Inventory, "Pack", include_str!("inventory.html"));
    dealing::install();
    drag::install();
    by_id("split").on("click", |_: &MouseEvent| split());

    let hud = by_id("hud");
    // A cell that sends a command of its own does only that.
    let plain = |event: &MouseEvent| {
        guid_at(event, "item").filter(|_| dom::data_at(event, "command").is_none())
    };
    hud.on("click", move |event: &MouseEvent| {
        plain(event).into_iter().for_each(|item| app::command(Command::Select(Some(item))));
    });
    input::on_double_click(&hud, move |event| {
        plain(event).into_iter().for_each(|item| app::command(Command::Activate(item)));
    });
    hud.on("contextmenu", |event: &MouseEvent| {
        if let Some(item) = guid_at(event, "item") {
            app::command(Command::OpenMenu(item, input::place(event)));
        }
    });
}

impl Inventory {
    pub(super) fn refresh(&mut self, session: &Session, bindings: &Bindings) {
        let selected = session.selection().and_then(|object| session.item(object.guid()));
        let chosen = selected.as_ref().map(|item| item.guid);
        let player = session.player();
        if session.is_open(Panel::Inventory)
            && let Some((own, shown)) =
                session.contents(player).zip(session.contents(session.shown_pack()))
        {
            self.doll.show(
                "doll",
                WornSlot::ALL.iter().map(|&slot| doll_cell(session, slot)),
                chosen,
            );
            self.packs.show("packs", pack_cells(session, &own), Some(shown.guid));
            let name = session.object(shown.guid).filter(|_| shown.guid != player);
            by_id("pack-name").text(name.map_or("Main pack", |pack| pack.name()));
            by_id("pack-count").text(&format!("{} / {}", shown.items.len(), shown.capacity));
            let places = shown.capacity;
            self.carried.show("pack-items", cells(shown.guid, shown.items, places), chosen);
            show_load(session);
            self.show_stack(selected.as_ref().filter(|item| item.count > 1));
        }
        if let Some((container, _)) = session.container()
            && let Some(Contents { guid, items, packs, .. }) = session.contents(container.guid())
        {
            by_id("container-title").text(container.name());
            let all: Vec<Item> = packs.into_iter().chain(items).collect();
            by_id("take-all").enable(!all.is_empty());
            let places = (all.len() + 1).next_multiple_of(ROW).max(2 * ROW);
            self.offered.show("container-items", cells(guid, all, places), chosen);
        }
        self.quick_bar.show("quick-bar", shortcut_cells(session, bindings), None);
        self.dealing.refresh(session, chosen);
    }

    fn show_stack(&mut self, stack: Option<&Item>) {
        by_id("stack").show(stack.is_some());
        by_id("pack-hint").show(stack.is_none());
        if let Some(&Some((guid, count))) = self.stack.changed(stack.map(|it| (it.guid, it.count)))
        {
            let field = by_id("stack-amount");
            field.attribute("max", &count.to_string()).attribute("data-stack", &guid.0.to_string());
            field.field().set_value(&count.to_string());
            by_id("stack-size").text(&format!("of {}", grouped(count)));
        }
    }
}

/// How many of a stack a drag should take, if the player has said.
fn chosen_amount(stack: Guid) -> Option<u16> {
    let field = by_id("stack-amount");
    let applies = field.0.offset_width() > 0
        && field.0.get_attribute("data-stack") == Some(stack.0.to_string());
    applies.then(|| amount_in(&field))
}

/// What is not a number counts as none.
fn amount_in(field: &Node) -> u16 {
    field.field().value_as_number() as u16
}

/// With the amount left as it was, splits in half.
fn split() {
    let chosen = app::with(|app| {
        let session = app.session()?;
        Some((session.item(session.selection()?.guid())?, session.shown_pack()))
    });
    if let Some((Item { guid: item, count, .. }, pack)) = chosen {
        let amount = chosen_amount(item).filter(|&amount| amount < count).or(Some(count / 2));
        app::command(Command::Items(ItemCommand::Move {
            item,
            to: Destination::Into(pack),
            amount,
        }));
    }
}

fn show_load(session: &Session) {
    let load = session.load();
    let caption = format!("Burden {:.0}%", (load.share * 100.0).floor());
    by_id("burden").fill(load.share, &caption).class("over", load.share > 1.0).tip(&format!(
        "{} burden. Over 100% you slow down, and at 300% you can carry no more.",
        grouped(load.burden)
    ));
    by_id("coins").text(&grouped(load.coins));
}

fn cells(container: Guid, items: Vec<Item>, places: usize) -> impl Iterator<Item = Cell> {
    let free = Cell::empty(Destination::Into(container));
    let spare = places.saturating_sub(items.len());
    items.into_iter().map(Cell::of).chain(std::iter::repeat_n(free, spare))
}

fn doll_cell(session: &Session, slot: WornSlot) -> Cell {
    Cell {
        item: session.worn(slot),
        caption: slot.label().into(),
        area: Some(name_of(&slot)),
        ..Cell::empty(Destination::Slot(slot))
    }
}

fn pack_cells(session: &Session, own: &Contents) -> impl Iterator<Item = Cell> + use<> {
    let main = session.item(own.guid).map(|item| Item {
        name: "Main pack".into(),
        icons: Default::default(),
        burden: 0,
        ..item
    });
    let tab = |item: Item| {
        let click = item.holds.map(|_| ItemCommand::ShowPack(item.guid));
        Cell { click, ..Cell::of(item) }
    };
    let spare = own.pack_capacity.saturating_sub(own.packs.len());
    (main.into_iter().chain(own.packs.clone()).map(tab))
        .chain(std::iter::repeat_n(Cell::empty(Destination::Into(own.guid)), spare))
}

/// The second row shows only if another client has put something there.
fn shortcut_cells(session: &Session, bindings: &Bindings) -> impl Iterator<Item = Cell> {
    let mut shortcuts = session.shortcuts();
    if shortcuts[SHORTCUT_KEYS.len()..].iter().all(Option::is_none) {
        shortcuts.truncate(SHORTCUT_KEYS.len());
    }
    shortcuts.into_iter().enumerate().map(|(index, item)| {
        let key = SHORTCUT_KEYS.get(index).and_then(|&it| bindings.keys(it).first().copied());
        Cell {
            click: item.as_ref().map(|_| ItemCommand::UseShortcut(index)),
            dragged_off: Some(ItemCommand::ClearShortcut(index)),
            item,
            key: key.map(keys::key_label),
            ..Cell::empty(Destination::Shortcut(index))
        }
    })
}
