//! Which of the two pictures the map shows, and when it is drawn.

use glam::Vec2;
use portalspace_dat::Library;
use portalspace_game::Session;
use web_sys::HtmlCanvasElement;

use super::{
    dungeon::DungeonSheet,
    sheet::{MapSheet, Reading, fitted_pen},
};
use crate::dom;

const SECONDS_BETWEEN_DRAWS: f64 = 0.1;

#[derive(Default)]
pub(super) struct Atlas {
    pub(super) land: MapSheet,
    pub(super) dungeon: DungeonSheet,
    is_underground: bool,
    /// The player looks at the land from a dungeon.
    wants_land: bool,
    /// The number of the last place that the game was asked to show.
    waypoint: Option<u32>,
    drawn_at: f64,
}

impl Atlas {
    /// It paints tiles in every frame, but draws, and gives a reading, only when that is due.
    pub(super) fn draw(
        &mut self,
        canvas: &HtmlCanvasElement,
        session: &Session,
        library: &Library,
    ) -> Option<Reading> {
        let plan = session.dungeon();
        if std::mem::replace(&mut self.is_underground, plan.is_some()) != plan.is_some() {
            (self.wants_land, self.dungeon) = Default::default();
        }
        if let Some((place, number)) = session.waypoint().filter(|it| Some(it.1) != self.waypoint) {
            (self.waypoint, self.wants_land) = (Some(number), true);
            self.land.show(place);
        }
        let plan = plan.filter(|_| !self.wants_land);
        let is_whole = plan.is_some() || self.land.prepare(session, library);
        if dom::now() - self.drawn_at < SECONDS_BETWEEN_DRAWS {
            return None;
        }
        self.drawn_at = dom::now();
        let pen = fitted_pen(canvas)?;
        let reading = match plan {
            Some(plan) => self.dungeon.draw(&pen, plan, session)?,
            None => Reading { is_whole, ..self.land.draw(&pen, session) },
        };
        Some(Reading { shows_dungeon: self.is_underground.then_some(plan.is_some()), ..reading })
    }

    /// Has the next frame draw. It gives whether that will be the dungeon.
    pub(super) fn stir(&mut self) -> bool {
        self.drawn_at = 0.0;
        self.is_underground && !self.wants_land
    }

    pub(super) fn show_land(&mut self, on: bool) {
        (self.wants_land, self.drawn_at) = (on, 0.0);
    }

    pub(super) fn follow(&mut self) {
        if self.stir() { self.dungeon.follow() } else { self.land.follow() }
    }

    /// `by` is in shares of the map's side.
    pub(super) fn pan(&mut self, by: Vec2) {
        if self.stir() { self.dungeon.pan(by) } else { self.land.pan(by) }
    }

    pub(super) fn zoom(&mut self, by: i8, pointer: Option<Vec2>) {
        if self.stir() { self.dungeon.zoom(by) } else { self.land.zoom(by, pointer) }
    }
}
