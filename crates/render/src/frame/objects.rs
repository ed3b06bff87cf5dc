//! Adds the scene's objects to a frame: in their slots of the skinned batch, or else listed afresh.

use portalspace_base::scene::{Emphasis, Object, Scene};

use super::{
    builder::{BatchBuilder, Home},
    figure::{DrawParams, Figure, Role},
    skinned::{Extent, SkinnedBatch},
};
use crate::{
    actors::{Actor, Actors},
    effects::{EffectContext, Finish},
};

impl BatchBuilder<'_> {
    pub(super) fn objects(
        &mut self,
        scene: &Scene,
        actors: &mut Actors,
        skinned: &mut SkinnedBatch,
    ) {
        for (object, actor) in scene.objects.iter().zip(&mut actors.present) {
            let home = match self.world.room(object.cell) {
                Some(room) => Some((object.cell, room)),
                None if object.cell.is_outdoors() => None,
                None => continue,
            };
            let role =
                if object.emphasis == Emphasis::Hovered { Role::Hovered } else { Role::Object };
            let pose = scene.parts.get(object.parts.clone()).unwrap_or_default();
            let mut params =
                DrawParams { pose, ..DrawParams::new(role, object.frame, object.scale) };
            // Most of a crowd goes this way, which reads nothing that lies scattered over the heap.
            if actor.is_idle
                && object.translucency == 0.0
                && let Some(slot) = actor.slot.as_ref().filter(|slot| skinned.has(slot))
                && (!self.place(&mut params, home, slot.extent.around(pose))
                    || skinned.pose(&params, slot, &self.viewer))
            {
                continue;
            }
            self.object(object, params, home, actor, &mut actors.context, skinned);
        }
    }

    #[inline(never)]
    fn object(
        &mut self,
        object: &Object,
        params: DrawParams<'_>,
        home: Home<'_>,
        Actor { slot, visuals, .. }: &mut Actor,
        context: &mut EffectContext,
        skinned: &mut SkinnedBatch,
    ) {
        let Some((model, effects)) = visuals.shown() else { return };
        let finish = Finish { fade: 1.0 - object.translucency, ..Finish::PLAIN };
        let mut figure = Figure { finish, ..Figure::new(model, params) };
        let has_effects = effects.can_be_seen();
        if has_effects {
            self.advance(&mut figure, effects, context);
            figure.finishes = Some(&effects.finishes);
        }
        if !effects.hidden
            && self.place(&mut figure.params, home, Extent::of(model).around(params.pose))
            && !skinned.take(&figure, slot, &self.viewer)
        {
            figure.add_to(self.batch, &self.viewer);
        }
        if has_effects {
            self.add_particles(&figure, home, effects);
        }
    }
}
