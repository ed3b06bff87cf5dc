//! The one table that maps keys and buttons to named controls, and the player's changes to it.
//!
//! A key is named by its place on the keyboard (the DOM's `KeyboardEvent.code`), or is one of
//! `Mouse0` to `Mouse4`, `DoubleClick`, `WheelUp` and `WheelDown`. `Ctrl+`, `Alt+` and `Shift+` can stand before a key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How many keys a control can have.
pub const SLOTS: usize = 2;

macro_rules! controls {
    ($($group:literal { $($control:ident $label:literal [$($modern:literal)*] [$($classic:literal)*];)* })*) => {
        /// Something that a key or button can do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        pub enum Control { $($($control,)*)* }

        impl Control {
            pub const ALL: &[Self] = &[$($(Self::$control,)*)*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$control => $label,)*)* }
            }

            /// The heading that it is listed under.
            pub fn group(self) -> &'static str {
                match self { $($(Self::$control => $group,)*)* }
            }

            fn preset_keys(self, preset: Preset) -> &'static [&'static str] {
                match (self, preset) {$($(
                    (Self::$control, Preset::Modern) => &[$($modern),*],
                    (Self::$control, Preset::Classic) => &[$($classic),*],
                )*)*}
            }
        }
    };
}

// Control, label, Modern keys, Classic keys.
controls! {
    "Moving" {
        Forward "Forward" ["KeyW" "ArrowUp"] ["KeyW" "ArrowUp"];
        Backward "Back up" ["KeyS" "ArrowDown"] ["KeyX" "ArrowDown"];
        SidestepLeft "Sidestep left" ["KeyA"] ["KeyZ"];
        SidestepRight "Sidestep right" ["KeyD"] ["KeyC"];
        TurnLeft "Turn left" ["ArrowLeft"] ["KeyA" "ArrowLeft"];
        TurnRight "Turn right" ["ArrowRight"] ["KeyD" "ArrowRight"];
        Walk "Walk (hold)" ["ShiftLeft" "ShiftRight"] ["ShiftLeft" "ShiftRight"];
        Autorun "Autorun" ["KeyG" "NumLock"] ["KeyQ"];
        Stop "Stop" [] ["KeyS"];
        Jump "Jump (hold to charge)" ["Space"] ["Space"];
        Wave "Wave" ["KeyJ"] ["KeyJ"];
        Crouch "Crouch" ["Shift+KeyH"] ["Shift+KeyH"];
        Sit "Sit" ["Shift+KeyJ"] ["Shift+KeyJ"];
        LieDown "Lie down, to rest quickest" ["Shift+KeyL"] ["Shift+KeyL"];
    }
    "Selecting and using" {
        Select "Select; drag to orbit" ["Mouse0"] ["Mouse0"];
        SelectAndUse "Select and use" ["DoubleClick"] ["DoubleClick"];
        Menu "Menu; drag to steer" ["Mouse2"] ["Mouse2" "Mouse1"];
        Use "Use" ["KeyR"] ["KeyR"];
        PickUp "Pick up" ["KeyF"] ["KeyF"];
        Examine "Examine" ["KeyE"] ["KeyE"];
        Cancel "Cancel, close, deselect" ["Escape"] ["Escape"];
    }
    "Targeting" {
        ClosestMonster "Closest enemy" ["KeyT"] ["Quote"];
        NextMonster "Next enemy" ["KeyQ"] ["Semicolon"];
        PreviousMonster "Previous enemy" ["Shift+KeyQ"] ["Shift+Semicolon"];
        LastAttacker "Last attacker" ["Shift+KeyT"] ["Home"];
        ClosestCorpse "Closest corpse not yet opened" ["KeyY"] ["KeyY"];
        NextCorpse "Next corpse" ["Shift+KeyY"] ["Shift+KeyY"];
        PreviousCorpse "Previous corpse" ["Alt+KeyY"] ["Alt+KeyY"];
        ClosestItem "Closest item" ["Quote"] ["KeyT"];
        NextItem "Next item" ["Semicolon"] ["Shift+KeyT"];
        PreviousItem "Previous item" ["Shift+Semicolon"] ["Alt+KeyT"];
        ClosestPlayer "Closest player" ["Slash"] ["Slash"];
        NextPlayer "Next player" ["Period"] ["Period"];
        PreviousPlayer "Previous player" ["Comma"] ["Comma"];
        NextInView "Next thing to use ahead" [] [];
        PreviousInView "Previous thing to use ahead" [] [];
        Yourself "Yourself" ["F1"] ["Backspace"];
        Fellow1 "Fellow 1" ["Shift+F1"] ["Shift+F1"];
        Fellow2 "Fellow 2" ["Shift+F2"] ["Shift+F2"];
        Fellow3 "Fellow 3" ["Shift+F3"] ["Shift+F3"];
        Fellow4 "Fellow 4" ["Shift+F4"] ["Shift+F4"];
        Fellow5 "Fellow 5" ["Shift+F5"] ["Shift+F5"];
        Fellow6 "Fellow 6" ["Shift+F6"] ["Shift+F6"];
        Fellow7 "Fellow 7" ["Shift+F7"] ["Shift+F7"];
        Fellow8 "Fellow 8" ["Shift+F8"] ["Shift+F8"];
    }
    "Fighting" {
        ToggleCombat "Combat mode" ["KeyC" "Backquote"] ["Backquote"];
        AttackLow "Attack low, or first spell" ["Digit1"] ["Delete" "Digit1"];
        AttackMedium "Attack medium, or second spell" ["Digit2"] ["End" "Digit2"];
        AttackHigh "Attack high, or third spell" ["Digit3"] ["PageDown" "Digit3"];
        LessPower "Less power, or previous spell bar" ["KeyZ"] ["Insert"];
        MorePower "More power, or next spell bar" ["KeyX"] ["PageUp"];
    }
    "Spell bar" {
        CastBar "Cast the whole bar" ["Shift+KeyC"] ["Shift+KeyB"];
        WandSpell "The wand's own spell" ["Shift+Backquote"] ["Shift+Backquote"];
        Spell1 "Spell 1" ["Shift+Digit1"] ["Shift+Digit1"];
        Spell2 "Spell 2" ["Shift+Digit2"] ["Shift+Digit2"];
        Spell3 "Spell 3" ["Shift+Digit3"] ["Shift+Digit3"];
        Spell4 "Spell 4" ["Shift+Digit4"] ["Shift+Digit4"];
        Spell5 "Spell 5" ["Shift+Digit5"] ["Shift+Digit5"];
        Spell6 "Spell 6" ["Shift+Digit6"] ["Shift+Digit6"];
        Spell7 "Spell 7" ["Shift+Digit7"] ["Shift+Digit7"];
        Spell8 "Spell 8" ["Shift+Digit8"] ["Shift+Digit8"];
        Spell9 "Spell 9" ["Shift+Digit9"] ["Shift+Digit9"];
        Spell10 "Spell 10" ["Shift+Digit0"] ["Shift+Digit0"];
        Spell11 "Spell 11" ["Shift+Minus"] ["Shift+Minus"];
        Spell12 "Spell 12" ["Shift+Equal"] ["Shift+Equal"];
        SpellBar1 "Show spell bar 1" [] [];
        SpellBar2 "Show spell bar 2" [] [];
        SpellBar3 "Show spell bar 3" [] [];
        SpellBar4 "Show spell bar 4" [] [];
        SpellBar5 "Show spell bar 5" [] [];
        SpellBar6 "Show spell bar 6" [] [];
        SpellBar7 "Show spell bar 7" [] [];
        SpellBar8 "Show spell bar 8" [] [];
    }
    "Quick bar" {
        Shortcut1 "Shortcut 1" ["Digit4"] ["Digit4"];
        Shortcut2 "Shortcut 2" ["Digit5"] ["Digit5"];
        Shortcut3 "Shortcut 3" ["Digit6"] ["Digit6"];
        Shortcut4 "Shortcut 4" ["Digit7"] ["Digit7"];
        Shortcut5 "Shortcut 5" ["Digit8"] ["Digit8"];
        Shortcut6 "Shortcut 6" ["Digit9"] ["Digit9"];
        Shortcut7 "Shortcut 7" ["Digit0"] ["Digit0"];
        Shortcut8 "Shortcut 8" ["BracketLeft"] ["BracketLeft"];
        Shortcut9 "Shortcut 9" ["BracketRight"] ["BracketRight"];
        Shortcut10 "Shortcut 10" ["Alt+Digit1"] ["Alt+Digit1"];
        Shortcut11 "Shortcut 11" ["Alt+Digit2"] ["Alt+Digit2"];
        Shortcut12 "Shortcut 12" ["Alt+Digit3"] ["Alt+Digit3"];
        Shortcut13 "Shortcut 13" ["Alt+Digit4"] ["Alt+Digit4"];
        Shortcut14 "Shortcut 14" ["Alt+Digit5"] ["Alt+Digit5"];
        Shortcut15 "Shortcut 15" ["Alt+Digit6"] ["Alt+Digit6"];
        Shortcut16 "Shortcut 16" ["Alt+Digit7"] ["Alt+Digit7"];
        Shortcut17 "Shortcut 17" ["Alt+Digit8"] ["Alt+Digit8"];
        Shortcut18 "Shortcut 18" ["Alt+Digit9"] ["Alt+Digit9"];
    }
    "Camera" {
        ZoomIn "Zoom in" ["WheelUp" "Equal"] ["WheelUp" "NumpadSubtract"];
        ZoomOut "Zoom out" ["WheelDown" "Minus"] ["WheelDown" "NumpadAdd"];
        OrbitLeft "Orbit left" ["Numpad4"] ["Numpad4"];
        OrbitRight "Orbit right" ["Numpad6"] ["Numpad6"];
        OrbitUp "Orbit up" ["Numpad8"] ["Numpad8"];
        OrbitDown "Orbit down" ["Numpad2"] ["Numpad2"];
        ResetCamera "Default view" ["Home" "Numpad0"] ["Numpad0"];
        FirstPerson "First person" ["KeyV"] ["NumpadDecimal"];
        FreeCamera "Free camera" ["F4"] ["F2"];
    }
    "Windows" {
        Chat "Chat" ["Enter" "NumpadEnter"] ["Enter"];
        Inventory "Pack" ["KeyI" "KeyB"] ["KeyI"];
        Sheet "Character" ["KeyP"] ["F9"];
        Spellbook "Spellbook" ["KeyN"] ["F6"];
        Social "Social" ["KeyU"] ["F4"];
        House "House" ["KeyH"] ["KeyH"];
        Contracts "Contracts" ["KeyL"] ["KeyL"];
        Map "Map" ["KeyM"] ["F10"];
        Options "Options" ["KeyO"] ["KeyO"];
        Keys "Keys" ["KeyK"] ["F1"];
        ChatTabs "Chat tabs" [] [];
        AddOns "Add-ons" ["Shift+KeyO"] ["Shift+KeyO"];
        Debug "Debug overlay" ["F3"] ["F3"];
        NextWindow "Move the focus to the next window" ["Backslash"] ["Backslash"];
    }
}

impl Control {
    /// What uses each place in the quick bar.
    pub const SHORTCUTS: &[Self] = Self::Shortcut1.through(Self::Shortcut18);
    /// What casts each of the first places on the spell bar.
    pub const SPELLS: &[Self] = Self::Spell1.through(Self::Spell12);
    /// With a wand in hand, these cast the first places too.
    pub const ATTACKS: &[Self] = Self::AttackLow.through(Self::AttackHigh);
    pub(crate) const SPELL_BARS: &[Self] = Self::SpellBar1.through(Self::SpellBar8);
    pub(crate) const FELLOWS: &[Self] = Self::Fellow1.through(Self::Fellow8);

    pub(crate) fn place_in(self, run: &[Self]) -> Option<usize> {
        run.iter().position(|&control| control == self)
    }

    /// The rows of the table from this one to `last`.
    const fn through(self, last: Self) -> &'static [Self] {
        Self::ALL.split_at(last as usize + 1).0.split_at(self as usize).1
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "camelCase")]
pub enum Preset {
    #[default]
    Modern,
    Classic,
}

/// The keys of each control that the player has changed.
pub type Rebinds = BTreeMap<Control, Vec<String>>;

/// A preset and the controls that the player has changed. Keeping only the changes lets stored
/// bindings gain the keys of controls that are added later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Bindings {
    preset: Preset,
    /// The changes to that preset.
    changed: Rebinds,
    /// The changes to each preset that is not in use.
    kept: BTreeMap<Preset, Rebinds>,
}

impl Bindings {
    pub fn new(preset: Preset) -> Self {
        Self { preset, ..Self::default() }
    }

    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Whether the player has changed the preset that is in use.
    pub fn is_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Each preset keeps its own changes.
    pub fn switch_to(&mut self, preset: Preset) {
        self.kept.insert(self.preset, std::mem::take(&mut self.changed));
        self.changed = self.kept.remove(&preset).unwrap_or_default();
        self.kept.retain(|_, rebinds| !rebinds.is_empty());
        self.preset = preset;
    }

    /// Replaces all the changes to a preset.
    pub fn set_rebinds(&mut self, preset: Preset, rebinds: Rebinds) {
        let in_use = self.preset;
        self.switch_to(preset);
        self.changed = rebinds;
        self.switch_to(in_use);
    }

    pub fn keys(&self, control: Control) -> Vec<&str> {
        match self.changed.get(&control) {
            Some(keys) => keys.iter().map(String::as_str).collect(),
            None => {
                let taken =
                    |key: &&str| self.changed.values().flatten().any(|chosen| chosen == key);
                control.preset_keys(self.preset).iter().copied().filter(|key| !taken(key)).collect()
            }
        }
    }

    pub fn control(&self, key: &str) -> Option<Control> {
        Control::ALL.iter().copied().find(|&control| self.keys(control).contains(&key))
    }

    /// Puts `key` in one of a control's slots, or empties the slot. A key has one job, so this
    /// gives back the other control that lost it, if any.
    pub fn bind(&mut self, control: Control, slot: usize, key: Option<&str>) -> Option<Control> {
        let loser = key.and_then(|key| self.control(key));
        if loser == Some(control) {
            return None;
        }
        if let Some(loser) = loser {
            self.edit(loser, |keys| keys.retain(|kept| Some(kept.as_str()) != key));
        }
        self.edit(control, |keys| {
            let slot = slot.min(SLOTS - 1).min(keys.len());
            keys.splice(slot..keys.len().min(slot + 1), key.map(str::to_owned));
        });
        loser
    }

    fn edit(&mut self, control: Control, change: impl FnOnce(&mut Vec<String>)) {
        let mut keys = self.keys(control).into_iter().map(str::to_owned).collect();
        change(&mut keys);
        self.changed.insert(control, keys);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_preset_gives_a_key_two_jobs() {
        for bindings in [Preset::Modern, Preset::Classic].map(Bindings::new) {
            for &control in Control::ALL {
                let keys = bindings.keys(control);
                assert!(keys.len() <= SLOTS);
                assert!(
                    keys.iter().all(|key| bindings.control(key) == Some(control)),
                    "{control:?}"
                );
            }
        }
    }

    #[test]
    fn every_shortcut_and_the_first_twelve_spells_have_keys_of_their_own() {
        for bindings in [Preset::Modern, Preset::Classic].map(Bindings::new) {
            let all = Control::SHORTCUTS.iter().chain(Control::SPELLS);
            let keys: std::collections::BTreeSet<_> = all.map(|&it| bindings.keys(it)[0]).collect();
            assert_eq!(keys.len(), 18 + 12);
        }
    }

    #[test]
    fn the_presets_differ_where_the_original_does() {
        assert_eq!(Bindings::default().control("KeyA"), Some(Control::SidestepLeft));
        assert_eq!(Bindings::new(Preset::Classic).control("KeyA"), Some(Control::TurnLeft));
        assert_eq!(Bindings::new(Preset::Classic).control("KeyQ"), Some(Control::Autorun));
    }

    #[test]
    fn binding_a_key_takes_it_from_its_old_job() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Control::Jump, 0, Some("KeyW")), Some(Control::Forward));
        assert_eq!(bindings.keys(Control::Jump), ["KeyW"]);
        assert_eq!(bindings.keys(Control::Forward), ["ArrowUp"]);
        assert_eq!(bindings.control("Space"), None);
    }

    #[test]
    fn each_preset_keeps_its_own_rebinds() {
        let mut bindings = Bindings::default();
        bindings.bind(Control::Jump, 0, Some("KeyT"));
        bindings.switch_to(Preset::Modern);
        assert_eq!(bindings.keys(Control::Jump), ["KeyT"]);
        bindings.switch_to(Preset::Classic);
        assert_eq!(bindings.keys(Control::Jump), ["Space"]);
        bindings.bind(Control::Jump, 0, Some("KeyY"));
        bindings.switch_to(Preset::Modern);
        assert_eq!(bindings.keys(Control::Jump), ["KeyT"]);
        bindings.switch_to(Preset::Classic);
        assert_eq!(bindings.keys(Control::Jump), ["KeyY"]);
    }

    #[test]
    fn a_slot_can_be_filled_and_emptied() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Control::Jump, 1, Some("Mouse4")), None);
        assert_eq!(bindings.keys(Control::Jump), ["Space", "Mouse4"]);
        bindings.bind(Control::Jump, 0, None);
        assert_eq!(bindings.keys(Control::Jump), ["Mouse4"]);
    }
}
