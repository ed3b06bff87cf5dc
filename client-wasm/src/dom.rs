//! A few short verbs over the DOM. Text only ever goes in as text, never as markup.

use glam::Vec2;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{
    CanvasRenderingContext2d, Document, Element, EventTarget, HtmlCanvasElement, HtmlElement,
    HtmlInputElement, NodeList, Performance, Window,
};

pub(crate) fn window() -> Window {
    web_sys::window().expect_throw("no window")
}

pub(crate) fn document() -> Document {
    window().document().expect_throw("no document")
}

/// An element of `index.html`.
pub(crate) fn by_id(id: &str) -> Node {
    Node(document().get_element_by_id(id).expect_throw(id).unchecked_into())
}

/// The elements that match a CSS selector.
pub(crate) fn all(selector: &str) -> impl Iterator<Item = Node> + use<> {
    elements(document().query_selector_all(selector).expect_throw(selector))
}

fn elements(found: NodeList) -> impl Iterator<Item = Node> {
    (0..found.length())
        .filter_map(move |index| found.item(index))
        .map(|node| Node(node.unchecked_into()))
}

/// Listens for as long as the page lives. The handler may prevent the default action.
pub(crate) fn listen<E: JsCast>(
    target: &EventTarget,
    event: &'static str,
    mut handler: impl FnMut(&E) + 'static,
) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, event, options, move |event| {
        handler(event.unchecked_ref())
    })
    .forget();
}

/// The `data-{name}` attribute of the event's target or of the nearest element around it.
pub(crate) fn data_at(event: &web_sys::Event, name: &str) -> Option<String> {
    around(event, &format!("[data-{name}]"))?.0.get_attribute(&format!("data-{name}"))
}

/// The event's target, or the nearest element around it, that matches a CSS selector.
pub(crate) fn around(event: &web_sys::Event, selector: &str) -> Option<Node> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok()?.map(|found| Node(found.unchecked_into()))
}

/// The 2D context of a `<canvas>`.
pub(crate) fn pen(canvas: &Node) -> Option<CanvasRenderingContext2d> {
    canvas
        .0
        .unchecked_ref::<HtmlCanvasElement>()
        .get_context("2d")
        .ok()?
        .map(JsCast::unchecked_into)
}

/// Seconds of wall time. Unlike summed frame times it keeps pace while the tab is hidden.
pub(crate) fn now() -> f64 {
    thread_local!(static CLOCK: Option<Performance> = window().performance());
    CLOCK.with(|clock| clock.as_ref().map_or(0.0, |clock| clock.now() / 1000.0))
}

/// What a JavaScript exception says.
pub(crate) fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "unknown error".into())
}

/// An element. Its setters change nothing when the value is the same, so panels can call them every frame.
#[derive(Clone)]
pub(crate) struct Node(pub(crate) HtmlElement);

impl Node {
    pub(crate) fn new(tag: &str) -> Self {
        Self(document().create_element(tag).unwrap_throw().unchecked_into())
    }

    /// Appends a new child and gives it.
    pub(crate) fn add(&self, tag: &str) -> Self {
        let child = Self::new(tag);
        self.0.append_child(&child.0).unwrap_throw();
        child
    }

    pub(crate) fn add_button(&self, label: &str) -> Self {
        let button = self.add("button");
        button.attribute("type", "button").text(label);
        button
    }

    /// The elements inside that match a CSS selector.
    pub(crate) fn all(&self, selector: &str) -> impl Iterator<Item = Self> + use<> {
        elements(self.0.query_selector_all(selector).expect_throw(selector))
    }

    pub(crate) fn parent(&self) -> Option<Self> {
        self.0.parent_element().map(|parent| Self(parent.unchecked_into()))
    }

    /// Its top left corner and its size, in CSS pixels.
    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let it = self.0.get_bounding_client_rect();
        (Vec2::new(it.x() as f32, it.y() as f32), Vec2::new(it.width() as f32, it.height() as f32))
    }

    pub(crate) fn tip(&self, words: &str) -> &Self {
        self.attribute("data-tip", words)
    }

    pub(crate) fn add_text(&self, text: &str) -> &Self {
        self.0.append_with_str_1(text).unwrap_throw();
        self
    }

    pub(crate) fn clear(&self) -> &Self {
        self.0.set_text_content(None);
        self
    }

    pub(crate) fn text(&self, text: &str) -> &Self {
        if self.0.text_content().as_deref() != Some(text) {
            self.0.set_text_content(Some(text));
        }
        self
    }

    pub(crate) fn show(&self, shown: bool) -> &Self {
        if self.0.hidden() == shown {
            self.0.set_hidden(!shown);
        }
        self
    }

    pub(crate) fn enable(&self, on: bool) -> &Self {
        self.0.toggle_attribute_with_force("disabled", !on).unwrap_throw();
        self
    }

    pub(crate) fn class(&self, name: &str, on: bool) -> &Self {
        self.0.class_list().toggle_with_force(name, on).unwrap_throw();
        self
    }

    pub(crate) fn attribute(&self, name: &str, value: &str) -> &Self {
        self.0.set_attribute(name, value).unwrap_throw();
        self
    }

    pub(crate) fn style(&self, name: &str, value: &str) -> &Self {
        self.0.style().set_property(name, value).unwrap_throw();
        self
    }

    /// Places an absolutely positioned element, in CSS pixels.
    pub(crate) fn place(&self, at: Vec2) -> &Self {
        self.style("left", &format!("{}px", at.x as i32))
            .style("top", &format!("{}px", at.y as i32))
    }

    /// Fills a `.bar` to `share` (0 to 1) and captions it.
    pub(crate) fn fill(&self, share: f32, caption: &str) -> &Self {
        if let (Some(fill), Some(label)) =
            (self.0.first_element_child(), self.0.last_element_child())
        {
            Self(fill.unchecked_into()).style(
                "transform",
                &format!("scaleX({}%)", (share.clamp(0.0, 1.0) * 100.0) as u32),
            );
            Self(label.unchecked_into()).text(caption);
        }
        self
    }

    /// An `<input>`, or a `<select>` for its value.
    pub(crate) fn field(&self) -> &HtmlInputElement {
        self.0.unchecked_ref()
    }

    pub(crate) fn focus(&self) {
        self.0.focus().unwrap_throw();
    }

    pub(crate) fn on<E: JsCast>(&self, event: &'static str, handler: impl FnMut(&E) + 'static) {
        listen(&self.0, event, handler);
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn markup_stays_text() {
        let markup = "<img src=x onerror=alert(1)>";
        let node = Node::new("p");
        node.text(markup).add_text(markup);
        assert_eq!(node.0.child_element_count(), 0);
        assert_eq!(node.0.text_content(), Some(markup.repeat(2)));
    }
}
