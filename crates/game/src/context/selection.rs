//! The one selected object, which using, combat and the server's commands all share.

use portalspace_base::Guid;
use portalspace_protocol::message::Action;

use crate::{Event, Object, Trace, event::Outbox};

#[derive(Default)]
pub(crate) struct Selection {
    selected: Option<Selected>,
    /// How much of the selected stack a verb moves, if not all of it.
    amount: Option<u16>,
}

/// ACE keeps a selected creature and a selected item apart, and its commands act on the creature if
/// there is one. It keeps us told of that creature's health.
#[derive(Clone, Copy)]
enum Selected {
    Creature(Guid),
    Item(Guid),
}

impl Selection {
    pub(crate) fn guid(&self) -> Option<Guid> {
        self.selected.map(|(Selected::Creature(guid) | Selected::Item(guid))| guid)
    }

    pub(crate) fn is(&self, guid: Guid) -> bool {
        self.guid() == Some(guid)
    }

    pub(crate) fn amount(&self) -> Option<u16> {
        self.amount
    }

    pub(crate) fn set_amount(&mut self, amount: Option<u16>) {
        self.amount = amount;
    }

    pub(super) fn set(&mut self, object: Option<&Object>, out: &mut Outbox) {
        use Selected::{Creature, Item};
        let guid = object.map(Object::guid);
        if self.guid() == guid {
            return;
        }
        let new = object.map(|it| if it.is_creature() { Creature(it.guid) } else { Item(it.guid) });
        let old = std::mem::replace(self, Self { selected: new, amount: None }).selected;
        out.events.push_back(Event::Selection(guid));
        match (old, new) {
            (_, Some(Creature(object))) => out.act(Action::QueryHealth { object }),
            (Some(Creature(_)), _) => out.act(Action::QueryHealth { object: Guid::NONE }),
            _ => {}
        }
        match (old, new) {
            (_, Some(Item(item))) => out.act(Action::QueryItemMana { item }),
            (Some(Item(_)), _) => out.act(Action::QueryItemMana { item: Guid::NONE }),
            _ => {}
        }
        if let Some(guid) = guid {
            out.trace(Trace::Interaction, guid, format_args!("selected"));
        }
    }
}
