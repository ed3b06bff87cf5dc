//! The components that are carried, and how many of each to restock to.

use leptos::prelude::*;
use portalspace_game::{Command, Component, MOST_STOCKED, SpellCommand};

use crate::{
    app,
    ui::{
        poll::watch_changes,
        widgets::{button, hint, icon::icon, long_list::keyed, toggle},
    },
};

pub(super) fn view() -> AnyView {
    let shows_all = RwSignal::new(false);
    let listed = watch_changes(move |session| session.components(shows_all.get()));
    let rows = keyed(
        Memo::new(move |_| 0..listed.read().len()),
        std::sync::Arc::new(move |place| {
            let component = Memo::new(move |_| listed.read().get(place).cloned());
            (move || component.get().map(row)).into_any()
        }),
    );
    let as_carried = Command::Spells(SpellCommand::StockAsCarried);
    view! {
        <div class="heads"><span>"Component"</span><span>"Carried"</span><span>"Restock to"</span></div>
        <div id="component-list" class="scroll growing" tabindex="0" role="group" aria-label="Components">
            {rows}
            {move || listed.read().is_empty().then(|| hint("You carry no spell components."))}
        </div>
        <div class="footer">
            <p class="hint growing">"A shop's Restock buys up to these."</p>
            {toggle("components-all", "All kinds", shows_all.into(), Callback::new(move |on| shows_all.set(on)))}
            {button("stock-as-carried".into(), "As now", "Raises each amount to what you carry now", as_carried)}
        </div>
    }
    .into_any()
}

fn row(Component { id, name, icon: picture, carried, desired, .. }: Component) -> impl IntoView {
    let set = move |event| {
        let amount = event_target_value(&event).parse::<f64>().unwrap_or(0.0) as u32;
        app::command(Command::Spells(SpellCommand::Stock { component: id, amount }));
    };
    view! {
        <div class="stat compact">
            {icon(&[picture])}
            <span>{name.clone()}</span>
            <b class:lowered=carried.lt(&desired)>{carried}</b>
            <input
                type="number"
                min="0"
                max=MOST_STOCKED
                aria-label=format!("Restock {name} to")
                prop:value=desired
                on:change=set
            />
        </div>
    }
}
