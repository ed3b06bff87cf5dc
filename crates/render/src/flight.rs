//! A benchmark that anyone can run where they stand: the camera flies a fixed path at noon, and
//! the frames are timed.

use std::{f32::consts::TAU, fmt::Write as _};

use glam::{Quat, Vec3};
use portalspace_base::{Frame, Position, scene::Scene};

use crate::Stats;

const SECONDS_A_LEG: f64 = 8.0;
/// Each leg is one turn. It has a name, how far behind its start and how far above it the camera is
/// in metres, and the camera's pitch in degrees.
const LEGS: [(&str, f32, f32, f32); 3] =
    [("turning", 0.0, 0.0, 0.0), ("circling", 30.0, 18.0, -30.0), ("aloft", 0.0, 60.0, -12.0)];

pub struct Flight {
    start: Position,
    began: f64,
    last_frame: f64,
    tallies: [Tally; LEGS.len()],
}

/// Sums over a leg's frames, and the longest of them. Times are in seconds.
#[derive(Clone, Copy, Default)]
struct Tally {
    frames: u32,
    seconds: f64,
    longest: f64,
    cpu: f64,
    draw_calls: u32,
    triangles: f64,
}

impl Flight {
    /// `start` is the eye's place, and `now` is in seconds.
    pub fn new(start: Position, now: f64) -> Self {
        Self { start, began: now, last_frame: now, tallies: Default::default() }
    }

    /// Puts a scene's camera where it is at `now`. `None` once the flight is over.
    pub fn fly(&self, scene: &Scene, now: f64) -> Option<Scene> {
        let (leg, share) = self.leg_at(now)?;
        let (_, behind, above, pitch) = LEGS[leg];
        let home = scene.camera.position.cell.landblock();
        // The scene is in the coordinates of the player's landblock, which the camera must keep.
        (home == self.start.cell.landblock()).then_some(())?;
        let turn = Quat::from_rotation_z(-share * TAU);
        let frame = Frame {
            origin: self.start.frame.origin + turn * Vec3::new(0.0, -behind, above),
            rotation: turn * Quat::from_rotation_x(pitch.to_radians()),
        };
        let mut scene = Scene { subject: None, time_of_day: Some(0.5), ..scene.clone() };
        scene.camera.position = Position { frame, ..self.start };
        Some(scene)
    }

    /// Counts a frame that began at `now`, and took the processor `cpu` seconds.
    pub fn count(&mut self, now: f64, cpu: f64, stats: Stats) {
        let seconds = now - std::mem::replace(&mut self.last_frame, now);
        let Some((leg, _)) = self.leg_at(now) else { return };
        let tally = &mut self.tallies[leg];
        tally.frames += 1;
        tally.seconds += seconds;
        tally.longest = tally.longest.max(seconds);
        tally.cpu += cpu;
        tally.draw_calls += stats.draw_calls;
        tally.triangles += f64::from(stats.triangles);
    }

    /// Where it began, and a line for each leg that was flown.
    pub fn report(&self) -> String {
        let mut text = format!("from {} {:.0}", self.start.cell, self.start.frame.origin);
        for ((name, ..), tally) in LEGS.iter().zip(&self.tallies).filter(|it| it.1.frames > 0) {
            let frames = f64::from(tally.frames);
            _ = write!(
                text,
                "\n{name}: {:.1} fps, longest {:.0} ms, CPU {:.1} ms, {} draws, {:.0} triangles",
                frames / tally.seconds,
                tally.longest * 1000.0,
                tally.cpu * 1000.0 / frames,
                tally.draw_calls / tally.frames,
                tally.triangles / frames,
            );
        }
        text
    }

    /// A leg and the share of it that has been flown. Indoors there is room only to turn.
    fn leg_at(&self, now: f64) -> Option<(usize, f32)> {
        let legs = if self.start.cell.is_outdoors() { LEGS.len() } else { 1 };
        let flown = (now - self.began) / SECONDS_A_LEG;
        ((flown as usize) < legs).then_some((flown as usize, flown.fract() as f32))
    }
}

#[cfg(test)]
mod tests {
    use portalspace_base::CellId;

    use super::*;

    fn standing_in(cell: u32, heading: f32) -> (Scene, Flight) {
        let mut scene = Scene::default();
        scene.camera.position = Position::new(CellId(cell), Vec3::new(84.0, 60.0, 96.0), heading);
        let flight = Flight::new(scene.camera.position, 100.0);
        (scene, flight)
    }

    #[test]
    fn the_path_is_the_same_whichever_way_the_player_faces() {
        for heading in [0.0, 135.0] {
            let (scene, flight) = standing_in(0xA9B4_001B, heading);
            let frame = flight.fly(&scene, 110.0).unwrap().camera.position.frame;
            assert!(frame.origin.abs_diff_eq(Vec3::new(54.0, 60.0, 114.0), 0.001));
            assert!((frame.heading() - 90.0).abs() < 0.01);
            assert!(flight.fly(&scene, 123.9).is_some() && flight.fly(&scene, 124.0).is_none());
        }
    }

    #[test]
    fn indoors_it_only_turns_and_reports_what_it_counted() {
        let (scene, mut flight) = standing_in(0x0125_0100, 0.0);
        let stats = Stats { draw_calls: 24, triangles: 5000, ..Stats::default() };
        for now in [100.1, 100.2, 100.5, 109.0] {
            flight.count(now, 0.002, stats);
        }
        assert!(flight.fly(&scene, 108.0).is_none());
        let lines: Vec<_> = flight.report().lines().skip(1).map(str::to_owned).collect();
        assert_eq!(
            lines,
            ["turning: 6.0 fps, longest 300 ms, CPU 2.0 ms, 24 draws, 5000 triangles"]
        );
    }
}
