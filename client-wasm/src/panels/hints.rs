//! A newcomer's checklist. It knows kinds of thing, not places, so it serves on any server.

use portalspace_game::{Bindings, ChatKind, Class, Control, Event, Phase, Session};
use web_sys::MouseEvent;

use super::{Shown, keys::add_key};
use crate::{app, dom::by_id, settings::Settings};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Walk,
    Door,
    Talk,
    PickUp,
    Fight,
    Portal,
}

const STEPS: [(Step, &str, &[Control]); 6] = [
    (
        Step::Walk,
        "Run; right-drag to steer ",
        &[Control::Forward, Control::SidestepLeft, Control::Backward, Control::SidestepRight],
    ),
    (Step::Door, "Double-click a door to open it", &[]),
    (Step::Talk, "Double-click someone to talk", &[]),
    (Step::PickUp, "Click an item and pick it up ", &[Control::PickUp]),
    (Step::Fight, "Find a monster and attack ", &[Control::NextMonster, Control::AttackMedium]),
    (Step::Portal, "Double-click a portal", &[]),
];

#[derive(Default)]
pub(super) struct Hints {
    done: Vec<Step>,
    selected: Option<Class>,
    shown: Shown<(Vec<Step>, Bindings)>,
}

pub(super) fn install() {
    by_id("hints-close").on("click", |_: &MouseEvent| {
        app::with(|app| app.settings.change(|settings| settings.hints_dismissed = true))
    });
}

impl Hints {
    pub(super) fn handle_event(&mut self, event: &Event) {
        let step = match (event, self.selected) {
            (Event::Sent("MoveToState"), _) => Step::Walk,
            (Event::Received("SetState"), Some(Class::Door)) => Step::Door,
            (Event::Chat(line), _) if line.kind == ChatKind::Tell => Step::Talk,
            (Event::Received("PickupEvent"), Some(Class::Item)) => Step::PickUp,
            (Event::Received("KillerNotification"), _) => Step::Fight,
            (Event::Phase(Phase::Loading), Some(Class::Portal)) => Step::Portal,
            _ => return,
        };
        if !self.done.contains(&step) {
            self.done.push(step);
        }
    }

    pub(super) fn refresh(&mut self, session: &Session, settings: &Settings) {
        self.selected = session.selection().map(|target| target.class());
        let wanted = !settings.hints_dismissed && self.done.len() < STEPS.len();
        by_id("hints").show(wanted);
        if !wanted || self.shown.changed((self.done.clone(), settings.bindings.clone())).is_none() {
            return;
        }
        let list = by_id("hints-list");
        list.clear();
        for (step, text, controls) in STEPS {
            let line = list.add("p");
            line.class("done", self.done.contains(&step)).text(text);
            controls.iter().for_each(|&control| add_key(&line, &settings.bindings, control));
        }
    }
}
