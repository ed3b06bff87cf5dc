//! The spells that are in force on the player.

use leptos::prelude::*;
use portalspace_base::SharedSort;
use portalspace_game::{ActiveSpell, SPELL_ENDING, Search};

use crate::ui::{
    poll::watch,
    widgets::{
        hint,
        icon::icon,
        long_list::{Pitch, keyed, long_list},
        search::search_box,
        time_left, toggle,
    },
};

pub(super) fn view() -> AnyView {
    let (search, by_time) = (RwSignal::new(Search::default()), RwSignal::new(true));
    let spells = watch(move |session| {
        let mut all = session.enchantments();
        all.retain(|spell| search.read().matches(&spell.name));
        for spell in &mut all {
            spell.seconds_left = spell.seconds_left.map(f64::ceil);
        }
        if !by_time.get() {
            all.shared_sort_by(|a, b| a.name.cmp(&b.name));
        }
        all
    });
    let count = Memo::new(move |_| spells.read().len());
    let list = long_list(["enchantment-list", "Spells in force"], Pitch::ROWS, count, &|in_view| {
        let entry = move |place: usize| {
            let spell = Memo::new(move |_| spells.read().get(place).cloned());
            let about = watch(move |session| session.spell_description(spell.read().as_ref()?.id));
            (move || spell.get().map(|spell| row(spell, about.get()))).into_any()
        };
        keyed(in_view, std::sync::Arc::new(entry))
    });
    view! {
        <div class="line compact">
            {search_box(["enchantment-search", "Search"], None, Callback::new(move |it| search.set(it)))}
            {toggle("enchantments-by-time", "By time left", by_time.into(), Callback::new(move |on| by_time.set(on)))}
        </div>
        {move || (count.get() == 0).then(|| hint("No such spell is in force on you."))}
        {list}
    }
    .into_any()
}

fn row(spell: ActiveSpell, about: Option<String>) -> impl IntoView {
    let is_ending = spell.seconds_left.is_some_and(|left| left <= SPELL_ENDING);
    view! {
        <div class="stat" class:surpassed=spell.surpassed data-tip=about tabindex="0">
            {icon(&[spell.icon])}
            <span class:lowered=!spell.beneficial>
                {spell.name}{spell.surpassed.then_some(" (surpassed)")}
            </span>
            <b class:lowered=is_ending>{time_left(spell.seconds_left.map(|left| left as u32))}</b>
        </div>
    }
}
