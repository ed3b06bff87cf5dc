//! The login screen.

use leptos::{
    html::{Button, Input},
    prelude::*,
};
use web_sys::SubmitEvent;

use super::{files, servers, shell::shell};
use crate::{
    app,
    connection::{Account, Remedy},
    guest, settings,
    ui::{focus, poll},
};

pub(super) fn view() -> AnyView {
    let (practice, failure) = app::read(|app| {
        let practice = app.relay.iter().flat_map(|it| &it.servers).find(|it| it.practice);
        (practice.map(|it| StoredValue::new(it.name.clone())), app.failure.clone())
    })
    .unwrap_or_default();
    let last = settings::current();
    let server = RwSignal::new(last.server.clone());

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
            server: server.get_untracked(),
            name: name.trim().into(),
            password,
            guest: false,
        };
        settings::change(|it| {
            (it.server, it.account) = (account.server.clone(), account.name.clone())
        });
        app::change(|app| app.log_in(account));
    };
    let remembered =
        move || poll::settings().accounts.get(&*server.read()).cloned().unwrap_or_default();
    let known = move |name: String| {
        let (chosen, forgotten) = (name.clone(), name.clone());
        let choose = move |_| {
            if let Some(account) = account.get_untracked() {
                account.set_value(&chosen);
            }
            focus::take(password);
        };
        let forget =
            move |_| settings::change(|it| it.forget_account(&server.read_untracked(), &forgotten));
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
                on:click=move |_| app::change(move |app| app.log_in(guest::account(server.get_value(), "guest")))
            >
                "Play"
            </button>
            <button
                id="play-veteran"
                data-tip="Full packs, thousands of spells, and bars of buffs"
                on:click=move |_| app::change(move |app| app.log_in(guest::account(server.get_value(), "veteran")))
            >
                "Play as a veteran"
            </button>
            <p class="hint">
                "Both enter the practice world as this tab's guest, which a reload keeps. An account keeps its characters for any tab."
            </p>
        </div>
    });
    let offer_account = move || {
        if let Some((field, name)) = account.get_untracked().zip(untrack(remembered).first()) {
            field.set_value(name);
        }
    };
    let card = view! {
        <h2>"Log in with an account"</h2>
        <form id="login-form" class="column" on:submit=log_in>
            {servers::view(server, offer_account)}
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
        {files::view(Memo::new(move |_| server.get()))}
    };
    shell("login", as_guest, card)
}
