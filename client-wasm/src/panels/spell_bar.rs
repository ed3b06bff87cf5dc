//! The spell bars, which show in the magic stance and beside the spellbook, and dragging spells to them.

use std::cell::Cell;

use glam::Vec2;
use portalspace_game::{
    Bindings, Command, Control, Panel, SPELL_BARS, Session, SpellChoice, SpellCommand, Stance,
};
use web_sys::{Event, MouseEvent};

use super::{
    Shown, keys,
    spellbook::{facts, spell_at},
};
use crate::{
    app,
    dom::{self, by_id},
    input,
};

/// Pixels that the pointer goes before a press becomes a drag.
const SLACK: f32 = 6.0;

thread_local! {
    static HELD: Cell<Option<Held>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Held {
    spell: u32,
    from: Vec2,
    /// It was taken from the bar, not the book.
    off_bar: bool,
}

#[derive(Default)]
pub(super) struct SpellBar {
    shown: Shown<((usize, Vec<SpellChoice>), Bindings)>,
}

pub(super) fn install() {
    for bar in 0..SPELL_BARS {
        let tab = by_id("spell-tabs").add_button(&(bar + 1).to_string());
        tab.attribute("aria-label", &format!("Spell bar {}", bar + 1));
        tab.sends(&Command::Spells(SpellCommand::ShowBar(bar)));
    }
    let page = dom::window();
    dom::listen(&page, "pointerdown", |event: &MouseEvent| {
        let (from, off_bar) = (input::place(event), dom::data_at(event, "bar-place").is_some());
        let spell = spell_at(event).filter(|_| event.button() == 0);
        HELD.set(spell.map(|spell| Held { spell, from, off_bar }));
        by_id("spell-ghost").text(&dom::data_at(event, "spell-name").unwrap_or_default());
    });
    dom::listen(&page, "pointermove", |event: &MouseEvent| {
        if dragged(event).is_some() {
            by_id("spell-ghost").show(true).place(input::place(event));
        }
    });
    dom::listen(&page, "pointerup", |event: &MouseEvent| {
        let (held, place) = (dragged(event), dom::data_at(event, "bar-place"));
        let_go();
        let command = held.and_then(|Held { spell, off_bar, .. }| match place {
            Some(place) => Some(SpellCommand::Add { spell, place: place.parse().ok() }),
            None => off_bar.then_some(SpellCommand::Remove(spell)),
        });
        command.map(Command::Spells).into_iter().for_each(app::command);
    });
    dom::listen(&page, "pointercancel", |_: &Event| let_go());
}

fn dragged(event: &MouseEvent) -> Option<Held> {
    HELD.get().filter(|held| held.from.distance(input::place(event)) > SLACK)
}

fn let_go() {
    HELD.set(None);
    by_id("spell-ghost").show(false);
}

impl SpellBar {
    pub(super) fn refresh(&mut self, session: &Session, bindings: &Bindings) {
        let shown =
            session.combat_bar().stance == Stance::Magic || session.is_open(Panel::Spellbook);
        by_id("spell-bar").show(shown);
        if !shown {
            return;
        }
        let Some(((bar, spells), _)) = self.shown.changed((session.spell_bar(), bindings.clone()))
        else {
            return;
        };
        for (index, tab) in by_id("spell-tabs").all("button").enumerate() {
            tab.class("on", index == *bar).attribute("aria-pressed", &(index == *bar).to_string());
        }
        let slots = by_id("spells");
        slots.clear();
        for (place, spell) in spells.iter().enumerate() {
            let slot = slots.add_button("");
            slot.sends(&Command::Cast(spell.id))
                .attribute("aria-label", &spell.name)
                .icon(&[spell.icon]);
            slot.attribute("data-spell", &spell.id.to_string())
                .attribute("data-spell-name", &spell.name);
            slot.attribute("data-bar-place", &place.to_string());
            slot.tip(&format!("{}\n{}", spell.name, facts(spell)));
            let key = Control::SPELLS.get(place).and_then(|&it| bindings.keys(it).first().copied());
            key.into_iter().for_each(|key| _ = slot.add("small").text(&keys::key_label(key)));
        }
        if spells.is_empty() {
            slots.add("p").class("hint", true).text("Drag spells here from the spellbook.");
        }
    }
}
