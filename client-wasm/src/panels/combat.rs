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
        let power = power_of(session);
        by_id("combat").show(power.is_some());
        let Some((_, percent)) = power else { return };
        if self.percent.changed(percent).is_some() {
            by_id("power-level").field().set_value_as_number(percent.into());
        }
        by_id("repeat").field().set_checked(bar.repeat);
        for (height, button) in dom::all("#weapon-bar button").enumerate() {
            button.class("on", bar.height == Some(height));
        }
    }
}

pub(super) fn refresh_power(session: &Session) {
    if let Some((name, percent)) = power_of(session) {
        by_id("power").fill(session.combat_bar().charge, &format!("{name} {percent}%"));
    }
}

/// What the bar is called in this stance, and the percentage that it is set to.
fn power_of(session: &Session) -> Option<(&'static str, u32)> {
    let bar = session.combat_bar();
    let name = match bar.stance {
        Stance::Melee => "Power",
        Stance::Missile => "Accuracy",
        _ => return None,
    };
    Some((name, (bar.power * 100.0).round() as u32))
}
