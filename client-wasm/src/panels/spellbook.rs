//! The spellbook: the spells known, what the chosen one takes, and the components carried.

use std::cell::Cell;

use portalspace_game::{Command, Component, Panel, Session, SpellChoice, SpellCommand};
use web_sys::{Event, MouseEvent};

use super::{Pace, Shown, window};
use crate::{
    app,
    dom::{self, by_id},
    input,
};

/// An old mage knows thousands. More than this are found by searching.
const MOST_LISTED: usize = 150;
const LEVELS: [&str; 8] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"];

thread_local! {
    static CHOSEN: Cell<Option<u32>> = const { Cell::new(None) };
    /// The spell whose Forget has been pressed once.
    static DOUBTED: Cell<Option<u32>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct Spellbook {
    pace: Pace,
    listed: Shown<(Vec<SpellChoice>, usize)>,
    needs: Shown<Vec<Component>>,
    carried: Shown<Vec<Component>>,
}

pub(super) fn install() {
    window::add(Panel::Spellbook, "Spellbook", include_str!("spellbook.html"));
    for (level, numeral) in (1..).zip(LEVELS) {
        let option = by_id("spell-level").add("option");
        option.attribute("value", &level.to_string()).text(&format!("Level {numeral}"));
    }
    by_id("spell-list").on("click", |event: &Event| {
        CHOSEN.set(spell_at(event).or(CHOSEN.get()));
        DOUBTED.set(None);
    });
    input::on_double_click(&by_id("spell-list"), |event: &MouseEvent| {
        spell_at(event).map(Command::Cast).into_iter().for_each(app::command)
    });
    by_id("spell-forget").on("click", |_: &Event| match DOUBTED.take() {
        Some(spell) if CHOSEN.get() == Some(spell) => {
            app::command(Command::Spells(SpellCommand::Forget(spell)))
        }
        _ => DOUBTED.set(CHOSEN.get()),
    });
}

pub(super) fn spell_at(event: &Event) -> Option<u32> {
    dom::data_at(event, "spell")?.parse().ok()
}

/// Such as "Life I, 5 mana".
pub(super) fn facts(spell: &SpellChoice) -> String {
    let level = LEVELS.get(spell.level.wrapping_sub(1) as usize).unwrap_or(&"magic");
    format!("{} {level}, {} mana", spell.school, spell.mana)
}

impl Spellbook {
    pub(super) fn refresh(&mut self, session: &Session) {
        if !session.is_open(Panel::Spellbook) || !self.pace.is_due() {
            return;
        }
        if !by_id("spellbook-pages").0.hidden() {
            let chosen = self.list(session);
            by_id("spell-detail").show(chosen.is_some());
            chosen.iter().for_each(|spell| self.describe(session, spell));
        }
        if !by_id("component-list").0.hidden()
            && let Some(carried) = self.carried.changed(session.components())
        {
            let list = by_id("component-list");
            list.clear();
            for component in carried {
                let row = list.add("div");
                row.class("stat", true).icon(&[component.icon]);
                row.add("span").text(&component.name);
                row.add("b").text(&component.carried.to_string());
            }
            if carried.is_empty() {
                list.add("p").class("hint", true).text("You carry no spell components.");
            }
        }
    }

    /// Gives the chosen spell, or else the first that is listed.
    fn list(&mut self, session: &Session) -> Option<SpellChoice> {
        let [search, school, level] =
            ["spell-search", "spell-school", "spell-level"].map(|id| by_id(id).field().value());
        let (search, level) = (search.trim().to_lowercase(), level.parse().ok());
        let mut spells = session.spells();
        let knows_any = !spells.is_empty();
        spells.retain(|spell| {
            spell.school.starts_with(&school)
                && level.is_none_or(|level: u32| spell.level == level)
                && spell.name.to_lowercase().contains(&search)
        });
        let more = spells.len().saturating_sub(MOST_LISTED);
        spells.truncate(MOST_LISTED);
        let chosen =
            spells.iter().find(|spell| Some(spell.id) == CHOSEN.get()).or(spells.first()).cloned();
        CHOSEN.set(chosen.as_ref().map(|spell| spell.id));

        let list = by_id("spell-list");
        if let Some((spells, more)) = self.listed.changed((spells, more)) {
            list.clear();
            for spell in spells {
                let button = list.add_button("");
                button.attribute("data-spell-name", &spell.name);
                button.attribute("data-spell", &spell.id.to_string()).icon(&[spell.icon]);
                button.add("span").text(&spell.name);
            }
            list.add("p").class("hint", true).text(&match (spells.len(), more) {
                (0, _) if knows_any => "No spell matches.".into(),
                (0, _) => "You know no spells.".into(),
                (_, 0) => "Drag to the bar; double-click to cast.".into(),
                _ => format!("{more} more. Search to find them."),
            });
        }
        let id = CHOSEN.get().map(|id| id.to_string());
        list.all("button")
            .for_each(|row| _ = row.class("on", row.0.get_attribute("data-spell") == id));
        chosen
    }

    fn describe(&mut self, session: &Session, spell: &SpellChoice) {
        let (id, (bar, on_bar)) = (spell.id, session.spell_bar());
        by_id("spell-name").text(&spell.name);
        by_id("spell-facts").text(&facts(spell));
        by_id("spell-description").text(&session.spell_description(id).unwrap_or_default());
        by_id("spell-cast").sends(&Command::Cast(id));
        let (verb, command) = match on_bar.iter().any(|other| other.id == id) {
            true => ("Take off", SpellCommand::Remove(id)),
            false => ("Add to", SpellCommand::Add { spell: id, place: None }),
        };
        by_id("spell-to-bar")
            .text(&format!("{verb} bar {}", bar + 1))
            .sends(&Command::Spells(command));
        let doubted = DOUBTED.get() == Some(id);
        by_id("spell-forget")
            .text(if doubted { "Forget for good?" } else { "Forget" })
            .class("error", doubted);

        let needs =
            if session.needs_components() { session.components_for(id) } else { Vec::new() };
        let Some(needs) = self.needs.changed(needs) else { return };
        let (strip, mut lacking) = (by_id("spell-needs"), Vec::new());
        strip.clear();
        for Component { name, icon, needed, carried, .. } in needs {
            let cell = strip.add("div");
            cell.class("lowered", carried < needed).icon(&[*icon]);
            cell.tip(&format!("{name}\nTakes {needed}; you carry {carried}"));
            cell.attribute("role", "img").attribute("aria-label", &format!("{name}: {carried}"));
            cell.add("small").text(&carried.to_string());
            lacking.extend((carried < needed).then_some(name.as_str()));
        }
        by_id("spell-needs-note").class("lowered", !lacking.is_empty()).text(&match &lacking[..] {
            [] if needs.is_empty() => "It takes no components here.".into(),
            [] => String::new(),
            names => format!("You lack {}.", names.join(", ")),
        });
    }
}
