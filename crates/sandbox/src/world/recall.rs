//! Recalls: to the lifestone and to the marketplace. Nobody has a house or a hometown to go to.

use portalspace_base::{Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{ChatType, GameEvent, ServerMessage, VitalId, WeenieError};

use super::{World, refusal};
use crate::motion;

/// How far a player can move during a recall, in metres.
const SLACK: f32 = 8.0;

impl World {
    pub(super) fn recall_to_lifestone(&mut self, who: Guid) -> Option<()> {
        if !self.is_busy(who) {
            self.halve(who, VitalId::MANA);
        }
        let home = self.characters.get(&who)?.home;
        self.recall(who, "lifestone", home, MotionCommand::LIFESTONE_RECALL)
    }

    pub(super) fn recall_to_marketplace(&mut self, who: Guid) -> Option<()> {
        self.recall(who, "marketplace", self.marketplace, motion::MARKETPLACE_RECALL)
    }

    /// Refuses a recall to a place of the player's allegiance, with `lack` if they are in one.
    pub(super) fn refuse_recall(&mut self, who: Guid, lack: WeenieError) -> Option<()> {
        let is_sworn = !self.allegiance_of(who).is_empty();
        self.complain(who, if is_sworn { lack } else { refusal::NO_ALLEGIANCE })
    }

    fn recall(
        &mut self,
        who: Guid,
        name: &str,
        to: Position,
        gesture: MotionCommand,
    ) -> Option<()> {
        if self.is_busy(who) {
            return self.complain(who, WeenieError::TOO_BUSY);
        }
        self.make_peace(who);
        let text = format!("{} is recalling to the {name}.", self.name(who)?);
        self.aloud(who, &ServerMessage::SystemChat { text, chat_type: ChatType::RECALL });
        let (from, length) = (self.position(who)?, self.perform_action(who, gesture)?);
        let failed = GameEvent::WeenieError { error: WeenieError::MOVED_TOO_FAR };
        let interrupted = failed.clone();
        let finish = move |world: &mut Self| {
            if from.offset_to(&world.position(who)?).length() > SLACK {
                return world.event(who, failed);
            }
            world.teleport(who, to)
        };
        self.busy_then(who, length, finish, interrupted)
    }
}
