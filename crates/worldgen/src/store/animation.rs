//! Clips as animations, and repertoires as motion tables.

use std::collections::BTreeMap;

use glam::{Vec3, vec2};
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{self as dat, Action, Animation, Direction, Hook, Motion, MotionTable, Pose};

use super::Store;
use crate::{
    motion::{Clip, Cue, FRAME_RATE, Link, Repertoire, SIDESTEP_SPEED, TURN_SPEED, command::*},
    sounds::Sound,
};

impl Store {
    pub(crate) fn animation(&mut self, clip: &Clip) -> RecordId {
        let mut poses: Vec<_> = clip
            .frames
            .iter()
            .map(|parts| Pose { parts: parts.clone(), hooks: Vec::new() })
            .collect();
        for &(frame, cue) in &clip.cues {
            poses[frame].hooks.extend(hooks(cue));
        }
        let step = Frame::at(Vec3::Y * clip.speed / FRAME_RATE);
        let steps = vec![step; if clip.speed == 0.0 { 0 } else { poses.len() }];
        self.add(&Animation { declares_hooks: !clip.cues.is_empty(), steps, poses })
    }

    pub(crate) fn motion_table(&mut self, repertoire: &Repertoire) -> MotionTable {
        let mut links = BTreeMap::<u32, Vec<_>>::new();
        for (&(stance, from, to), link) in &repertoire.links {
            let motion = match link {
                Link::Forwards(clip) => self.motion(clip, FRAME_RATE),
                Link::Backwards(clip) => self.motion(clip, -FRAME_RATE),
            };
            if to == DEAD {
                // Death interrupts any state.
                links.entry(MotionTable::key(stance, 0)).or_default().push((to, motion.clone()));
            }
            links.entry(MotionTable::key(stance, from)).or_default().push((to, motion));
        }
        let cycles = repertoire.cycles.iter().map(|(&(stance, state), clip)| {
            let rate = if clip.frames.len() == 1 { 0.0 } else { FRAME_RATE };
            let motion = Motion {
                clips: self.motion(clip, rate).clips,
                clears_modifiers: state == DEAD,
                needs_default: [TURN_RIGHT, SIDESTEP_RIGHT].contains(&state),
                ..drift(state)
            };
            (MotionTable::key(stance, state), motion)
        });
        let modifiers = [TURN_RIGHT, SIDESTEP_RIGHT]
            .into_iter()
            .filter(|&state| repertoire.cycles.contains_key(&(NON_COMBAT, state)));
        let defaults: BTreeMap<_, _> =
            repertoire.cycles.keys().map(|&(stance, _)| (stance, repertoire.rest)).collect();
        MotionTable {
            default_stance: NON_COMBAT,
            defaults: defaults.into_iter().collect(),
            cycles: cycles.collect(),
            modifiers: modifiers.map(|state| (MotionTable::key(0, state), drift(state))).collect(),
            links: links
                .into_iter()
                .map(|(from, motions)| (from, motions.into_iter().collect()))
                .collect(),
        }
    }

    fn motion(&mut self, clip: &Clip, frame_rate: f32) -> Motion {
        let clip =
            dat::Clip { animation: self.animation(clip), low_frame: 0, high_frame: -1, frame_rate };
        Motion { clips: vec![clip], ..Motion::default() }
    }
}

/// How a state moves the body, apart from its animation.
fn drift(state: u32) -> Motion {
    Motion {
        velocity: (state == SIDESTEP_RIGHT).then_some(Vec3::X * SIDESTEP_SPEED),
        spin: (state == TURN_RIGHT).then_some(Vec3::NEG_Z * TURN_SPEED),
        ..Motion::default()
    }
}

fn hooks(cue: Cue) -> Vec<Hook> {
    let hook = |direction, action| Hook { direction, action };
    let play =
        |direction, sound: Sound| hook(direction, Action::TableSound { sound: sound as u32 });
    match cue {
        Cue::Strike => {
            let sweep = Action::Attack {
                part: -1,
                left: vec2(-0.6, 0.8),
                right: vec2(0.6, 0.8),
                radius: 1.5,
                height: 1.0,
            };
            vec![hook(Direction::Forward, sweep)]
        }
        Cue::Sound(sound) => vec![play(Direction::Both, sound)],
        Cue::Opening { passable } => {
            let mut hooks = vec![
                play(Direction::Forward, Sound::Open),
                play(Direction::Backward, Sound::Close),
            ];
            if passable {
                hooks.push(hook(Direction::Forward, Action::Ethereal { on: true }));
                hooks.push(hook(Direction::Backward, Action::Ethereal { on: false }));
            }
            hooks
        }
    }
}
