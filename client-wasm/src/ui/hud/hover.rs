//! The name of what is under the pointer, and the pointer's shape.

use glam::Vec2;
use leptos::prelude::*;
use portalspace_game::Class;

use crate::{dom, ui::poll::each_frame};

pub(crate) fn view() -> impl IntoView {
    let (label, mut cursor) = (RwSignal::new(None::<(String, Vec2, bool)>), "");
    each_frame(move |app, session| {
        let hover = session.hover();
        let width = app.game().map_or(0.0, |game| game.options.viewport.x);
        let new = hover.map(|it| (it.name.to_owned(), it.at, it.at.x > width * 0.8));
        if *label.read_untracked() != new {
            label.set(new);
        }
        let shape = match hover.map(|hover| hover.class) {
            _ if session.is_targeting() => "cell",
            None => "default",
            Some(Class::Monster) => "crosshair",
            Some(Class::Item | Class::Corpse | Class::Container) => "grab",
            Some(Class::Player | Class::Fixture) => "help",
            Some(Class::Npc | Class::Door | Class::Portal | Class::Lifestone) => "pointer",
        };
        if std::mem::replace(&mut cursor, shape) != shape {
            dom::set_style(&dom::canvas(), "cursor", shape);
        }
    });
    move || {
        label.get().map(|(name, at, is_near_edge)| {
            view! {
                <p
                    id="hover"
                    class:leftwards=is_near_edge
                    style:translate=format!("{}px {}px", at.x, at.y)
                >
                    {name}
                </p>
            }
        })
    }
}
