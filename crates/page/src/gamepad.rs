//! A gamepad of the standard layout: the names of its buttons, and the control that each presses.
//!
//! The triggers have no job of their own. As Shift does for a key, each gives every other button
//! another, which is named as in `RT+A`.

use glam::Vec2;
use portalspace_game::{Control, Rebinds};
use serde::Serialize;
use ts_rs::TS;

/// In the order of the Gamepad API's standard layout.
pub const BUTTONS: [&str; 16] = [
    "A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "LS", "RS", "Up", "Down", "Left",
    "Right",
];
const TRIGGERS: [&str; 2] = ["LT", "RT"];

const USUAL: &[(Control, &str)] = &[
    (Control::Use, "A"),
    (Control::Cancel, "B"),
    (Control::AttackMedium, "X"),
    (Control::Jump, "Y"),
    (Control::NextInView, "LB"),
    (Control::NextMonster, "RB"),
    (Control::Inventory, "Back"),
    (Control::NextWindow, "Start"),
    (Control::Autorun, "LS"),
    (Control::Examine, "RS"),
    (Control::ToggleCombat, "Up"),
    (Control::ClosestCorpse, "Down"),
    (Control::LessPower, "Left"),
    (Control::MorePower, "Right"),
    (Control::AttackLow, "RT+A"),
    (Control::AttackHigh, "RT+Y"),
    (Control::Spell4, "RT+X"),
    (Control::Spell5, "RT+B"),
    (Control::Spell6, "RT+Up"),
    (Control::Spell7, "RT+Right"),
    (Control::Spell8, "RT+Down"),
    (Control::Spell9, "RT+Left"),
    (Control::WandSpell, "RT+LB"),
    (Control::CastBar, "RT+RB"),
    (Control::Spellbook, "RT+Back"),
    (Control::Sheet, "RT+Start"),
    (Control::ZoomIn, "RT+RS"),
    (Control::ZoomOut, "RT+LS"),
    (Control::Shortcut1, "LT+A"),
    (Control::Shortcut2, "LT+X"),
    (Control::Shortcut3, "LT+Y"),
    (Control::Shortcut4, "LT+B"),
    (Control::Shortcut5, "LT+Up"),
    (Control::Shortcut6, "LT+Right"),
    (Control::Shortcut7, "LT+Down"),
    (Control::Shortcut8, "LT+Left"),
    (Control::PreviousInView, "LT+LB"),
    (Control::PreviousMonster, "LT+RB"),
    (Control::Map, "LT+Back"),
    (Control::Options, "LT+Start"),
    (Control::LieDown, "LT+LS"),
    (Control::Yourself, "LT+RS"),
];

/// A worn stick rests up to this far from its middle.
const DEAD_ZONE: f32 = 0.18;

/// The controls that the player has given another button. Each has one, or none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct GamepadBindings(pub Rebinds);

impl GamepadBindings {
    pub fn button(&self, control: Control) -> Option<&str> {
        if let Some(chosen) = self.0.get(&control) {
            return chosen.first().map(String::as_str);
        }
        let &(_, usual) = USUAL.iter().find(|it| it.0 == control)?;
        self.0.values().flatten().all(|chosen| chosen != usual).then_some(usual)
    }

    pub fn control(&self, button: &str) -> Option<Control> {
        Control::ALL.iter().copied().find(|&control| self.button(control) == Some(button))
    }

    /// Gives a control this button, or takes the button away if it has it already. It gives back
    /// the control that has lost the button.
    pub fn toggle(&mut self, control: Control, button: &str) -> Option<Control> {
        let loser = self.control(button);
        self.0.insert(control, vec![button.into()]);
        if let Some(loser) = loser {
            self.0.insert(loser, Vec::new());
        }
        loser
    }
}

/// The name of a button that is pressed while others are down. A trigger by itself has none.
pub fn chord(button: &str, is_down: impl Fn(&str) -> bool) -> Option<String> {
    match TRIGGERS.into_iter().rfind(|it| is_down(it)) {
        _ if TRIGGERS.contains(&button) => None,
        Some(trigger) => Some(format!("{trigger}+{button}")),
        None => Some(button.into()),
    }
}

/// Whether a control can be bound to this name.
pub fn exists(name: &str) -> bool {
    let (trigger, button) = name.split_once('+').unwrap_or(("", name));
    BUTTONS.contains(&button) && chord(button, |it| it == trigger).as_deref() == Some(name)
}

/// A stick's push, made gentle near the middle so that it can aim.
pub fn eased(push: Vec2) -> Vec2 {
    let past = ((push.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    push.normalize_or_zero() * past * past
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_button_exists_and_has_one_job() {
        let bindings = GamepadBindings::default();
        for &(control, button) in USUAL {
            assert!(exists(button), "{button}");
            assert_eq!(bindings.control(button), Some(control));
        }
        for name in ["", "a", "LT", "LT+RT", "LB+A", "+A", "RT+", "LT+RT+A", "KeyA"] {
            assert!(!exists(name), "{name}");
        }
    }

    #[test]
    fn a_button_is_taken_from_its_old_job_and_a_second_press_clears_it() {
        let mut bindings = GamepadBindings::default();
        assert_eq!(bindings.toggle(Control::Jump, "A"), Some(Control::Use));
        assert_eq!([Control::Jump, Control::Use].map(|it| bindings.button(it)), [Some("A"), None]);
        assert_eq!(bindings.control("Y"), None);
        assert_eq!(bindings.toggle(Control::Jump, "A"), Some(Control::Jump));
        assert_eq!(bindings.control("A"), None);
    }

    #[test]
    fn a_stick_at_rest_turns_nothing_and_a_full_push_is_full() {
        assert_eq!(eased(Vec2::splat(0.1)), Vec2::ZERO);
        assert_eq!(eased(Vec2::X * 1.2), Vec2::X);
        assert!(eased(Vec2::X * 0.5).x < 0.2);
    }
}
