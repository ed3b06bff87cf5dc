//! What a window says about itself.

use glam::{Vec2, vec2};
use leptos::prelude::AnyView;
use portalspace_game::{Control, Panel, Session};
use portalspace_page::layout::Shape;

/// Sizes are in rem.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(super) shape: Shape,
    pub(crate) name: &'static str,
    pub(super) kind: Kind,
    /// A title that depends on what it shows, in place of its name.
    pub(super) title: fn(&Session) -> Option<String>,
    /// The control that its button on the toolbar presses, and the path of that button's icon.
    pub(crate) button: Option<(Control, &'static str)>,
    pub(super) outlasts_accounts: bool,
    pub(super) is_built_ahead: bool,
    pub(super) view: fn() -> AnyView,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// It has a title, and is open while the game says that its panel is.
    Titled(Panel),
    /// It has no title, and shows while the function says so.
    Fixture(fn(&Session) -> bool),
    /// It shows on every screen and above all windows, which keep clear of it. It takes no clicks.
    Overlay,
}

impl Window {
    pub(crate) const fn new(
        id: &'static str,
        name: &'static str,
        panel: Panel,
        view: fn() -> AnyView,
    ) -> Self {
        Self::of(id, name, Kind::Titled(panel), view)
    }

    pub(crate) const fn fixture(
        id: &'static str,
        name: &'static str,
        view: fn() -> AnyView,
    ) -> Self {
        Self::of(id, name, Kind::Fixture(|_| true), view)
    }

    pub(crate) const fn overlay(
        id: &'static str,
        name: &'static str,
        view: fn() -> AnyView,
    ) -> Self {
        Self::of(id, name, Kind::Overlay, view)
    }

    pub(crate) const fn size(mut self, width: f32, height: f32) -> Self {
        self.shape.size = vec2(width, height);
        self
    }

    pub(crate) const fn resizable_from(mut self, width: f32, height: f32) -> Self {
        self.shape.least = Some(vec2(width, height));
        self
    }

    /// Where it would like to be: (0, 0) is the top left of the screen, and (1, 1) the bottom right.
    pub(crate) const fn near(mut self, x: f32, y: f32) -> Self {
        self.shape.anchor = vec2(x, y);
        self
    }

    /// How much it matters that it is not covered. A fixture has 1, and a titled window 3.
    pub(crate) const fn weight(mut self, weight: f32) -> Self {
        self.shape.weight = weight;
        self
    }

    pub(crate) const fn titled_by(self, title: fn(&Session) -> Option<String>) -> Self {
        Self { title, ..self }
    }

    /// For a large window: it is built behind the loading screen, and not when it first opens.
    pub(crate) const fn built_ahead(self) -> Self {
        Self { is_built_ahead: true, ..self }
    }

    /// For a fixture.
    pub(crate) const fn shown_while(self, is_shown: fn(&Session) -> bool) -> Self {
        Self { kind: Kind::Fixture(is_shown), ..self }
    }

    /// For a fixture whose elements must stay the same for the life of the page.
    pub(crate) const fn outlasting_accounts(self) -> Self {
        Self { outlasts_accounts: true, ..self }
    }

    pub(crate) const fn on_toolbar(self, control: Control, icon: &'static str) -> Self {
        Self { button: Some((control, icon)), ..self }
    }

    pub(crate) fn is_shown(&self, session: Option<&Session>) -> bool {
        match self.kind {
            Kind::Titled(panel) => session.is_some_and(|session| session.is_open(panel)),
            Kind::Fixture(is_shown) => session.is_some_and(is_shown),
            Kind::Overlay => true,
        }
    }

    const fn of(id: &'static str, name: &'static str, kind: Kind, view: fn() -> AnyView) -> Self {
        let fixture = !matches!(kind, Kind::Titled(_));
        let (anchor, weight) = (vec2(1.0, 0.6), if fixture { 1.0 } else { 3.0 });
        let shape = Shape { id, size: Vec2::splat(22.0), least: None, anchor, fixture, weight };
        let (outlasts_accounts, is_built_ahead) = (false, false);
        Self {
            shape,
            name,
            kind,
            title: |_| None,
            button: None,
            outlasts_accounts,
            is_built_ahead,
            view,
        }
    }
}
