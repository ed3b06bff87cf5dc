//! The screen where a character is designed, laid over the game's preview of it.

use leptos::{html::Input, prelude::*};
use portalspace_game::{
    AttributeField, Choice, Command, CreationCommand, CreationForm, Expertise, Shade, SkillField,
};
use web_sys::{Event, HtmlInputElement, MouseEvent, PointerEvent, SubmitEvent};

use crate::{
    app,
    json::name_of,
    ui::{
        ask::ask,
        drag::{self, Step},
        poll::watch_app,
        widgets::{
            self,
            looks::{BODY, Field, Looks, slider},
            spoken, tabs,
        },
    },
};

/// Degrees for a press of a button, and for a pixel of dragging.
const TURN_STEP: f32 = 45.0;
const TURN_RATE: f32 = 0.7;
const EXPERTISES: [Expertise; 3] =
    [Expertise::Untrained, Expertise::Trained, Expertise::Specialised];
const TABS: &[(&str, &str)] = &[
    ("looks", "Looks"),
    ("clothes", "Clothes"),
    ("attributes", "Attributes"),
    ("skills", "Skills"),
];

const CLOTHES: &[(Field, &str)] = &[
    (Field::Choice(Choice::Headgear), "Headgear"),
    (Field::Choice(Choice::HeadgearColour), "Its colour"),
    (Field::Shade(Shade::Headgear), "Its shade"),
    (Field::Choice(Choice::Shirt), "Shirt"),
    (Field::Choice(Choice::ShirtColour), "Its colour"),
    (Field::Shade(Shade::Shirt), "Its shade"),
    (Field::Choice(Choice::Trousers), "Trousers"),
    (Field::Choice(Choice::TrousersColour), "Their colour"),
    (Field::Shade(Shade::Trousers), "Their shade"),
    (Field::Choice(Choice::Footwear), "Footwear"),
    (Field::Choice(Choice::FootwearColour), "Its colour"),
    (Field::Shade(Shade::Footwear), "Its shade"),
];

pub(super) fn view() -> AnyView {
    let (form, tab) = (watch_app(|app| app.game()?.creation()), RwSignal::new("looks"));
    let page = move || {
        form.read().as_ref().map(|form| match tab.get() {
            "clothes" => looks(form).rows(CLOTHES),
            "attributes" | "skills" if form.attributes.is_empty() => {
                crate::ui::widgets::hint("The server decides these for this heritage.").into_any()
            }
            "attributes" => attributes(form).into_any(),
            "skills" => skills(form).into_any(),
            _ => looks(form).rows(BODY),
        })
    };
    view! {
        <main id="designer">
            <div id="design-choices" class="panel">
                <h1>"A new character"</h1>
                {tabs(tab, TABS)}
                {page}
            </div>
            {stage()}
            {finish(form)}
        </main>
    }
    .into_any()
}

fn looks(form: &CreationForm) -> Looks<'_> {
    Looks {
        choices: &form.choices,
        shades: &form.shades,
        choose: |choice, option| Command::Creation(CreationCommand::Choose(choice, option)),
        shade: |shade, value| Command::Creation(CreationCommand::Shade(shade, value)),
    }
}

fn attributes(form: &CreationForm) -> impl IntoView + use<> {
    let row = |&AttributeField { id, name, value }: &AttributeField| {
        let most = f64::from(value + form.attribute_credits);
        // A slider that is pulled beyond the credits changes nothing in the form, so it stops itself.
        let stop = move |event: Event| {
            let slider = event_target::<HtmlInputElement>(&event);
            slider.set_value_as_number(slider.value_as_number().min(most));
        };
        let set = move |value| Command::Creation(CreationCommand::Attribute(id, value as u32));
        view! {
            <label class="design-row attribute" data-stat=name on:input=stop>
                {name}
                {slider(form.attribute_range, value.into(), set)}
                <b>{value}</b>
            </label>
        }
    };
    view! {
        <div class="scroll">
            <div data-tip="Sets the attributes and skills, which you can then change.">
                {looks(form).choice(Choice::Profession, "Profession")}
            </div>
            <div id="design-attributes">{form.attributes.iter().map(row).collect_view()}</div>
            <p class="credits">
                "Points left "<b id="design-attribute-credits">{form.attribute_credits}</b>
            </p>
            <p class="hint">"Lower one attribute to free points for another."</p>
        </div>
    }
}

fn skills(form: &CreationForm) -> impl IntoView + use<> {
    let row = |skill: &SkillField| {
        let button = |expertise| {
            let (word, cost) = (
                name_of(&expertise),
                skill.prices.iter().find(|it| it.0 == expertise).map(|it| it.1),
            );
            view! {
                <button
                    class=word.clone()
                    disabled=cost.is_none()
                    aria-pressed=(skill.expertise == expertise).to_string()
                    data-tip=cost.map(|cost| format!("{cost} credits to be {word}"))
                    on:click=sends(CreationCommand::Skill(skill.id, expertise))
                >
                    {spoken(format!("{}, {word}: ", skill.name))}
                    {cost.map_or("–".into(), |cost| cost.to_string())}
                </button>
            }
        };
        view! {
            <div class="stat" data-stat=skill.name.clone()>
                <span data-tip=skill.about.clone()>{skill.name.clone()}</span>
                <b>{skill.value}</b>
                {EXPERTISES.map(button)}
            </div>
        }
    };
    view! {
        <p class="credits">
            "Skill credits left "<b id="design-skill-credits">{form.skill_credits}</b>
        </p>
        <p id="design-skill-heads" class="hint">
            <span>"Untrained"</span>
            <span>"Trained"</span>
            <span>"Specialised"</span>
        </p>
        <div id="design-skills" class="scroll" data-list>
            {form.skills.iter().map(row).collect_view()}
        </div>
    }
}

fn stage() -> impl IntoView {
    let turn = |event: PointerEvent| {
        let mut so_far = 0.0;
        drag::start(&event, move |step| {
            if let Step::Move { by, .. } = step {
                send(CreationCommand::Turn(
                    (by.x - std::mem::replace(&mut so_far, by.x)) * TURN_RATE,
                ));
            }
        });
    };
    view! {
        <div id="design-stage" on:pointerdown=turn>
            <div class="row compact" data-list>
                <button
                    id="design-left"
                    aria-label="Turn left"
                    data-tip="Or drag the picture"
                    on:click=sends(CreationCommand::Turn(-TURN_STEP))
                >
                    "↶"
                </button>
                <button id="design-face" on:click=sends(CreationCommand::CloseUp(true))>
                    "Face"
                </button>
                <button id="design-figure" on:click=sends(CreationCommand::CloseUp(false))>
                    "Figure"
                </button>
                <button
                    id="design-shuffle"
                    data-tip="Picks looks and clothes by chance"
                    on:click=sends(CreationCommand::Shuffle)
                >
                    "Shuffle"
                </button>
                <button
                    id="design-right"
                    aria-label="Turn right"
                    data-tip="Or drag the picture"
                    on:click=sends(CreationCommand::Turn(TURN_STEP))
                >
                    "↷"
                </button>
            </div>
        </div>
    }
}

fn finish(form: ReadSignal<Option<CreationForm>>) -> impl IntoView {
    let (name, first) = (NodeRef::<Input>::new(), form.get_untracked());
    let refusal = watch_app(|app| app.game()?.refusal().map(str::to_owned));
    let is_waiting = watch_app(|app| app.game().is_some_and(|game| game.awaits_server()));
    let typed = first.as_ref().map(|form| form.name.clone());
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        send(CreationCommand::Finish(
            name.get_untracked().map(|it| it.value()).unwrap_or_default(),
        ));
    };
    let back = move |_| match app::read(|app| app.game()?.creation()).flatten() {
        Some(now) if Some(&now) != first.as_ref() || !now.name.is_empty() => {
            ask("Go back, and lose this design?".into(), || send(CreationCommand::Cancel))
        }
        _ => send(CreationCommand::Cancel),
    };
    view! {
        <form id="design-form" class="panel" on:submit=create>
            <div id="design-summary" class="scroll" tabindex="0" role="group" aria-label="Summary">
                {move || form.read().as_ref().map(summary)}
            </div>
            {move || form.read().as_ref().map(|form| looks(form).choice(Choice::Town, "Town"))}
            <label class="design-row">
                "Name"
                <input
                    id="design-name"
                    type="text"
                    required
                    maxlength="32"
                    autocomplete="off"
                    spellcheck="false"
                    value=typed
                    node_ref=name
                    on:input=|event| send(CreationCommand::Name(event_target_value(&event)))
                />
            </label>
            <p id="design-error" class="error" role="alert">
                {refusal}
            </p>
            <div class="line">
                <button id="design-finish" type="submit" class="primary growing">
                    {move || if is_waiting.get() { "Waiting…" } else { "Create" }}
                </button>
                <button id="design-cancel" type="button" on:click=back>
                    "Back"
                </button>
            </div>
        </form>
    }
}

fn summary(form: &CreationForm) -> impl IntoView + use<> {
    let figure = |(name, value): (&'static str, u32)| view! { <p>{name}<b>{value}</b></p> };
    let list = |(heading, expertise): (&'static str, Expertise)| {
        let names: Vec<_> =
            form.skills.iter().filter(|it| it.expertise == expertise).map(|it| &*it.name).collect();
        (!names.is_empty()).then(|| {
            view! {
                <h2>{heading}</h2>
                <p>{names.join(", ")}</p>
            }
        })
    };
    let unspent = |count: u32, what: &str, fate: &str| {
        (count > 0).then(
            || view! { <p class="hint unspent">{format!("Unspent {what}: {count}. {fate}")}</p> },
        )
    };
    view! {
        <div class="figures">
            <div>{form.attributes.iter().map(|it| figure((it.name, it.value))).collect_view()}</div>
            <div>{form.vitals.iter().copied().map(figure).collect_view()}</div>
        </div>
        {[("Specialised", Expertise::Specialised), ("Trained", Expertise::Trained)].map(list)}
        {unspent(form.attribute_credits, "attribute points", "They would be lost.")}
        {unspent(form.skill_credits, "skill credits", "They can train a skill later.")}
    }
}

fn send(command: CreationCommand) {
    app::command(Command::Creation(command));
}

fn sends(command: CreationCommand) -> impl Fn(MouseEvent) {
    widgets::sends(Command::Creation(command))
}
