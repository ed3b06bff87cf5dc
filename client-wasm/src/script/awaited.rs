//! The calls that give a promise, and the promises that have yet to be settled.

use std::cell::RefCell;

use js_sys::{Function, Promise, Reflect};
use portalspace_base::Guid;
use portalspace_game::{Event, Failure, FailureReason, Game, Phase};
use wasm_bindgen::prelude::*;

use super::object::Portalspace;
use crate::{
    app, dom,
    json::{from_js, name_of, to_js},
};

thread_local! {
    static WAITING: RefCell<Vec<Waiter>> = const { RefCell::new(Vec::new()) };
}

struct Waiter {
    /// What is being appraised, or `None` for the action.
    subject: Option<Guid>,
    resolve: Function,
    reject: Function,
}

type Request = Box<dyn FnOnce(&mut Game) -> Result<(), Failure>>;

#[wasm_bindgen]
impl Portalspace {
    pub fn act(&self, command: JsValue) -> Promise {
        match from_js(command) {
            Ok(command) => ask(None, Box::new(|game| game.attempt(dom::now(), command))),
            Err(error) => Promise::reject(&error.into()),
        }
    }

    pub fn appraise(&self, guid: u32) -> Promise {
        ask(Some(Guid(guid)), Box::new(move |game| game.appraise(Guid(guid))))
    }
}

fn ask(subject: Option<Guid>, request: Request) -> Promise {
    let mut waiter = None;
    let promise =
        Promise::new(&mut |resolve, reject| waiter = Some(Waiter { subject, resolve, reject }));
    let waiter = waiter.unwrap_throw();
    app::change(move |app| {
        app.stirred |= subject.is_none();
        match app.game_mut().ok_or_else(Failure::outside_world).and_then(request) {
            Ok(()) => WAITING.with_borrow_mut(|waiting| waiting.push(waiter)),
            Err(failure) => waiter.settle(Err(&failure)),
        }
    });
    promise
}

pub(super) fn handle_event(event: &Event) {
    match event {
        Event::Attempted(outcome) => {
            // A listener may have begun the next action while this event waited its turn.
            if let Some(waiter) = take(&|it| it.subject.is_none()) {
                waiter.settle(outcome.as_ref().map(|()| JsValue::UNDEFINED));
            }
        }
        Event::Appraised(guid, outcome) => {
            while let Some(waiter) = take(&|it| it.subject == Some(*guid)) {
                waiter.settle(outcome.as_ref().map(|it| to_js(it).unwrap_or(JsValue::NULL)));
            }
        }
        Event::Phase(Phase::Connecting | Phase::Characters | Phase::Ended) => {
            while let Some(waiter) = take(&|_| true) {
                waiter.settle(Err(&FailureReason::Interrupted.into()));
            }
        }
        _ => {}
    }
}

/// The oldest that `is_meant` picks.
fn take(is_meant: &dyn Fn(&Waiter) -> bool) -> Option<Waiter> {
    WAITING.with_borrow_mut(|waiting| Some(waiting.remove(waiting.iter().position(is_meant)?)))
}

impl Waiter {
    fn settle(self, outcome: Result<JsValue, &Failure>) {
        _ = match outcome {
            Ok(value) => self.resolve.call1(&JsValue::NULL, &value),
            Err(Failure { reason, message }) => {
                let error = JsValue::from(JsError::new(message));
                _ = Reflect::set(&error, &"reason".into(), &name_of(reason).into());
                self.reject.call1(&JsValue::NULL, &error)
            }
        };
    }
}
