//! Places as players say them, such as "42.1N, 33.6E".

use std::{fmt, ops::Range};

use glam::{Vec2, dvec2};
use portalspace_base::CELL_SIZE;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The outdoor cell, counted from the world's south-west corner, whose coordinates are zero.
const ORIGIN_CELL: f32 = 1019.0;
/// The world's edges, in units.
const EDGE: f64 = 102.05;

/// A place as players give it. A unit is 240 m, and each outdoor cell has one pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Coordinates {
    pub north: f64,
    pub east: f64,
}

impl Coordinates {
    /// `place` is in metres from the world's south-west corner.
    pub fn of(place: Vec2) -> Self {
        let units = ((place / CELL_SIZE).floor() - ORIGIN_CELL).as_dvec2() / 10.0;
        Self { north: units.y, east: units.x }
    }

    /// The middle of its cell, in metres from the world's south-west corner.
    pub fn place(self) -> Vec2 {
        ((dvec2(self.east, self.north) * 10.0).round().as_vec2() + ORIGIN_CELL + 0.5) * CELL_SIZE
    }

    pub(crate) fn is_in_world(self) -> bool {
        self.north.abs() <= EDGE && self.east.abs() <= EDGE
    }

    /// The first pair that is written in a text, and its place there.
    pub fn find(text: &str) -> Option<(Range<usize>, Self)> {
        let starts = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
        let is_start =
            |&at: &usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.');
        starts.filter(is_start).find_map(|at| {
            let (north, rest) = half(&text[at..], ['N', 'S'])?;
            let (east, rest) = half(rest.trim_start_matches([',', ' ', '/']), ['E', 'W'])?;
            let place = Self { north, east };
            (place.is_in_world() && !rest.starts_with(char::is_alphanumeric))
                .then_some((at..text.len() - rest.len(), place))
        })
    }
}

/// Reads "42.1N" from the start of a text. The second of the `ways` is the negative one.
fn half(text: &str, ways: [char; 2]) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = text[..text.len() - rest.len()].parse().ok()?;
    let mut rest = rest.strip_prefix(' ').unwrap_or(rest).chars();
    let way = rest.next()?.to_ascii_uppercase();
    ways.contains(&way).then(|| (if way == ways[0] { number } else { -number }, rest.as_str()))
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (north, east) =
            (if self.north < 0.0 { 'S' } else { 'N' }, if self.east < 0.0 { 'W' } else { 'E' });
        write!(f, "{:.1}{north}, {:.1}{east}", self.north.abs(), self.east.abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// ACE's `Position(northSouth, eastWest)` puts 42.1N, 33.6E in this cell.
    #[test]
    fn coordinates_are_the_games() {
        let at = |x: f32, y: f32| Coordinates::of(Vec2::new(x, y));
        let town = at(169.0 * 192.0 + 84.0, 180.0 * 192.0 + 7.0);
        assert_eq!(town.to_string(), "42.1N, 33.6E");
        assert_eq!(at(0.0, 0.0).to_string(), "101.9S, 101.9W");
        assert_eq!(Coordinates::of(town.place()), town);
    }

    #[test]
    fn a_pair_is_found_however_players_write_it() {
        let found = |text: &'static str| {
            Coordinates::find(text).map(|(span, place)| (&text[span], place.north, place.east))
        };
        assert_eq!(found("é at 42.1N, 33.6E."), Some(("42.1N, 33.6E", 42.1, 33.6)));
        assert_eq!(found("3 of us, 7s 0.5w"), Some(("7s 0.5w", -7.0, -0.5)));
        assert_eq!(found("(12.3 N/4 E)"), Some(("12.3 N/4 E", 12.3, 4.0)));
        for text in ["in 5s 3 ways", "142N, 33E", "x4N 3E", "42.1N", "1..2N 3E", ""] {
            assert_eq!(found(text), None, "{text}");
        }
    }
}
