//! `window.portalspace`, the interface for add-ons and tests. `www/portalspace.d.ts` declares it.

#![expect(unreachable_pub, reason = "wasm-bindgen exports only methods that are pub")]

mod character;
mod diagnostics;
mod items;
mod options;
mod social;
mod world;

use std::{cell::RefCell, collections::VecDeque};

use glam::Vec2;
use js_sys::{Function, Object as JsObject, Reflect};
use portalspace_base::Guid;
use portalspace_game::{
    CameraMode, Class, Command, Control, Event, Gauge, Object, Phase, Session, Stance, Verb,
};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use crate::{
    app::{self, App},
    dom,
};

const EVENTS: [&str; 8] =
    ["sent", "received", "phase", "selection", "toast", "status", "chat", "trace"];

thread_local! {
    static LISTENERS: RefCell<Vec<(String, Function)>> = const { RefCell::new(Vec::new()) };
    static QUEUED: RefCell<VecDeque<(&'static str, JsValue)>> = const { RefCell::new(VecDeque::new()) };
}

pub(crate) fn install() {
    Reflect::set(&dom::window(), &"portalspace".into(), &Portalspace.into()).unwrap_throw();
}

#[wasm_bindgen]
struct Portalspace;

#[wasm_bindgen]
impl Portalspace {
    pub fn state(&self) -> JsValue {
        app::with(|app| to_js(&State::of(app)))
    }

    pub fn objects(&self) -> JsValue {
        list(|session| {
            session
                .objects()
                .filter_map(|object| Placed::of(session, object))
                .map(|it| to_js(&it))
                .collect()
        })
    }

    pub fn spells(&self) -> JsValue {
        list(|session| session.spells().iter().map(to_js).collect())
    }

    pub fn verbs(&self, guid: u32) -> JsValue {
        list(|session| session.verbs(Guid(guid)).map(|verb| to_js(&verb)).collect())
    }

    pub fn stats(&self) -> JsValue {
        app::with(|app| {
            let drawn = app.view.as_ref().map(|view| view.renderer.stats()).unwrap_or_default();
            to_js(&Stats {
                backend: app.view.as_ref().map(|view| view.gpu.backend),
                draw_calls: drawn.draw_calls,
                triangles: drawn.triangles,
                frame_cpu_ms: app.frame_cpu,
                wasm_bytes: app.memory_bytes(),
                frames: app.frames,
                pending_jobs: drawn.pending_jobs,
                data_bytes_read: app.data.as_ref().map_or(0, |data| data.bytes_read),
            })
        })
    }

    pub fn on(&self, event: String, listener: JsValue) -> Result<(), JsError> {
        if !EVENTS.contains(&&*event) {
            return Err(JsError::new(&format!(
                "there is no event {event:?}; there are {}",
                EVENTS.join(", ")
            )));
        }
        let listener =
            listener.dyn_into().map_err(|_| JsError::new("the listener is not a function"))?;
        LISTENERS.with_borrow_mut(|listeners| listeners.push((event, listener)));
        Ok(())
    }

    pub fn off(&self, event: &str, listener: &Function) {
        LISTENERS.with_borrow_mut(|listeners| {
            listeners.retain(|(name, known)| name != event || known != listener)
        });
    }

    pub fn send(&self, command: JsValue) -> Result<(), JsError> {
        from_js(command).map(app::command)
    }

    pub fn press(&self, control: JsValue) -> Result<(), JsError> {
        from_js(control).map(Command::Press).map(app::command)
    }

    pub fn release(&self, control: JsValue) -> Result<(), JsError> {
        from_js(control).map(Command::Release).map(app::command)
    }

    pub fn tap(&self, control: JsValue) -> Result<(), JsError> {
        let control: Control = from_js(control)?;
        [Command::Press(control), Command::Release(control)].into_iter().for_each(app::command);
        Ok(())
    }

    pub fn face(&self, heading: f32) {
        app::command(Command::Face(heading));
    }

    pub fn select(&self, guid: Option<u32>) {
        app::command(Command::Select(guid.map(Guid)));
    }

    #[wasm_bindgen(js_name = use)]
    pub fn activate(&self, guid: u32) {
        app::command(Command::Activate(Guid(guid)));
    }

    pub fn perform(&self, verb: JsValue, guid: u32) -> Result<(), JsError> {
        from_js(verb).map(|verb: Verb| app::command(Command::Do(verb, Guid(guid))))
    }

    pub fn close(&self, panel: JsValue) -> Result<(), JsError> {
        from_js(panel).map(Command::Close).map(app::command)
    }

    pub fn say(&self, text: String) {
        app::command(Command::Say(text));
    }

    pub fn recall(&self) {
        app::command(Command::Recall);
    }

    pub fn cast(&self, spell: u32) {
        app::command(Command::Cast(spell));
    }

    #[wasm_bindgen(js_name = setPower)]
    pub fn set_power(&self, power: f32) {
        app::command(Command::SetPower(power));
    }

    #[wasm_bindgen(js_name = setRepeat)]
    pub fn set_repeat(&self, on: bool) {
        app::command(Command::SetRepeat(on));
    }

    #[wasm_bindgen(js_name = setTimeOfDay)]
    pub fn set_time_of_day(&self, share: Option<f32>) {
        let share = share.filter(|share| share.is_finite()).map(|share| share.rem_euclid(1.0));
        app::with(|app| {
            app.game_mut().into_iter().for_each(|game| game.options.time_of_day = share)
        });
    }

    #[wasm_bindgen(js_name = logOff)]
    pub fn log_off(&self) {
        app::command(Command::LogOff);
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct State<'a> {
    phase: JsPhase,
    player: Option<Player<'a>>,
    selection: Option<Guid>,
    status: Option<&'a str>,
    stance: Option<Stance>,
    camera: Option<CameraMode>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsPhase {
    Page(&'static str),
    Game(Phase),
}

#[derive(Serialize)]
struct Player<'a> {
    guid: Guid,
    name: &'a str,
    cell: u32,
    position: [f32; 3],
    heading: f32,
    health: Gauge,
    stamina: Gauge,
    mana: Gauge,
}

impl<'a> State<'a> {
    fn of(app: &'a App) -> Self {
        let session = app.session();
        let player = session.and_then(|session| {
            let guid = session.player();
            let (at, [health, stamina, mana]) = (session.position(guid)?, session.gauges());
            let (position, heading) = (at.frame.origin.to_array(), at.frame.heading());
            Some(Player {
                guid,
                name: session.object(guid)?.name(),
                cell: at.cell.0,
                position,
                heading,
                health,
                stamina,
                mana,
            })
        });
        Self {
            phase: match app.game() {
                Some(game) => JsPhase::Game(game.phase()),
                None if app.failure.is_some() => JsPhase::Game(Phase::Ended),
                None if app.connection.is_some() => JsPhase::Game(Phase::Connecting),
                None => JsPhase::Page("login"),
            },
            player,
            selection: session.and_then(Session::selection).map(Object::guid),
            status: session.and_then(Session::status),
            stance: session.map(|session| session.combat_bar().stance),
            camera: session.map(Session::camera_mode),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Placed<'a> {
    guid: Guid,
    name: &'a str,
    kind: Class,
    cell: u32,
    position: [f32; 3],
    heading: f32,
    physics_state: u32,
    health: Option<f32>,
    screen: Option<Pixel>,
}

#[derive(Serialize)]
struct Pixel {
    x: f32,
    y: f32,
}

impl<'a> Placed<'a> {
    fn of(session: &Session, object: &'a Object) -> Option<Self> {
        let (guid, document) = (object.guid(), dom::document());
        let at = session.position(guid)?;
        let uncovered = |pixel: &Vec2| {
            document.element_from_point(pixel.x, pixel.y).is_some_and(|top| top.id() == "view")
        };
        Some(Self {
            guid,
            name: object.name(),
            kind: object.class(),
            cell: at.cell.0,
            position: at.frame.origin.to_array(),
            heading: at.frame.heading(),
            physics_state: object.physics_state(),
            health: object.health(),
            screen: session
                .click_points(guid)
                .find(uncovered)
                .map(|pixel| Pixel { x: pixel.x, y: pixel.y }),
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    backend: Option<&'static str>,
    draw_calls: u32,
    triangles: u32,
    frame_cpu_ms: f64,
    wasm_bytes: u32,
    frames: u32,
    pending_jobs: u32,
    data_bytes_read: u64,
}

/// Holds an event until [`deliver`].
pub(crate) fn queue(event: &Event) {
    if LISTENERS.with_borrow(Vec::is_empty) {
        return;
    }
    let single = |key: &str, value: JsValue| {
        let object = JsObject::new();
        Reflect::set(&object, &key.into(), &value).unwrap_throw();
        object.into()
    };
    let queued = match event {
        Event::Sent(name) => ("sent", single("name", to_js(name))),
        Event::Received(name) => ("received", single("name", to_js(name))),
        Event::Phase(phase) => ("phase", single("phase", to_js(phase))),
        Event::Selection(guid) => ("selection", single("guid", to_js(guid))),
        Event::Toast(text) => ("toast", single("text", to_js(text))),
        Event::Status(text) => ("status", single("text", to_js(text))),
        Event::Trace(text) => ("trace", single("text", to_js(text))),
        Event::Chat(line) => ("chat", to_js(line)),
        Event::Will(_) | Event::FocusChat | Event::Effect(..) => return,
    };
    QUEUED.with_borrow_mut(|events| events.push_back(queued));
}

/// Calls the listeners. One that throws is logged and stops no other.
pub(crate) fn deliver() {
    thread_local!(static DELIVERING: RefCell<()> = const { RefCell::new(()) });
    DELIVERING.with(|delivering| {
        // A listener's own commands land here again; their events go to the back of the queue.
        let Ok(_only_one) = delivering.try_borrow_mut() else { return };
        while let Some((event, detail)) = QUEUED.with_borrow_mut(VecDeque::pop_front) {
            for (_, listener) in
                LISTENERS.with_borrow(Vec::clone).iter().filter(|(name, _)| name == event)
            {
                if let Err(error) = listener.call1(&JsValue::NULL, &detail) {
                    web_sys::console::error_1(&error);
                }
            }
        }
    });
}

fn list(items: impl FnOnce(&Session) -> js_sys::Array) -> JsValue {
    app::with(|app| app.session().map(items).unwrap_or_default().into())
}

pub(crate) fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    js_sys::JSON::stringify(&to_js(value)).map(String::from).unwrap_or_default()
}

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| JsError::new(error.to_string().trim_start_matches("Error: ")))
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_listener_that_throws_stops_no_other() {
        let heard = Rc::new(RefCell::new(Vec::new()));
        let log = heard.clone();
        let listener = Closure::<dyn Fn(JsValue)>::new(move |detail| {
            log.borrow_mut().push(js_sys::JSON::stringify(&detail).unwrap())
        });
        Portalspace
            .on("sent".into(), Function::new_no_args("throw new Error('expected')").into())
            .unwrap();
        Portalspace.on("sent".into(), listener.into_js_value()).unwrap();
        queue(&Event::Sent("Use"));
        queue(&Event::Received("UseDone"));
        deliver();
        assert_eq!(*heard.borrow(), [r#"{"name":"Use"}"#]);
    }

    #[wasm_bindgen_test]
    fn a_mistyped_name_is_an_error_that_lists_the_right_ones() {
        let error = JsValue::from(from_js::<Control>("forwards".into()).unwrap_err());
        assert!(dom::describe(&error).contains("`forward`"));
        assert!(Portalspace.on("send".into(), Function::new_no_args("").into()).is_err());
    }
}
