//! The barber's: the designer's page of looks, tried on the player's own body.

use leptos::prelude::*;
use portalspace_game::{BarberCommand, BarberView, Command, Panel, Session};

use crate::ui::{
    poll::watch,
    widgets::{
        hint,
        looks::{BODY, Looks},
        sends,
    },
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("barber", "Barber", Panel::Barber, view)
    .size(21.0, 25.6)
    .resizable_from(19.0, 14.0);

fn view() -> AnyView {
    let barber = watch(Session::barber);
    (move || barber.read().as_ref().map(page)).into_any()
}

fn page(BarberView { choices, shades, ornament }: &BarberView) -> impl IntoView + use<> {
    let looks = Looks {
        choices,
        shades,
        choose: |choice, option| Command::Barber(BarberCommand::Choose(choice, option)),
        shade: |shade, value| Command::Barber(BarberCommand::Shade(shade, value)),
    };
    let (ornament, is_on) = ornament.unwrap_or_default();
    let button = |id, class, label, command| {
        view! {
            <button id=id class=class on:click=sends(Command::Barber(command))>
                {label}
            </button>
        }
    };
    view! {
        {looks.rows(BODY)}
        <label class="check" hidden=ornament.is_empty()>
            <input
                type="checkbox"
                prop:checked=is_on
                on:click=sends(Command::Barber(BarberCommand::Ornament(!is_on)))
            />
            {ornament}
        </label>
        {hint("Drag the world to look round your head.")}
        <div class="footer">
            {button("barber-shuffle", "", "Shuffle", BarberCommand::Shuffle)}
            {button("barber-revert", "", "As I was", BarberCommand::Revert)}
            {button("barber-finish", "primary", "Keep these", BarberCommand::Finish)}
        </div>
    }
}
