//! The screen where a character is designed, laid over the game's preview of it.

use portalspace_game::{
    AttributeField, Choice, ChoiceField, Command, CreationCommand, CreationForm, Expertise, Shade,
    SkillField,
};
use serde::de::DeserializeOwned;
use web_sys::{Event, MouseEvent};

use crate::{
    app,
    dom::{Node, by_id},
    panels::{Shown, name_of, window},
    script,
};

/// Degrees for a press of a button, and for a pixel of dragging.
const TURN_STEP: f32 = 45.0;
const TURN_RATE: f32 = 0.7;
const EXPERTISES: [Expertise; 3] =
    [Expertise::Untrained, Expertise::Trained, Expertise::Specialised];

#[derive(Default)]
pub(super) struct Designer {
    shown: Shown<CreationForm>,
}

pub(super) fn install() {
    let screen = by_id("designer");
    screen.0.set_inner_html(include_str!("designer.html"));
    screen.all(".tabs [data-tab]:first-child").for_each(|first| window::choose_tab(&first));
    for (row, choice) in rows::<Choice>("choice") {
        let list = row.add("select");
        list.clone().on("change", move |_: &Event| {
            list.field()
                .value()
                .parse()
                .into_iter()
                .for_each(|it| send(CreationCommand::Choose(choice, it)))
        });
        row.add_button("‹").attribute("aria-label", "Previous");
        row.add_button("›").attribute("aria-label", "Next");
    }
    for (row, shade) in rows::<Shade>("shade") {
        slider(&row, [0, 100], move |percent| CreationCommand::Shade(shade, percent / 100.0));
    }
    for (id, command) in [
        ("design-left", CreationCommand::Turn(-TURN_STEP)),
        ("design-right", CreationCommand::Turn(TURN_STEP)),
        ("design-face", CreationCommand::CloseUp(true)),
        ("design-figure", CreationCommand::CloseUp(false)),
        ("design-shuffle", CreationCommand::Shuffle),
        ("design-cancel", CreationCommand::Cancel),
    ] {
        by_id(id).sends(&Command::Creation(command));
    }
    by_id("design-stage").on("pointermove", |event: &MouseEvent| {
        if event.buttons() != 0 {
            send(CreationCommand::Turn(event.movement_x() as f32 * TURN_RATE));
        }
    });
    by_id("design-form").on("submit", |event: &Event| {
        event.prevent_default();
        send(CreationCommand::Finish(by_id("design-name").field().value()));
    });
}

impl Designer {
    pub(super) fn refresh(&mut self, form: CreationForm, refusal: Option<&str>) {
        by_id("design-error").text(refusal.unwrap_or_default());
        let old = self.shown.0.take();
        if old.is_none() {
            by_id("design-name").field().set_value("");
            list_attributes(&form);
        }
        // Every frame, since a slider that was pulled beyond the credits changes nothing in the form.
        for (row, field) in by_id("design-attributes").all("label").zip(&form.attributes) {
            row.all("input").for_each(|it| it.field().set_value_as_number(field.value.into()));
            row.all("b").for_each(|it| _ = it.text(&field.value.to_string()));
        }
        if old.as_ref() != Some(&form) {
            show(&form, old.as_ref());
        }
        self.shown.0 = Some(form);
    }

    pub(super) fn close(&mut self) {
        self.shown.0 = None;
    }
}

/// Controls that are still right are left in place, so that they keep the focus.
fn show(form: &CreationForm, old: Option<&CreationForm>) {
    for (index, field) in form.choices.iter().enumerate() {
        let same = old.is_some_and(|old| old.choices[index].options == field.options);
        row("choice", &field.choice).for_each(|row| show_choice(&row, field, same));
    }
    for (shade, value) in &form.shades {
        let inputs = row("shade", shade).flat_map(|row| row.all("input"));
        inputs.for_each(|input| input.field().set_value_as_number(value * 100.0));
    }
    let offers = |form: &CreationForm| {
        form.skills.iter().map(|it| (it.id, it.prices.clone())).collect::<Vec<_>>()
    };
    if old.map(offers) != Some(offers(form)) {
        by_id("design-skills").clear();
        form.skills.iter().for_each(list_skill);
    }
    for (row, skill) in by_id("design-skills").all(".stat").zip(&form.skills) {
        row.all("b").for_each(|it| _ = it.text(&skill.value.to_string()));
        for (button, expertise) in row.all("button").zip(EXPERTISES) {
            let on = expertise == skill.expertise;
            button.class("on", on).attribute("aria-pressed", &on.to_string());
        }
    }
    by_id("design-attribute-credits").text(&form.attribute_credits.to_string());
    by_id("design-skill-credits").text(&form.skill_credits.to_string());
    summarise(form);
}

fn show_choice(
    row: &Node,
    ChoiceField { choice, options, chosen }: &ChoiceField,
    same_options: bool,
) {
    let count = options.len();
    row.show(count > 0);
    for list in row.all("select") {
        if !same_options {
            list.clear();
            for (index, name) in options.iter().enumerate() {
                list.add("option").attribute("value", &index.to_string()).text(name);
            }
        }
        list.field().set_value(&chosen.to_string());
    }
    for (button, step) in row.all("button").zip([count.saturating_sub(1), 1]) {
        button.sends(&Command::Creation(CreationCommand::Choose(
            *choice,
            (chosen + step) % count.max(1),
        )));
    }
}

fn list_attributes(form: &CreationForm) {
    let list = by_id("design-attributes");
    list.clear();
    for &AttributeField { id, name, .. } in &form.attributes {
        let row = list.add("label");
        row.text(name).attribute("data-stat", name);
        slider(&row, form.attribute_range, move |value| {
            CreationCommand::Attribute(id, value as u32)
        });
        row.add("b");
    }
}

fn list_skill(skill: &SkillField) {
    let row = by_id("design-skills").add("div");
    row.class("stat", true).attribute("data-stat", &skill.name);
    row.add("span").text(&skill.name).tip(&skill.about);
    row.add("b");
    for expertise in EXPERTISES {
        let (button, word) = (row.add_button("–"), name_of(&expertise));
        button.class(&word, true).attribute("aria-label", &format!("{}: {word}", skill.name));
        match skill.prices.iter().find(|price| price.0 == expertise) {
            Some((_, cost)) => button
                .text(&cost.to_string())
                .tip(&format!("{cost} credits to be {word}"))
                .sends(&Command::Creation(CreationCommand::Skill(skill.id, expertise))),
            None => button.attribute("disabled", ""),
        };
    }
}

fn summarise(form: &CreationForm) {
    let summary = by_id("design-summary");
    summary.clear();
    let attributes = form.attributes.iter().map(|it| (it.name, it.value));
    for (name, value) in attributes.chain(form.vitals.iter().copied()) {
        summary.add("p").text(name).add("b").text(&value.to_string());
    }
    for (heading, expertise) in
        [("Specialised", Expertise::Specialised), ("Trained", Expertise::Trained)]
    {
        let names = form.skills.iter().filter(|it| it.expertise == expertise).map(|it| &*it.name);
        let names: Vec<_> = names.collect();
        if !names.is_empty() {
            summary.add("h3").text(heading);
            summary.add("div").text(&names.join(", "));
        }
    }
}

fn slider(row: &Node, [least, most]: [u32; 2], command: impl Fn(f64) -> CreationCommand + 'static) {
    let input = row.add("input");
    input
        .attribute("type", "range")
        .attribute("min", &least.to_string())
        .attribute("max", &most.to_string());
    input.clone().on("input", move |_: &Event| send(command(input.field().value_as_number())));
}

/// The rows with a `data-` attribute, and the value of the game's that each names.
fn rows<T: DeserializeOwned>(attribute: &'static str) -> impl Iterator<Item = (Node, T)> {
    by_id("designer").all(&format!("[data-{attribute}]")).filter_map(move |row| {
        let value = script::from_js(row.0.get_attribute(&format!("data-{attribute}"))?.into());
        Some((row, value.ok()?))
    })
}

fn row(attribute: &str, value: &impl serde::Serialize) -> impl Iterator<Item = Node> {
    by_id("designer").all(&format!("[data-{attribute}={}]", name_of(value)))
}

fn send(command: CreationCommand) {
    app::command(Command::Creation(command));
}
