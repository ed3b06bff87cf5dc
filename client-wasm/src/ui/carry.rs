//! Carrying an item or a spell to another place: by dragging, or with Ctrl+X and Ctrl+V.
//!
//! An element that takes things has `on:carried=accepts(…)`. The innermost one that has a use for
//! the cargo gets it, and an item that is let go over the world goes to what is there.

use glam::Vec2;
use leptos::prelude::*;
use portalspace_base::{Guid, RecordId};
use portalspace_game::{BulkCommand, Command, Destination, ItemCommand, Panel};
use web_sys::{Element, Event, KeyboardEvent, PointerEvent};

use super::{
    drag::{self, Step},
    focus,
    widgets::icon::icon,
};
use crate::{app, dom};

thread_local! {
    static CARRIED: ArcRwSignal<Option<Cargo>> = ArcRwSignal::new(None);
    static PLACE: ArcRwSignal<Vec2> = ArcRwSignal::default();
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thing {
    Item(Guid),
    Spell(u32),
}

#[derive(Clone, PartialEq)]
pub(super) struct Cargo {
    pub(super) thing: Thing,
    pub(super) icons: Vec<RecordId>,
    /// It is sent instead when the thing is dragged out of its list, as off the quick bar.
    pub(super) taken_off: Option<Command>,
}

/// What is being carried. A closure that calls this runs again when that changes.
pub(super) fn carried() -> Option<Thing> {
    CARRIED.with(|carried| carried.read().as_ref().map(|cargo| cargo.thing))
}

/// The `pointerdown` handler of something that can be carried.
pub(super) fn drags(cargo: Option<Cargo>) -> impl Fn(PointerEvent) {
    move |event| {
        let (Some(cargo), Some(list)) = (cargo.clone(), dom::around(&event, "[data-list]")) else {
            return;
        };
        drag::start(&event, move |step| match step {
            Step::Move { at, .. } => {
                lift(&cargo, at);
                raise_sheet_at(at);
            }
            Step::Drop { at } => {
                let under = dom::document().element_from_point(at.x, at.y);
                match &cargo.taken_off {
                    Some(command) if !list.contains(under.as_deref()) => {
                        app::command(command.clone())
                    }
                    _ if under.as_ref() == Some(&**dom::canvas()) => drop_in_world(cargo.thing, at),
                    _ => deliver(under),
                }
                put_down();
                focus::world();
            }
            Step::Cancel => put_down(),
        });
    }
}

/// Its `keydown` handler. Delete does what dragging it out of its list would.
pub(super) fn cuts(cargo: Option<Cargo>) -> impl Fn(KeyboardEvent) {
    move |event| {
        let Some(cargo) = &cargo else { return };
        match (&*event.code(), &cargo.taken_off) {
            ("KeyX", _) if event.ctrl_key() || event.meta_key() => lift(cargo, beside_focus()),
            ("Delete", Some(command)) => app::command(command.clone()),
            _ => return,
        }
        event.prevent_default();
    }
}

/// The `carried` handler of something that takes things.
pub(super) fn accepts(command: impl Fn(Thing) -> Option<Command>) -> impl Fn(Event) {
    move |event| {
        if let Some(command) = untrack(carried).and_then(&command) {
            event.stop_propagation();
            app::command(command);
        }
    }
}

/// The `carried` handler of something that takes items.
pub(super) fn accepts_items(to: Option<Destination>) -> impl Fn(Event) {
    accepts(move |thing| move_to(thing, to?))
}

/// The picture that follows the pointer, or the focus.
pub(super) fn ghost() -> impl IntoView {
    dom::intercept("keydown", |event: &KeyboardEvent| {
        match &*event.code() {
            _ if untrack(carried).is_none() => return,
            "KeyV" if event.ctrl_key() || event.meta_key() => {
                deliver(dom::document().active_element())
            }
            "Escape" => {}
            _ => return,
        }
        put_down();
        event.prevent_default();
        event.stop_propagation();
    });
    dom::intercept("pointerdown", |_: &Event| put_down());
    dom::intercept("focusin", |_: &Event| {
        if untrack(carried).is_some() && !drag::is_under_way() {
            PLACE.with(|place| place.set(beside_focus()));
        }
    });
    dom::flag_page("data-carrying", || super::device::is_handheld() && carried().is_some());
    let cargo = CARRIED.with(Clone::clone);
    let place = move || PLACE.with(|at| format!("{}px {}px", at.get().x, at.get().y));
    move || {
        cargo.get().map(|it| {
            view! {
                <div id="carried" style:translate=place>
                    {icon(&it.icons)}
                </div>
            }
        })
    }
}

fn lift(cargo: &Cargo, at: Vec2) {
    if untrack(carried) != Some(cargo.thing) {
        CARRIED.with(|carried| carried.set(Some(cargo.clone())));
        // A long press may have opened it.
        app::command(Command::Close(Panel::Menu));
    }
    PLACE.with(|place| place.set(at));
}

/// On a phone one window shows at a time, and carrying something over another's tab shows that.
fn raise_sheet_at(at: Vec2) {
    let under = dom::document().element_from_point(at.x, at.y);
    if let Some(tab) = under.filter(|it| dom::matches(it, ".handheld .title")) {
        dom::send_event(&tab, "focusin");
    }
}

fn put_down() {
    if untrack(carried).is_some() {
        CARRIED.with(|carried| carried.set(None));
    }
}

fn beside_focus() -> Vec2 {
    dom::document().active_element().map(|it| dom::bounds(&it).end()).unwrap_or_default()
}

fn deliver(to: Option<Element>) {
    if let Some(to) = to {
        dom::send_event(&to, "carried");
    }
}

fn drop_in_world(thing: Thing, at: Vec2) {
    let under = app::read(|app| app.session()?.pick(at)).flatten();
    if let Some(command) = move_to(thing, under.map_or(Destination::Ground, Destination::Onto)) {
        app::command(command);
    }
}

fn move_to(thing: Thing, to: Destination) -> Option<Command> {
    let Thing::Item(item) = thing else { return None };
    app::read(|app| {
        let (session, is_for_one) = (
            app.session()?,
            matches!(to, Destination::Shortcut(_) | Destination::Slot(_) | Destination::Body),
        );
        // One of several marked items takes the others with it.
        Some(if session.marked().len() > 1 && session.marked().contains(&item) && !is_for_one {
            Command::Bulk(BulkCommand::Move(to))
        } else {
            Command::Items(ItemCommand::Move { item, to, amount: session.amount_of(item) })
        })
    })?
}
