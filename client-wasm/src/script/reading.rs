//! The calls that read something.

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_game::{Game, Session};
use portalspace_page::script::{
    Belonging, Character, Phase, Pixel, SpellBar, State, Stats, VERSION, WorldObject,
};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::object::Portalspace;
use crate::{
    app::{self, App},
    audio, dom,
    json::{from_js, to_js},
    settings,
};

type Answer = Result<JsValue, JsError>;

/// The page.
#[wasm_bindgen]
impl Portalspace {
    #[wasm_bindgen(getter)]
    pub fn version(&self) -> u32 {
        VERSION
    }

    pub fn state(&self) -> Answer {
        of_app(|app| {
            let phase = match app.game() {
                Some(game) => game.phase().into(),
                None if app.failure.is_some() => Phase::Ended,
                None if app.connection.is_some() => Phase::Connecting,
                None => Phase::Login,
            };
            State::of(phase, app.game())
        })
    }

    pub fn stats(&self) -> Answer {
        of_app(|app| {
            let drawn = app.view.as_ref().map(|view| view.renderer.stats()).unwrap_or_default();
            Stats {
                backend: app.view.as_ref().map(|view| view.gpu.backend),
                draw_calls: drawn.draw_calls,
                triangles: drawn.triangles,
                frame_cpu_ms: app.frame_cpu,
                wasm_bytes: app.memory_bytes(),
                frames: app.frames,
                pending_jobs: drawn.pending_jobs,
                data_bytes_read: app.data.as_ref().map_or(0, |data| data.bytes_read),
            }
        })
    }

    pub fn sound(&self) -> Answer {
        of_app(|_| audio::figures())
    }

    pub fn options(&self) -> Result<JsValue, JsValue> {
        js_sys::JSON::parse(&settings::current().export())
    }

    pub fn question(&self) -> Answer {
        of_app(|app| app.game()?.question().cloned())
    }

    pub fn characters(&self) -> Answer {
        of_app(|app| {
            let all = app.game().into_iter().flat_map(Game::characters).map(|it| Character {
                guid: it.guid,
                name: it.name.clone(),
                deleted: it.deletion_seconds != 0,
            });
            all.collect::<Vec<_>>()
        })
    }

    pub fn refusal(&self) -> Answer {
        of_app(|app| app.game()?.refusal().map(str::to_owned))
    }

    pub fn design(&self) -> Answer {
        of_app(|app| app.game()?.creation())
    }
}

/// The world.
#[wasm_bindgen]
impl Portalspace {
    pub fn objects(&self) -> Answer {
        let (document, canvas) = (dom::document(), dom::canvas());
        let is_uncovered =
            |at: &Pixel| document.element_from_point(at.x, at.y).is_some_and(|top| top == **canvas);
        of_session(|session| WorldObject::all(session, is_uncovered))
    }

    pub fn verbs(&self, guid: u32) -> Answer {
        of_session(|session| session.verbs(Guid(guid)).collect::<Vec<_>>())
    }

    pub fn pick(&self, x: f32, y: f32) -> Result<Option<u32>, JsError> {
        app::read(|app| Some(app.session()?.pick(Vec2::new(x, y))?.0)).ok_or_else(busy)
    }

    pub fn radar(&self) -> Answer {
        of_session(|session| session.radar().blips())
    }

    pub fn coordinates(&self) -> Answer {
        of_session(|session| session.radar().coordinates())
    }

    pub fn examination(&self) -> Answer {
        of_session(|session| session.examination().cloned())
    }

    pub fn book(&self) -> Answer {
        of_session(Session::book)
    }

    pub fn contracts(&self) -> Answer {
        of_session(Session::contracts)
    }

    pub fn barber(&self) -> Answer {
        of_session(Session::barber)
    }

    pub fn chess(&self) -> Answer {
        of_session(Session::chess)
    }

    #[wasm_bindgen(js_name = mayTeleport)]
    pub fn may_teleport(&self) -> Answer {
        of_session(Session::may_teleport)
    }

    pub fn popup(&self) -> Answer {
        of_session(|session| session.popup().map(str::to_owned))
    }
}

/// The character.
#[wasm_bindgen]
impl Portalspace {
    pub fn sheet(&self) -> Answer {
        of_session(Session::sheet)
    }

    pub fn career(&self) -> Answer {
        of_session(|session| Some(session.career()))
    }

    pub fn titles(&self) -> Answer {
        of_session(Session::titles)
    }

    pub fn spells(&self) -> Answer {
        of_session(Session::spells)
    }

    #[wasm_bindgen(js_name = spellDescription)]
    pub fn spell_description(&self, spell: u32) -> Answer {
        of_session(|session| session.spell_description(spell))
    }

    #[wasm_bindgen(js_name = needsComponents)]
    pub fn needs_components(&self) -> Answer {
        of_session(Session::needs_components)
    }

    #[wasm_bindgen(js_name = spellBar)]
    pub fn spell_bar(&self) -> Answer {
        of_session(|session| {
            Some(session.spell_bar()).map(|(bar, spells)| SpellBar { bar, spells })
        })
    }

    pub fn components(&self, spell: Option<u32>) -> Answer {
        of_session(|it| {
            spell.map_or_else(|| it.components(false), |spell| it.components_for(spell))
        })
    }

    pub fn enchantments(&self) -> Answer {
        of_session(Session::enchantments)
    }

    pub fn circle(&self) -> Answer {
        of_session(|session| Some(session.social().clone()))
    }

    pub fn prefers(&self, preference: JsValue) -> Answer {
        let preference = from_js(preference)?;
        of_session(|session| session.prefers(preference))
    }
}

/// Belongings and dealings.
#[wasm_bindgen]
impl Portalspace {
    pub fn inventory(&self) -> Answer {
        of_session(Belonging::all)
    }

    pub fn contents(&self, container: u32) -> Answer {
        of_session(|session| session.contents(Guid(container)))
    }

    pub fn worn(&self, slot: JsValue) -> Answer {
        let slot = from_js(slot)?;
        of_session(|session| session.worn(slot))
    }

    pub fn marked(&self) -> Answer {
        of_session(|session| session.marked().iter().copied().collect::<Vec<_>>())
    }

    pub fn load(&self) -> Answer {
        of_session(|session| Some(session.load()))
    }

    pub fn shortcuts(&self) -> Answer {
        of_session(Session::shortcuts)
    }

    pub fn shop(&self) -> Answer {
        of_session(Session::shop)
    }

    pub fn price(&self, good: u32, amount: u16) -> Answer {
        of_session(|session| session.price(Guid(good), amount))
    }

    pub fn trade(&self) -> Answer {
        of_session(Session::trade)
    }

    pub fn housing(&self) -> Answer {
        of_session(Session::housing)
    }

    pub fn salvage(&self) -> Answer {
        of_session(Session::salvage)
    }
}

fn of_app<T: Serialize>(read: impl FnOnce(&App) -> T) -> Answer {
    to_js(&app::read(read).ok_or_else(busy)?)
}

/// Outside the world it gives an empty list, null or false.
fn of_session<T: Serialize + Default>(read: impl FnOnce(&Session) -> T) -> Answer {
    of_app(|app| app.session().map(read).unwrap_or_default())
}

fn busy() -> JsError {
    JsError::new("the client is in the middle of a step; ask again once it has returned")
}
