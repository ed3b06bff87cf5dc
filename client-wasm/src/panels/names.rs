//! Names over heads, in their radar colours.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use portalspace_base::Guid;
use portalspace_game::{BlipColour, Session};

use super::{Shown, radar};
use crate::dom::{self, Node, by_id};

/// About how large a letter is, as a share of the window's height. To measure would cost a layout.
const LETTER: Vec2 = Vec2::new(0.0095, 0.022);
/// Opacity changes in this many steps.
const FADE_STEPS: f32 = 8.0;
/// Choosing which names show costs a ray for each and a layout, and in a crowd makes them flicker.
const SECONDS_A_CHOICE: f64 = 0.25;

#[derive(Default)]
pub(super) struct Names {
    labels: BTreeMap<Guid, Label>,
    chosen_at: f64,
    selection: Shown<Option<Guid>>,
}

struct Label {
    node: Node,
    words: Shown<String>,
    look: Shown<(BlipColour, f32)>,
    place: Shown<IVec2>,
}

impl Names {
    /// `height` is the window's, in CSS pixels.
    pub(super) fn refresh(&mut self, session: &Session, height: f32) {
        let selection = self.selection.changed(session.selection().map(|it| it.guid()));
        if selection.is_some() || dom::now() - self.chosen_at >= SECONDS_A_CHOICE {
            self.chosen_at = dom::now();
            self.choose(session, height);
        }
        self.labels.retain(|&guid, Label { node, place, .. }| {
            let at = session.label_point(guid);
            if let Some(IVec2 { x, y }) = at.and_then(|at| place.changed(at.as_ivec2())) {
                node.style("transform", &format!("translate({x}px,{y}px) translate(-50%,-100%)"));
            }
            at.is_some()
        });
    }

    /// Of names that would overlap, the first is taken.
    fn choose(&mut self, session: &Session, height: f32) {
        let mut before = std::mem::take(&mut self.labels);
        let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
        for tag in session.name_tags() {
            let (guid, name) = (tag.object.guid(), tag.object.name());
            let size = LETTER * height * Vec2::new(name.chars().count() as f32, 1.0);
            let overlaps =
                |&(at, other): &(Vec2, Vec2)| (at - tag.at).abs().cmplt((size + other) / 2.0).all();
            if taken.iter().any(overlaps) {
                continue;
            }
            taken.push((tag.at, size));
            let label = before.remove(&guid).unwrap_or_else(Label::new);
            let Label { node, words, look, .. } = self.labels.entry(guid).or_insert(label);
            if words.0.as_deref() != Some(name) {
                node.text(words.0.insert(name.into()));
            }
            if let Some(&(colour, opacity)) =
                look.changed((tag.colour, (tag.opacity * FADE_STEPS).ceil()))
            {
                node.style("color", radar::css(colour))
                    .style("opacity", &(opacity / FADE_STEPS).to_string());
            }
        }
    }
}

impl Label {
    fn new() -> Self {
        let (words, look, place) = Default::default();
        Self { node: by_id("labels").add("p"), words, look, place }
    }
}

impl Drop for Label {
    fn drop(&mut self) {
        self.node.0.remove();
    }
}
