//! The interpolation cases: the manager alone, with the body moved by hand as the recorder did.

use glam::Vec3;
use portalspace_physics::{
    Motion,
    inspect::{self, Correction, Follower, InterpolationManager},
};
use serde_json::Value;

use crate::{Outcome, check, json::*, scene};

#[test]
fn interpolation() {
    check("interpolation-assisted.json", |case, _| {
        let input = &case["input"];
        let mut world = scene::build(&input["world"], std::slice::from_ref(&input["object"]));
        if let Some(forward) = input["object"].get("forward") {
            let forward_speed = input["object"].get("forward_speed").map_or(1.0, real);
            world.set_motion(
                scene::guid(0),
                &Motion { forward: command(forward), forward_speed, ..Motion::default() },
            );
        }
        let mut body = inspect::insides(world.body(scene::guid(0)).unwrap()).follower;
        let mut interpolation = InterpolationManager::default();
        list(&case["output"]["rows"]).iter().enumerate().skip(1).try_for_each(|(tick, row)| {
            step(&mut interpolation, &mut body, input, tick, row)
                .map_err(|difference| format!("tick {tick}: {difference}"))
        })
    });
}

fn step(
    interpolation: &mut InterpolationManager,
    body: &mut Follower,
    input: &Value,
    tick: usize,
    row: &Value,
) -> Outcome {
    let mut snapped = false;
    for update in list(&input["updates"]).iter().filter(|update| update["tick"] == tick) {
        let (to, keep_heading) = (position(&update["to"]), update["keep_heading"] == true);
        match interpolation.add(&body.extent.position, to, keep_heading) {
            Correction::Needless if !keep_heading => {
                body.extent.position.frame.rotation = to.frame.rotation
            }
            Correction::TooFar => (body.extent.position, snapped) = (to, true),
            _ => {}
        }
    }
    let stride =
        interpolation.pull(body, real(&input["dt"])).map_or(Vec3::ZERO, |offset| offset.origin);
    let here = &mut body.extent.position;
    here.frame.origin += stride * real(&input["progress"]);
    *here = interpolation.give_up().or_else(|| inspect::outdoors(here)).unwrap();

    same_position(*here, row_position(row))?;
    same(
        "waypoints and failures",
        interpolation.progress(),
        (count(&row[8]), count(&row[9]) as u8),
    )?;
    // ACE takes one stride before it snaps, which the snap then undoes.
    let theirs = Vec3::new(real(&row[5]), real(&row[6]), real(&row[7]));
    expect(snapped || stride.distance(theirs) <= 0.01, "stride", stride, theirs)
}
