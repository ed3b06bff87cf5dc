//! What is round every window: its title, and the handles that move, resize and close it.

use leptos::prelude::*;
use portalspace_game::{Command, Panel};
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent};

use super::{
    declaration::{Kind, Window},
    placement::Placement,
};
use crate::{
    app, dom,
    ui::{
        device,
        drag::{self, Step},
        focus,
        poll::{Showing, watch, watch_app},
        widgets::{icon::glyph, sends},
    },
};

/// What a fixture cannot be dragged by.
const CONTROLS: &str = "button:not(.grip, [data-grip]), input, select, textarea, .scroll";
const CROSS: &str = "M6 6l12 12M18 6 6 18";
const MOVE_TIP: &str = "Drag to move, or use the arrow keys.\nDouble-click or Home puts it back.";

pub(super) fn frame(window: &'static Window, place: Placement) -> impl IntoView {
    let Placement { layout, index, id } = place;
    let rect = Memo::new(move |_| layout.read().rect(index));
    let depth = Memo::new(move |_| layout.read().stack().iter().position(|&it| it == index));
    let shown = Memo::new(move |_| depth.get().is_some());
    // The browser may already have dropped a focus that was inside onto the body.
    let return_focus = move |&shown: &bool, _: Option<&_>, _| {
        let strayed = format!("body, #{id}, #{id} *");
        if !shown && focus::current().is_none_or(|it| dom::matches(&it, &strayed)) {
            focus::world();
        }
    };
    Effect::watch(move || shown.get(), return_focus, false);
    let inside = match window.kind {
        Kind::Titled(panel) => {
            // Once built, it keeps its tab and its scrolling until the character leaves.
            let playing = watch_app(|app| app.session().is_some());
            let built = Memo::new(move |before| {
                playing.get() && (window.is_built_ahead || shown.get() || before == Some(&true))
            });
            (move || built.get().then(|| resting_unless(shown, || titled(window, panel, place))))
                .into_any()
        }
        Kind::Fixture(_) => {
            // It is built anew for each account, so that nothing passes from one to the next.
            let visit = watch_app(|app| (!window.outlasts_accounts).then_some(app.visit));
            let build = move |_| resting_unless(shown, || fixture(window, place));
            view! { <For each=move || [visit.get()] key=|&visit| visit children=build /> }
                .into_any()
        }
        Kind::Overlay => (window.view)(),
    };
    // On a phone the style sheet places it.
    let pixels = |length: f32| (!device::is_handheld()).then(|| format!("{length}px"));
    let is_in_front = move || layout.read().front() == Some(index);
    let is_low = move || rect.get().at.y > layout.read().screen().size.y / 2.0;
    view! {
        <section
            id=id
            class="frame"
            aria-label=window.name
            tabindex="-1"
            hidden=move || !shown.get()
            class:low=is_low
            class:titled=!window.shape.fixture
            class:front=is_in_front
            style:left=move || pixels(rect.get().at.x)
            style:top=move || pixels(rect.get().at.y)
            style:width=move || pixels(rect.get().size.x)
            style:height=move || pixels(rect.get().size.y)
            style:z-index=move || (depth.get().unwrap_or(0) + 1).to_string()
            on:pointerdown=move |_| place.raise()
            on:focusin=move |_| place.raise()
            on:keydown=move |event| escape(&event, window)
        >
            {inside}
        </section>
    }
}

/// Builds a view that reads nothing from the game while it is not shown.
fn resting_unless(shown: Memo<bool>, view: impl FnOnce() -> AnyView) -> AnyView {
    let owner = Owner::new();
    let view = owner.with(|| {
        provide_context(Showing(shown));
        untrack(view)
    });
    leptos::tachys::reactive_graph::OwnedView::new_with_owner(view, owner).into_any()
}

fn titled(window: &'static Window, panel: Panel, place: Placement) -> AnyView {
    let title = watch(window.title);
    // On a phone it is a tab: which of the open windows' tabs, and how many there are.
    let tab = Memo::new(move |_| {
        let layout = device::is_handheld().then(|| place.layout.read())?;
        let titled = layout.stack().iter().filter(|&&it| !layout.shape(it).fixture);
        Some([titled.clone().filter(|&&it| it < place.index).count(), titled.count()])
    });
    let count = move |which: usize| move || tab.get().map(|it| it[which].to_string());
    view! {
        <div class="panel window">
            <header style=("--tab", count(0)) style=("--tabs", count(1))>
                <h2>
                    <button
                        id=format!("{}-title", place.id)
                        class="title grip"
                        aria-description=MOVE_TIP
                        on:pointerdown=drags(place, false)
                        on:keydown=nudges(place, false)
                        on:dblclick=move |_| place.reset()
                    >
                        {move || title.get().unwrap_or_else(|| window.name.into())}
                    </button>
                </h2>
                <button
                    class="close"
                    aria-label=format!("Close {}", window.name)
                    on:click=sends(Command::Close(panel))
                >
                    {glyph(CROSS)}
                </button>
            </header>
            <div class="body">{(window.view)()}</div>
            {resizer(window, place)}
        </div>
    }
    .into_any()
}

fn fixture(window: &'static Window, place: Placement) -> AnyView {
    let drag = drags(place, false);
    let is_bare = |event: &MouseEvent| dom::around(event, CONTROLS).is_none();
    view! {
        <div
            class="fixture"
            on:pointerdown=move |event| {
                if is_bare(&event) {
                    drag(event)
                }
            }
        >
            {(window.view)()}
            <button
                class="grip"
                aria-label=format!("Move {}", window.name)
                data-tip=MOVE_TIP
                on:keydown=nudges(place, false)
                on:dblclick=move |_| place.reset()
            ></button>
            {resizer(window, place)}
        </div>
    }
    .into_any()
}

fn resizer(window: &Window, place: Placement) -> impl IntoView + use<> {
    window.shape.least.map(|_| {
        view! {
            <button
                class="resizer"
                aria-label=format!("Resize {}", window.name)
                on:pointerdown=drags(place, true)
                on:keydown=nudges(place, true)
            ></button>
        }
    })
}

fn drags(place: Placement, resize: bool) -> impl Fn(PointerEvent) {
    move |event| {
        if untrack(device::is_handheld) {
            return;
        }
        let from = place.rect();
        drag::start(&event, move |step| match step {
            Step::Move { by, .. } => place.shift(from, by, resize, true),
            Step::Drop { .. } => {
                place.save();
                focus::world();
            }
            Step::Cancel => place.restore(),
        });
    }
}

fn nudges(place: Placement, resize: bool) -> impl Fn(KeyboardEvent) {
    move |event| {
        match focus::arrow(&event) {
            Some(way) => {
                place.shift(place.rect(), way * place.rem(), resize, false);
                place.save();
            }
            None if event.code() == "Home" => place.reset(),
            None => return,
        }
        event.prevent_default();
    }
}

/// Esc leaves a field for its window, and a window for the world. It closes a window only if the
/// keyboard has put the focus there; after a click, the game says what Esc cancels.
fn escape(event: &KeyboardEvent, window: &Window) {
    let (Some(target), Some(frame)) = (dom::around(event, "*"), dom::around(event, ".frame"))
    else {
        return;
    };
    match window.kind {
        _ if event.code() != "Escape" || event.default_prevented() => return,
        Kind::Titled(_) if dom::is_field(&target) => _ = frame.focus(),
        _ if !dom::is_field(&target) && !focus::is_by_keyboard() => return,
        Kind::Titled(panel) => app::command(Command::Close(panel)),
        _ => focus::world(),
    }
    event.prevent_default();
}
