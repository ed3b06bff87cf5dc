//! What the server says of an object.

use leptos::prelude::*;
use portalspace_game::{Command, Comparison, Difference, Examination, Panel, Row, Section};

use crate::ui::{
    poll::watch,
    widgets::{field, icon::icon},
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("examine", "Examine", Panel::Examine, view)
    .size(22.0, 26.5)
    .resizable_from(16.0, 10.0)
    .titled_by(|session| Some(session.examination()?.name.clone()));

const LONGEST_INSCRIPTION: usize = 255;

fn view() -> AnyView {
    let shown = watch(|session| session.examination().cloned().unwrap_or_default());
    let inscription = Memo::new(move |_| shown.with(|it| ((it.guid, 0), it.inscription.clone())));
    let writing = field::writing(
        "examine-inscription",
        "Inscription",
        inscription,
        || LONGEST_INSCRIPTION,
        Command::Inscribe,
    );
    view! {
        <div class="scroll growing" tabindex="0" role="group" aria-label="Details">
            <div id="examine-body" class="selectable">
                {move || body(shown.get())}
            </div>
            <div hidden=move || !shown.read().can_inscribe>{writing}</div>
        </div>
    }
    .into_any()
}

fn body(it: Examination) -> impl IntoView {
    let has_icon = it.icons.iter().any(|icon| icon.0 != 0);
    let facts = it
        .facts
        .into_iter()
        .map(|(label, value)| fact(Row { label: label.into(), value, ..Row::default() }));
    let section = |Section { title, rows }| {
        view! {
            <h3>{title}</h3>
            {rows.into_iter().map(fact).collect_view()}
        }
    };
    let is_quoted = !it.inscription.is_empty() && !it.can_inscribe;
    view! {
        <div class="head">
            {has_icon.then(|| icon(&it.icons))} <div class="growing">
                <p class="summary">{it.summary}</p>
                {facts.collect_view()}
            </div>
        </div>
        {it.comparison.map(comparison)}
        {it.sections.into_iter().map(section).collect_view()}
        {it
            .paragraphs
            .into_iter()
            .map(|words| view! { <p class="prose">{words}</p> })
            .collect_view()}
        {is_quoted
            .then(|| {
                view! {
                    <blockquote class="paper">{it.inscription}<cite>{it.scribe}</cite></blockquote>
                }
            })}
    }
}

fn comparison(Comparison { worn, differences }: Comparison) -> impl IntoView {
    let shown = |value: Option<String>| match value {
        None => "–".into(),
        Some(value) if value.is_empty() => "✓".into(),
        Some(value) => value,
    };
    let row = move |Difference { label, this, worn, better, enchanted }| {
        let label = if enchanted { label + " (enchanted)" } else { label };
        let verdict = better.map(|better| if better { "Better" } else { "Worse" });
        view! {
            <tr>
                <th scope="row">{label}</th>
                <td class:raised=better == Some(true) class:lowered=better == Some(false) data-verdict=verdict>
                    {shown(this)}
                </td>
                <td>{shown(worn)}</td>
            </tr>
        }
    };
    let first = if differences.is_empty() { "No difference" } else { "Differences" };
    view! {
        <h3>"Beside your " {worn}</h3>
        <table id="comparison">
            <tbody>
                <tr><th scope="col">{first}</th><th scope="col">"This"</th><th scope="col">"Worn"</th></tr>
                {differences.into_iter().map(row).collect_view()}
            </tbody>
        </table>
    }
}

fn fact(Row { label, value, improved, note }: Row) -> impl IntoView {
    let tip = match improved {
        Some(true) => "Improved by magic".into(),
        Some(false) => "Weakened by magic".into(),
        None => note,
    };
    view! {
        <p
            class="fact"
            class:raised=improved == Some(true)
            class:lowered=improved == Some(false)
            data-tip=tip
        >
            <span>{label}</span>
            {(!value.is_empty()).then(|| view! { <span>{value}</span> })}
        </p>
    }
}
