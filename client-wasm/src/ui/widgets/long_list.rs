//! A list of any length, of which only what is in view is in the page.

use std::{ops::Range, sync::Arc};

use leptos::{html::Div, prelude::*};

use crate::{
    dom,
    ui::{
        device,
        poll::{each_tick, follow_showing},
    },
};

/// The room that each entry takes, in rem. With no width, the entries are rows.
#[derive(Clone, Copy)]
pub(crate) struct Pitch {
    pub(crate) width: Option<f32>,
    pub(crate) height: f32,
}

impl Pitch {
    pub(crate) const CELLS: Self = Self { width: Some(2.3), height: 2.4 };
    pub(crate) const ROWS: Self = Self { width: None, height: 2.15 };
    /// Room for a finger, and for the gap round it.
    const LEAST_HANDHELD: f32 = 3.3;

    fn on_this_screen(self) -> Self {
        let least = if device::is_handheld() { Self::LEAST_HANDHELD } else { 0.0 };
        Self { width: self.width.map(|it| it.max(least)), height: self.height.max(least) }
    }
}

/// `entries` is given the places that are in view, and makes the views of those.
pub(crate) fn long_list(
    [id, label]: [&'static str; 2],
    pitch: Pitch,
    count: Memo<usize>,
    entries: &dyn Fn(Memo<Range<usize>>) -> AnyView,
) -> AnyView {
    // The columns, the first row and the row after the last.
    let (node, frame) = (NodeRef::<Div>::new(), RwSignal::new([1, 0, 0]));
    let measure = move || {
        let Some(list) = node.try_get_untracked().flatten() else { return };
        let [left, top, height] = [list.client_width(), list.scroll_top(), list.client_height()]
            .map(|pixels| pixels as f32 / dom::rem());
        let pitch = pitch.on_this_screen();
        let columns = pitch.width.map_or(1, |width| (left / width) as usize).max(1);
        // A row beyond each edge lets the arrow keys reach it.
        let [first, last] = [top, top + height].map(|edge| (edge / pitch.height) as usize);
        let new = [columns, first.saturating_sub(1), last + 2];
        if height > 0.0 && new != frame.get_untracked() {
            frame.set(new);
        }
    };
    each_tick(measure);
    let in_view = Memo::new(move |_| {
        let [columns, first, end] = frame.get();
        (first * columns).min(count.get())..(end * columns).min(count.get())
    });
    let rem = move |rows: usize| format!("{}rem", rows as f32 * pitch.on_this_screen().height);
    view! {
        <div
            id=id
            class="long scroll growing"
            role="group"
            aria-label=label
            data-list
            node_ref=node
            on:scroll=move |_| measure()
        >
            <div
                class:rows=pitch.width.is_none()
                style:grid-auto-rows=move || rem(1)
                style:grid-template-columns=move || format!("repeat({}, 1fr)", frame.get()[0])
                style:height=move || rem(count.get().div_ceil(frame.get()[0]))
                style:padding-top=move || rem(in_view.get().start / frame.get()[0])
            >
                {entries(in_view)}
            </div>
        </div>
    }
    .into_any()
}

/// A view for each of the places. It stays the same element, and so keeps the focus, for as long as
/// its place is among them. A closed window has none, or opening it would lay them all out at once.
pub(crate) fn keyed(
    places: Memo<Range<usize>>,
    entry: Arc<dyn Fn(usize) -> AnyView + Send + Sync>,
) -> AnyView {
    let is_showing = follow_showing();
    let places = move || if is_showing() { places.get() } else { 0..0 };
    view! { <For each=places key=|&place| place children=move |it| entry(it) /> }.into_any()
}
