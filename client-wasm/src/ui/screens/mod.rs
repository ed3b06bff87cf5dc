//! The screens outside the world: login, the character list, the designer, waiting and failures.

mod characters;
mod designer;
mod failure;
mod files;
mod loading;
mod login;
mod patches;
mod servers;
mod shell;

use leptos::prelude::*;
use portalspace_game::{Game, Phase};

use super::{
    ask, focus,
    poll::{after_draw, watch_app},
};
use crate::{app::App, connection::Remedy, data::sets, dom};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Screen {
    /// With the number of the visit, so that each finds the form empty.
    Login(u32),
    Characters,
    Designer,
    #[default]
    Loading,
    Failure,
    World,
}

pub(super) fn view() -> impl IntoView {
    files::refuse_drops();
    let screen = watch_app(Screen::of);
    let show = |screen| {
        dom::document().exit_pointer_lock();
        untrack(|| ask::answer(false));
        match screen {
            Screen::Login(_) => login::view(),
            Screen::Characters => characters::view(),
            Screen::Designer => designer::view(),
            Screen::Loading => loading::view(),
            Screen::Failure => failure::view(),
            Screen::World => {
                // A sentence that was begun before a teleport keeps the focus.
                after_draw(|| {
                    if focus::current().is_none_or(|it| !dom::matches(&it, "#chat *, .dialog")) {
                        focus::world();
                    }
                });
                ().into_any()
            }
        }
    };
    view! { <For each=move || [screen.get()] key=|&screen| screen children=show /> }
}

impl Screen {
    fn of(app: &App) -> Self {
        let failure = app.failure.as_ref().filter(|_| app.reconnection.is_none());
        let remedy = failure.map(|failure| failure.remedy);
        let is_ready = app.relay.is_some() && sets::with(|sets| sets.listed);
        match (remedy, app.game().map(Game::phase)) {
            (Some(Remedy::Reconnect | Remedy::Reload), _) => Self::Failure,
            (_, Some(Phase::World)) => Self::World,
            (_, Some(Phase::Characters)) if app.game().is_some_and(Game::is_creating) => {
                Self::Designer
            }
            (_, Some(Phase::Characters)) => Self::Characters,
            _ if app.connection.is_none() && app.reconnection.is_none() && is_ready => {
                Self::Login(app.visit)
            }
            _ => Self::Loading,
        }
    }
}
