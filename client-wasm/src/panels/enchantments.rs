//! The spells in force on the player: icons under the vitals, and a list in the spellbook.

use portalspace_game::{ActiveSpell, Session};

use super::{Pace, Shown};
use crate::dom::{Node, by_id};

/// A fully enchanted character has dozens, so the icons stop at those that end soonest.
const MOST_ICONS: usize = 12;
/// Seconds left at which a spell is marked as ending.
const ENDING: f64 = 15.0;

#[derive(Default)]
pub(super) struct Enchantments {
    pace: Pace,
    /// Without their times.
    shown: Shown<Vec<ActiveSpell>>,
    /// For each, its time in the list and, if it has an icon, under that.
    clocks: Vec<Vec<Node>>,
}

impl Enchantments {
    pub(super) fn refresh(&mut self, session: &Session) {
        if !self.pace.is_due() {
            return;
        }
        let mut spells = session.enchantments();
        let times: Vec<_> = spells.iter_mut().map(|spell| spell.seconds_left.take()).collect();
        if let Some(spells) = self.shown.changed(spells) {
            self.clocks = build(session, spells);
        }
        for (clocks, seconds) in self.clocks.iter().zip(times) {
            let (words, ending) = (time_left(seconds), seconds.is_some_and(|left| left < ENDING));
            clocks.iter().for_each(|clock| _ = clock.text(&words).class("lowered", ending));
        }
    }
}

fn build(session: &Session, spells: &[ActiveSpell]) -> Vec<Vec<Node>> {
    let [strip, list] = ["enchantments", "enchantment-list"].map(by_id);
    strip.clear();
    if spells.is_empty() {
        list.clear().add("p").class("hint", true).text("No spell is in force on you.");
        return Vec::new();
    }
    list.clear();
    let mut room = 0..MOST_ICONS;
    let show = |spell: &ActiveSpell| {
        let about = session.spell_description(spell.id).unwrap_or_default();
        let row = list.add("div");
        row.class("stat", true).class("surpassed", spell.surpassed).tip(&about).icon(&[spell.icon]);
        let name = row.add("span");
        name.text(&spell.name).class("lowered", !spell.beneficial);
        let mut clocks = vec![row.add("b")];
        if spell.surpassed {
            name.add_text(" (surpassed)");
        } else if room.next().is_some() {
            let cell = strip.add("div");
            cell.class("harmful", !spell.beneficial).icon(&[spell.icon]);
            cell.attribute("role", "img").attribute("aria-label", &spell.name);
            clocks.push(cell.tip(&format!("{}\n{about}", spell.name)).add("small"));
        }
        clocks
    };
    spells.iter().map(show).collect()
}

fn time_left(seconds: Option<f64>) -> String {
    match seconds.map(|seconds| seconds.ceil() as u32) {
        None => "∞".into(),
        Some(left @ ..3600) => format!("{}:{:02}", left / 60, left % 60),
        Some(left) => format!("{}h{:02}", left / 3600, left / 60 % 60),
    }
}
