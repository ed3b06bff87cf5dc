//! Using, taking and giving: one request, at the click. From afar the server walks the player there
//! and acts on arrival; any MoveToState before that cancels it.

use portalspace_base::{Guid, shortest_turn};
use portalspace_physics::{Goal, MoveParams, MoveResult};
use portalspace_protocol::message::{Action, GameEvent, Usability, WeenieError};

use super::{Session, magic::Casting};
use crate::{ChatKind, Event, Object, Trace};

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

#[derive(Default)]
pub(super) struct Interaction {
    /// The item that the next click will be used on.
    pub(super) tool: Option<Guid>,
    armed_at: f64,
    errand: Option<Errand>,
    /// How many UseDone events are due. Each request gets one, even one that has been replaced.
    answers_due: u32,
    last_asked: f64,
    abandoned_at: Option<f64>,
    status: Option<String>,
    status_until: f64,
}

struct Errand {
    request: Request,
    /// What must be within reach.
    target: Guid,
    name: String,
    /// With its article.
    the_name: String,
    stage: Stage,
    /// The server has ordered a walk. ACE orders none to the vendor that was last used.
    walked: bool,
    since: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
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
enum Stage {
    /// In reach and turning to face it. Nothing has been sent.
    Turning,
    Approaching,
    Blocked,
    Acting,
}

impl Interaction {
    pub(super) fn is_pending(&self) -> bool {
        self.errand.is_some()
    }

    pub(super) fn abandon(&mut self, now: f64) {
        if self.errand.take().is_some() {
            (self.status, self.abandoned_at) = (None, Some(now));
        }
    }

    /// Notes a request that the server will end with UseDone.
    pub(super) fn expect_answer(&mut self, now: f64) {
        self.answers_due =
            if now - self.last_asked > ANSWER_LIMIT { 1 } else { self.answers_due + 1 };
        self.last_asked = now;
    }
}

impl Session {
    /// What the player is doing, or has just done.
    pub fn status(&self) -> Option<&str> {
        let interaction = &self.interaction;
        let current = interaction.errand.is_some()
            || interaction.tool.is_some()
            || self.now < interaction.status_until;
        interaction.status.as_deref().filter(|_| current)
    }

    /// Whether the next click chooses what to use an item on.
    pub fn is_targeting(&self) -> bool {
        self.interaction.tool.is_some()
    }

    /// Whether the player is among the things that the item in hand can be used on.
    pub fn is_targeting_self(&self) -> bool {
        self.interaction
            .tool
            .and_then(|tool| self.world.get(tool))
            .is_some_and(Object::works_on_user)
    }

    pub(super) fn start_targeting(&mut self, tool: Guid, the_name: &str) {
        (self.interaction.tool, self.interaction.armed_at) = (Some(tool), self.now);
        let hint = match self.is_targeting_self() {
            true => " For yourself, click your body or your vitals.",
            false => "",
        };
        self.set_status(format!("Use {the_name} on what?{hint}"));
        self.interaction.status_until = self.now;
    }

    pub(super) fn use_on(&mut self, tool: Guid, target: Guid) {
        let Some(object) = self.world.get(tool) else { return };
        if let Some(spell) = object.own_spell() {
            self.begin_cast(Casting { spell, wand: Some(tool), target: Some(target) });
        } else if tool == target && !object.usability().target().contains(Usability::ON_ITSELF) {
            self.start_targeting(tool, &object.the_name());
        } else if !self.asks_first(&Action::UseWithTarget { object: tool, target }) {
            self.request(Request::UseOn { tool, target });
        }
    }

    pub(super) fn request(&mut self, request: Request) {
        let (Request::Use(target)
        | Request::UseOn { target, .. }
        | Request::Take { item: target, .. }
        | Request::Give { target, .. }
        | Request::Trade(target)) = request;
        let Some(object) = self.world.get(target) else { return };
        let the_name = if target == self.player() { "yourself".into() } else { object.the_name() };
        let name = object.full_name();
        if self
            .interaction
            .errand
            .as_ref()
            .is_some_and(|errand| errand.request == request && errand.stage != Stage::Blocked)
        {
            return;
        }
        let bearing = self.bearing_to(target);
        if bearing.is_some() {
            self.halt();
            self.cancel_attack();
        }
        if bearing.is_some() || self.interaction.is_pending() {
            self.world.physics.cancel_move(self.player());
        }
        let in_reach = self.within_reach(target, 0.0);
        let stage = match bearing {
            Some(_) if !in_reach => Stage::Approaching,
            Some(degrees) if degrees.abs() > FACING => Stage::Turning,
            _ => Stage::Acting,
        };
        self.interaction.errand =
            Some(Errand { request, target, name, the_name, stage, walked: false, since: self.now });
        self.set_stage(stage);
        if stage == Stage::Turning {
            let goal = Goal::FaceObject { target, fallback: None };
            self.world.physics.move_to(self.player(), goal, &MoveParams::default(), 0.0);
        } else {
            self.send_request();
        }
    }

    pub(super) fn walk_ordered(&mut self) {
        self.interaction.errand.iter_mut().for_each(|errand| errand.walked = true);
        let withdrawn = self.interaction.abandoned_at.is_some_and(|at| self.now - at < CROSSING)
            || self.combat.is_being_cancelled();
        match self.stage() {
            // The server may find the player out of reach when we did not.
            Some(Stage::Acting | Stage::Blocked) => self.set_stage(Stage::Approaching),
            // The order crossed with our cancelling, and no other will come to stop the walk.
            None if withdrawn && !self.combat.is_swinging() => {
                self.world.physics.cancel_move(self.player())
            }
            _ => {}
        }
    }

    pub(super) fn walk_blocked(&mut self) {
        if self.stage() == Some(Stage::Approaching) {
            self.set_stage(Stage::Blocked);
        }
    }

    pub(super) fn move_ended(&mut self, result: MoveResult) {
        if result != MoveResult::Arrived {
            return;
        }
        // At once, so that the server need not wait up to a second to see that we are there.
        self.report_position_if_changed();
        match self.stage() {
            Some(Stage::Turning) => self.finish_turn(),
            Some(Stage::Approaching | Stage::Blocked) => self.set_stage(Stage::Acting),
            Some(Stage::Acting) | None => {}
        }
    }

    pub(super) fn update_interaction(&mut self) {
        if self.now - self.interaction.armed_at > ARMED_LIMIT {
            self.interaction.tool = None;
        }
        let Some(errand) = &self.interaction.errand else { return };
        let waited = self.now - errand.since;
        let turning = self.world.player_body().is_some_and(|body| body.is_moving_to());
        if errand.stage != Stage::Acting && self.world.position(errand.target).is_none() {
            let text = format!("{} is gone", errand.name);
            self.end_errand(text);
        } else if errand.stage == Stage::Turning && (waited > TURN_LIMIT || !turning) {
            self.finish_turn();
        } else if waited > ANSWER_LIMIT {
            self.end_errand("The server did not answer".into());
        }
    }

    /// UseDone(0) ends cancelled and timed-out uses too, so the outcome is judged by where we stand.
    pub(super) fn hear_outcome(&mut self, event: &GameEvent) {
        if matches!(event, GameEvent::UseDone { .. }) {
            self.interaction.answers_due = self.interaction.answers_due.saturating_sub(1);
        }
        match (self.sent_request(), event) {
            (Some(Request::Use(_) | Request::UseOn { .. }), &GameEvent::UseDone { error })
                if self.interaction.answers_due == 0 =>
            {
                self.conclude(error != WeenieError::NONE);
                // This code has no words of its own, and is all that ACE says when a tool refuses.
                if error == WeenieError::ACTION_CANCELLED
                    && let Some(text) = self.interaction.status.clone()
                {
                    self.log(ChatKind::Error, text + ".");
                }
            }
            (Some(Request::Trade(_)), GameEvent::RegisterTrade { .. }) => self.conclude(false),
            (Some(Request::Trade(_)), GameEvent::WeenieError { .. }) => self.conclude(true),
            _ => {}
        }
    }

    /// The server has moved an item, or refused to.
    pub(super) fn hear_move(&mut self, moved: Guid, refused: bool) {
        if let Some(Request::Take { item, .. } | Request::Give { item, .. }) = self.sent_request()
            && *item == moved
        {
            self.conclude(refused);
        }
    }

    fn sent_request(&self) -> Option<&Request> {
        let errand = self.interaction.errand.as_ref();
        errand.filter(|errand| errand.stage != Stage::Turning).map(|errand| &errand.request)
    }

    fn conclude(&mut self, refused: bool) {
        let Some(errand) = &self.interaction.errand else { return };
        let there = errand.stage == Stage::Acting
            || !errand.walked
            || self.within_reach(errand.target, REACH_SLACK);
        let last_word = if there && refused {
            match errand.request {
                Request::Give { .. } => format!("{} did not take it", errand.name),
                Request::Trade(_) => format!("Could not trade with {}", errand.name),
                Request::Take { .. } => format!("Could not pick up {}", errand.the_name),
                Request::Use(_) => format!("Could not use {}", errand.the_name),
                Request::UseOn { tool, .. } => {
                    format!("Could not use {} on {}", self.the_tool(tool), errand.the_name)
                }
            }
        } else if there {
            self.describe(errand, Stage::Acting)
        } else if self.now - errand.since > SERVER_GIVES_UP {
            format!("Could not reach {}: the server gave up", errand.name)
        } else {
            format!("Did not reach {}", errand.name)
        };
        self.end_errand(last_word);
    }

    fn stage(&self) -> Option<Stage> {
        self.interaction.errand.as_ref().map(|errand| errand.stage)
    }

    fn finish_turn(&mut self) {
        self.set_stage(Stage::Acting);
        self.send_request();
    }

    fn send_request(&mut self) {
        // The server measures the reach, and the turn that it waits for, from our last report.
        self.report_position_if_changed();
        let Some(errand) = &mut self.interaction.errand else { return };
        errand.since = self.now;
        let action = match errand.request.clone() {
            Request::Use(object) => Action::Use { object },
            Request::UseOn { tool, target } => Action::UseWithTarget { object: tool, target },
            Request::Take { item, action } | Request::Give { item, action, .. } => {
                return self.ask_to_move(item, action);
            }
            Request::Trade(partner) => {
                return self.out.act(Action::OpenTradeNegotiations { partner });
            }
        };
        self.interaction.expect_answer(self.now);
        self.out.act(action);
    }

    fn end_errand(&mut self, last_word: String) {
        self.set_status(last_word);
        self.interaction.status_until = self.now + LINGER;
        let Some(Errand { target, stage, .. }) = self.interaction.errand.take() else { return };
        self.out.trace(Trace::Interaction, target, format_args!("ended while {stage:?}"));
        if stage != Stage::Acting {
            // The server sends nothing to stop a walk.
            self.world.physics.cancel_move(self.player());
        }
    }

    fn set_stage(&mut self, stage: Stage) {
        let Some(errand) = self.interaction.errand.take() else { return };
        self.out.trace(Trace::Interaction, errand.target, format_args!("{stage:?}"));
        self.set_status(self.describe(&errand, stage));
        self.interaction.errand = Some(Errand { stage, ..errand });
    }

    fn set_status(&mut self, text: String) {
        if self.status() != Some(&text) {
            self.out.events.push_back(Event::Status(text.clone()));
        }
        self.interaction.status = Some(text);
    }

    fn describe(&self, errand: &Errand, stage: Stage) -> String {
        let Errand { name, the_name, .. } = errand;
        match (stage, &errand.request) {
            (Stage::Approaching, _) => format!("Approaching {name}"),
            (Stage::Blocked, _) => format!("The way to {name} is blocked"),
            (_, Request::Take { .. }) => format!("Picking up {the_name}"),
            (_, Request::Give { .. }) => format!("Giving it to {name}"),
            (_, Request::Trade(_)) => format!("Trading with {name}"),
            (_, Request::Use(_)) => format!("Using {the_name}"),
            (_, &Request::UseOn { tool, .. }) => {
                format!("Using {} on {the_name}", self.the_tool(tool))
            }
        }
    }

    fn the_tool(&self, tool: Guid) -> String {
        self.world.get(tool).map_or_else(|| "the item".into(), Object::the_name)
    }

    /// Edge to edge, as the server measures it. What has no body is in a pack, and so at hand.
    fn within_reach(&self, target: Guid, slack: f32) -> bool {
        let (Some(player), Some(object)) = (self.world.player_body(), self.world.get(target))
        else {
            return false;
        };
        match self.body(target) {
            Some(body) => player.edge_distance(body) <= object.use_radius() + slack,
            None => object.reported_position().is_none(),
        }
    }

    /// Degrees to turn to face an object in the world.
    fn bearing_to(&self, target: Guid) -> Option<f32> {
        let here = self.world.position(self.player()).filter(|_| target != self.player())?;
        let towards = here.offset_to(&self.world.position(target)?);
        Some(shortest_turn(towards.x.atan2(towards.y).to_degrees() - here.frame.heading()))
    }
}
