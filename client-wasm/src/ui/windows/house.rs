//! The house window: a covenant crystal's terms, one's own house and its guests, and what is for sale.

use leptos::prelude::*;
use portalspace_game::{
    Command, Cost, ForSale, GuestList, HouseCommand, HouseKind, HouseTerms, OwnHouse, Panel,
    Session, grouped,
};
use wasm_bindgen::JsValue;

use super::social::selected_name;
use crate::ui::{
    poll::watch,
    widgets::{field::name_form, sends, tabs},
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("house", "House", Panel::House, view)
    .size(25.0, 25.0)
    .resizable_from(23.0, 12.0)
    .near(0.8, 0.4);

const TABS: &[(&str, &str)] =
    &[("terms", "Crystal"), ("own", "Your house"), ("guests", "Guests"), ("sale", "For sale")];
const NO_HOUSE: &str = "You have no house. Each is bought at the covenant crystal beside it.";

fn view() -> AnyView {
    let (tab, housing) = (RwSignal::new("own"), watch(Session::housing));
    let crystal = Memo::new(move |_| housing.read().terms.as_ref().map(|it| it.crystal));
    Effect::new(move || tab.set(if crystal.get().is_some() { "terms" } else { "own" }));
    let page = move || {
        let it = housing.get();
        match tab.get() {
            "terms" => it.terms.map_or_else(
                || {
                    vec![line(
                        "hint",
                        "Use a house's covenant crystal to buy it or to pay its rent.",
                    )]
                },
                terms,
            ),
            "sale" => for_sale(it.for_sale),
            _ if it.own.is_none() => vec![line("hint", NO_HOUSE)],
            "guests" => it.guests.map(guests).unwrap_or_default(),
            _ => it.own.map(own).unwrap_or_default(),
        }
    };
    // The field is outside the page, so that what is typed in it outlasts a change to the list.
    let invite = |name| Command::House(HouseCommand::SetGuest(name, true));
    view! {
        {tabs(tab, TABS)}
        <div hidden=move || tab.get() != "guests" || housing.read().own.is_none()>
            {name_form("guest", ["A character's name", "Invite"], selected_name(), invite)}
        </div>
        <div id="house-page" class="column scroll growing">
            {page}
        </div>
    }
    .into_any()
}

fn terms(it: HouseTerms) -> Vec<AnyView> {
    let kind = it.kind.name();
    let mut page = vec![heading(&match &it.owner {
        Some(owner) => format!("{owner}'s {kind}"),
        None if it.is_for_sale => format!("This {kind} is for sale"),
        None => format!("This {kind} is not for sale"),
    })];
    if it.owner.is_none() {
        if !it.conditions.is_empty() {
            page.push(line("hint", &format!("The buyer must be {}.", it.conditions.join(", "))));
        }
        page.push(line("section", "Price"));
        page.extend(it.price.iter().map(cost));
    }
    page.push(line("section", &format!("Rent, every {} days", it.rent_days)));
    page.extend(rent(&it.rent));
    let (label, command) = match (it.is_for_sale, it.is_rent_owed) {
        (true, _) => ("Buy", HouseCommand::Buy),
        (_, true) => ("Pay the rent", HouseCommand::PayRent),
        _ => return page,
    };
    let hint = line("hint growing", "It is paid from your packs. Trade notes count as coins.");
    page.push(row("footer", vec![hint, button(label, "primary", None, command)]));
    page
}

fn own(it: OwnHouse) -> Vec<AnyView> {
    let place = it.place.map(|place| format!(", at {place}")).unwrap_or_default();
    let day = js_sys::Date::new(&JsValue::from(it.due * 1000.0)).to_date_string();
    let when = format!("{}, on {}", it.due_in, String::from(day));
    let mut page = vec![heading(&format!("Your {}{place}", it.kind.name()))];
    if it.is_rent_owed {
        let stakes = "Pay it at the house's crystal, or you lose the house and all that is in it.";
        page.push(line("error", &format!("The rent is due {when}. {stakes}")));
    } else if !it.rent.is_empty() {
        page.push(line("", &format!("The rent is paid. The next period begins {when}.")));
    }
    page.extend(rent(&it.rent));
    page.extend([
        line("section", "Hooks"),
        line("hint", "Show them to hang things. Hide them to use what hangs on them."),
        row(
            "row compact",
            vec![
                plain("Show hooks", HouseCommand::ShowHooks(true)),
                plain("Hide hooks", HouseCommand::ShowHooks(false)),
            ],
        ),
        row(
            "footer",
            vec![
                sending("Recall", "", None, Command::Say("/house recall".into())),
                plain("Put everyone out", HouseCommand::Boot(None)),
                plain("Abandon", HouseCommand::Abandon),
            ],
        ),
    ]);
    page
}

fn guests(it: GuestList) -> Vec<AnyView> {
    use HouseCommand::*;
    let switch = |label, on: bool, command| button(label, "", Some(on), command);
    let has_guests = !it.guests.is_empty();
    let mut page = vec![
        entry("Everyone", vec![switch("May enter", it.open, SetOpen(!it.open))]),
        entry(
            "Your allegiance",
            vec![
                switch("May enter", it.allegiance, SetAllegianceGuest(!it.allegiance)),
                switch(
                    "Storage",
                    it.allegiance_storage,
                    SetAllegianceStorage(!it.allegiance_storage),
                ),
            ],
        ),
    ];
    page.extend(it.guests.into_iter().map(|guest| {
        let name = || guest.name.clone();
        let orders = vec![
            switch("Storage", guest.storage, SetStorage(name(), !guest.storage)),
            plain("Put out", Boot(Some(name()))),
            plain("Remove", SetGuest(name(), false)),
        ];
        entry(&guest.name, orders)
    }));
    page.push(match has_guests {
        true => row(
            "row compact",
            vec![
                plain("Storage for all", SetAllStorage(true)),
                plain("Storage for none", SetAllStorage(false)),
                plain("Remove all", RemoveAllGuests),
            ],
        ),
        false => line("hint", "Guests, and your account's other characters, pass the barrier."),
    });
    page
}

fn for_sale(list: Option<ForSale>) -> Vec<AnyView> {
    let choice = |(kind, label)| {
        let is_shown = list.as_ref().is_some_and(|it| it.kind == kind);
        button(label, "", Some(is_shown), HouseCommand::ListForSale(kind))
    };
    let kinds = HouseKind::ALL.into_iter().zip(["Cottages", "Villas", "Mansions", "Apartments"]);
    let mut page = vec![row("row compact", kinds.map(choice).collect())];
    let Some(list) = list else {
        page.push(line("hint", "Choose a kind of house."));
        return page;
    };
    let order = if list.places.len() > 1 { " The nearest come first." } else { "" };
    page.push(line("hint", &format!("For sale: {}.{order}", grouped(list.total))));
    let places = list.places.iter().map(|place| line("selectable", &place.to_string()));
    page.push(row("places", places.collect()));
    page
}

fn rent(costs: &[Cost]) -> Vec<AnyView> {
    match costs {
        [] => vec![line("hint", "The server charges no rent now.")],
        _ => costs.iter().map(cost).collect(),
    }
}

fn cost(it: &Cost) -> AnyView {
    let (class, note) = match it.owed.saturating_sub(it.carried) {
        _ if it.owed == 0 => ("raised", "paid".into()),
        0 => ("raised", format!("you have {}", grouped(it.carried))),
        short => ("lowered", format!("you lack {}", grouped(short))),
    };
    let label = match it.owed {
        owed @ 1.. if it.paid > 0 => format!("{} of {}", grouped(owed), it.label),
        _ => it.label.clone(),
    };
    entry(&label, vec![line(class, &note)])
}

/// A name, and what is at the end of its row.
fn entry(name: &str, mut end: Vec<AnyView>) -> AnyView {
    end.insert(0, line("growing", name));
    row("entry line compact", end)
}

fn heading(words: &str) -> AnyView {
    view! { <h3 class="name">{words.to_owned()}</h3> }.into_any()
}

fn line(class: &'static str, words: &str) -> AnyView {
    view! { <p class=class>{words.to_owned()}</p> }.into_any()
}

fn row(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{parts}</div> }.into_any()
}

fn plain(label: &'static str, command: HouseCommand) -> AnyView {
    button(label, "", None, command)
}

/// `is_on` makes it a switch.
fn button(
    label: &'static str,
    class: &'static str,
    is_on: Option<bool>,
    command: HouseCommand,
) -> AnyView {
    sending(label, class, is_on, Command::House(command))
}

fn sending(
    label: &'static str,
    class: &'static str,
    is_on: Option<bool>,
    command: Command,
) -> AnyView {
    // After the first click of two, the row may be another guest's.
    let send = sends(command);
    let click = move |event: web_sys::MouseEvent| {
        if event.detail() <= 1 {
            send(event)
        }
    };
    view! {
        <button class=class aria-pressed=is_on.map(|on| on.to_string()) on:click=click>
            {label}
        </button>
    }
    .into_any()
}
