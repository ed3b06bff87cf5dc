//! Using, taking and giving: one request, at the click. From afar the server walks the player there
//! and acts on arrival; any MoveToState before that cancels it.

use portalspace_base::{Guid, shortest_turn};
use portalspace_physics::{Goal, MoveParams};
use portalspace_protocol::message::{Action, GameEvent, WeenieError};

use super::reports::PositionReports;
use crate::{
    ChatKind, Event, Failure, FailureReason, Object, Trace,
    context::{Context, MoveAnswer},
    world::World,
};

/// Degrees off the target within which there is no need to turn.
const FACING: f32 = 5.0;
/// All in seconds. A turn that cannot finish must not lose the request.
const TURN_LIMIT: f64 = 5.0;
/// ACE gives up on a walk after 15 s, and says no more than it would for a success.
const SERVER_GIVES_UP: f64 = 14.5;
/// After this, an answer is not coming.
const ANSWER_LIMIT: f64 = 20.0;
/// A tool that has waited this long for its target is put down, so that a later click is no use of it.
const ARMED_LIMIT: f64 = 10.0;
/// How long the last status stays up, so that a quick one can be read.
const LINGER: f64 = 2.0;
/// How long after we give a request up its order to walk may still arrive.
const CROSSING: f64 = 3.0;
/// Metres beyond the use radius at which an answer still means that the player got there.
const REACH_SLACK: f32 = 0.5;

/// The armed tool, the pending use, and the status line that tells of them.
#[derive(Default)]
pub(super) struct Interaction {
    /// The item that the next click will be used on, and since when.
    armed: Option<(Guid, f64)>,
    pending: Option<PendingUse>,
    abandoned_at: Option<f64>,
    status: Option<String>,
    status_until: f64,
}

struct PendingUse {
    request: Request,
    /// The target's, which may be gone by the time that the outcome is told.
    name: String,
    /// With its article.
    the_name: String,
    progress: Progress,
    /// The server has ordered a walk. ACE orders none to the vendor that was last used.
    walked: bool,
    since: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Use(Guid),
    UseOn {
        tool: Guid,
        target: Guid,
    },
    /// `action` moves the item, and the answer to it is the end.
    Take {
        item: Guid,
        action: Action,
    },
    Give {
        item: Guid,
        target: Guid,
        action: Action,
    },
    Trade(Guid),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    /// The player is in reach and turning to face the target. Nothing has been sent.
    Turning,
    Approaching,
    Blocked,
    Acting,
}

impl Request {
    /// What must be within reach.
    pub(super) fn target(&self) -> Guid {
        let (Self::Use(target)
        | Self::UseOn { target, .. }
        | Self::Take { item: target, .. }
        | Self::Give { target, .. }
        | Self::Trade(target)) = *self;
        target
    }

    fn action(&self) -> Action {
        match self.clone() {
            Self::Use(object) => Action::Use { object },
            Self::UseOn { tool, target } => Action::UseWithTarget { object: tool, target },
            Self::Take { action, .. } | Self::Give { action, .. } => action,
            Self::Trade(partner) => Action::OpenTradeNegotiations { partner },
        }
    }
}

impl Interaction {
    pub(super) fn status(&self, now: f64) -> Option<&str> {
        let current = self.pending.is_some() || self.armed.is_some() || now < self.status_until;
        self.status.as_deref().filter(|_| current)
    }

    pub(super) fn tool(&self) -> Option<Guid> {
        self.armed.map(|(tool, _)| tool)
    }

    pub(super) fn target(&self) -> Option<Guid> {
        self.sent_request().map(Request::target)
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether `request` is the one under way, so that asking for it again should change nothing.
    pub(super) fn is_doing(&self, request: &Request) -> bool {
        self.pending
            .as_ref()
            .is_some_and(|it| it.request == *request && it.progress != Progress::Blocked)
    }

    pub(super) fn was_just_abandoned(&self, now: f64) -> bool {
        self.abandoned_at.is_some_and(|at| now - at < CROSSING)
    }

    pub(super) fn arm(&mut self, tool: Guid, cx: &mut Context) {
        let Some(object) = cx.world.get(tool) else { return };
        let hint = match object.works_on_user() {
            true => " For yourself, select your body or your vitals.",
            false => "",
        };
        self.set_status(format!("Use {} on what?{hint}", object.the_name()), cx);
        (self.armed, self.status_until) = (Some((tool, cx.now)), cx.now);
    }

    pub(super) fn disarm(&mut self) -> Option<Guid> {
        self.armed.take().map(|(tool, _)| tool)
    }

    pub(super) fn begin(
        &mut self,
        request: Request,
        reports: &mut PositionReports,
        cx: &mut Context,
    ) {
        let (target, player) = (request.target(), cx.world.player);
        let Some(object) = cx.world.get(target) else { return };
        let the_name = if target == player { "yourself".into() } else { object.the_name() };
        let progress = match bearing_to(target, &cx.world) {
            Some(_) if !is_within_reach(target, 0.0, &cx.world) => Progress::Approaching,
            Some(degrees) if degrees.abs() > FACING => Progress::Turning,
            _ => Progress::Acting,
        };
        let (name, since) = (object.full_name(), cx.now);
        self.pending = Some(PendingUse { request, name, the_name, progress, walked: false, since });
        self.set_progress(progress, cx);
        if progress == Progress::Turning {
            let goal = Goal::FaceObject { target, fallback: None };
            cx.world.physics.move_to(player, goal, &MoveParams::default(), 0.0);
        } else {
            self.send(reports, cx);
        }
    }

    pub(super) fn abandon(&mut self, now: f64) {
        if self.pending.take().is_some() {
            (self.status, self.abandoned_at) = (None, Some(now));
        }
    }

    pub(super) fn walk_ordered(&mut self, cx: &mut Context) {
        let Some(pending) = &mut self.pending else { return };
        pending.walked = true;
        // The server may find the player out of reach when we did not.
        if matches!(pending.progress, Progress::Acting | Progress::Blocked) {
            self.set_progress(Progress::Approaching, cx);
        }
    }

    pub(super) fn walk_blocked(&mut self, cx: &mut Context) {
        if self.progress() == Some(Progress::Approaching) {
            self.set_progress(Progress::Blocked, cx);
        }
    }

    /// The player's walk or turn has arrived.
    pub(super) fn walk_ended(&mut self, reports: &mut PositionReports, cx: &mut Context) {
        let Some(before) = self.progress().filter(|&it| it != Progress::Acting) else { return };
        self.set_progress(Progress::Acting, cx);
        if before == Progress::Turning {
            self.send(reports, cx);
        }
    }

    pub(super) fn update(&mut self, reports: &mut PositionReports, cx: &mut Context) {
        self.armed.take_if(|(_, since)| cx.now - *since > ARMED_LIMIT);
        let Some(pending) = &self.pending else { return };
        let (waited, gone) =
            (cx.now - pending.since, cx.world.position(pending.request.target()).is_none());
        let turning = cx.world.player_body().is_some_and(|body| body.is_moving_to());
        if pending.progress != Progress::Acting && gone {
            self.fail(format!("{} is gone", pending.name), cx);
        } else if pending.progress == Progress::Turning && (waited > TURN_LIMIT || !turning) {
            self.walk_ended(reports, cx);
        } else if waited > ANSWER_LIMIT {
            cx.out.fail(FailureReason::Unanswered);
            self.end("The server did not answer".into(), cx);
        }
    }

    pub(super) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        match (self.sent_request(), event) {
            (Some(Request::Use(_) | Request::UseOn { .. }), &GameEvent::UseDone { error })
                if !cx.requests.awaits_use_done() =>
            {
                self.conclude(error != WeenieError::NONE, cx);
                // This code has no words of its own, and is all that ACE says when a tool refuses.
                if let Some(text) = &self.status
                    && error == WeenieError::ACTION_CANCELLED
                {
                    cx.out.log(ChatKind::Error, format!("{text}."));
                }
            }
            (Some(Request::Trade(_)), GameEvent::RegisterTrade { .. }) => self.conclude(false, cx),
            (Some(Request::Trade(_)), GameEvent::WeenieError { .. }) => self.conclude(true, cx),
            _ => {}
        }
    }

    pub(super) fn handle_move(&mut self, answer: MoveAnswer, cx: &mut Context) {
        if let Some(Request::Take { item, .. } | Request::Give { item, .. }) = self.sent_request()
            && *item == answer.item
        {
            self.conclude(answer.refused, cx);
        }
    }

    fn progress(&self) -> Option<Progress> {
        self.pending.as_ref().map(|pending| pending.progress)
    }

    fn sent_request(&self) -> Option<&Request> {
        let pending = self.pending.as_ref();
        pending.filter(|it| it.progress != Progress::Turning).map(|it| &it.request)
    }

    fn send(&mut self, reports: &mut PositionReports, cx: &mut Context) {
        // The server measures the reach, and the turn that it waits for, from our last report.
        reports.report_if_changed(cx);
        if let Some(pending) = &mut self.pending {
            pending.since = cx.now;
            cx.send_confirmed(pending.request.action());
        }
    }

    /// UseDone(0) ends cancelled and timed-out uses too, so the outcome is judged by where we stand.
    fn conclude(&mut self, refused: bool, cx: &mut Context) {
        let Some(pending) = &self.pending else { return };
        let there = pending.progress == Progress::Acting
            || !pending.walked
            || is_within_reach(pending.request.target(), REACH_SLACK, &cx.world);
        let last_word = if there && refused {
            pending.describe_refusal(&cx.world)
        } else if there {
            pending.describe(Progress::Acting, &cx.world)
        } else if cx.now - pending.since > SERVER_GIVES_UP {
            format!("Could not reach {}: the server gave up", pending.name)
        } else {
            format!("Did not reach {}", pending.name)
        };
        if there && !refused { self.end(last_word, cx) } else { self.fail(last_word, cx) }
    }

    fn fail(&mut self, last_word: String, cx: &mut Context) {
        cx.out.fail(Failure::refusal(last_word.clone()));
        self.end(last_word, cx);
    }

    fn end(&mut self, last_word: String, cx: &mut Context) {
        self.set_status(last_word, cx);
        self.status_until = cx.now + LINGER;
        let Some(PendingUse { request, progress, .. }) = self.pending.take() else { return };
        cx.out.trace(
            Trace::Interaction,
            request.target(),
            format_args!("ended while {progress:?}"),
        );
        if progress != Progress::Acting {
            // The server sends nothing to stop a walk.
            cx.world.physics.cancel_move(cx.world.player);
        }
    }

    fn set_progress(&mut self, progress: Progress, cx: &mut Context) {
        let Some(pending) = self.pending.take() else { return };
        cx.out.trace(Trace::Interaction, pending.request.target(), format_args!("{progress:?}"));
        self.set_status(pending.describe(progress, &cx.world), cx);
        self.pending = Some(PendingUse { progress, ..pending });
    }

    fn set_status(&mut self, text: String, cx: &mut Context) {
        if self.status(cx.now) != Some(&text) {
            cx.out.events.push_back(Event::Status(text.clone()));
        }
        self.status = Some(text);
    }
}

impl PendingUse {
    fn describe(&self, progress: Progress, world: &World) -> String {
        let Self { name, the_name, .. } = self;
        match (progress, &self.request) {
            (Progress::Approaching, _) => format!("Approaching {name}"),
            (Progress::Blocked, _) => format!("The way to {name} is blocked"),
            (_, Request::Take { .. }) => format!("Picking up {the_name}"),
            (_, Request::Give { .. }) => format!("Giving it to {name}"),
            (_, Request::Trade(_)) => format!("Trading with {name}"),
            (_, Request::Use(_)) => format!("Using {the_name}"),
            (_, &Request::UseOn { tool, .. }) => {
                format!("Using {} on {the_name}", the_tool(tool, world))
            }
        }
    }

    fn describe_refusal(&self, world: &World) -> String {
        let Self { name, the_name, .. } = self;
        match self.request {
            Request::Give { .. } => format!("{name} did not take it"),
            Request::Trade(_) => format!("Could not trade with {name}"),
            Request::Take { .. } => format!("Could not pick up {the_name}"),
            Request::Use(_) => format!("Could not use {the_name}"),
            Request::UseOn { tool, .. } => {
                format!("Could not use {} on {the_name}", the_tool(tool, world))
            }
        }
    }
}

fn the_tool(tool: Guid, world: &World) -> String {
    world.get(tool).map_or_else(|| "the item".into(), Object::the_name)
}

/// Edge to edge, as the server measures it. What has no body is in a pack, and so at hand.
fn is_within_reach(target: Guid, slack: f32, world: &World) -> bool {
    let (Some(player), Some(object)) = (world.player_body(), world.get(target)) else {
        return false;
    };
    match world.physics.body(target) {
        Some(body) => player.edge_distance(body) <= object.use_radius() + slack,
        None => object.reported_position().is_none(),
    }
}

/// The degrees that the player must turn to face an object in the world.
pub(super) fn bearing_to(target: Guid, world: &World) -> Option<f32> {
    let here = world.position(world.player).filter(|_| target != world.player)?;
    let towards = here.offset_to(&world.position(target)?);
    Some(shortest_turn(towards.x.atan2(towards.y).to_degrees() - here.frame.heading()))
}
