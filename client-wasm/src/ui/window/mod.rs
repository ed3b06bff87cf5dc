//! The window manager. `portalspace_page::layout` decides where each window is, and this shows it there.

mod declaration;
mod frame;
mod placement;

use std::cell::Cell;

use glam::Vec2;
use leptos::prelude::*;
use portalspace_game::Event;
use portalspace_page::layout::Layout;
use web_sys::KeyboardEvent;

pub(super) use self::declaration::Window;
use self::{declaration::Kind, placement::Placement};
use super::{
    device::{self, Device},
    focus, pace,
    poll::{after_draw, on_event, watch_app},
};
use crate::dom;

thread_local!(static MANAGER: Cell<Option<WindowManager>> = const { Cell::new(None) });

/// Gives the frame with this `id` a size in rem, and the `name` that the settings keep its place under.
pub(crate) fn reshape(id: &str, name: &str, size: Vec2) {
    if let Some(WindowManager { windows, layout }) = MANAGER.get()
        && let Some(index) = windows.iter().position(|window| window.shape.id == id)
    {
        Placement { layout, index, id: windows[index].shape.id }.reshape(name, size);
    }
}

#[derive(Clone, Copy)]
pub(super) struct WindowManager {
    windows: &'static [&'static Window],
    layout: RwSignal<Layout>,
}

impl WindowManager {
    /// There is one, for the life of the page.
    pub(super) fn new(windows: impl Iterator<Item = &'static Window>) -> Self {
        let windows: &[&Window] = windows.collect::<Vec<_>>().leak();
        let layout = placement::layout_of(windows.iter().map(|window| window.shape));
        let shown = watch_app(move |app| {
            // While the page logs in again, every window stays as it is.
            let windows = windows.iter().filter(|_| app.reconnection.is_none());
            windows.map(|it| it.is_shown(app.session())).collect::<Vec<_>>()
        });
        Effect::new(move || {
            let (shown, mut layout) = (shown.get(), layout.write());
            // Those that close leave their room to those that open.
            for index in (0..shown.len()).filter(|&index| !shown[index]) {
                layout.close(index);
            }
            for index in (0..shown.len()).filter(|&index| shown[index]) {
                // Laying one window out is enough for a frame. A shop opens with the pack.
                if windows[index].is_built_ahead && !layout.stack().contains(&index) {
                    if !pace::has_time() {
                        continue;
                    }
                    pace::spend_frame();
                }
                layout.open(index);
            }
        });
        let manager = Self { windows, layout };
        MANAGER.set(Some(manager));
        manager.follow_keys();
        manager.lead_gamepad();
        manager
    }

    pub(super) fn frames(self) -> impl IntoView {
        self.view(false)
    }

    pub(super) fn overlays(self) -> impl IntoView {
        self.view(true)
    }

    fn view(self, overlays: bool) -> impl IntoView {
        let all = self.windows.iter().enumerate();
        all.filter(|(_, window)| matches!(window.kind, Kind::Overlay) == overlays)
            .map(|(index, window)| {
                frame::frame(window, Placement { layout: self.layout, index, id: window.shape.id })
            })
            .collect_view()
    }

    /// From the world, Tab enters the window in front, and another key goes round them all.
    fn follow_keys(self) {
        on_event(move |event| {
            if matches!(event, Event::FocusNextWindow) {
                self.focus_next();
            }
        });
        dom::listen(&dom::window(), "keydown", move |event: &KeyboardEvent| {
            let from_world = dom::around(event, "#view, body:not(:focus-within)").is_some();
            if event.code() == "Tab"
                && from_world
                && !event.default_prevented()
                && self.focus_next()
            {
                event.prevent_default();
            }
        });
    }

    /// A gamepad has no pointer, so its focus goes to each window that comes to the front.
    fn lead_gamepad(self) {
        let front = Memo::new(move |_| self.layout.read().front());
        Effect::new(move || {
            if let Some(index) = front.get().filter(|_| untrack(device::in_hand) == Device::Gamepad)
            {
                let frame = format!("#{}:not(:focus-within)", self.windows[index].shape.id);
                after_draw(move || focus::by_gamepad(dom::find(&frame)));
            }
        });
    }

    /// Gives whether there was a window to go to.
    fn focus_next(self) -> bool {
        let Some(body) = dom::document().body() else { return false };
        let is_gamepad = untrack(device::in_hand) == Device::Gamepad;
        let worked = ":is(.titled, #tools, #target, #combat, #quick-bar, #quick-bar-2, #hints, #fellows-vitals)";
        let frames =
            dom::showing(&body, &format!("#hud .frame{}", if is_gamepad { worked } else { "" }));
        let within = frames.iter().position(|frame| dom::matches(frame, ":focus-within"));
        let front = self.layout.read_untracked().front().map(|index| self.windows[index]);
        let next = match (within, front) {
            (Some(at), _) => frames.get((at + 1) % frames.len()),
            (None, Some(window)) => frames.iter().find(|frame| frame.id() == window.shape.id),
            (None, None) => frames.first(),
        };
        next.is_some_and(|frame| frame.focus().is_ok())
    }
}
