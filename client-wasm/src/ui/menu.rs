//! An object's menu: what it allows, in a ring round the pointer.

use std::f32::consts::TAU;

use glam::Vec2;
use leptos::{html::Div, prelude::*};

use super::{
    focus,
    poll::{after_draw, watch},
    widgets::verbs::Verbs,
};
use crate::dom;

/// The ring's radii for up to five buttons, and how far a button reaches beyond it, in rem.
const RING: Vec2 = Vec2::new(4.4, 3.6);
const OVERHANG: Vec2 = Vec2::new(3.4, 1.4);

pub(super) fn view() -> impl IntoView {
    let menu = watch(|session| {
        let (guid, at) = session.menu()?;
        Some((Verbs::of(guid, session)?, at))
    });
    move || menu.get().map(|(verbs, at)| ring(verbs, at))
}

fn ring(verbs: Verbs, at: Vec2) -> impl IntoView {
    let (node, buttons) = (NodeRef::<Div>::new(), verbs.buttons("menuitem"));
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
    let radii = RING * (count / 5.0).max(1.0);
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
