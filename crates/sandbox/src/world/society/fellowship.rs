//! Fellowships. They share a channel and each other's vitals, but no experience or loot.

use portalspace_base::Guid;
use portalspace_protocol::message::{self as wire, Confirmation, Fellow, GameEvent};

use super::{World, option};
use crate::world::refusal;

const MAX_FELLOWS: usize = 9;
/// What a fellow's update says has changed.
const EVERYTHING: u32 = 1;
const VITALS: u32 = 3;

pub(super) struct Fellowship {
    name: String,
    /// The leader is first.
    fellows: Vec<Guid>,
    shares_experience: bool,
    open: bool,
}

impl World {
    /// With `who`, or empty.
    pub(super) fn fellows_of(&self, who: Guid) -> Vec<Guid> {
        self.fellowship(who).map(|fellowship| fellowship.fellows.clone()).unwrap_or_default()
    }

    pub(in crate::world) fn fellowship_name(&self, who: Guid) -> Option<String> {
        Some(self.fellowship(who)?.name.clone())
    }

    pub(super) fn found_fellowship(
        &mut self,
        who: Guid,
        name: String,
        shares_experience: bool,
    ) -> Option<()> {
        self.quit_fellowship(who, false);
        let fellowship = Fellowship { name, fellows: vec![who], shares_experience, open: false };
        self.society.fellowships.push(fellowship);
        self.send_fellowship(who);
        self.event(who, GameEvent::FellowshipFellowUpdateDone)
    }

    pub(super) fn recruit(&mut self, who: Guid, recruit: Guid) -> Option<()> {
        let name = self.name(recruit).filter(|_| self.is_present(recruit))?;
        if self.has_option(recruit, option::IGNORE_FELLOWSHIP) {
            return self.complain(who, refusal::IGNORES_FELLOWSHIPS);
        }
        if !self.fellowship(who)?.open {
            self.require_leader(who)?;
        }
        if self.fellowship(recruit).is_some() {
            return self.notice(who, format!("{name} has a fellowship already."));
        }
        if self.has_option(recruit, option::ACCEPT_FELLOWSHIP) {
            return self.admit(who, recruit);
        }
        let busy = format!("{name} has another invitation to answer.");
        let answered = move |world: &mut Self, yes| match yes {
            true => world.admit(who, recruit),
            false => world.notice(who, format!("{name} does not join your fellowship.")),
        };
        let asked = self.ask(recruit, Confirmation::FELLOWSHIP, self.name(who)?, answered);
        asked.or_else(|| self.notice(who, busy))
    }

    fn admit(&mut self, who: Guid, player: Guid) -> Option<()> {
        let others = self.fellows_of(who);
        if others.len() == MAX_FELLOWS {
            return self.complain(who, refusal::FELLOWSHIP_FULL);
        }
        let fellow = self.fellow(player).filter(|_| self.fellowship(player).is_none())?;
        self.fellowship_mut(who)?.fellows.push(player);
        let change = EVERYTHING;
        self.event_to_all(&others, &GameEvent::FellowshipUpdateFellow { player, fellow, change });
        self.send_fellowship_to_all(who)
    }

    pub(super) fn quit_fellowship(&mut self, who: Guid, disband: bool) -> Option<()> {
        let fellows = self.fellows_of(who);
        let leads = *fellows.first()? == who;
        if disband {
            self.fellowship_mut(who).filter(|_| leads)?.fellows.clear();
            self.event_to_all(&fellows, &GameEvent::FellowshipDisband);
        } else {
            self.fellowship_mut(who)?.fellows.retain(|&fellow| fellow != who);
            self.event_to_all(&fellows, &GameEvent::FellowshipQuit { player: who });
        }
        self.society.fellowships.retain(|fellowship| !fellowship.fellows.is_empty());
        let heir = *fellows.get(1).filter(|_| leads && !disband)?;
        self.proclaim(heir, refusal::NEW_LEADER, self.name(heir)?)
    }

    pub(super) fn dismiss(&mut self, who: Guid, player: Guid) -> Option<()> {
        self.require_leader(who)?;
        let fellows = Some(self.fellows_of(who)).filter(|all| all[1..].contains(&player))?;
        self.fellowship_mut(who)?.fellows.retain(|&fellow| fellow != player);
        for fellow in fellows {
            self.event(fellow, GameEvent::FellowshipDismiss { player });
            self.notice(
                fellow,
                format!("{} is sent away from the fellowship.", self.name(player)?),
            );
        }
        self.send_fellowship_to_all(who)
    }

    pub(super) fn pass_leadership(&mut self, who: Guid, heir: Guid) -> Option<()> {
        let fellows = &mut self.fellowship_mut(who).filter(|it| it.fellows[0] == who)?.fellows;
        let at = fellows.iter().position(|&fellow| fellow == heir)?;
        fellows.swap(0, at);
        self.complain_of(who, refusal::LEADERSHIP_PASSED, self.name(heir)?);
        self.proclaim(who, refusal::NEW_LEADER, self.name(heir)?)
    }

    pub(super) fn set_openness(&mut self, who: Guid, open: bool) -> Option<()> {
        self.require_leader(who)?;
        self.fellowship_mut(who)?.open = open;
        let news = if open { refusal::NOW_OPEN } else { refusal::NOW_CLOSED };
        self.proclaim(who, news, self.fellowship_name(who)?)
    }

    pub(super) fn send_fellowship(&mut self, who: Guid) -> Option<()> {
        let it = self.fellowship(who)?;
        let whole = wire::Fellowship {
            fellows: it
                .fellows
                .iter()
                .filter_map(|&guid| Some((guid, self.fellow(guid)?)))
                .collect(),
            name: it.name.clone(),
            leader: it.fellows[0],
            shares_experience: it.shares_experience,
            shares_evenly: true,
            open: it.open,
            ..wire::Fellowship::default()
        };
        self.event(who, GameEvent::FellowshipFullUpdate(Some(Box::new(whole))))
    }

    /// Only to those whose panels are open.
    pub(in crate::world) fn show_vitals_to_fellows(&mut self, player: Guid) -> Option<()> {
        let mut watching = self.fellows_of(player);
        watching.retain(|who| self.society.ties.get(who).is_some_and(|ties| ties.watches_fellows));
        let fellow = self.fellow(player)?;
        self.event_to_all(
            &watching,
            &GameEvent::FellowshipUpdateFellow { player, fellow, change: VITALS },
        );
        Some(())
    }

    fn proclaim(&mut self, who: Guid, error: wire::WeenieError, text: String) -> Option<()> {
        self.event_to_all(&self.fellows_of(who), &GameEvent::WeenieErrorWithString { error, text });
        self.send_fellowship_to_all(who)
    }

    fn send_fellowship_to_all(&mut self, who: Guid) -> Option<()> {
        self.fellows_of(who).into_iter().for_each(|fellow| _ = self.send_fellowship(fellow));
        Some(())
    }

    fn event_to_all(&mut self, all: &[Guid], event: &GameEvent) {
        all.iter().for_each(|&who| _ = self.event(who, event.clone()));
    }

    fn require_leader(&mut self, who: Guid) -> Option<()> {
        if self.fellowship(who)?.fellows[0] == who {
            return Some(());
        }
        self.complain(who, refusal::NOT_LEADER).and(None)
    }

    fn fellow(&self, guid: Guid) -> Option<Fellow> {
        let (thing, character) = (self.things.get(&guid)?, self.characters.get(&guid)?);
        Some(Fellow {
            level: self.level_of(guid),
            max_health: thing.health.max,
            max_stamina: character.stamina.max,
            max_mana: character.mana.max,
            health: thing.health.current,
            stamina: character.stamina.current,
            mana: character.mana.current,
            shares_loot: 0,
            name: thing.name.clone(),
        })
    }

    fn fellowship(&self, who: Guid) -> Option<&Fellowship> {
        self.society.fellowships.iter().find(|fellowship| fellowship.fellows.contains(&who))
    }

    fn fellowship_mut(&mut self, who: Guid) -> Option<&mut Fellowship> {
        self.society.fellowships.iter_mut().find(|fellowship| fellowship.fellows.contains(&who))
    }
}
