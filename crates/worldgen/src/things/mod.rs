//! What the server places that is not alive: items, the door, the chest, the lifestone and portals.

pub(crate) mod gear;
mod landmarks;

use glam::{Quat, Vec2, Vec3, vec4};
use portalspace_base::Frame;
use portalspace_dat::{Pose, Setup, Sphere};

use crate::{
    effects::SCRIPT_TABLE, kit::Model, names::RecordNames, props::furniture::loaf,
    sounds::SOUND_TABLE, store::Store,
};

/// The game's placements for the right hand in war and peace, the left hand, a shield, a weapon on
/// the left, and flight.
const IN_USE: [u32; 6] = [1, 2, 3, 6, 7, 52];
/// Things lie this far above the ground, clear of paving and floors.
const CLEARANCE: f32 = 0.04;

pub(crate) fn write(store: &mut Store, names: &mut RecordNames) {
    let on_its_side = Quat::from_rotation_y(90f32.to_radians());
    let face_up = Quat::from_rotation_y(180f32.to_radians());
    let long = [
        ("sword", gear::sword()),
        ("bow", gear::bow()),
        ("arrow", gear::arrow()),
        ("wand", gear::wand()),
        ("key", gear::key()),
        ("dagger", gear::dagger()),
        ("mallet", gear::mallet()),
    ];
    for (name, model) in long {
        item(store, names, name, &model, on_its_side, &gear::displayed(model.clone()));
    }
    item(store, names, "shield", &gear::shield(), face_up, &gear::shield().tipped(90.0));
    let upright = [
        ("bolt", gear::bolt()),
        ("basket", gear::apple_basket()),
        ("bread", loaf()),
        ("potion", gear::potion()),
        ("coins", gear::coins()),
        ("pouch", gear::pouch()),
        ("tusk", gear::tusk()),
        ("gem", gear::gem()),
        ("satchel", gear::satchel()),
        ("ingots", gear::ingots()),
        ("book", gear::book()),
        ("honey", gear::honey_pot()),
        ("cake", gear::honey_cake()),
        ("board", gear::notice_board()),
        ("kit", gear::healing_kit()),
        ("stone", gear::mana_stone()),
    ];
    for (name, model) in upright {
        item(store, names, name, &model, Quat::IDENTITY, &model);
    }
    names.name("corpse", "icon", store.icon(&gear::gravestone(), &[]));
    let glow =
        |at: Vec2| vec4(0.45, 0.85, 0.9, (1.0 - 1.9 * at.distance(Vec2::splat(0.5))).max(0.0));
    let sparkle = |at: Vec2| {
        let off = (at - Vec2::splat(0.2)).abs();
        vec4(1.0, 0.92, 0.6, (6.0 - 13.0 * (off.x.sqrt() + off.y.sqrt())).clamp(0.0, 1.0))
    };
    names.name("heirloom", "underlay", store.icon_layer(glow));
    names.name("heirloom", "overlay", store.icon_layer(sparkle));
    landmarks::write(store, names);
}

/// `lying` turns the model as it rests on the ground, and `portrait` is what its icon shows.
fn item(
    store: &mut Store,
    names: &mut RecordNames,
    name: &str,
    model: &Model,
    lying: Quat,
    portrait: &Model,
) {
    let (min, max) = model.clone().rotated(lying).bounds();
    let resting = Frame { origin: -min.midpoint(max).with_z(min.z - CLEARANCE), rotation: lying };
    let pose = |frame| Pose { parts: vec![frame], hooks: Vec::new() };
    let at_rest =
        [Setup::DEFAULT_PLACEMENT, Setup::RESTING].map(|placement| (placement, pose(resting)));
    let setup = Setup {
        placements: at_rest
            .into_iter()
            .chain(IN_USE.map(|placement| (placement, pose(Frame::IDENTITY))))
            .collect(),
        spheres: vec![Sphere { centre: Vec3::Z * 0.1, radius: 0.1 }],
        step_up: 0.1,
        step_down: 0.1,
        default_sound_table: SOUND_TABLE,
        default_script_table: SCRIPT_TABLE,
        ..store.setup(&[(model, resting)])
    };
    names.name(name, "setup", store.add(&setup));
    names.name(name, "icon", store.icon(portrait, &[]));
}
