//! What is always over the world: vitals, the target, notices and the pointer's label.

use portalspace_game::{Class, Gauge, Session};

use crate::dom::{self, by_id};

const TOAST_SECONDS: f64 = 2.5;

#[derive(Default)]
pub(super) struct Hud {
    toast_until: f64,
}

impl Hud {
    pub(super) fn toast(&mut self, text: &str) {
        by_id("toast").text(text).class("faded", false);
        self.toast_until = dom::now() + TOAST_SECONDS;
    }

    /// These show outside the world too.
    pub(super) fn refresh_notices(&self, session: Option<&Session>) {
        by_id("toast").class("faded", dom::now() > self.toast_until);
        by_id("activity").text(session.and_then(Session::status).unwrap_or_default());
    }

    pub(super) fn refresh(&self, session: &Session) {
        by_id("player-name")
            .text(session.object(session.player()).map_or("", |player| player.name()));
        let bars = [("health", "Health"), ("stamina", "Stamina"), ("mana", "Mana")];
        for ((id, label), Gauge { current, max }) in bars.into_iter().zip(session.gauges()) {
            by_id(id)
                .fill(current as f32 / max.max(1) as f32, &format!("{label} {current} / {max}"));
        }

        by_id("target").show(session.selection().is_some());
        if let Some(target) = session.selection() {
            by_id("target-name").text(target.name());
            let health = target.health().unwrap_or_default();
            by_id("target-health")
                .show(target.health().is_some())
                .fill(health, &format!("{}%", (health * 100.0).ceil() as u32));
        }

        by_id("jump").show(session.jump_charge().is_some());
        point(session);
    }
}

pub(super) fn refresh_jump(session: &Session) {
    session.jump_charge().into_iter().for_each(|charge| _ = by_id("jump").fill(charge, "Jump"));
}

fn point(session: &Session) {
    let hover = session.hover();
    let label = by_id("hover");
    label.show(hover.is_some());
    if let Some(hover) = hover {
        label.text(hover.name).place(hover.at);
    }
    let cursor = match hover.map(|hover| hover.class) {
        _ if session.is_targeting() => "cell",
        None => "default",
        Some(Class::Monster) => "crosshair",
        Some(Class::Item | Class::Corpse | Class::Container) => "grab",
        Some(Class::Player | Class::Fixture) => "help",
        Some(Class::Npc | Class::Door | Class::Portal | Class::Lifestone) => "pointer",
    };
    by_id("view").style("cursor", cursor);
}
