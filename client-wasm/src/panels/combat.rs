//! The combat panel: the power bar and attack heights, or the spells.

use portalspace_game::{Command, Session, SpellChoice, Stance};
use web_sys::Event;

use super::Shown;
use crate::{
    app,
    dom::{self, by_id},
};

#[derive(Default)]
pub(super) struct CombatPanel {
    spells: Shown<Vec<SpellChoice>>,
    percent: Shown<u32>,
}

pub(super) fn install() {
    by_id("power-level").on("input", |_: &Event| {
        app::command(Command::SetPower(
            by_id("power-level").field().value_as_number() as f32 / 100.0,
        ));
    });
    by_id("repeat").on("click", |_: &Event| {
        app::command(Command::SetRepeat(by_id("repeat").field().checked()))
    });
}

impl CombatPanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        let bar = session.combat_bar();
        by_id("combat-toggle").class("on", bar.stance != Stance::Peace);
        by_id("combat").show(bar.stance != Stance::Peace);
        by_id("weapon-bar").show(bar.stance != Stance::Magic);
        by_id("spells").show(bar.stance == Stance::Magic);
        match bar.stance {
            Stance::Peace => {}
            Stance::Magic => self.list_spells(session),
            Stance::Melee | Stance::Missile => {
                let percent = (bar.power * 100.0).round() as u32;
                let name = if bar.stance == Stance::Melee { "Power" } else { "Accuracy" };
                by_id("power").fill(bar.charge, &format!("{name} {percent}%"));
                if self.percent.changed(percent).is_some() {
                    by_id("power-level").field().set_value_as_number(percent.into());
                }
                by_id("repeat").field().set_checked(bar.repeat);
                for (height, button) in dom::all("#weapon-bar button").enumerate() {
                    button.class("on", bar.height == Some(height));
                }
            }
        }
    }

    fn list_spells(&mut self, session: &Session) {
        let Some(spells) = self.spells.changed(session.spell_bar().1) else { return };
        let list = by_id("spells");
        list.clear();
        for spell in spells {
            list.add_button(&spell.name).attribute("data-spell", &spell.id.to_string());
        }
        if spells.is_empty() {
            list.add("p").class("hint", true).text("You know no spells.");
        }
    }
}
