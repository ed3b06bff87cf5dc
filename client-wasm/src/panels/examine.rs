//! The examine window.

use portalspace_base::Guid;
use portalspace_game::{Command, Examination, Panel, Session};
use web_sys::Event;

use super::{Shown, window};
use crate::{
    app,
    dom::{Node, by_id},
};

#[derive(Default)]
pub(super) struct ExaminePanel {
    shown: Shown<Examination>,
    inscription: Shown<(Guid, String)>,
}

pub(super) fn install() {
    window::add(Panel::Examine, "Examine", include_str!("examine.html"));
    by_id("examine-inscription").on("change", |_: &Event| {
        app::command(Command::Inscribe(by_id("examine-inscription").field().value()));
    });
}

impl ExaminePanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        let Some(it) = session.examination().filter(|&it| self.shown.0.as_ref() != Some(it)) else {
            return;
        };
        self.shown.0 = Some(it.clone());
        by_id("examine-title").text(&it.name);
        let field = by_id("examine-inscription");
        field.show(it.can_inscribe);
        if self.inscription.changed((it.guid, it.inscription.clone())).is_some() {
            field.field().set_value(&it.inscription);
        }

        let body = by_id("examine-body");
        let head = body.clear().add("div");
        head.class("head", true).icon(&it.icons).show(it.icons.iter().any(|icon| icon.0 != 0));
        let facts = head.add("div");
        facts.add("p").class("summary", true).text(&it.summary);
        it.facts.iter().for_each(|(label, value)| _ = fact(&facts, label, value));
        for section in &it.sections {
            body.add("h3").text(section.title);
            for row in &section.rows {
                let line = fact(&body, &row.label, &row.value);
                line.tip(&row.note);
                if let Some(improved) = row.improved {
                    line.class(if improved { "better" } else { "worse" }, true);
                    line.tip(if improved { "Improved by magic" } else { "Weakened by magic" });
                }
            }
        }
        it.paragraphs.iter().for_each(|words| _ = body.add("p").class("prose", true).text(words));
        if !it.inscription.is_empty() && !it.can_inscribe {
            let inscription = body.add("blockquote");
            inscription.add_text(&it.inscription).add("cite").text(&it.scribe);
        }
    }
}

fn fact(parent: &Node, label: &str, value: &str) -> Node {
    let line = parent.add("p");
    line.class("fact", true).add("span").text(label);
    if !value.is_empty() {
        line.add("span").text(value);
    }
    line
}
