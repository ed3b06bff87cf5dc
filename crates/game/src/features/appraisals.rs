//! What the server says of the player's belongings, asked for in the background so that they can be
//! searched and sorted by it, of the player, for their ratings, and of whatever a script asks about.

use std::collections::BTreeMap;

use portalspace_base::Guid;
use portalspace_dat::{Missing, SkillTable, SpellTable};
use portalspace_protocol::message::{
    Action, Appraisal, GameEvent, IntProperty, PropertyUpdate, ServerMessage,
};

use super::examine;
use crate::{Event, Examination, Failure, FailureReason, Panel, Properties, Row, context::Context};

/// How many requests wait for their answers at once.
const AT_ONCE: usize = 4;
/// Seconds after which an answer is not coming.
const ANSWER_LIMIT: f64 = 10.0;
/// Seconds between fresh looks at the player's ratings, while the character sheet is open.
const RATINGS_REFRESH: f64 = 10.0;

#[derive(Default)]
pub(crate) struct Appraisals {
    items: BTreeMap<Guid, Appraised>,
    /// It lasts until the pack is closed.
    wanted: bool,
    /// What is still to be asked for, and the revision of the game at which that was worked out.
    missing: (Vec<Guid>, Option<u32>),
    /// What scripts await, asked for or not, the oldest first.
    for_scripts: Vec<Guid>,
    /// Each with the time of its request.
    asked: Vec<(Guid, f64)>,
    /// The server has been left pointing at something that the player did not examine.
    has_strayed: bool,
    ratings: Vec<Row>,
    ratings_due: f64,
}

#[derive(Default)]
pub(crate) struct Appraised {
    /// Its spells and properties, a line for each, in lower case.
    pub(crate) words: String,
    pub(crate) armor: Option<u32>,
    /// The most that a blow does.
    pub(crate) damage: Option<u32>,
}

impl Appraisals {
    pub(crate) fn get(&self, item: Guid) -> Option<&Appraised> {
        self.items.get(&item)
    }

    pub(crate) fn ratings(&self) -> &[Row] {
        &self.ratings
    }

    /// How many belongings have yet to be appraised.
    pub(crate) fn awaited(&self) -> usize {
        let is_for_pack = |guid: Guid| !guid.is_player() && !self.for_scripts.contains(&guid);
        self.missing.0.len() + self.asked.iter().filter(|it| is_for_pack(it.0)).count()
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.wanted
    }

    pub(crate) fn want_all(&mut self) {
        (self.wanted, self.missing.1) = (true, None);
    }

    pub(crate) fn want_for_script(&mut self, guid: Guid) {
        if !self.for_scripts.contains(&guid) {
            self.for_scripts.push(guid);
        }
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &mut Context) {
        match *message {
            ServerMessage::Event {
                event: GameEvent::IdentifyObjectResponse { object, ref appraisal },
                ..
            } if self.is_asked(object) => {
                self.asked.retain(|it| it.0 != object);
                self.keep(object, appraisal, cx);
                self.answer_script(object, Some(appraisal), cx);
            }
            ServerMessage::UpdateObject(ref changed) => _ = self.items.remove(&changed.guid),
            ServerMessage::InventoryRemoveObject { object }
            | ServerMessage::UpdateProperty(PropertyUpdate { object: Some(object), .. }) => {
                self.items.remove(&object);
            }
            _ => {}
        }
    }

    /// `examined` is what the Examine window shows.
    pub(crate) fn update(&mut self, examined: Option<Guid>, cx: &mut Context) {
        while self.asked.first().is_some_and(|it| cx.now - it.1 > ANSWER_LIMIT) {
            let (item, _) = self.asked.remove(0);
            self.items.insert(item, Appraised::default());
            self.answer_script(item, None, cx);
        }
        while self.asked.len() < AT_ONCE
            && let Some(&guid) = self.for_scripts.iter().find(|&&guid| !self.is_asked(guid))
            && has_tables(cx)
        {
            match cx.world.get(guid) {
                Some(_) => self.ask(guid, cx),
                None => self.answer_script(guid, None, cx),
            }
        }
        if !cx.panels.is_open(Panel::Sheet) {
            self.ratings_due = cx.now;
        } else if cx.now >= self.ratings_due {
            self.ratings_due = cx.now + RATINGS_REFRESH;
            self.ask(cx.world.player, cx);
        }
        self.wanted &= cx.panels.is_open(Panel::Inventory);
        if !self.wanted {
            self.missing.0.clear();
        } else if has_tables(cx) {
            self.list_missing(cx);
        }
        while self.asked.len() < AT_ONCE
            && let Some(item) = self.missing.0.pop()
        {
            self.ask(item, cx);
        }
        // The staff's commands act on what was appraised last.
        if self.asked.is_empty() && std::mem::take(&mut self.has_strayed) {
            cx.send(Action::IdentifyObject { object: examined.unwrap_or_default() });
        }
    }

    fn list_missing(&mut self, cx: &Context) {
        if self.missing.0.is_empty() && self.asked.is_empty() && self.missing.1 != Some(cx.revision)
        {
            self.items.retain(|&item, _| cx.world.is_carried(item));
            let all = cx.world.equipped().chain(cx.world.carried()).map(|it| it.guid);
            let new = all.filter(|it| !self.items.contains_key(it));
            self.missing = (new.collect(), Some(cx.revision));
        }
    }

    fn is_asked(&self, guid: Guid) -> bool {
        self.asked.iter().any(|it| it.0 == guid)
    }

    fn answer_script(&mut self, guid: Guid, appraisal: Option<&Appraisal>, cx: &mut Context) {
        let Some(at) = self.for_scripts.iter().position(|&it| it == guid) else { return };
        self.for_scripts.remove(at);
        let answer = match (cx.world.get(guid), appraisal) {
            (Some(object), Some(appraisal)) => Ok(Box::new(Properties::of(object, appraisal, cx))),
            (Some(_), None) => Err(FailureReason::Unanswered.into()),
            (None, _) => Err(Failure::refusal("That is gone")),
        };
        cx.out.events.push_back(Event::Appraised(guid, answer));
    }

    fn ask(&mut self, object: Guid, cx: &mut Context) {
        self.asked.push((object, cx.now));
        self.has_strayed = true;
        cx.send(Action::IdentifyObject { object });
    }

    fn keep(&mut self, guid: Guid, appraisal: &Appraisal, cx: &Context) {
        let Some(object) = cx.world.get(guid) else { return };
        let Examination { facts, sections, inscription, .. } =
            examine::in_words(object, appraisal, &cx.world);
        if guid == cx.world.player {
            let ratings = sections.into_iter().find(|it| it.title == examine::RATINGS);
            return self.ratings = ratings.map(|it| it.rows).unwrap_or_default();
        }
        if !cx.world.is_carried(guid) {
            return;
        }
        // A label that everything has would make its word find everything.
        let mut words = inscription;
        for (label, value) in facts.iter().filter(|it| !["Value", "Burden"].contains(&it.0)) {
            words += &format!("\n{label} {value}");
        }
        for section in sections {
            let is_protection = |row: &Row| section.title == "Armor" && row.value.contains('×');
            let rating = if section.title == examine::RATINGS { " rating" } else { "" };
            for Row { label, value, .. } in section.rows.iter().filter(|row| !is_protection(row)) {
                words += &format!("\n{label}{rating} {value}");
            }
        }
        let armor = appraisal.ints.get(IntProperty::ARMOR_LEVEL).map(|it| it.unsigned_abs());
        let damage = appraisal.weapon.map(|it| it.damage);
        let [armor, damage] = [armor, damage].map(|figure| figure.filter(|&it| it > 0));
        self.items.insert(guid, Appraised { words: words.to_lowercase(), armor, damage });
    }
}

/// Spells and skills are searched by name, so an appraisal is of no use before these have come.
fn has_tables(cx: &Context) -> bool {
    let library = &cx.world.library;
    ![library.get::<SpellTable>(()).err(), library.get::<SkillTable>(()).err()]
        .contains(&Some(Missing::Pending))
}
