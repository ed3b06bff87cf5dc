//! The panels: real DOM over the canvas. They read the game's state and send it commands.

mod book;
mod chat;
mod combat;
mod debug;
mod enchantments;
mod examine;
mod hints;
mod hud;
mod icon;
mod inventory;
pub(crate) mod keys;
mod map;
mod menu;
mod names;
mod options;
mod question;
mod radar;
pub(crate) mod screens;
mod sheet;
mod social;
mod spell_bar;
mod spellbook;
mod window;

use portalspace_base::Guid;
use portalspace_game::{Command, Control, Event, Panel, Phase, Session};
use serde::de::DeserializeOwned;
use web_sys::MouseEvent;

use crate::{
    app::{self, App},
    dom::{self, Node},
    script,
};

/// What the panels remember from frame to frame, mostly so as to leave unchanged DOM alone.
#[derive(Default)]
pub(crate) struct Panels {
    /// Something has happened that should show at once.
    stirred: bool,
    pace: Pace,
    screens: screens::Screens,
    windows: window::Windows,
    options: options::OptionsPanel,
    hud: hud::Hud,
    menu: menu::Menus,
    inventory: inventory::Inventory,
    combat: combat::CombatPanel,
    sheet: sheet::SheetPanel,
    spellbook: spellbook::Spellbook,
    spell_bar: spell_bar::SpellBar,
    enchantments: enchantments::Enchantments,
    examine: examine::ExaminePanel,
    book: book::BookPanel,
    social: social::SocialPanel,
    question: question::QuestionPanel,
    keys: keys::KeysPanel,
    hints: hints::Hints,
    radar: radar::Radar,
    map: map::Map,
    names: names::Names,
    debug: debug::Overlay,
}

impl Panels {
    pub(crate) fn stir(&mut self) {
        self.stirred = true;
    }

    pub(crate) fn handle_event(&mut self, event: &Event) {
        self.stirred |= !matches!(event, Event::Sent(_) | Event::Received(_) | Event::Effect(..));
        self.hints.handle_event(event);
        match event {
            Event::Toast(text) => self.hud.toast(text),
            Event::Chat(line) => chat::append(line),
            Event::FocusChat => chat::focus(),
            Event::Phase(Phase::World) => {
                dom::by_id("hud").show(true);
                chat::scroll_to_end();
            }
            Event::Trace(line) => self.debug.trace(line),
            _ => {}
        }
    }

    /// What may be a tenth of a second late, unless the player has just changed it.
    fn refresh_still(&mut self, app: &App, session: &Session) {
        let bindings = &app.settings.bindings;
        self.windows.refresh(session, &app.settings);
        self.hud.refresh(session);
        self.menu.refresh(session);
        self.inventory.refresh(session, bindings);
        self.examine.refresh(session);
        self.book.refresh(session);
        self.social.refresh(session);
        self.question.refresh(session);
        self.combat.refresh(session);
        self.sheet.refresh(session);
        self.spellbook.refresh(session);
        self.spell_bar.refresh(session, bindings);
        self.enchantments.refresh(session);
        self.keys.refresh(session.is_open(Panel::Keys), bindings);
        self.hints.refresh(session, &app.settings);
        self.debug.refresh(app, session);
    }

    fn refresh_moving(&mut self, app: &App, session: &Session) {
        hud::refresh_jump(session);
        combat::refresh_power(session);
        self.radar.refresh(session);
        self.names.refresh(session, app.game().map_or(0.0, |game| game.options.viewport.y));
        app.data.iter().for_each(|data| self.map.refresh(session, &data.library));
    }
}

pub(crate) fn install() {
    dom::listen(&dom::window(), "click", |event: &MouseEvent| {
        for command in commands_for(event) {
            app::command(command);
        }
        // A button that kept the focus would take the next Space for itself. Keyboard users keep theirs.
        if event.detail() > 0
            && dom::document()
                .query_selector("#hud :is(button, [type=checkbox], [type=range]):focus")
                .is_ok_and(|it| it.is_some())
        {
            dom::by_id("view").focus();
        }
    });
    window::install();
    screens::install();
    chat::install();
    examine::install();
    book::install();
    social::install();
    inventory::install();
    combat::install();
    sheet::install();
    spellbook::install();
    spell_bar::install();
    options::install();
    keys::install();
    hints::install();
    radar::install();
    map::install();
    debug::install();
}

pub(crate) fn refresh(app: &mut App) {
    let mut panels = std::mem::take(&mut app.panels);
    let playing =
        app.game().filter(|game| game.phase() == Phase::World).and_then(|game| game.session());
    // In play, looking for changes in every frame would cost as much as drawing the world.
    if std::mem::take(&mut panels.stirred) | panels.pace.is_due() || playing.is_none() {
        panels.options.refresh(&app.settings);
        panels.screens.refresh(app);
        dom::by_id("hud").show(playing.is_some());
        panels.hud.refresh_notices(playing);
        playing.into_iter().for_each(|session| panels.refresh_still(app, session));
    }
    playing.into_iter().for_each(|session| panels.refresh_moving(app, session));
    app.data.iter().for_each(|data| icon::paint_arrivals(&data.library));
    app.panels = panels;
}

/// Buttons say what they do in their `data-` attributes.
fn commands_for(event: &MouseEvent) -> Vec<Command> {
    if let Some(control) = named::<Control>(event, "control") {
        return vec![Command::Press(control), Command::Release(control)];
    }
    let command = dom::data_at(event, "command")
        .and_then(|it| script::from_js(js_sys::JSON::parse(&it).unwrap_or(it.into())).ok())
        .or_else(|| Some(Command::Do(named(event, "verb")?, guid_at(event, "guid")?)));
    command.into_iter().collect()
}

impl Node {
    /// Makes a click on this send `command`.
    fn sends(&self, command: &Command) -> &Self {
        self.attribute("data-command", &script::to_json(command))
    }
}

fn named<T: DeserializeOwned>(event: &web_sys::Event, attribute: &str) -> Option<T> {
    script::from_js(dom::data_at(event, attribute)?.into()).ok()
}

fn guid_at(event: &web_sys::Event, attribute: &str) -> Option<Guid> {
    dom::data_at(event, attribute)?.parse().ok().map(Guid)
}

/// How scripts, attributes and style sheets spell a value of one of the game's enums.
fn name_of(value: &impl serde::Serialize) -> String {
    script::to_js(value).as_string().unwrap_or_default()
}

/// The value that a piece of DOM was last built from.
struct Shown<T>(Option<T>);

impl<T> Default for Shown<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Shown<T> {
    /// Gives `value` back if the DOM must be built again for it.
    fn changed(&mut self, value: T) -> Option<&T> {
        (self.0.as_ref() != Some(&value)).then(|| &*self.0.insert(value))
    }
}

/// Spaces out a refresh that is too much work for every frame.
#[derive(Default)]
struct Pace(f64);

impl Pace {
    const SECONDS: f64 = 0.1;

    fn is_due(&mut self) -> bool {
        let now = dom::now();
        let due = now >= self.0;
        if due {
            self.0 = now + Self::SECONDS;
        }
        due
    }
}
