//! The login screen.

use leptos::{
    html::{Button, Input},
    prelude::*,
};
use web_sys::SubmitEvent;

use super::{files, shell::shell};
use crate::{
    app,
    connection::{Account, Remedy},
    guest,
    relay::Server,
    settings,
    ui::{focus, poll},
};

pub(super) fn view() -> AnyView {
    let (servers, failure) = app::read(|app| {
        (
            app.relay.iter().flat_map(|it| it.servers.clone()).collect::<Vec<_>>(),
            app.failure.clone(),
        )
    })
    .unwrap_or_default();
    let last = settings::current();
    let chosen = RwSignal::new(servers.iter().position(|it| it.name == last.server).unwrap_or(0));
    let (practice, servers) =
        (servers.iter().position(|it| it.practice), StoredValue::new(servers));
    let server =
        Memo::new(move |_| servers.read_value().get(chosen.get()).cloned().unwrap_or_default());

    let (play, account, password) =
        (NodeRef::<Button>::new(), NodeRef::<Input>::new(), NodeRef::<Input>::new());
    match failure.as_ref().map(|failure| failure.remedy) {
        Some(Remedy::ChangeAccount) => focus::take(account),
        _ if !last.account.is_empty() => focus::take(password),
        _ if practice.is_some() => focus::take(play),
        _ => focus::take(account),
    }
    let log_in = move |event: SubmitEvent| {
        event.prevent_default();
        let [name, password] = [account, password]
            .map(|it| it.get_untracked().map(|it| it.value()).unwrap_or_default());
        let account = Account {
            server: chosen.get_untracked(),
            name: name.trim().into(),
            password,
            guest: false,
        };
        settings::change(|it| {
            (it.server, it.account) = (server.get_untracked().name, account.name.clone())
        });
        app::change(|app| app.log_in(account));
    };
    let remembered = move || {
        let name = server.read().name.clone();
        poll::settings().accounts.get(&name).cloned().unwrap_or_default()
    };
    let known = move |name: String| {
        let (chosen, forgotten) = (name.clone(), name.clone());
        let choose = move |_| {
            if let Some(account) = account.get_untracked() {
                account.set_value(&chosen);
            }
            focus::take(password);
        };
        let forget = move |_| {
            settings::change(|it| it.forget_account(&server.read_untracked().name, &forgotten))
        };
        view! {
            <div class="known-account">
                <button type="button" class="wrapping" on:click=choose>{name.clone()}</button>
                <button type="button" aria-label=format!("Forget {name}") data-tip="Forget this name" on:click=forget>
                    "×"
                </button>
            </div>
        }
    };
    let as_guest = practice.map(|server| view! {
        <div id="practice" class="column">
            <button
                id="play"
                class="primary"
                node_ref=play
                on:click=move |_| app::change(move |app| app.log_in(guest::account(server, "guest")))
            >
                "Play"
            </button>
            <button
                id="play-veteran"
                data-tip="Full packs, thousands of spells, and bars of buffs"
                on:click=move |_| app::change(move |app| app.log_in(guest::account(server, "veteran")))
            >
                "Play as a veteran"
            </button>
            <p class="hint">
                "Both enter the practice world as this tab's guest, which a reload keeps. An account keeps its characters for any tab."
            </p>
        </div>
    });
    let option = move |(index, server): (usize, Server)| {
        view! {
            <option value=server.name.clone() selected=index == chosen.get_untracked()>
                {server.name.clone()}
            </option>
        }
    };
    let choose = move |event| {
        let name = event_target_value(&event);
        chosen.set(servers.read_value().iter().position(|it| it.name == name).unwrap_or(0));
        if let Some((field, name)) = account.get_untracked().zip(untrack(remembered).first()) {
            field.set_value(name);
        }
    };
    let card = view! {
        <h2>"Log in with an account"</h2>
        <form id="login-form" class="column" on:submit=log_in>
            <label class="setting">
                "Server" <select id="server" aria-describedby="server-description" on:change=choose>
                    {servers.get_value().into_iter().enumerate().map(option).collect_view()}
                </select>
            </label>
            <p
                id="server-description"
                class="hint scroll"
                tabindex="0"
                hidden=move || server.read().description.is_empty()
            >
                {move || server.get().description}
            </p>
            <label class="setting">
                "Account"
                <input
                    id="account"
                    type="text"
                    required
                    maxlength="50"
                    autocomplete="username"
                    autocapitalize="none"
                    spellcheck="false"
                    pattern=r".*\S.*"
                    value=last.account.clone()
                    node_ref=account
                />
            </label>
            <div id="known-accounts" class="row compact">
                {move || remembered().into_iter().map(known).collect_view()}
            </div>
            <label class="setting">
                "Password"
                <input
                    id="password"
                    type="password"
                    required
                    maxlength="127"
                    autocomplete="current-password"
                    node_ref=password
                />
            </label>
            {failure
                .map(|it| {
                    view! {
                        <p id="login-error" class="error" role="alert">
                            {it.cause}
                        </p>
                    }
                })}
            <button
                id="log-in"
                type="submit"
                class:primary=practice.is_none() || !last.account.is_empty()
            >
                "Log in"
            </button>
        </form>
        {files::view(Memo::new(move |_| server.get().name))}
    };
    shell("login", as_guest, card)
}
