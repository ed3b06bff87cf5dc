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
        self.out.events.push_back(Event::Selection(guid));
        if let Some(object) = self.selection() {
            let (guid, is_creature) = (object.guid, object.is_creature());
            self.out.trace(Trace::Interaction, guid, format_args!("selected"));
            if is_creature {
                // The server keeps us told of this creature's health from now on.
                self.out.act(Action::QueryHealth { object: guid });
            }
        }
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
