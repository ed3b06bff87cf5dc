//! The settings that the page keeps up to date, as against the commands that it sends.

use std::rc::Rc;

use glam::Vec2;

/// What the page tells the game about itself, and the debug switches.
#[derive(Clone, Debug)]
pub struct Options {
    /// The view's size, in the same pixels as the pointer's place.
    pub viewport: Vec2,
    /// How much of the last scene's picture is there. An arrival waits for that.
    pub view_loaded: ViewLoaded,
    /// The Unix time at which the wall clock read zero. Rent falls due by the calendar.
    pub epoch: f64,
    pub wireframes: bool,
    /// Replaces the server's time of day: 0 is midnight, 0.5 noon.
    pub time_of_day: Option<f32>,
    pub traces: Vec<Trace>,
    /// Off, attackers do not follow their targets between the server's positions: only for
    /// measuring what sticking is worth. Read on entering the world.
    pub sticking: bool,
    pub scripts: Rc<ScriptOptions>,
}

/// What scripts and add-ons want to be told of.
#[derive(Clone, Debug, Default)]
pub struct ScriptOptions {
    pub hear_changes: bool,
    /// The add-ons' chat commands, in lower case and without the slash.
    pub commands: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            viewport: Vec2::new(1280.0, 720.0),
            view_loaded: ViewLoaded::Surroundings,
            epoch: 0.0,
            wireframes: false,
            time_of_day: None,
            traces: Vec::new(),
            sticking: true,
            scripts: Rc::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViewLoaded {
    Nothing,
    /// Enough to stand in: the ground, and what is close by.
    Close,
    Surroundings,
}

/// A kind of diagnostic line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    Motion,
    Position,
    State,
    Interaction,
}
