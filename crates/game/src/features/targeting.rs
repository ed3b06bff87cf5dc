//! Selecting by key, and the option that selects attackers by itself.

use std::collections::VecDeque;

use glam::Vec3;
use portalspace_base::Guid;
use portalspace_protocol::message::{
    GameEvent, ObjectProperty, Property, PropertyUpdate, ServerMessage,
};

use super::{Refusal, activity::nearest_first};
use crate::{Class, Fellowship, Object, Preference, Stance, context::Context};

/// Metres within which the next monster is selected after a kill. One further off is not in the fight.
const FIGHT_RANGE: f32 = 20.0;
/// More corpses than lie in view at once.
const MOST_OPENED: usize = 256;
/// The cosine of the widest angle from the middle of the view at which a thing counts as ahead.
const AHEAD: f32 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sought {
    /// Whoever may be attacked, players too.
    Enemy,
    Player,
    Item,
    Corpse,
    /// Anything but an enemy that the camera faces, such as a door or a shopkeeper.
    InView,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Closest,
    /// The next further off, and after the furthest the closest.
    Next,
    Previous,
}

#[derive(Default)]
pub(crate) struct Targeting {
    last_attacker: Option<Guid>,
    /// The corpses that the player has looked into, oldest first.
    opened: VecDeque<Guid>,
    /// The living enemy that was selected at the last update.
    foe: Option<Guid>,
}

impl Targeting {
    pub(crate) fn select(
        &self,
        sought: Sought,
        step: Step,
        fellowship: Option<&Fellowship>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let is_fellow =
            |guid| fellowship.is_some_and(|it| it.fellows.iter().any(|one| one.guid == guid));
        let near = nearest_first(&cx.world, &|it| match sought {
            Sought::Enemy => cx.world.is_hostile(it) && !is_fellow(it.guid),
            Sought::Player => it.class() == Class::Player,
            Sought::Item => it.class() == Class::Item,
            Sought::Corpse => it.class() == Class::Corpse,
            Sought::InView => !cx.world.is_hostile(it) && is_ahead(it.guid, cx),
        });
        let at = near.iter().position(|&guid| cx.selection.is(guid));
        let found = match step {
            Step::Closest => near.iter().find(|guid| !self.opened.contains(guid)).or(near.first()),
            Step::Next => at.and_then(|at| near.get(at + 1)).or(near.first()),
            Step::Previous => at.and_then(|at| near.get(at.checked_sub(1)?)).or(near.last()),
        };
        cx.select_and_announce(*found.ok_or(match sought {
            Sought::Enemy => "No monster nearby",
            Sought::Player => "No player nearby",
            Sought::Item => "No item nearby",
            Sought::Corpse => "No corpse nearby",
            Sought::InView => "Nothing to use ahead",
        })?);
        Ok(())
    }

    pub(crate) fn select_last_attacker(&self, cx: &mut Context) -> Result<(), Refusal> {
        self.last_attacker.ok_or("Nobody has attacked you")?;
        cx.select_and_announce(self.living_attacker(cx).ok_or("Your last attacker is gone")?);
        Ok(())
    }

    /// `place` counts from 0, among the fellows other than the player.
    pub(crate) fn fellow(
        place: usize,
        fellowship: Option<&Fellowship>,
        cx: &Context,
    ) -> Result<Guid, Refusal> {
        let fellows = &fellowship.ok_or("You are not in a fellowship")?.fellows;
        let fellow = fellows.iter().filter(|it| it.guid != cx.world.player).nth(place);
        let fellow = fellow.ok_or("You have no such fellow")?;
        cx.world.position(fellow.guid).ok_or_else(|| format!("{} is too far away", fellow.name))?;
        Ok(fellow.guid)
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &mut Context) {
        match *message {
            ServerMessage::UpdateProperty(PropertyUpdate {
                object: None,
                property: Property::Object(ObjectProperty::CURRENT_ATTACKER, attacker),
                ..
            }) => self.last_attacker = attacker.some(),
            // ACE names an attacker only when it is another than the last.
            ServerMessage::Event {
                event:
                    GameEvent::DefenderNotification { .. }
                    | GameEvent::EvasionDefenderNotification { .. },
                ..
            } => {}
            ServerMessage::Event { event: GameEvent::ViewContents { container, .. }, .. }
                if cx.world.get(container).is_some_and(|it| it.class() == Class::Corpse) =>
            {
                self.opened.drain(..self.opened.len().saturating_sub(MOST_OPENED));
                return self.opened.push_back(container);
            }
            _ => return,
        }
        if cx.character.prefers(Preference::AutoTarget)
            && cx.selected().is_none_or(|it| it.health() == Some(0.0))
            && let Some(attacker) = self.living_attacker(cx)
        {
            cx.select(Some(attacker));
        }
    }

    /// Moves on from an enemy that has just died: to whoever attacks, or else to the closest monster.
    pub(crate) fn update(&mut self, cx: &mut Context) {
        let foe = cx.selected().filter(|it| cx.world.is_hostile(it)).map(Object::guid);
        let Some(before) = std::mem::replace(&mut self.foe, foe) else { return };
        let has_died = cx.world.get(before).is_none_or(|it| it.health() == Some(0.0))
            && cx.selection.guid().is_none_or(|guid| guid == before);
        if has_died
            && cx.character.prefers(Preference::AutoTarget)
            && cx.character.stance() != Stance::Peace
        {
            let closest = nearest_first(&cx.world, &Object::is_living_monster).first().copied();
            let closest = closest.filter(|&it| cx.world.distance(it) < Some(FIGHT_RANGE));
            if let Some(next) = self.living_attacker(cx).or(closest) {
                cx.select(Some(next));
            }
        }
    }

    fn living_attacker(&self, cx: &Context) -> Option<Guid> {
        let attacker = cx.world.get(self.last_attacker?)?;
        let is_near = cx.world.distance(attacker.guid)? <= super::activity::SELECTION_RANGE;
        (is_near && attacker.is_selectable() && cx.world.is_hostile(attacker))
            .then_some(attacker.guid)
    }
}

fn is_ahead(guid: Guid, cx: &Context) -> bool {
    let eye = cx.camera.position();
    let ahead = (eye.frame.rotation * Vec3::Y).truncate().normalize_or_zero();
    let way = cx.world.position(guid).map(|it| eye.offset_to(&it).truncate());
    way.is_some_and(|way| way.normalize_or_zero().dot(ahead) > AHEAD)
}
