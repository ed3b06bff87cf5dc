//! Monsters: waking, chasing, swinging and going home.
//!
//! Positions are sent only during a chase. While it swings, a monster follows its target in silence.

use portalspace_base::{Guid, Position};
use portalspace_physics::{self as physics, Goal, MotionCommand, MoveParams};
use portalspace_protocol::message::{DamageType, MoveFlags, MoveTo, MovementKind};

use super::{
    World,
    approach::{CHASE_FLAGS, MELEE_GAP, USUAL_FLAGS, move_to},
    death::Blow,
};
use crate::{
    motion,
    world_file::{Beast, Behaviour},
};

// Durations are in seconds, and distances in metres.
const THINK_INTERVAL: f64 = 0.2;
const WAKING: f64 = 0.6;
/// The longest rest between swings.
const MAX_REST: f64 = 1.0;
/// After this long on the way home, it is put there.
const HOMING_LIMIT: f64 = 30.0;
/// The widest gap that a swing begins across.
const REACH: f32 = 0.75;
/// How far from its home it follows a target.
const LEASH: f32 = 60.0;
const SWING_SPEED: f32 = 0.86;

pub(super) struct Monster {
    home: Position,
    mood: Mood,
    next_thought: f64,
}

#[derive(Clone, Copy)]
enum Mood {
    Asleep,
    Chasing(Guid),
    /// Changing stance, swinging or resting, until its next thought.
    Fighting(Guid),
    Homing {
        deadline: f64,
    },
}

impl Monster {
    pub(super) fn new(home: Position) -> Self {
        Self { home, mood: Mood::Asleep, next_thought: 0.0 }
    }
}

impl World {
    pub(super) fn tick_monster(&mut self, guid: Guid) -> Option<()> {
        self.move_thing(guid, self.physics.body(guid)?.position());
        let monster = self.monsters.get_mut(&guid).filter(|m| self.now >= m.next_thought)?;
        monster.next_thought = self.now + THINK_INTERVAL;
        let (mood, home, kind) = (monster.mood, monster.home, self.kind(guid)?);
        let Behaviour::Monster(beast) = &kind.behaviour else { return None };
        match mood {
            Mood::Asleep => self.provoke(guid, self.nearest_prey(guid, beast)?),
            Mood::Chasing(target) | Mood::Fighting(target) if !self.is_prey(target, home) => {
                match self.nearest_prey(guid, beast) {
                    Some(other) => self.chase(guid, beast, other),
                    None => self.go_home(guid, beast, home),
                }
            }
            Mood::Chasing(target) if self.can_strike(guid, target, REACH) => {
                // A small correction, though it is numbered like a teleport.
                self.things.get_mut(&guid)?.sequences.teleport.advance();
                self.broadcast_position(guid);
                self.strike(guid, beast, target)
            }
            Mood::Chasing(_) if self.physics.body(guid)?.is_moving_to() => {
                self.broadcast_position(guid)
            }
            Mood::Fighting(target) if self.can_strike(guid, target, REACH) => {
                self.strike(guid, beast, target)
            }
            Mood::Chasing(target) | Mood::Fighting(target) => self.chase(guid, beast, target),
            Mood::Homing { deadline } => self.keep_homing(guid, home, deadline),
        }
    }

    fn is_prey(&self, who: Guid, home: Position) -> bool {
        self.is_vulnerable(who)
            && self.position(who).is_some_and(|there| home.offset_to(&there).length() <= LEASH)
    }

    fn nearest_prey(&self, guid: Guid, beast: &Beast) -> Option<Guid> {
        let home = self.monsters.get(&guid)?.home;
        let prey = self.players.keys().copied().filter(|&who| self.is_prey(who, home));
        let gaps = prey.filter_map(|who| Some((who, self.gap(guid, who)?)));
        let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, gap)| gap <= beast.sight).map(|(who, _)| who)
    }

    /// Wakes a monster that has no target yet.
    pub(super) fn provoke(&mut self, guid: Guid, target: Guid) -> Option<()> {
        let monster = self.monsters.get_mut(&guid)?;
        let (Mood::Asleep | Mood::Homing { .. }) = monster.mood else { return None };
        (monster.mood, monster.next_thought) = (Mood::Fighting(target), self.now + WAKING);
        self.set_pose(guid, MotionCommand::HAND_COMBAT, MotionCommand::READY)
    }

    fn chase(&mut self, guid: Guid, beast: &Beast, target: Guid) -> Option<()> {
        self.monsters.get_mut(&guid)?.mood = Mood::Chasing(target);
        let to = run_to(self.position(target)?, CHASE_FLAGS, beast);
        self.physics.move_to(
            guid,
            Goal::Object { target, fallback: None },
            &params(&to),
            to.run_rate,
        );
        self.order(guid, MovementKind::MoveToObject { target, to })
    }

    fn strike(&mut self, guid: Guid, beast: &Beast, target: Guid) -> Option<()> {
        let known =
            motion::PUNCHES.into_iter().filter(|&swing| self.duration(guid, swing).is_some());
        let swing = self.rng.choice(known.collect::<Vec<_>>()).unwrap_or(motion::PUNCHES[0]);
        let length = self.perform(guid, swing, SWING_SPEED, Some(target))?;
        let monster = self.monsters.get_mut(&guid)?;
        monster.mood = Mood::Fighting(target);
        monster.next_thought = self.now + length + self.rng.f64() * MAX_REST;
        let blow =
            Blow { attacker: guid, damage: self.roll(beast.damage), kind: DamageType::BLUDGEON };
        self.after_for(guid, length / 2.0, move |world| {
            world.monsters.get(&guid)?;
            world.land_blow(blow, target)
        })
    }

    fn go_home(&mut self, guid: Guid, beast: &Beast, home: Position) -> Option<()> {
        self.monsters.get_mut(&guid)?.mood = Mood::Homing { deadline: self.now + HOMING_LIMIT };
        let to = run_to(home, USUAL_FLAGS | MoveFlags::USE_FINAL_HEADING, beast);
        let to = MoveTo { heading: home.frame.heading(), ..to };
        self.physics.move_to(guid, Goal::Position(home), &params(&to), to.run_rate);
        self.order(guid, MovementKind::MoveToPosition(to))
    }

    fn keep_homing(&mut self, guid: Guid, home: Position, deadline: f64) -> Option<()> {
        let lost = self.now >= deadline;
        if lost {
            self.physics.teleport(guid, home);
            self.move_thing(guid, home);
            self.things.get_mut(&guid)?.sequences.teleport.advance();
        }
        if lost || !self.physics.body(guid)?.is_moving_to() {
            self.monsters.get_mut(&guid)?.mood = Mood::Asleep;
            let health = &mut self.things.get_mut(&guid)?.health;
            health.current = health.max;
            self.show_health(guid);
            self.set_pose(guid, MotionCommand::NON_COMBAT, MotionCommand::READY);
        }
        self.broadcast_position(guid)
    }
}

fn run_to(goal: Position, flags: MoveFlags, beast: &Beast) -> MoveTo {
    MoveTo { walk_run_threshold: 1.0, run_rate: beast.run_rate, ..move_to(goal, flags, MELEE_GAP) }
}

fn params(to: &MoveTo) -> MoveParams {
    MoveParams {
        flags: physics::MoveFlags::from_bits_retain(to.flags.bits()),
        distance: to.distance,
        run_threshold: to.walk_run_threshold,
        heading: to.heading,
        ..MoveParams::default()
    }
}
