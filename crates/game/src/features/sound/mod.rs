//! What is heard, how loud and from which side. As in the original, both are fixed when a sound starts.

mod ambience;

use std::{collections::VecDeque, sync::Arc};

use fastrand::Rng;
use glam::Vec3;
use portalspace_base::{Guid, RecordId, scene::Source};
use portalspace_dat::{Action, Library, Missing, Setup, SoundTable, Wave};
use portalspace_protocol::message::ServerMessage;

use self::ambience::Ambience;
use crate::context::Context;

/// Within this many metres a sound is at full volume. Beyond, it falls with the square of distance.
const NEAR: f32 = 5.0;
/// -50 dB. Anything fainter is not played.
const FAINTEST: f32 = 0.003_16;
/// An equal-power pan that leaves the far ear 15 dB down.
const WIDEST_PAN: f32 = 0.78;
/// Seconds. A sound whose records take longer to come would be out of step with its cause.
const LATEST: f64 = 0.6;
/// Of sounds that wait for records, and of those that wait to be played.
const MAX_WAITING: usize = 64;

/// The sounds of the game's own interface, among which are those for events.
const INTERFACE_SOUNDS: RecordId = RecordId(0x2000_004B);
const INTO_PORTAL_SPACE: u32 = 0x6A;
const OUT_OF_PORTAL_SPACE: u32 = 0x6B;

/// A sound to play now.
pub struct Voice {
    pub id: RecordId,
    pub wave: Arc<Wave>,
    /// From 0 to 1, before the player's own volumes.
    pub gain: f32,
    /// From -1 (left) to 1.
    pub pan: f32,
    /// Made by the land, and not by something in it.
    pub ambient: bool,
}

pub(crate) struct Sounds {
    rng: Rng,
    ambience: Ambience,
    loading: Vec<Cue>,
    ready: VecDeque<Voice>,
    was_in_portal_space: bool,
}

/// A sound, as far as it has been looked up.
#[derive(Clone, Copy)]
enum Name {
    OfSetup { setup: RecordId, sound: u32 },
    InTable { table: RecordId, sound: u32 },
    Wave(RecordId),
}

#[derive(Clone, Copy)]
struct Cue {
    name: Name,
    since: f64,
    gain: f32,
    pan: f32,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Hook,
    /// Its volume takes the place of the one in the sound table.
    Server,
    Land,
    /// Only these are heard in portal space.
    Interface,
}

impl Default for Sounds {
    fn default() -> Self {
        let (ambience, loading, ready) = Default::default();
        Self { rng: Rng::with_seed(1), ambience, loading, ready, was_in_portal_space: false }
    }
}

impl Sounds {
    pub(crate) fn poll_voice(&mut self) -> Option<Voice> {
        self.ready.pop_front()
    }

    /// A hook of an animation or a script. Most are not sounds.
    pub(crate) fn handle_hook(&mut self, source: Source, action: Action, cx: &Context) {
        let (name, volume) = match (action, source) {
            (Action::Sound { wave }, _) => (Name::Wave(wave), 1.0),
            (Action::TunedSound { wave, probability, volume, .. }, _)
                if self.rng.f32() < probability =>
            {
                (Name::Wave(wave), volume)
            }
            (Action::TableSound { sound }, Source::Object(guid)) => {
                return self.play_from_table(guid, sound, 1.0, Cause::Hook, cx);
            }
            (Action::TableSound { sound }, Source::Fixture { model, .. }) => {
                (Name::OfSetup { setup: model, sound }, 1.0)
            }
            _ => return,
        };
        self.play_from(source, name, volume, Cause::Hook, cx);
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &Context) {
        if let ServerMessage::Sound { object, sound, volume } = *message {
            self.play_from_table(object, sound, volume, Cause::Server, cx);
        }
    }

    /// Plays one of the interface's sounds, which have no place in the world.
    pub(crate) fn play_all_round(&mut self, sound: u32, cx: &Context) {
        let name = Name::InTable { table: INTERFACE_SOUNDS, sound };
        self.cue(name, Vec3::ZERO, 1.0, Cause::Interface, cx);
    }

    fn play_from_table(&mut self, guid: Guid, sound: u32, volume: f32, cause: Cause, cx: &Context) {
        let Some(object) = cx.world.get(guid) else { return };
        let name = match object.physics.sound_table.and_then(RecordId::some) {
            Some(table) => Name::InTable { table, sound },
            None => Name::OfSetup { setup: object.look.setup, sound },
        };
        self.play_from(Source::Object(guid), name, volume, cause, cx);
    }

    fn play_from(&mut self, source: Source, name: Name, volume: f32, cause: Cause, cx: &Context) {
        let place = match source {
            Source::Fixture { position, .. } => Some(position),
            // What is carried sounds from its bearer.
            Source::Object(guid) => {
                [guid].into_iter().chain(cx.world.owners(guid)).find_map(|it| cx.world.position(it))
            }
        };
        if let Some(place) = place {
            self.cue(name, cx.camera.position().offset_to(&place), volume, cause, cx);
        }
    }

    /// `offset` is from the camera, along the world's axes.
    fn cue(&mut self, name: Name, offset: Vec3, volume: f32, cause: Cause, cx: &Context) {
        let distance = offset.length().max(NEAR);
        let gain = (volume * (NEAR / distance).powi(2)).clamp(0.0, 1.0);
        let pan =
            WIDEST_PAN * (cx.camera.position().frame.rotation.conjugate() * offset).x / distance;
        if gain >= FAINTEST
            && pan.is_finite()
            && (cx.arrival.is_done() || cause == Cause::Interface)
            && self.loading.len() < MAX_WAITING
        {
            self.loading.push(Cue { name, since: cx.now, gain, pan, cause });
        }
    }

    pub(crate) fn update(&mut self, cx: &Context) {
        let is_away = !cx.arrival.is_done();
        if std::mem::replace(&mut self.was_in_portal_space, is_away) != is_away {
            self.play_all_round(if is_away { INTO_PORTAL_SPACE } else { OUT_OF_PORTAL_SPACE }, cx);
        }
        for (name, offset, volume) in self.ambience.take_due(&mut self.rng, cx) {
            self.cue(name, offset, volume, Cause::Land, cx);
        }
        let Self { rng, loading, ready, .. } = self;
        loading.retain(|cue| cx.now - cue.since < LATEST);
        loading.retain_mut(|cue| match cue.look_up(&cx.world.library, rng) {
            Ok(voice) => {
                if ready.len() == MAX_WAITING {
                    ready.pop_front();
                }
                ready.push_back(voice);
                false
            }
            Err(why) => why == Missing::Pending,
        });
    }
}

impl Cue {
    /// Keeps what it has found, so that the dice are thrown once.
    fn look_up(&mut self, library: &Library, rng: &mut Rng) -> Result<Voice, Missing> {
        loop {
            self.name = match self.name {
                Name::OfSetup { setup, sound } => {
                    Name::InTable { table: library.get::<Setup>(setup)?.default_sound_table, sound }
                }
                Name::InTable { table, sound } => {
                    let table = library.get::<SoundTable>(table)?;
                    let choice = table.sounds.get(&sound).and_then(|it| rng.choice(&it.choices));
                    let choice =
                        choice.filter(|it| rng.f32() < it.probability).ok_or(Missing::Absent)?;
                    if self.cause != Cause::Server {
                        self.gain = (self.gain * choice.volume.max(0.0)).min(1.0);
                    }
                    let is_objects = matches!(self.cause, Cause::Hook | Cause::Server);
                    if is_objects && library.get::<Wave>(choice.wave).is_err() {
                        // The table's other sounds will be wanted, and might come too late then.
                        let all = table.sounds.values().flat_map(|sound| &sound.choices);
                        all.take(MAX_WAITING).for_each(|it| _ = library.get::<Wave>(it.wave));
                    }
                    Name::Wave(choice.wave)
                }
                Name::Wave(id) => {
                    let (Self { gain, pan, .. }, ambient) = (*self, self.cause == Cause::Land);
                    return Ok(Voice { id, wave: library.get(id)?, gain, pan, ambient });
                }
            };
        }
    }
}
