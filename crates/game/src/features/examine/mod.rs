//! Examining something: asking the server, and keeping what it said in words.

mod comparison;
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
use ts_rs::TS;

pub use self::comparison::{Comparison, Difference};
pub(crate) use self::item::CAST_ON_IT;
use self::sheet::Sheet;
use super::inventory::worn_in_place_of;
use crate::{Object, Panel, context::Context, world::World};

/// Seconds between fresh looks at a creature, whose vitals change.
const CREATURE_REFRESH: f64 = 3.0;
/// The title of that section.
pub(crate) const RATINGS: &str = "Ratings";

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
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
    /// With what the player wears or wields in its place.
    pub comparison: Option<Comparison>,
    pub paragraphs: Vec<String>,
    pub inscription: String,
    pub scribe: String,
    pub can_inscribe: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// `Some` if an enchantment has changed it: true if for the better.
    pub improved: Option<bool>,
    /// More about it, such as what a spell does.
    pub note: String,
}

#[derive(Default)]
pub(crate) struct Examine(Option<Examined>);

struct Examined {
    shown: Examination,
    info: ObjectInfo,
    appraisal: Option<Box<Appraisal>>,
    /// What is worn in its place, and the server's word on that once it has come.
    rival: Option<(Guid, Option<Box<Appraisal>>)>,
    /// The tables that name skills and spells had not arrived when it was put in words.
    unfinished: bool,
    /// When the server last answered, until it is asked again.
    answered_at: Option<f64>,
    /// The server has since told of a change to it.
    changed: bool,
    /// What was selected at the last update.
    selection: Option<Guid>,
}

impl Examine {
    pub(crate) fn view(&self) -> Option<&Examination> {
        self.0.as_ref().map(|examined| &examined.shown)
    }

    pub(crate) fn begin(&mut self, guid: Guid, cx: &mut Context) {
        let Some(info) = cx.world.get(guid).map(info_of) else { return };
        let rival = worn_in_place_of(guid, &cx.world);
        self.0 = Some(Examined {
            rival: rival.map(|worn| (worn, None)),
            shown: Examination { paragraphs: vec!["Examining…".into()], ..heading(guid, &info) },
            info,
            appraisal: None,
            unfinished: false,
            answered_at: None,
            changed: false,
            selection: cx.selection.guid(),
        });
        cx.panels.open(Panel::Examine);
        // It goes first, since the staff's commands act on what was appraised last.
        if let Some(object) = rival {
            cx.send(Action::IdentifyObject { object });
        }
        cx.send(Action::IdentifyObject { object: guid });
    }

    /// Empty text rubs the inscription out.
    pub(crate) fn inscribe(&self, text: &str, cx: &mut Context) {
        let Some(object) = self.view().filter(|it| it.can_inscribe).map(|it| it.guid) else {
            return cx.out.refuse("You cannot inscribe that");
        };
        // ACE gives no answer to an inscription.
        cx.send(Action::SetInscription { object, text: text.trim().to_owned() });
        cx.send(Action::IdentifyObject { object });
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &Context) {
        let Some(examined) = &mut self.0 else { return };
        let guid = examined.shown.guid;
        match *message {
            ServerMessage::Event {
                event: GameEvent::IdentifyObjectResponse { object, ref appraisal },
                ..
            } if object == guid => {
                (examined.appraisal, examined.answered_at) =
                    (Some(appraisal.clone()), Some(cx.now));
                if let Some(object) = cx.world.get(guid) {
                    examined.info = info_of(object);
                }
                examined.put_in_words(&cx.world);
            }
            ServerMessage::Event {
                event: GameEvent::IdentifyObjectResponse { object, ref appraisal },
                ..
            } if examined.rival.as_ref().is_some_and(|rival| rival.0 == object) => {
                examined.rival = Some((object, Some(appraisal.clone())));
                examined.put_in_words(&cx.world);
            }
            ServerMessage::UpdateObject(ref description) => {
                examined.changed |= description.guid == guid
            }
            ServerMessage::SetStackSize { object, .. }
            | ServerMessage::UpdateProperty(PropertyUpdate { object: Some(object), .. }) => {
                examined.changed |= object == guid
            }
            _ => {}
        }
    }

    pub(crate) fn follow_panel(&mut self, cx: &Context) {
        self.0.take_if(|_| !cx.panels.is_open(Panel::Examine));
    }

    /// The open panel follows the selection, as the original client's does.
    pub(crate) fn update(&mut self, cx: &mut Context) {
        let Some(examined) = &mut self.0 else { return };
        let (object, selection) = (examined.shown.guid, cx.selection.guid());
        let moved_on = std::mem::replace(&mut examined.selection, selection) != selection;
        if let Some(selected) = selection.filter(|&guid| moved_on && guid != object) {
            return self.begin(selected, cx);
        }
        // The player has changed what they wear, perhaps to this very thing.
        if cx.world.get(object).is_some()
            && worn_in_place_of(object, &cx.world) != examined.rival.as_ref().map(|it| it.0)
        {
            return self.begin(object, cx);
        }
        if examined.is_stale(cx) {
            (examined.answered_at, examined.changed) = (None, false);
            cx.send(Action::IdentifyObject { object });
        }
        if examined.unfinished {
            examined.put_in_words(&cx.world);
        }
    }
}

impl Examined {
    /// A failure to assess a creature is not tried again, since the creature is told of each one.
    fn is_stale(&self, cx: &Context) -> bool {
        match (&self.appraisal, self.answered_at, cx.world.get(self.shown.guid)) {
            (Some(appraisal), Some(at), Some(object)) if appraisal.creature.is_some() => {
                appraisal.success && !object.dead && cx.now - at > CREATURE_REFRESH
            }
            (Some(_), Some(_), Some(_)) => self.changed,
            _ => false,
        }
    }

    fn put_in_words(&mut self, world: &World) {
        let Some(appraisal) = &self.appraisal else { return };
        (self.shown, self.unfinished) = describe(self.shown.guid, &self.info, appraisal, world);
        if let Some((worn, Some(appraisal))) = &self.rival {
            let worn = world.get(*worn).map(|worn| in_words(worn, appraisal, world));
            self.shown.comparison = worn.map(|worn| Comparison::of(&self.shown, &worn));
        }
    }
}

pub(crate) fn in_words(object: &Object, appraisal: &Appraisal, world: &World) -> Examination {
    describe(object.guid, &info_of(object), appraisal, world).0
}

/// It also gives whether a table that it needs has yet to arrive.
fn describe(
    guid: Guid,
    info: &ObjectInfo,
    appraisal: &Appraisal,
    world: &World,
) -> (Examination, bool) {
    let (skills, spells) = (world.library.get(()), world.library.get(()));
    let title = sheet::title(appraisal, &world.library);
    let unfinished = [skills.as_ref().err(), spells.as_ref().err(), title.as_ref().err()]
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
        && world.is_carried(guid)
        && !signed_by_another;
    let mut shown = Examination { inscription, scribe, can_inscribe, ..sheet.shown };
    let blank = shown.facts.is_empty() && shown.sections.is_empty() && shown.paragraphs.is_empty();
    if !appraisal.success {
        shown.paragraphs.push("You cannot make out more.".into());
    } else if blank && shown.inscription.is_empty() {
        shown.paragraphs.push("There is nothing remarkable about it.".into());
    }
    (shown, unfinished)
}

/// A copy, since the examination outlasts an object that is eaten or sold.
fn info_of(object: &Object) -> ObjectInfo {
    ObjectInfo { name: object.full_name(), ..object.info.clone() }
}

fn heading(guid: Guid, info: &ObjectInfo) -> Examination {
    let icons = [info.icon_underlay, Some(info.icon), info.icon_overlay];
    let icons = icons.map(Option::unwrap_or_default);
    Examination { guid, name: info.name.clone(), icons, ..Examination::default() }
}
