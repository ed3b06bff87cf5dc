//! What can be done with the marked items, and the button that stops it.

use leptos::prelude::*;
use portalspace_game::{BulkCommand, Class, Command, Destination, Session};

use super::button;
use crate::ui::poll::watch_changes;

/// It stands in for a window's own footer while there are marks, or items are on their way.
/// `of_packs` says whether that is the pack's window or the open container's.
pub(crate) fn footer(of_packs: bool, usual: fn() -> AnyView) -> AnyView {
    let state = watch_changes(move |session| {
        let is_here = |item| session.is_carried(item) == of_packs;
        let count = session.marked().iter().filter(|&&item| is_here(item)).count();
        (
            count,
            session.is_moving_many(),
            if count > 0 { choices(of_packs, session) } else { Vec::new() },
        )
    });
    let is_idle = Memo::new(move |_| state.with(|(count, moving, _)| *count == 0 && !moving));
    let bulk = move || {
        let (count, moving, choices) = state.get();
        let send = |(label, to)| (label, BulkCommand::Move(to));
        let all: Vec<_> = match moving {
            true => vec![("Stop", BulkCommand::Stop)],
            false => {
                choices.into_iter().map(send).chain([("Unmark", BulkCommand::UnmarkAll)]).collect()
            }
        };
        let each = |(label, command): (&'static str, _)| {
            let side = if of_packs { "marked" } else { "chest" };
            button(format!("{side}-{}", label.to_lowercase()), label, "", Command::Bulk(command))
        };
        view! {
            <div class="footer">
                <p class="growing" role="status">{(count > 0).then(|| format!("{count} marked"))}</p>
                {all.into_iter().map(each).collect_view()}
            </div>
        }
    };
    (move || if is_idle.get() { usual() } else { bulk.into_any() }).into_any()
}

fn choices(of_packs: bool, session: &Session) -> Vec<(&'static str, Destination)> {
    if !of_packs {
        return vec![("Take", Destination::Into(session.shown_pack()))];
    }
    let taker = session.selection().filter(|it| {
        matches!(it.class(), Class::Player | Class::Npc) && it.guid() != session.player()
    });
    let (at_shop, trading) = (session.till().is_some(), session.trade().is_some());
    let all = [
        at_shop.then_some(("Sell", Destination::Vendor)),
        trading.then_some(("Offer", Destination::Trade)),
        taker.filter(|_| !at_shop && !trading).map(|it| ("Give", Destination::Onto(it.guid()))),
        session.shown_container().map(|it| ("Store", Destination::Into(it))),
        Some(("Move here", Destination::Into(session.shown_pack()))),
        Some(("Salvage", Destination::Salvage)),
        Some(("Drop", Destination::Ground)),
    ];
    all.into_iter().flatten().collect()
}
