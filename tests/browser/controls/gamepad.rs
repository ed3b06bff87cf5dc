//! Playing by a gamepad alone. Chromium cannot emulate one, so a script stands in for the Gamepad API.

use std::ops::Deref;

use portalspace_tests::{Browser, Graphics, Product};

use super::guides_world;
use crate::{cell, is_open};

const BUTTONS: &str = "A B X Y LB RB LT RT Back Start LS RS Up Down Left Right";
/// `reads` counts the page's readings, so that a press lasts for exactly one.
const PLUG_IN: &str = "window.reads = 0;
    window.pad = { mapping: 'standard', axes: [0, 0, 0, 0], down: [] };
    navigator.getGamepads = () => {
        const down = pad.down.shift() ?? [];
        reads += 1;
        const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: down.includes(index) }));
        return [null, { ...pad, buttons }];
    };
    dispatchEvent(new Event('gamepadconnected'));";

struct Gamepad(Browser);

impl Deref for Gamepad {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.0
    }
}

impl Gamepad {
    fn play(url: &str) -> Self {
        let pad = Self(Browser::open(Graphics::Unpainted));
        pad.enter(url);
        pad
    }

    fn enter(&self, url: &str) {
        self.visit(url);
        self.run("sessionStorage.clear()");
        self.wait_for("#play");
        self.run(PLUG_IN);
        self.press("LS");
        self.go_to("#play");
        self.press("A");
        self.wait_for_world();
    }

    /// Takes a name such as `A` or `RT+A`.
    fn press(&self, chord: &str) {
        let index = |name| BUTTONS.split(' ').position(|it| it == name).unwrap();
        let down: Vec<_> = chord.split('+').map(index).collect();
        self.run(&format!("pad.down.push({down:?}, [], [], [])"));
        self.wait("pad.down.length === 0");
    }

    /// Moves the focus to an element with the direction buttons.
    #[track_caller]
    fn go_to(&self, css: &str) {
        self.wait_for(css);
        for attempt in 0..60 {
            let way: Option<String> = self.get(&format!(
                "(() => {{
                    if (document.activeElement === $({css:?})) return null;
                    const [from, to] = [document.activeElement, $({css:?})].map((it) => it.getBoundingClientRect());
                    const ways = [
                        [to.top >= from.bottom - 2, 'Down'], [to.bottom <= from.top + 2, 'Up'],
                        [to.left >= from.right - 2, 'Right'], [to.right <= from.left + 2, 'Left'],
                    ].filter(([is]) => is);
                    return ways.at({attempt} % 3 === 2 ? -1 : 0)?.[1] ?? 'Down';
                }})()"
            ));
            let Some(way) = way else { return };
            self.press(&way);
        }
        self.screenshot("gave-up");
        panic!("the focus never reached {css}");
    }

    /// Turns with the right stick until the camera faces something, and then steps to it with LB.
    #[track_caller]
    fn choose(&self, name: &str) {
        self.run(&format!(
            "pad.axes[2] = 0.7;
            (function look() {{
                const at = thing({name:?})?.screen;
                if (at && Math.abs(at.x / innerWidth - 0.5) < 0.25) pad.axes[2] = 0;
                else requestAnimationFrame(look);
            }})();"
        ));
        self.wait("pad.axes[2] === 0");
        for _ in 0..30 {
            self.press("LB");
            if self.get(&format!("P.state().selection === thing({name:?}).guid")) {
                return;
            }
        }
        panic!("LB never chose {name}");
    }

    #[track_caller]
    fn use_for(&self, name: &str, step: &str) {
        self.choose(name);
        self.press("A");
        self.wait(&format!("$('[data-step={step}].done')"));
    }
}

#[test]
fn a_gamepad_finishes_the_guide_fights_loots_and_buys() {
    let product = guides_world();
    let pad = Gamepad::play(&product.url);
    pad.wait_to_read("#hints", "Left stick runs");
    pad.run("pad.axes[1] = -0.4");
    pad.wait_for("[data-step=run].done");
    pad.run("pad.axes[1] = 0");
    pad.use_for("Brass Key", "pickUp");
    pad.use_for("Warden Isolde", "talk");
    pad.use_for("Inn Door", "openDoor");
    pad.wait(&is_open("Inn Door"));
    pad.screenshot("gamepad-guide");

    pad.choose("Odo the Shopkeeper");
    pad.press("A");
    pad.wait_for_focus("#goods .cell");
    pad.go_to(&cell("goods", "Salvager"));
    pad.press("A");
    pad.press("A");
    pad.go_to("#buy-basket");
    pad.screenshot("gamepad-shop");
    let coins: u32 = pad.get("P.load().coins");
    pad.press("A");
    pad.wait(&format!("P.load().coins < {coins}"));
    pad.press("B");
    pad.wait_for_focus("#pack-items .cell");
    pad.wait_for(&cell("pack-items", "Salvager"));
    pad.press("B");
    pad.wait_for_focus("#view");

    pad.press("RB");
    pad.wait_to_read("#target-name", "Capling");
    pad.press("RT+Y");
    pad.wait_for("[data-control=attackHigh][aria-pressed=true]");
    pad.screenshot("gamepad-fight");
    pad.wait_for("[data-step=kill].done");
    pad.wait("thing('Corpse of Capling')");
    let coins: u32 = pad.get("P.load().coins");
    pad.press("Down");
    pad.press("A");
    pad.wait_for_focus(&cell("container-items", "Gold Coins"));
    pad.press("X");
    pad.wait_for_focus("#menu [data-verb=pickUp]");
    pad.press("A");
    pad.wait(&format!("P.load().coins === {coins} + 4"));
    pad.press("B");
    pad.wait_for_focus("#view");

    pad.choose("Portal to Amberdale");
    pad.press("A");
    pad.wait_to_read("#hints-end", "Well done");
}

#[test]
fn a_gamepad_carries_a_wand_to_the_hand_casts_and_rebinds_a_button_for_good() {
    let product = Product::in_practice_world();
    let pad = Gamepad::play(&product.url);
    pad.press("Back");
    pad.go_to(&cell("pack-items", "Ember Wand"));
    pad.press("Y");
    pad.go_to(&cell("doll", "Village Sword"));
    pad.press("Y");
    pad.wait_for(&cell("doll", "Ember Wand"));
    pad.press("B");
    pad.wait_for_focus("#view");
    pad.press("RT+Back");
    pad.wait_for_focus("#spellbook .cell");
    pad.press("Down");
    pad.press("Down");
    pad.press("A");
    pad.wait_to_read("#spell-name", "Mend Other");
    pad.press("Right");
    pad.wait_for_focus("#spell-cast");
    pad.press("Right");
    pad.press("A");
    pad.wait_to_read("#spell-to-bar", "Take off");
    pad.press("B");
    pad.wait_for_focus("#view");
    pad.press("LT+RS");
    pad.press("RT+X");
    pad.wait("heard.sent.some((name) => name.startsWith('Cast'))");

    pad.press("LT+Start");
    pad.go_to("#options [data-control=keys]");
    pad.press("A");
    pad.go_to("[data-button=jump]");
    pad.press("A");
    pad.press("LT+X");
    pad.wait_to_read("#keys-note", "LT+X was taken from “Shortcut 2”");
    pad.screenshot("gamepad-keys");

    pad.enter(&product.url);
    pad.press("Y");
    pad.press("LT+X");
    pad.wait_to_hear("sent", "Jump");
    assert_eq!(pad.sent("Jump"), 1);
}
