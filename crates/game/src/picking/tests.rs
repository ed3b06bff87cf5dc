//! Rays through pixels, and which object each one picks.

use std::rc::Rc;

use portalspace_base::{CellId, Position};

use super::{outline::Solid, *};

const VIEWPORT: Vec2 = Vec2::new(800.0, 600.0);
const PLAYER: Guid = Guid(0x5000_0001);
const POSE: [Frame; 1] = [Frame::IDENTITY];

fn camera(heading: f32, viewport: Vec2) -> Camera {
    let position = Position::new(CellId(1), Vec3::ZERO, heading);
    Camera { position, aspect: viewport.x / viewport.y, ..Camera::default() }
}

fn north() -> Ray {
    Ray::through(&camera(0.0, VIEWPORT), VIEWPORT / 2.0, VIEWPORT).unwrap()
}

/// An upright square that faces south.
fn panel(side: f32) -> Outline {
    let [a, b, c, d] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|(x, z)| Vec3::new(x, 0.0, z) * side);
    let solid = Rc::new(Solid::new(vec![[a, b, c], [a, c, d]]));
    Outline::new(vec![(solid, Vec3::ONE)], Ball::default())
}

fn at(guid: u32, east: f32, north: f32, outline: Option<&Outline>) -> Candidate<'_> {
    Candidate {
        guid: Guid(guid),
        frame: Frame::at(Vec3::new(east, north, 0.0)),
        scale: 1.0,
        pose: &POSE,
        outline,
    }
}

fn picked(candidates: &[Candidate<'_>]) -> Option<u32> {
    picked_with_wall(candidates, 1000.0)
}

/// With an endless east-west wall `distance` to the north.
fn picked_with_wall(candidates: &[Candidate<'_>], distance: f32) -> Option<u32> {
    let wall = |ray: &Ray, max: f32| {
        Some(distance / ray.direction.y).filter(|hit| (0.0..=max).contains(hit))
    };
    pick(&north(), candidates.iter().copied(), PLAYER, wall).map(|guid| guid.0)
}

#[test]
fn the_centre_pixel_looks_forward() {
    assert!(north().direction.abs_diff_eq(Vec3::Y, 1e-5));
    let east = Ray::through(&camera(90.0, VIEWPORT), VIEWPORT / 2.0, VIEWPORT).unwrap();
    assert!(east.direction.abs_diff_eq(Vec3::X, 1e-5));
}

#[test]
fn a_pixel_to_the_right_deflects_right_and_one_above_deflects_up() {
    let ray = Ray::through(&camera(0.0, VIEWPORT), Vec2::new(600.0, 100.0), VIEWPORT).unwrap();
    assert!(ray.direction.x > 0.2 && ray.direction.z > 0.2, "{ray:?}");
}

#[test]
fn the_ray_through_a_points_pixel_meets_it_in_any_view() {
    let point = Vec3::new(7.0, 9.0, -2.0);
    for viewport in [VIEWPORT, Vec2::new(3840.0, 1080.0), Vec2::new(411.5, 731.0)] {
        let camera = camera(30.0, viewport);
        let ray =
            Ray::through(&camera, camera.to_screen(point).unwrap() * viewport, viewport).unwrap();
        assert!(ray.direction.abs_diff_eq(point.normalize(), 1e-4));
    }
}

#[test]
fn a_degenerate_ray_is_no_ray() {
    assert!(Ray::through(&camera(0.0, VIEWPORT), Vec2::ZERO, Vec2::ZERO).is_none());
    assert!(Ray::through(&camera(f32::NAN, VIEWPORT), Vec2::ONE, VIEWPORT).is_none());
}

#[test]
fn hit_and_miss() {
    let panel = panel(1.0);
    assert_eq!(picked(&[at(1, 0.0, 10.0, Some(&panel))]), Some(1));
    assert_eq!(picked(&[at(1, 2.0, 10.0, Some(&panel))]), None);
    assert_eq!(picked(&[at(1, 0.0, -10.0, Some(&panel))]), None);
}

#[test]
fn the_nearer_of_two_wins() {
    let panel = panel(1.0);
    assert_eq!(picked(&[at(1, 0.0, 20.0, Some(&panel)), at(2, 0.0, 10.0, Some(&panel))]), Some(2));
}

#[test]
fn the_player_and_scenery_are_skipped() {
    let panel = panel(1.0);
    let line = [
        at(PLAYER.0, 0.0, 4.0, Some(&panel)),
        at(0, 0.0, 6.0, Some(&panel)),
        at(7, 0.0, 9.0, Some(&panel)),
    ];
    assert_eq!(picked(&line), Some(7));
}

#[test]
fn nothing_is_picked_beyond_fifty_metres() {
    let panel = panel(4.0);
    assert_eq!(picked(&[at(1, 0.0, 49.9, Some(&panel))]), Some(1));
    assert_eq!(picked(&[at(1, 0.0, 50.1, Some(&panel))]), None);
}

#[test]
fn an_unknown_model_is_a_five_metre_sphere() {
    assert_eq!(picked(&[at(1, 4.9, 20.0, None)]), Some(1));
    assert_eq!(picked(&[at(1, 5.1, 20.0, None)]), None);
}

#[test]
fn a_camera_inside_a_sphere_picks_only_what_is_under_the_pointer() {
    let door = panel(3.0);
    for outline in [None, Some(&door)] {
        assert_eq!(picked(&[at(1, 1.0, -1.0, outline)]), None);
        assert_eq!(picked(&[at(1, 1.8, 0.5, outline)]), None);
        assert_eq!(picked(&[at(1, 0.2, 1.0, outline)]), Some(1));
    }
}

#[test]
fn a_wide_miss_within_a_near_objects_sphere_takes_nothing() {
    assert_eq!(picked(&[at(1, 1.3, 2.0, Some(&panel(2.0)))]), None);
}

#[test]
fn a_triangle_beats_a_nearer_sphere() {
    let panel = panel(2.0);
    let (grazed, behind) = (at(1, 1.2, 5.0, Some(&panel)), at(2, 0.0, 30.0, Some(&panel)));
    assert_eq!(picked(&[grazed]), Some(1));
    assert_eq!(picked(&[grazed, behind]), Some(2));
}

#[test]
fn a_near_miss_takes_a_small_item() {
    let coin = panel(0.05);
    assert_eq!(picked(&[at(1, 0.3, 8.0, Some(&coin))]), Some(1));
}

#[test]
fn pose_and_scale_move_the_triangles() {
    let (panel, aside) = (panel(1.0), [Frame::at(Vec3::X * 3.0)]);
    let door = at(1, 0.0, 10.0, Some(&panel));
    assert_eq!(picked(&[Candidate { pose: &aside, ..door }]), None);
    assert_eq!(
        picked(&[Candidate { pose: &aside, scale: 2.0, ..at(1, -6.9, 10.0, Some(&panel)) }]),
        Some(1)
    );
}

#[test]
fn a_wall_hides_what_is_behind_it_but_not_the_door_in_it() {
    let panel = panel(2.0);
    let (door, keeper) = (at(1, 0.0, 10.02, Some(&panel)), at(2, 0.0, 14.0, Some(&panel)));
    assert_eq!(picked_with_wall(&[keeper, door], 10.0), Some(1));
    assert_eq!(picked_with_wall(&[keeper], 10.0), None);
}

#[test]
fn a_sphere_that_pokes_through_a_wall_is_still_hidden() {
    assert_eq!(picked_with_wall(&[at(1, 0.0, 12.0, None)], 10.0), None);
}
