//! Holds the game against the protocol's tables: it acts on every message and event, and builds every
//! action, except those that are listed here with the reason why no player loses anything.
//!
//! The game's source is parsed. What comes from a server counts where a pattern names it and leads to
//! some code, and what goes to a server counts where an expression builds it. Comments and tests do not
//! count, and the lints allow no code that nothing calls.

use std::{collections::BTreeSet, fs, ops::RangeInclusive, path::Path};

use portalspace_protocol::message::{ClientMessage, DecodeError, ServerMessage};
use syn::{
    parse::ParseStream,
    visit::{self, Visit},
};

/// These share one variant, which has no row of its own.
const PROPERTY_UPDATES: RangeInclusive<u32> = 0x02CD..=0x02DC;

const NEVER_SENT: &str = "ACE defines it and never sends it";

const UNHANDLED_EVENTS: &[(&str, &str)] = &[
    ("GetInscriptionResponse", NEVER_SENT),
    ("HouseTransaction", NEVER_SENT),
    ("FellowshipFellowUpdateDone", "it only follows an update that is complete by itself"),
];

const UNHANDLED_MESSAGES: &[(&str, &str)] = &[
    ("AutonomousPosition", NEVER_SENT),
    ("PublicUpdateVital", NEVER_SENT),
    ("CharacterDelete", "a new list of characters follows it"),
];

const UNSENT_ACTIONS: &[(&str, &str)] = &[
    ("BookData", "ACE answers the use of a book with the same pages"),
    ("ChessJoin", "ACE treats it as a use of the board, which is what the client sends"),
    ("ChessMovePass", "chess has no passing, and ACE does nothing with it"),
    ("QueryLord", "ACE reads it and does nothing; using a crystal brings its terms"),
    (
        "SetCharacterOptions",
        "each option, shortcut and spell bar is sent by itself when it changes",
    ),
];

const UNSENT_MESSAGES: &[(&str, &str)] =
    &[("FriendsOld", "ACE answers it only by saying that it is not used")];

#[test]
fn every_event_and_message_from_the_server_is_handled() {
    let handled = Mentions::of_game().handled;
    // An event's code follows the player's guid and a sequence number.
    let events = table("event.rs", |code| is_known(ServerMessage::decode, &[0xF7B0, 0, 0, code]));
    let mut messages = table("server.rs", |code| {
        !PROPERTY_UPDATES.contains(&code) && is_known(ServerMessage::decode, &[code, 0, 0, 0x13])
    });
    messages.push("UpdateProperty".into());
    let faults = [
        faults("GameEvent", &events, &handled, UNHANDLED_EVENTS),
        faults("ServerMessage", &messages, &handled, UNHANDLED_MESSAGES),
    ];
    assert_eq!(faults.concat(), [""; 0]);
}

#[test]
fn every_action_and_message_to_the_server_can_be_sent() {
    let built = Mentions::of_game().built;
    let actions = table("action.rs", |code| is_known(ClientMessage::decode, &[0xF7B1, 0, code]));
    let messages = table("client.rs", |code| is_known(ClientMessage::decode, &[code, 0, 0xA1]));
    let faults = [
        faults("Action", &actions, &built, UNSENT_ACTIONS),
        faults("ClientMessage", &messages, &built, UNSENT_MESSAGES),
    ];
    assert_eq!(faults.concat(), [""; 0]);
}

#[test]
fn only_code_that_does_something_counts() {
    let mut mentions = Mentions::default();
    let source = "
        /// Sends `Action::InComment`.
        fn one(event: In) -> Out {
            match event {
                In::Matched { .. } | In::Either(_) => Out::Built { with: Out::Nested },
                In::Ignored => {}
                Out::OnlyMatched => matches!(event, In::Tested if true),
                _ => In::OnlyBuilt,
            }
        }
        #[cfg(test)]
        mod tests { fn two() { let In::InTest = Out::InTest; } }";
    mentions.visit_file(&syn::parse_file(source).unwrap());
    assert!(mentions.handled.iter().eq([
        "In::Either",
        "In::Matched",
        "In::Tested",
        "Out::OnlyMatched"
    ]));
    assert!(mentions.built.iter().eq(["In::OnlyBuilt", "Out::Built", "Out::Nested"]));

    let variants = ["Matched", "Ignored", "Either"].map(String::from);
    let found = faults("In", &variants, &mentions.handled, &[("Either", ""), ("Gone", "")]);
    let expected = [
        "In::Ignored is neither covered nor listed",
        "In::Either is listed, but it is covered",
        "In::Gone is listed, but the protocol has no such thing",
    ];
    assert_eq!(found, expected);
}

fn faults(
    family: &str,
    variants: &[String],
    covered: &BTreeSet<String>,
    excused: &[(&str, &str)],
) -> Vec<String> {
    let mut faults = Vec::new();
    for variant in variants {
        let name = format!("{family}::{variant}");
        match (covered.contains(&name), excused.iter().any(|it| it.0 == variant)) {
            (false, false) => faults.push(format!("{name} is neither covered nor listed")),
            (true, true) => faults.push(format!("{name} is listed, but it is covered")),
            _ => {}
        }
    }
    for (name, _) in excused.iter().filter(|it| !variants.iter().any(|known| known == it.0)) {
        faults.push(format!("{family}::{name} is listed, but the protocol has no such thing"));
    }
    println!("{family}: {} in the protocol, {} listed", variants.len(), excused.len());
    faults
}

/// The variants in one of the protocol's tables. They are read from its source, which alone has their
/// names, and their codes must be all those that the decoder `knows`.
fn table(file: &str, knows: impl Fn(u32) -> bool) -> Vec<String> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../protocol/src/message").join(file);
    let row = |line: &str| {
        let (code, rest) = line.trim().strip_prefix("0x")?.split_once("=> ")?;
        let variant = rest.split(|it: char| !it.is_alphanumeric()).next()?;
        Some((u32::from_str_radix(code.split(' ').next()?, 16).ok()?, variant.to_owned()))
    };
    let rows: Vec<_> = fs::read_to_string(&file).unwrap().lines().filter_map(row).collect();
    let decoded: BTreeSet<_> = (0..=0xFFFF).filter(|&code| knows(code)).collect();
    assert_eq!(rows.iter().map(|it| it.0).collect::<BTreeSet<_>>(), decoded, "{}", file.display());
    rows.into_iter().map(|it| it.1).collect()
}

fn is_known<T>(decode: fn(&[u8]) -> Result<T, DecodeError>, words: &[u32]) -> bool {
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    !matches!(decode(&bytes), Err(DecodeError::Unknown { .. }))
}

/// Paths by their last two names, such as `Action::Use`.
#[derive(Default)]
struct Mentions {
    handled: BTreeSet<String>,
    built: BTreeSet<String>,
}

impl Mentions {
    fn of_game() -> Self {
        let mut mentions = Self::default();
        mentions.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        mentions
    }

    fn read(&mut self, path: &Path) {
        if path.is_dir() {
            fs::read_dir(path).unwrap().for_each(|entry| self.read(&entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        }
    }
}

impl<'ast> Visit<'ast> for Mentions {
    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        if !matches!(&*arm.body, syn::Expr::Block(body) if body.block.stmts.is_empty()) {
            visit::visit_arm(self, arm);
        }
    }

    fn visit_pat(&mut self, pattern: &'ast syn::Pat) {
        self.handled.extend(match pattern {
            syn::Pat::Path(it) => last_two(&it.path),
            syn::Pat::Struct(it) => last_two(&it.path),
            syn::Pat::TupleStruct(it) => last_two(&it.path),
            _ => None,
        });
        visit::visit_pat(self, pattern);
    }

    fn visit_expr(&mut self, expression: &'ast syn::Expr) {
        self.built.extend(match expression {
            syn::Expr::Path(it) => last_two(&it.path),
            syn::Expr::Struct(it) => last_two(&it.path),
            _ => None,
        });
        visit::visit_expr(self, expression);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let pattern = |input: ParseStream<'_>| {
            input.parse::<syn::Expr>()?;
            input.parse::<syn::Token![,]>()?;
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            if input.parse::<Option<syn::Token![if]>>()?.is_some() {
                input.parse::<syn::Expr>()?;
            }
            input.parse::<Option<syn::Token![,]>>().map(|_| pattern)
        };
        if call.path.is_ident("matches") {
            self.visit_pat(&call.parse_body_with(pattern).unwrap());
        }
    }
}

fn last_two(path: &syn::Path) -> Option<String> {
    let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
    let variant = names.next()?;
    Some(format!("{}::{variant}", names.next()?))
}
