//! Dragging items with the pointer. `data-drop` on an element says where an item dropped on it goes.

use std::cell::{Cell, RefCell};

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_game::{Command, Destination, ItemCommand, WornSlot};
use serde::de::DeserializeOwned;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use super::{chosen_amount, guid_at};
use crate::{
    app,
    dom::{self, Node, by_id},
    input, script,
};

/// A press that moves further than this many pixels is a drag.
const SLOP: f32 = 6.0;

thread_local! {
    static DRAG: RefCell<Option<Drag>> = const { RefCell::new(None) };
    /// A drag has just ended, so the click that the browser may add is not one.
    static DROPPED: Cell<bool> = const { Cell::new(false) };
}

struct Drag {
    item: Guid,
    cell: Element,
    from: Vec2,
    /// The picture that follows the pointer, once that has moved.
    ghost: Option<Node>,
}

pub(super) fn install() {
    let page = dom::window();
    dom::listen(&page, "pointerdown", |event: &MouseEvent| {
        end();
        DROPPED.set(false);
        let from = input::place(event);
        let cell = under(from, "[data-item]").filter(|_| event.button() == 0);
        DRAG.set(guid_at(event, "item").zip(cell).map(|(item, cell)| Drag {
            item,
            cell,
            from,
            ghost: None,
        }));
    });
    dom::listen(&page, "pointermove", |event: &MouseEvent| {
        DRAG.with_borrow_mut(|drag| {
            drag.iter_mut().for_each(|drag| drag.follow(input::place(event)))
        });
    });
    dom::listen(&page, "pointerup", |event: &MouseEvent| {
        let Some(drag) = end() else { return };
        DROPPED.set(true);
        drag.command_at(input::place(event)).into_iter().for_each(app::command);
        by_id("view").focus();
    });
    for interruption in ["pointercancel", "blur"] {
        dom::listen(&page, interruption, |_: &Event| _ = end());
    }
    by_id("hud").on("click", |event: &MouseEvent| {
        if DROPPED.take() && event.detail() > 0 {
            event.stop_immediate_propagation();
        }
    });
    dom::listen(&dom::document(), "keydown", |event: &KeyboardEvent| {
        if event.code() == "Escape" && end().is_some() {
            event.stop_propagation();
        }
    });
}

impl Drag {
    fn follow(&mut self, at: Vec2) {
        if self.ghost.is_none() && at.distance(self.from) > SLOP {
            self.ghost = self.lift();
        }
        self.ghost.iter().for_each(|ghost| _ = ghost.place(at));
    }

    /// Makes the ghost, and marks the slots of the doll that the item fits.
    fn lift(&self) -> Option<Node> {
        let (item, slots) = app::with(|app| {
            let session = app.session().filter(|session| session.player() != self.item)?;
            let slots = WornSlot::ALL.iter().map(|&slot| session.fits(self.item, slot));
            Some((session.item(self.item)?, slots.collect::<Vec<_>>()))
        })?;
        dom::all("#doll .cell").zip(slots).for_each(|(slot, fits)| _ = slot.class("fits", fits));
        let ghost = by_id("hud").class("dragging", true).add("div");
        ghost.attribute("id", "dragged").icon(&item.icons);
        Some(ghost)
    }

    fn command_at(&self, at: Vec2) -> Option<Command> {
        let zone = under(at, "[data-drop]");
        let left_its_grid = !self.cell.parent_element()?.contains(zone.as_deref());
        if left_its_grid && let Some(instead) = read(&self.cell, "data-off") {
            return Some(instead);
        }
        let to = match zone {
            Some(zone) => read(&zone, "data-drop")?,
            None => {
                under(at, "#view")?;
                app::with(|app| app.session()?.pick(at))
                    .map_or(Destination::Ground, Destination::Onto)
            }
        };
        let (item, amount) = (self.item, chosen_amount(self.item));
        Some(Command::Items(ItemCommand::Move { item, to, amount }))
    }
}

/// Gives the drag if it had begun.
fn end() -> Option<Drag> {
    let drag = DRAG.take()?;
    drag.ghost.as_ref()?.0.remove();
    by_id("hud").class("dragging", false);
    Some(drag)
}

/// By place, since a touch's events keep the target that they began on.
fn under(at: Vec2, selector: &str) -> Option<Element> {
    dom::document().element_from_point(at.x, at.y)?.closest(selector).ok()?
}

fn read<T: DeserializeOwned>(element: &Element, attribute: &str) -> Option<T> {
    script::from_js(js_sys::JSON::parse(&element.get_attribute(attribute)?).ok()?).ok()
}
