//! What the screens outside the world have round them.

use leptos::prelude::*;

/// `lead` goes under the name, and `card` beside it.
pub(super) fn shell(id: &'static str, lead: impl IntoView, card: impl IntoView) -> AnyView {
    view! {
        <main id="screens">
            <div id=id class="screen">
                <div class="brand">
                    <img src="icon.svg" alt="" width="96" height="96" />
                    <h1>"Portalspace"</h1>
                    <p class="tagline">"Asheron's Call in a browser tab"</p>
                    {lead}
                </div>
                <div class="panel card">{card}</div>
            </div>
        </main>
    }
    .into_any()
}
