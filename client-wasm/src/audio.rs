//! Plays the game's sounds through Web Audio, at the player's volumes.

use std::{cell::RefCell, collections::VecDeque};

use js_sys::{Promise, Uint8Array};
use portalspace_base::RecordId;
use portalspace_game::Voice;
use serde::Serialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AudioBuffer, AudioContext, AudioContextState, Event, GainNode};

use crate::{dom, settings::Volumes};

/// As many as the original has. A louder sound takes the place of the quietest.
const MAX_VOICES: usize = 16;
/// Of sounds as they are stored. Decoded, most are eight times the size.
const CACHE_BYTES: usize = 3 << 20;
/// Seconds over which a volume settles, so that no change clicks.
const GLIDE: f64 = 0.015;

thread_local! {
    /// Made for the first sound. The click that entered the game lets it start.
    static MIXER: RefCell<Option<Mixer>> = const { RefCell::new(None) };
}

struct Mixer {
    context: AudioContext,
    /// For effects, and for ambient sound.
    buses: [GainNode; 2],
    levels: [f32; 2],
    /// Least recently played first.
    cache: VecDeque<Decoded>,
    voices: Vec<Playing>,
    played: [u32; 2],
}

struct Decoded {
    id: RecordId,
    bytes: usize,
    /// Of an `AudioBuffer`.
    buffer: Promise,
}

struct Playing {
    loudness: f32,
    until: f64,
    node: GainNode,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Figures {
    running: bool,
    voices: usize,
    effects_played: u32,
    ambient_played: u32,
    cached_bytes: usize,
}

/// Some browsers start or restart sound only during a click or a key.
pub(crate) fn install() {
    for gesture in ["pointerup", "keydown"] {
        dom::listen(&dom::window(), gesture, |_: &Event| {
            with_mixer(|mixer| (!mixer.is_running()).then(|| mixer.context.resume()));
        });
    }
}

/// Starts `voices`, and brings those that are sounding to `volumes`.
pub(crate) fn play(voices: impl Iterator<Item = Voice>, volumes: Volumes) {
    let levels = [volumes.effects, volumes.ambient].map(|level| level * volumes.master);
    MIXER.with_borrow_mut(|mixer| {
        for voice in voices.filter(|voice| levels[usize::from(voice.ambient)] > 0.0) {
            if mixer.is_none() {
                *mixer = Mixer::open(levels).ok();
            }
            // A sound that the browser cannot play is only missed.
            mixer.iter_mut().for_each(|mixer| _ = mixer.decode_and_start(&voice));
        }
        mixer.iter_mut().for_each(|mixer| mixer.set_levels(levels));
    });
}

pub(crate) fn figures() -> Figures {
    let figures = |mixer: &mut Mixer| Figures {
        running: mixer.is_running(),
        voices: mixer.sounding(),
        effects_played: mixer.played[0],
        ambient_played: mixer.played[1],
        cached_bytes: mixer.cached_bytes(),
    };
    with_mixer(figures).unwrap_or_default()
}

fn with_mixer<R>(act: impl FnOnce(&mut Mixer) -> R) -> Option<R> {
    MIXER.with_borrow_mut(|mixer| mixer.as_mut().map(act))
}

impl Mixer {
    fn open(levels: [f32; 2]) -> Result<Self, JsValue> {
        let context = AudioContext::new()?;
        let bus = |level| -> Result<GainNode, JsValue> {
            let bus = context.create_gain()?;
            bus.gain().set_value(level);
            bus.connect_with_audio_node(&context.destination()).map(|_| bus)
        };
        let buses = [bus(levels[0])?, bus(levels[1])?];
        let (cache, voices, played) = Default::default();
        Ok(Self { context, buses, levels, cache, voices, played })
    }

    fn is_running(&self) -> bool {
        self.context.state() == AudioContextState::Running
    }

    fn set_levels(&mut self, levels: [f32; 2]) {
        if std::mem::replace(&mut self.levels, levels) != levels {
            self.buses.iter().zip(levels).for_each(|(bus, level)| self.glide(bus, level));
        }
    }

    fn glide(&self, node: &GainNode, to: f32) {
        let _ = node.gain().set_target_at_time(to, self.context.current_time(), GLIDE);
    }

    fn sounding(&mut self) -> usize {
        let now = self.context.current_time();
        self.voices.retain(|voice| voice.until > now);
        self.voices.len()
    }

    fn cached_bytes(&self) -> usize {
        self.cache.iter().map(|sound| sound.bytes).sum()
    }

    fn decode_and_start(
        &mut self,
        &Voice { id, ref wave, gain, pan, ambient }: &Voice,
    ) -> Result<(), JsValue> {
        if !self.has_room(gain * self.levels[usize::from(ambient)]) {
            return Ok(());
        }
        let known = self.cache.iter().position(|sound| sound.id == id);
        let decoded = match known.and_then(|at| self.cache.remove(at)) {
            Some(decoded) => decoded,
            None => {
                let file = Uint8Array::from(&wave.to_file()[..]).buffer();
                while self.cached_bytes() + wave.data.len() > CACHE_BYTES
                    && self.cache.pop_front().is_some()
                {}
                let buffer = self.context.decode_audio_data(&file)?.unchecked_into();
                Decoded { id, bytes: wave.data.len(), buffer }
            }
        };
        let buffer = JsFuture::from(decoded.buffer.clone());
        self.cache.push_back(decoded);
        wasm_bindgen_futures::spawn_local(async move {
            if let Ok(buffer) = buffer.await {
                with_mixer(|mixer| mixer.start(buffer.unchecked_ref(), gain, pan, ambient.into()));
            }
        });
        Ok(())
    }

    fn start(
        &mut self,
        buffer: &AudioBuffer,
        gain: f32,
        pan: f32,
        bus: usize,
    ) -> Result<(), JsValue> {
        let loudness = gain * self.levels[bus];
        // What starts while the browser holds sound back would all come at once later.
        if !self.is_running() || !self.make_room(loudness) {
            return Ok(());
        }
        let context = &self.context;
        let (source, node, panner) = (
            context.create_buffer_source()?,
            context.create_gain()?,
            context.create_stereo_panner()?,
        );
        source.set_buffer(Some(buffer));
        node.gain().set_value(gain);
        panner.pan().set_value(pan);
        source
            .connect_with_audio_node(&node)?
            .connect_with_audio_node(&panner)?
            .connect_with_audio_node(&self.buses[bus])?;
        source.start()?;
        self.voices.push(Playing {
            loudness,
            until: context.current_time() + buffer.duration(),
            node,
        });
        self.played[bus] = self.played[bus].wrapping_add(1);
        Ok(())
    }

    fn has_room(&mut self, loudness: f32) -> bool {
        self.voices.iter().any(|voice| voice.loudness < loudness) || self.sounding() < MAX_VOICES
    }

    fn make_room(&mut self, loudness: f32) -> bool {
        if self.sounding() < MAX_VOICES {
            return true;
        }
        self.voices.sort_by(|a, b| b.loudness.total_cmp(&a.loudness));
        let quieter = self.voices.pop_if(|quietest| quietest.loudness < loudness);
        quieter.inspect(|voice| self.glide(&voice.node, 0.0)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use portalspace_dat::Wave;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn the_cache_keeps_to_its_budget_and_to_what_was_played_last() {
        let mut mixer = Mixer::open([1.0; 2]).unwrap();
        let wave = Arc::new(Wave::mono(44_100, &vec![0; CACHE_BYTES / 6]));
        for id in [1, 2, 3, 1, 4].map(RecordId) {
            let voice = Voice { id, wave: wave.clone(), gain: 1.0, pan: 0.0, ambient: false };
            mixer.decode_and_start(&voice).unwrap();
        }
        assert!(mixer.cache.iter().map(|sound| sound.id.0).eq([3, 1, 4]));
    }

    #[wasm_bindgen_test]
    fn with_every_voice_taken_only_a_louder_sound_gets_one() {
        let mut mixer = Mixer::open([1.0; 2]).unwrap();
        for count in 1..=MAX_VOICES {
            assert!(mixer.make_room(0.0));
            let node = mixer.context.create_gain().unwrap();
            mixer.voices.push(Playing { loudness: count as f32, until: f64::MAX, node });
        }
        assert!(!mixer.make_room(0.5) && mixer.make_room(1.5));
        assert!(mixer.voices.iter().all(|voice| voice.loudness > 1.0));
    }
}
