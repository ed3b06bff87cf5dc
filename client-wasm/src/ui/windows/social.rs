//! The social window: fellowship, allegiance, friends, squelches and the character's options.

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{
    Allegiance, Class, Command, Control, Fellow, Fellowship, Friend, Member, Panel, Preference,
    Session, SocialCommand, Squelched,
};

use crate::ui::{
    poll::watch,
    tell,
    widgets::{field::name_form, gauge, hint, sends, switches::switches, tabs},
    window::Window,
};

const PEOPLE: &str = "M9 4.5a3.4 3.4 0 1 0 .01 0zM2.5 20c0-4 2.5-5.8 6.5-5.8s6.5 1.8 6.5 5.8zM15.5 4.8a3.3 3.3 0 0 1 0 6.3M18 14.6c2.3.7 3.5 2.4 3.5 5.4H19";

pub(super) const WINDOW: Window = Window::new("social", "Social", Panel::Social, view)
    .size(26.0, 21.0)
    .resizable_from(25.0, 12.0)
    .on_toolbar(Control::Social, PEOPLE);

const TABS: &[(&str, &str)] = &[
    ("fellowship", "Fellowship"),
    ("allegiance", "Allegiance"),
    ("friends", "Friends"),
    ("squelch", "Squelch"),
    ("privacy", "Options"),
];

fn view() -> AnyView {
    let tab = RwSignal::new("fellowship");
    let page = move || match tab.get() {
        "allegiance" => allegiance_page(),
        "friends" => friends_page(),
        "squelch" => squelch_page(),
        "privacy" => options_page(),
        _ => fellowship_page(),
    };
    view! {
        {tabs(tab, TABS)}
        <div class="column scroll growing">{page}</div>
    }
    .into_any()
}

fn fellowship_page() -> AnyView {
    let state =
        watch(|it| it.social().fellowship.clone().map(|own| (own, it.player(), other_player(it))));
    let found = |name| Command::Social(SocialCommand::Found(name));
    view! {
        <div id="no-fellowship" class="column" hidden=move || state.read().is_some()>
            {hint("Fellows share a channel, and the experience that they earn.")}
            {name_form("found", ["A name for the fellowship", "Found"], None.into(), found)}
            {switches(
                &[
                    (Preference::ShareExperience, "Share experience"),
                    (Preference::ShareLoot, "Share loot"),
                ],
            )}
            <h3>"Invitations"</h3>
            {switches(
                &[
                    (Preference::IgnoreFellowship, "Ignore them all"),
                    (Preference::AcceptFellowship, "Accept them all"),
                ],
            )}
        </div>
        {move || state.get().map(|(own, me, other)| fellowship(own, me, other))}
    }
    .into_any()
}

fn fellowship(it: Fellowship, me: Guid, other: Option<(Guid, String)>) -> impl IntoView {
    let sharing = match (it.shares_experience, it.shares_evenly) {
        (false, _) => "Experience is not shared",
        (true, true) => "Experience is shared evenly",
        (true, false) => "Experience is shared by level",
    };
    let (recruiter, reverse) = if it.open { ("Anyone", "Close") } else { ("The leader", "Open") };
    let (leads, (recruit, name)) = (it.leader == me, other.unwrap_or_else(nobody));
    let fellow = |Fellow { guid, name, level, vitals: [health, stamina, mana] }| {
        let role = if guid == it.leader { ", leader" } else { "" };
        let orders = [
            ("Promote", SocialCommand::MakeLeader(guid)),
            ("Dismiss", SocialCommand::Dismiss(guid)),
        ];
        let orders = orders.into_iter().filter(|_| leads && guid != me).collect();
        view! {
            {person(name, format!("level {level}{role}"), true, orders)}
            <div class="fellow-vitals" on:click=sends(Command::Select(Some(guid)))>
                {gauge("health", "", health)}
                {gauge("stamina", "", stamina)}
                {gauge("mana", "", mana)}
            </div>
        }
    };
    view! {
        <div id="in-fellowship" class="column">
            <h3 id="fellowship-name" class="name">
                {it.name}
            </h3>
            <p id="fellowship-terms" class="hint">
                {format!("{sharing}. {recruiter} recruits.")}
            </p>
            <div id="fellows" class="column">
                {it.fellows.into_iter().map(fellow).collect_view()}
            </div>
            <div class="row">
                {(leads || it.open)
                    .then(|| order(
                        "recruit",
                        format!("Recruit {name}"),
                        SocialCommand::Recruit(recruit),
                    ))}
                {leads
                    .then(|| order(
                        "fellowship-open",
                        reverse.into(),
                        SocialCommand::SetOpen(!it.open),
                    ))} {order("fellowship-leave", "Leave".into(), SocialCommand::Leave)}
                {leads
                    .then(|| order("fellowship-disband", "Disband".into(), SocialCommand::Disband))}
            </div>
        </div>
    }
}

fn allegiance_page() -> AnyView {
    let (own, other) = (watch(|it| it.social().allegiance.clone()), watch(other_player));
    let swear = move || {
        let (patron, name) = other.get().unwrap_or_else(nobody);
        let is_free = own.read().as_ref().is_none_or(|it| it.patron.is_none());
        is_free.then(|| order("swear", format!("Swear to {name}"), SocialCommand::Swear(patron)))
    };
    view! {
        <div id="allegiance" class="column">
            {move || own.get().map(allegiance)}
            {move || own.read().is_none().then(|| hint("You have no patron and no vassals."))}
        </div>
        <div class="row">{swear}</div>
        {switches(
            &[
                (Preference::IgnoreAllegiance, "Ignore oaths"),
                (Preference::ShowAllegianceLogins, "Say who comes and goes"),
            ],
        )}
    }
    .into_any()
}

fn allegiance(it: Allegiance) -> impl IntoView {
    let member = |who: &Member, role: &str, can_break: bool| {
        let level = who.level.map(|level| format!("Level {level}. ")).unwrap_or_default();
        let orders = Vec::from_iter(can_break.then_some(("Break", SocialCommand::Break(who.guid))));
        view! {
            <div data-tip=format!(
                "{level}Rank {}. Experience passed up: {}.",
                who.rank,
                who.passed_up,
            )>{person(who.name.clone(), role.into(), who.online, orders)}</div>
        }
    };
    let above = match &it.patron {
        Some(patron) if patron.guid == it.monarch.guid => {
            vec![member(patron, "patron and monarch", true)]
        }
        Some(patron) => vec![member(&it.monarch, "monarch", false), member(patron, "patron", true)],
        None => Vec::new(),
    };
    view! {
        <h3 class="name">{it.name.clone()}</h3>
        {hint(
            format!(
                "Members: {}. Your rank: {}. Your followers: {}.",
                it.members,
                it.own.rank,
                it.followers,
            ),
        )}
        {above}
        {it.vassals.iter().map(|vassal| member(vassal, "vassal", true)).collect_view()}
        {hint("For the tools of monarchs and officers, type /help allegiance.")}
    }
}

fn friends_page() -> AnyView {
    let friends = watch(|session| session.social().friends.clone());
    let row = |Friend { guid, name, online }| {
        let note = if online { "online" } else { "offline" };
        person(name, note.into(), online, vec![("Remove", SocialCommand::RemoveFriend(guid))])
    };
    let add = |name| Command::Social(SocialCommand::AddFriend(name));
    view! {
        {name_form("friend", ["A character's name", "Add"], selected_name(), add)}
        {switches(&[(Preference::AppearOffline, "Appear offline")])}
        <div id="friends" class="column" data-list>
            {move || friends.get().into_iter().map(row).collect_view()}
            {move || {
                friends.read().is_empty().then(|| hint("You are told when a friend comes online."))
            }}
        </div>
    }
    .into_any()
}

fn squelch_page() -> AnyView {
    let squelched = watch(|session| session.social().squelched.clone());
    let row = |Squelched { guid, name, extent }| {
        person(name, extent, false, vec![("Hear again", SocialCommand::Unsquelch(guid))])
    };
    let add = |name| Command::Social(SocialCommand::Squelch(name));
    view! {
        {name_form("squelch", ["A character's name", "Squelch"], selected_name(), add)}
        <div id="squelched" class="column" data-list>
            {move || squelched.get().into_iter().map(row).collect_view()}
            {move || {
                squelched
                    .read()
                    .is_empty()
                    .then(|| hint("You hear nothing from a squelched character."))
            }}
        </div>
    }
    .into_any()
}

fn options_page() -> AnyView {
    use Preference::*;
    view! {
        <h3>"Hear"</h3>
        {switches(
            &[
                (HearGeneral, "General"),
                (HearTrade, "Trade"),
                (HearLfg, "LFG"),
                (HearRoleplay, "Roleplay"),
                (HearAllegiance, "Allegiance"),
                (HearSociety, "Society"),
                (HearPkDeaths, "Player killers' deaths"),
            ],
        )}
        <h3>"Requests"</h3>
        {switches(
            &[
                (IgnoreTrade, "Ignore offers to trade"),
                (AcceptGifts, "Accept gifts"),
                (AcceptLooting, "Accept leave to loot"),
                (AskBeforeCrafting, "Give odds before crafting"),
                (AskBeforeUsingRares, "Ask before using a rare"),
            ],
        )}
        <h3>"Show to others"</h3>
        {switches(
            &[
                (ShowHelm, "Helm"),
                (ShowCloak, "Cloak"),
                (ShowAge, "Age"),
                (ShowBirth, "Birthday"),
                (ShowDeaths, "Deaths"),
                (ShowTitleCount, "Number of titles"),
                (ShowChessRank, "Chess rank"),
                (ShowFishingSkill, "Fishing skill"),
                (Deceive, "Deceive examiners"),
            ],
        )}
    }
    .into_any()
}

/// A click on the name of one who is there begins a tell.
fn person(
    name: String,
    note: String,
    is_there: bool,
    orders: Vec<(&'static str, SocialCommand)>,
) -> impl IntoView {
    // After the first click of two, the row may be somebody else's.
    let button = |(label, command)| {
        let send = sends(Command::Social(command));
        view! {
            <button on:click=move |event| {
                if event.detail() <= 1 {
                    send(event)
                }
            }>{label}</button>
        }
    };
    let addressee = name.clone();
    view! {
        <div class="person compact">
            <button
                class="link"
                disabled=!is_there
                data-tell=is_there.then(|| name.clone())
                on:click=move |_| tell::begin(&addressee)
            >
                {name.clone()}
            </button>
            <span class="hint">{note}</span>
            {orders.into_iter().map(button).collect_view()}
        </div>
    }
}

fn order(id: &'static str, label: String, command: SocialCommand) -> impl IntoView {
    view! {
        <button id=id class="wrapping" on:click=sends(Command::Social(command))>
            {label}
        </button>
    }
}

fn other_player(session: &Session) -> Option<(Guid, String)> {
    let other = session
        .selection()
        .filter(|it| it.class() == Class::Player && it.guid() != session.player())?;
    Some((other.guid(), other.name().into()))
}

pub(super) fn selected_name() -> Signal<Option<String>> {
    watch(|session| other_player(session).map(|(_, name)| name)).into()
}

fn nobody() -> (Guid, String) {
    (Guid::NONE, "the selected player".into())
}
