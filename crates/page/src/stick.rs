//! Turns the push of a thumb or a gamepad's stick into the movement keys that it stands for. The
//! game's protocol knows only those: eight directions, at a walk or a run.

use glam::Vec2;
use portalspace_game::Control;

/// Shares of a full push: the least that moves, and the least that runs.
const DEAD_ZONE: f32 = 0.25;
const RUN: f32 = 0.6;
/// How much of the push must be along an axis for its key to go down. Going straight ahead gets
/// more than an eighth of the circle, since that is what a thumb mostly means.
const ALONG: f32 = 0.5;
/// A key that is down has this much more room, so that a thumb on a border does not flood the server.
const SLACK: f32 = 0.07;

const DIRECTIONS: [(Control, Vec2); 4] = [
    (Control::Forward, Vec2::NEG_Y),
    (Control::Backward, Vec2::Y),
    (Control::SidestepLeft, Vec2::NEG_X),
    (Control::SidestepRight, Vec2::X),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stick {
    held: Vec<Control>,
}

impl Stick {
    /// `push` is at most 1 long, with +Y down the screen. It gives the controls that go down or up.
    pub fn push(&mut self, push: Vec2) -> Vec<(Control, bool)> {
        let slack = |is_down: bool| if is_down { SLACK } else { 0.0 };
        let slack_of = |control| slack(self.held.contains(&control));
        let mut held = Vec::new();
        if push.length() > DEAD_ZONE - slack(!self.held.is_empty()) {
            held.extend((push.length() < RUN + slack_of(Control::Walk)).then_some(Control::Walk));
            for (control, way) in DIRECTIONS {
                if push.normalize().dot(way) > ALONG - slack_of(control) {
                    held.push(control);
                }
            }
        }
        let before = std::mem::replace(&mut self.held, held);
        // New keys come first, so that a change of direction never passes through a stop. Walk is
        // the first down and the last up, so that the body never starts or ends with a dash.
        let pressed = self.held.iter().filter(|it| !before.contains(it)).map(|&it| (it, true));
        let released = before.iter().rev().filter(|it| !self.held.contains(it));
        pressed.chain(released.map(|&it| (it, false))).collect()
    }
}

#[cfg(test)]
mod tests {
    use Control::*;
    use glam::vec2;

    use super::*;

    #[test]
    fn a_light_push_walks_and_a_full_one_runs() {
        let mut stick = Stick::default();
        assert_eq!(stick.push(vec2(0.1, -0.1)), []);
        assert_eq!(stick.push(vec2(0.1, -0.4)), [(Walk, true), (Forward, true)]);
        assert_eq!(stick.push(vec2(0.3, -0.9)), [(Walk, false)]);
        assert_eq!(stick.push(vec2(-0.7, -0.7)), [(SidestepLeft, true)]);
        assert_eq!(stick.push(Vec2::ZERO), [(SidestepLeft, false), (Forward, false)]);
    }

    #[test]
    fn a_thumb_that_trembles_on_a_border_changes_nothing() {
        for (one, other) in [
            (vec2(0.0, -0.26), vec2(0.0, -0.23)),
            (vec2(0.0, -0.58), vec2(0.0, -0.62)),
            (vec2(0.52, -0.85), vec2(0.48, -0.87)),
        ] {
            let mut stick = Stick::default();
            assert_ne!(stick.push(one), []);
            assert!([other, one, other].into_iter().all(|push| stick.push(push).is_empty()));
        }
    }
}
