//! The fellowship: who is in it, and what the player may ask of it.

use portalspace_base::Guid;
use portalspace_protocol::message::{self as wire, Action, GameEvent};
use serde::Serialize;
use ts_rs::TS;

use super::{Preference, Social, another_player};
use crate::{ChatKind, Gauge, context::Context};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Fellowship {
    pub name: String,
    pub leader: Guid,
    /// Any fellow may recruit.
    pub open: bool,
    pub shares_experience: bool,
    /// If not, experience is shared in proportion to level.
    pub shares_evenly: bool,
    pub fellows: Vec<Fellow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fellow {
    pub guid: Guid,
    pub name: String,
    pub level: u32,
    /// Health, stamina and mana.
    pub vitals: [Gauge; 3],
}

impl Fellow {
    fn new(guid: Guid, it: &wire::Fellow) -> Self {
        let vitals =
            [(it.health, it.max_health), (it.stamina, it.max_stamina), (it.mana, it.max_mana)];
        let vitals = vitals.map(|(current, max)| Gauge { current, max });
        Self { guid, name: it.name.clone(), level: it.level, vitals }
    }
}

impl Social {
    pub(super) fn fellowship(&self) -> Result<&Fellowship, &'static str> {
        self.view.fellowship.as_ref().ok_or("You are not in a fellowship.")
    }

    /// ACE would make a second one, and leave the player listed in the first.
    pub(super) fn found(&self, name: String, cx: &Context) -> Result<Action, &'static str> {
        if self.fellowship().is_ok() {
            return Err("Leave your fellowship first.");
        }
        let share_experience = cx.character.prefers(Preference::ShareExperience);
        Ok(Action::FellowshipCreate { name, share_experience })
    }

    pub(super) fn recruit(&self, player: Guid, cx: &Context) -> Result<Action, &'static str> {
        self.fellowship()?;
        another_player(player, cx).map(|player| Action::FellowshipRecruit { player })
    }

    /// ACE ignores some of these from others without a word.
    pub(super) fn as_leader(&self, action: Action, cx: &Context) -> Result<Action, &'static str> {
        let leads = self.fellowship()?.leader == cx.world.player;
        leads.then_some(action).ok_or("Only the fellowship's leader may do that.")
    }

    pub(super) fn handle_fellowship_event(&mut self, event: &GameEvent, cx: &mut Context) {
        let (me, ours) = (cx.world.player, &mut self.view.fellowship);
        let news = match (event, &mut *ours) {
            (GameEvent::FellowshipFullUpdate(whole), _) => {
                let new = whole.as_ref().map(|it| Fellowship {
                    name: it.name.clone(),
                    leader: it.leader,
                    open: it.open,
                    shares_experience: it.shares_experience,
                    shares_evenly: it.shares_evenly,
                    fellows: it
                        .fellows
                        .entries()
                        .iter()
                        .map(|(guid, it)| Fellow::new(*guid, it))
                        .collect(),
                });
                match (std::mem::replace(ours, new), whole) {
                    (None, Some(it)) => format!("You are now in the fellowship {}.", it.name),
                    _ => return,
                }
            }
            (GameEvent::FellowshipUpdateFellow { player, fellow, .. }, Some(it)) => {
                let new = Fellow::new(*player, fellow);
                match it.fellows.iter_mut().find(|known| known.guid == *player) {
                    Some(known) => return *known = new,
                    None => it.fellows.push(new),
                }
                format!("{} has joined the fellowship.", fellow.name)
            }
            (GameEvent::FellowshipDisband, Some(_)) => {
                *ours = None;
                "The fellowship is disbanded.".into()
            }
            (GameEvent::FellowshipQuit { player }, Some(_)) if *player == me => {
                *ours = None;
                "You have left the fellowship.".into()
            }
            (GameEvent::FellowshipQuit { player }, Some(it)) => {
                let Some(at) = it.fellows.iter().position(|it| it.guid == *player) else { return };
                format!("{} has left the fellowship.", it.fellows.remove(at).name)
            }
            // ACE has words of its own for a dismissal.
            (GameEvent::FellowshipDismiss { player }, _) if *player == me => return *ours = None,
            (GameEvent::FellowshipDismiss { player }, Some(it)) => {
                return it.fellows.retain(|fellow| fellow.guid != *player);
            }
            _ => return,
        };
        cx.out.log(ChatKind::Fellowship, news);
    }
}
