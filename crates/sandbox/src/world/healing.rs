//! Healing kits. They need no skill and never fail.

use portalspace_base::Guid;
use portalspace_protocol::message::{GameEvent, IntProperty, VitalId, WeenieError};

use super::{World, refusal};
use crate::{motion, world_file::Range};

/// How much health one point of the healer's stamina restores.
const HEALTH_PER_STAMINA: u32 = 5;

impl World {
    pub(super) fn begin_healing(
        &mut self,
        who: Guid,
        kit: Guid,
        heals: Range,
        patient: Guid,
    ) -> Option<()> {
        if !self.is_vulnerable(patient) {
            return self.use_done(who, refusal::CANNOT_HEAL);
        }
        let health = self.things.get(&patient)?.health;
        if health.current == health.max {
            self.complain_of(who, refusal::AT_FULL_HEALTH, self.name(patient)?);
            return self.use_done(who, WeenieError::NONE);
        }
        let gesture = if patient == who { motion::HEAL_SELF } else { motion::HEAL_OTHER };
        let length = self.perform_action(who, gesture)?;
        let finish = move |world: &mut Self| {
            world.heal(who, kit, heals, patient);
            world.use_done(who, WeenieError::NONE);
            world.stand_ready(who)
        };
        self.busy_then(who, length, finish, GameEvent::UseDone { error: WeenieError::NONE })
    }

    fn heal(&mut self, who: Guid, kit: Guid, heals: Range, patient: Guid) -> Option<()> {
        if !self.has_at_hand(who, kit) || !self.is_vulnerable(patient) {
            return None;
        }
        let uses = self.things.get_mut(&kit)?.uses_left.as_mut()?;
        *uses = uses.saturating_sub(1);
        let (left, rolled) = (*uses, self.roll(heals) as i32);
        let gain = self.change_vital(patient, VitalId::HEALTH, rolled)?;
        self.change_vital(who, VitalId::STAMINA, -((gain / HEALTH_PER_STAMINA) as i32));

        let whom = if patient == who { "yourself".into() } else { self.name(patient)? };
        let rest = match left {
            0 => "is used up".into(),
            1 => "has 1 use left".into(),
            _ => format!("has {left} uses left"),
        };
        let name = self.name(kit)?;
        self.notice(who, format!("You heal {whom} for {gain} points. Your {name} {rest}."));
        self.send_int(who, kit, IntProperty::USES_LEFT, left.into());
        if patient != who {
            self.notice(patient, format!("{} heals you for {gain} points.", self.name(who)?));
        }
        if left == 0 {
            self.consume(who, kit);
        }
        Some(())
    }
}
