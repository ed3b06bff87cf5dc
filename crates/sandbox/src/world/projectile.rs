//! Arrows and bolts. A client is told how one starts and that it has ended, and nothing between.

use glam::{Quat, Vec3};
use portalspace_base::{Frame, Guid, Position};
use portalspace_protocol::message::PhysicsState;

use super::{World, announce::Script, death::Blow, movement::GRAVITY};

const BOLT: PhysicsState = PhysicsState::from_bits_retain(0x2_8B48);
const ARROW: PhysicsState = PhysicsState::from_bits_retain(0x2_0748);
const SPENT: PhysicsState = PhysicsState::from_bits_retain(0x12_8374);
/// How far up its shooter it starts, and up its target it is aimed.
const AIM_HEIGHT: f32 = 2.0 / 3.0;
/// The room left between it and its shooter, in metres.
const CLEARANCE: f32 = 0.1;
/// How long it flies without hitting anything, and how long it stays when spent, in seconds.
const LIFE: f64 = 5.0;

pub(super) struct Projectile {
    /// `None` once it is spent.
    blow: Option<Blow>,
}

impl World {
    pub(super) fn launch(
        &mut self,
        blow: Blow,
        target: Guid,
        kind: &str,
        speed: f32,
    ) -> Option<()> {
        let (from, offset) = (self.position(blow.attacker)?, self.offset(blow.attacker, target)?);
        let (shooter, aim) = (self.things.get(&blow.attacker)?, self.things.get(&target)?.height());
        let (radius, height) = (shooter.radius(), shooter.height());
        let guid = self.make_of_kind(kind)?;
        let thing = self.things.get_mut(&guid)?;

        // A target at arm's length must not end up behind the muzzle.
        let ahead = (radius + thing.radius() + CLEARANCE).min(offset.length() / 2.0 + CLEARANCE);
        let muzzle =
            offset.with_z(0.0).normalize_or(Vec3::Y) * ahead + Vec3::Z * height * AIM_HEIGHT;
        let path = offset + Vec3::Z * aim * AIM_HEIGHT - muzzle;
        let mut velocity = path.normalize_or(Vec3::Y) * speed;
        if !blow.is_magic() {
            velocity -= GRAVITY * path.length() / speed / 2.0;
        }
        thing.state = if blow.is_magic() { BOLT } else { ARROW };
        (thing.velocity, thing.movement) = (Some(velocity), None);

        let rotation = Quat::from_rotation_arc(Vec3::Y, velocity.normalize_or(Vec3::Y));
        let start =
            Position { frame: Frame { origin: from.frame.origin + muzzle, rotation }, ..from };
        self.projectiles.insert(guid, Projectile { blow: Some(blow) });
        self.spawn(guid, self.physics.locate(&start).unwrap_or(start));
        if blow.is_magic() {
            self.effect(guid, Script::Launch);
        }
        self.after_for(guid, LIFE, move |world| world.land_projectile(guid, None))
    }

    /// Does nothing unless `guid` is a projectile in flight.
    pub(super) fn land_projectile(&mut self, guid: Guid, hit: Option<Guid>) -> Option<()> {
        let projectile = self.projectiles.get_mut(&guid)?;
        let blow = projectile.blow.take_if(|blow| hit != Some(blow.attacker))?;
        self.physics.remove(guid);
        let monster = hit.filter(|hit| self.monsters.contains_key(hit));
        if blow.is_magic() {
            self.set_state(guid, SPENT);
            self.effect(guid, Script::Explode);
            self.broadcast_velocity(guid, Vec3::ZERO);
            self.after_for(guid, LIFE, move |world| world.destroy(guid));
        } else {
            self.destroy(guid);
            // As in ACE, a bolt that goes astray needs no words, since it is seen to burst.
            if monster.is_none() {
                self.notice(blow.attacker, "Your shot hit something in the way.".into());
            }
        }
        self.land_blow(blow, monster?)
    }
}
