//! Puts the scene's objects on the stage: in their seats in the cast, or else listed afresh.

use portalspace_base::scene::{Emphasis, Object, Scene};

use super::{
    cast::{Cast, Extent},
    figure::{Figure, Role, Stance},
    stage::{Home, Stage},
};
use crate::{
    actors::{Actor, Actors},
    effects::{Finish, Theatre},
};

impl Stage<'_> {
    pub(super) fn objects(&mut self, scene: &Scene, actors: &mut Actors, cast: &mut Cast) {
        for (object, actor) in scene.objects.iter().zip(&mut actors.present) {
            let home = match self.world.room(object.cell) {
                Some(room) => Some((object.cell, room)),
                None if object.cell.is_outdoors() => None,
                None => continue,
            };
            let role =
                if object.emphasis == Emphasis::Hovered { Role::Hovered } else { Role::Object };
            let pose = scene.parts.get(object.parts.clone()).unwrap_or_default();
            let mut stance = Stance { pose, ..Stance::new(role, object.frame, object.scale) };
            // Most of a crowd goes this way, which reads nothing that lies scattered over the heap.
            if actor.is_idle
                && object.translucency == 0.0
                && let Some(seat) = actor.seat.as_ref().filter(|seat| cast.has(seat))
                && (!self.place(&mut stance, home, seat.extent.around(pose))
                    || cast.pose(&stance, seat, &self.viewer))
            {
                continue;
            }
            self.object(object, stance, home, actor, &mut actors.theatre, cast);
        }
    }

    #[inline(never)]
    fn object(
        &mut self,
        object: &Object,
        stance: Stance<'_>,
        home: Home<'_>,
        Actor { seat, kit, .. }: &mut Actor,
        theatre: &mut Theatre,
        cast: &mut Cast,
    ) {
        let Some((model, effects)) = kit.shown() else { return };
        let finish = Finish { opacity: 1.0 - object.translucency, ..Finish::PLAIN };
        let mut figure = Figure { finish, ..Figure::new(model, stance) };
        let has_effects = effects.can_be_seen();
        if has_effects {
            self.advance(&mut figure, effects, theatre);
            figure.finishes = Some(&effects.finishes);
        }
        if !effects.hidden
            && self.place(&mut figure.stance, home, Extent::of(model).around(stance.pose))
            && !cast.take(&figure, seat, &self.viewer)
        {
            figure.add_to(self.batch, &self.viewer);
        }
        if has_effects {
            self.add_particles(&figure, home, effects);
        }
    }
}
