//! The scripts' listeners.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Array, Function, Object};
use portalspace_page::script::Event;
use wasm_bindgen::prelude::*;

use super::object::Portalspace;
use crate::{app, json::to_js};

thread_local! {
    static LISTENERS: RefCell<Vec<(String, Function)>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
impl Portalspace {
    pub fn on(&self, event: JsValue, listener: JsValue) -> Result<(), JsError> {
        let event = event.as_string().unwrap_or_default();
        if !Event::NAMES.contains(&&*event) {
            let names = Event::NAMES.join(", ");
            return Err(JsError::new(&format!("there is no event {event:?}; there are {names}")));
        }
        let listener =
            listener.dyn_into().map_err(|_| JsError::new("the listener is not a function"))?;
        LISTENERS.with_borrow_mut(|listeners| listeners.push((event, listener)));
        follow_listeners();
        Ok(())
    }

    pub fn off(&self, event: JsValue, listener: JsValue) {
        LISTENERS.with_borrow_mut(|listeners| {
            listeners.retain(|(name, known)| event != *name || listener != ***known)
        });
        follow_listeners();
    }
}

fn follow_listeners() {
    let is_heard = LISTENERS.with_borrow(|listeners| {
        listeners.iter().any(|(name, _)| Event::CHANGES.contains(&&**name))
    });
    app::change(move |app| Rc::make_mut(&mut app.scripts).hear_changes = is_heard);
}

/// A listener that throws is logged, and stops no other.
pub(super) fn tell_listeners(event: &portalspace_game::Event) {
    let listeners = LISTENERS.with_borrow(Vec::clone);
    if listeners.is_empty() {
        return;
    }
    // An event turns into an object with one entry: its name, and its detail.
    let Some(Ok(event)) = Event::of(event).map(|event| to_js(&event)) else { return };
    let entry: Array = Object::entries(event.unchecked_ref::<Object>()).get(0).unchecked_into();
    for (_, listener) in listeners.iter().filter(|(name, _)| entry.get(0) == *name) {
        if let Err(error) = listener.call1(&JsValue::NULL, &entry.get(1)) {
            web_sys::console::error_1(&error);
        }
    }
}

#[cfg(test)]
mod tests {
    use portalspace_game::Event;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_listener_that_throws_stops_no_other() {
        let heard = Rc::new(RefCell::new(Vec::new()));
        let log = heard.clone();
        let listener = Closure::<dyn Fn(JsValue)>::new(move |detail| {
            log.borrow_mut().push(js_sys::JSON::stringify(&detail).unwrap())
        });
        let throws = Function::new_no_args("throw new Error('expected')");
        Portalspace.on("sent".into(), throws.into()).unwrap();
        Portalspace.on("sent".into(), listener.into_js_value()).unwrap();
        tell_listeners(&Event::Sent("Use"));
        tell_listeners(&Event::Received("UseDone"));
        assert_eq!(*heard.borrow(), [r#"{"name":"Use"}"#]);
    }

    #[wasm_bindgen_test]
    fn a_mistyped_name_is_an_error_that_lists_the_right_ones() {
        let describe = |error: JsError| crate::dom::describe(&error.into());
        assert!(describe(Portalspace.press("forwards".into()).unwrap_err()).contains("`forward`"));
        let listener = Function::new_no_args("").into();
        assert!(describe(Portalspace.on("send".into(), listener).unwrap_err()).contains("sent"));
    }
}
