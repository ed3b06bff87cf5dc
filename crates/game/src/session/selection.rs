//! Selecting objects, and letting go of those that have gone.

use portalspace_base::Guid;
use portalspace_protocol::message::Action;

use super::Session;
use crate::{Event, Object, Panel, Trace};

/// How far off a monster can be and still count as one of the closest, in metres.
const MONSTER_RANGE: f32 = 75.0;

impl Session {
    /// Selects a known object and says so, or selects nothing.
    pub(super) fn select(&mut self, guid: Option<Guid>) {
        match guid.map(|guid| self.world.get(guid)) {
            Some(None) => return self.out.toast("Nothing to select"),
            Some(Some(object)) => self.out.toast(format!("Selected: {}", object.name())),
            None => {}
        }
        self.set_selection(guid);
    }

    pub(super) fn set_selection(&mut self, guid: Option<Guid>) {
        let before = std::mem::replace(&mut self.selection, guid);
        if before == guid {
            return;
        }
        self.amount = None;
        self.out.events.push_back(Event::Selection(guid));
        // ACE keeps a selected creature and a selected item apart, and its commands act on the
        // creature if there is one. It keeps us told of that creature's health.
        let as_creature = |guid: Option<Guid>| match guid.map(|guid| self.world.get(guid)) {
            Some(Some(object)) => Some(object.is_creature()),
            Some(None) | None => None,
        };
        let (was, is) = (
            std::mem::replace(&mut self.selected_creature, as_creature(guid)),
            self.selected_creature,
        );
        let named = |kind| guid.filter(|_| is == Some(kind)).unwrap_or(Guid::NONE);
        if was == Some(true) || is == Some(true) {
            self.out.act(Action::QueryHealth { object: named(true) });
        }
        if was == Some(false) || is == Some(false) {
            self.out.act(Action::QueryItemMana { item: named(false) });
        }
        if let Some(guid) = guid {
            self.out.trace(Trace::Interaction, guid, format_args!("selected"));
        }
    }

    /// How much of the selected stack a verb moves, if not all of it.
    pub fn amount(&self) -> Option<u16> {
        self.amount
    }

    pub(super) fn with_selection(&mut self, act: impl FnOnce(&mut Self, Guid)) {
        match self.selection {
            Some(guid) => act(self, guid),
            None => self.out.toast("Nothing selected"),
        }
    }

    pub(super) fn select_next_monster(&mut self) {
        let living = self
            .world
            .objects()
            .filter(|object| object.is_living_monster() && object.is_selectable());
        let mut near: Vec<(f32, Guid)> = living
            .filter_map(|monster| Some((self.world.distance(monster.guid)?, monster.guid)))
            .filter(|&(distance, _)| distance <= MONSTER_RANGE)
            .collect();
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let after =
            near.iter().position(|&(_, guid)| Some(guid) == self.selection).map_or(0, |at| at + 1);
        match near.get(after).or(near.first()) {
            Some(&(_, guid)) => self.select(Some(guid)),
            None => self.out.toast("No monster nearby"),
        }
    }

    /// Lets go of objects that have been deleted, hidden, or carried off by someone else.
    pub(super) fn drop_what_is_gone(&mut self) {
        let present = |object: &Object| {
            object.is_drawn()
                && (object.reported_position().is_some()
                    || self.is_at_hand(object.guid)
                    || self.is_on_show(object.guid))
                || object.guid == self.player()
        };
        let gone = |guid: Option<Guid>| {
            guid.is_some_and(|guid| !self.world.get(guid).is_some_and(present))
        };
        let [selection, menu, container, tool] =
            [self.selection, self.menu.map(|menu| menu.0), self.container, self.interaction.tool]
                .map(gone);
        if selection {
            self.set_selection(None);
        }
        if menu {
            self.close(Panel::Menu);
        }
        if container {
            self.close(Panel::Container);
        }
        if tool {
            self.interaction.tool = None;
        }
    }
}
