//! Using one item on something else: the checks that all tools share, and which tool does what.

use portalspace_base::Guid;
use portalspace_protocol::message::WeenieError;

use super::{World, approach::Errand, describe::is_meant_for, refusal};
use crate::world_file::Behaviour;

impl World {
    pub(super) fn begin_use_on(&mut self, who: Guid, tool: Guid, target: Guid) -> Option<()> {
        self.cancel_walk(who);
        let is_own = target == who || self.has(who, target);
        if !self.has(who, tool) || !(is_own || self.knows(who, target)) {
            return self.use_done(who, WeenieError::NONE);
        }
        if self.is_on_table(who, tool) || target != who && self.is_on_table(who, target) {
            return self.use_done(who, refusal::BEING_TRADED);
        }
        if !is_meant_for(&self.kind(tool)?.behaviour, &self.kind(target)?.behaviour) {
            return self.refuse_pair(who, tool, target);
        }
        if self.is_busy(who) {
            self.use_done(who, WeenieError::TOO_BUSY)
        } else if is_own {
            self.use_on(who, tool, target)
        } else {
            self.approach(who, target, Errand::Apply(tool))
        }
    }

    /// Uses a tool on a target that is within reach.
    pub(super) fn use_on(&mut self, who: Guid, tool: Guid, target: Guid) -> Option<()> {
        // The player may have parted with the tool on the way there.
        let Some(kind) = self.kind(tool).filter(|_| self.has_at_hand(who, tool)) else {
            return self.use_done(who, WeenieError::NONE);
        };
        match &kind.behaviour {
            Behaviour::Key { opens } => self.try_key(who, opens, target),
            Behaviour::Ingredient(_) => self.begin_craft(who, tool, target),
            Behaviour::HealingKit { heals, .. } => self.begin_healing(who, tool, *heals, target),
            Behaviour::ManaStone { efficiency } => self.use_stone(who, tool, *efficiency, target),
            _ => self.refuse_pair(who, tool, target),
        }
    }

    fn refuse_pair(&mut self, who: Guid, tool: Guid, target: Guid) -> Option<()> {
        let text = format!("Cannot use the {} with the {}", self.name(tool)?, self.name(target)?);
        self.hint(who, text);
        self.use_done(who, WeenieError::NONE)
    }
}
