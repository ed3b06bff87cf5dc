//! The three ways to look at the world: from behind the player, through their eyes, and flying free.

use glam::{Quat, Vec2, Vec3};
use portalspace_base::{Frame, Position, shortest_turn};
use portalspace_physics::{Body, State, World};
use serde::Serialize;
use ts_rs::TS;

const DEFAULT_DISTANCE: f32 = 4.6;
const DISTANCES: (f32, f32) = (1.2, 18.0);
/// Degrees above the horizon.
const DEFAULT_PITCH: f32 = -11.0;
const MAX_PITCH: f32 = 85.0;
/// Heights as shares of the body's: the point that the chase camera circles, and the eyes.
const PIVOT_HEIGHT: f32 = 1.12;
const EYE_HEIGHT: f32 = 0.92;
/// The point of the player that nothing may hide, likewise.
const CHEST_HEIGHT: f32 = 0.7;
/// How see-through an object is drawn when it stands squarely between the camera and the player.
const OBSTACLE_TRANSLUCENCY: f32 = 0.7;
/// An object fades over this many metres as it nears the line from the camera to the player.
const OBSTACLE_MARGIN: f32 = 0.25;
/// Keeps walls clear of the near plane, and of the space round the eye that the renderer cuts away.
const CAMERA_RADIUS: f32 = 0.36;
/// How fast the chase camera closes on where it should be, as e-foldings a second.
const TURN_STIFFNESS: f32 = 9.0;
const RECENTRE_STIFFNESS: f32 = 3.0;
const BACK_OUT_STIFFNESS: f32 = 5.0;
/// Metres a second.
const FLYING_SPEED: f32 = 18.0;
/// The free camera stays over the ground that is loaded round the player.
const FLYING_RANGE: f32 = 190.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CameraMode {
    #[default]
    Chase,
    FirstPerson,
    Free,
}

#[derive(Debug)]
pub(crate) struct CameraRig {
    mode: CameraMode,
    /// Degrees clockwise from the heading that the camera follows.
    orbit: f32,
    pitch: f32,
    distance: f32,
    /// The height that the chase camera circles, as a share of the body's.
    pivot: f32,
    /// The player's heading, trailing a little. `None` snaps to it at the next update.
    followed: Option<f32>,
    /// How far back walls have let the camera stay.
    clear: f32,
    position: Position,
    /// The player's chest, in the camera's landblock, while the camera chases them.
    subject: Option<Vec3>,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            mode: CameraMode::Chase,
            orbit: 0.0,
            pitch: DEFAULT_PITCH,
            distance: DEFAULT_DISTANCE,
            pivot: PIVOT_HEIGHT,
            followed: None,
            clear: DEFAULT_DISTANCE,
            position: Position::default(),
            subject: None,
        }
    }
}

impl CameraRig {
    pub(crate) fn mode(&self) -> CameraMode {
        self.mode
    }

    pub(crate) fn position(&self) -> Position {
        self.position
    }

    pub(crate) fn subject(&self) -> Option<Vec3> {
        self.subject
    }

    /// Switches to `mode`, or from it back to the chase camera.
    pub(crate) fn toggle(&mut self, mode: CameraMode) {
        if self.mode == mode {
            return self.reset();
        }
        self.mode = mode;
        if mode == CameraMode::FirstPerson {
            (self.orbit, self.pitch) = (0.0, 0.0);
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self { position: self.position, ..Self::default() };
    }

    /// Comes as close to the player's face as the chase camera can, until the next reset.
    pub(crate) fn look_at_face(&mut self) {
        self.reset();
        (self.orbit, self.pitch, self.pivot) = (180.0, 0.0, EYE_HEIGHT);
        self.distance = DISTANCES.0;
    }

    /// Jumps behind the player instead of swinging there, after a teleport.
    pub(crate) fn cut(&mut self) {
        if self.mode == CameraMode::Free {
            self.reset();
        }
        (self.followed, self.orbit, self.clear) = (None, 0.0, self.distance);
    }

    /// Turns the view right and up by `degrees`.
    pub(crate) fn turn(&mut self, degrees: Vec2) {
        self.orbit = shortest_turn(self.orbit + degrees.x);
        self.pitch = (self.pitch + degrees.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    pub(crate) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1);
    }

    /// Gives the view's heading, for the player to take as their own.
    pub(crate) fn hand_over_heading(&mut self) -> f32 {
        let heading = self.heading().rem_euclid(360.0);
        (self.followed, self.orbit) = (Some(heading), 0.0);
        heading
    }

    pub(crate) fn recentre(&mut self, seconds: f32) {
        self.orbit *= 1.0 - share(RECENTRE_STIFFNESS, seconds);
    }

    /// Follows `player`. `flight` moves the free camera, in its own axes.
    pub(crate) fn update(&mut self, world: &World, player: &Body, flight: Vec3, seconds: f32) {
        let feet = player.drawn_position();
        let heading = feet.frame.heading();
        let followed = self.followed.get_or_insert(heading);
        *followed += shortest_turn(heading - *followed)
            * match self.mode {
                CameraMode::Chase => share(TURN_STIFFNESS, seconds),
                CameraMode::FirstPerson => 1.0,
                CameraMode::Free => 0.0,
            };
        let rotation = Quat::from_rotation_z(-self.heading().to_radians())
            * Quat::from_rotation_x(self.pitch.to_radians());
        // Sweep up from the waist, so that a low ceiling pushes the camera down.
        let raised = |height: f32| {
            let at = |share: f32| feet.frame.origin + Vec3::Z * player.height() * share;
            let waist = Position { frame: Frame { origin: at(0.5), rotation }, ..feet };
            world.sweep_camera(&world.locate(&waist).unwrap_or(waist), at(height), CAMERA_RADIUS)
        };
        self.position = match self.mode {
            CameraMode::FirstPerson => raised(EYE_HEIGHT),
            CameraMode::Chase => self.back_from(world, &raised(self.pivot), seconds),
            CameraMode::Free => {
                let flown =
                    feet.offset_to(&self.position) + rotation * flight * FLYING_SPEED * seconds;
                let frame = Frame {
                    origin: feet.frame.origin + flown.clamp_length_max(FLYING_RANGE),
                    rotation,
                };
                let rough = Position { frame, ..feet };
                world.locate(&rough).unwrap_or(rough)
            }
        };
        let chest = feet.frame_in(self.position.cell.landblock()).origin
            + Vec3::Z * player.height() * CHEST_HEIGHT;
        self.subject = (self.mode == CameraMode::Chase).then_some(chest);
    }

    /// Walls pull the camera in at once; it eases out again.
    fn back_from(&mut self, world: &World, pivot: &Position, seconds: f32) -> Position {
        let wanted = self.clear + (self.distance - self.clear) * share(BACK_OUT_STIFFNESS, seconds);
        let reached =
            world.sweep_camera(pivot, pivot.frame.to_parent(Vec3::NEG_Y * wanted), CAMERA_RADIUS);
        self.clear = pivot.offset_to(&reached).length();
        reached
    }

    /// How see-through the player is drawn, so that their head never fills the view.
    pub(crate) fn player_translucency(&self) -> f32 {
        match self.mode {
            CameraMode::Chase => (1.0 - (self.clear - 0.4) / 0.7).clamp(0.0, 1.0),
            CameraMode::FirstPerson => 1.0,
            CameraMode::Free => 0.0,
        }
    }

    /// How see-through another object is drawn, so that it does not hide the player. Statics are
    /// the renderer's to cut away.
    pub(crate) fn obstacle_translucency(&self, body: &Body) -> f32 {
        // The camera keeps out of what collides by its mesh, such as a shut door.
        let solid = body.state() & (State::HAS_PHYSICS_BSP | State::ETHEREAL);
        let Some(subject) = self.subject.filter(|_| solid != State::HAS_PHYSICS_BSP) else {
            return 0.0;
        };
        let foot = self.position.offset_to(&body.drawn_position());
        let cover = cover(subject - self.position.frame.origin, foot, body.radius(), body.height());
        cover * OBSTACLE_TRANSLUCENCY
    }

    fn heading(&self) -> f32 {
        self.followed.unwrap_or_default() + self.orbit
    }
}

/// How squarely an upright cylinder stands on a line of sight, from 0 to 1. The line and the
/// cylinder's foot are measured from the eye.
fn cover(sight: Vec3, foot: Vec3, radius: f32, height: f32) -> f32 {
    let level = sight.truncate();
    let along = foot.truncate().dot(level) / level.length_squared().max(f32::EPSILON);
    let nearest = sight * along.clamp(0.0, 1.0) - foot;
    let outside = (nearest.truncate().length() - radius).max(nearest.z - height).max(-nearest.z);
    // What stands level with the subject, or beyond it, hides nothing.
    let ahead = (along - 1.0) * level.length() + 2.0 * OBSTACLE_MARGIN;
    (1.0 - outside.max(ahead) / OBSTACLE_MARGIN).clamp(0.0, 1.0)
}

/// How much of a gap closes in `seconds`, whatever the frame rate.
fn share(stiffness: f32, seconds: f32) -> f32 {
    1.0 - (-stiffness * seconds).exp()
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn only_what_stands_between_the_camera_and_the_player_covers_them() {
        // The eye is 3 m up, and the player's chest 4 m ahead and 1.3 m up.
        let of = |x, y, height| cover(vec3(0.0, 4.0, -1.7), vec3(x, y, -3.0), 0.5, height);
        assert_eq!([of(0.0, 2.0, 2.5), of(0.3, -0.2, 3.5)], [1.0; 2], "between, and round the eye");
        assert_eq!([of(0.0, 2.0, 1.0), of(1.0, 2.0, 2.5)], [0.0; 2], "too low, and to one side");
        assert_eq!([of(0.0, 4.4, 2.5), of(0.0, -1.0, 3.5)], [0.0; 2], "beyond, and behind the eye");
    }
}
