//! Choosing whom to fight.

use portalspace_base::Guid;

use crate::{Object, context::Context};

/// How far off a monster can be and still count as one of the closest, in metres.
const MONSTER_RANGE: f32 = 75.0;

/// Selects the closest living monster, or the one after that which is selected.
pub(crate) fn select_next_monster(cx: &mut Context) {
    let living = cx.world.objects().filter(|it| it.is_living_monster() && it.is_selectable());
    let mut near: Vec<(f32, Guid)> = living
        .filter_map(|monster| Some((cx.world.distance(monster.guid)?, monster.guid)))
        .filter(|&(distance, _)| distance <= MONSTER_RANGE)
        .collect();
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let after = near.iter().position(|&(_, guid)| cx.selection.is(guid)).map_or(0, |at| at + 1);
    match near.get(after).or(near.first()) {
        Some(&(_, guid)) => cx.select_and_announce(guid),
        None => cx.out.toast("No monster nearby"),
    }
}

/// The selection if it can be attacked, or else the closest monster, which becomes the selection.
pub(super) fn enemy(cx: &mut Context) -> Option<Guid> {
    let hostile = |cx: &Context| {
        let player = cx.world.get(cx.world.player)?;
        cx.selected().filter(|it| it.is_fair_game_for(player)).map(Object::guid)
    };
    if hostile(cx).is_none() {
        select_next_monster(cx);
    }
    hostile(cx)
}
