//! Using things that stand in the world: doors, chests, people, lifestones and portals.

use portalspace_base::{Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    ChatType, CombatMode, GameEvent, PhysicsState, ServerMessage, VitalId, WeenieError,
};

use super::{MOMENT, World, announce::Sound, refusal};
use crate::{
    motion::{self, USUAL_DURATION},
    world_file::{Behaviour, Spot},
};

/// Between an NPC's lines, in seconds.
const LINE_PAUSE: f64 = 1.0;
/// How far beyond its use radius a player can go before a container shuts, in metres.
const VIEWING_SLACK: f32 = 1.0;
/// How far a player can move during a recall, in metres.
const RECALL_SLACK: f32 = 8.0;
/// A shutting door stays passable while a creature is this near its middle, in metres.
const DOORWAY: f32 = 0.6;

/// The state of a door, chest or corpse.
pub(super) struct Latch {
    pub(super) locked: bool,
    /// Who opened it, while it is open.
    pub(super) opener: Option<Guid>,
    /// The end of its swing.
    still_at: f64,
    /// When it shuts, refills and locks by itself.
    reset_at: Option<f64>,
}

impl Latch {
    pub(super) fn new(locked: bool) -> Self {
        Self { locked, opener: None, still_at: 0.0, reset_at: None }
    }
}

impl World {
    /// Carries out a Use. Its UseDone says nothing of the result, and can come before it.
    pub(super) fn activate(&mut self, who: Guid, target: Guid) -> Option<()> {
        match &self.kind(target)?.behaviour {
            Behaviour::Door { closes_after, .. } => self.use_door(who, target, *closes_after),
            Behaviour::Chest { .. } | Behaviour::Corpse => self.use_container(who, target),
            Behaviour::Npc { says, .. } => self.greet(who, target, says),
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

    fn greet(&mut self, who: Guid, npc: Guid, lines: &[String]) -> Option<()> {
        let turn = self.turn_to(npc, who)?;
        self.after_for(who, turn, move |world| world.show_goods(who, npc, 0));
        for (pauses, line) in (0..).zip(lines.iter().cloned()) {
            self.after_for(who, turn + f64::from(pauses) * LINE_PAUSE, move |w| {
                w.tell(npc, who, line)
            });
        }
        Some(())
    }

    fn use_door(&mut self, who: Guid, door: Guid, closes_after: f32) -> Option<()> {
        // A lock holds only against those in front, so that nobody is shut in.
        let frame = self.position(door)?.frame;
        let behind = (frame.rotation.conjugate() * self.offset(door, who)?).y < 0.0;
        let latch = self.latches.get_mut(&door).filter(|latch| self.now >= latch.still_at)?;
        if latch.opener.is_some() {
            return self.swing(door, None);
        }
        if latch.locked && !behind {
            self.hint(who, "The door is locked!".into());
            return self.sound(door, Sound::Locked);
        }
        latch.reset_at = Some(self.now + f64::from(closes_after));
        self.swing(door, Some(who));
        self.set_state(door, self.things.get(&door)?.state | PhysicsState::ETHEREAL)
    }

    /// Opens for `opener`, or shuts.
    fn swing(&mut self, guid: Guid, opener: Option<Guid>) -> Option<()> {
        if matches!(self.kind(guid)?.behaviour, Behaviour::Corpse) {
            return self.latches.get_mut(&guid).map(|latch| latch.opener = opener);
        }
        let command = if opener.is_some() { MotionCommand::ON } else { MotionCommand::OFF };
        let length = self.duration(guid, MotionCommand::ON).unwrap_or(USUAL_DURATION);
        let latch = self.latches.get_mut(&guid)?;
        (latch.opener, latch.still_at) = (opener, self.now + length);
        self.set_pose(guid, MotionCommand::NON_COMBAT, command)
    }

    fn use_container(&mut self, who: Guid, container: Guid) -> Option<()> {
        let (latch, name) = (self.latches.get(&container)?, self.name(container)?);
        match latch.opener {
            Some(opener) if opener == who => return self.stop_viewing(who, container),
            Some(_) => {
                return self.hint(who, format!("The {name} is already in use by someone else!"));
            }
            None if latch.locked => {
                self.hint(who, format!("The {name} is locked"));
                return self.sound(container, Sound::Locked);
            }
            None => {}
        }
        if let Some(other) = self.viewed_by(who) {
            self.stop_viewing(who, other);
        }
        self.swing(container, Some(who));
        self.schedule_refill(container);
        self.show_contents(who, container)
    }

    fn schedule_refill(&mut self, chest: Guid) -> Option<()> {
        let Behaviour::Chest { refills_after, .. } = self.kind(chest)?.behaviour else {
            return None;
        };
        self.latches.get_mut(&chest)?.reset_at.get_or_insert(self.now + f64::from(refills_after));
        Some(())
    }

    /// The chest or corpse that a player has open.
    pub(super) fn viewed_by(&self, who: Guid) -> Option<Guid> {
        let is_door =
            |guid| self.kind(guid).is_some_and(|k| matches!(k.behaviour, Behaviour::Door { .. }));
        let mut opened = self.latches.iter().filter(|(_, latch)| latch.opener == Some(who));
        opened.find(|(guid, _)| !is_door(**guid)).map(|(&guid, _)| guid)
    }

    pub(super) fn stop_viewing(&mut self, who: Guid, container: Guid) -> Option<()> {
        self.viewed_by(who).filter(|&viewed| viewed == container)?;
        self.swing(container, None);
        self.event(who, GameEvent::CloseGroundContainer { container });
        self.rot_if_empty(container)
    }

    pub(super) fn tick_latch(&mut self, guid: Guid) -> Option<()> {
        let (kind, latch) = (self.kind(guid)?, self.latches.get(&guid)?);
        let (opener, still) = (latch.opener, self.now >= latch.still_at);
        let is_door = matches!(kind.behaviour, Behaviour::Door { .. });
        if let Some(viewer) = opener.filter(|_| !is_door) {
            if self.gap(viewer, guid).is_none_or(|gap| gap > kind.use_radius() + VIEWING_SLACK) {
                self.stop_viewing(viewer, guid);
                // ACE says so twice to a player on the way to something else.
                self.players.get(&viewer)?.walk?;
                self.event(viewer, GameEvent::CloseGroundContainer { container: guid });
            }
            return None;
        }
        if still && latch.reset_at.is_some_and(|at| self.now >= at) {
            return self.reset(guid);
        }
        let state = self.things.get(&guid)?.state;
        let shut_but_passable = still && opener.is_none() && state.contains(PhysicsState::ETHEREAL);
        let in_doorway =
            |&other: &Guid| self.offset(guid, other).is_some_and(|o| o.length() < DOORWAY);
        if is_door
            && shut_but_passable
            && !self.players.keys().chain(self.monsters.keys()).any(in_doorway)
        {
            self.set_state(guid, state - PhysicsState::ETHEREAL);
        }
        Some(())
    }

    fn reset(&mut self, guid: Guid) -> Option<()> {
        let (kind, latch) = (self.kind(guid)?, self.latches.get_mut(&guid)?);
        (latch.reset_at, latch.locked) = (None, kind.behaviour.lock().is_some());
        if latch.opener.is_some() {
            self.swing(guid, None);
        }
        let Behaviour::Chest { contents, .. } = &kind.behaviour else { return None };
        for item in self.things.get(&guid)?.contents.clone() {
            self.destroy(item);
        }
        self.fill(guid, contents)
    }

    pub(super) fn try_key(&mut self, who: Guid, key: Guid, target: Guid) -> Option<()> {
        let (Some(key), kind) = (self.kind(key), self.kind(target)?) else {
            return self.use_done(who, WeenieError::NONE);
        };
        let name = self.name(target)?;
        let error = match (&key.behaviour, kind.behaviour.lock(), self.latches.get_mut(&target)) {
            (Behaviour::Key { opens }, Some(lock), Some(latch)) => match latch {
                Latch { opener: Some(_), .. } => refusal::LOCK_IS_OPEN,
                _ if opens != lock => refusal::WRONG_KEY,
                Latch { locked: false, .. } => refusal::ALREADY_UNLOCKED,
                Latch { locked, .. } => {
                    *locked = false;
                    self.sound(target, Sound::Unlock);
                    self.notice(who, format!("The {name} has been unlocked.\n"));
                    WeenieError::NONE
                }
            },
            (Behaviour::Key { .. }, ..) => refusal::CANNOT_UNLOCK,
            _ => {
                self.hint(who, format!("Cannot use the {} with the {name}", key.name));
                WeenieError::NONE
            }
        };
        self.use_done(who, error)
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

    pub(super) fn recall(&mut self, who: Guid) -> Option<()> {
        if self.is_busy(who) {
            return self.complain(who, WeenieError::TOO_BUSY);
        }
        self.halve(who, VitalId::MANA);
        self.make_peace(who);
        let text = format!("{} is recalling to the lifestone.", self.name(who)?);
        self.aloud(who, &ServerMessage::SystemChat { text, chat_type: ChatType::RECALL });
        let (from, length) =
            (self.position(who)?, self.perform_action(who, MotionCommand::LIFESTONE_RECALL)?);
        let failed = GameEvent::WeenieError { error: WeenieError::MOVED_TOO_FAR };
        let interrupted = failed.clone();
        let finish = move |world: &mut Self| {
            if from.offset_to(&world.position(who)?).length() > RECALL_SLACK {
                return world.event(who, failed);
            }
            world.teleport(who, world.characters.get(&who)?.home)
        };
        self.busy_then(who, length, finish, interrupted)
    }

    fn halve(&mut self, who: Guid, id: VitalId) -> Option<()> {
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
