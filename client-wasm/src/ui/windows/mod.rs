//! The windows that the player opens and closes. Each is one file, and one row of the table.

mod addons;
mod barber;
mod book;
mod chat_tabs;
mod chess;
mod container;
mod contracts;
mod debug;
mod examine;
mod house;
mod keys;
mod map;
mod options;
mod pack;
mod salvage;
mod sheet;
mod social;
mod spellbook;
mod trade;
mod vendor;

pub(super) use self::addons::FOR_ADD_ONS;
use super::window::Window;

/// In the order of the toolbar. Of windows that open together, the earlier chooses its place first.
pub(super) const WINDOWS: &[Window] = &[
    pack::WINDOW,
    sheet::WINDOW,
    spellbook::WINDOW,
    social::WINDOW,
    contracts::WINDOW,
    map::WINDOW,
    options::WINDOW,
    keys::WINDOW,
    addons::WINDOW,
    chat_tabs::WINDOW,
    container::WINDOW,
    vendor::WINDOW,
    trade::WINDOW,
    salvage::WINDOW,
    house::WINDOW,
    examine::WINDOW,
    book::WINDOW,
    barber::WINDOW,
    chess::WINDOW,
    debug::WINDOW,
];
