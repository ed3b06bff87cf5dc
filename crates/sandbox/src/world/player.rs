//! Characters: making them, entering and leaving the world, teleports and vitals.

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc};

use portalspace_base::{Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    CombatMode, ContainedItem, EquippedItem, GameEvent, IntProperty, ObjectSequences, PhysicsState,
    Property, ServerMessage, StringProperty, VitalId,
};

use super::{
    World,
    announce::Counter,
    approach::Walk,
    attack::Attack,
    describe::{coverage, first_state, slots},
    movement::{Leap, Report},
    sight::Known,
    thing::{Place, Pool},
    trade::Table,
};
use crate::{character::Newborn, motion::pose, world_file::Behaviour};

const FIRST_CHARACTER: u32 = 0x5000_0000;
/// The state of a player who has left portal space.
const PRESENT: PhysicsState = PhysicsState::from_bits_retain(0x40_0408);

// Durations are in seconds.
/// From a teleport to the descriptions of what has come into view.
const INTRODUCTION_DELAY: f64 = 1.0;
const AGE_INTERVAL: f64 = 7.0;
/// Between the beats at which vitals recover, enchantments age and objects are forgotten.
const HEARTBEAT: f64 = 5.0;
/// How long a client may take to send LoginComplete.
const PORTAL_SPACE_LIMIT: f64 = 300.0;
/// The share of each vital that comes back in one heartbeat.
const RECOVERY: f32 = 0.04;

/// What a character has only while in the world.
pub(super) struct Player {
    /// `None` once the client has gone.
    pub(super) client: Option<SocketAddr>,
    pub(super) presence: Presence,
    pub(super) events_sent: u32,
    /// What the client has been told of, and is not yet taken to have forgotten.
    pub(super) known: BTreeMap<Guid, Known>,
    pub(super) mode: CombatMode,
    pub(super) walk: Option<Walk>,
    pub(super) attack: Option<Attack>,
    pub(super) leap: Option<Leap>,
    pub(super) report: Option<Report>,
    /// The creature whose health the client is shown.
    pub(super) watching: Option<Guid>,
    pub(super) table: Option<Table>,
    pub(super) coins_told: i32,
    pub(super) busy_until: f64,
    /// The player has asked to die, and has not died yet.
    pub(super) doomed: bool,
    /// When others were last told of the player's position.
    pub(super) last_broadcast: f64,
    next_age: f64,
    next_heartbeat: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Presence {
    PortalSpace { since: f64 },
    Present,
    Dying,
    Leaving,
}

impl Player {
    pub(super) fn can_act(&self) -> bool {
        self.presence == Presence::Present
    }
}

impl World {
    pub(crate) fn create_character(&mut self, newborn: Newborn) -> Guid {
        self.next_character += 1;
        let guid = Guid(FIRST_CHARACTER + self.next_character);
        self.make(Arc::new(newborn.body), Some(guid));
        let file = self.file.clone();
        let issued = file.player.wields.iter().filter_map(|key| file.kinds.get(key).cloned());
        for kind in issued.chain(newborn.clothes.into_iter().map(Arc::new)) {
            let taken = self.clashes(guid, &kind.behaviour);
            let item = self.make(kind, None);
            self.relocate(item, if taken { Place::Inside(guid) } else { Place::WornBy(guid) });
        }
        self.fill(guid, &file.player.kit);
        let mut character = newborn.character;
        let start = newborn.town.unwrap_or(self.start);
        self.load(start.cell.landblock());
        (character.position, character.home, character.born) = (start, start, self.now);
        self.characters.insert(guid, character);
        self.earn(guid, file.player.experience);
        self.refigure(guid);
        self.fill_vitals(guid);
        self.dress(guid);
        guid
    }

    pub(crate) fn delete_character(&mut self, guid: Guid) {
        self.characters.remove(&guid);
        self.destroy(guid);
    }

    pub(crate) fn is_present(&self, guid: Guid) -> bool {
        self.players.contains_key(&guid)
    }

    pub(crate) fn enter(&mut self, who: Guid, client: SocketAddr) -> Option<()> {
        let (position, now) = (self.characters.get(&who)?.position, self.now);
        let thing = self.things.get_mut(&who)?;
        let instance = thing.sequences.instance.advance();
        thing.sequences = ObjectSequences { instance, ..ObjectSequences::default() };
        thing.counters.clear();
        (thing.state, thing.velocity) = (first_state(&Behaviour::Player), None);
        thing.stance = MotionCommand::NON_COMBAT;
        thing.movement = Some(pose(thing.stance, MotionCommand::READY));
        let belongings = thing.contents.clone();
        let player = Player {
            client: Some(client),
            presence: Presence::PortalSpace { since: now },
            events_sent: 0,
            known: BTreeMap::from([(who, Known::InView)]),
            mode: CombatMode::PEACE,
            walk: None,
            attack: None,
            leap: None,
            report: None,
            watching: None,
            table: None,
            coins_told: self.load_of(who).1,
            busy_until: now,
            doomed: false,
            last_broadcast: f64::NEG_INFINITY,
            next_age: now + AGE_INTERVAL,
            next_heartbeat: now + HEARTBEAT,
        };
        self.players.insert(who, player);
        self.spawn(who, position);

        self.send_description(who);
        self.event(who, GameEvent::CharacterTitle { current: 1, titles: vec![1] });
        self.join_society(who);
        if let Some(welcome) = self.file.welcome.clone() {
            self.notice(who, welcome);
        }
        self.send(who, &ServerMessage::PlayerCreate { player: who });
        for object in [who].into_iter().chain(belongings) {
            self.send_object(who, object);
            self.show_inside(who, object);
        }
        for object in self.look_around(who)? {
            self.introduce(who, object);
        }
        Some(())
    }

    fn send_description(&mut self, who: Guid) -> Option<()> {
        let thing = self.things.get(&who)?;
        let mut description = self.characters.get(&who)?.description(thing.health);
        let (burden, coins) = self.load_of(who);
        description.properties.set(Property::Int(IntProperty::BURDEN, burden));
        description.properties.set(Property::Int(IntProperty::COINS, coins));
        description.properties.set(Property::String(StringProperty::NAME, thing.name.clone()));
        for &item in &thing.contents {
            let held = self.things.get(&item)?;
            if held.place == Place::WornBy(who) {
                let behaviour = &held.kind.behaviour;
                let (slots, coverage) = (slots(behaviour), coverage(behaviour).unwrap_or(0));
                description.equipped.push(EquippedItem { item, slots, coverage });
            } else {
                description.inventory.push(ContainedItem { item, kind: self.slot_kind(item) });
            }
        }
        self.event(who, GameEvent::PlayerDescription(Box::new(description)))
    }

    /// The client has sent LoginComplete.
    pub(super) fn materialise(&mut self, who: Guid) -> Option<()> {
        let player = self.players.get_mut(&who)?;
        let Presence::PortalSpace { .. } = player.presence else { return None };
        player.presence = Presence::Present;
        self.set_state(who, PRESENT)
    }

    /// Plays the character out of the world. The client's place in `leaving` tells the lobby.
    pub(crate) fn log_off(&mut self, who: Guid) -> Option<()> {
        let player = self.players.get_mut(&who).filter(|p| p.presence != Presence::Leaving)?;
        (player.presence, player.walk, player.attack) = (Presence::Leaving, None, None);
        self.leaving.extend(player.client);
        self.set_state(who, PRESENT);
        self.things.get_mut(&who)?.stance = MotionCommand::NON_COMBAT;
        let length = self.perform_action(who, MotionCommand::LOG_OUT)?;
        self.after_for(who, length, move |world| world.remove_player(who))
    }

    /// Logs off a character whose client has gone, so that a later session hears none of it.
    pub(crate) fn abandon(&mut self, who: Guid) -> Option<()> {
        self.players.get_mut(&who)?.client = None;
        self.log_off(who)
    }

    /// Logs off a character whose client's clock is wrong.
    pub(crate) fn expel(&mut self, who: Guid) -> Option<()> {
        self.notice(who, "TimeSync: client speed error".into());
        self.log_off(who)
    }

    fn remove_player(&mut self, who: Guid) -> Option<()> {
        let (position, character) = (self.position(who)?, self.characters.get_mut(&who)?);
        let health = &mut self.things.get_mut(&who)?.health;
        character.position = if health.current == 0 { character.home } else { position };
        health.current = health.current.max(1);
        self.despawn(who);
        self.players.remove(&who);
        self.leave_society(who)
    }

    pub(super) fn teleport(&mut self, who: Guid, to: Position) -> Option<()> {
        self.cancel_walk(who);
        self.end_attack(who);
        let player = self.players.get_mut(&who).filter(|p| p.presence != Presence::Leaving)?;
        player.presence = Presence::PortalSpace { since: self.now };
        (player.leap, player.report) = (None, None);
        let thing = self.things.get_mut(&who)?;
        (thing.place, thing.velocity) = (Place::World(to), None);
        let teleport = thing.sequences.teleport.advance();
        self.physics.teleport(who, to);
        self.send(who, &ServerMessage::PlayerTeleport { teleport });
        self.broadcast_position(who);
        self.set_state(who, first_state(&Behaviour::Player));
        self.broadcast_position(who);
        self.show_to_all(who);
        let new = self.look_around(who)?;
        self.after_for(who, INTRODUCTION_DELAY, move |world| {
            for object in new {
                world.introduce(who, object);
            }
            Some(())
        })
    }

    pub(super) fn tick_player(&mut self, who: Guid) -> Option<()> {
        let (now, player) = (self.now, self.players.get_mut(&who)?);
        let due = |timer: &mut f64, interval| (now >= *timer).then(|| *timer = now + interval);
        let ages = due(&mut player.next_age, AGE_INTERVAL).is_some();
        let beats = due(&mut player.next_heartbeat, HEARTBEAT).is_some();
        let can_act = player.can_act();
        if matches!(player.presence, Presence::PortalSpace { since } if now - since > PORTAL_SPACE_LIMIT)
        {
            return self.log_off(who);
        }
        if ages {
            self.grow_older(who);
        }
        if beats {
            self.forget_what_is_due(who);
        }
        if beats && can_act {
            self.age_enchantments(who, HEARTBEAT);
            self.recover(who);
        }
        self.accept_report(who);
        self.tick_walk(who);
        self.tick_trade(who);
        self.tick_attack(who)
    }

    fn grow_older(&mut self, who: Guid) -> Option<()> {
        let character = self.characters.get_mut(&who)?;
        character.age = character.age.saturating_add(AGE_INTERVAL as i32);
        let age = character.age;
        self.send_int(who, who, IntProperty::AGE, age)
    }

    fn recover(&mut self, who: Guid) -> Option<()> {
        for id in [VitalId::HEALTH, VitalId::STAMINA, VitalId::MANA] {
            let gain = (self.vital(who, id)?.max as f32 * RECOVERY).ceil() as i32;
            self.change_vital(who, id, gain);
        }
        Some(())
    }

    pub(super) fn vital(&mut self, guid: Guid, id: VitalId) -> Option<&mut Pool> {
        Some(match id {
            VitalId::HEALTH => &mut self.things.get_mut(&guid)?.health,
            VitalId::STAMINA => &mut self.characters.get_mut(&guid)?.stamina,
            _ => &mut self.characters.get_mut(&guid)?.mana,
        })
    }

    /// Adds to a vital, within its bounds, and tells those concerned. Gives the size of the change.
    pub(super) fn change_vital(&mut self, guid: Guid, id: VitalId, by: i32) -> Option<u32> {
        let pool = self.vital(guid, id)?;
        let (before, current) =
            (pool.current, pool.current.saturating_add_signed(by).min(pool.max));
        pool.current = current;
        if current != before {
            let sequence = self.count(guid, Counter::Vital(id.0))?;
            self.send(guid, &ServerMessage::CurrentVital { sequence, id, current });
            self.show_vitals_to_fellows(guid);
            if id == VitalId::HEALTH {
                self.show_health(guid);
            }
        }
        Some(current.abs_diff(before))
    }

    pub(super) fn is_busy(&self, who: Guid) -> bool {
        self.players.get(&who).is_none_or(|player| player.doomed || self.now < player.busy_until)
    }

    /// Keeps a player busy for `seconds`, then goes on unless they have died or begun to leave.
    pub(super) fn busy_then(
        &mut self,
        who: Guid,
        seconds: f64,
        task: impl FnOnce(&mut Self) -> Option<()> + Send + 'static,
        interrupted: GameEvent,
    ) -> Option<()> {
        self.players.get_mut(&who)?.busy_until = self.now + seconds;
        self.after_for(who, seconds, move |world| {
            if world.players.get(&who)?.can_act() {
                task(world)
            } else {
                world.event(who, interrupted)
            }
        })
    }
}
