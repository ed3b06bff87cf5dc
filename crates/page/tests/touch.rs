//! What fingers mean.

use glam::{Vec2, vec2};
use portalspace_page::touch::{Fingers, Gesture, Surface, Surface::World};

const SCREEN: Vec2 = vec2(844.0, 390.0);
const CORNER: Vec2 = vec2(120.0, 300.0);
const ELSEWHERE: Vec2 = vec2(600.0, 150.0);

/// Gives whether the tap was the second of two.
fn tap(fingers: &mut Fingers, at: Vec2, now: f64) -> bool {
    fingers.land(9, World, at, SCREEN, now);
    match fingers.lift(9, now + 0.08) {
        Some(Gesture::Tap { is_double, .. }) => is_double,
        other => panic!("{other:?}"),
    }
}

fn frames(fingers: &mut Fingers, times: impl IntoIterator<Item = f64>) -> Vec<Gesture> {
    times.into_iter().filter_map(|now| fingers.poll(now)).collect()
}

#[test]
fn the_left_thumb_moves_while_the_right_looks_and_taps() {
    let mut fingers = Fingers::default();
    fingers.land(1, World, CORNER, SCREEN, 0.0);
    assert_eq!(fingers.stick(), Some((CORNER, Vec2::ZERO)));
    assert_eq!(fingers.slide(1, CORNER - Vec2::Y * 200.0), None);
    fingers.land(2, World, ELSEWHERE, SCREEN, 1.0);
    assert_eq!(fingers.slide(2, ELSEWHERE + Vec2::X * 30.0), Some(Gesture::Look(Vec2::X * 30.0)));
    assert_eq!(fingers.lift(2, 1.2), None);
    assert!(!tap(&mut fingers, ELSEWHERE, 2.0));
    assert_eq!(fingers.stick(), Some((CORNER, Vec2::NEG_Y)));
    assert_eq!((fingers.lift(1, 3.0), fingers.stick()), (None, None));
}

#[test]
fn the_stick_can_be_taken_while_the_other_thumb_looks() {
    let mut fingers = Fingers::default();
    fingers.land(1, World, ELSEWHERE, SCREEN, 0.0);
    fingers.land(2, World, CORNER, SCREEN, 0.5);
    assert!(fingers.stick().is_some());
    assert!(matches!(fingers.slide(1, ELSEWHERE + 20.0), Some(Gesture::Look(_))));
}

#[test]
fn two_fingers_close_together_pinch_wherever_they_land() {
    for first in [CORNER, ELSEWHERE] {
        let mut fingers = Fingers::default();
        fingers.land(1, World, first, SCREEN, 0.0);
        fingers.land(2, World, first + Vec2::X * 80.0, SCREEN, 0.05);
        assert_eq!(fingers.stick(), None);
        assert_eq!(fingers.slide(2, first + Vec2::X * 160.0), Some(Gesture::Spread(2.0)));
        assert_eq!([fingers.lift(1, 0.2), fingers.lift(2, 0.2)], [None, None]);
    }
}

#[test]
fn only_a_second_tap_soon_and_near_is_double() {
    let mut fingers = Fingers::default();
    let taps = [(CORNER, 0.0), (CORNER + 8.0, 0.3), (CORNER, 0.6), (CORNER, 1.2), (ELSEWHERE, 1.4)];
    assert_eq!(
        taps.map(|(at, now)| tap(&mut fingers, at, now)),
        [false, true, false, false, false]
    );
}

#[test]
fn a_long_press_comes_once_and_is_no_tap() {
    let mut fingers = Fingers::default();
    fingers.land(1, Surface::Explained, ELSEWHERE, SCREEN, 0.0);
    assert!(!fingers.has_grip(1, 0.1) && fingers.has_grip(1, 0.3));
    let long = Gesture::LongPress { on: Surface::Explained, at: ELSEWHERE };
    assert_eq!(frames(&mut fingers, (0..60).map(|frame| f64::from(frame) / 60.0)), [long]);
    assert_eq!(fingers.lift(1, 1.0), None);
}

#[test]
fn a_slow_frame_makes_no_long_press_and_a_plain_button_has_none() {
    for (on, times) in [(World, &[0.9][..]), (Surface::Button, &[0.2, 0.4, 0.6, 0.8, 0.9])] {
        let mut fingers = Fingers::default();
        fingers.land(1, on, ELSEWHERE, SCREEN, 0.0);
        assert_eq!(frames(&mut fingers, times.iter().copied()), []);
        assert!(matches!(fingers.lift(1, 0.95), Some(Gesture::Tap { .. })));
    }
}
