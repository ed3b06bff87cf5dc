//! The character sheet: level, attributes, vitals and skills, with buttons that raise them.

mod career;

use leptos::prelude::*;
use portalspace_base::SharedSort;
use portalspace_game::{
    Command, Control, Expertise, Panel, Preference, Session, Sheet, SheetLine, Stat, grouped,
};

use crate::ui::{
    poll::watch,
    widgets::{bar, hint, icon::icon, sends, switches::switches, tabs},
    window::Window,
};

const BUST: &str = "M12 3a4.2 4.2 0 1 0 .01 0zM4 21c0-4.8 3-6.8 8-6.8s8 2 8 6.8z";

pub(super) const WINDOW: Window = Window::new("sheet", "Character", Panel::Sheet, view)
    .size(25.0, 26.5)
    .resizable_from(24.0, 14.0)
    .on_toolbar(Control::Sheet, BUST)
    .titled_by(|session| Some(session.object(session.player())?.name().into()));

/// The points that a line's two buttons buy.
const STEPS: [u32; 2] = [1, 10];
const TABS: &[(&str, &str)] = &[
    ("attributes", "Attributes"),
    ("skills", "Skills"),
    ("career", "Career"),
    ("titles", "Titles"),
    ("fighting", "Fighting"),
];
const FIGHTING: &[(Preference, &str)] = &[
    (Preference::AutoTarget, "Select an attacker, and the next after a kill"),
    (Preference::RepeatAttacks, "Repeat attacks"),
    (Preference::ChargeAttack, "Charge at a target that is out of reach"),
    (Preference::LeadTargets, "Aim missiles ahead of a moving target"),
    (Preference::FastMissiles, "Shoot faster missiles, on a flatter arc"),
];

fn view() -> AnyView {
    let (sheet, tab) = (watch(Session::sheet), RwSignal::new("attributes"));
    let page = move |name: &'static str, of_skills| {
        view! {
            <div
                id=format!("sheet-{name}")
                class="scroll growing"
                data-list
                hidden=move || tab.get() != name
            >
                {move || sheet.read().as_ref().map(|sheet| lines(sheet, of_skills))}
            </div>
        }
    };
    view! {
        {move || sheet.read().as_ref().map(summary)}
        {tabs(tab, TABS)}
        {page("attributes", false)}
        {page("skills", true)}
        {move || match tab.get() {
            "career" => Some(career::view()),
            "titles" => Some(career::titles()),
            "fighting" => Some(switches(FIGHTING)),
            _ => None,
        }}
    }
    .into_any()
}

fn summary(sheet: &Sheet) -> impl IntoView + use<> {
    let (share, caption) = match sheet.level_span {
        Some([from, to]) => (
            sheet.experience.saturating_sub(from) as f32 / to.saturating_sub(from).max(1) as f32,
            format!("{} to the next", grouped(to.saturating_sub(sheet.experience))),
        ),
        None => (1.0, "The highest level".into()),
    };
    let vitae = sheet.vitae.map(|vitae| {
        let (percent, next) = (vitae.percent, grouped(vitae.next_point));
        format!("Vitae: vitals and skills are down {percent}%. Earn {next} experience to regain a point.")
    });
    view! {
        <div class="line">
            <strong id="sheet-level" class="name">
                {format!("Level {}", sheet.level)}
            </strong>
            <div
                id="sheet-progress"
                class="growing"
                data-tip=format!("{} experience in all", grouped(sheet.experience))
            >
                {bar("stamina", share, caption)}
            </div>
        </div>
        <div class="line hint">
            <p class="growing">
                "Unspent experience "<b id="sheet-unspent">{grouped(sheet.unspent)}</b>
            </p>
            <p>"Skill credits "<b id="sheet-credits">{sheet.credits}</b></p>
        </div>
        {vitae
            .map(|words| {
                view! {
                    <p id="sheet-vitae" class="error hint">
                        {words}
                    </p>
                }
            })}
    }
}

fn lines(sheet: &Sheet, of_skills: bool) -> impl IntoView + use<> {
    let lines: Vec<_> =
        sheet.lines.iter().filter(|it| it.expertise.is_some() == of_skills).collect();
    let heading = |line: &SheetLine| match (line.stat, line.expertise) {
        (Stat::Attribute(_), _) => None,
        (Stat::Vital(_), _) => Some("Vitals"),
        (_, Some(Expertise::Specialised)) => Some("Specialised"),
        (_, Some(Expertise::Trained)) => Some("Trained"),
        _ => Some("Untrained"),
    };
    let group = |lines: &[&SheetLine]| {
        let rows = lines.iter().map(|line| row(line, sheet)).collect_view();
        view! {
            {heading(lines[0]).map(|words| view! { <h3>{words}</h3> })}
            {rows}
        }
    };
    let mut causes: Vec<_> = lines.iter().flat_map(|line| line.causes.clone()).collect();
    causes.shared_sort_by(Ord::cmp);
    causes.dedup();
    let legend = (!causes.is_empty())
        .then(|| hint(format!("Coloured figures are changed by {}.", causes.join(" and "))));
    view! {
        {legend}
        {lines.chunk_by(|a, b| heading(a) == heading(b)).map(group).collect_view()}
    }
}

/// A button that cannot be afforded still shows its price, and says why when it is pressed.
fn row(line: &SheetLine, sheet: &Sheet) -> impl IntoView + use<> {
    let SheetLine { stat, ref name, base, current, .. } = *line;
    let raise = |(index, points): (usize, u32)| {
        let cost = line.costs.map(|costs| u64::from(costs[index]));
        let tip = cost
            .map_or("It can rise no further".into(), |it| format!("{} experience", grouped(it)));
        let is_dear = cost.is_none_or(|cost| cost > sheet.unspent);
        view! {
            <button
                aria-label=format!("Raise {name} by {points}")
                aria-disabled=is_dear.to_string()
                data-tip=tip
                on:click=sends(Command::Raise { stat, points })
            >
                {format!("+{points}")}
            </button>
        }
    };
    let train = match (stat, line.credits) {
        (Stat::Skill(id), Some(cost)) => Some(view! {
            <button
                class="train"
                aria-disabled=(cost > sheet.credits).to_string()
                data-tip=format!("Train {name} for {cost} skill credits")
                on:click=sends(Command::Train(id))
            >
                {format!("Train {cost}")}
            </button>
        }),
        _ => None,
    };
    let (can_rise, change) = (line.expertise != Some(Expertise::Untrained), current.cmp(&base));
    let why = match &line.causes[..] {
        [] => String::new(),
        causes => format!("{base} by itself, and changed by {}", causes.join(" and ")),
    };
    view! {
        <div class="stat" data-stat=name.clone()>
            {line.icon.some().map(|id| icon(&[id]))}
            <span data-tip=line.about.clone()>{name.clone()}</span>
            <b class:raised=change.is_gt() class:lowered=change.is_lt() data-tip=why>
                {current}
            </b>
            {can_rise.then(|| STEPS.into_iter().enumerate().map(raise).collect_view())}
            {train}
        </div>
    }
}
