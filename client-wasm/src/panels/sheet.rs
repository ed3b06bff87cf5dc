//! The character sheet: level, attributes, vitals and skills, with buttons that raise them.

use std::{cell::Cell, cmp::Ordering};

use portalspace_game::{Command, Expertise, Panel, Session, Sheet, SheetLine, Stat, grouped};
use web_sys::Event;

use super::{Pace, Shown, window};
use crate::{
    app,
    dom::{self, Node, by_id},
};

/// The points that a line's two buttons buy.
const STEPS: [u32; 2] = [1, 10];

thread_local! {
    /// The skill whose Train has been pressed once. Credits do not come back, so it takes two.
    static DOUBTED: Cell<Option<u32>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct SheetPanel {
    pace: Pace,
    shown: Shown<(Sheet, Option<u32>)>,
    /// Rows outlast changes to their figures, so that a button keeps the focus.
    layout: Shown<Vec<(Stat, Option<Expertise>)>>,
    rows: Vec<Row>,
}

struct Row {
    value: Node,
    raise: [Node; 2],
    train: Node,
}

pub(super) fn install() {
    window::add(Panel::Sheet, "Character", include_str!("sheet.html")).on(
        "click",
        |event: &Event| {
            let skill = dom::data_at(event, "train").and_then(|id| id.parse().ok());
            match skill {
                Some(id) if DOUBTED.take() == skill => app::command(Command::Train(id)),
                _ => DOUBTED.set(skill),
            }
        },
    );
}

impl SheetPanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        if !session.is_open(Panel::Sheet) || !self.pace.is_due() {
            return;
        }
        if let Some(player) = session.object(session.player()) {
            by_id("sheet-title").text(player.name());
        }
        let state = session.sheet().map(|sheet| (sheet, DOUBTED.get()));
        let Some((sheet, _)) = state.and_then(|state| self.shown.changed(state)) else { return };
        summarise(sheet);
        let layout = sheet.lines.iter().map(|line| (line.stat, line.expertise)).collect();
        if self.layout.changed(layout).is_some() {
            self.rows = build(&sheet.lines);
        }
        for (row, line) in self.rows.iter().zip(&sheet.lines) {
            row.show(line, sheet);
        }
    }
}

fn summarise(sheet: &Sheet) {
    by_id("sheet-level").text(&format!("Level {}", sheet.level));
    by_id("sheet-unspent").text(&grouped(sheet.unspent));
    by_id("sheet-credits").text(&sheet.credits.to_string());
    let (share, caption) = match sheet.level_span {
        Some([from, to]) => (
            sheet.experience.saturating_sub(from) as f32 / to.saturating_sub(from).max(1) as f32,
            format!("{} to the next", grouped(to.saturating_sub(sheet.experience))),
        ),
        None => (1.0, "The highest level".into()),
    };
    let total = format!("{} experience in all", grouped(sheet.experience));
    by_id("sheet-progress").fill(share, &caption).tip(&total);
    by_id("sheet-vitae").show(sheet.vitae.is_some());
    if let Some(vitae) = sheet.vitae {
        let (percent, next) = (vitae.percent, grouped(vitae.next_point));
        by_id("sheet-vitae").text(&format!(
            "Vitae: vitals and skills are down {percent}%. Earn {next} experience to regain a point."
        ));
    }
}

fn build(lines: &[SheetLine]) -> Vec<Row> {
    let [attributes, skills] = ["sheet-attributes", "sheet-skills"].map(by_id);
    attributes.clear();
    skills.clear();
    let mut last = None;
    let row = |line: &SheetLine| {
        let (page, heading) = match (line.stat, line.expertise) {
            (Stat::Attribute(_), _) => (&attributes, None),
            (Stat::Vital(_), _) => (&attributes, Some("Vitals")),
            (_, Some(Expertise::Specialised)) => (&skills, Some("Specialised")),
            (_, Some(Expertise::Trained)) => (&skills, Some("Trained")),
            _ => (&skills, Some("Untrained")),
        };
        if let Some(heading) = heading.filter(|_| std::mem::replace(&mut last, heading) != heading)
        {
            page.add("h3").text(heading);
        }
        let row = page.add("div");
        row.class("stat", true).attribute("data-stat", &line.name);
        if line.icon.some().is_some() {
            row.icon(&[line.icon]);
        }
        row.add("span").text(&line.name).tip(&line.about);
        let value = row.add("b");
        let raise = STEPS.map(|points| {
            let button = row.add_button(&format!("+{points}"));
            button.attribute("aria-label", &format!("Raise {} by {points}", line.name));
            button.sends(&Command::Raise { stat: line.stat, points });
            button
        });
        let train = row.add_button("");
        if let Stat::Skill(id) = line.stat {
            train.class("train", true).attribute("data-train", &id.to_string());
        }
        Row { value, raise, train }
    };
    lines.iter().map(row).collect()
}

impl Row {
    fn show(&self, line: &SheetLine, sheet: &Sheet) {
        let change = line.current.cmp(&line.base);
        self.value.text(&line.current.to_string()).tip(&format!("Base {}", line.base));
        self.value
            .class("raised", change == Ordering::Greater)
            .class("lowered", change == Ordering::Less);
        for (index, button) in self.raise.iter().enumerate() {
            let cost = line.costs.map(|costs| u64::from(costs[index]));
            let words = cost.map(|cost| format!("{} experience", grouped(cost)));
            button.show(line.expertise != Some(Expertise::Untrained));
            button.tip(words.as_deref().unwrap_or("It can rise no further"));
            offer(button, cost.is_some_and(|cost| cost <= sheet.unspent));
        }
        self.train.show(line.credits.is_some());
        if let Some(cost) = line.credits {
            let doubted = DOUBTED.get().map(Stat::Skill) == Some(line.stat);
            let label = if doubted { "Confirm".into() } else { format!("Train {cost}") };
            self.train.text(&label).class("on", doubted);
            self.train.tip(&format!("Train {} for {cost} skill credits", line.name));
            offer(&self.train, cost <= sheet.credits);
        }
    }
}

/// One that cannot be afforded still shows its price, and says why when it is pressed.
fn offer(button: &Node, affordable: bool) {
    button.attribute("aria-disabled", if affordable { "false" } else { "true" });
}
