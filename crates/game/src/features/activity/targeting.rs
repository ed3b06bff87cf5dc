//! Choosing whom to fight.

use portalspace_base::{Guid, SharedSort};

use crate::{Object, context::Context, world::World};

/// How far off something can be and still be selected by a key, in metres.
pub(crate) const SELECTION_RANGE: f32 = 75.0;

/// What stands in the world within range and is `wanted`, but for the player.
pub(crate) fn nearest_first(world: &World, wanted: &dyn Fn(&Object) -> bool) -> Vec<Guid> {
    let others = world.objects().filter(|it| {
        it.guid != world.player && it.reported_position().is_some() && it.is_selectable()
    });
    let mut near: Vec<(f32, Guid)> = (others.filter(|it| wanted(it)))
        .filter_map(|it| Some((world.distance(it.guid)?, it.guid)))
        .filter(|&(distance, _)| distance <= SELECTION_RANGE)
        .collect();
    near.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().map(|(_, guid)| guid).collect()
}

/// The selection if it can be attacked, or else the closest monster, which becomes the selection.
/// Another player is never attacked unless they have been selected.
pub(super) fn enemy(cx: &mut Context) -> Option<Guid> {
    let player = cx.world.get(cx.world.player)?;
    if let Some(chosen) = cx.selected().filter(|it| it.is_fair_game_for(player)) {
        return Some(chosen.guid);
    }
    let closest = nearest_first(&cx.world, &Object::is_living_monster).first().copied();
    match closest {
        Some(monster) => cx.select_and_announce(monster),
        None => cx.out.refuse("No monster nearby"),
    }
    closest
}

impl World {
    /// Whether the server would let the player attack it.
    pub(crate) fn is_hostile(&self, object: &Object) -> bool {
        use portalspace_protocol::message::ObjectFlags as Flags;
        let Some(player) = self.get(self.player) else { return false };
        let (theirs, ours) = (object.info.flags, player.info.flags);
        let are_matched = (theirs & ours).intersects(Flags::PLAYER_KILLER | Flags::PK_LITE)
            || (theirs | ours).contains(Flags::FREE_PK);
        let is_other_player = object.guid.is_player() && object.guid != self.player;
        object.is_living_monster() || is_other_player && are_matched && !object.dead
    }
}
