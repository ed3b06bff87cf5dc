//! What a character has earned besides levels: titles, luminance and augmentations, and how fast
//! experience is coming in.

use portalspace_base::SharedSort;
use portalspace_protocol::message::{Action, GameEvent, Int64Property, IntProperty, ServerMessage};
use serde::Serialize;
use ts_rs::TS;

use super::Refusal;
use crate::{Row, context::Context, names};

/// Several times what the game has.
const MOST_TITLES: usize = 4096;
/// Seconds. Over a shorter time, one kill would read as a fortune an hour.
const SHORTEST_SPELL: f64 = 60.0;

/// Each augmentation's property, which counts how often it has been taken, and what it does.
const AUGMENTATIONS: &str = "\
    218 Innate Strength,219 Innate Endurance,220 Innate Coordination,221 Innate Quickness,\
    222 Innate Focus,223 Innate Self,224 Specialized Salvaging,225 Specialized Item Tinkering,\
    226 Specialized Armor Tinkering,227 Specialized Magic Item Tinkering,\
    228 Specialized Weapon Tinkering,229 Another pack,230 Carrying capacity,\
    231 Fewer items lost at death,232 Spells outlast death,233 Critical protection,\
    234 More experience,235 More salvage,236 Better imbuing,237 Faster recovery,238 Longer spells,\
    240 Slashing resistance,241 Piercing resistance,242 Bludgeoning resistance,243 Acid resistance,\
    244 Fire resistance,245 Cold resistance,246 Lightning resistance,327 Nether resistance,\
    294 Infused Creature Magic,295 Infused Item Magic,296 Infused Life Magic,297 Infused War Magic,\
    328 Infused Void Magic,298 Critical chance,299 Critical damage,300 Melee skills,\
    301 Missile skills,302 Magic skills,309 Damage,310 Damage resistance,326 Jack of All Trades,\
    333 Aura: damage,334 Aura: damage resistance,335 Aura: critical damage,\
    336 Aura: critical resistance,337 Aura: surge strength,338 Aura: surge chance,\
    339 Aura: items burn less mana,340 Aura: items gain more mana,341 Aura: vitality,\
    342 Aura: healing,343 Aura: crafting skills,344 Aura: specialized skills,\
    345 Aura: safer crafting,365 Aura: all skills,390 Enlightenment";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Career")]
pub struct CareerView {
    /// What there is to spend, and the most that can be held. Null until the character can earn it.
    pub luminance: Option<[u64; 2]>,
    /// Each with the times that it has been taken.
    pub augmentations: Vec<(&'static str, u32)>,
    /// They are asked for while the character sheet is open.
    pub ratings: Vec<Row>,
    /// Since entering the world, or since the count was last begun again.
    pub minutes: u32,
    pub experience_earned: u64,
    pub experience_an_hour: u64,
    pub luminance_an_hour: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Title {
    pub id: u32,
    pub name: String,
    /// Others see this one.
    pub shown: bool,
}

#[derive(Default)]
pub(crate) struct Career {
    titles: Vec<u32>,
    shown_title: u32,
    counted_since: f64,
    /// Of experience and of luminance: the last figure, and the sum of its rises.
    counts: [(u64, u64); 2],
}

impl Career {
    /// By name.
    pub(crate) fn titles(&self, cx: &Context) -> Vec<Title> {
        let title = |&id: &u32| Title {
            id,
            name: names::title(id, &cx.world.library).unwrap_or_else(|_| format!("Title {id}")),
            shown: id == self.shown_title,
        };
        let mut titles: Vec<_> = self.titles.iter().map(title).collect();
        titles.shared_sort_by(|a, b| a.name.cmp(&b.name));
        titles
    }

    pub(crate) fn view(&self, ratings: &[Row], cx: &Context) -> CareerView {
        let augmentation = |entry: &'static str| {
            let (property, name) = entry.split_once(' ')?;
            let times = cx.character.count(IntProperty(property.parse().ok()?));
            (times > 0).then_some((name, times))
        };
        let luminance = [Int64Property::AVAILABLE_LUMINANCE, Int64Property::MAX_LUMINANCE]
            .map(|property| cx.character.amount(property));
        let seconds = (cx.now - self.counted_since).floor();
        let [experience_an_hour, luminance_an_hour] =
            self.counts.map(|(_, sum)| (sum as f64 * 3600.0 / seconds.max(SHORTEST_SPELL)) as u64);
        CareerView {
            luminance: (luminance != [0, 0]).then_some(luminance),
            augmentations: AUGMENTATIONS.split(',').filter_map(augmentation).collect(),
            ratings: ratings.to_vec(),
            minutes: (seconds / 60.0) as u32,
            experience_earned: self.counts[0].1,
            experience_an_hour,
            luminance_an_hour,
        }
    }

    pub(crate) fn show_title(&self, title: u32, cx: &mut Context) -> Result<(), Refusal> {
        if !self.titles.contains(&title) {
            return Err("You have not earned that title".into());
        }
        cx.send(Action::TitleSet { title });
        Ok(())
    }

    pub(crate) fn restart_count(&mut self, cx: &Context) {
        (self.counted_since, self.counts) = (cx.now, totals(cx).map(|total| (total, 0)));
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &Context) {
        match message {
            ServerMessage::UpdateProperty(_) => {
                for ((last, sum), total) in self.counts.iter_mut().zip(totals(cx)) {
                    *sum = sum.saturating_add(total.saturating_sub(*last));
                    *last = total;
                }
            }
            ServerMessage::Event { event, .. } => match *event {
                GameEvent::PlayerDescription(_) => self.restart_count(cx),
                GameEvent::CharacterTitle { current, ref titles } => {
                    self.titles = titles.iter().copied().take(MOST_TITLES).collect();
                    self.shown_title = current;
                }
                GameEvent::UpdateTitle { title, display } => {
                    if !self.titles.contains(&title) && self.titles.len() < MOST_TITLES {
                        self.titles.push(title);
                    }
                    if display {
                        self.shown_title = title;
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
}

fn totals(cx: &Context) -> [u64; 2] {
    [Int64Property::TOTAL_EXPERIENCE, Int64Property::AVAILABLE_LUMINANCE]
        .map(|property| cx.character.amount(property))
}
