//! An object's menu: what it allows, in a ring round the pointer.

use std::f32::consts::TAU;

use glam::Vec2;
use leptos::{html::Div, prelude::*};
use portalspace_base::Guid;
use portalspace_game::{BulkCommand, Command, Panel};

use super::{
    device::{self, Device},
    focus,
    poll::{after_draw, watch},
    widgets::verbs::Verbs,
};
use crate::{app, dom};

/// The ring's radii for up to five buttons, and how far a button reaches beyond it, in rem.
const RING: Vec2 = Vec2::new(4.4, 3.6);
const OVERHANG: Vec2 = Vec2::new(3.4, 1.7);
/// The radii for buttons of a finger's size.
const HANDHELD_RING: Vec2 = Vec2::new(5.6, 5.2);

pub(super) fn view() -> impl IntoView {
    let menu = watch(|session| {
        let (guid, at) = session.menu()?;
        // A mouse marks with Ctrl and a click.
        let can_mark = device::in_hand() != Device::Mouse
            && session.position(guid).is_none()
            && session.good(guid).is_none();
        Some((Verbs::of(guid, session)?, can_mark.then_some(guid), at))
    });
    dom::flag_page("data-menu", move || menu.read().is_some());
    move || menu.get().map(|(verbs, markable, at)| ring(verbs, markable, at))
}

fn mark(item: Guid) -> AnyView {
    let mark = move |_| {
        app::command(Command::Close(Panel::Menu));
        app::command(Command::Bulk(BulkCommand::Mark(vec![item])));
    };
    view! { <button id="menu-mark" role="menuitem" on:click=mark>"Mark"</button> }.into_any()
}

fn ring(verbs: Verbs, markable: Option<Guid>, at: Vec2) -> impl IntoView {
    let node = NodeRef::<Div>::new();
    let buttons = verbs.buttons("menuitem").into_iter().map(IntoAny::into_any);
    let buttons: Vec<_> = buttons.chain(markable.map(mark)).collect();
    if focus::is_by_keyboard() && focus::current().is_some_and(|it| dom::matches(&it, "button")) {
        focus::return_afterwards();
        after_draw(move || {
            let ring = node.try_get_untracked().flatten();
            if let Some(first) = ring.and_then(|it| dom::showing(&it, "button").into_iter().next())
            {
                let _ = first.focus();
            }
        });
    }
    let count = buttons.len() as f32;
    let radii = if device::is_handheld() { HANDHELD_RING } else { RING } * (count / 5.0).max(1.0);
    let margin = radii + OVERHANG;
    let clamp = |at: f32, margin: f32| format!("clamp({margin}rem, {at}px, 100% - {margin}rem)");
    let spoke = |(index, button)| {
        let (across, up) = (index as f32 / count * TAU).sin_cos();
        let offset = format!("{:.2}rem {:.2}rem", across * radii.x, -up * radii.y);
        view! {
            <div role="none" style:translate=offset>
                {button}
            </div>
        }
    };
    view! {
        <div
            id="menu"
            role="menu"
            aria-label="What to do"
            data-list
            node_ref=node
            style:left=clamp(at.x, margin.x)
            style:top=clamp(at.y, margin.y)
        >
            {buttons.into_iter().enumerate().map(spoke).collect_view()}
        </div>
    }
}
