//! Using things that stand in the world: people, lifestones and portals. Doors and chests are
//! in [`latch`](super::latch).

use portalspace_base::{Guid, Position};
use portalspace_protocol::message::{CombatMode, GameEvent, VitalId, WeenieError};

use super::{MOMENT, World, announce::Sound};
use crate::{
    motion,
    world_file::{Behaviour, Spot},
};

/// Between an NPC's lines, in seconds.
const LINE_PAUSE: f64 = 1.0;

impl World {
    /// Carries out a Use. Its UseDone says nothing of the result, and can come before it.
    pub(super) fn activate(&mut self, who: Guid, target: Guid) -> Option<()> {
        match &self.kind(target)?.behaviour {
            Behaviour::Door { closes_after, .. } => self.use_door(who, target, *closes_after),
            Behaviour::Chest { .. } | Behaviour::Corpse => self.use_container(who, target),
            Behaviour::Npc { says, popup, .. } => self.greet(who, target, says, popup.clone()),
            Behaviour::Book { .. } | Behaviour::Sign { .. } => self.read(who, target),
            Behaviour::Lifestone {} => return self.attune(who),
            Behaviour::Portal { to } => {
                self.enter_portal(who, to);
                return self.use_done(who, WeenieError::NONE);
            }
            _ => None,
        };
        self.after_for(who, MOMENT, move |world| world.use_done(who, WeenieError::NONE))
    }

    fn greet(
        &mut self,
        who: Guid,
        npc: Guid,
        lines: &[String],
        popup: Option<String>,
    ) -> Option<()> {
        let turn = self.turn_to(npc, who)?;
        self.after_for(who, turn, move |world| world.show_goods(who, npc, 0));
        if let Some(text) = popup {
            self.after_for(who, turn, move |world| {
                world.event(who, GameEvent::PopupString { text })
            });
        }
        for (pauses, line) in (0..).zip(lines.iter().cloned()) {
            self.after_for(who, turn + f64::from(pauses) * LINE_PAUSE, move |w| {
                w.tell(npc, who, line)
            });
        }
        Some(())
    }

    fn attune(&mut self, who: Guid) -> Option<()> {
        self.make_peace(who);
        self.sound(who, Sound::Lifestone);
        let length = self.perform(who, motion::SANCTUARY, 1.0, None)?;
        let done = GameEvent::UseDone { error: WeenieError::NONE };
        let finish = move |world: &mut Self| {
            world.characters.get_mut(&who)?.home = world.position(who)?;
            world.use_done(who, WeenieError::NONE);
            world.notice(who, "You will return here after you die.".into());
            world.halve(who, VitalId::STAMINA)
        };
        self.busy_then(who, length, finish, done)
    }

    pub(super) fn halve(&mut self, who: Guid, id: VitalId) -> Option<()> {
        let half = self.vital(who, id)?.current / 2;
        self.change_vital(who, id, -(half as i32)).map(drop)
    }

    pub(super) fn make_peace(&mut self, who: Guid) -> Option<()> {
        (self.players.get(&who)?.mode != CombatMode::PEACE)
            .then(|| self.set_combat_mode(who, CombatMode::PEACE))?
    }

    /// Takes a player through any portal that they have walked into since they were at `from`.
    pub(super) fn touch_portals(&mut self, who: Guid, from: Position) -> Option<()> {
        let (player, body) = (self.players.get(&who)?, self.things.get(&who)?);
        let step = from.offset_to(&body.position()?);
        let touched = player.known.keys().find_map(|guid| {
            let portal = self.things.get(guid)?;
            let Behaviour::Portal { to } = &portal.kind.behaviour else { return None };
            let (centre, touching) =
                (from.offset_to(&portal.position()?), body.radius() + portal.radius());
            let nearest = step * (centre.dot(step) / step.length_squared()).clamp(0.0, 1.0);
            // One who arrived on top of a portal must step off it first.
            (centre.length() > touching && nearest.distance(centre) <= touching)
                .then(|| (*guid, to.clone()))
        });
        let (portal, to) = touched?;
        let use_will_fire =
            player.walk.is_some_and(|walk| walk.target == portal) && self.in_reach(who, portal)?;
        (!use_will_fire).then(|| self.enter_portal(who, &to))?
    }

    fn enter_portal(&mut self, who: Guid, to: &Spot) -> Option<()> {
        let to = self.locate(to).ok()?;
        self.complain(who, WeenieError::TELEPORTED);
        self.teleport(who, to)
    }
}
