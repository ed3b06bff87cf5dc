//! The Add-ons window, and the frames that add-ons' own windows go in. All are empty here:
//! `www/addons` fills them, and is fetched only once it is needed.

use leptos::prelude::*;
use portalspace_game::{Control, Panel};

use crate::{
    dom,
    ui::{poll::after_draw, window::Window},
};

const PUZZLE_PIECE: &str =
    "M4 8h4.5a2.5 2.5 0 1 1 3 0H16v4.5a2.5 2.5 0 1 1 0 3V20H4v-4.5a2.2 2.2 0 1 0 0-3z";

pub(super) const WINDOW: Window = Window::new("addons", "Add-ons", Panel::AddOns, view)
    .size(27.0, 30.0)
    .resizable_from(21.0, 14.0)
    .near(0.5, 0.3)
    .on_toolbar(Control::AddOns, PUZZLE_PIECE);

/// `www/addons/limits.js` has their number too.
pub(crate) static FOR_ADD_ONS: [Window; 12] = [
    frame("addon-0", 0),
    frame("addon-1", 1),
    frame("addon-2", 2),
    frame("addon-3", 3),
    frame("addon-4", 4),
    frame("addon-5", 5),
    frame("addon-6", 6),
    frame("addon-7", 7),
    frame("addon-8", 8),
    frame("addon-9", 9),
    frame("addon-10", 10),
    frame("addon-11", 11),
];

const fn frame(id: &'static str, number: u8) -> Window {
    Window::new(id, "", Panel::AddOn(number), view).resizable_from(12.0, 6.0).near(0.0, 0.25)
}

fn view() -> AnyView {
    after_draw(|| {
        dom::send_event(&dom::window(), "addonframe");
    });
    ().into_any()
}
