//! Allegiances: trees of patrons and vassals. No experience passes up them, and nobody holds office.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Allegiance, AllegianceDetails, AllegianceMember, Confirmation, GameEvent, MemberFlags,
    WeenieError,
};

use super::{World, option};
use crate::world::{chat::shorten, refusal};

const MAX_VASSALS: usize = 11;

impl World {
    pub(in crate::world) fn patron_of(&self, who: Guid) -> Option<Guid> {
        self.society.ties.get(&who)?.patron.filter(|patron| self.characters.contains_key(patron))
    }

    pub(in crate::world) fn monarch_of(&self, who: Guid) -> Guid {
        self.lineage(who).last().unwrap_or(who)
    }

    pub(super) fn vassals_of(&self, who: Guid) -> Vec<Guid> {
        self.characters
            .keys()
            .copied()
            .filter(|&other| self.patron_of(other) == Some(who))
            .collect()
    }

    /// With `who`, or empty.
    pub(in crate::world) fn allegiance_of(&self, who: Guid) -> Vec<Guid> {
        Some(self.under(self.monarch_of(who))).filter(|all| all.len() > 1).unwrap_or_default()
    }

    /// Says why not, if not.
    pub(super) fn may_swear(&mut self, who: Guid, patron: Guid) -> Option<()> {
        let name = self.name(patron).filter(|_| self.is_present(patron))?;
        if self.has_option(patron, option::IGNORE_ALLEGIANCE) {
            self.complain(who, refusal::OATH_IGNORED);
        } else if self.patron_of(who).is_some() {
            self.complain(who, refusal::ALREADY_SWORN);
        } else if self.monarch_of(patron) == who || self.vassals_of(patron).len() == MAX_VASSALS {
            self.notice(who, format!("{name} cannot be your patron."));
        } else {
            return Some(());
        }
        None
    }

    pub(in crate::world) fn offer_oath(&mut self, who: Guid, patron: Guid) -> Option<()> {
        let name = self.name(patron)?;
        let busy = format!("{name} has another oath to answer.");
        let answered = move |world: &mut Self, yes| match yes {
            true => world.swear(who, patron),
            false => world.notice(who, format!("{name} does not take your oath.")),
        };
        let asked = self.ask(patron, Confirmation::SWEAR_ALLEGIANCE, self.name(who)?, answered);
        asked.or_else(|| self.notice(who, busy))
    }

    fn swear(&mut self, who: Guid, patron: Guid) -> Option<()> {
        self.may_swear(who, patron)?;
        self.ties_mut(who)?.patron = Some(patron);
        self.notice(patron, format!("{} is now your vassal.", self.name(who)?));
        self.notice(who, format!("{} is now your patron.", self.name(patron)?));
        self.allegiance_of(who).into_iter().for_each(|member| _ = self.send_allegiance(member));
        self.enter_allegiance_room(who)
    }

    pub(super) fn break_allegiance(&mut self, who: Guid, other: Guid) -> Option<()> {
        let pairs = [(who, other), (other, who)];
        let (vassal, _) =
            pairs.into_iter().find(|&(low, high)| self.patron_of(low) == Some(high))?;
        let former = self.allegiance_of(who);
        self.ties_mut(vassal)?.patron = None;
        for (one, other) in pairs {
            self.notice(
                one,
                format!("Your tie of allegiance with {} is broken.", self.name(other)?),
            );
        }
        self.under(vassal).into_iter().for_each(|member| _ = self.send_rooms(member));
        former.into_iter().for_each(|member| _ = self.send_allegiance(member));
        Some(())
    }

    pub(super) fn tell_motd(&mut self, who: Guid) -> Option<()> {
        if self.allegiance_of(who).is_empty() {
            return self.complain(who, refusal::NO_ALLEGIANCE);
        }
        let monarch = self.monarch_of(who);
        let text = match self.ties_mut(monarch)?.motd.clone() {
            Some(motd) => format!("\"{motd}\" -- {}", self.name(monarch)?),
            None => "Your allegiance has no message of the day.".into(),
        };
        self.notice(who, text)
    }

    /// Only the monarch may, since there are no officers.
    pub(super) fn set_motd(&mut self, who: Guid, motd: Option<String>) -> Option<()> {
        if self.allegiance_of(who).is_empty() {
            return self.complain(who, refusal::NO_ALLEGIANCE);
        }
        if self.monarch_of(who) != who {
            return self.complain(who, refusal::NO_AUTHORITY);
        }
        let done = if motd.is_some() { "set" } else { "cleared" };
        self.ties_mut(who)?.motd = motd.map(shorten);
        self.notice(who, format!("The message of the day has been {done}."))
    }

    pub(super) fn send_allegiance(&mut self, who: Guid) -> Option<()> {
        let mut allegiance = Allegiance::default();
        if let Some(chat_room) = self.allegiance_room(who) {
            let (monarch, patron) = (self.monarch_of(who), self.patron_of(who));
            // The patron is listed under the monarch, whoever stands between them.
            let between =
                patron.filter(|&patron| patron != monarch).map(|patron| (monarch, patron));
            let listed = ([(Guid::NONE, monarch)].into_iter().chain(between))
                .chain(patron.map(|patron| (patron, who)))
                .chain(self.vassals_of(who).into_iter().map(|vassal| (who, vassal)));
            allegiance = Allegiance {
                member_count: self.under(monarch).len() as u32,
                follower_count: self.under(who).len() as u32 - 1,
                details: AllegianceDetails {
                    name: self.name(monarch)?,
                    chat_room,
                    ..Default::default()
                },
                members: listed
                    .filter_map(|(above, guid)| Some((above, self.member(guid)?)))
                    .collect(),
            };
        }
        let rank = self.allegiance_room(who).map_or(0, |_| self.rank(who).into());
        self.event(who, GameEvent::AllegianceUpdate { rank, allegiance: Box::new(allegiance) });
        self.event(who, GameEvent::AllegianceUpdateDone { error: WeenieError::NONE })
    }

    pub(super) fn allegiance_room(&self, who: Guid) -> Option<u32> {
        self.allegiance_of(who).first().map(|_| self.monarch_of(who).0)
    }

    fn member(&self, player: Guid) -> Option<AllegianceMember> {
        let mut flags = MemberFlags::HAS_AGE | MemberFlags::HAS_LEVEL;
        flags.set(MemberFlags::ONLINE, self.is_present(player));
        let (name, rank, level) =
            (self.name(player)?, self.rank(player), Some(self.level_of(player)));
        Some(AllegianceMember { player, flags, rank, level, name, ..Default::default() })
    }

    /// That of the best vassal, or one more than that of the second best.
    fn rank(&self, who: Guid) -> u16 {
        let mut ranks: Vec<u16> =
            self.vassals_of(who).into_iter().map(|it| self.rank(it)).collect();
        ranks.sort_unstable();
        ranks.pop().unwrap_or(1).max(ranks.pop().unwrap_or(0) + 1)
    }

    /// `who`, their patron, and so on up.
    fn lineage(&self, who: Guid) -> impl Iterator<Item = Guid> {
        std::iter::successors(Some(who), |&below| self.patron_of(below))
    }

    /// With `top`.
    fn under(&self, top: Guid) -> Vec<Guid> {
        self.characters
            .keys()
            .copied()
            .filter(|&who| self.lineage(who).any(|it| it == top))
            .collect()
    }
}
