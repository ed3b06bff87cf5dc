//! The things that move where they stand: the door, the chest, the lifestone and portals.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};
use portalspace_base::Frame;
use portalspace_dat::{Cylinder, Setup, Sphere};

use crate::{
    art::*,
    effects::SCRIPT_TABLE,
    kit::*,
    motion::{Clip, Cue, Repertoire},
    names::RecordNames,
    places::DOORWAY,
    sounds::SOUND_TABLE,
    store::Store,
};

pub(super) fn write(store: &mut Store, names: &mut RecordNames) {
    let mut finish = |store: &mut Store, name, parts: &[Model], setup: Setup| {
        let setup =
            Setup { default_sound_table: SOUND_TABLE, default_script_table: SCRIPT_TABLE, ..setup };
        names.name(name, "setup", store.add(&setup));
        names.name(name, "icon", store.icon(&parts[0], &[]));
        if let Some(table) = setup.default_motion_table.some() {
            names.name(name, "motions", table);
        }
    };
    for (name, (parts, opening)) in [("door", door()), ("chest", chest())] {
        let shut = posed(store, &parts, &opening);
        let motions = store.motion_table(&Repertoire::hinge(opening));
        let spheres = vec![Sphere { centre: Vec3::Z * 0.1, radius: 0.1 }];
        let setup = Setup { spheres, default_motion_table: store.add(&motions), ..shut };
        finish(store, name, &parts, setup);
    }

    let (parts, turning) = lifestone();
    let cylinders = vec![Cylinder { base: Vec3::ZERO, radius: 0.9, height: 2.6 }];
    let setup = Setup {
        cylinders,
        radius: 0.9,
        default_animation: store.animation(&turning),
        ..posed(store, &parts, &turning)
    };
    finish(store, "lifestone", &parts, setup);

    let (parts, turning) = portal();
    let spheres = [0.8, 1.9].map(|z| Sphere { centre: Vec3::Z * z, radius: 0.8 }).to_vec();
    let setup = Setup {
        spheres,
        radius: 0.8,
        default_animation: store.animation(&turning),
        ..posed(store, &parts, &turning)
    };
    finish(store, "portal", &parts, setup);
}

/// The setup of parts as they are at the start of a clip.
fn posed(store: &mut Store, parts: &[Model], clip: &Clip) -> Setup {
    store.setup(&parts.iter().zip(clip.frames[0].iter().copied()).collect::<Vec<_>>())
}

/// Hinged on the west, and opening northwards.
fn door() -> (Vec<Model>, Clip) {
    let [width, height] = DOORWAY;
    let boards = block([0.0, -0.05, 0.0], [width, 0.05, height], DOOR_BOARDS).solid();
    let strap = |z| {
        let outline = [(0.0, -0.07), (1.2, -0.04), (1.38, 0.0), (1.2, 0.04), (0.0, 0.07)];
        prism(&outline, -0.065, 0.065, IRON).at(0.0, 0.0, z)
    };
    let ring = sleeve(8, &[(0.11, 0.0), (0.11, 0.03), (0.075, 0.03), (0.075, 0.0)], GOLD)
        + lathe(4, &[(0.05, 0.0), (0.03, 0.05)], GOLD).at(0.0, 0.1, 0.0);
    let handles = ring.tipped(-90.0).at(0.0, -0.05, 1.15).ringed(2).at(width - 0.28, 0.0, 0.0);
    let peephole = (panel(0.36, 0.36, LIT_WINDOW).leaned(45.0).at(0.0, -0.056, 1.72)).ringed(2).at(
        width / 2.0,
        0.0,
        0.0,
    );
    let leaf = boards + strap(0.45) + strap(height - 0.4) + handles + peephole;
    let swing = Clip::once(24, |share| {
        let rotation = Quat::from_rotation_z(86f32.to_radians() * step(0.0, 1.0, share));
        vec![Frame { origin: Vec3::NEG_X * width / 2.0, rotation }]
    });
    (vec![leaf], swing.cued(1, Cue::Opening { passable: true }))
}

/// Its lock is on its front, to the north.
fn chest() -> (Vec<Model>, Clip) {
    const HINGE: Vec3 = vec3(0.0, -0.33, 0.5);
    let bands = |band: Model| band.at(0.36, 0.0, 0.0).paired();
    let body = slab(1.1, 0.66, 0.5, DARK_PLANKS)
        + bands(slab(0.1, 0.69, 0.49, GOLD))
        + mat(0.98, 0.54, SOOT).at(0.0, 0.0, 0.505)
        + lump(5, 0.22, 18, GOLD).stretched(1.8, 1.0, 0.4).at(0.0, 0.0, 0.5)
        + slab(1.1, 0.66, 0.75, OAK).unseen();
    let arch =
        [(-0.33, 0.0), (0.33, 0.0), (0.28, 0.16), (0.12, 0.25), (-0.12, 0.25), (-0.28, 0.16)];
    let lid = prism(&arch, -0.55, 0.55, DARK_PLANKS).facing(90.0)
        + bands(
            prism(&arch, -0.05, 0.05, GOLD)
                .stretched(1.05, 1.0, 1.06)
                .facing(90.0)
                .at(0.0, 0.0, 0.002),
        )
        + block([-0.08, 0.33, -0.13], [0.08, 0.37, 0.07], STEEL);
    let lift = Clip::once(16, |share| {
        let rotation = Quat::from_rotation_x(100f32.to_radians() * step(0.0, 1.0, share));
        vec![Frame::IDENTITY, Frame { origin: HINGE, rotation }]
    });
    (vec![body, lid.at(0.0, -HINGE.y, 0.0)], lift.cued(1, Cue::Opening { passable: false }))
}

/// A blue crystal that floats over a stone font.
fn lifestone() -> (Vec<Model>, Clip) {
    const BLUE_LIGHT: u32 = 0x58A8FF;
    let crystal =
        sleeve(6, &[(0.0, -0.75), (0.4, -0.2), (0.32, 0.5), (0.0, 1.0)], Paint::Gem(BLUE_LIGHT));
    let chips = sleeve(4, &[(0.0, -0.14), (0.08, 0.0), (0.0, 0.14)], Paint::Gem(BLUE_LIGHT))
        .at(0.0, 0.75, 0.0)
        .ringed(3);
    let font = lathe(6, &[(1.05, 0.0), (1.0, 0.2), (0.62, 0.22), (0.45, 0.55), (0.7, 0.8)], ROCK)
        + rod([0.0, 0.56, 0.7], [0.0, 0.78, 1.25], [0.16, 0.0], ROCK).ringed(3);
    let font =
        font.shining(Vec3::Z * 2.0, BLUE_LIGHT, 5.0).giving(Fume::Motes(BLUE_LIGHT), Vec3::Z * 0.4);
    let turning = Clip::looping(150, |share| {
        let floating = |turns: f32| {
            Frame::facing(Vec3::Z * (1.8 + 0.07 * (TAU * share).sin()), 360.0 * turns * share)
        };
        vec![floating(1.0 / 3.0), floating(-2.0 / 3.0), Frame::IDENTITY]
    });
    (vec![crystal, chips, font], turning)
}

/// Two violet whirls, one behind the other.
fn portal() -> (Vec<Model>, Clip) {
    const VIOLET: u32 = 0xB478FF;
    let whirl = |size| panel(size, size, SWIRL).two_sided();
    let outer =
        whirl(3.4).shining(Vec3::ZERO, VIOLET, 7.0).giving(Fume::Motes(VIOLET), Vec3::Z * -1.4);
    let inner = whirl(1.9).at(0.0, 0.12, 0.0).ringed(2);
    let turning = Clip::looping(90, |share| {
        [1.0, 2.0]
            .map(|turns| Frame {
                origin: Vec3::Z * 1.6,
                rotation: Quat::from_rotation_y(-TAU * turns * share),
            })
            .to_vec()
    });
    (vec![outer, inner], turning)
}
