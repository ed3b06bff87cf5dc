//! What the screens outside the world have round them.

use leptos::prelude::*;

/// It is built in, because it also shows when the page's host has gone.
pub(super) fn logo() -> impl IntoView {
    let drawing = js_sys::encode_uri_component(include_str!("../../../../www/icon.svg"));
    view! { <img src=format!("data:image/svg+xml,{drawing}") alt="" width="96" height="96" /> }
}

/// `lead` goes under the name, and `card` beside it.
pub(super) fn shell(id: &'static str, lead: impl IntoView, card: impl IntoView) -> AnyView {
    view! {
        <main id="screens">
            <div id=id class="screen">
                <div class="brand">
                    {logo()}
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
