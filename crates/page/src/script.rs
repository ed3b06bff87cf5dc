//! What `window.portalspace` gives beyond the game's own views. `www/portalspace.d.ts` is generated
//! from these types and the game's.

use portalspace_base::Guid;
use portalspace_game::{
    self as game, CameraMode, Change, ChatLine, Class, Control, Delta, Gauge, Item, Object,
    Session, SpellChoice, Stance,
};
use serde::Serialize;
use ts_rs::TS;

/// It rises when a call or a field that has been released changes its meaning or goes.
pub const VERSION: u32 = 1;

#[derive(Serialize, TS)]
pub struct State {
    pub phase: Phase,
    pub player: Option<Player>,
    pub selection: Option<Guid>,
    /// What the player is doing, such as "Approaching Bram".
    pub status: Option<String>,
    pub stance: Option<Stance>,
    pub camera: Option<CameraMode>,
    /// The chest or corpse that is open.
    pub container: Option<Guid>,
    /// The name that the server gives itself.
    pub server: Option<String>,
}

/// A teleport is also `loading`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Login,
    Connecting,
    Characters,
    Loading,
    World,
    Ended,
}

#[derive(Serialize, TS)]
pub struct Placed {
    guid: Guid,
    name: String,
    cell: u32,
    position: Point,
    /// In compass degrees: 0 is north, and 90 east.
    heading: f32,
}

/// Metres east, north and up, within the landblock of the `cell` beside it.
#[derive(Serialize, TS)]
pub struct Point([f32; 3]);

#[derive(Serialize, TS)]
pub struct Player {
    #[serde(flatten)]
    placed: Placed,
    health: Gauge,
    stamina: Gauge,
    mana: Gauge,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorldObject {
    #[serde(flatten)]
    placed: Placed,
    kind: Class,
    /// In metres, from the player.
    distance: f32,
    physics_state: u32,
    /// From 0 to 1, once the server has said.
    health: Option<f32>,
    /// Where a click would pick it.
    screen: Option<Pixel>,
}

/// In CSS pixels.
#[derive(Serialize, TS)]
pub struct Pixel {
    pub x: f32,
    pub y: f32,
}

#[derive(Serialize, TS)]
pub struct Belonging {
    #[serde(flatten)]
    item: Item,
    place: Whereabouts,
    /// The pack, chest or corpse that it is in, or else the player.
    holder: Guid,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum Whereabouts {
    Equipped,
    Pack,
    Container,
}

#[derive(Serialize, TS)]
pub struct Character {
    pub guid: Guid,
    pub name: String,
    pub deleted: bool,
}

#[derive(Serialize, TS)]
pub struct SpellBar {
    /// It counts from 0.
    pub bar: usize,
    pub spells: Vec<SpellChoice>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// There is none until the GPU is open.
    #[ts(type = r#""webgpu" | "webgl2" | null"#)]
    pub backend: Option<&'static str>,
    pub draw_calls: u32,
    pub triangles: u32,
    pub frame_cpu_ms: f64,
    /// The wasm memory of the page and its worker together.
    pub wasm_bytes: u32,
    pub frames: u32,
    /// Meshes, textures and landblocks that are still being built.
    pub pending_jobs: u32,
    /// How much of the data files has been read.
    pub data_bytes_read: u64,
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sound {
    /// It is false until the first sound, and while the browser holds sound back.
    pub running: bool,
    pub voices: usize,
    pub effects_played: u32,
    pub ambient_played: u32,
    pub cached_bytes: usize,
}

/// An event's name, with the detail that its listeners get.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    Sent { name: &'static str },
    Received { name: &'static str },
    Phase { phase: Phase },
    Selection { guid: Option<Guid> },
    Toast { text: String },
    Status { text: String },
    Chat(ChatLine),
    Trace { text: String },
    Control { control: Control },
    Objects(Delta),
    Items(Delta),
    Enchantments(Delta),
    Vitals { health: Gauge, stamina: Gauge, mana: Gauge },
}

impl Event {
    pub const NAMES: [&str; 13] = [
        "sent",
        "received",
        "phase",
        "selection",
        "toast",
        "status",
        "chat",
        "trace",
        "control",
        "objects",
        "items",
        "enchantments",
        "vitals",
    ];
    /// The game works these out only while they have a listener.
    pub const CHANGES: &[&str] = Self::NAMES.split_at(9).1;

    /// `None` for what is the page's own business.
    pub fn of(event: &game::Event) -> Option<Self> {
        use game::Event as Game;
        Some(match event {
            Game::Sent(name) => Self::Sent { name },
            Game::Received(name) => Self::Received { name },
            &Game::Phase(phase) => Self::Phase { phase: phase.into() },
            &Game::Selection(guid) => Self::Selection { guid },
            Game::Toast(text) => Self::Toast { text: text.clone() },
            Game::Status(text) => Self::Status { text: text.clone() },
            Game::Chat(line) => Self::Chat(line.clone()),
            Game::Trace(text) => Self::Trace { text: text.clone() },
            &Game::Pressed(control) => Self::Control { control },
            Game::Changed(Change::Objects(delta)) => Self::Objects(delta.clone()),
            Game::Changed(Change::Items(delta)) => Self::Items(delta.clone()),
            Game::Changed(Change::Enchantments(delta)) => Self::Enchantments(delta.clone()),
            &Game::Changed(Change::Vitals([health, stamina, mana])) => {
                Self::Vitals { health, stamina, mana }
            }
            _ => return None,
        })
    }
}

impl From<game::Phase> for Phase {
    fn from(phase: game::Phase) -> Self {
        match phase {
            game::Phase::Connecting => Self::Connecting,
            game::Phase::Characters => Self::Characters,
            game::Phase::Loading => Self::Loading,
            game::Phase::World => Self::World,
            game::Phase::Ended => Self::Ended,
        }
    }
}

impl State {
    pub fn of(phase: Phase, game: Option<&game::Game>) -> Self {
        let session = game.and_then(game::Game::session);
        let player = session.and_then(|session| {
            let placed = Placed::of(session.object(session.player())?, session)?;
            let [health, stamina, mana] = session.gauges();
            Some(Player { placed, health, stamina, mana })
        });
        Self {
            phase,
            player,
            selection: session.and_then(Session::selection).map(Object::guid),
            status: session.and_then(Session::status).map(str::to_owned),
            stance: session.map(|session| session.combat_bar().stance),
            camera: session.map(Session::camera_mode),
            container: session.and_then(|session| Some(session.container()?.0.guid())),
            server: game.map(|game| game.server_name().to_owned()).filter(|it| !it.is_empty()),
        }
    }
}

impl Placed {
    fn of(object: &Object, session: &Session) -> Option<Self> {
        let at = session.position(object.guid())?;
        Some(Self {
            guid: object.guid(),
            name: object.name().into(),
            cell: at.cell.0,
            position: Point(at.frame.origin.to_array()),
            heading: at.frame.heading(),
        })
    }
}

impl WorldObject {
    /// Everything that stands in the world. `is_uncovered` says whether no window lies over a pixel.
    pub fn all(session: &Session, is_uncovered: impl Fn(&Pixel) -> bool) -> Vec<Self> {
        let of = |object: &Object| {
            let placed = Placed::of(object, session)?;
            let mut pixels =
                session.click_points(object.guid()).map(|at| Pixel { x: at.x, y: at.y });
            Some(Self {
                placed,
                kind: object.class(),
                distance: session.distance(object.guid()).unwrap_or(0.0),
                physics_state: object.physics_state(),
                health: object.health(),
                screen: pixels.find(&is_uncovered),
            })
        };
        session.objects().filter_map(of).collect()
    }
}

impl Belonging {
    /// What is worn, carried, or in the open container.
    pub fn all(session: &Session) -> Vec<Self> {
        let offered = session.container().into_iter().flat_map(|(_, items)| items);
        let at = |place| {
            move |it: &Object| {
                Some(Self { item: session.item(it.guid())?, place, holder: it.owner()? })
            }
        };
        (session.equipped().filter_map(at(Whereabouts::Equipped)))
            .chain(session.carried().filter_map(at(Whereabouts::Pack)))
            .chain(offered.filter_map(at(Whereabouts::Container)))
            .collect()
    }
}
