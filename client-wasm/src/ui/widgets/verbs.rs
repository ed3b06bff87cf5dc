//! The things that an object allows, as buttons.

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{Class, Command, Session, Verb};

use super::sends;
use crate::json::name_of;

#[derive(Clone, PartialEq)]
pub(crate) struct Verbs {
    guid: Guid,
    class: Class,
    verbs: Vec<Verb>,
}

impl Verbs {
    pub(crate) fn of(guid: Guid, session: &Session) -> Option<Self> {
        Some(Self {
            guid,
            class: session.object(guid)?.class(),
            verbs: session.verbs(guid).collect(),
        })
    }

    pub(crate) fn buttons(&self, role: &'static str) -> Vec<impl IntoView + use<>> {
        let button = |&verb: &Verb| {
            let act = sends(Command::Do(verb, self.guid));
            view! {
                <button role=role data-verb=name_of(&verb) on:click=act>
                    {label(verb, self.class)}
                </button>
            }
        };
        self.verbs.iter().map(button).collect()
    }
}

fn label(verb: Verb, class: Class) -> &'static str {
    match (verb, class) {
        (Verb::Use, Class::Npc) => "Talk",
        (Verb::Use, Class::Container) => "Open",
        (Verb::Use, Class::Corpse) => "Loot",
        (Verb::Use, Class::Portal) => "Enter",
        (Verb::Use, _) => "Use",
        (Verb::UseOn, _) => "Use on…",
        (Verb::PickUp, _) => "Pick up",
        (Verb::Attack, _) => "Attack",
        (Verb::Wield, _) => "Equip",
        (Verb::Unwield, _) => "Put away",
        (Verb::Drop, _) => "Drop",
        (Verb::Examine, _) => "Examine",
        (Verb::Buy, _) => "Buy",
        (Verb::AddToBasket, _) => "Add to basket",
        (Verb::Sell, _) => "Sell",
        (Verb::Trade, _) => "Trade",
        (Verb::Cast, _) => "Cast",
        (Verb::Offer, _) => "Offer",
        (Verb::Salvage, _) => "Salvage",
    }
}
