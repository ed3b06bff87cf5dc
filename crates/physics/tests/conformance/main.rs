//! Compares the crate with ACE's physics, as recorded in the reference folder's `motion/` and
//! `dat/expected/walks.json`. The tolerances are those of its README.

mod calls;
mod interpolation;
mod json;
mod scene;
#[path = "../support/mod.rs"]
mod support;
mod traces;
mod walks;

use std::{collections::BTreeMap, io::Write};

use serde_json::Value;

/// ACE's departures from the original that we make too. Where a case is flagged with any other, we
/// leave ACE, as `docs/divergences.md` says.
const FOLLOWED: [&str; 2] = ["reach-includes-z", "turn-offset-lost"];

/// Why a case differs.
type Outcome = Result<(), String>;

/// Runs `compare` on each case of a file, with the first tick that is not to be compared. A single
/// call in which we leave ACE is skipped.
fn check(file: &str, mut compare: impl FnMut(&Value, usize) -> Outcome) {
    let document = portalspace_fixtures::json(&format!("motion/{file}"));
    let cases = json::list(&document["cases"]);
    let (mut skipped, mut cut, mut failures) = (0, 0, Vec::new());
    let mut reasons = BTreeMap::<&str, usize>::new();
    for (index, case) in cases.iter().enumerate() {
        let flags: Vec<(&str, usize)> = match &case["departures"] {
            Value::Array(names) => names.iter().map(|name| (json::text(name), 0)).collect(),
            Value::Object(names) => {
                names.iter().map(|(name, at)| (&**name, json::count(&at["from_tick"]))).collect()
            }
            _ => Vec::new(),
        };
        let left = flags
            .into_iter()
            .filter(|(name, _)| !FOLLOWED.contains(name))
            .min_by_key(|&(_, tick)| tick);
        if let Some((name, tick)) = left {
            *reasons.entry(name).or_default() += 1;
            if tick == 0 {
                skipped += 1;
                continue;
            }
            cut += 1;
        }
        if let Err(difference) = compare(case, left.map_or(usize::MAX, |(_, tick)| tick)) {
            failures.push(format!(
                "case {index} {}: {difference}",
                case["name"].as_str().unwrap_or("")
            ));
        }
    }
    let compared = cases.len() - skipped;
    conclude(
        &format!("{file}: {compared} compared ({cut} in part), {skipped} skipped {reasons:?}"),
        compared,
        &failures,
    );
}

fn conclude(summary: &str, compared: usize, failures: &[String]) {
    // Past the test runner's capture, so that the counts always show.
    let _ = writeln!(std::io::stderr(), "{summary}");
    assert!(compared > 0, "nothing was compared");
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}
