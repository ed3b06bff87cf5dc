//! Examining something: asking the server, and keeping what it said in words.

mod creature;
mod item;
mod sheet;
mod weapon;

use portalspace_base::{Guid, RecordId};
use portalspace_dat::Missing;
use portalspace_protocol::message::{
    Action, Appraisal, GameEvent, ObjectFlags, ObjectInfo, PropertyUpdate, ServerMessage,
    StringProperty,
};
use serde::Serialize;

use self::sheet::Sheet;
use super::Session;
use crate::Panel;

/// Seconds between fresh looks at a creature, whose vitals change.
const CREATURE_REFRESH: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Examination {
    pub guid: Guid,
    pub name: String,
    /// What sort of thing it is, such as "Level 5 Drudge".
    pub summary: String,
    /// From the bottom up.
    #[serde(skip)]
    pub icons: [RecordId; 3],
    /// The labels and values that head it.
    pub facts: Vec<(&'static str, String)>,
    pub sections: Vec<Section>,
    pub paragraphs: Vec<String>,
    pub inscription: String,
    pub scribe: String,
    pub can_inscribe: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// `Some` if an enchantment has changed it: true if for the better.
    pub improved: Option<bool>,
    /// More about it, such as what a spell does.
    pub note: String,
}

pub(super) struct Examined {
    shown: Examination,
    info: ObjectInfo,
    appraisal: Option<Box<Appraisal>>,
    /// The tables that name skills and spells had not arrived when it was put in words.
    unfinished: bool,
    /// When the server last answered, until it is asked again.
    answered_at: Option<f64>,
    /// The server has since told of a change to it.
    changed: bool,
    /// What was selected when it was last tended.
    selection: Option<Guid>,
}

impl Session {
    pub fn examination(&self) -> Option<&Examination> {
        self.examined.as_ref().map(|examined| &examined.shown)
    }

    pub(super) fn hear_change(&mut self, message: &ServerMessage) {
        let object = match message {
            ServerMessage::UpdateObject(description) => description.guid,
            &ServerMessage::SetStackSize { object, .. }
            | &ServerMessage::UpdateProperty(PropertyUpdate { object: Some(object), .. }) => object,
            _ => return,
        };
        if let Some(examined) = self.examined.as_mut().filter(|it| it.shown.guid == object) {
            examined.changed = true;
        }
    }

    pub(super) fn examine_object(&mut self, guid: Guid) {
        let Some(object) = self.world.get(guid) else { return };
        let info = ObjectInfo { name: object.full_name(), ..object.info.clone() };
        self.examined = Some(Examined {
            shown: Examination { paragraphs: vec!["Examining…".into()], ..heading(guid, &info) },
            info,
            appraisal: None,
            unfinished: false,
            answered_at: None,
            changed: false,
            selection: self.selection,
        });
        self.open(Panel::Examine);
        self.out.act(Action::IdentifyObject { object: guid });
    }

    /// Empty text rubs the inscription out.
    pub(super) fn inscribe(&mut self, text: String) {
        let Some(object) = self.examination().filter(|it| it.can_inscribe).map(|it| it.guid) else {
            return self.out.toast("You cannot inscribe that");
        };
        // ACE gives no answer to an inscription.
        self.out.act(Action::SetInscription { object, text: text.trim().to_owned() });
        self.out.act(Action::IdentifyObject { object });
    }

    pub(super) fn hear_appraisal(&mut self, event: &GameEvent) {
        if let GameEvent::IdentifyObjectResponse { object, appraisal } = event
            && let Some(examined) = self.examined.as_mut().filter(|it| it.shown.guid == *object)
        {
            (examined.appraisal, examined.answered_at) = (Some(appraisal.clone()), Some(self.now));
            if let Some(object) = self.world.get(*object) {
                examined.info = ObjectInfo { name: object.full_name(), ..object.info.clone() };
            }
            self.put_in_words();
        }
    }

    /// The open panel follows the selection, as the original client's does.
    pub(super) fn tend_examination(&mut self) {
        let Some(examined) = &mut self.examined else { return };
        let object = examined.shown.guid;
        let moved_on = std::mem::replace(&mut examined.selection, self.selection) != self.selection;
        if let Some(selected) = self.selection.filter(|&guid| moved_on && guid != object) {
            return self.examine_object(selected);
        }
        // A failure is not tried again, since its subject is told of each one.
        let alive =
            examined.appraisal.as_ref().is_some_and(|it| it.success && it.creature.is_some())
                && self.world.get(object).is_some_and(|creature| !creature.dead);
        let is_item = examined.appraisal.as_ref().is_some_and(|it| it.creature.is_none());
        let changed = is_item && examined.changed && self.world.get(object).is_some();
        let stale = |at: &mut f64| changed || alive && self.now - *at > CREATURE_REFRESH;
        if examined.answered_at.take_if(stale).is_some() {
            examined.changed = false;
            self.out.act(Action::IdentifyObject { object });
        }
        if examined.unfinished {
            self.put_in_words();
        }
    }

    fn put_in_words(&mut self) {
        let Some(Examined { shown, info, appraisal: Some(appraisal), unfinished, .. }) =
            &mut self.examined
        else {
            return;
        };
        let (world, guid) = (&self.world, shown.guid);
        let (skills, spells) = (world.library.get(()), world.library.get(()));
        let title = sheet::title(appraisal, &world.library);
        *unfinished = [skills.as_ref().err(), spells.as_ref().err(), title.as_ref().err()]
            .contains(&Some(&Missing::Pending));
        let mut sheet = Sheet {
            shown: heading(guid, info),
            info,
            appraisal,
            skills: skills.unwrap_or_default(),
            spells: spells.unwrap_or_default(),
            title: title.ok(),
        };
        match &appraisal.creature {
            Some(creature) => sheet.describe_creature(creature),
            None => sheet.describe_item(),
        }
        let [inscription, scribe] = [StringProperty::INSCRIPTION, StringProperty::SCRIBE]
            .map(|key| sheet.text(key.0).unwrap_or_default());
        let signed_by_another =
            !scribe.is_empty() && world.get(world.player).is_none_or(|me| me.name() != scribe);
        let can_inscribe = info.flags.contains(ObjectFlags::INSCRIBABLE)
            && world.owners(guid).any(|owner| owner == world.player)
            && !signed_by_another;
        *shown = Examination { inscription, scribe, can_inscribe, ..sheet.shown };
        let blank =
            shown.facts.is_empty() && shown.sections.is_empty() && shown.paragraphs.is_empty();
        if !appraisal.success {
            shown.paragraphs.push("You cannot make out more.".into());
        } else if blank && shown.inscription.is_empty() {
            shown.paragraphs.push("There is nothing remarkable about it.".into());
        }
    }
}

fn heading(guid: Guid, info: &ObjectInfo) -> Examination {
    let icons = [info.icon_underlay, Some(info.icon), info.icon_overlay];
    let icons = icons.map(Option::unwrap_or_default);
    Examination { guid, name: info.name.clone(), icons, ..Examination::default() }
}
