//! Playing on a phone, by touch alone.

use portalspace_tests::{Pixel, Product};

use super::{fingers::Phone, guides_world};
use crate::{cell, is_open};

const SIDEWAYS: [u32; 2] = [844, 390];
const UPRIGHT: [u32; 2] = [390, 844];
const THUMB: u8 = 1;
const OTHER: u8 = 2;

/// The controls in sight that are too small for a finger, or that reach beyond the screen's sides.
const MISFITS: &str = "[...document.querySelectorAll('#hud :is(button, select, input, summary)')]
    .filter((it) => it.checkVisibility({ opacityProperty: true }))
    .map((it) => [it, (it.closest('label') ?? it).getBoundingClientRect()])
    .filter(([it, box]) => Math.min(box.width, box.height) < 43.9
        || box.right > innerWidth && !it.closest('.tabs, #spell-filter, .shortcuts, #spells, #target-verbs'))
    .map(([it, box]) => `${it.id || it.className || it.textContent} ${box.width} x ${box.height}`)";

impl Phone {
    fn photograph(&self, name: &str) {
        self.wait_for_frames();
        self.screenshot(&format!("touch-{}-{name}", self.get::<u32>("innerWidth")));
        assert_eq!(self.get::<Vec<String>>(MISFITS), [""; 0], "{name}");
    }

    /// Drags the view round until something is in the open.
    #[track_caller]
    fn look_for(&self, name: &str) -> Pixel {
        let is_clear = format!(
            "(at => at && Math.abs(at.x / innerWidth - 0.5) < 0.3 && [-24, 24].every((by) =>
                document.elementFromPoint(at.x + by, at.y + by)?.id === 'view'))(thing({name:?})?.screen)"
        );
        let from = self.spot(0.55, 0.5);
        for _ in 0..60 {
            self.wait_for_frames();
            if self.get::<Option<bool>>(&is_clear) == Some(true) {
                return self.aim(name);
            }
            self.swipe(from, Pixel { x: from.x + 55, ..from });
        }
        self.screenshot("gave-up");
        panic!("{name} never came into view");
    }

    fn push_stick(&self, [x, y]: [i64; 2]) {
        let from = self.spot(0.15, 0.7);
        self.land(THUMB, from);
        self.slide(THUMB, Pixel { x: from.x + x, y: from.y + y });
    }

    fn open(&self, control: &str) {
        self.tap_on("#show-tools");
        self.tap_on(&format!("#toolbar [data-control={control}]"));
        self.wait("!shown('#toolbar')");
    }

    #[track_caller]
    fn wait_for_step(&self, step: &str) {
        self.wait(&format!("$('[data-step={step}].done')"));
    }
}

fn finishes_the_guide_fights_loots_and_buys(size: [u32; 2]) {
    let product = guides_world();
    let phone = Phone::play(size, &product.url, "#play");
    phone.wait_to_read("#hints", "Drag in the lower left");
    phone.push_stick([0, -22]);
    phone.wait_for("#stick");
    phone.wait_for_step("run");
    phone.lift(THUMB);
    phone.photograph("start");

    phone.long_press(phone.look_for("Brass Key"), "#menu");
    phone.photograph("menu");
    phone.tap_on("#menu [data-verb=pickUp]");
    phone.wait_for_step("pickUp");
    phone.tap_at(phone.look_for("Warden Isolde"), 2);
    phone.wait_for_step("talk");
    phone.tap_at(phone.look_for("Inn Door"), 2);
    phone.wait(&is_open("Inn Door"));
    phone.wait_for_step("openDoor");

    phone.tap_at(phone.look_for("Odo the Shopkeeper"), 2);
    phone.tap_on(&cell("goods", "Salvager"));
    phone.photograph("shop");
    let (toast, sheet) = (phone.bounds("#toast"), phone.bounds("#vendor"));
    assert!(
        toast.x + toast.width <= sheet.x || toast.y + toast.height <= sheet.y,
        "a sheet is clear"
    );
    let coins: u32 = phone.get("P.load().coins");
    phone.tap_on("#buy");
    phone.wait(&format!("P.load().coins < {coins}"));
    phone.tap_on("#vendor .close");
    phone.wait_for(&cell("pack-items", "Salvager"));
    phone.tap_on("#inventory .close");

    phone.tap_on("[data-thumb=nextMonster]");
    phone.wait_to_read("#target-name", "Capling");
    phone.tap_on("[data-thumb=toggleCombat]");
    phone.tap_on("#combat [data-control=attackHigh]");
    phone.photograph("fight");
    phone.wait_for_step("kill");
    phone.wait("thing('Corpse of Capling')");
    let coins: u32 = phone.get("P.load().coins");
    phone.tap_at(phone.look_for("Corpse of Capling"), 2);
    let loot = phone.middle(&cell("container-items", "Gold Coins"));
    phone.photograph("loot");
    phone.tap_at(loot, 2);
    phone.wait(&format!("P.load().coins === {coins} + 4"));
    phone.tap_on("#container .close");

    phone.tap_at(phone.look_for("Portal to Amberdale"), 1);
    phone.tap_on("#target [data-verb=use]");
    phone.wait_to_read("#hints-end", "Well done");
}

#[test]
fn a_phone_on_its_side_finishes_the_guide_fights_loots_and_buys() {
    finishes_the_guide_fights_loots_and_buys(SIDEWAYS);
}

#[test]
fn an_upright_phone_finishes_the_guide_fights_loots_and_buys() {
    finishes_the_guide_fights_loots_and_buys(UPRIGHT);
}

#[test]
fn the_right_thumb_looks_jumps_and_attacks_while_the_left_moves_and_a_pinch_zooms() {
    let product = guides_world();
    let phone = Phone::play(SIDEWAYS, &product.url, "#play");
    let apart = || (phone.aim("Warden Isolde").x - phone.aim("Odo the Shopkeeper").x).abs();
    let (before, middle) = (apart(), phone.spot(0.6, 0.5));
    phone.land(THUMB, Pixel { x: middle.x - 80, ..middle });
    phone.land(OTHER, Pixel { x: middle.x + 80, ..middle });
    phone.slide(OTHER, Pixel { x: middle.x - 10, ..middle });
    phone.lift(OTHER);
    phone.lift(THUMB);
    phone.wait(&format!(
        "thing('Odo the Shopkeeper').screen?.x - thing('Warden Isolde').screen?.x < {before} * 0.8"
    ));
    assert!(phone.heard("toast").is_empty(), "a pinch is no tap");

    phone.push_stick([0, 22]);
    phone.swipe(middle, Pixel { x: middle.x + 100, ..middle });
    phone.wait("Math.abs(me().heading - 35) < 5");
    phone.tap_on("[data-thumb=jump]");
    phone.wait_to_hear("sent", "Jump");
    phone.tap_on("[data-thumb=toggleCombat]");
    phone.tap_on("#combat [data-control=attackLow]");
    phone.wait_to_hear("sent", "TargetedMeleeAttack");
    assert_eq!(phone.sent("ChangeCombatMode"), 1, "a tap is one click");
}

#[test]
fn items_are_dragged_to_the_doll_the_quick_bar_and_another_sheet_and_marked_by_taps() {
    let product = guides_world();
    let phone = Phone::play(SIDEWAYS, &product.url, "#play");
    let own = |name| phone.middle(&cell("pack-items", name));
    let lift = |name| {
        let from = own(name);
        phone.land(THUMB, from);
        phone.slide(THUMB, Pixel { x: from.x - 100, ..from });
        phone.wait_for("#carried");
    };
    let drop_on = |css: &str| {
        phone.slide(THUMB, phone.middle(css));
        phone.lift(THUMB);
    };
    phone.open("inventory");
    lift("Ember Wand");
    drop_on(&cell("doll", "Village Sword"));
    phone.wait_for(&cell("doll", "Ember Wand"));
    lift("Loaf of Bread");
    drop_on("#shortcuts .cell");
    phone.wait_for(&cell("shortcuts", "Loaf of Bread"));

    phone.long_press(own("Ash Bow"), "#menu");
    phone.tap_on("#menu-mark");
    phone.wait("!shown('#menu')");
    phone.tap_at(own("Iron Dagger"), 1);
    phone.wait_to_read("#inventory .footer", "2 marked");
    phone.tap_on("#marked-unmark");

    phone.run("P.use(thing('Odo the Shopkeeper').guid)");
    phone.wait_for("#vendor.front");
    phone.tap_on("#inventory-title");
    lift("Ash Bow");
    phone.slide(THUMB, phone.middle("#vendor-title"));
    drop_on("#selling");
    phone.wait_for(&cell("selling", "Ash Bow"));
}

#[test]
fn a_veterans_windows_fit_fingers_either_way_up_and_a_full_pack_scrolls() {
    let product = Product::in_practice_world();
    let phone = Phone::play(SIDEWAYS, &product.url, "#play-veteran");
    for size in [SIDEWAYS, UPRIGHT] {
        phone.turn(size);
        phone.tap_on("#show-tools");
        phone.photograph("tools");
        phone.tap_on("#show-tools");
        for control in ["inventory", "sheet", "spellbook", "social", "contracts", "map", "options"]
        {
            phone.open(control);
            phone.wait_for(".front .body");
            phone.photograph(control);
            phone.tap_on(".front .close");
            phone.wait("!shown('.front')");
        }
    }
    phone.open("inventory");
    let from = phone.middle("#pack-items [data-place='17']");
    phone.swipe(from, Pixel { y: from.y - 150, ..from });
    phone.wait("$('#pack-items').scrollTop > 50 && !shown('#carried')");
}

#[test]
fn neither_a_keyboard_nor_a_notch_covers_the_chat() {
    let product = Product::on_reference_pack();
    let phone = Phone::play(SIDEWAYS, &product.url, "#play");
    let insets = serde_json::json!({ "insets": { "left": 47, "right": 47, "bottom": 21 } });
    phone.devtools("Emulation.setSafeAreaInsetsOverride", insets);
    phone.wait("$('#vitals').getBoundingClientRect().x >= 47");
    let keeps_clear = |css| {
        let it = phone.bounds(css);
        assert!(it.x + it.width <= 844.0 - 47.0 && it.y + it.height <= 390.0 - 21.0, "{css}");
    };
    keeps_clear("[data-thumb=jump]");
    keeps_clear("#radar");
    phone.open("inventory");
    keeps_clear("#inventory");
    phone.tap_on("#inventory .close");

    let ends_above = |y| {
        format!("(it => it.top >= 0 && it.bottom <= {y})($('#chat-input').getBoundingClientRect())")
    };
    phone.tap_on("[data-thumb=chat]");
    phone.wait_for_focus("#chat-input");
    keeps_clear("#chat");
    // Safari's keyboard lies over the page, and only the visual viewport tells of it.
    phone.run(
        "Object.defineProperty(visualViewport, 'height', { value: 180, configurable: true });
        visualViewport.dispatchEvent(new Event('resize'));",
    );
    phone.wait(&ends_above(180));
    phone.photograph("chat");
    // Android's makes the page shorter.
    phone.run("delete visualViewport.height");
    phone.turn([844, 160]);
    phone.wait(&ends_above(160));
    phone.type_text("hello\u{e007}");
    phone.wait_to_hear("chat", "hello");
    assert_eq!(phone.get::<String>("document.documentElement.dataset.device"), "touch");
}
