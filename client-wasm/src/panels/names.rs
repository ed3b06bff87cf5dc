//! Names over heads, in their radar colours.

use glam::Vec2;
use portalspace_game::{BlipColour, Session};

use super::{Shown, radar};
use crate::dom::{Node, by_id};

/// About how large a letter is, as a share of the window's height. To measure would cost a layout.
const LETTER: Vec2 = Vec2::new(0.0095, 0.022);
/// Opacity changes in this many steps, so that most frames leave it alone.
const FADE_STEPS: f32 = 8.0;

#[derive(Default)]
pub(super) struct Names {
    labels: Vec<Label>,
}

struct Label {
    node: Node,
    words: Shown<String>,
    look: Shown<(BlipColour, f32)>,
    place: Shown<Vec2>,
}

impl Names {
    /// `height` is the window's, in CSS pixels.
    pub(super) fn refresh(&mut self, session: &Session, height: f32) {
        let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
        for tag in session.name_tags() {
            let name = tag.object.name();
            let size = LETTER * height * Vec2::new(name.chars().count() as f32, 1.0);
            if taken
                .iter()
                .any(|&(at, other)| (at - tag.at).abs().cmplt((size + other) / 2.0).all())
            {
                continue;
            }
            if taken.len() == self.labels.len() {
                let (words, look, place) = Default::default();
                self.labels.push(Label { node: by_id("labels").add("p"), words, look, place });
            }
            let Label { node, words, look, place } = &mut self.labels[taken.len()];
            taken.push((tag.at, size));
            if words.0.as_deref() != Some(name) {
                node.text(words.0.insert(name.into()));
            }
            if let Some(&(colour, opacity)) =
                look.changed((tag.colour, (tag.opacity * FADE_STEPS).ceil()))
            {
                node.style("color", radar::css(colour))
                    .style("opacity", &(opacity / FADE_STEPS).to_string());
            }
            if let Some(at) = place.changed(tag.at) {
                node.style("translate", &format!("{}px {}px", at.x as i32, at.y as i32));
            }
        }
        self.labels.drain(taken.len()..).for_each(|spare| spare.node.0.remove());
    }
}
