//! The journal of contracts: a list, and beside it all that is known of the chosen one.

use leptos::prelude::*;
use portalspace_game::{
    Command, ContractCommand, ContractPlace, ContractView, Control, Panel, Session,
};

use crate::{
    json::name_of,
    ui::{
        poll::watch,
        widgets::{hint, sends, time_left},
        window::Window,
    },
};

/// ACE tells whoever takes a contract to click on the quill.
const QUILL: &str = "M20.5 3.5C12 4 7.5 9 7 17c8-.5 12.5-5 13.5-13.5zM3.5 20.5 15 9M10.5 13.5h5.5";
const DAY: u32 = 86_400;

pub(super) const WINDOW: Window = Window::new("contracts", "Contracts", Panel::Contracts, view)
    .size(35.0, 23.4)
    .resizable_from(26.0, 13.0)
    .on_toolbar(Control::Contracts, QUILL);

fn view() -> AnyView {
    let (all, wanted) = (watch(Session::contracts), RwSignal::new(None));
    (move || {
        let all = all.read();
        let Some(chosen) = all.iter().find(|it| Some(it.id) == wanted.get()).or(all.first()) else {
            let words =
                "You have no contracts. Use one from a contract broker to follow its quest here.";
            return hint(words).into_any();
        };
        let row = |contract: &ContractView| {
            let id = contract.id;
            view! {
                <button
                    data-contract=id
                    aria-pressed=(id == chosen.id).to_string()
                    on:click=move |_| wanted.set(Some(id))
                >
                    {contract.name.clone()}
                    <small class=name_of(&contract.stage)>{contract.progress.clone()}</small>
                </button>
            }
        };
        view! {
            <div class="beside">
                <div id="contract-list" class="column scroll" data-list>
                    {all.iter().map(row).collect_view()}
                </div>
                {detail(chosen)}
            </div>
        }
        .into_any()
    })
    .into_any()
}

fn detail(contract: &ContractView) -> impl IntoView + use<> {
    let time = |seconds: Option<u32>| match seconds {
        None => String::new(),
        Some(0) => "None".into(),
        Some(left @ DAY..) => format!("{}d {}", left / DAY, time_left(Some(left % DAY))),
        left => time_left(left),
    };
    let facts = [
        ("Stage", contract.progress.clone()),
        ("Time left", time(contract.seconds_left)),
        ("Repeats in", time(contract.seconds_to_repeat)),
        ("Starts with", contract.giver.clone()),
        ("Ends with", contract.receiver.clone()),
    ];
    let fact = |(label, value): (&'static str, String)| {
        view! {
            <p class="fact">
                <span>{label}</span>
                <span>{value}</span>
            </p>
        }
    };
    let place = |ContractPlace { label, coordinates }: &ContractPlace| {
        view! {
            <button class="compact wrapping" data-tip="Show on the map" on:click=sends(Command::ShowOnMap(*coordinates))>
                {format!("{label}: {coordinates}")}
            </button>
        }
    };
    view! {
        <div class="column growing">
            <div id="contract-detail" class="column scroll growing selectable" tabindex="0" role="document">
                <h3 class="name">{contract.name.clone()}</h3>
                {facts.into_iter().filter(|it| !it.1.is_empty()).map(fact).collect_view()}
                <p class="prose">{contract.description.clone()}</p>
                {contract.places.iter().map(place).collect_view()}
            </div>
            <div class="footer">
                <button
                    id="contract-abandon"
                    on:click=sends(Command::Contracts(ContractCommand::Abandon(contract.id)))
                >
                    "Abandon"
                </button>
            </div>
        </div>
    }
}
