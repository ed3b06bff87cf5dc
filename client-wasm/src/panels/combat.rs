//! The combat panel: the power bar and attack heights.

use portalspace_game::{Command, Session, Stance};
use web_sys::Event;

use super::Shown;
use crate::{
    app,
    dom::{self, by_id},
};

#[derive(Default)]
pub(super) struct CombatPanel {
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
        let armed = matches!(bar.stance, Stance::Melee | Stance::Missile);
        by_id("combat").show(armed);
        if !armed {
            return;
        }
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
