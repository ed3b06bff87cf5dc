//! Which names show over heads.

use glam::Vec2;

use portalspace_base::SharedSort;

use super::{chess, view::View};
use crate::{BlipColour, Class, Object, Radar, context::Context};

/// How many metres from the camera a name shows.
const PLAYER_RANGE: f32 = 40.0;
const CREATURE_RANGE: f32 = 20.0;
const SELECTION_RANGE: f32 = 60.0;
/// The share of its range over which a name fades out.
const FADE: f32 = 0.25;
/// Each costs a ray through the world.
const MAX_NAMES: usize = 40;

#[derive(Clone, Copy)]
pub struct NameTag<'a> {
    pub object: &'a Object,
    /// The pixel just above its head.
    pub at: Vec2,
    pub colour: BlipColour,
    pub opacity: f32,
}

impl<'a> NameTag<'a> {
    /// The selection's first, and then the nearest. Walls hide them.
    pub(crate) fn all(
        view: &'a View,
        radar: Radar<'a>,
        cx: &'a Context,
    ) -> impl Iterator<Item = Self> {
        let (eye, is_chess_piece) = (cx.camera.position(), chess::pieces(&cx.world));
        let in_range = cx.world.objects().filter_map(|object| {
            let selected = cx.selection.is(object.guid);
            let range = match object.class() {
                _ if object.guid == cx.world.player || !object.is_selectable() => return None,
                _ if object.health() == Some(0.0) => return None,
                Class::Player | Class::Npc | Class::Monster if selected => SELECTION_RANGE,
                Class::Player => PLAYER_RANGE,
                // Thirty-two names would hide the board.
                Class::Npc if is_chess_piece(object) => return None,
                Class::Npc | Class::Monster => CREATURE_RANGE,
                _ => return None,
            };
            let place = cx.world.physics.body(object.guid)?.position();
            // A shut door is no wall to a ray, and would have names all over it.
            if !selected && eye.cell.is_outdoors() && !place.cell.is_outdoors() {
                return None;
            }
            let offset = eye.offset_to(&place);
            let (ahead, distance) = ((eye.frame.rotation.conjugate() * offset).y, offset.length());
            let rank = if selected { 0.0 } else { distance };
            (ahead > 0.0 && distance < range).then_some((rank, object, distance / range))
        });
        let mut in_range: Vec<_> = in_range.collect();
        in_range.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
        in_range.into_iter().take(MAX_NAMES).filter_map(move |(_, object, share_of_range)| {
            Some(NameTag {
                object,
                at: (view.label_point(object.guid, &cx.world))
                    .filter(|_| view.is_label_in_sight(object.guid, &cx.world))?,
                colour: radar.colour_of(object),
                opacity: ((1.0 - share_of_range) / FADE).min(1.0),
            })
        })
    }
}
