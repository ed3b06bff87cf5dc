//! Spreads dear work over frames, so that opening a full pack never holds up the world.

use std::cell::Cell;

use leptos::prelude::*;

use crate::dom;

/// The browser then takes twice as long again to lay out and paint what was made.
const LEAST_SECONDS: f64 = 0.002;
/// Where frames are slow anyway, this share of each is taken, so that a list fills as soon.
const SHARE_OF_A_FRAME: f64 = 0.1;

thread_local! {
    static NEXT_FRAME: ArcTrigger = ArcTrigger::new();
    static FRAME_BEGAN: Cell<f64> = const { Cell::new(0.0) };
    static ALLOWANCE: Cell<Allowance> = const { Cell::new(Allowance::Spent) };
}

#[derive(Clone, Copy)]
enum Allowance {
    /// In seconds. It runs from the first work, which is thus always done.
    Unused(f64),
    Until(f64),
    Spent,
}

/// What had to wait is woken first, and so cannot be starved.
pub(super) fn begin_frame(now: f64) {
    let last_frame = (now - FRAME_BEGAN.replace(now)).min(1.0);
    let allowance = Allowance::Unused(LEAST_SECONDS.max(last_frame * SHARE_OF_A_FRAME));
    if matches!(ALLOWANCE.replace(allowance), Allowance::Spent) {
        NEXT_FRAME.with(Notify::notify);
    }
}

/// For a frame in which the browser will have enough to do.
pub(super) fn spend_frame() {
    ALLOWANCE.set(Allowance::Spent);
}

/// Whether this frame has time for more. If not, an effect that asks runs again in the next.
pub(crate) fn has_time() -> bool {
    let now = dom::calendar();
    ALLOWANCE.set(match ALLOWANCE.get() {
        Allowance::Unused(seconds) => Allowance::Until(now + seconds),
        Allowance::Until(end) if now < end => Allowance::Until(end),
        _ => Allowance::Spent,
    });
    let is_spent = matches!(ALLOWANCE.get(), Allowance::Spent);
    if is_spent {
        NEXT_FRAME.with(Track::track);
    }
    !is_spent
}

/// One entry of a list. It shows what `read` gives as soon as a frame has time for `view`, and until
/// then keeps its place with what it showed before.
pub(crate) fn paced<T: Clone + PartialEq + Send + Sync + 'static>(
    read: impl Fn() -> Option<T> + Send + Sync + 'static,
    view: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let shown = Memo::new(move |before: Option<&Option<T>>| {
        let (new, before) = (read(), before.and_then(Option::as_ref));
        if new.as_ref() == before || has_time() { new } else { before.cloned() }
    });
    (move || shown.get().map_or_else(|| view! { <div></div> }.into_any(), &view)).into_any()
}
