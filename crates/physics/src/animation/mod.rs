//! Turns motion commands into clips, and tracks which commands have yet to finish.
//!
//! A body is in one *style* (a stance) and loops one *cycle*. *Modifiers* add drift to the cycle, as
//! turning does to running. *Links* play once, between cycles or styles or as an *action*.

mod awaited;
mod sequence;
mod table;

use std::{collections::VecDeque, sync::Arc};

pub(crate) use awaited::first_animations;
use portalspace_base::Frame;
use portalspace_dat::Action;
pub(crate) use sequence::Clip;
use sequence::{Drift, Sequence};
use table::{Entry, Route, same_way};
pub(crate) use table::{Paced, Table};

use crate::{Model, MotionCommand};

/// A body this far behind its orders skips to the last.
const MAX_PENDING: usize = 96;

pub(crate) struct Animator {
    table: Option<Arc<Table>>,
    pub sequence: Sequence,
    style: MotionCommand,
    cycle: Paced,
    /// Newest first.
    modifiers: Vec<Paced>,
    drift: Drift,
    pending: VecDeque<Pending>,
    /// Links played so far towards the oldest pending command.
    links_done: usize,
    /// Actions that have ended, for the body to collect.
    pub ended: Vec<MotionCommand>,
}

struct Pending {
    command: MotionCommand,
    links: usize,
    /// No jumping until it has finished.
    rooted: bool,
}

impl Animator {
    pub(crate) fn new(model: &Model) -> Self {
        let style = model.table.as_ref().map_or(MotionCommand::NONE, |table| table.default_style);
        let rest = model.table.as_ref().map_or(MotionCommand::NONE, |table| table.rest(style));
        let mut animator = Self {
            table: model.table.clone(),
            sequence: Sequence::default(),
            style,
            cycle: Paced(rest, 1.0),
            modifiers: Vec::new(),
            drift: Drift::default(),
            pending: VecDeque::new(),
            links_done: 0,
            ended: Vec::new(),
        };
        let resting = model.table.as_ref().and_then(|table| table.own_cycle(style, rest));
        animator.sequence.push(resting.map_or(model.idle.as_slice(), Entry::clips), 1.0);
        animator.total_drift();
        animator
    }

    /// Starts a style, a cycle, an action or a modifier. False if the table has no such motion.
    pub(crate) fn start(&mut self, motion: Paced, rooted: bool) -> bool {
        let links = self.table.clone().and_then(|table| self.route(&table, motion));
        links.map(|links| self.await_links(motion.0, links, rooted)).is_some()
    }

    /// Ends a cycle or a modifier. False if it was not playing.
    pub(crate) fn stop(&mut self, command: MotionCommand) -> bool {
        let links = if command == self.cycle.0 {
            self.come_to_rest()
        } else if let Some(index) = self.modifiers.iter().position(|modifier| modifier.0 == command)
        {
            self.modifiers.remove(index);
            0
        } else {
            return false;
        };
        self.await_links(MotionCommand::READY, links, false);
        true
    }

    pub(crate) fn stop_all(&mut self, rooted: bool) {
        self.modifiers.clear();
        let links = self.come_to_rest();
        self.await_links(MotionCommand::READY, links, rooted);
    }

    /// Jumps to the cycle that was last asked for.
    pub(crate) fn skip_links(&mut self) {
        self.sequence.drop_links(usize::MAX);
        self.links_done = usize::MAX;
        self.retire();
    }

    pub(crate) fn advance(&mut self, seconds: f32, hooks: &mut Vec<Action>) -> Frame {
        self.sequence.advance(seconds, self.drift, hooks)
    }

    pub(crate) fn link_done(&mut self) {
        self.links_done += 1;
        self.retire();
    }

    /// Forgets the commands whose links have all been played.
    pub(crate) fn retire(&mut self) {
        while let Some(done) = self.pending.pop_front_if(|next| next.links <= self.links_done) {
            self.links_done -= done.links;
            self.ended.extend(Some(done.command).filter(|command| command.is_action()));
        }
        if self.pending.is_empty() {
            self.links_done = 0;
        }
    }

    pub(crate) fn style(&self) -> MotionCommand {
        self.style
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    pub(crate) fn is_rooted(&self) -> bool {
        self.pending.len() > 1 && self.pending[0].rooted
    }

    pub(crate) fn actions_pending(&self) -> usize {
        self.pending.iter().filter(|pending| pending.command.is_action()).count()
    }

    /// Queues a motion's clips, and says how many of them are links.
    fn route(&mut self, table: &Table, motion: Paced) -> Option<usize> {
        let Paced(command, speed) = motion;
        let rest = table.rest(self.style);
        // Turning or sidestepping on the spot counts as being at rest already.
        if command == self.style || command == rest && self.cycle.0.is_modifier() {
            return Some(0);
        }
        if command.is_style() {
            let cycle = table.own_cycle(command, rest)?;
            let route = table.to_style(self.style, self.cycle, motion);
            self.style = command;
            return Some(self.play(table, route, cycle, Paced(rest, speed)));
        }
        if command.is_action() {
            let cycle = table.own_cycle(self.style, self.cycle.0)?;
            let route = table.through_action(self.style, self.cycle, motion)?;
            return Some(self.play(table, route, cycle, self.cycle));
        }
        self.change_cycle(table, motion).or_else(|| self.add_modifier(table, motion))
    }

    fn change_cycle(&mut self, table: &Table, motion: Paced) -> Option<usize> {
        let (old, Paced(command, speed)) = (self.cycle, motion);
        let cycle = self.allowed_cycle(table, command)?;
        if command == old.0 && same_way(speed, old.1) {
            if speed != 0.0 {
                self.sequence.scale_loop(speed / old.1);
            }
            self.cycle = motion;
            return Some(0);
        }
        self.modifiers.retain(|modifier| modifier.0 != command);
        if old.0 != command && old.0.is_modifier() && command != table.rest(self.style) {
            self.modifiers.insert(0, old);
        }
        Some(self.play(table, table.to_cycle(self.style, old, motion), cycle, motion))
    }

    fn allowed_cycle<'a>(&self, table: &'a Table, command: MotionCommand) -> Option<&'a Entry> {
        let from_here = [command, table.rest(self.style)].contains(&self.cycle.0);
        table
            .cycle(self.style, command)
            .filter(|cycle| command.is_cycle() && (from_here || !cycle.needs_rest))
    }

    fn add_modifier(&mut self, table: &Table, motion: Paced) -> Option<usize> {
        table.own_cycle(self.style, self.cycle.0).filter(|cycle| !cycle.exclusive)?;
        table.modifier(self.style, motion.0).filter(|_| motion.0.is_modifier())?;
        self.modifiers.retain(|modifier| modifier.0 != motion.0);
        self.modifiers.insert(0, motion);
        Some(0)
    }

    fn come_to_rest(&mut self) -> usize {
        let table = self.table.clone();
        table
            .and_then(|table| self.change_cycle(&table, Paced(table.rest(self.style), 1.0)))
            .unwrap_or(0)
    }

    /// Replaces the loop with `route` and then `cycle`, and says how many links that makes.
    fn play(&mut self, table: &Table, route: Route<'_>, cycle: &Entry, motion: Paced) -> usize {
        let clips = self.queue(route, cycle, motion);
        if cycle.exclusive {
            self.modifiers.clear();
        }
        // At rest, a modifier that has a cycle of its own plays as that: a turn moves the feet.
        let newest = self.modifiers.first().copied();
        if let Some((turn, own)) = newest
            .and_then(|m| Some((m, self.allowed_cycle(table, m.0).filter(|own| own.needs_rest)?)))
        {
            self.modifiers.remove(0);
            self.queue(table.to_cycle(self.style, motion, turn), own, turn);
        }
        clips.saturating_sub(1)
    }

    fn queue(&mut self, route: Route<'_>, cycle: &Entry, motion: Paced) -> usize {
        self.sequence.end_loop();
        self.cycle = motion;
        let entries = route.into_iter().flatten().chain([(cycle, motion.1)]);
        entries
            .map(|(entry, speed)| {
                self.sequence.push(entry.clips(), speed);
                entry.clips().len()
            })
            .sum()
    }

    fn await_links(&mut self, command: MotionCommand, links: usize, rooted: bool) {
        self.total_drift();
        self.pending.push_back(Pending { command, links, rooted });
        self.cut_round_trip();
        if self.pending.len() > MAX_PENDING {
            self.skip_links();
        }
    }

    fn total_drift(&mut self) {
        let Some(table) = &self.table else { return };
        let cycle = (table.cycle(self.style, self.cycle.0), self.cycle.1);
        let modifiers = self
            .modifiers
            .iter()
            .map(|&Paced(command, speed)| (table.modifier(self.style, command), speed));
        self.drift = modifiers.chain([cycle]).fold(Drift::default(), |sum, (entry, speed)| {
            entry.map_or(sum, |entry| sum.plus(entry.drift, speed))
        });
    }

    /// If the newest command leads back to a cycle or style that is still queued, drops the detour,
    /// so that tapping a key does not pile up starts and stops.
    fn cut_round_trip(&mut self) {
        let Some(newest) = self.pending.iter().rposition(|pending| pending.links > 0) else {
            return;
        };
        let goal = self.pending[newest].command;
        let plain_cycle = |command: MotionCommand| command.is_cycle() && !command.is_modifier();
        let same_kind = |command: MotionCommand| {
            if goal.is_style() { command.is_style() } else { plain_cycle(command) }
        };
        let mut earlier = self.pending.iter().enumerate().take(newest).rev();
        let stop = earlier.find(|(_, pending)| match pending.links {
            0 => goal.is_style() && pending.command == goal,
            _ => pending.command == goal || !same_kind(pending.command),
        });
        if let Some((index, _)) =
            stop.filter(|(_, pending)| pending.command == goal && same_kind(goal))
        {
            let detour = self.pending.iter_mut().skip(index + 1);
            self.sequence
                .drop_links(detour.map(|pending| std::mem::take(&mut pending.links)).sum());
        }
    }
}
