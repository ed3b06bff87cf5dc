//! Checkboxes for the options that the server keeps for a character.

use leptos::prelude::*;
use portalspace_game::{Command, Preference, SocialCommand};

use crate::{app, json::name_of, ui::poll::watch};

pub(crate) fn switches(all: &[(Preference, &'static str)]) -> AnyView {
    let switch = |&(preference, label): &(Preference, &'static str)| {
        let prefer = move |event| {
            let on = event_target_checked(&event);
            app::command(Command::Social(SocialCommand::Prefer(preference, on)))
        };
        let is_on = watch(move |session| session.prefers(preference));
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    data-preference=name_of(&preference)
                    prop:checked=is_on
                    on:change=prefer
                />
                {label}
            </label>
        }
    };
    view! { <div class="switches">{all.iter().map(switch).collect_view()}</div> }.into_any()
}
