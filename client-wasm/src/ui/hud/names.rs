//! Names over heads, in their radar colours. They move in every frame, so they are set by hand.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use leptos::{html::Div, prelude::*};
use portalspace_base::Guid;
use portalspace_game::{BlipColour, Session};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::{
    dom,
    ui::{
        poll::{each_frame, watch_app},
        widgets::marks::css,
    },
    view::Benchmark,
};

/// About how large a letter is, as a share of the window's height. To measure would cost a layout.
const LETTER: Vec2 = Vec2::new(0.0095, 0.022);
/// Opacity changes in this many steps.
const FADE_STEPS: f32 = 8.0;
/// Choosing which names show costs a ray for each and a layout, and in a crowd makes them flicker.
const SECONDS_A_CHOICE: f64 = 0.25;

#[wasm_bindgen]
extern "C" {
    /// A label's style. `setProperty` would have the property's name decoded at every call.
    type Style;

    #[wasm_bindgen(method, setter)]
    fn set_transform(this: &Style, value: &str);
}

#[derive(Default)]
struct Names {
    parent: NodeRef<Div>,
    labels: BTreeMap<Guid, Label>,
    chosen_at: f64,
    selection: Option<Guid>,
}

struct Label {
    node: HtmlElement,
    style: Style,
    words: String,
    look: Option<(BlipColour, f32)>,
    place: Option<IVec2>,
}

pub(crate) fn view() -> impl IntoView {
    let mut names = Names::default();
    let parent = names.parent;
    each_frame(move |app, session| {
        if let Some(game) = app.game() {
            names.refresh(session, game.options.viewport.y);
        }
    });
    // They are placed for the player's camera, and not for the benchmark's.
    let is_flying = watch_app(|app| {
        let benchmark = app.view.as_ref().map(|view| &view.benchmark);
        matches!(benchmark, Some(Benchmark::Wanted | Benchmark::Flying(_)))
    });
    view! { <div id="labels" aria-hidden="true" hidden=is_flying node_ref=parent></div> }
}

impl Names {
    /// `height` is the window's, in CSS pixels.
    fn refresh(&mut self, session: &Session, height: f32) {
        let (now, selection) = (dom::now(), session.selection().map(|it| it.guid()));
        if selection != self.selection || now - self.chosen_at >= SECONDS_A_CHOICE {
            (self.chosen_at, self.selection) = (now, selection);
            self.choose(session, height);
        }
        self.labels.retain(|&guid, Label { style, place, .. }| {
            let at = session.label_point(guid).map(|at| at.as_ivec2());
            if let Some(IVec2 { x, y }) = at.filter(|&at| place.replace(at) != Some(at)) {
                style.set_transform(&format!("translate({x}px,{y}px) translate(-50%,-100%)"));
            }
            at.is_some()
        });
    }

    /// Of names that would overlap, the first is taken.
    fn choose(&mut self, session: &Session, height: f32) {
        let Some(parent) = self.parent.get_untracked() else { return };
        let mut before = std::mem::take(&mut self.labels);
        let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
        for tag in session.name_tags() {
            let (guid, name) = (tag.object.guid(), tag.object.name());
            let size = LETTER * height * Vec2::new(name.chars().count() as f32, 1.0);
            let overlaps =
                |&(at, other): &(Vec2, Vec2)| (at - tag.at).abs().cmplt((size + other) / 2.0).all();
            if taken.iter().any(overlaps) {
                continue;
            }
            taken.push((tag.at, size));
            let label = before.remove(&guid).unwrap_or_else(|| Label::new(&parent));
            let Label { node, words, look, .. } = self.labels.entry(guid).or_insert(label);
            if words != name {
                *words = name.into();
                node.set_text_content(Some(name));
            }
            let (colour, opacity) = (tag.colour, (tag.opacity * FADE_STEPS).ceil() / FADE_STEPS);
            if look.replace((colour, opacity)) != Some((colour, opacity)) {
                dom::set_style(node, "color", css(colour));
                dom::set_style(node, "opacity", &opacity.to_string());
            }
        }
    }
}

impl Label {
    fn new(parent: &HtmlElement) -> Self {
        let node: HtmlElement = dom::create("p");
        let _ = parent.append_child(&node);
        let style = HtmlElement::style(&node).unchecked_into();
        Self { node, style, words: String::new(), look: None, place: None }
    }
}

impl Drop for Label {
    fn drop(&mut self) {
        self.node.remove();
    }
}
