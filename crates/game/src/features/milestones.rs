//! Notices a newcomer's first deeds, for the guide. It knows kinds of thing and no places, so it
//! serves on any server.

use portalspace_base::{Guid, Position};
use portalspace_protocol::message::{GameEvent, PhysicsState, ServerMessage, WeenieError};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::activity::Activity;
use crate::{
    Class, Event,
    context::{Context, MoveAnswer},
};

/// The metres that count as a run.
const RUN_LENGTH: f32 = 3.0;
/// Seconds after the use of a door within which its opening is the player's doing.
const DOOR_SWING: f64 = 3.0;
/// Metres beyond an object's use radius within which the player is at it.
const REACH_SLACK: f32 = 2.0;
/// The same for one who is running. They are well past a portal by the time that the server hears of it.
const RUNNING_SLACK: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Milestone {
    Run,
    OpenDoor,
    Talk,
    PickUp,
    Kill,
    Portal,
}

#[derive(Default)]
pub(crate) struct Milestones {
    reached: Vec<Milestone>,
    /// Where the player was when they last began to steer.
    set_out_from: Option<Position>,
    /// What the player last used or took, and when that was last under way.
    last_used: Option<(Guid, f64)>,
}

impl Milestones {
    /// It must hear a message before the activity does, which forgets a use when it ends.
    pub(crate) fn handle_message(
        &mut self,
        message: &ServerMessage,
        moved: Option<MoveAnswer>,
        activity: &Activity,
        cx: &mut Context,
    ) {
        let target = activity.use_target();
        self.last_used = target.map(|guid| (guid, cx.now)).or(self.last_used);
        let slack = if self.set_out_from.is_some() { RUNNING_SLACK } else { REACH_SLACK };
        let is_at = |guid, class| {
            let reach = cx.world.get(guid).filter(|it| it.class() == class);
            let reach = reach.map(|it| it.use_radius() + slack);
            reach.zip(cx.world.distance(guid)).is_some_and(|(reach, metres)| metres <= reach)
        };
        let just_used =
            |guid| self.last_used.is_some_and(|(it, at)| it == guid && cx.now - at < DOOR_SWING);
        let taken = moved.filter(|answer| !answer.refused).map(|answer| answer.item);
        let milestone = match *message {
            _ if taken.is_some() && taken == target => Milestone::PickUp,
            ServerMessage::SetState { object, state, .. }
                if state.contains(PhysicsState::ETHEREAL)
                    && just_used(object)
                    && is_at(object, Class::Door) =>
            {
                Milestone::OpenDoor
            }
            ServerMessage::PlayerTeleport { .. }
                if cx.world.objects().any(|it| is_at(it.guid, Class::Portal)) =>
            {
                Milestone::Portal
            }
            ServerMessage::Event { ref event, .. } => match event {
                GameEvent::UseDone { error: WeenieError::NONE }
                    if target.is_some_and(|guid| is_at(guid, Class::Npc)) =>
                {
                    Milestone::Talk
                }
                GameEvent::KillerNotification { .. } => Milestone::Kill,
                _ => return,
            },
            _ => return,
        };
        self.reach(milestone, cx);
    }

    pub(crate) fn update(&mut self, activity: &Activity, cx: &mut Context) {
        let here = cx.world.position(cx.world.player).filter(|_| activity.is_steering(cx));
        self.set_out_from = here.map(|here| self.set_out_from.unwrap_or(here));
        if let Some((from, here)) = self.set_out_from.zip(here)
            && from.offset_to(&here).truncate().length() >= RUN_LENGTH
        {
            self.reach(Milestone::Run, cx);
        }
    }

    fn reach(&mut self, milestone: Milestone, cx: &mut Context) {
        if !self.reached.contains(&milestone) {
            self.reached.push(milestone);
            cx.out.events.push_back(Event::Milestone(milestone));
        }
    }
}
