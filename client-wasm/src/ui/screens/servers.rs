//! The login screen's choice of a server. The chooser that its button opens is `www/chooser`.

use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    app::{self, App},
    dom,
    relay::Server,
};

/// In `localStorage`, from the chooser: a version, and then a name on each line.
const FAVOURITES: &str = "portalspace.favourites";

/// `chosen` is a server's name. `on_choice` runs when the player has picked one.
pub(super) fn view(chosen: RwSignal<String>, on_choice: impl Fn() + Copy + 'static) -> AnyView {
    let (servers, base, is_launcher) = app::read(|app| {
        app.relay.as_ref().map(|it| (it.servers.clone(), it.base.clone(), it.is_launcher))
    })
    .flatten()
    .unwrap_or_default();
    let (has_choice, servers) = (is_launcher || servers.len() > 1, RwSignal::new(servers));
    let choose = move |name: String| {
        let all = servers.read_untracked();
        let server = all.iter().find(|it| it.name == name).or(all.first());
        chosen.set(server.map(|it| it.name.clone()).unwrap_or_default());
    };
    choose(chosen.get_untracked());
    let server = move || {
        servers.read().iter().find(|it| it.name == *chosen.read()).cloned().unwrap_or_default()
    };
    let needs_files = Memo::new(move |_| !server().practice);
    Effect::new(move || {
        if needs_files.get() {
            app::change(App::search_for_files);
        }
    });

    let listener = window_event_listener_untyped("chooserclosed", move |event| {
        let name = Reflect::get(&event, &"detail".into()).ok().and_then(|it| it.as_string());
        spawn_local(async move {
            let Some(listed) = relist().await.filter(|_| !servers.is_disposed()) else { return };
            servers.set(listed);
            choose(name.clone().unwrap_or_else(|| chosen.get_untracked()));
            if name.is_some() {
                on_choice();
            }
        });
    });
    on_cleanup(move || listener.remove());

    let options = move || {
        let stored = dom::window().local_storage().ok().flatten();
        let stored = stored.and_then(|it| it.get_item(FAVOURITES).ok()?).unwrap_or_default();
        let favourites = stored.strip_prefix("1\n").unwrap_or_default();
        let (mut options, mut others) = (Vec::new(), Vec::new());
        for Server { name, practice, .. } in servers.get() {
            let is_favourite = favourites.lines().any(|it| it == name);
            let label = if is_favourite { format!("★ {name}") } else { name.clone() };
            let is_chosen = name == *chosen.read();
            (if is_favourite || practice { &mut options } else { &mut others })
                .push(view! { <option value=name prop:selected=is_chosen>{label}</option> });
        }
        options.append(&mut others);
        options
    };
    let change = move |event| {
        choose(event_target_value(&event));
        on_choice();
    };
    let warning = move || match &*server().emulator {
        "" | "ACE" => String::new(),
        other => format!("Untried: this is a {other} server, and Portalspace is made for ACE."),
    };
    view! {
        <div class="setting">
            <label for="server">"Server"</label>
            <div class="line">
                <select id="server" class="growing" aria-describedby="server-description" on:change=change>
                    {options}
                </select>
                <button id="choose-server" type="button" data-relay=base hidden=!has_choice>
                    "Find a server…"
                </button>
            </div>
        </div>
        <p
            id="server-description"
            class="hint scroll"
            tabindex="0"
            hidden=move || server().description.is_empty()
        >
            {move || server().description}
        </p>
        <p id="server-untried" class="hint" hidden=move || warning().is_empty()>{warning}</p>
    }
    .into_any()
}

/// Gives the app the relay's servers as they are now.
async fn relist() -> Option<Vec<Server>> {
    let servers = app::read(|app| Some(app.relay.as_ref()?.ask_for_servers()))??.await?;
    let copy = servers.clone();
    app::change(|app| {
        if let Some(relay) = &mut app.relay {
            relay.servers = copy;
        }
    });
    Some(servers)
}
