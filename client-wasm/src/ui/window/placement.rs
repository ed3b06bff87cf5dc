//! The layout as a signal, kept in step with the screen and the settings, and one window's place in it.

use glam::Vec2;
use leptos::prelude::*;
use portalspace_page::layout::{Layout, Rect, Screen, Shape};
use wasm_bindgen::JsCast;
use web_sys::Event;

use crate::{
    dom, settings,
    ui::{device, poll},
};

/// One window's place in the layout.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) layout: RwSignal<Layout>,
    pub(super) index: usize,
    pub(super) id: &'static str,
}

pub(super) fn layout_of(shapes: impl IntoIterator<Item = Shape>) -> RwSignal<Layout> {
    let resized = Trigger::new();
    dom::listen(&dom::window(), "resize", move |_: &Event| resized.notify());
    let screen = Memo::new(move |_| {
        resized.track();
        let of = if device::is_touch_screen() { Screen::handheld } else { Screen::new };
        of(dom::screen(), poll::settings().interface_scale)
    });
    let layout = RwSignal::new(Layout::new(screen.get_untracked(), shapes));
    Effect::new(move || {
        let screen = screen.get();
        layout.write().set_screen(screen);
        device::set_handheld(screen.is_handheld);
        if let Some(root) = dom::document().document_element() {
            dom::set_style(root.unchecked_ref(), "font-size", &format!("{}px", screen.rem));
        }
    });
    dom::flag_page("data-sheet", move || {
        screen.get().is_handheld && layout.read().front().is_some()
    });
    let chosen = Memo::new(|_| (poll::settings().places.clone(), poll::settings().sizes.clone()));
    Effect::new(move || chosen.with(|(places, sizes)| layout.write().arrange(places, sizes)));
    layout
}

impl Placement {
    pub(super) fn rect(self) -> Rect {
        self.layout.read_untracked().rect(self.index)
    }

    pub(super) fn rem(self) -> f32 {
        self.layout.read_untracked().screen().rem
    }

    pub(super) fn raise(self) {
        if self.layout.read_untracked().stack().last() != Some(&self.index) {
            self.layout.write().raise(self.index);
        }
    }

    /// Moves the window from where it was at `from`, or else its bottom right corner.
    pub(super) fn shift(self, from: Rect, by: Vec2, resize: bool, snap: bool) {
        match resize {
            true => self.layout.write().resize_to(self.index, from.end() + by, snap),
            false => self.layout.write().move_to(self.index, from.at + by, snap),
        }
    }

    /// Keeps where it now is in the settings.
    pub(super) fn save(self) {
        let (place, size) = self.layout.read_untracked().chosen(self.index);
        self.store(place, size);
    }

    /// Takes back a drag that has not been saved.
    pub(super) fn restore(self) {
        let settings = settings::current();
        self.layout.write().arrange(&settings.places, &settings.sizes);
    }

    pub(super) fn reset(self) {
        self.store(None, None);
    }

    /// `name` is what the settings keep its place under, and `size` is in rem.
    pub(super) fn reshape(self, name: &str, size: Vec2) {
        let known = self.layout.read_untracked().shape(self.index).id;
        // Only a few add-ons' windows are ever named, and each keeps its name while it has this frame.
        let id = if known == name { known } else { String::from(name).leak() };
        self.layout.write().reshape(self.index, id, size);
        self.restore();
    }

    fn store(self, place: Option<Vec2>, size: Option<Vec2>) {
        let name = self.layout.read_untracked().shape(self.index).id;
        settings::change(|settings| {
            for (all, own) in [(&mut settings.places, place), (&mut settings.sizes, size)] {
                match own {
                    Some(own) => all.insert(name.into(), own),
                    None => all.remove(name),
                };
            }
        });
    }
}
