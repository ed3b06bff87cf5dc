//! What a server sets over a whole area: the fogs and sounds of `AdminEnvirons`, and portal storms.

use glam::Vec3;
use portalspace_base::scene::{Fog, Scene};
use portalspace_protocol::message::{GameEvent, ServerMessage};

use super::sound::Sounds;
use crate::{ChatKind, Effect, Event, context::Context};

const CLEAR: u32 = 0;
/// The second black fog, which also blinds the radar.
const BLINDING: u32 = 6;
/// The original's fogs, numbered from 1: the colour, the metres that can be seen, and the colour and
/// strength of the light.
const FOGS: [([u8; 3], f32, [u8; 3], f32); 6] = [
    ([150, 0, 0], 50.0, [150, 0, 0], 0.4),
    ([50, 0, 150], 50.0, [50, 0, 150], 0.3),
    ([100, 100, 100], 30.0, [100, 100, 100], 0.4),
    ([30, 100, 0], 50.0, [30, 100, 0], 0.3),
    ([0, 0, 0], 40.0, [150, 150, 150], 0.8),
    ([0, 0, 0], 40.0, [150, 150, 150], 0.8),
];
/// Seconds in which a fog comes or lifts.
const FADE: f64 = 2.0;
/// The entry of a script table that shows a portal storm.
const STORM_SCRIPT: u32 = 0x73;

#[derive(Default)]
pub(crate) struct Environs {
    /// The server's last word on fog.
    change: u32,
    /// The fog that is there or is lifting, with the strength that it had at `changed_at`.
    fog: Option<Fog>,
    changed_at: f64,
}

impl Environs {
    pub(crate) fn blinds_radar(&self) -> bool {
        self.change == BLINDING
    }

    pub(crate) fn handle_message(
        &mut self,
        message: &ServerMessage,
        sounds: &mut Sounds,
        cx: &mut Context,
    ) {
        match *message {
            ServerMessage::AdminEnvirons { change: change @ CLEAR..=BLINDING } => {
                self.change_fog(change, cx.now)
            }
            // The table has the sounds in the same order, without the two numbers that are unused.
            ServerMessage::AdminEnvirons { change: change @ 101..=114 } => {
                sounds.play_all_round(change + 17, cx)
            }
            ServerMessage::AdminEnvirons { change: change @ 117..=123 } => {
                sounds.play_all_round(change + 15, cx)
            }
            ServerMessage::Event { ref event, .. } => warn_of_storm(event, cx),
            _ => {}
        }
    }

    pub(crate) fn draw(&self, scene: &mut Scene, cx: &Context) {
        scene.fog = self.fog_at(cx.now);
    }

    fn change_fog(&mut self, change: u32, now: f64) {
        let before = self.fog_at(now);
        let rgb = |colour: [u8; 3]| Vec3::from(colour.map(f32::from)) / 255.0;
        let new =
            FOGS.get(change.wrapping_sub(1) as usize).map(|&(colour, depth, light, level)| {
                let strength = before.map_or(0.0, |fog| fog.strength);
                Fog { colour: rgb(colour), depth, ambient: rgb(light) * level, strength }
            });
        *self = Self { change, fog: new.or(before), changed_at: now };
    }

    fn fog_at(&self, now: f64) -> Option<Fog> {
        let (fog, step) = (self.fog?, ((now - self.changed_at) / FADE) as f32);
        let strength = fog.strength + if self.change == CLEAR { -step } else { step };
        (strength > 0.0).then_some(Fog { strength: strength.min(1.0), ..fog })
    }
}

fn warn_of_storm(event: &GameEvent, cx: &mut Context) {
    let (words, intensity) = match *event {
        GameEvent::MiscPortalStormBrewing { extent } => {
            ("A portal storm is brewing: there are too many people here.", Some(extent))
        }
        GameEvent::MiscPortalStormImminent { extent } => {
            ("A portal storm is about to strike. Leave, or it will carry you off.", Some(extent))
        }
        GameEvent::MiscPortalStorm => ("The portal storm has carried you off.", None),
        GameEvent::MiscPortalStormSubsided => ("The portal storm has died down.", None),
        _ => return,
    };
    cx.out.toast(words);
    cx.out.log(ChatKind::System, words);
    if let Some((intensity, player)) = intensity.zip(cx.world.get(cx.world.player)) {
        let table = player.physics.script_table.unwrap_or_default();
        let effect = Effect::Script { table, kind: STORM_SCRIPT, intensity };
        cx.out.events.push_back(Event::Effect(player.guid, effect));
    }
}
