//! Repeats a benchmark, three times unless `PORTALSPACE_RUNS` says otherwise.

use std::{collections::BTreeMap, env, num::NonZeroUsize};

pub type Figures = BTreeMap<String, f64>;

/// Each figure's median. `run` is given its number, from 0.
pub fn medians(run: impl FnMut(usize) -> Figures) -> Figures {
    let parse = |text: String| text.parse::<NonZeroUsize>().expect("PORTALSPACE_RUNS").get();
    let count = env::var("PORTALSPACE_RUNS").map_or(3, parse);
    let runs: Vec<Figures> = (0..count).map(run).collect();
    let median = |key: &String| {
        let mut values: Vec<f64> = runs.iter().map(|run| run[key]).collect();
        values.sort_by(f64::total_cmp);
        (key.clone(), (values[count / 2] * 100.0).round() / 100.0)
    };
    runs[0].keys().map(median).collect()
}
