//! Plays the game's sounds through Web Audio, at the player's volumes.

use std::{cell::RefCell, collections::VecDeque};

use js_sys::{Promise, Uint8Array};
use portalspace_base::{RecordId, SharedSort};
use portalspace_game::Voice;
use portalspace_page::{script::Sound, settings::Volumes};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AudioBuffer, AudioBufferSourceNode, AudioContext, AudioContextState, AudioScheduledSourceNode,
    Event, GainNode, StereoPannerNode,
};

use crate::dom;

/// As many as the original has. A louder sound takes the place of the quietest.
const MAX_VOICES: usize = 16;
/// Of sounds as they are stored. Decoded, most are eight times the size.
const CACHE_BYTES: usize = 3 << 20;
/// Seconds over which a volume settles, so that no change clicks.
const GLIDE: f64 = 0.015;
/// After this many seconds, what glides to silence is there.
const FADE: f64 = 5.0 * GLIDE;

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
    /// Each with the time from which it is silent. Making nodes is most of what a sound would cost.
    spare: Vec<(Channel, f64)>,
    played: [u32; 2],
}

struct Decoded {
    id: RecordId,
    bytes: usize,
    /// Gives `buffer`.
    decoding: Promise,
    buffer: Option<AudioBuffer>,
}

struct Playing {
    loudness: f32,
    until: f64,
    source: AudioBufferSourceNode,
    channel: Channel,
}

/// Leads one sound at a time to a bus.
struct Channel {
    volume: GainNode,
    panner: StereoPannerNode,
    bus: usize,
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

/// The same ids may be other sounds in other data.
pub(crate) fn forget_sounds() {
    with_mixer(|mixer| mixer.cache.clear());
}

pub(crate) fn figures() -> Sound {
    let figures = |mixer: &mut Mixer| Sound {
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
        let (cache, voices, spare, played) = Default::default();
        Ok(Self { context, buses, levels, cache, voices, spare, played })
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
        let ended = self.voices.extract_if(.., |voice| voice.until <= now);
        self.spare.extend(ended.map(|voice| (voice.channel, now)));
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
                let decoding = self.context.decode_audio_data(&file)?.unchecked_into();
                Decoded { id, bytes: wave.data.len(), decoding, buffer: None }
            }
        };
        let (decoding, buffer) = (decoded.decoding.clone(), decoded.buffer.clone());
        self.cache.push_back(decoded);
        if let Some(buffer) = buffer {
            return self.start(&buffer, gain, pan, ambient.into());
        }
        wasm_bindgen_futures::spawn_local(async move {
            let Ok(buffer) = JsFuture::from(decoding).await else { return };
            with_mixer(|mixer| {
                if let Some(sound) = mixer.cache.iter_mut().find(|sound| sound.id == id) {
                    sound.buffer = Some(buffer.clone().unchecked_into());
                }
                mixer.start(buffer.unchecked_ref(), gain, pan, ambient.into())
            });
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
        let (source, channel) = (self.context.create_buffer_source()?, self.channel(bus)?);
        source.set_buffer(Some(buffer));
        channel.volume.gain().set_value(gain);
        channel.panner.pan().set_value(pan);
        source.connect_with_audio_node(&channel.volume)?;
        source.start()?;
        let until = self.context.current_time() + buffer.duration();
        self.voices.push(Playing { loudness, until, source, channel });
        self.played[bus] = self.played[bus].wrapping_add(1);
        Ok(())
    }

    /// A silent one, which is new only if none is spare.
    fn channel(&mut self, bus: usize) -> Result<Channel, JsValue> {
        let now = self.context.current_time();
        let suits =
            |(channel, silent_from): &(Channel, f64)| channel.bus == bus && *silent_from <= now;
        if let Some(at) = self.spare.iter().position(suits) {
            return Ok(self.spare.swap_remove(at).0);
        }
        let (volume, panner) = (self.context.create_gain()?, self.context.create_stereo_panner()?);
        volume.connect_with_audio_node(&panner)?.connect_with_audio_node(&self.buses[bus])?;
        Ok(Channel { volume, panner, bus })
    }

    fn has_room(&mut self, loudness: f32) -> bool {
        self.voices.iter().any(|voice| voice.loudness < loudness) || self.sounding() < MAX_VOICES
    }

    fn make_room(&mut self, loudness: f32) -> bool {
        if self.sounding() < MAX_VOICES {
            return true;
        }
        self.voices.shared_sort_by(|a, b| b.loudness.total_cmp(&a.loudness));
        let Some(Playing { source, channel, .. }) =
            self.voices.pop_if(|quietest| quietest.loudness < loudness)
        else {
            return false;
        };
        let silent_from = self.context.current_time() + FADE;
        self.glide(&channel.volume, 0.0);
        let _ = AudioScheduledSourceNode::stop_with_when(&source, silent_from);
        self.spare.push((channel, silent_from));
        true
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use portalspace_dat::Wave;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn sound(mixer: &mut Mixer, loudness: f32, until: f64) -> GainNode {
        let (source, channel) =
            (mixer.context.create_buffer_source().unwrap(), mixer.channel(0).unwrap());
        let volume = channel.volume.clone();
        mixer.voices.push(Playing { loudness, until, source, channel });
        volume
    }

    #[wasm_bindgen_test]
    fn a_channel_serves_its_bus_again_once_its_sound_is_over() {
        let mut mixer = Mixer::open([1.0; 2]).unwrap();
        let (over, _lasting) = (sound(&mut mixer, 1.0, 0.0), sound(&mut mixer, 1.0, f64::MAX));
        assert_eq!(mixer.sounding(), 1);
        let reused = [1, 0, 0].map(|bus| mixer.channel(bus).unwrap().volume == over);
        assert_eq!(reused, [false, true, false]);
    }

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
            sound(&mut mixer, count as f32, f64::MAX);
        }
        assert!(!mixer.make_room(0.5) && mixer.make_room(1.5));
        assert!(mixer.voices.iter().all(|voice| voice.loudness > 1.0));
    }
}
