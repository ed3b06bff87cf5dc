//! The things that an object allows, as buttons: in a ring at the pointer, and under the target's name.

use std::f32::consts::TAU;

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_game::{Class, Session, Verb};

use super::{Shown, name_of};
use crate::dom::{Node, by_id};

/// The ring's radii, and how far its centre keeps from the screen's edges, in units of the font's size.
const RING: Vec2 = Vec2::new(4.2, 3.6);
const MARGIN: Vec2 = Vec2::new(7.5, 5.0);

#[derive(Default)]
pub(super) struct Menus {
    ring: Shown<Option<Offer>>,
    target: Shown<Option<Offer>>,
}

#[derive(PartialEq)]
struct Offer {
    guid: Guid,
    class: Class,
    verbs: Vec<Verb>,
}

impl Menus {
    pub(super) fn refresh(&mut self, session: &Session) {
        let offer = |guid| {
            Some(Offer {
                guid,
                class: session.object(guid)?.class(),
                verbs: session.verbs(guid).collect(),
            })
        };
        if let Some(Some(offer)) =
            self.target.changed(session.selection().and_then(|target| offer(target.guid())))
        {
            offer.buttons(&by_id("target-verbs")).for_each(drop);
        }

        let ring = by_id("menu");
        ring.show(session.menu().is_some());
        if let Some((_, at)) = session.menu() {
            let clamp =
                |at: f32, margin: f32| format!("clamp({margin}rem, {at}px, 100% - {margin}rem)");
            ring.style("left", &clamp(at.x, MARGIN.x)).style("top", &clamp(at.y, MARGIN.y));
        }
        if let Some(Some(offer)) =
            self.ring.changed(session.menu().and_then(|(guid, _)| offer(guid)))
        {
            for (index, button) in offer.buttons(&ring).enumerate() {
                let (across, up) = (index as f32 / offer.verbs.len() as f32 * TAU).sin_cos();
                let [left, top] = (Vec2::new(across, -up) * RING)
                    .to_array()
                    .map(|length| format!("{length:.2}rem"));
                button.attribute("role", "menuitem").style("left", &left).style("top", &top);
            }
        }
    }
}

impl Offer {
    /// Replaces what `parent` holds.
    fn buttons(&self, parent: &Node) -> impl Iterator<Item = Node> {
        parent.clear().attribute("data-guid", &self.guid.0.to_string());
        self.verbs.iter().map(move |verb| {
            let button = parent.add_button(label(*verb, self.class));
            button.attribute("data-verb", &name_of(verb));
            button
        })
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
        (Verb::Sell, _) => "Sell",
        (Verb::Trade, _) => "Trade",
        (Verb::Cast, _) => "Cast",
        (Verb::Offer, _) => "Offer",
        (Verb::Salvage, _) => "Salvage",
    }
}
