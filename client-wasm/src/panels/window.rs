//! What all windows share: opening, tabs, tooltips, and being moved to a place that is remembered.

use std::{cell::RefCell, collections::BTreeMap};

use glam::Vec2;
use portalspace_game::{Command, Panel, Session};
use web_sys::{Event, KeyboardEvent, MouseEvent};

use super::{Shown, name_of};
use crate::{
    app,
    dom::{self, Node, around, by_id},
    input,
    settings::Settings,
};

/// What a panel is dragged by. A button in it stays a button.
const GRIP: &str = ".window > header, [data-grip]";
const MOVABLE: &str = ".window, [data-movable]";
/// Pixels that an arrow key moves a panel whose grip has the focus.
const NUDGE: f32 = 16.0;
/// Pixels between a tooltip and what it explains.
const TIP_GAP: f32 = 6.0;

thread_local! {
    static WINDOWS: RefCell<Vec<(Panel, Node)>> = const { RefCell::new(Vec::new()) };
    static DRAG: RefCell<Option<Drag>> = const { RefCell::new(None) };
    /// What the tooltip is showing for.
    static EXPLAINED: RefCell<Option<Node>> = const { RefCell::new(None) };
}

struct Drag {
    panel: Node,
    /// From the panel's corner to the pointer.
    hold: Vec2,
    place: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct Windows {
    places: Shown<BTreeMap<String, Vec2>>,
}

/// Makes the window that shows while `panel` is open. Its id is the panel's name, and its title's
/// id is that with `-title`. `body` is the only markup that the page ever parses, so it is static.
pub(super) fn add(panel: Panel, title: &str, body: &'static str) -> Node {
    let (id, window) = (name_of(&panel), by_id("windows").add("section"));
    let title_id = format!("{id}-title");
    window.attribute("id", &id).attribute("class", "panel window").show(false);
    window.attribute("aria-labelledby", &title_id).0.set_inner_html(body);
    let header = Node::new("header");
    header.attribute("tabindex", "0").add("h2").attribute("id", &title_id).text(title);
    header.add_button("×").attribute("aria-label", "Close").sends(&Command::Close(panel));
    let _ = window.0.prepend_with_node_1(&header.0);
    window.all(".tabs [data-tab]:first-child").for_each(|first| choose_tab(&first));
    WINDOWS.with_borrow_mut(|windows| windows.push((panel, window.clone())));
    window
}

/// Shows the `data-page` that a `data-tab` button names, among those beside its row.
pub(super) fn choose_tab(tab: &Node) {
    let Some((row, owner)) = tab.parent().and_then(|row| Some((row.clone(), row.parent()?))) else {
        return;
    };
    let name = tab.0.get_attribute("data-tab");
    for button in row.all("[data-tab]") {
        let chosen = button.0 == tab.0;
        button.class("on", chosen).attribute("aria-pressed", &chosen.to_string());
    }
    for page in owner.all(":scope > [data-page]") {
        page.show(page.0.get_attribute("data-page") == name);
    }
}

pub(super) fn install() {
    let page = dom::window();
    dom::listen(&page, "click", |event: &Event| {
        around(event, "[data-tab]").iter().for_each(choose_tab);
    });
    dom::listen(&page, "pointerdown", grab);
    dom::listen(&page, "pointermove", |event: &MouseEvent| {
        DRAG.with_borrow_mut(|drag| {
            let Some(drag) = drag else { return };
            drag.place = Some(move_to(&drag.panel, input::place(event) - drag.hold));
        });
    });
    for end in ["pointerup", "pointercancel"] {
        dom::listen(&page, end, |_: &Event| {
            if let Some(Drag { panel, place: Some(place), .. }) = DRAG.take() {
                remember(&panel, Some(place));
            }
        });
    }
    dom::listen(&page, "dblclick", |event: &Event| {
        gripped(event).iter().for_each(|panel| remember(panel, None));
    });
    by_id("hud").on("keydown", nudge);
    for start in ["pointerover", "focusin"] {
        dom::listen(&page, start, |event: &Event| explain(around(event, "[data-tip]")));
    }
}

impl Windows {
    pub(super) fn refresh(&mut self, session: &Session, settings: &Settings) {
        WINDOWS.with_borrow(|windows| {
            for (panel, window) in windows {
                if window.0.hidden() == session.is_open(*panel) {
                    raise(window.show(session.is_open(*panel)));
                    windows.iter().for_each(|(_, window)| pull_into_view(window));
                }
            }
        });
        if self.places.0.as_ref() != Some(&settings.places) {
            self.places.0 = Some(settings.places.clone());
            for panel in dom::all(MOVABLE) {
                put(&panel, settings.places.get(&panel.0.id()).copied());
            }
        }
        // No event says that what is under the pointer has been hidden or built anew.
        if EXPLAINED.with_borrow(|it| it.as_ref().is_some_and(|it| it.0.offset_width() == 0)) {
            explain(None);
        }
    }
}

fn grab(event: &MouseEvent) {
    explain(None);
    around(event, MOVABLE).iter().for_each(raise);
    if let Some(panel) = gripped(event).filter(|_| event.button() == 0) {
        event.prevent_default();
        DRAG.set(Some(Drag { hold: input::place(event) - panel.bounds().0, panel, place: None }));
    }
}

fn nudge(event: &KeyboardEvent) {
    let way = match &*event.code() {
        "ArrowLeft" => Vec2::NEG_X,
        "ArrowRight" => Vec2::X,
        "ArrowUp" => Vec2::NEG_Y,
        "ArrowDown" => Vec2::Y,
        _ => return,
    };
    if let Some(panel) = gripped(event) {
        event.stop_propagation();
        remember(&panel, Some(move_to(&panel, panel.bounds().0 + way * NUDGE)));
    }
}

/// Gives the corner's place as a share of the screen, so that it suits any size of screen.
fn move_to(panel: &Node, corner: Vec2) -> Vec2 {
    let screen = by_id("view").bounds().1.max(Vec2::ONE);
    let place = corner.min(screen - panel.bounds().1).max(Vec2::ZERO) / screen;
    put(panel, Some(place));
    place
}

fn put(panel: &Node, place: Option<Vec2>) {
    panel.class("moved", place.is_some());
    if let Some(Vec2 { x, y }) = place {
        panel.style("--x", &x.to_string()).style("--y", &y.to_string());
    }
}

fn remember(panel: &Node, place: Option<Vec2>) {
    let change = |settings: &mut Settings| match place {
        Some(place) => _ = settings.places.insert(panel.0.id(), place),
        None => _ = settings.places.remove(&panel.0.id()),
    };
    app::with(|app| app.settings.change(change));
}

/// Windows stack up leftwards. One for which there is no more room lies over the others.
fn pull_into_view(window: &Node) {
    let overhang = -window.style("--pull", "none").bounds().0.x;
    if overhang > 0.0 {
        window.style("--pull", &format!("{overhang}px"));
    }
}

fn raise(panel: &Node) {
    dom::all(".front").for_each(|other| _ = other.class("front", false));
    panel.class("front", true);
}

/// Shows the tooltip over `subject`, or under it where there is no room, or else hides it.
fn explain(subject: Option<Node>) {
    let (tip, words) =
        (by_id("tip"), subject.as_ref().and_then(|it| it.0.get_attribute("data-tip")));
    let words = words.filter(|words| !words.is_empty());
    tip.show(words.is_some());
    if let (Some(subject), Some(words)) = (&subject, words) {
        let (corner, size) = subject.bounds();
        let own = tip.text(&words).place(Vec2::ZERO).bounds().1;
        let above = corner.y - own.y - TIP_GAP;
        let top = if above < 0.0 { corner.y + size.y + TIP_GAP } else { above };
        let at = Vec2::new(corner.x + (size.x - own.x) / 2.0, top);
        tip.place(at.min(by_id("view").bounds().1 - own).max(Vec2::ZERO));
    }
    EXPLAINED.set(subject);
}

fn gripped(event: &Event) -> Option<Node> {
    around(event, GRIP).filter(|_| around(event, "button, input, select").is_none())?;
    around(event, MOVABLE)
}
