//! Works the windows and screens with a gamepad, by moving the keyboard's focus. These buttons are
//! the same for everyone, so that no rebinding can shut a player out of the Keys window.

use std::cell::RefCell;

use glam::Vec2;
use leptos::prelude::*;
use portalspace_game::{Command, Control};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement, KeyboardEvent, KeyboardEventInit};

use crate::{
    app, dom,
    ui::{carry, focus},
};

/// What takes the gamepad's buttons for as long as it shows, the most pressing first.
const OVERLAYS: [&str; 4] = [".dialog", "#menu", "dialog[open]", "#screens"];
const STOPS: &str =
    ":is(button, input, select, textarea, summary, a[href]):not(:disabled, .grip, .resizer)";
const LEGEND: [(&str, &str); 7] = [
    ("A", "Press"),
    ("B", "Close"),
    ("X", "Menu"),
    ("Y", "Carry"),
    ("LT RT", "Adjust"),
    ("RB", "Next window"),
    ("Start", "World"),
];

thread_local! {
    /// The window that last had the focus, and where in it.
    static LAST: RefCell<Option<(HtmlElement, Vec2)>> = const { RefCell::new(None) };
}

/// The style sheet shows it while a gamepad works a window.
pub(crate) fn legend() -> impl IntoView {
    let entry = |(button, job): (&'static str, &'static str)| view! { <kbd>{button}</kbd>{job} };
    view! { <p id="gamepad-legend" class="panel">{LEGEND.map(entry)}</p> }
}

/// Keeps the focus on a control, also after the one that had it has gone. It gives whether the
/// gamepad is working a window.
pub(super) fn keep_focus() -> bool {
    let (last, is_lost) = (LAST.take(), focus::current().is_none_or(|it| it.tag_name() == "BODY"));
    let was_in = last.as_ref().map(|it| it.0.clone()).filter(|it| is_lost && it.offset_width() > 0);
    let Some(scope) = scope().or(was_in) else { return false };
    let place = last.filter(|it| it.0 == scope).map(|it| it.1);
    // A question is never answered by a button that was meant for the fight.
    if current(&scope).is_none() && !dom::matches(&scope, ".dialog") {
        let stops = dom::showing(&scope, STOPS);
        let next = match place.filter(|_| is_lost) {
            Some(place) => {
                let distance = |it: &HtmlElement| dom::bounds(it).middle().distance(place);
                stops.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            // A list fills a few frames after its window opens.
            None if !dom::showing(&scope, ".long").is_empty() => {
                stops.into_iter().find(|it| dom::matches(it, ".long *"))
            }
            None => stops
                .into_iter()
                .find(|it| dom::matches(it, "#screens .primary, #hud :not(.close)")),
        };
        focus::by_gamepad(next);
    }
    let place = current(&scope).map(|it| dom::bounds(&it).middle()).or(place).unwrap_or_default();
    LAST.set(Some((scope, place)));
    true
}

/// Gives whether the button has a job in windows.
pub(super) fn press(button: &str) -> bool {
    let Some(scope) = scope() else { return false };
    let from = current(&scope);
    match (button, &from) {
        ("Up", _) => step(&scope, from, Vec2::NEG_Y),
        ("Down", _) => step(&scope, from, Vec2::Y),
        ("Left", _) => step(&scope, from, Vec2::NEG_X),
        ("Right", _) => step(&scope, from, Vec2::X),
        ("A", Some(it)) if dom::matches(it, "select") => adjust(it, 1),
        ("A", Some(it)) if dom::matches(it, ".cell.chosen") && send_key(it, "Enter", false) => {}
        ("A", Some(it)) => it.click(),
        ("B", _) => {
            // In a field Esc would only leave that.
            let to = from.filter(|it| !dom::is_field(it)).unwrap_or(scope);
            focus::by_gamepad(Some(to.clone()));
            send_key(&to, "Escape", false);
        }
        ("X", Some(it)) => dom::send_mouse_event(it, "contextmenu", dom::bounds(it).middle(), 0),
        ("Y", Some(it)) => {
            send_key(it, if untrack(carry::carried).is_some() { "KeyV" } else { "KeyX" }, true);
        }
        ("LB", Some(it)) if dom::matches(it, ":is(.shortcuts, #spells) *") => {
            send_key(it, "Delete", false);
        }
        ("LT", Some(it)) => adjust(it, -1),
        ("RT", Some(it)) => adjust(it, 1),
        ("RB", _) => app::command(Command::Press(Control::NextWindow)),
        ("Start", _) => focus::world(),
        ("Back" | "LS" | "RS", _) => return false,
        _ => {}
    }
    true
}

pub(super) fn repeats(button: &str) -> bool {
    matches!(button, "Up" | "Down" | "Left" | "Right" | "LT" | "RT")
}

/// Scrolls the list that has the focus, or else the window's first.
pub(super) fn scroll(pixels: f32) {
    let Some(scope) = scope() else { return };
    let mut lists = dom::showing(&scope, ".scroll, .body");
    lists.retain(|it| it.scroll_height() > it.client_height());
    if let Some(list) = lists.iter().rfind(|it| dom::matches(it, ":focus-within")).or(lists.first())
    {
        list.set_scroll_top(list.scroll_top() + pixels.round() as i32);
    }
}

/// What the gamepad works. With none, it plays the game.
fn scope() -> Option<HtmlElement> {
    OVERLAYS.into_iter().chain(["#hud .frame:focus-within"]).find_map(dom::find)
}

fn current(scope: &HtmlElement) -> Option<HtmlElement> {
    focus::current().filter(|it| scope.contains(Some(it)) && dom::matches(it, STOPS))
}

fn step(scope: &HtmlElement, from: Option<HtmlElement>, way: Vec2) {
    let mut stops = dom::showing(scope, STOPS);
    let Some(from) = from else { return focus::by_gamepad(stops.into_iter().next()) };
    // What has scrolled out of sight is reached only from inside its own list, which comes first.
    let list_of = |it: &HtmlElement| it.closest(".scroll").ok().flatten();
    let own = list_of(&from);
    let inside: Vec<_> = stops.extract_if(.., |it| own.is_some() && list_of(it) == own).collect();
    stops.retain(|it| {
        list_of(it).is_none_or(|list| dom::bounds(&list).overlap(dom::bounds(it)) > 0.0)
    });
    let lane = own.as_ref().map_or(&from, JsCast::unchecked_ref);
    let next = focus::nearest([&from, &from], &inside, way);
    focus::by_gamepad(next.or_else(|| focus::nearest([&from, lane], &stops, way)).cloned());
}

/// Steps a slider, a number or a choice.
fn adjust(control: &HtmlElement, by: i32) {
    if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
        select.set_selected_index(
            (select.selected_index() + by).rem_euclid(select.length().max(1) as i32),
        );
    } else if dom::matches(control, "[type=range], [type=number]") {
        let input: &HtmlInputElement = control.unchecked_ref();
        let limit =
            |name, none| input.get_attribute(name).and_then(|it| it.parse().ok()).unwrap_or(none);
        let value = input.value_as_number() + f64::from(by) * limit("step", 1.0);
        input.set_value_as_number(value.max(limit("min", 0.0)).min(limit("max", f64::MAX)));
    } else {
        return;
    }
    dom::send_event(control, "input");
    dom::send_event(control, "change");
}

/// Gives whether the page had a use for the key.
fn send_key(to: &HtmlElement, key: &str, with_control: bool) -> bool {
    let init = KeyboardEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_code(key);
    init.set_key(key);
    init.set_ctrl_key(with_control);
    ["keydown", "keyup"].map(|name| {
        let event = KeyboardEvent::new_with_keyboard_event_init_dict(name, &init);
        event.and_then(|event| to.dispatch_event(&event)) == Ok(false)
    })[0]
}
