//! The social window: fellowship, allegiance, friends, squelches and the character's options.

use portalspace_base::Guid;
use portalspace_game::{
    Allegiance, Class, Command, Fellowship, Gauge, Member, Panel, Preference, Session,
    SocialCommand, SocialView,
};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

use super::{Shown, named, window};
use crate::{
    app,
    dom::{self, Node, by_id},
    script,
};

#[derive(Default)]
pub(super) struct SocialPanel {
    /// Without the fellows' vitals, so that those do not rebuild a button under the pointer.
    circle: Shown<(Guid, SocialView)>,
    /// The selected player.
    other: Shown<Option<(Guid, String)>>,
    bars: Vec<Node>,
    switches: Vec<(Preference, Node)>,
}

pub(super) fn install() {
    let window = window::add(Panel::Social, "Social", include_str!("social.html"));
    window.on("change", |event: &Event| {
        if let (Some(preference), Some(target)) = (named(event, "preference"), event.target()) {
            let on = target.unchecked_ref::<HtmlInputElement>().checked();
            app::command(Command::Social(SocialCommand::Prefer(preference, on)));
        }
    });
    for (form, asks) in [
        ("found", SocialCommand::Found as fn(String) -> SocialCommand),
        ("friend", SocialCommand::AddFriend),
        ("squelch", SocialCommand::Squelch),
    ] {
        by_id(&format!("{form}-form")).on("submit", move |event: &Event| {
            event.prevent_default();
            let name = by_id(&format!("{form}-name"));
            app::command(Command::Social(asks(name.field().value())));
            name.field().set_value("");
            by_id("view").focus();
        });
    }
}

impl SocialPanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        if !session.is_open(Panel::Social) {
            return;
        }
        let (me, mut circle) = (session.player(), session.social().clone());
        let fellows = circle.fellowship.iter_mut().flat_map(|it| &mut it.fellows);
        let vitals: Vec<Gauge> =
            fellows.flat_map(|fellow| std::mem::take(&mut fellow.vitals)).collect();
        if let Some((_, circle)) = self.circle.changed((me, circle)) {
            self.bars = fellowship(circle.fellowship.as_ref(), me);
            allegiance(circle.allegiance.as_ref());
            lists(circle);
        }
        for (bar, Gauge { current, max }) in self.bars.iter().zip(vitals) {
            bar.fill(current as f32 / max.max(1) as f32, &format!("{current} / {max}"));
        }

        let other = session.selection().filter(|it| it.class() == Class::Player && it.guid() != me);
        if let Some(other) = self.other.changed(other.map(|it| (it.guid(), it.name().to_owned()))) {
            let (guid, name) = other.clone().unwrap_or((Guid::NONE, "the selected player".into()));
            by_id("recruit")
                .text(&format!("Recruit {name}"))
                .sends(&Command::Social(SocialCommand::Recruit(guid)));
            by_id("swear")
                .text(&format!("Swear to {name}"))
                .sends(&Command::Social(SocialCommand::Swear(guid)));
            if let Some((_, name)) = other {
                dom::all("#friend-name, #squelch-name").for_each(|it| it.field().set_value(name));
            }
        }

        if self.switches.is_empty() {
            let read =
                |node: &Node| script::from_js(node.0.get_attribute("data-preference")?.into()).ok();
            self.switches =
                dom::all("[data-preference]").filter_map(|it| Some((read(&it)?, it))).collect();
        }
        for (preference, switch) in &self.switches {
            switch.field().set_checked(session.prefers(*preference));
        }
    }
}

/// Gives the bars of the fellows' vitals, three to each.
fn fellowship(fellowship: Option<&Fellowship>, me: Guid) -> Vec<Node> {
    by_id("no-fellowship").show(fellowship.is_none());
    by_id("in-fellowship").show(fellowship.is_some());
    let (list, mut bars) = (by_id("fellows"), Vec::new());
    list.clear();
    let Some(it) = fellowship else { return bars };
    let sharing = match (it.shares_experience, it.shares_evenly) {
        (false, _) => "Experience is not shared",
        (true, true) => "Experience is shared evenly",
        (true, false) => "Experience is shared by level",
    };
    let (recruiter, reverse) = if it.open { ("Anyone", "Close") } else { ("The leader", "Open") };
    let leads = it.leader == me;
    by_id("fellowship-name").text(&it.name);
    by_id("fellowship-terms").text(&format!("{sharing}. {recruiter} recruits."));
    by_id("recruit").show(leads || it.open);
    by_id("fellowship-open")
        .show(leads)
        .text(reverse)
        .sends(&Command::Social(SocialCommand::SetOpen(!it.open)));
    by_id("fellowship-disband").show(leads);
    for fellow in &it.fellows {
        let role = if fellow.guid == it.leader { ", leader" } else { "" };
        let row = person(&list, &fellow.name, &format!("level {}{role}", fellow.level), true);
        if leads && fellow.guid != me {
            offer(&row, "Promote", SocialCommand::MakeLeader(fellow.guid));
            offer(&row, "Dismiss", SocialCommand::Dismiss(fellow.guid));
        }
        let vitals = list.add("div");
        vitals.class("fellow-vitals", true).sends(&Command::Select(Some(fellow.guid)));
        bars.extend(["bar health", "bar stamina", "bar mana"].map(|class| {
            let bar = vitals.add("div");
            bar.attribute("class", class).add("i");
            bar.add("span");
            bar
        }));
    }
    bars
}

fn allegiance(allegiance: Option<&Allegiance>) {
    let list = by_id("allegiance");
    list.clear();
    by_id("swear").show(allegiance.is_none_or(|it| it.patron.is_none()));
    let Some(it) = allegiance else { return hint(&list, "You have no patron and no vassals.") };
    list.add("h3").text(&it.name);
    hint(
        &list,
        &format!(
            "Members: {}. Your rank: {}. Your followers: {}.",
            it.members, it.own.rank, it.followers
        ),
    );
    let member = |who: &Member, role: &str| {
        let row = person(&list, &who.name, role, who.online);
        let level = who.level.map(|level| format!("Level {level}. ")).unwrap_or_default();
        row.tip(&format!("{level}Rank {}. Experience passed up: {}.", who.rank, who.passed_up));
        row
    };
    if let Some(patron) = &it.patron {
        let is_monarch = patron.guid == it.monarch.guid;
        if !is_monarch {
            member(&it.monarch, "monarch");
        }
        let row = member(patron, if is_monarch { "patron and monarch" } else { "patron" });
        offer(&row, "Break", SocialCommand::Break(patron.guid));
    }
    for vassal in &it.vassals {
        offer(&member(vassal, "vassal"), "Break", SocialCommand::Break(vassal.guid));
    }
}

fn lists(circle: &SocialView) {
    let (friends, squelched) = (by_id("friends"), by_id("squelched"));
    friends.clear();
    squelched.clear();
    for it in &circle.friends {
        let row =
            person(&friends, &it.name, if it.online { "online" } else { "offline" }, it.online);
        offer(&row, "Remove", SocialCommand::RemoveFriend(it.guid));
    }
    for it in &circle.squelched {
        offer(
            &person(&squelched, &it.name, &it.extent, false),
            "Hear again",
            SocialCommand::Unsquelch(it.guid),
        );
    }
    if circle.friends.is_empty() {
        hint(&friends, "You are told when a friend comes online.");
    }
    if circle.squelched.is_empty() {
        hint(&squelched, "You hear nothing from a squelched character.");
    }
}

/// A row to which buttons can be added. A click on the name of one who is there begins a tell.
fn person(list: &Node, name: &str, note: &str, there: bool) -> Node {
    let row = list.add("div");
    let label = row.class("person", true).class("absent", !there).add("b");
    label.text(name);
    if there {
        label.attribute("data-tell", name);
    }
    row.add("span").class("hint", true).text(note);
    row
}

fn offer(row: &Node, label: &str, social: SocialCommand) {
    row.add_button(label).sends(&Command::Social(social));
}

fn hint(list: &Node, words: &str) {
    list.add("p").class("hint", true).text(words);
}
