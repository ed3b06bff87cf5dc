//! The three monsters: small caplings, middling tuskers and the great mossback.

mod bipeds;
mod tusker;

use glam::Vec3;
use portalspace_dat::{Setup, Sphere};

use crate::{
    effects::SCRIPT_TABLE,
    kit::Model,
    motion::{Basics, Clip, Repertoire, command::*},
    names::RecordNames,
    sounds::SOUND_TABLE,
    store::Store,
};

struct Monster {
    parts: Vec<Model>,
    /// At ease, and roused.
    stances: [Basics; 2],
    /// High, medium and low.
    attacks: [Clip; 3],
    /// Of the body that collides, in metres.
    radius: f32,
    height: f32,
}

pub(crate) fn write(store: &mut Store, names: &mut RecordNames) {
    for (name, monster) in [
        ("capling", bipeds::capling()),
        ("tusker", tusker::tusker()),
        ("mossback", bipeds::mossback()),
    ] {
        let Monster { parts, stances: [calm, roused], attacks, radius, height } = monster;
        let placed: Vec<_> = parts.iter().zip(calm.idle.frames[0].iter().copied()).collect();
        let whole: Model = placed.iter().map(|&(part, frame)| part.clone().placed(frame)).sum();
        let standing = store.setup(&placed);

        let mut moves = Repertoire::creature();
        moves.stance(NON_COMBAT, calm);
        moves.stance(HAND_COMBAT, roused);
        ATTACKS
            .into_iter()
            .zip(attacks)
            .for_each(|(action, clip)| moves.action(HAND_COMBAT, action, clip));
        let motions = store.motion_table(&moves);
        let motions = store.add(&motions);

        let setup = Setup {
            spheres: [radius, height - radius]
                .map(|z| Sphere { centre: Vec3::Z * z, radius })
                .to_vec(),
            radius,
            height,
            step_up: 0.4,
            step_down: 1.0,
            default_motion_table: motions,
            default_sound_table: SOUND_TABLE,
            default_script_table: SCRIPT_TABLE,
            ..standing
        };
        names.name(name, "setup", store.add(&setup));
        names.name(name, "motions", motions);
        names.name(name, "icon", store.icon(&whole.facing(180.0), &[]));
    }
}
