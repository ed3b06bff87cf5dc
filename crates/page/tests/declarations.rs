//! `www/portalspace.d.ts` against the Rust. All of it below the marker is generated here.

use std::{collections::BTreeMap, env, fs};

use portalspace_game::*;
use portalspace_page::{script, settings::Settings};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/portalspace.d.ts");
const MARKER: &str =
    "// The rest is generated from the Rust by crates/page/tests/declarations.rs.\n";

/// Declarations by name.
struct Types(Config, BTreeMap<String, String>);

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only our own types have a place to be exported to.
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(T::ident(&self.0), T::docs().unwrap_or_default() + &T::decl(&self.0));
            T::visit_dependencies(self);
        }
    }
}

macro_rules! declare {
    ($($root:ty),*) => {{
        let mut types = Types(Config::new().with_large_int("number"), BTreeMap::new());
        $(types.visit::<$root>();)*
        types.1
    }};
}

fn declarations() -> BTreeMap<String, String> {
    use script::{Belonging, Character, Event, Placed, Sound, SpellBar, State, Stats, WorldObject};
    declare!(
        ActiveSpell,
        BarberView,
        Belonging,
        Blip,
        BookView,
        CareerView,
        Character,
        ChessView,
        Command,
        Component,
        Contents,
        ContractView,
        Coordinates,
        CreationForm,
        Event,
        Examination,
        FailureReason,
        HousingView,
        Load,
        Permission,
        Properties,
        Placed,
        Question,
        Settings,
        Sheet,
        Shop,
        SocialView,
        Sound,
        SpellBar,
        State,
        Stats,
        Title,
        TradeView,
        WorldObject
    )
}

/// ts-rs puts each comment on lines of its own, and all else on one. This makes a type one line, or
/// one line for each member that has a comment.
fn tidy(declaration: &str) -> String {
    let joined = declaration.replace("\n * ", " ").replace("\n */", " */").replace(", }", " }");
    let joined = joined.replace("`None`", "Null");
    let lines = joined.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut is_inside = false;
    let indent = |line: &str| {
        let depth = if is_inside { "    " } else { "  " };
        is_inside |= line.starts_with("type ");
        format!("{depth}{line}\n")
    };
    lines.map(indent).collect()
}

#[test]
fn the_committed_declarations_are_those_of_the_rust() {
    let committed = fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    let (by_hand, _) = committed.split_once(MARKER).unwrap();
    let types: String = declarations().values().map(|it| tidy(it)).collect();
    let wanted = format!("{by_hand}{MARKER}\ndeclare namespace Portalspace {{\n{types}}}\n");
    if env::var_os("PORTALSPACE_BLESS").is_some() {
        return fs::write(FILE, &wanted).unwrap();
    }
    let differing = wanted.lines().zip(committed.lines()).find(|(wanted, is)| wanted != is);
    assert!(
        wanted == committed,
        "the declarations differ, first at {differing:#?}. A name that has been released must stay; \
         for an addition, run this test with PORTALSPACE_BLESS=1."
    );
}

#[test]
fn every_event_can_be_listened_to() {
    let declared = &declarations()["Event"];
    let names = declared.split("{ \"").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), script::Event::NAMES);
}
