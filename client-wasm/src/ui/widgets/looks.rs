//! The rows by which a character's looks are chosen, in the designer and at a barber's.

use leptos::prelude::*;
use portalspace_game::{Choice, ChoiceField, Command, Shade};
use web_sys::HtmlInputElement;

use super::sends;
use crate::{app, json::name_of};

#[derive(Clone, Copy)]
pub(crate) enum Field {
    Choice(Choice),
    Shade(Shade),
}

/// What is picked now, and the commands that change it.
#[derive(Clone, Copy)]
pub(crate) struct Looks<'a> {
    pub(crate) choices: &'a [ChoiceField],
    pub(crate) shades: &'a [(Shade, f64)],
    pub(crate) choose: fn(Choice, usize) -> Command,
    pub(crate) shade: fn(Shade, f64) -> Command,
}

pub(crate) const BODY: &[(Field, &str)] = &[
    (Field::Choice(Choice::Heritage), "Heritage"),
    (Field::Choice(Choice::Sex), "Sex"),
    (Field::Shade(Shade::Skin), "Skin"),
    (Field::Choice(Choice::Hair), "Hair"),
    (Field::Choice(Choice::HairColour), "Hair colour"),
    (Field::Shade(Shade::Hair), "Hair shade"),
    (Field::Choice(Choice::Eyes), "Eyes"),
    (Field::Choice(Choice::EyeColour), "Eye colour"),
    (Field::Choice(Choice::Nose), "Nose"),
    (Field::Choice(Choice::Mouth), "Mouth"),
];

impl Looks<'_> {
    /// A choice that is not on offer has no row.
    pub(crate) fn rows(self, fields: &[(Field, &'static str)]) -> AnyView {
        let field = |&(field, label): &(Field, &'static str)| match field {
            Field::Choice(which) => self.choice(which, label).into_any(),
            Field::Shade(which) => {
                let value =
                    self.shades.iter().find(|it| it.0 == which).map_or(0.0, |it| it.1 * 100.0);
                let shade = self.shade;
                view! {
                    <label class="design-row" data-shade=name_of(&which)>
                        {label}
                        {slider([0, 100], value, move |percent| shade(which, percent / 100.0))}
                    </label>
                }
                .into_any()
            }
        };
        view! { <div class="scroll">{fields.iter().map(field).collect_view()}</div> }.into_any()
    }

    pub(crate) fn choice(self, which: Choice, label: &'static str) -> impl IntoView + use<> {
        let field = self.choices.iter().find(|it| it.choice == which && !it.options.is_empty());
        let command = self.choose;
        field.map(|ChoiceField { options, chosen, .. }| {
            let option = |(index, name): (usize, &String)| {
                view! {
                    <option value=index prop:selected=index == *chosen>
                        {name.clone()}
                    </option>
                }
            };
            let choose = move |event| {
                if let Ok(index) = event_target_value(&event).parse() {
                    app::command(command(which, index));
                }
            };
            let step = |by: usize| sends(command(which, (chosen + by) % options.len()));
            view! {
                <div class="design-row compact" data-choice=name_of(&which)>
                    <span>{label}</span>
                    <select aria-label=label on:change=choose>
                        {options.iter().enumerate().map(option).collect_view()}
                    </select>
                    <button
                        type="button"
                        tabindex="-1"
                        aria-label="Previous"
                        on:click=step(options.len() - 1)
                    >
                        "‹"
                    </button>
                    <button type="button" tabindex="-1" aria-label="Next" on:click=step(1)>
                        "›"
                    </button>
                </div>
            }
        })
    }
}

pub(crate) fn slider<F: Fn(f64) -> Command + 'static>(
    [least, most]: [u32; 2],
    value: f64,
    command: F,
) -> impl IntoView + use<F> {
    let slide = move |event| {
        app::command(command(event_target::<HtmlInputElement>(&event).value_as_number()))
    };
    view! { <input type="range" min=least max=most prop:value=value on:input=slide /> }
}
