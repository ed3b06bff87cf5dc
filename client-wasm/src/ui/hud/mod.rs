//! What is always over the world, or comes and goes with play.

mod chat;
mod combat;
mod enchantments;
mod fellows;
mod guide;
pub(super) mod hover;
mod lag;
mod messages;
pub(super) mod names;
mod quick_bar;
mod radar;
mod spell_bar;
mod target;
pub(super) mod thumbs;
pub(super) mod toolbar;
mod vitals;

use super::window::Window;

/// Each takes the free place nearest to where it would like to be, in this order.
pub(super) const FIXTURES: &[Window] = &[
    vitals::WINDOW,
    radar::WINDOW,
    toolbar::WINDOW,
    chat::WINDOW,
    quick_bar::WINDOW,
    target::WINDOW,
    enchantments::WINDOW,
    combat::WINDOW,
    messages::WINDOW,
    lag::WINDOW,
    guide::WINDOW,
    fellows::WINDOW,
    quick_bar::SECOND_ROW,
];
