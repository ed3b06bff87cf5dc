//! The one tooltip. It explains whatever has a `data-tip`, under the pointer, in focus or under a
//! long press, and adds the `data-note` of an add-on's mark.

use glam::Vec2;
use leptos::{html::P, prelude::*};
use web_sys::{Event, HtmlElement};

use super::{carry, poll::each_tick};
use crate::dom;

/// Pixels between the tooltip and what it explains.
const GAP: f32 = 6.0;

pub(super) fn view() -> impl IntoView {
    let (node, subject) = (NodeRef::<P>::new(), RwSignal::new_local(None::<HtmlElement>));
    let point = move |new| {
        if *subject.read_untracked() != new {
            subject.set(new);
        }
    };
    dom::intercept("pointerover", move |event: &Event| point(dom::around(event, "[data-tip]")));
    dom::intercept("longpress", move |event: &Event| point(dom::around(event, "[data-tip]")));
    dom::intercept("focusin", move |event: &Event| {
        let seen = "[data-tip]:is(:focus-visible, :has(:focus-visible), [data-device=gamepad] *)";
        point(dom::around(event, seen))
    });
    dom::intercept("pointerdown", move |_: &Event| point(None));
    // No event says that the subject has been hidden, or has new words.
    let mut shown = None;
    each_tick(move || {
        let subject =
            subject.get().filter(|it| it.offset_width() > 0 && carry::carried().is_none());
        let words = subject.as_ref().and_then(|it| it.get_attribute("data-tip"));
        let note = subject.as_ref().and_then(|it| it.get_attribute("data-note"));
        let words = words.map(|words| words + &note.unwrap_or_default());
        let wanted = subject.zip(words.filter(|words| !words.is_empty()));
        if let Some(tip) = node.get().filter(|_| wanted != shown) {
            tip.set_hidden(wanted.is_none());
            if let Some((subject, words)) = &wanted {
                show(&tip, subject, words);
            }
            shown = wanted;
        }
    });
    view! { <p id="tip" role="tooltip" hidden node_ref=node></p> }
}

/// It goes over its subject, or under it where there is no room.
fn show(tip: &HtmlElement, subject: &HtmlElement, words: &str) {
    tip.set_text_content(Some(words));
    let (subject, size) = (dom::bounds(subject), dom::bounds(tip).size);
    let above = subject.at.y - size.y - GAP;
    let top = if above < 0.0 { subject.end().y + GAP } else { above };
    let at = Vec2::new(subject.at.x + (subject.size.x - size.x) / 2.0, top);
    let at = at.min(dom::screen() - size - GAP).max(Vec2::splat(GAP)).round();
    dom::set_style(tip, "translate", &format!("{}px {}px", at.x, at.y));
}
