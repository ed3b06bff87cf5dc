//! A motion table, and the routes through it. A motion whose animations have yet to come is not in it.

use std::sync::OnceLock;

use portalspace_dat::{self as dat, Library, MotionTable};
use rustc_hash::FxHashMap;

use super::{
    awaited::{Awaited, Group},
    sequence::{Clip, Drift},
};
use crate::MotionCommand;

pub(crate) struct Table {
    pub default_style: MotionCommand,
    defaults: FxHashMap<u32, u32>,
    cycles: FxHashMap<u32, Entry>,
    modifiers: FxHashMap<u32, Entry>,
    links: FxHashMap<(u32, u32), Entry>,
    awaited: Awaited,
}

pub(crate) struct Entry {
    group: Group,
    planned: Vec<dat::Clip>,
    /// Set when the animations of its whole group have come.
    clips: OnceLock<Vec<Clip>>,
    pub drift: Drift,
    /// As a cycle, it takes no modifiers.
    pub exclusive: bool,
    /// As a cycle, it starts only from rest.
    pub needs_rest: bool,
}

/// A command and how fast it plays; backwards if negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paced(pub MotionCommand, pub f32);

/// The links that lead somewhere, each with its speed, in the order that they play.
pub(crate) type Route<'a> = [Option<(&'a Entry, f32)>; 3];

impl Entry {
    pub(crate) fn clips(&self) -> &[Clip] {
        self.clips.get().map_or(&[], Vec::as_slice)
    }
}

impl Table {
    /// It has no motions until [`fetch`](Self::fetch) is called.
    pub(crate) fn new(record: &MotionTable) -> Self {
        let entry = |group, motion: &dat::Motion| Entry {
            group,
            planned: motion.clips.clone(),
            clips: OnceLock::new(),
            drift: Drift {
                velocity: motion.velocity.unwrap_or_default(),
                spin: motion.spin.unwrap_or_default(),
            },
            exclusive: motion.clears_modifiers,
            needs_rest: motion.needs_default,
        };
        let entries = |table: &dat::Table<u32, dat::Motion>| {
            table.iter().map(|(key, motion)| (*key, entry(Group::of_cycle(*key), motion))).collect()
        };
        let links = record
            .links
            .iter()
            .flat_map(|(from, links)| links.iter().map(move |(to, motion)| ((*from, *to), motion)));
        Self {
            default_style: MotionCommand(record.default_stance),
            defaults: record.defaults.iter().copied().collect(),
            cycles: entries(&record.cycles),
            modifiers: entries(&record.modifiers),
            links: links.map(|(key, it)| (key, entry(Group::of_link(key), it))).collect(),
            awaited: Awaited::of(record),
        }
    }

    /// Takes the animations that have come, and asks for the rest. Gives whether it gained motions.
    pub(crate) fn fetch(&self, library: &Library) -> bool {
        let arrivals = self.awaited.take_arrivals(library);
        for arrival in &arrivals {
            let all =
                self.cycles.values().chain(self.modifiers.values()).chain(self.links.values());
            for entry in all.filter(|entry| entry.group == arrival.group) {
                let clip = |it: &dat::Clip| Clip::new(arrival.animation(it.animation)?, it);
                entry.clips.get_or_init(|| entry.planned.iter().filter_map(clip).collect());
            }
        }
        !arrivals.is_empty()
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.awaited.is_empty()
    }

    /// A motion that is missed has its stance's animations hurried.
    fn if_come<'a>(&self, entry: Option<&'a Entry>) -> Option<&'a Entry> {
        let entry = entry?;
        if entry.clips.get().is_none() {
            self.awaited.hurry(entry.group);
        }
        entry.clips.get().and(Some(entry))
    }

    /// The cycle that a style rests in.
    pub(crate) fn rest(&self, style: MotionCommand) -> MotionCommand {
        MotionCommand(self.defaults.get(&style.0).copied().unwrap_or_default())
    }

    pub(crate) fn own_cycle(&self, style: MotionCommand, command: MotionCommand) -> Option<&Entry> {
        self.if_come(self.cycles.get(&MotionTable::key(style.0, command.0)))
    }

    /// The style's own cycle, or else the default style's.
    pub(crate) fn cycle(&self, style: MotionCommand, command: MotionCommand) -> Option<&Entry> {
        self.own_cycle(style, command).or_else(|| self.own_cycle(self.default_style, command))
    }

    pub(crate) fn modifier(&self, style: MotionCommand, command: MotionCommand) -> Option<&Entry> {
        let find = |style| self.modifiers.get(&MotionTable::key(style, command.0));
        self.if_come(find(style.0).or_else(|| find(0)))
    }

    /// From one cycle to another: directly if there is a link and the direction of play stays the
    /// same, or else by way of rest.
    pub(crate) fn to_cycle(&self, style: MotionCommand, from: Paced, to: Paced) -> Route<'_> {
        let direct = self.link(style, from, to).filter(|_| same_way(from.1, to.1));
        if let Some(link) = direct {
            return [Some((link, to.1)), None, None];
        }
        let rest = Paced(self.rest(style), 1.0);
        let (out, onward) = (self.link(style, from, rest), self.link(style, rest, to));
        let alone = if from.1 < 0.0 && to.1 > 0.0 { -to.1 } else { to.1 };
        let out_speed = if onward.is_some() { from.1 } else { alone };
        [out.map(|link| (link, out_speed)), onward.map(|link| (link, to.1)), None]
    }

    /// To rest, then into another style: directly, or else by way of the default style.
    pub(crate) fn to_style(&self, style: MotionCommand, from: Paced, to: Paced) -> Route<'_> {
        let rest = self.rest(style);
        let settle = self.link(style, from, Paced(rest, to.1)).filter(|_| from.0 != rest);
        let plain = self.default_style;
        let (out, onward) = match self.link(style, Paced(rest, from.1), to) {
            Some(direct) => (Some(direct), None),
            None => (
                self.link(style, Paced(rest, 1.0), Paced(plain, 1.0)),
                self.link(plain, Paced(self.rest(plain), 1.0), Paced(to.0, 1.0)),
            ),
        };
        [settle, out, onward].map(|link| Some((link?, to.1)))
    }

    /// Through an action and back to the cycle: directly, or else stopping for it.
    pub(crate) fn through_action(
        &self,
        style: MotionCommand,
        from: Paced,
        action: Paced,
    ) -> Option<Route<'_>> {
        if let Some(direct) = self.link(style, from, action) {
            return Some([Some((direct, action.1)), None, None]);
        }
        let rest = Paced(self.rest(style), 1.0);
        Some([
            Some((self.link(style, from, rest)?, 1.0)),
            Some((self.link(style, rest, action)?, action.1)),
            self.link(style, rest, from).map(|back| (back, 1.0)),
        ])
    }

    fn link(&self, style: MotionCommand, from: Paced, to: Paced) -> Option<&Entry> {
        let find = |from: MotionCommand, to: MotionCommand| {
            self.if_come(self.links.get(&(MotionTable::key(style.0, from.0), to.0)))
        };
        if from.1 < 0.0 || to.1 < 0.0 {
            // Played backwards, the link that is wanted is the one that leads the other way.
            find(to.0, from.0).or_else(|| find(from.0, self.rest(style)))
        } else {
            find(from.0, to.0).or_else(|| find(MotionCommand::NONE, to.0))
        }
    }
}

/// Whether both speeds are forwards, both backwards or both still.
pub(crate) fn same_way(a: f32, b: f32) -> bool {
    a.partial_cmp(&0.0) == b.partial_cmp(&0.0)
}
