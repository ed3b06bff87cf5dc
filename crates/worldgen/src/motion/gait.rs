//! Standing, walking, running and stepping on two legs. A foot on the ground moves back at exactly
//! the body's speed, so it does not slide.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::{ANKLE, Clip, Cue, FRAME_RATE, INSTEP, Pose, Rig, SIDES};
use crate::{kit::step, sounds::Sound};

/// One way of going forwards.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    /// In metres a second.
    pub speed: f32,
    /// The length of two steps.
    pub frames: usize,
    /// From 0 for a stroll to 1 for a sprint.
    pub effort: f32,
}

/// How a figure carries itself.
#[derive(Clone, Copy)]
pub(crate) struct Bearing {
    pub pose: Pose,
    /// Whether the arms swing with the steps, rather than keep their guard.
    pub free_arms: bool,
}

impl Rig {
    /// Breathing, with a slow sway and a glance to each side.
    pub(crate) fn idle(&self, bearing: &Bearing) -> Clip {
        let (count, breaths, glance) =
            if bearing.free_arms { (180, 2.0, 20.0) } else { (48, 1.0, 0.0) };
        Clip::looping(count, |share| {
            let (breath, sway) = ((share * TAU * breaths).sin(), (share * TAU).sin());
            let mut pose = bearing.pose;
            pose.shift +=
                vec3(0.012 * sway, 0.0, 0.005 * (breath - 1.0) - 0.04 * pose.shift.z * breath);
            pose.chest += vec3(-1.2 * breath, -sway, 0.0);
            pose.head.z += glance * step(0.3, 0.8, sway.abs()) * sway.signum();
            pose.hands.iter_mut().for_each(|hand| hand.z += 0.006 * breath);
            self.frames(&pose)
        })
    }

    pub(crate) fn stride(&self, bearing: &Bearing, gait: Gait) -> Clip {
        let Gait { speed, frames, effort } = gait;
        let grounded = 0.4 - 0.1 * effort;
        let reach = speed / self.legs * frames as f32 / FRAME_RATE * grounded;
        // The clip starts and ends with the feet passing, which is the nearest to standing.
        let start = grounded * 0.45;
        let clip = Clip::looping(frames, |share| {
            let phase = share + start;
            let swing = (TAU * (phase + 0.06)).cos();
            // A walker is lowest with the legs apart, a runner over one foot.
            let dip = (2.0 * TAU * (phase + 0.03 - 0.14 * effort)).cos();
            let mut pose = bearing.pose;
            pose.shift = vec3(
                -0.012 * (TAU * phase).sin(),
                0.02,
                -0.032 - 0.012 * effort - (0.028 + 0.01 * effort) * dip,
            );
            pose.pelvis = vec3(3.0 + 5.0 * effort, 0.0, -8.0 * swing);
            pose.chest = vec3(
                pose.chest.x + 3.0 + 9.0 * effort + dip,
                0.0,
                0.3 * pose.chest.z + 9.0 * swing,
            );
            for (side, x) in SIDES.into_iter().enumerate() {
                let own = (phase + 0.5 * side as f32).fract();
                let (ankle, toes) = footfall(own, grounded, reach, 0.09 + 0.29 * effort);
                pose.feet[side] = ankle.with_x(0.09 * x);
                pose.soles[side] = vec3(toes, 0.0, -3.0 * x);
                let forward = swing * x;
                if bearing.free_arms {
                    let hanging = vec3(
                        0.27 * x,
                        0.08 + 0.22 * forward,
                        0.96 + 0.05 * forward + 0.04 * forward * forward,
                    );
                    let pumping = vec3(
                        (0.24 - 0.04 * forward) * x,
                        0.17 + 0.24 * forward,
                        1.09 + 0.1 * forward + 0.05 * forward * forward,
                    );
                    pose.hands[side] = hanging.lerp(pumping, effort);
                    pose.aims[side] = Vec3::ZERO;
                } else {
                    pose.hands[side].y += 0.06 + 0.05 * forward;
                }
            }
            self.frames(&pose)
        });
        let landing = |phase: f32| ((phase - start) * frames as f32) as usize;
        let footstep = Cue::Sound(Sound::Footstep);
        clip.moving(speed).cued(landing(0.5), footstep).cued(landing(1.0), footstep)
    }

    /// Stepping to the right at `speed`, or on the spot.
    pub(crate) fn shuffle(&self, bearing: &Bearing, speed: f32) -> Clip {
        const FRAMES: usize = 16;
        let reach = speed / self.legs * FRAMES as f32 / FRAME_RATE / 2.0;
        Clip::looping(FRAMES, |share| {
            let mut pose = bearing.pose;
            pose.shift.z -= 0.1 * reach + 0.01 * (2.0 * TAU * share).cos() + 0.01;
            for (side, x) in SIDES.into_iter().enumerate() {
                let phase = (share + 0.25 + 0.5 * side as f32).fract() * 2.0;
                let (across, lift) = match phase {
                    ..1.0 => (0.5 - phase, 0.0),
                    _ => (step(1.0, 2.0, phase) - 0.5, (PI * (phase - 1.0)).sin()),
                };
                pose.feet[side] += vec3(reach * (across + 0.32 * x), 0.0, 0.075 * lift);
                pose.soles[side].x += 14.0 * lift;
            }
            self.frames(&pose)
        })
    }
}

/// An ankle's place and how far its toes point down, at a `phase` that starts as the foot lands.
fn footfall(phase: f32, grounded: f32, reach: f32, lift: f32) -> (Vec3, f32) {
    const PUSH_OFF: f32 = 50.0;
    const HEEL_STRIKE: f32 = -12.0;
    let (front, back) = (0.42 * reach, -0.58 * reach);
    let (y, z, toes) = if phase < grounded {
        let share = phase / grounded;
        (
            front - reach * share,
            0.0,
            HEEL_STRIKE * step(0.25, 0.0, share) + PUSH_OFF * step(0.5, 1.0, share),
        )
    } else {
        let share = (phase - grounded) / (1.0 - grounded);
        let toes = HEEL_STRIKE + (PUSH_OFF - HEEL_STRIKE) * step(0.9, 0.25, share);
        (back + reach * step(0.08, 0.92, share), lift * (PI * share.powf(0.75)).sin(), toes)
    };
    // The foot pivots on its ball.
    let (sin, cos) = toes.max(0.0).to_radians().sin_cos();
    let heel =
        vec3(0.0, INSTEP.y * (1.0 - cos) - INSTEP.z * sin, INSTEP.y * sin + INSTEP.z * (1.0 - cos));
    (vec3(0.0, y, ANKLE + z) + heel, toes)
}
