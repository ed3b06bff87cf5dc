//! A few short verbs over the DOM, for what cannot be declared as markup.

use glam::Vec2;
use portalspace_page::{keys, layout::Rect};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{
    CanvasRenderingContext2d, Document, Element, Event, EventTarget, HtmlCanvasElement,
    HtmlElement, KeyboardEvent, MouseEvent, Performance, Window,
};

pub(crate) fn window() -> Window {
    web_sys::window().expect_throw("no window")
}

pub(crate) fn document() -> Document {
    window().document().expect_throw("no document")
}

/// The canvas that the world is drawn on. It fills the window.
pub(crate) fn canvas() -> HtmlCanvasElement {
    thread_local!(static CANVAS: HtmlCanvasElement =
        document().get_element_by_id("view").expect_throw("no canvas").unchecked_into());
    CANVAS.with(Clone::clone)
}

/// The size of the browser's window, in CSS pixels.
pub(crate) fn screen() -> Vec2 {
    document().body().map(|body| bounds(&body).size).unwrap_or_default()
}

/// The size of the page's text, in CSS pixels.
pub(crate) fn rem() -> f32 {
    let style =
        document().document_element().and_then(|it| window().get_computed_style(&it).ok()?);
    let size = style.and_then(|style| style.get_property_value("font-size").ok());
    size.and_then(|size| size.trim_end_matches("px").parse().ok()).unwrap_or(16.0)
}

/// The name of a key, with the modifiers that are held.
pub(crate) fn chord(event: &KeyboardEvent) -> String {
    keys::chord(&event.code(), [event.ctrl_key(), event.alt_key(), event.shift_key()])
}

/// A new element that is not yet in the page.
pub(crate) fn create<E: JsCast>(tag: &str) -> E {
    document().create_element(tag).unwrap_throw().unchecked_into()
}

/// Listens for as long as the page lives. The handler may prevent the default action.
pub(crate) fn listen<E: JsCast>(
    target: &EventTarget,
    name: &'static str,
    handler: impl Fn(&E) + 'static,
) {
    listen_in(false, target, name, handler);
}

/// Hears an event on the window before any element does.
pub(crate) fn intercept<E: JsCast>(name: &'static str, handler: impl Fn(&E) + 'static) {
    listen_in(true, &window(), name, handler);
}

fn listen_in<E: JsCast>(
    capture: bool,
    target: &EventTarget,
    name: &'static str,
    handler: impl Fn(&E) + 'static,
) {
    // The closure is `Fn`, because a handler that moves the focus can set itself off again.
    let closure = wasm_bindgen::closure::Closure::<dyn Fn(Event)>::new(move |event: Event| {
        handler(event.unchecked_ref())
    });
    let options = web_sys::AddEventListenerOptions::new();
    options.set_capture(capture);
    options.set_passive(false);
    target
        .add_event_listener_with_callback_and_add_event_listener_options(
            name,
            closure.into_js_value().unchecked_ref(),
            &options,
        )
        .unwrap_throw();
}

/// The event's target, or the nearest element around it, that matches a CSS selector.
pub(crate) fn around(event: &Event, selector: &str) -> Option<HtmlElement> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok()?.map(JsCast::unchecked_into)
}

/// The elements inside `parent` that match a CSS selector and are showing.
pub(crate) fn showing(parent: &Element, selector: &str) -> Vec<HtmlElement> {
    let found = parent.query_selector_all(selector).expect_throw(selector);
    let all = (0..found.length()).filter_map(|index| found.item(index));
    all.map(JsCast::unchecked_into::<HtmlElement>).filter(|it| it.offset_width() > 0).collect()
}

/// The first element of the page that matches a CSS selector and is showing.
pub(crate) fn find(selector: &str) -> Option<HtmlElement> {
    showing(&document().document_element()?, selector).into_iter().next()
}

/// Sets an attribute of the page's root, for the style sheets to follow.
pub(crate) fn mark_page(name: &str, value: &str) {
    if let Some(root) = document().document_element() {
        root.set_attribute(name, value).unwrap_throw();
    }
}

/// Keeps an attribute on the page's root for as long as `is_on` holds. A `:has()` that far up could
/// tell the style sheets as much, but has the browser go over the page whenever a list grows.
pub(crate) fn flag_page(name: &'static str, is_on: impl Fn() -> bool + 'static) {
    leptos::prelude::Effect::new(move || {
        if let Some(root) = document().document_element() {
            root.toggle_attribute_with_force(name, is_on()).unwrap_throw();
        }
    });
}

/// Gives an element the event that a mouse would. `detail` counts the clicks.
pub(crate) fn send_mouse_event(to: &Element, name: &str, at: Vec2, detail: i32) {
    let init = web_sys::MouseEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_client_x(at.x as i32);
    init.set_client_y(at.y as i32);
    init.set_detail(detail);
    let _ =
        to.dispatch_event(&MouseEvent::new_with_mouse_event_init_dict(name, &init).unwrap_throw());
}

/// Sends an event that says nothing but its name.
pub(crate) fn send_event(to: &EventTarget, name: &str) {
    let init = web_sys::EventInit::new();
    init.set_bubbles(true);
    let _ = to.dispatch_event(&Event::new_with_event_init_dict(name, &init).unwrap_throw());
}

pub(crate) fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

/// Whether keys that are pressed in an element are typing.
pub(crate) fn is_field(element: &Element) -> bool {
    matches(element, "textarea, select, input:not([type=checkbox], [type=radio], [type=range])")
}

/// Where the pointer is, in CSS pixels.
pub(crate) fn place(event: &MouseEvent) -> Vec2 {
    Vec2::new(event.client_x() as f32, event.client_y() as f32)
}

pub(crate) fn bounds(element: &Element) -> Rect {
    let it = element.get_bounding_client_rect();
    let at = Vec2::new(it.x() as f32, it.y() as f32);
    Rect { at, size: Vec2::new(it.width() as f32, it.height() as f32) }
}

/// The content security policy forbids `style` attributes, but not this.
pub(crate) fn set_style(element: &HtmlElement, name: &str, value: &str) {
    element.style().set_property(name, value).unwrap_throw();
}

pub(crate) fn pen(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()?.map(JsCast::unchecked_into)
}

/// Has the browser save text as a file.
pub(crate) fn download(name: &str, text: &str) {
    const MILLISECONDS_TO_START: u32 = 60_000;
    let file = web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()));
    let url = file.and_then(|it| web_sys::Url::create_object_url_with_blob(&it)).unwrap_throw();
    let link: HtmlElement = create("a");
    link.set_attribute("href", &url).and(link.set_attribute("download", name)).unwrap_throw();
    link.click();
    let revoke = move || _ = web_sys::Url::revoke_object_url(&url);
    gloo_timers::callback::Timeout::new(MILLISECONDS_TO_START, revoke).forget();
}

/// Seconds of wall time. Unlike summed frame times it keeps pace while the tab is hidden.
pub(crate) fn now() -> f64 {
    thread_local!(static CLOCK: Option<Performance> = window().performance());
    CLOCK.with(|clock| clock.as_ref().map_or(0.0, |clock| clock.now() / 1000.0))
}

/// Seconds since 1970. It goes on while the computer sleeps, which [`now`] may not.
pub(crate) fn calendar() -> f64 {
    js_sys::Date::now() / 1000.0
}

pub(crate) async fn sleep(milliseconds: i32) {
    let mut wait = |resolve: js_sys::Function, _| {
        let _ =
            window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds);
    };
    let _ = outcome::<JsValue>(js_sys::Promise::new(&mut wait)).await;
}

/// What a promise gives, as the type that its specification names.
pub(crate) async fn outcome<T: JsCast>(promise: js_sys::Promise) -> Result<T, JsValue> {
    wasm_bindgen_futures::JsFuture::from(promise).await.map(JsCast::unchecked_into)
}

/// What a JavaScript exception says.
pub(crate) fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "unknown error".into())
}
